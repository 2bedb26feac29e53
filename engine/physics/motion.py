"""Bodies one at a time: reading them into movers, advancing those, and writing them back."""

from math import sqrt

from ..jit import helper
from ..maths.rotation import (
    Quaternion,
    Rotation,
    from_quaternion,
    load_quaternion,
    normalised,
    rotate,
    store_quaternion,
    unrotate,
)
from ..maths.vector import ZERO, Array, Vector, add, add_scaled, cross, dot, length, load, scale, store, sub
from .bodies import ABSENT, LOOSE, Record
from .boxes import box_of, world_extents
from .state import Twist, inlined, load_matrix, load_twist, store_matrix, store_twist
from .tree import EVERYWHERE, NOWHERE, highest, lowest


@helper
def _furthest(twist: Twist, radius: float) -> float:
    """The most that any point of a body moves."""
    return length(twist[0]) + length(twist[1]) * radius


@helper
def _inertia(half: Vector) -> Vector:
    """The principal moments of a box of unit mass."""
    x, y, z = half[0] * half[0], half[1] * half[1], half[2] * half[2]
    return (y + z) / 3.0, (x + z) / 3.0, (x + y) / 3.0


@helper
def _divided(v: Vector, by: Vector) -> Vector:
    return v[0] / by[0], v[1] / by[1], v[2] / by[2]


@helper
def _was_edited(body: Record, mover: Record) -> bool:
    edited = (body["kind"] != mover["kind"]) | (body["ignores"] != mover["ignores"])
    for k in range(3):
        edited |= (body["position"][k] != mover["position"][k]) | (body["half"][k] != mover["half"][k])
    for k in range(4):
        edited |= body["orientation"][k] != mover["orientation"][k]
    return edited


@helper
def _is_stirring(body: Record) -> bool:
    stirring = False
    for k in range(3):
        stirring |= (body["velocity"][k] != 0.0) | (body["spin"][k] != 0.0) | (body["belt"][k] != 0.0)
    return stirring


@helper
def read_bodies(bodies: Array, movers: Array, tree: Array, tuning: Record, seconds: float) -> tuple[int, int]:
    """Anchor anew each body that has moved or will within `seconds`. Counts those, and the loose ones awake."""
    moved = awake = 0
    for index in range(len(bodies)):
        body, mover = bodies[index], movers[index]
        stale, stirring = _was_edited(body, mover), _is_stirring(body) and body["kind"] != ABSENT
        if body["kind"] == LOOSE:
            mover["replaced"] |= stale
            mover["travelling"] = False
            if body["asleep"]:
                stale |= stirring
            else:
                awake += 1
                speed = load(body["velocity"]), load(body["spin"])
                store_twist(mover["speed"], speed)
                store(mover["course"], speed[0])
                travel = _furthest(speed, mover["radius"]) * seconds
                stale |= _furthest(load_twist(mover["shift"]), mover["radius"]) + travel > tuning["drift"]
        else:
            stale |= stirring | mover["travelling"]
            mover["travelling"] = stirring
        if stale:
            _anchor(body, mover)
            _bound(mover, tree[mover["leaf"]], tuning, seconds)
        moved += mover["moved"]
    return moved, awake


@helper
def _anchor(body: Record, mover: Record) -> None:
    axes, centre, half = box_of(body)
    mover["replaced"] |= body["kind"] != mover["kind"]
    mover["kind"], mover["ignores"], mover["radius"] = body["kind"], body["ignores"], length(half)
    mover["moved"], mover["still_for"], body["asleep"] = True, 0.0, False
    store(mover["centre"], centre)
    store(mover["position"], centre)
    store(mover["half"], half)
    store(mover["belt"], load(body["belt"]))
    store(mover["course"], load(body["velocity"]))
    store_matrix(mover["axes"], axes)
    store_quaternion(mover["orientation"], load_quaternion(body["orientation"]))
    store_quaternion(mover["anchor_orientation"], load_quaternion(body["orientation"]))
    store_twist(mover["speed"], (load(body["velocity"]), load(body["spin"])))
    store_twist(mover["shift"], (ZERO, ZERO))
    mover["lightness"], rows = 0.0, (ZERO, ZERO, ZERO)
    if body["kind"] == LOOSE:
        mover["lightness"] = 1.0 / body["mass"]
        x, y, z = _divided((1.0, 1.0, 1.0), scale(_inertia(half), body["mass"]))
        p, q, r = axes
        weighted = scale(p, x), scale(q, y), scale(r, z)
        rows = (
            rotate(weighted, (p[0], q[0], r[0])),
            rotate(weighted, (p[1], q[1], r[1])),
            rotate(weighted, (p[2], q[2], r[2])),
        )
    store_matrix(mover["turnability"], rows)


