"""One pair's impulses: what its points may do, and the normal and friction impulses that make them do it."""

from math import inf, sqrt

from ..jit import helper, inlined
from ..maths.rotation import rotate, unrotate
from ..maths.vector import ZERO, Vector, add, add_scaled, clamp, cross, dot, load, scale, sub
from .bodies import Record
from .matrices import Twist, load_matrix, load_row, load_twist
from .patch import gap_at

_POINT_SWEEPS = 3  # of a patch's own points, when it cannot be solved as a whole
_LEAST_EFFORT = 0.0625


@inlined
def set_targets(
    pair: Record, opening: Vector, velocity: Vector, tuning: Record, bounce: float, allowance: float
) -> tuple[Vector, float]:
    """Set how fast each point may close, or must open if it overlaps by more than `allowance`.

    Returns the patch's velocity that best fits them, and the approach of the fastest point that is newly meeting.
    """
    loaded, wanted, impact = pair["normal_impulse"][0] > 0.0, ZERO, -inf
    rate = 1.0 / pair["substep"]
    for k in range(pair["count"]):
        lever, gap = load_row(pair["lever"], k), gap_at(pair, k, opening)
        apart, approach = gap > tuning["touch"], -dot(lever, velocity)
        target = -gap * rate * apart
        if gap < -allowance:
            target = min((-gap - allowance) * tuning["parting_rate"], tuning["impact_speed"])
        if bounce > 0.0 and pair["impact"] > 0.0 and gap < tuning["margin"] and not pair["driven"]:
            arrival = -dot(lever, load(pair["arrival"]))
            if arrival > tuning["impact_speed"]:
                target = bounce * arrival
        pair["target"][k] = target
        wanted = add_scaled(wanted, load_row(pair["share"], k), target)
        impact = approach if (apart | (not loaded)) & (-approach < target) & (approach > impact) else impact
    pair["resting"] = False
    return wanted, impact


@inlined
def solve_normal(pair: Record, velocity: Vector, wanted: Vector) -> Vector:
    """The normal impulse that brings every point to its target without pulling on any."""
    count, before, points = pair["count"], load(pair["normal_impulse"]), pair["point_impulse"]
    if count > 2:  # a face: its opening and both tilts at once, which is what keeps a tower stiff
        impulse = add(before, rotate(load_matrix(pair["effective_mass"]), sub(wanted, velocity)))
        p, q, r = unrotate(load_matrix(pair["share"]), impulse)
        s = dot(load_row(pair["share"], 3), impulse) if count == 4 else 0.0
        if p >= 0.0 and q >= 0.0 and r >= 0.0 and s >= 0.0:
            points[0], points[1], points[2], points[3] = p, q, r, s
            return impulse

    compliance, impulse = load_matrix(pair["compliance"]), ZERO
    for k in range(count):
        impulse = add_scaled(impulse, load_row(pair["lever"], k), points[k])
    velocity = add(velocity, rotate(compliance, sub(impulse, before)))
    for _ in range(min(count, _POINT_SWEEPS)):
        impulse, settled = ZERO, True
        for k in range(count):
            lever, old = load_row(pair["lever"], k), points[k]
            new = points[k] = max(0.0, old + (pair["target"][k] - dot(lever, velocity)) * pair["point_mass"][k])
            velocity = add_scaled(velocity, rotate(compliance, lever), new - old)
            impulse, settled = add_scaled(impulse, lever, new), settled & ((k == 0) | (new == old))
        if settled:  # only the first point changed, and the others have seen that
            break
    if pair["rolling_radius"] > 0.0:  # a ball's one point can resist a tilt a little
        mass = 1.0 / (max(compliance[1][1], compliance[2][2]) + abs(compliance[1][2]))
        across, along = _within(-velocity[1] * mass, -velocity[2] * mass, impulse[0] * pair["rolling_radius"])
        return impulse[0], across, along
    return impulse


@inlined
def _within(across: float, along: float, most: float) -> tuple[float, float]:
    square = across * across + along * along
    if square > most * most:
        share = most / sqrt(square)
        return across * share, along * share
    return across, along


@inlined
def solve_friction(pair: Record, slip: Vector, most: float) -> Vector:
    """The friction impulse that stops the slip, or as much of it as `most` allows."""
    twist, across, along = load(pair["friction_impulse"])
    across -= (slip[1] - pair["belt"][1]) * pair["slide_mass"]
    along -= (slip[2] - pair["belt"][2]) * pair["slide_mass"]
    across, along = _within(across, along, most)
    most_twist = most * pair["twist_radius"]
    return clamp(twist - slip[0] * pair["twist_mass"], -most_twist, most_twist), across, along


@helper
def _strongest_impulse(pair: Record, a: Record, island: Record, tuning: Record) -> float:
    """A driven body's strength goes by the block that it touches, and a fixed one's by the whole island."""
    strength = max(tuning["strength"], pair["drive"] / tuning["tick"])  # a free block keeps up within a tick
    strength = max(pair["effort"] * strength, tuning["stalled_strength"])
    return strength * pair["substep"] * (a["mass"] if pair["driven"] else island["mass"])


@helper
def _giving_way(pair: Record, a: Record, velocity: Twist) -> float:
    """The speed of a along the normal: of its centre, or of the patch if it is hinged."""
    linear = cross(velocity[1], load_row(pair["offsets"], 0)) if a["hinged"] else velocity[0]
    return dot(linear, load_row(pair["frame"], 0))


@helper
def within_strength(pair: Record, a: Record, impulse: Vector, island: Record, tuning: Record) -> Vector:
    """A moving body can always stop a block that flies at it, but can only press so hard."""
    incoming = max(0.0, -_giving_way(pair, a, load_twist(a["last_velocity"])))
    most = _strongest_impulse(pair, a, island, tuning) + incoming * a["mass"]
    if impulse[0] <= most:
        return impulse
    for k in range(pair["count"]):
        pair["point_impulse"][k] *= most / impulse[0]
    return scale(impulse, most / impulse[0])


@helper
def adjust_effort(pair: Record, a: Record, island: Record, tuning: Record) -> None:
    """A moving body eases off a block that will not give way: stacks are a little springy, and would hop after."""
    yielding = abs(_giving_way(pair, a, load_twist(a["velocity"])))
    straining = pair["normal_impulse"][0] > 0.99 * _strongest_impulse(pair, a, island, tuning)
    if yielding > max(tuning["impact_speed"], 0.25 * pair["drive"]):
        pair["effort"] = min(2.0 * pair["effort"], 1.0)
    elif straining and pair["drive"] > 0.0:
        pair["effort"] = max(0.5 * pair["effort"], _LEAST_EFFORT)
