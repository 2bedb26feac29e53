"""Kernels that pick out blocks: the one in front of a gripper, and those that have just been hit."""

from ..jit import kernel
from ..maths.pose import Pose, unapply
from ..maths.vector import Array, flat, length, load
from .snapshot import NO_BLOCK


@kernel
def block_ahead(blocks: Array, grip: Pose, radius: float, depth: float) -> int:
    """The first block along the gripper's axis whose centre is within `radius` of it, up to `depth` away."""
    best, least = NO_BLOCK, 0.0
    for index in range(len(blocks)):
        centre = unapply(grip, load(blocks[index]["position"]))
        aside, ahead = length(flat(centre)), centre[2]
        if aside < radius and -radius < ahead < depth and (best == NO_BLOCK or abs(ahead) + aside < least):
            best, least = index, abs(ahead) + aside
    return best


@kernel
def struck_blocks(blocks: Array, least: float, found: Array) -> int:
    """Fill `found`, as far as it goes, with the blocks that hit something faster than `least` in the last tick."""
    count = 0
    for index in range(len(blocks)):
        if blocks[index]["impact"] > least and count < len(found):
            found[count] = index
            count += 1
    return count
