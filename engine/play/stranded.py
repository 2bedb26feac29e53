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
from .failure import NO_FAILURE
from .goal import ANY_COLOUR, COUNTS, MOVING, count_of
from .rest import note_upright
from .rulebook import Rules, Tally
from .zone import MAT

_STRAYED = 0.5  # blocks from its start: nearer than this, sending a block back would not help


@helper
def review_stopped(model: Model, data: Data, rules: Rules, tally: Tally, block: int) -> None:
    """For a block that has just come to rest. In a level that can fail, this also notes whether it is lost."""
    slot, history, body, limits = data.slots[block], tally.histories[block], data.world.bodies[block], rules.limits[0]
    strayed = length(flat(sub(load(body["position"]), load_pose(slot["start"])[1]))) > _STRAYED * model.block_size
    returns = strayed and slot["returns"] and _is_needed_elsewhere(rules.goals, tally, block, slot["colour"])
    if not returns and not limits["watched"]:
        return
    fell = slot["start"][2, 3] - body["position"][2] > _STRAYED * model.block_size
    if (
        fell and limits["watched"] and not (history["grabbed"] or history["missed"] or limits["machinery"])
    ):  # it has landed, if on a solid
        history["missed"] = tally.status[0]["again"] = True
    history["far"] = not _in_reach(model, data, body, strayed)
    may_be_brought = limits["machinery"] and tally.footings[block] > MAT * model.block_size
    history["lost"] = history["far"] and strayed and not (slot["returns"] or may_be_brought or body["hinged"])
    if returns and history["far"] and tally.status[0]["cause"] == NO_FAILURE:  # a failure is left to be seen
        send_back(data, block, model.block_size)
        note_upright(body, history)
        history["let_go"], history["far"] = NEVER, False
        tally.status[0]["again"] = True
        for index in range(len(rules.goals)):
            standing = tally.standings[index, block]
            if not (rules.goals[index]["through"] and standing["verdict"] == COUNTS):
                standing["verdict"], standing["early"] = MOVING, False


@helper
def _in_reach(model: Model, data: Data, body: Record, strayed: bool) -> bool:
    """Where a block started, it may be meant to be gripped from the side, so there only its distance matters."""
    at = load(body["position"])
    for index in range(len(model.arms)):
        arm = arm_arrays(model, data, index)
        base, size = load_pose(arm.hull.base)[1], arm.hull.block_size
        end = _nearest_end(body, base, size)
        if not strayed:
            if length(flat(sub(end, base))) < arm.hull.reach + size:
                return True
        elif reaches(arm, at) or (length(sub(end, at)) > 0.0 and reaches(arm, end)):
            return True
    return False


@helper
def _nearest_end(body: Record, base: Vector, block_size: float) -> Vector:
    """The nearest place to a base at which a long block can be gripped. A cube's is its centre."""
    pose, (x, y, z) = body_pose(body), load(body["half"])
    x, y, z = max(x - block_size / 2, 0.0), max(y - block_size / 2, 0.0), max(z - block_size / 2, 0.0)
    towards = unrotate(pose[0], flat(sub(base, pose[1])))
    return apply(pose, (clamp(towards[0], -x, x), clamp(towards[1], -y, y), clamp(towards[2], -z, z)))


@helper
def _is_needed_elsewhere(goals: Array, tally: Tally, block: int, colour: int) -> bool:
    """Whether an unmet goal could use a block, and every goal that it counts towards could spare it."""
    needed = False
    for index in range(len(goals)):
        goal, standings = goals[index], tally.standings[index]
        counts = standings[block]["verdict"] == COUNTS
        stays = counts and not goal["through"] and goal["stage"] == tally.status[0]["stage"]
        if stays and (not goal["spares"] or count_of(standings, COUNTS) <= goal["count"]):
            return False
        usable = goal["knocked"] or goal["colour"] in (ANY_COLOUR, colour)  # any block can knock another
        needed |= usable and tally.progress[index] < goal["count"] and not (counts and goal["through"])
    return needed
