"""The referee's work for one tick, compiled: following each block, and giving every goal's verdict on it."""

from math import inf
from typing import NamedTuple

import numpy as np

from ..jit import by_address, helper, kernel
from ..maths.pose import Pose, load_pose
from ..maths.vector import DOWN, ZERO, Array, Vector, add, load, scale
from ..physics.bodies import Record, copied
from ..physics.boxes import box_of
from ..physics.probe import cast_ray
from ..sim.clock import NEVER, ticks
from .goal import ABOVE, ANY_COLOUR, COUNTS, MOVING, NOT_UPRIGHT, OUTSIDE, WRONG_COLOUR, Candidate, stands_upright
from .goals import judge, select
from .rest import STILL_TICKS, find_footings, follow_anchor
from .zone import beyond_edge

_cast_ray = by_address(cast_ray)

FRAME = np.dtype([("shuttle", "i8"), ("travel", "f8", 3)], align=True)  # see `rest.py`

HISTORY = np.dtype(
    [
        ("let_go", "i8"),  # the tick at which it last was, or NEVER
        ("still", "?"),  # in any frame
        ("counts", "?"),  # towards any goal
        ("stopped", "?"),  # it became still on this tick
        ("scored", "?"),  # it began to count on this tick
    ],
    align=True,
)

_PARTING = ticks(0.1)  # a gripper may brush a block for this long as it lets go
_RIM = 0.95  # of a wall's height: a block that comes no lower than this is lying on top


class Rules(NamedTuple):
    goals: Array  # GOAL
    frames: Array  # FRAME
    first_solid: int  # among the bodies, after the blocks
    stop_solid: int
    block_size: float


class Tally(NamedTuple):
    anchors: Array  # ANCHOR (frames, blocks)
    histories: Array  # HISTORY (blocks,)
    standings: Array  # STANDING (goals, blocks)
    footings: Array  # (blocks,): see `find_footings`
    progress: Array  # (goals,): how many blocks count, up to the number wanted
    splits: Array  # for each block that the goals want, the tick at which progress first came that far, or NEVER


def copy_tally(tally: Tally) -> Tally:
    anchors, histories, standings, footings, progress, splits = tally
    return Tally(copied(anchors), copied(histories), copied(standings), footings.copy(), progress.copy(), splits.copy())


@helper
def _origin(rules: Rules, frame: int, shuttles: Array) -> Vector:
    row = rules.frames[frame]
    return scale(load(row["travel"]), shuttles[row["shuttle"]]["share"]) if frame else ZERO


@helper
def _zone_pose(rules: Rules, goal: Record, shuttles: Array) -> Pose:
    axes, centre = load_pose(goal["pose"])
    return axes, add(centre, _origin(rules, goal["frame"], shuttles))


@helper
def note_release(rules: Rules, tally: Tally, shuttles: Array, block: int, at: Vector, tick: int) -> None:
    tally.histories[block]["let_go"] = tick
    for index in range(len(rules.goals)):
        goal = rules.goals[index]
        half = goal["half"][0], goal["half"][1]
        tally.standings[index, block]["let_go_outside"] = beyond_edge(half, _zone_pose(rules, goal, shuttles), at)


@helper
def follow_blocks(rules: Rules, tally: Tally, bodies: Array, shuttles: Array, slots: Array, tick: int) -> bool:
    """Follow every block for a tick. True if a verdict may have changed."""
    changed = False
    for block in range(len(tally.histories)):
        history, still = tally.histories[block], False
        for frame in range(len(rules.frames)):
            anchor = tally.anchors[frame, block]
            changed |= follow_anchor(bodies[block], anchor, _origin(rules, frame, shuttles), rules.block_size)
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

    solids = bodies[rules.first_solid : rules.stop_solid]
    for index in range(len(rules.goals)):
        goal, standings = rules.goals[index], tally.standings[index]
        pose, counted = _zone_pose(rules, goal, shuttles), 0
        for block in range(len(standings)):
            standing, history = standings[block], tally.histories[block]
            standing["verdict"], standing["rank"] = MOVING, 0
            if tally.anchors[goal["frame"], block]["ticks"] >= STILL_TICKS:
                held, since = history["let_go"] != NEVER, slots[block]["touched"] > history["let_go"] + _PARTING
                box, footing = box_of(bodies[block]), tally.footings[block]
                candidate = Candidate(box, footing, held, standing["let_go_outside"], since)
                standing["verdict"] = verdict(goal, pose, solids, slots[block]["colour"], candidate)
        select(goal, pose[1][2], bodies, pairs, standings)
        for standing in standings:
            counted += standing["verdict"] == COUNTS
        tally.progress[index] = min(counted, goal["count"])

    for block in range(len(tally.histories)):
        history, counts = tally.histories[block], False
        for index in range(len(rules.goals)):
            counts |= tally.standings[index, block]["verdict"] == COUNTS
        history["scored"], history["counts"] = counts and not history["counts"], counts


@helper
def verdict(goal: Record, pose: Pose, solids: Array, colour: int, block: Candidate) -> int:
    """On one block at rest, for a goal whose zone is at `pose`."""
    axes, centre, _ = block.box
    height = centre[2] - pose[1][2]
    if height <= 0.0 or beyond_edge((goal["half"][0], goal["half"][1]), pose, centre) > 0.0:
        return OUTSIDE
    perched = block.footing - pose[1][2] > max(goal["mat"], _RIM * goal["wall"])  # across the rim, or across piers
    if perched or _cast_ray(solids, centre, DOWN, 0)[0] < height - goal["mat"]:  # or on a shelf
        return ABOVE
    if goal["colour"] != ANY_COLOUR and goal["colour"] != colour:
        return WRONG_COLOUR
    if goal["upright"] and not stands_upright(axes):
        return NOT_UPRIGHT
    return int(judge(goal, block))