@helper
def swing(mover: Record, tuning: Record, seconds: float) -> float:
    """How far spin may carry a corner before contacts are next found."""
    distance = length(load_twist(mover["speed"])[1]) * mover["radius"] * seconds
    return min(distance, 2.0 * tuning["stray"]) if mover["kind"] == LOOSE else distance


@helper
def _bound(mover: Record, leaf: Record, tuning: Record, seconds: float) -> None:
    """Wrap the leaf round everywhere that the body is expected to go."""
    low, high = EVERYWHERE, NOWHERE
    if mover["kind"] != ABSENT:
        start = load(mover["centre"])
        end = add_scaled(start, load(mover["course"]), seconds)
        skin = 0.5 * tuning["margin"] + swing(mover, tuning, seconds)
        reach = add(world_extents((load_matrix(mover["axes"]), start, load(mover["half"]))), (skin, skin, skin))
        low, high = sub(lowest(start, end), reach), add(highest(start, end), reach)
    store(leaf["low"], low)
    store(leaf["high"], high)


@inlined
def advance(mover: Record, tuning: Record, elapsed: float) -> bool:
    """Move by one substep, and say whether the body has now strayed from where its contacts hold good.

    Repeating the last substep's change of speed applies gravity and warm starts all its contacts in one stroke.
    """
    (velocity, spin), (last_velocity, last_spin) = load_twist(mover["speed"]), load_twist(mover["last_speed"])
    shift, turn = load_twist(mover["shift"])
    shift, turn = add_scaled(shift, velocity, tuning["substep"]), add_scaled(turn, spin, tuning["substep"])
    store_twist(mover["shift"], (shift, turn))
    store_twist(mover["last_speed"], (velocity, spin))
    store_twist(mover["speed"], (add(velocity, sub(velocity, last_velocity)), add(spin, sub(spin, last_spin))))
    off_course = add_scaled(shift, load(mover["course"]), -elapsed)
    stray = dot(off_course, off_course) + dot(turn, turn) * mover["radius"] * mover["radius"]
    return stray > tuning["stray"] * tuning["stray"] and mover["kind"] == LOOSE


@helper
def _turned(q: Quaternion, turn: Vector) -> Quaternion:
    """`q` after a small turn in world axes. The series is that of tan(angle / 2) / angle."""
    half_turn, axis = scale(turn, 0.5 + dot(turn, turn) / 24.0), (q[1], q[2], q[3])
    x, y, z = add(add_scaled(axis, half_turn, q[0]), cross(half_turn, axis))
    return normalised((q[0] - dot(half_turn, axis), x, y, z))


@helper
def _tumbled(spin: Vector, half: Vector, before: Rotation, after: Rotation) -> Vector:
    """The spin that keeps a box's energy, and the direction of its angular momentum, as its axes turn."""
    inertia, local = _inertia(half), unrotate(before, spin)
    momentum = rotate(before, (local[0] * inertia[0], local[1] * inertia[1], local[2] * inertia[2]))
    new_spin = rotate(after, _divided(unrotate(after, momentum), inertia))
    energy = dot(new_spin, momentum)
    return scale(new_spin, sqrt(dot(spin, momentum) / energy)) if energy > 1e-30 else spin


@helper
def write_body(body: Record, mover: Record, tuning: Record, seconds: float) -> None:
    """Give the body the pose and speed that its mover has reached after `seconds`."""
    shift, turn = load_twist(mover["shift"])
    position = add(load(mover["centre"]), shift)
    orientation = load_quaternion(mover["anchor_orientation"])
    if dot(turn, turn) > 0.0:
        orientation = _turned(orientation, turn)
    store(body["position"], position)
    store(mover["position"], position)
    store_quaternion(body["orientation"], orientation)
    store_quaternion(mover["orientation"], orientation)
    if mover["kind"] != LOOSE:
        return
    velocity, spin = load_twist(mover["speed"])
    half, damping = load(mover["half"]), tuning["drag"]
    if mover["held"] and _furthest((velocity, spin), mover["radius"]) < tuning["gentle"]:
        damping += tuning["calming"]
    elif half[0] != half[1] or half[0] != half[2]:
        spin = _tumbled(spin, half, load_matrix(mover["axes"]), from_quaternion(orientation))
    kept = 1.0 / (1.0 + damping * seconds)
    store(body["velocity"], scale(velocity, kept))
    store(body["spin"], scale(spin, kept))
    mover["still_for"] += seconds
