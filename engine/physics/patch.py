"""A pair's contact patch: how the two bodies' motions show in it, and how its impulses move them."""

from math import inf, sqrt

from ..jit import helper, inlined
from ..maths.rotation import Rotation, rotate, unrotate
from ..maths.vector import ZERO, Vector, add, add_scaled, cross, dot, load, scale, store, sub
from .ball import ROLLING, TWIRLING
from .bodies import DRIVEN, FIXED, LOOSE, Record
from .manifold import Manifold
from .matrices import (
    Twist,
    frame_about,
    invert_symmetric,
    load_matrix,
    load_row,
    load_twist,
    store_matrix,
    store_row,
    store_twist,
)
from .motion import lead_of

_LEVEL = 0.99  # the least upward part of the normal between two blocks of a stack
_HINGE_GIVE = 0.05  # of a free body's compliance. It slows the solver a little, and does not change its answer


@inlined
def relative(pair: Record, of_a: Twist, of_b: Twist) -> tuple[Vector, Vector]:
    """The motion of a against b, split as the impulses are: opening and tilts, then twist and slides."""
    frame, (offset_a, offset_b) = load_matrix(pair["frame"]), load_twist(pair["offsets"])
    linear = unrotate(frame, sub(add(of_a[0], cross(of_a[1], offset_a)), add(of_b[0], cross(of_b[1], offset_b))))
    angular = unrotate(frame, sub(of_a[1], of_b[1]))
    return (linear[0], angular[1], angular[2]), (angular[0], linear[1], linear[2])


@inlined
def normal_in_world(pair: Record, impulse: Vector) -> Twist:
    """A normal impulse, as a linear impulse and a moment in world axes."""
    normal, across, along = load_matrix(pair["frame"])
    return scale(normal, impulse[0]), add_scaled(scale(across, impulse[1]), along, impulse[2])


@inlined
def friction_in_world(pair: Record, impulse: Vector) -> Twist:
    moment, linear = normal_in_world(pair, impulse)
    return linear, moment


@helper
def in_world(pair: Record, impulses: Twist) -> Twist:
    """A normal and a friction impulse together."""
    normal, friction = normal_in_world(pair, impulses[0]), friction_in_world(pair, impulses[1])
    return add(normal[0], friction[0]), add(normal[1], friction[1])


@helper
def impulses_of(pair: Record) -> Twist:
    return load(pair["normal_impulse"]), load(pair["friction_impulse"])


@helper
def set_impulses(pair: Record, impulses: Twist) -> None:
    store(pair["normal_impulse"], impulses[0])
    store(pair["friction_impulse"], impulses[1])


@inlined
def _after_impulse(proxy: Record, motion: Twist, offset: Vector, impulse: Twist, sign: float) -> Twist:
    turn = rotate(load_matrix(proxy["inverse_inertia"]), add(cross(offset, impulse[0]), impulse[1]))
    return add_scaled(motion[0], impulse[0], sign * proxy["inverse_mass"]), add_scaled(motion[1], turn, sign)


@inlined
def exchange(pair: Record, a: Record, b: Record, of_a: Twist, of_b: Twist, impulse: Twist) -> tuple[Twist, Twist]:
    """The two motions after a has had the impulse at the patch, and b its opposite."""
    offset_a, offset_b = load_twist(pair["offsets"])
    return _after_impulse(a, of_a, offset_a, impulse, 1.0), _after_impulse(b, of_b, offset_b, impulse, -1.0)


@inlined
def opening_of(pair: Record, a: Record, b: Record) -> Vector:
    """How the patch has opened and tilted since its gaps were measured."""
    return relative(pair, load_twist(a["shift"]), load_twist(b["shift"]))[0]


@inlined
def gap_at(pair: Record, k: int, opening: Vector) -> float:
    return pair["gap"][k] + dot(load_row(pair["lever"], k), opening)


@helper
def apply_impulse(pair: Record, a: Record, b: Record, of_a: Record, of_b: Record, impulse: Twist) -> None:
    """`exchange`, on two motions where they are stored."""
    new_a, new_b = exchange(pair, a, b, load_twist(of_a), load_twist(of_b), impulse)
    store_twist(of_a, new_a)
    if b["kind"] == LOOSE:
        store_twist(of_b, new_b)


@helper
def _mixed(first: float, second: float, both: float, usual: float) -> float:
    """A body's own friction or bounce overrides the world's."""
    return both if min(first, second) >= 0.0 else max(first, second) if max(first, second) >= 0.0 else usual


@helper
def _set_surfaces(pair: Record, a: Record, b: Record, tuning: Record) -> None:
    """Of two bodies that each have their own, the lower friction counts, and the higher bounce."""
    friction = _mixed(a["friction"], b["friction"], min(a["friction"], b["friction"]), tuning["friction"])
    pair["friction"] = 0.0 if pair["stop"] else friction
    pair["bounce"] = _mixed(a["bounce"], b["bounce"], max(a["bounce"], b["bounce"]), tuning["bounce"])
    radius = 0.0 if pair["stop"] else a["half"][0] if a["ball"] else b["half"][0] if b["ball"] else 0.0
    pair["rolling_radius"], pair["twist_radius"] = ROLLING * radius, TWIRLING * radius


