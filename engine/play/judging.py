"""The referee's work for one tick, compiled: following each block, and giving every goal's verdict on it."""

from math import inf

from ..jit import by_address, helper, kernel
from ..maths.pose import Pose
from ..maths.vector import DOWN, Array, Vector
from ..physics.bodies import BOX, Record
from ..physics.boxes import box_of
from ..physics.probe import cast_ray
from ..sim.clock import NEVER, ticks
from .goal import (
    ABOVE,
    ANY_COLOUR,
    COUNTS,
    EARLY,
    MOVING,
    NOT_OPEN,
    NOT_UPRIGHT,
    OUTSIDE,
    WRONG_COLOUR,
    Candidate,
    Site,
    stands_upright,
)
from .goals import judge, select
from .rest import STILL_TICKS, find_footings, follow_anchor
from .rulebook import Rules, Tally, frame_origin, zone_pose
from .zone import beyond_edge, is_over

_cast_ray = by_address(cast_ray)

_PARTING = ticks(0.1)  # a gripper may brush a block for this long as it lets go
_RIM = 0.95  # of a wall's height: a block that comes no lower than this is lying on top


@helper
def note_release(rules: Rules, tally: Tally, shuttles: Array, block: int, at: Vector, tick: int) -> None:
    tally.histories[block]["let_go"] = tick
    for index in range(len(rules.goals)):
        goal, standing = rules.goals[index], tally.standings[index, block]
        half = goal["half"][0], goal["half"][1]
        standing["let_go_outside"], standing["early"] = beyond_edge(half, zone_pose(rules, goal, shuttles), at), False
        if standing["verdict"] != COUNTS:
            standing["verdict"] = MOVING


@helper
def follow_blocks(rules: Rules, tally: Tally, bodies: Array, shuttles: Array, slots: Array, tick: int) -> bool:
    """Follow every block for a tick. True if a verdict may have changed."""
    changed = False
    for block in range(len(tally.histories)):
        history, still = tally.histories[block], False
        for frame in range(len(rules.frames)):
            anchor = tally.anchors[frame, block]
            changed |= follow_anchor(bodies[block], anchor, frame_origin(rules, frame, shuttles), rules.block_size)
            still |= anchor["ticks"] >= STILL_TICKS
        history["stopped"], history["still"], history["scored"] = still and not history["still"], still, False
        changed |= history["counts"] and slots[block]["touched"] >= tick - 1
    return changed


@kernel
def give_verdicts(rules: Rules, tally: Tally, bodies: Array, pairs: Array, shuttles: Array, slots: Array) -> None:
    """Bring the standings and the progress up to date, in time proportional to the blocks and their contacts."""
    find_footings(bodies, pairs, tally.footings)
    for block in range(len(tally.histories)):
        history = tally.histories[block]
        if history["still"] and tally.footings[block] == inf:
            history["still"] = history["stopped"] = False  # at the top of its flight, or lying on an arm
            for frame in range(len(rules.frames)):
                tally.anchors[frame, block]["ticks"] = 0

    solids, stage = bodies[rules.first_solid : rules.stop_solid], tally.status[0]["stage"]
    for index in range(len(rules.goals)):
        goal, standings = rules.goals[index], tally.standings[index]
        pose = zone_pose(rules, goal, shuttles)
        for block in range(len(standings)):
            standing = standings[block]
            if goal["through"] and goal["stage"] >= stage:  # `passing.py` gives these their verdicts
                continue
            standing["verdict"], standing["rank"] = MOVING, 0
            if goal["stage"] >= stage and tally.anchors[goal["frame"], block]["ticks"] >= STILL_TICKS:
                seen = candidate(tally, index, block, bodies[block], slots[block])
                standing["verdict"] = verdict(goal, pose, solids, slots[block]["colour"], seen)
                standing["verdict"] = unless_unsuited(goal, standing)
            if standing["verdict"] == COUNTS and (goal["stage"] > stage or standing["early"]):
                standing["verdict"] = EARLY if standing["early"] else NOT_OPEN
        if goal["stage"] == stage:
            parts = rules.parts[goal["parts"][0] : goal["parts"][1]]
            site = Site(pose, bodies, pairs, slots, tally.histories, standings, parts, rules.block_size)
            tally.progress[index] = min(select(goal, site), goal["count"])

    for block in range(len(tally.histories)):
        history, counts = tally.histories[block], False
        for index in range(len(rules.goals)):
            counts |= tally.standings[index, block]["verdict"] == COUNTS
        history["scored"], history["counts"] = counts and not history["counts"], counts


@helper
def open_next_stage(rules: Rules, tally: Tally, tick: int) -> None:
    """If the open stage is met, it stays met. What was put in place ahead of the next one will not count."""
    status, following = tally.status[0], 0
    for index in range(len(rules.goals)):
        goal = rules.goals[index]
        if goal["stage"] == status["stage"] and tally.progress[index] < goal["count"]:
            return
        if goal["stage"] > status["stage"] and (not following or goal["stage"] < following):
            following = goal["stage"]
    if not following:
        return
    status["stage"], status["again"] = following, True
    for block in range(len(tally.histories)):
        history = tally.histories[block]
        for index in range(len(rules.goals)):
            tally.standings[index, block]["early"] = (
                not history["counts"] and NEVER < history["let_go"] < tick - STILL_TICKS
            )


@helper
def candidate(tally: Tally, goal: int, block: int, body: Record, slot: Record) -> Candidate:
    history, outside = tally.histories[block], tally.standings[goal, block]["let_go_outside"]
    held, touched = history["let_go"] != NEVER, slot["touched"] > history["let_go"] + _PARTING
    caught = history["grabbed"] and not history["missed"]
    return Candidate(box_of(body), body["shape"] != BOX, tally.footings[block], held, outside, touched, caught)


@helper
def verdict(goal: Record, pose: Pose, solids: Array, colour: int, block: Candidate) -> int:
    """On one block at rest, for a goal whose zone is at `pose`."""
    centre = block.box[1]
    if not is_over((goal["half"][0], goal["half"][1]), pose, centre):
        return OUTSIDE
    perched = block.footing - pose[1][2] > max(goal["mat"], _RIM * goal["wall"])  # across the rim, or across piers
    if perched or is_shelved(solids, centre, pose[1][2] + goal["mat"]):
        return ABOVE
    return verdict_within(goal, colour, block)


@helper
def unless_unsuited(goal: Record, standing: Record) -> int:
    """A standing's verdict, once the goal's `only` has had its say."""
    unsuited = standing["verdict"] == COUNTS and goal["choosy"] and not standing["suits"]
    return WRONG_COLOUR if unsuited else int(standing["verdict"])


@helper
def verdict_within(goal: Record, colour: int, block: Candidate) -> int:
    """On a block that is in the goal's zone."""
    if goal["colour"] != ANY_COLOUR and goal["colour"] != colour:
        return WRONG_COLOUR
    if goal["upright"] and not stands_upright(block.box[0]):
        return NOT_UPRIGHT
    return int(judge(goal, block))


@helper
def is_shelved(solids: Array, point: Vector, height: float) -> bool:
    """Whether a solid is under a point, and above a height."""
    return _cast_ray(solids, point, DOWN, 0)[0] < point[2] - height
