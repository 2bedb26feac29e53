"""Placements: where a held block would land if it were lowered, and the poses that stand it on a spot."""

from collections.abc import Iterable, Iterator
from math import pi
from typing import NamedTuple

from ..arms.tolerances import ALIGNED
from ..maths.pose import Pose, compose, inverse
from ..maths.rotation import Rotation, about_z, multiply, pointed, rotate, swung
from ..maths.trig import atan2, wrap
from ..maths.vector import DOWN, UP, ZERO, Array, Vector, add, add_scaled, cross, dot, flat, length, scale, sub
from ..physics.bodies import copied, place, pose_of_body
from ..physics.boxes import extent
from ..physics.probe import cast_box
from .collision import CollisionModel, PlanningModel
from .controller import ArmController
from .grasps import block_box
from .reaching import GripGoal, attempts
from .scripts import Candidates

# Blocks:
_GAP = 0.012  # above its support, at which a block is let go
_ON_THE_SPOT = 0.03
_CENTRING = 0.4  # a block set down this near the middle of another goes on its middle
_SNUG = 0.005  # a resting block sinks less than this
_RISE_STEP = 0.25  # thinner than a gap that a block could be in

_SAME_EDGE = 0.2  # the share by which an edge may seem longer than it should, for a block that is held askew
_HALVINGS = 8  # of that step, to find where a block rests
_LEANING = 0.8  # the cosine of 37°: a block that is tilted less than this falls back on the face that is lowest


class Placing(NamedTuple):
    q: Array
    spot: Vector


def footprint(controller: ArmController) -> Pose:
    """Where the held block would come to rest if it were set down."""
    arm, bodies = controller.arm, controller.arm.world.bodies
    box = bodies[arm.slot : arm.slot + 1]
    axes, centre = pose_of_body(box[0])
    fall = scale(DOWN, centre[2])
    share, support = cast_box(bodies, box, fall)
    if 0 <= support < len(controller.sim.blocks):
        aside = flat(sub(controller.sim.position(support), centre))
        if length(aside) < _CENTRING * controller.block_size:
            centred = copied(box)
            centred["position"] = add(centre, aside)
            centred_share, centred_support = cast_box(bodies, centred, fall)
            if centred_support == support:
                centre, share = add(centre, aside), centred_share
    return axes, add_scaled(centre, fall, share)


def placings(
    model: PlanningModel, start: Array, spots: Iterable[Vector], up: Vector, square_to: Rotation, half: Vector | None
) -> Candidates[Placing]:
    """Poses that stand the held block on a spot with `up`, which is in its own frame, pointing up.

    With `half`, only those in which it has those half edges along `square_to`.
    """
    assert model.hold
    seat, edges = model.hold.seated, block_box(model.bodies, model.hold.block)[2]
    for spot in spots:
        for axes, twist in _attitudes(model, start, up, spot, square_to):
            box = multiply(axes, seat[0]), ZERO, edges
            if half and any(
                abs(extent(box, way) / side - 1.0) > _SAME_EDGE for way, side in zip(square_to, half, strict=True)
            ):
                continue
            goal, upward = standing_on(model, axes, spot), rotate(multiply(axes, seat[0]), up)
            for attempt, q in enumerate(attempts(model, start, (axes, goal.at), twist=twist, offset=seat[1])):
                yield model.effort()
                block = compose(model.grip(q), seat)
                there = length(sub(block[1], goal.at)) < _ON_THE_SPOT * model.block_size
                if there and dot(rotate(block[0], up), upward) > ALIGNED:
                    if model.admits(q):
                        yield Placing(q, spot)
                        break
                elif attempt and not model.rig.plane:
                    break


def standing_on(model: CollisionModel, axes: Rotation, spot: Vector) -> GripGoal:
    """The goal for a grip with these axes that puts the middle of its block, or else its own, just over a spot."""
    if not model.hold:
        return GripGoal(axes, spot)
    seat, half = model.hold.seated, block_box(model.bodies, model.hold.block)[2]
    ball = model.controller.sim.block(model.hold.block).ball
    rise = (half[2] if ball else extent((multiply(axes, seat[0]), ZERO, half), UP)) + _GAP * model.block_size
    return GripGoal(axes, add_scaled(spot, UP, rise), offset=seat[1])


