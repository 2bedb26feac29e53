"""A gripper: its shape, what it can take hold of, and where a block sits in it. Poses are in the grip's frame."""

from math import inf
from typing import NamedTuple

from ..arms.rig import Rig
from ..jit import by_address, helper, kernel
from ..maths.pose import AT_REST, Pose, apply, compose, inverse, unapply
from ..maths.rotation import IDENTITY, Rotation, from_vector, multiply, rotate, swing_between, turn_between, unrotate
from ..maths.vector import (
    UP,
    ZERO,
    Array,
    Vector,
    add,
    add_scaled,
    capped,
    clamp,
    dot,
    length,
    lerp,
    load,
    scale,
    sub,
    unit,
)
from ..physics.bodies import BOX, Record, body_pose
from ..physics.boxes import gap_along
from .clock import TICK
from .sensing import block_ahead, is_grabbable
from .snapshot import NO_BLOCK

FINGER_THICKNESS, FINGER_WIDTH, CUP_WIDTH = 0.12, 0.36, 0.5  # blocks
FINGER_OVERHANG = 0.12  # blocks: how far the fingertips reach past the grip centre
STROKE_TICKS = 10  # to open or close, and to seat a block
HALF_CLOSED = 0.5
SPIN_SHARE = 0.2  # of the gripper's spin that a block leaves with: with more, where a throw ends up is mostly luck

CUP_REACH = 0.12  # blocks: the widest gap across which a cup takes a block
CATCH_REACH = 1.1  # blocks from the grip centre to a block in flight: any nearer, and it might have hit the palm
_FLYING, _LEVEL = 4.0, 0.05  # blocks a second: in all, and up or down
_CUP_TILT = 0.8  # the cosine of the most that a cup can be tilted to a face and seal: 37°
_FINGER_TILT = 0.55  # likewise, between the closing direction and the faces that the fingers meet: 57°
_MOST_SWING = 0.6  # blocks: how far squaring may carry a corner. It is enough for a cube at 45°
_BALL_FACE = 0.6  # radii: how far from its middle a ball can be gripped
_OPENINGS = 0.01, 0.995  # a hold is strictly between closed and open, so that closing makes it and opening ends it

# Open fingers pass through the block that they come down on, so that a near miss does not knock it away. In blocks:
_SPARED_ASIDE, _SPARED_AHEAD = 0.55, 1.5  # where its centre is, from the gripper's axis and along it
_SPARED_UNTIL = 1.4  # the distance at which the fingers are clear of it again

_block_ahead = by_address(block_ahead)


class Gripper(NamedTuple):
    """A rig's gripper as kernels read it, in metres."""

    suction: bool
    block_size: float
    depth: float  # from the grip centre back to the palm
    closed: float  # between the fingertips
    widest: float


class Hold(NamedTuple):
    block: int
    taken: Pose  # the block as it was gripped
    seated: Pose  # and once the gripper has closed on it
    opening: float  # at which the fingers meet it; it is let go when they are asked for more


def gripper_of(rig: Rig) -> Gripper:
    return Gripper(rig.suction, rig.block_size, rig.palm_depth, rig.span(0.0), rig.span(1.0))


def fits(rig: Rig, half_width: float) -> bool:
    return rig.suction or 2.0 * half_width <= rig.span(1.0)


def find_hold(rig: Rig, grip: Pose, blocks: Array) -> Hold | None:
    """How a block would be held if the gripper closed with its frame at `grip`. None if it would close on nothing."""
    hold = Hold(*nearest_hold(gripper_of(rig), grip, blocks))
    return None if hold.block == NO_BLOCK else hold


@helper
def box_count(gripper: Gripper) -> int:
    return 1 if gripper.suction else 3


@helper
def gripper_box(gripper: Gripper, index: int, opening: float) -> tuple[Vector, Vector]:
    """The centre and the half edges of a cup; or of a palm (0), and then each finger."""
    size, depth = gripper.block_size, gripper.depth
    if gripper.suction:
        return (0.0, 0.0, -depth / 2), (CUP_WIDTH * size / 2, CUP_WIDTH * size / 2, depth / 2)
    thick, wide, beyond = FINGER_THICKNESS * size / 2, FINGER_WIDTH * size / 2, FINGER_OVERHANG * size
    if index == 0:
        return (0.0, 0.0, -depth - thick), (wide, gripper.widest / 2, thick)
    out = (gripper.closed + opening * (gripper.widest - gripper.closed)) / 2 + thick
    return (0.0, out if index == 2 else -out, (beyond - depth) / 2), (wide, thick, (beyond + depth) / 2)


