"""Bodies one at a time: reading them into proxies, advancing those, and writing them back."""

from math import sqrt

from ..jit import helper
from ..maths.rotation import (
    Quaternion,
    from_quaternion,
    load_quaternion,
    normalised,
    rotate,
    store_quaternion,
    unrotate,
)
from ..maths.vector import (
    ZERO,
    Array,
    Vector,
    add,
    add_scaled,
    clamp,
    cross,
    dot,
    length,
    lerp,
    load,
    scale,
    store,
    sub,
)
from .bodies import ABSENT, BALL, LOOSE, Record
from .boxes import box_of, world_extents
from .decorators import inlined, inner_kernel
from .hinge import DAMPING, angle_reached, angular_pull, hang
from .matrices import Twist, load_matrix, load_twist, store_matrix, store_row, store_twist, times
from .tree import EVERYWHERE, NOWHERE, highest, lowest

_MIDPOINT_ITERATIONS = 3  # a body turns only a little before it is written back, so few are needed
_NEW_PUSH = 0.001  # m/s²: a smaller change of `acceleration` wakes nothing
_MOST_STRAYS = 2.0  # the furthest that one substep may take a body off its path, in units of the `stray` tolerance


@helper
def _furthest(twist: Twist, radius: float) -> float:
    """The most that any point of a body moves."""
    return length(twist[0]) + length(twist[1]) * radius


@helper
def surface_speed(proxy: Record) -> float:
    return _furthest(load_twist(proxy["velocity"]), proxy["radius"]) + length(load(proxy["belt"]))


@helper
def _inertia(half: Vector, ball: bool) -> Vector:
    """The principal moments of a solid box or ball of unit mass."""
    x, y, z = times(half, half)
    if ball:
        return 0.4 * x, 0.4 * x, 0.4 * x
    return (y + z) / 3.0, (x + z) / 3.0, (x + y) / 3.0


@helper
def _divided(v: Vector, by: Vector) -> Vector:
    return v[0] / by[0], v[1] / by[1], v[2] / by[2]


@helper
def _was_edited(body: Record, proxy: Record) -> bool:
    return (
        (body["kind"] != proxy["kind"])
        | (body["ignores"] != proxy["ignores"])
        | _differ(load(body["position"]), load(proxy["position"]))
        | _differ(load(body["half"]), load(proxy["half"]))
        | _differ(load(body["orientation"]), load(proxy["orientation"]))
        | (body["orientation"][3] != proxy["orientation"][3])
    )


@helper
def _is_stirring(body: Record) -> bool:
    return _differ(load(body["velocity"]), ZERO) | _differ(load(body["spin"]), ZERO) | _differ(load(body["belt"]), ZERO)


@helper
def _differ(a: Vector, b: Vector) -> bool:
    return (a[0] != b[0]) | (a[1] != b[1]) | (a[2] != b[2])


@helper
def velocity_of(body: Record, proxy: Record) -> Twist:
    """At the proxy's origin."""
    return ZERO if proxy["hinged"] else load(body["velocity"]), load(body["spin"])


@inner_kernel
def read_bodies(bodies: Array, proxies: Array, tree: Array, tuning: Record, seconds: float) -> tuple[int, int]:
    """Anchor anew each body that has moved or will within `seconds`. Counts those, and the loose ones awake."""
    moved = awake = 0
    for index in range(len(bodies)):
        body, proxy = bodies[index], proxies[index]
        stale, stirring = _was_edited(body, proxy), _is_stirring(body) and body["kind"] != ABSENT
        if body["kind"] == LOOSE:
            proxy["replaced"] |= stale
            proxy["travelling"] = False
            push = sub(load(body["acceleration"]), load(proxy["acceleration"]))
            stale |= dot(push, push) > _NEW_PUSH * _NEW_PUSH
            if body["asleep"]:
                stale |= stirring
            else:
                awake += 1
                speed = velocity_of(body, proxy)
                stale |= proxy["hinged"] and length(load(body["velocity"])) * seconds > tuning["drift"]  # it was kicked
                store_twist(proxy["velocity"], speed)
                store(proxy["course"], speed[0])
                travel = _furthest(speed, proxy["radius"]) * seconds
                stale |= _furthest(load_twist(proxy["shift"]), proxy["radius"]) + travel > tuning["drift"]
        else:
            stale |= stirring | proxy["travelling"]
            proxy["travelling"] = stirring
        if stale:
            _anchor(body, proxy)
            _bound(proxy, tree[proxy["leaf"]], tuning, seconds)
        moved += proxy["moved"]
    return moved, awake