@helper
def set_patch(pair: Record, a: Record, b: Record, manifold: Manifold, seconds: float, tuning: Record) -> None:
    """Take on a manifold found where the bodies will be in `seconds`, keeping the impulse so far."""
    count, normal, points, gaps = manifold
    impulse, moment = in_world(pair, impulses_of(pair))
    moment = add(moment, cross(load_row(pair["offsets"], 0), impulse))
    if a["replaced"] or b["replaced"] or dot(normal, load_row(pair["frame"], 0)) < 0.9:
        impulse = moment = ZERO
        pair["impact_substeps"], pair["effort"] = 0, 1.0

    # Friction acts at one place, so that place leans towards the points that touch. The first point is the deepest.
    middle, weights = ZERO, 0.0
    for k in range(count):
        weight = pair["point_impulse"][k] = _nearness(gaps[k] - gaps[0], tuning["allowance"])
        middle, weights = add_scaled(middle, points[k], weight), weights + weight
    middle = scale(middle, 1.0 / weights)
    frame = frame_about(normal)
    lead_a, lead_b = lead_of(a, tuning, seconds), lead_of(b, tuning, seconds)
    offset_a, offset_b = sub(middle, add(load(a["origin"]), lead_a)), sub(middle, add(load(b["origin"]), lead_b))
    flat = count > 2 and max(gaps[1], gaps[2]) < tuning["margin"] and abs(normal[2]) > _LEVEL
    pair["height"], pair["depth"], pair["carried"] = middle[2] if flat else -inf, -gaps[0], b["travelling"]
    pair["count"], pair["driven"] = count, b["kind"] == DRIVEN
    _set_surfaces(pair, a, b, tuning)
    pair["drive"] = dot(add(load(b["course"]), cross(load_row(b["velocity"], 1), offset_b)), normal)
    pair["limited"] = pair["driven"] or (b["kind"] == FIXED and pair["drive"] > 0.0)
    store_matrix(pair["frame"], frame)
    store_twist(pair["offsets"], (offset_a, offset_b))
    store(pair["belt"], unrotate(frame, load(b["belt"])))
    for k in range(count):
        _, x, y = unrotate(frame, sub(points[k], middle))
        store_row(pair["lever"], k, (1.0, y, -x))
        pair["gap"][k] = gaps[k] - dot(sub(lead_a, lead_b), normal)
        pair["twist_radius"] += sqrt(x * x + y * y) * pair["point_impulse"][k] / weights

    impulse, moment = unrotate(frame, impulse), unrotate(frame, sub(moment, cross(offset_a, impulse)))
    set_impulses(pair, ((impulse[0], moment[1], moment[2]), (moment[0], impulse[1], impulse[2])))


@helper
def _nearness(height: float, allowance: float) -> float:
    return 1.0 / (allowance * allowance + height * height)


@helper
def _compliance(proxy: Record, frame: Rotation, offset: Vector) -> tuple[Rotation, Vector, float]:
    """One body's velocity at the patch for unit impulses: normal; friction; and along one tangent, on the other."""
    inverse_inertia, inverse_mass = load_matrix(proxy["inverse_inertia"]), proxy["inverse_mass"]
    normal, across, along = frame
    rows = cross(offset, normal), across, along
    opening = add(unrotate(rows, rotate(inverse_inertia, rows[0])), (inverse_mass, 0.0, 0.0))
    normal_rows = (
        opening,
        unrotate(rows, rotate(inverse_inertia, across)),
        unrotate(rows, rotate(inverse_inertia, along)),
    )
    first, second = cross(offset, across), cross(offset, along)
    turn = rotate(inverse_inertia, first)
    twist = dot(normal, rotate(inverse_inertia, normal))
    friction = twist, inverse_mass + dot(first, turn), inverse_mass + dot(second, rotate(inverse_inertia, second))
    return normal_rows, friction, dot(second, turn)


@helper
def set_effective_masses(pair: Record, a: Record, b: Record) -> None:
    """Work out the masses that the patch's impulses meet, and how its points share a normal impulse."""
    frame, (offset_a, offset_b) = load_matrix(pair["frame"]), load_twist(pair["offsets"])
    (normal_a, friction_a, skew_a), (normal_b, friction_b, skew_b) = (
        _compliance(a, frame, offset_a),
        _compliance(b, frame, offset_b),
    )
    compliance = add(normal_a[0], normal_b[0]), add(normal_a[1], normal_b[1]), add(normal_a[2], normal_b[2])
    twist, across, along = add(friction_a, friction_b)
    if a["inverse_mass"] + b["inverse_mass"] == 0.0:  # a hinge leaves some motions no compliance at all
        slide = _HINGE_GIVE / a["mass"]
        tilt = slide / (a["radius"] * a["radius"])
        opening, first, second = compliance
        compliance = add(opening, (slide, 0.0, 0.0)), add(first, (0.0, tilt, 0.0)), add(second, (0.0, 0.0, tilt))
        twist, across, along = twist + tilt, across + slide, along + slide
    store_matrix(pair["compliance"], compliance)
    if pair["count"] > 2:
        store_matrix(pair["effective_mass"], invert_symmetric(compliance))
    pair["twist_mass"] = 1.0 / twist
    # One mass for both tangents keeps friction exactly opposite to the slide.
    pair["slide_mass"] = 1.0 / (max(across, along) + abs(skew_a + skew_b))

    tiny = 1e-9 * a["radius"] * a["radius"]  # makes the inverse a pseudo-inverse when the points are in a line
    gram = ZERO, (0.0, tiny, 0.0), (0.0, 0.0, tiny)
    for k in range(pair["count"]):
        lever = load_row(pair["lever"], k)
        gram = add(gram[0], lever), add_scaled(gram[1], lever, lever[1]), add_scaled(gram[2], lever, lever[2])
    inverse = invert_symmetric(gram)
    for k in range(pair["count"]):
        lever = load_row(pair["lever"], k)
        share = rotate(inverse, lever)
        store_row(pair["share"], k, share)
        pair["point_impulse"][k] = max(0.0, dot(share, load(pair["normal_impulse"])))
        pair["point_mass"][k] = 1.0 / dot(lever, rotate(compliance, lever))