@helper
def nearest_point(pose: Pose, half: Vector) -> Vector:
    """Of a block at `pose`, to the grip centre. It is in the block's own frame."""
    x, y, z = unapply(pose, ZERO)
    return clamp(x, -half[0], half[0]), clamp(y, -half[1], half[1]), clamp(z, -half[2], half[2])


@helper
def _largest(v: Vector) -> int:
    x, y, z = abs(v[0]), abs(v[1]), abs(v[2])
    return 0 if x >= max(y, z) else 1 if y >= z else 2


@helper
def _in_cup(gripper: Gripper, taken: Pose, half: Vector) -> tuple[Pose, float]:
    """The seat and the opening, which is 0 if there is no hold. The block moves only across the gap to the rim."""
    radius, cup, pointing = CUP_WIDTH * gripper.block_size / 2, unapply(taken, ZERO), unrotate(taken[0], UP)
    face = _largest(pointing)
    inwards = scale(taken[0][face], 1.0 if pointing[face] > 0.0 else -1.0)
    height = dot(taken[1], inwards) - half[face]
    gap, reach = height - radius * (abs(inwards[0]) + abs(inwards[1])), CUP_REACH * gripper.block_size
    seals = inwards[2] >= _CUP_TILT and gap <= reach and height >= -reach
    for axis in range(3):
        seals &= axis == face or abs(cup[axis]) <= half[axis] + radius / 2
    return (taken[0], add_scaled(taken[1], inwards, -max(gap, 0.0))), HALF_CLOSED if seals else 0.0


@helper
def _in_fingers(gripper: Gripper, taken: Pose, half: Vector, up: Vector) -> tuple[Pose, float]:
    """As `_in_cup`. The block slides on what it stands on until it is central and square, and never tips or rises."""
    (axes, centre), (middle, pad) = taken, gripper_box(gripper, 1, 1.0)
    between = IDENTITY, (0.0, 0.0, middle[2]), (pad[0], gripper.widest / 2, pad[2])
    face, squareness, gap = 0, 0.0, -inf
    for axis in range(3):
        if 2.0 * half[axis] <= gripper.widest and abs(axes[axis][1]) > squareness:
            face, squareness = axis, abs(axes[axis][1])
        for direction in (axes[axis], IDENTITY[axis]):
            gap = max(gap, gap_along((axes, centre, half), between, direction))
    nearest = nearest_point(taken, half)
    pinch = add_scaled(apply(taken, nearest), axes[face], -nearest[face])  # midway between the two faces
    if gap >= 0.0 or squareness < _FINGER_TILT or abs(pinch[1]) > gripper.widest / 2:
        return taken, 0.0
    upright, aside = _largest(unrotate(axes, up)), abs(pinch[1])
    if upright != face:
        closing = unit(add_scaled(IDENTITY[1], axes[upright], -axes[upright][1]))
        turn = swing_between(axes[face], closing if axes[face][1] > 0.0 else scale(closing, -1.0))
        arm = length(sub(centre, pinch)) + length(add_scaled(half, IDENTITY[upright], -half[upright]))
        swing = from_vector(capped(turn, _MOST_SWING * gripper.block_size / arm))
        centred = add_scaled(pinch, closing, -pinch[1] / closing[1])
        axes, centre, aside = multiply(swing, axes), add(centred, rotate(swing, sub(centre, pinch))), 0.0
    return (axes, centre), _opening(gripper, 2.0 * (half[face] / abs(axes[face][1]) + aside))


@helper
def is_flying(block: Record, size: float) -> bool:
    """Whether it is fast, and rising or falling as one on a belt is not."""
    velocity = load(block["velocity"])
    return length(velocity) > _FLYING * size and abs(velocity[2]) > _LEVEL * size