@helper
def _anchor(body: Record, proxy: Record) -> None:
    axes, centre, half = box_of(body)
    proxy["replaced"] |= body["kind"] != proxy["kind"]
    proxy["kind"], proxy["ignores"], proxy["mass"] = body["kind"], body["ignores"], body["mass"]
    proxy["friction"], proxy["bounce"] = body["friction"], body["bounce"]
    proxy["ball"], proxy["hinged"] = body["shape"] == BALL, body["hinged"] and body["kind"] == LOOSE
    proxy["radius"], proxy["reach"] = (half[0], 0.0) if proxy["ball"] else (length(half), length(half))
    proxy["moved"], proxy["still_for"], body["asleep"] = True, 0.0, False
    store(proxy["centre"], centre)
    store(proxy["origin"], centre)
    store(proxy["position"], centre)
    store(proxy["inertia"], _inertia(half, proxy["ball"]))
    store(proxy["acceleration"], load(body["acceleration"]))
    store(proxy["half"], half)
    store(proxy["belt"], load(body["belt"]))
    store(proxy["course"], load(body["velocity"]))
    store_matrix(proxy["axes"], axes)
    store_quaternion(proxy["orientation"], load_quaternion(body["orientation"]))
    store_quaternion(proxy["anchor_orientation"], load_quaternion(body["orientation"]))
    store_twist(proxy["velocity"], (load(body["velocity"]), load(body["spin"])))
    store_twist(proxy["shift"], (ZERO, ZERO))
    proxy["inverse_mass"], rows = 0.0, (ZERO, ZERO, ZERO)
    if body["kind"] == LOOSE:
        proxy["inverse_mass"] = 1.0 / body["mass"]
        x, y, z = _divided((1.0, 1.0, 1.0), scale(load(proxy["inertia"]), body["mass"]))
        p, q, r = axes
        weighted = scale(p, x), scale(q, y), scale(r, z)
        rows = (
            rotate(weighted, (p[0], q[0], r[0])),
            rotate(weighted, (p[1], q[1], r[1])),
            rotate(weighted, (p[2], q[2], r[2])),
        )
    store_matrix(proxy["inverse_inertia"], rows)
    if proxy["hinged"]:
        hang(body, proxy)


@helper
def swing(proxy: Record, tuning: Record, seconds: float) -> float:
    """How far spin may carry a corner before contacts are next found."""
    distance = length(load_twist(proxy["velocity"])[1]) * proxy["reach"] * seconds
    return min(distance, 2.0 * tuning["stray"]) if proxy["kind"] == LOOSE else distance


@helper
def _bound(proxy: Record, leaf: Record, tuning: Record, seconds: float) -> None:
    """Wrap the leaf round everywhere that the body is expected to go."""
    low, high = EVERYWHERE, NOWHERE
    if proxy["kind"] != ABSENT:
        start = load(proxy["centre"])
        end = add_scaled(start, load(proxy["course"]), seconds)
        skin = 0.5 * tuning["margin"] + swing(proxy, tuning, seconds)
        reach = add(world_extents((load_matrix(proxy["axes"]), start, load(proxy["half"]))), (skin, skin, skin))
        low, high = sub(lowest(start, end), reach), add(highest(start, end), reach)
    store(leaf["low"], low)
    store(leaf["high"], high)


@helper
def start_moving(body: Record, proxy: Record, tuning: Record, seconds: float) -> None:
    """Apply gravity and the other pulls for the first substep of `seconds`. `advance` repeats them for the others."""
    velocity, spin = load_twist(proxy["velocity"])
    proxy["sticking"] = False
    store_twist(proxy["last_velocity"], (velocity, spin))
    if proxy["kind"] == LOOSE:
        gravity = sub(load(body["acceleration"]), (0.0, 0.0, tuning["gravity"]))
        pull = (ZERO, angular_pull(body, proxy, gravity, seconds)) if proxy["hinged"] else (gravity, ZERO)
        store_twist(proxy["pull"], pull)
        substep = tuning["substep"]
        store_twist(proxy["velocity"], (add_scaled(velocity, pull[0], substep), add_scaled(spin, pull[1], substep)))


@inlined
def advance(proxy: Record, tuning: Record, elapsed: float) -> bool:
    """Move by one substep, and say whether the body has now strayed from where its contacts hold good.

    Repeating the last substep's change of velocity applies gravity and warm starts all its contacts in one stroke.
    """
    (velocity, spin), (last_velocity, last_spin) = load_twist(proxy["velocity"]), load_twist(proxy["last_velocity"])
    start = load_twist(proxy["shift"])
    shift, turn = add_scaled(start[0], velocity, tuning["substep"]), add_scaled(start[1], spin, tuning["substep"])
    store_twist(proxy["shift"], (shift, turn))
    store_twist(proxy["last_velocity"], (velocity, spin))
    store_twist(proxy["velocity"], (add(velocity, sub(velocity, last_velocity)), add(spin, sub(spin, last_spin))))
    off_course = add_scaled(shift, load(proxy["course"]), -elapsed)
    stray = dot(off_course, off_course) + dot(turn, turn) * proxy["reach"] * proxy["reach"]
    if stray <= tuning["stray"] * tuning["stray"] or proxy["kind"] != LOOSE:
        return False
    _clamp_motion(proxy, start, tuning)
    return True


