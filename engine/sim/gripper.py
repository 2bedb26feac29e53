"""A gripper: what it can take hold of, and how a block sits in it."""

from typing import NamedTuple

from ..arms.rig import Rig
from ..maths.pose import Pose, apply, compose, inverse
from ..maths.rotation import swung, turn_between, turned
from ..maths.vector import UP, Array, Vector, clamp, length, lerp, scale, sub
from ..physics.bodies import pose_of_body
from ..physics.boxes import extent
from .clock import TICK
from .hull import palm_depth
from .sensing import block_ahead, nearest_block
from .snapshot import NO_BLOCK

GRAB_RADIUS = 0.9  # blocks, from the grip centre to the block's
STROKE_TICKS = 10  # to open or close, and to draw a block in
HALF_CLOSED = 0.5
SPIN_SHARE = 0.2  # of the gripper's spin that a block leaves with: with more, where a throw ends up is mostly luck


class Hold(NamedTuple):
    block: int
    taken: Pose  # the block in the grip's frame, as it was grabbed
    seated: Pose  # and once it has been drawn in
    opening: float  # at which the fingers meet it; it is let go when they are asked for more

    def pose(self, share: float) -> Pose:
        turn = scale(turn_between(self.taken[0], self.seated[0]), share)
        return turned(self.taken[0], turn), lerp(self.taken[1], self.seated[1], share)


def fits(rig: Rig, half_width: float) -> bool:
    return rig.suction or 2.0 * half_width <= rig.span(1.0)


def find_hold(rig: Rig, grip: Pose, blocks: Array) -> Hold | None:
    """How the nearest block would be held if the gripper closed now. None if it is too far, or too wide."""
    # A cup holds a block by its face, so it looks for one a little ahead.
    block, distance = nearest_block(blocks, apply(grip, (0.0, 0.0, 0.3 * rig.block_size if rig.suction else 0.0)))
    if block == NO_BLOCK:
        return None
    half = blocks["half"][block].tolist()
    if distance > GRAB_RADIUS * rig.block_size + max(0.0, max(half) - rig.block_size / 2):
        return None
    taken = axes, centre = compose(inverse(grip), pose_of_body(blocks[block]))
    along = 2 if rig.suction else 1  # the grip's axis that a pair of faces must be square to
    face = max(range(3), key=lambda axis: abs(axes[axis][along]) * fits(rig, half[axis]))
    if not fits(rig, half[face]) or abs(axes[face][along]) < 0.55:
        return None
    sign = 1.0 if axes[face][along] > 0.0 else -1.0
    square: Vector = (0.0, 0.0, sign) if rig.suction else (0.0, sign, 0.0)
    axes = swung(axes, axes[face], square)
    if rig.suction:
        return Hold(block, taken, (axes, (0.0, 0.0, half[face])), HALF_CLOSED)
    tall = extent((axes, centre, half), UP)
    shallowest = max(tall - palm_depth(rig), -0.2 * rig.block_size)
    depth = clamp(centre[2], shallowest, max(shallowest, tall - 0.3 * rig.block_size))
    opening = (2.0 * half[face] - rig.span(0.0)) / (rig.span(1.0) - rig.span(0.0))
    return Hold(block, taken, (axes, (0.0, 0.0, depth)), clamp(opening, 0.01, 0.995))


def release_motion(before: Pose, after: Pose, centre: Vector, throw_share: float) -> tuple[Vector, Vector]:
    """The velocity and the spin of a block at `centre` in a grip that has just moved between two poses in a tick."""
    share = throw_share / TICK
    velocity = scale(sub(apply(after, centre), apply(before, centre)), share)
    return velocity, scale(turn_between(before[0], after[0]), SPIN_SHARE * share)


def between_fingers(blocks: Array, grip: Pose, size: float, last: int, is_open: bool) -> int:
    """The block that fingers pass through: the one that they are coming down on, or else the `last` such."""
    ahead = block_ahead(blocks, grip, 0.55 * size, 1.5 * size) if is_open else NO_BLOCK
    if ahead != NO_BLOCK or last == NO_BLOCK:
        return ahead
    # It is spared until the fingers are clear, or they would fling it aside.
    return last if length(sub(tuple(blocks["position"][last].tolist()), grip[1])) < 1.4 * size else NO_BLOCK