def squared(model: CollisionModel, axes: Rotation, to: Rotation) -> Rotation:
    """The grip's axes, turned about the vertical as little as makes the held block square to other axes."""
    if not model.hold or not model.rig.can_twist or model.controller.sim.block(model.hold.block).ball:
        return axes
    turn = _heading(to) - _heading(multiply(axes, model.hold.seated[0]))
    return multiply(about_z(wrap(turn, pi / 2)), axes)


def rise_needed(
    model: CollisionModel, goal: GripGoal, most: float, whole_gripper: bool = False
) -> tuple[float, int] | None:
    """How far above a goal the held block, or else the cup or palm, comes to rest, and on which body.

    None if it is free at the goal, or is not free within `most` blocks above it.
    """
    arm, size, (axes, at) = model.arm, model.block_size, goal.grip
    gripper = arm.boxes[arm.link_boxes :]
    boxes = copied(gripper if whole_gripper else gripper[-1:] if arm.hold else gripper[:1])
    chooses = model.rig.can_tilt or model.rig.can_twist
    carry = compose((axes if chooses else arm.grip[0], at), inverse(arm.grip))
    for box in boxes:
        place(box, compose(carry, pose_of_body(box)))
    boxes["half"] -= _SNUG * size
    boxes["margin"], heights = 0.0, boxes["position"][:, 2].copy()

    def support(rise: float) -> int | None:
        boxes["position"][:, 2] = heights + rise * size
        contacts = model.contacts_of(boxes)
        return int(contacts["body"][0]) if len(contacts) else None

    body, low, high = support(0.0), 0.0, 0.0
    while body is not None and (under := support(high)) is not None:
        if high >= most:
            return None
        body, low, high = under, high, min(most, high + _RISE_STEP)
    if body is None:
        return None
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (low, middle) if support(middle) is None else (middle, high)
    return (high + _SNUG) * size, body


def _attitudes(
    model: PlanningModel, start: Array, up: Vector, spot: Vector, square_to: Rotation
) -> Iterator[tuple[Rotation, bool]]:
    """The grip's axes when its block's `up` points up, as far as the arm can choose, and whether their roll matters."""
    assert model.hold
    rig, now = model.rig, model.grip(start)[0]
    axes = swung(now, rotate(multiply(now, model.hold.seated[0]), up), UP)
    if not rig.can_tilt and dot(axes[2], now[2]) < _LEANING:
        return  # it cannot turn a block over
    if not rig.can_tilt or dot(axes[2], DOWN) > ALIGNED:
        axes = axes if rig.can_lean else pointed(now, DOWN) if rig.can_tilt else now
        if not rig.can_twist:
            yield axes, False
            return
        square = squared(model, axes, square_to)
        for eighths in ((0, 2, 4, 6), (1, 3, 5, 7)):  # square if it can be, and else diagonal
            turns = [multiply(about_z(eighth * pi / 4), square) for eighth in eighths]
            yield from ((turn, True) for turn in sorted(turns, key=lambda turn: -dot(turn[0], axes[0])))
        yield axes, True
        return
    outwards = _yawed(axes, axes[2], model.controller.outward(spot))
    yield outwards, True
    if rig.can_lean:
        square = _yawed(axes, axes[2], about_z(_heading(square_to))[0])
        quarters = [multiply(about_z(quarter * pi / 2), square) for quarter in range(4)]
        yield from ((turned, True) for turned in sorted(quarters, key=lambda q: -dot(q[2], outwards[2]))[:3])
    elif dot(axes[2], DOWN) > _LEANING:  # it was leaning sideways when it was taken, and will drop flat
        yield pointed(now, DOWN), False


def _heading(axes: Rotation) -> float:
    """Of the axis that lies most nearly level."""
    x, y, _ = min(axes, key=lambda axis: abs(axis[2]))
    return atan2(y, x)


def _yawed(axes: Rotation, start: Vector, end: Vector) -> Rotation:
    """`axes`, turned about the vertical as far as it is from `start` to `end`, seen from above."""
    return multiply(about_z(atan2(cross(start, end)[2], dot(flat(start), flat(end)))), axes)