@helper
def _clamp_motion(proxy: Record, start: Twist, tuning: Record) -> None:
    """Cut short a substep that leaves the body's path by much: nothing is known of the walls there."""
    (velocity, spin), course = load_twist(proxy["last_velocity"]), load(proxy["course"])
    onward = clamp(dot(velocity, course) / max(dot(course, course), 1e-30), 0.0, 1.0)
    speed = length(add_scaled(velocity, course, -onward))
    if speed * tuning["substep"] > _MOST_STRAYS * tuning["stray"]:
        seconds = _MOST_STRAYS * tuning["stray"] / speed
        store_twist(proxy["shift"], (add_scaled(start[0], velocity, seconds), add_scaled(start[1], spin, seconds)))


@helper
def _turned(q: Quaternion, turn: Vector) -> Quaternion:
    """`q` after a small turn in world axes. The series is that of tan(angle / 2) / angle."""
    half_turn, axis = scale(turn, 0.5 + dot(turn, turn) / 24.0), (q[1], q[2], q[3])
    x, y, z = add(add_scaled(axis, half_turn, q[0]), cross(half_turn, axis))
    return normalised((q[0] - dot(half_turn, axis), x, y, z))


@helper
def _precessed(spin: Vector, inertia: Vector, seconds: float) -> Vector:
    """A free body's spin, in its own axes, after `seconds`: Euler's equations by the implicit midpoint rule."""
    after = spin
    for _ in range(_MIDPOINT_ITERATIONS):
        middle = lerp(spin, after, 0.5)
        after = add_scaled(spin, _divided(cross(times(middle, inertia), middle), inertia), seconds)
    energy = dot(after, times(after, inertia))
    return scale(after, sqrt(dot(spin, times(spin, inertia)) / energy)) if energy > 1e-30 else spin


@helper
def kinetic_energy(proxy: Record, velocity: Twist) -> float:
    linear, spin = velocity[0], unrotate(load_matrix(proxy["axes"]), velocity[1])
    return 0.5 * (dot(linear, linear) + dot(spin, times(spin, load(proxy["inertia"])))) / (1.0 / proxy["mass"])


@helper
def write_body(body: Record, proxy: Record, tuning: Record, seconds: float) -> None:
    """Give the body the pose and velocity that its proxy has reached after `seconds`."""
    (shift, turn), (velocity, spin) = load_twist(proxy["shift"]), load_twist(proxy["velocity"])
    inertia, loose = load(proxy["inertia"]), proxy["kind"] == LOOSE
    slow = _furthest((velocity, spin), proxy["radius"]) < tuning["impact_speed"]
    swaying = proxy["sticking"] and slow and not proxy["ball"]
    precesses = loose and not swaying and (inertia[0] != inertia[1] or inertia[0] != inertia[2])
    if precesses:
        axes = from_quaternion(load_quaternion(proxy["orientation"]))
        before = unrotate(axes, spin)
        spin = _precessed(before, inertia, seconds)
        turn = add_scaled(turn, rotate(axes, sub(spin, before)), 0.5 * seconds)  # it turned at the mean of the two
        store_row(proxy["shift"], 1, turn)

    position = add(load(proxy["centre"]), shift)
    damping = tuning["drag"] + (tuning["sway_damping"] if swaying else 0.0)
    if proxy["hinged"]:
        origin = load(proxy["origin"])
        arm = rotate(from_quaternion(_turned((1.0, 0.0, 0.0, 0.0), turn)), sub(load(proxy["centre"]), origin))
        position, velocity, damping = add(origin, arm), cross(spin, arm), damping + DAMPING
        body["angle"] = angle_reached(body, proxy)
    orientation = load_quaternion(proxy["anchor_orientation"])
    if dot(turn, turn) > 0.0:
        orientation = _turned(orientation, turn)
    store(body["position"], position)
    store(proxy["position"], position)
    store_quaternion(body["orientation"], orientation)
    store_quaternion(proxy["orientation"], orientation)
    if loose:
        kept = 1.0 / (1.0 + damping * seconds)
        store(body["velocity"], scale(velocity, kept))
        store(body["spin"], scale(rotate(from_quaternion(orientation), spin) if precesses else spin, kept))
        proxy["still_for"] += seconds
