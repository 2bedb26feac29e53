"""The block in front of a gripper."""

from ..jit import helper, kernel
from ..maths.pose import Pose, unapply
from ..maths.vector import Array, flat, length, load
from ..physics.bodies import Record
from .roles import BLOCK
from .snapshot import NO_BLOCK


@helper
def is_grabbable(block: Record) -> bool:
    return bool(block["alive"] and block["role"] == BLOCK)


@kernel
def block_ahead(blocks: Array, grip: Pose, radius: float, depth: float) -> int:
    """The first block along the gripper's axis whose centre is within `radius` of it, up to `depth` away."""
    best, least = NO_BLOCK, 0.0
    for index in range(len(blocks)):
        centre = unapply(grip, load(blocks[index]["position"]))
        aside, ahead = length(flat(centre)), centre[2]
        in_sight = is_grabbable(blocks[index]) and aside < radius and -radius < ahead < depth
        if in_sight and (best == NO_BLOCK or abs(ahead) + aside < least):
            best, least = index, abs(ahead) + aside
    return best
