"""The rule that a block which a goal still needs goes back to its start if it stops where no arm can fetch it."""

from ..jit import helper
from ..maths.pose import apply, load_pose
from ..maths.rotation import unrotate
from ..maths.vector import Array, Vector, clamp, flat, length, load, sub
from ..physics.bodies import Record, body_pose
from ..sim.clock import NEVER
from ..sim.data import Data, arm_arrays
from ..sim.model import Model
from ..sim.pool import send_back
from ..sim.reach import reaches
from .goal import ANY_COLOUR, COUNTS, MOVING
from .judging import Tally

_STRAYED = 0.5  # blocks from its start: nearer than this, sending a block back would not help


@helper
def return_if_stranded(model: Model, data: Data, goals: Array, tally: Tally, block: int) -> None:
    """For a block that has just come to rest."""
    slot, at = data.slots[block], load(data.world.bodies[block]["position"])
    strayed = length(flat(sub(at, load_pose(slot["start"])[1]))) > _STRAYED * model.block_size
    if not strayed or not _is_needed_elsewhere(goals, tally.standings, tally.progress, block, slot["colour"]):
        return
    for index in range(len(model.arms)):
        arm = arm_arrays(model, data, index)
        end = _nearest_end(data.world.bodies[block], load_pose(arm.hull.base)[1], arm.hull.block_size)
        if reaches(arm, at) or (length(sub(end, at)) > 0.0 and reaches(arm, end)):
            return
    send_back(data, block, model.block_size)
    tally.histories[block]["let_go"] = NEVER
    for index in range(len(goals)):
        tally.standings[index, block]["verdict"] = MOVING


@helper
def _nearest_end(body: Record, base: Vector, block_size: float) -> Vector:
    """The nearest place to a base at which a long block can be gripped. A cube's is its centre."""
    pose, (x, y, z) = body_pose(body), load(body["half"])
    x, y, z = max(x - block_size / 2, 0.0), max(y - block_size / 2, 0.0), max(z - block_size / 2, 0.0)
    towards = unrotate(pose[0], flat(sub(base, pose[1])))
    return apply(pose, (clamp(towards[0], -x, x), clamp(towards[1], -y, y), clamp(towards[2], -z, z)))


@helper
def _is_needed_elsewhere(goals: Array, standings: Array, progress: Array, block: int, colour: int) -> bool:
    """Whether an unmet goal could use a block, and every goal that it counts towards could spare it."""
    needed = False
    for index in range(len(goals)):
        goal, counted = goals[index], 0
        if standings[index, block]["verdict"] == COUNTS:
            for standing in standings[index]:
                counted += standing["verdict"] == COUNTS
            if not goal["spares"] or counted <= goal["count"]:
                return False
        usable = goal["knocked"] or goal["colour"] in (ANY_COLOUR, colour)  # any block can knock another
        needed |= usable and progress[index] < goal["count"]
    return needed
