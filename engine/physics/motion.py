"""Bodies one at a time: advancing their proxies, and writing them back."""

from math import sqrt

from ..jit import helper, inlined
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
from .bodies import LOOSE, Record
from .hinge import DAMPING, angle_reached, angular_pull
from .matrices import Twist, divided, load_matrix, load_twist, store_row, store_twist, times

_MIDPOINT_ITERATIONS = 3  # a body turns only a little before it is written back, so few are needed
_MOST_STRAYS = 2.0  # the furthest that one beat may take a body off its path, in units of the `stray` tolerance


@helper
def furthest(twist: Twist, radius: float) -> float:
    """The most that any point of a body moves."""
    return length(twist[0]) + length(twist[1]) * radius


@helper
def surface_speed(proxy: Record) -> float:
    return furthest(load_twist(proxy["velocity"]), proxy["radius"]) + length(load(proxy["belt"]))


@helper
def outline_speed(proxy: Record) -> float:
    return furthest(load_twist(proxy["velocity"]), proxy["reach"])


@helper
def velocity_of(body: Record, proxy: Record) -> Twist:
    """At the proxy's origin."""
    return ZERO if proxy["hinged"] else load(body["velocity"]), load(body["spin"])


@helper
def lead_of(proxy: Record, tuning: Record, seconds: float) -> Vector:
    """How far along its course from its anchor it should be, `seconds` into this run of substeps."""
    return scale(load(proxy["course"]), min(proxy["age"], tuning["elapsed"]) + seconds)


@helper
def start_moving(body: Record, proxy: Record, island: Record, tuning: Record, seconds: float) -> None:
    """Apply gravity and the other pulls for the first substep of `seconds`. `advance` repeats them for the others."""
    (velocity, spin), substep = load_twist(proxy["velocity"]), island["substep"]
    gravity = sub(load(body["acceleration"]), (0.0, 0.0, tuning["gravity"]))
    pull = (ZERO, angular_pull(body, proxy, gravity, seconds)) if proxy["hinged"] else (gravity, ZERO)
    proxy["sticking"] = False
    store_twist(proxy["pull"], pull)
    store_twist(proxy["last_velocity"], (velocity, spin))
    store_twist(proxy["velocity"], (add_scaled(velocity, pull[0], substep), add_scaled(spin, pull[1], substep)))


@helper
def travel(proxy: Record, seconds: float) -> None:
    """Put a fixed or driven body where it is `seconds` into this run of substeps."""
    velocity, spin = load_twist(proxy["velocity"])
    store_twist(proxy["shift"], (scale(velocity, seconds), scale(spin, seconds)))


@inlined
def advance(proxy: Record, island: Record, tuning: Record, seconds: float) -> bool:
    """Move by the substep that ends at `seconds`, and say whether it has strayed from where its contacts hold good.

    Repeating the last substep's change of velocity applies gravity and warm starts all its contacts in one stroke.
    """
    (velocity, spin), (last_velocity, last_spin) = load_twist(proxy["velocity"]), load_twist(proxy["last_velocity"])
    start = load_twist(proxy["shift"])
    shift, turn = add_scaled(start[0], velocity, island["substep"]), add_scaled(start[1], spin, island["substep"])
    store_twist(proxy["shift"], (shift, turn))
    store_twist(proxy["last_velocity"], (velocity, spin))
    store_twist(proxy["velocity"], (add(velocity, sub(velocity, last_velocity)), add(spin, sub(spin, last_spin))))
    off_course = sub(shift, lead_of(proxy, tuning, seconds))
    stray = dot(off_course, off_course) + dot(turn, turn) * proxy["reach"] * proxy["reach"]
    if stray <= tuning["stray"] * tuning["stray"]:
        return False
    _clamp_motion(proxy, start, island["substep"], _MOST_STRAYS * tuning["stray"] / island["substeps"])
    return True


@helper
def _clamp_motion(proxy: Record, start: Twist, substep: float, most: float) -> None:
    """Cut short a substep that leaves the body's path by more than `most`: nothing is known of the walls there."""
    (velocity, spin), course = load_twist(proxy["last_velocity"]), load(proxy["course"])
    onward = clamp(dot(velocity, course) / max(dot(course, course), 1e-30), 0.0, 1.0)
    speed = length(add_scaled(velocity, course, -onward))
    if speed * substep > most:
        seconds = most / speed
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
        after = add_scaled(spin, divided(cross(times(middle, inertia), middle), inertia), seconds)
    energy = dot(after, times(after, inertia))
    return scale(after, sqrt(dot(spin, times(spin, inertia)) / energy)) if energy > 1e-30 else spin


@helper
def kinetic_energy(proxy: Record, velocity: Twist) -> float:
    linear, spin = velocity[0], unrotate(load_matrix(proxy["axes"]), velocity[1])
    return 0.5 * (dot(linear, linear) + dot(spin, times(spin, load(proxy["inertia"])))) * proxy["mass"]


@helper
def write_body(body: Record, proxy: Record, tuning: Record, seconds: float) -> None:
    """Give the body the pose and velocity that its proxy has reached after `seconds`."""
    (shift, turn), (velocity, spin) = load_twist(proxy["shift"]), load_twist(proxy["velocity"])
    inertia, loose = load(proxy["inertia"]), proxy["kind"] == LOOSE
    slow = furthest((velocity, spin), proxy["radius"]) < tuning["impact_speed"]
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
        proxy["age"] += seconds