@helper
def _caught(gripper: Gripper, taken: Pose, half: Vector) -> tuple[Pose, float]:
    """As `_in_cup`, for a block in flight. From anywhere near, it is drawn in by the least turn that squares it."""
    axes, face, squareness = taken[0], 0, -1.0
    for axis in range(3):
        if (gripper.suction or 2.0 * half[axis] <= gripper.widest) and abs(axes[axis][1]) > squareness:
            face, squareness = axis, abs(axes[axis][1])
    gap = length(apply(taken, nearest_point(taken, half)))
    if squareness < 0.0 or gap > CATCH_REACH * gripper.block_size:
        return taken, 0.0
    axes = _squared(axes, face, IDENTITY[1])
    top = _largest(unrotate(axes, UP))
    centre = 0.0, 0.0, half[top] if gripper.suction else max(0.0, half[top] - gripper.depth)
    opening = HALF_CLOSED if gripper.suction else _opening(gripper, 2.0 * half[face])
    return (_squared(axes, top, UP), centre), opening


@helper
def _squared(axes: Rotation, axis: int, line: Vector) -> Rotation:
    """Turned so that one of the axes lies along a line, whichever way is nearer."""
    turn = swing_between(axes[axis], scale(line, 1.0 if dot(axes[axis], line) > 0.0 else -1.0))
    return multiply(from_vector(turn), axes)


@helper
def _opening(gripper: Gripper, width: float) -> float:
    return clamp((width - gripper.closed) / (gripper.widest - gripper.closed), *_OPENINGS)


@kernel
def nearest_hold(gripper: Gripper, grip: Pose, blocks: Array) -> tuple[int, Pose, Pose, float]:
    """The fields of a Hold. Of the blocks that could be taken it is the nearest, so a plank can be taken by its end."""
    best, least, into_grip = (NO_BLOCK, AT_REST, AT_REST, 0.0), inf, inverse(grip)
    for index in range(len(blocks)):
        block, half = blocks[index], load(blocks[index]["half"])
        beyond = length(sub(load(block["position"]), grip[1])) - length(half)
        if not is_grabbable(block) or beyond > gripper.depth + gripper.widest + gripper.block_size:
            continue
        taken = compose(into_grip, body_pose(block))
        ball, met = block["shape"] != BOX, taken
        if ball:  # it is met as a box that is square to the gripper, cut down to where the ball is nearly that wide
            side = _BALL_FACE * half[0]
            met, half = (IDENTITY, taken[1]), (side, side, half[2]) if gripper.suction else (side, half[1], side)
        if is_flying(block, gripper.block_size):
            seated, opening = _caught(gripper, met, half)
        elif gripper.suction:
            seated, opening = _in_cup(gripper, met, half)
        else:
            seated, opening = _in_fingers(gripper, met, half, unrotate(grip[0], UP))
        seated = (taken[0] if ball else seated[0]), seated[1]
        distance = length(apply(met, nearest_point(met, half)))
        if opening > 0.0 and distance < least:
            best, least = (index, taken, seated, opening), distance
    return best


@helper
def part_seated(taken: Pose, seated: Pose, share: float) -> Pose:
    """Where a block is when the gripper has closed by `share` of its stroke."""
    turn = scale(turn_between(taken[0], seated[0]), share)
    return multiply(from_vector(turn), taken[0]), lerp(taken[1], seated[1], share)


@helper
def release_motion(before: Pose, after: Pose, centre: Vector, throw_share: float) -> tuple[Vector, Vector]:
    """The velocity and the spin of a block at `centre` in a grip that has just moved between two poses in a tick."""
    share = throw_share / TICK
    velocity = scale(sub(apply(after, centre), apply(before, centre)), share)
    return velocity, scale(turn_between(before[0], after[0]), SPIN_SHARE * share)


@helper
def between_fingers(blocks: Array, grip: Pose, size: float, last: int, is_open: bool) -> int:
    """The block that fingers pass through: the one that they are coming down on, or else the `last` such."""
    ahead = _block_ahead(blocks, grip, _SPARED_ASIDE * size, _SPARED_AHEAD * size) if is_open else NO_BLOCK
    if ahead != NO_BLOCK or last == NO_BLOCK:
        return ahead
    # It is spared until the fingers are clear, or they would fling it aside.
    near = length(sub(load(blocks[last]["position"]), grip[1])) < _SPARED_UNTIL * size
    return last if near else NO_BLOCK
