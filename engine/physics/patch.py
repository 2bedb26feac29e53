"""A pair's contact patch: how the two bodies' motions show in it, and how its impulses move them."""

from math import sqrt

from ..jit import helper
from ..maths.rotation import IDENTITY, Rotation, rotate, unrotate
from ..maths.vector import ZERO, Vector, add, add_scaled, cross, dot, load, scale, store, sub, unit
from .bodies import DRIVEN, Record
from .manifold import Manifold
from .state import (
    Twist,
    inlined,
    invert_symmetric,
    load_matrix,
    load_row,
    load_twist,
    store_matrix,
    store_row,
    store_twist,
)


@inlined
def relative(pair: Record, of_a: Twist, of_b: Twist) -> tuple[Vector, Vector]:
    """The motion of a against b, in the terms of a push (opening and tilts) and of a grip (twist and slides)."""
    frame, (arm_a, arm_b) = load_matrix(pair["frame"]), load_twist(pair["arms"])
    linear = unrotate(frame, sub(add(of_a[0], cross(of_a[1], arm_a)), add(of_b[0], cross(of_b[1], arm_b))))
    angular = unrotate(frame, sub(of_a[1], of_b[1]))
    return (linear[0], angular[1], angular[2]), (angular[0], linear[1], linear[2])


@inlined
def pushing(pair: Record, push: Vector) -> Twist:
    """A push as an impulse and a moment in world axes."""
    normal, across, along = load_matrix(pair["frame"])
    return scale(normal, push[0]), add_scaled(scale(across, push[1]), along, push[2])


@inlined
def gripping(pair: Record, grip: Vector) -> Twist:
    moment, impulse = pushing(pair, grip)
    return impulse, moment


@helper
def carried(pair: Record) -> Twist:
    """The pair's whole impulse in a substep."""
    push, grip = pushing(pair, load(pair["push"])), gripping(pair, load(pair["grip"]))
    return add(push[0], grip[0]), add(push[1], grip[1])


@inlined
def _struck(mover: Record, motion: Twist, arm: Vector, impulse: Twist, sign: float) -> Twist:
    turn = rotate(load_matrix(mover["turnability"]), add(cross(arm, impulse[0]), impulse[1]))
    return add_scaled(motion[0], impulse[0], sign * mover["lightness"]), add_scaled(motion[1], turn, sign)


@inlined
def exchange(pair: Record, a: Record, b: Record, of_a: Twist, of_b: Twist, impulse: Twist) -> tuple[Twist, Twist]:
    """The two motions after a has had the impulse at the patch, and b its opposite."""
    arm_a, arm_b = load_twist(pair["arms"])
    return _struck(a, of_a, arm_a, impulse, 1.0), _struck(b, of_b, arm_b, impulse, -1.0)


@helper
def apply_impulse(pair: Record, a: Record, b: Record, of_a: Record, of_b: Record, impulse: Twist) -> None:
    """`exchange`, on two motions where they are stored."""
    new_a, new_b = exchange(pair, a, b, load_twist(of_a), load_twist(of_b), impulse)
    store_twist(of_a, new_a)
    store_twist(of_b, new_b)


@helper
def _frame_about(normal: Vector) -> Rotation:
    across = unit(cross(normal, IDENTITY[0] if abs(normal[0]) < 0.7 else IDENTITY[1]))
    return normal, across, cross(normal, across)


@helper
def shape_patch(pair: Record, a: Record, b: Record, manifold: Manifold, lead: float, tuning: Record) -> None:
    """Take on a manifold found with the bodies `lead` seconds along their courses, keeping the impulse so far."""
    count, normal, points, gaps = manifold
    impulse, moment = carried(pair)
    moment = add(moment, cross(load_row(pair["arms"], 0), impulse))
    if a["replaced"] or b["replaced"] or dot(normal, load_row(pair["frame"], 0)) < 0.9:
        impulse = moment = ZERO
        pair["blows"], pair["vigour"] = 0, 1.0

    # Friction acts at one place, so that place leans towards the points that touch. The first point is the deepest.
    middle, weights = ZERO, 0.0
    for k in range(count):
        weight = pair["load"][k] = _nearness(gaps[k] - gaps[0], tuning["allowance"])
        middle, weights = add_scaled(middle, points[k], weight), weights + weight
    middle = scale(middle, 1.0 / weights)
    frame = _frame_about(normal)
    course_a, course_b = load(a["course"]), load(b["course"])
    arm_a = sub(middle, add_scaled(load(a["centre"]), course_a, lead))
    arm_b = sub(middle, add_scaled(load(b["centre"]), course_b, lead))
    pair["count"], pair["driven"], pair["twist_radius"] = count, b["kind"] == DRIVEN, 0.0
    pair["drive"] = dot(add(course_b, cross(load_row(b["speed"], 1), arm_b)), normal)
    store_matrix(pair["frame"], frame)
    store_twist(pair["arms"], (arm_a, arm_b))
    store(pair["belt"], unrotate(frame, load(b["belt"])))
    for k in range(count):
        _, x, y = unrotate(frame, sub(points[k], middle))
        store_row(pair["lever"], k, (1.0, y, -x))
        pair["gap"][k] = gaps[k] - lead * dot(sub(course_a, course_b), normal)
        pair["twist_radius"] += sqrt(x * x + y * y) * pair["load"][k] / weights

    impulse, moment = unrotate(frame, impulse), unrotate(frame, sub(moment, cross(arm_a, impulse)))
    store(pair["push"], (impulse[0], moment[1], moment[2]))
    store(pair["grip"], (moment[0], impulse[1], impulse[2]))


@helper
def _nearness(height: float, allowance: float) -> float:
    return 1.0 / (allowance * allowance + height * height)


@helper
def _give(mover: Record, frame: Rotation, arm: Vector) -> tuple[Rotation, Vector, float]:
    """One body's speeds at the patch for unit impulses: of each push; of each grip; and of one slide on the other."""
    turnability, lightness = load_matrix(mover["turnability"]), mover["lightness"]
    normal, across, along = frame
    rows = cross(arm, normal), across, along
    opening = add(unrotate(rows, rotate(turnability, rows[0])), (lightness, 0.0, 0.0))
    push = opening, unrotate(rows, rotate(turnability, across)), unrotate(rows, rotate(turnability, along))
    first, second = cross(arm, across), cross(arm, along)
    turn = rotate(turnability, first)
    twist = dot(normal, rotate(turnability, normal))
    grip = twist, lightness + dot(first, turn), lightness + dot(second, rotate(turnability, second))
    return push, grip, dot(second, turn)


@helper
def weigh_patch(pair: Record, a: Record, b: Record) -> None:
    """Work out the masses that the patch's impulses meet, and how its points share a push."""
    frame, (arm_a, arm_b) = load_matrix(pair["frame"]), load_twist(pair["arms"])
    (push_a, grip_a, skew_a), (push_b, grip_b, skew_b) = _give(a, frame, arm_a), _give(b, frame, arm_b)
    give = add(push_a[0], push_b[0]), add(push_a[1], push_b[1]), add(push_a[2], push_b[2])
    store_matrix(pair["give"], give)
    store_matrix(pair["mass"], invert_symmetric(give))
    twist, across, along = add(grip_a, grip_b)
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
        pair["load"][k] = max(0.0, dot(share, load(pair["push"])))
        pair["point_mass"][k] = 1.0 / dot(lever, rotate(give, lever))
