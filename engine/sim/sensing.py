"""What a gripper senses: the block in front of it, and a ball that is on its way."""

from ..jit import helper, kernel
from ..maths.pose import Pose, unapply
from ..maths.vector import Array, Vector, dot, flat, length, load, sub
from ..physics.bodies import BALL, LOOSE, Record
from .roles import BLOCK
from .snapshot import NO_BLOCK

_CATCH_SECONDS = 0.25  # how early a gripper can be closed and still catch a ball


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


@helper
def incoming_ball(blocks: Array, at: Vector) -> int:
    """The ball that will be the first to pass a point, if one is about to."""
    best, soonest = NO_BLOCK, _CATCH_SECONDS
    for index in range(len(blocks)):
        block = blocks[index]
        if block["shape"] == BALL and block["kind"] == LOOSE and is_grabbable(block):
            way, velocity = sub(at, load(block["position"])), load(block["velocity"])
            if dot(way, way) < soonest * dot(way, velocity):
                best, soonest = index, dot(way, way) / dot(way, velocity)
    return best
