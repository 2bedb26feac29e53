"""A level's goals and rules as the arrays that the compiled referee reads, and the tally that it keeps."""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from ..jit import helper
from ..maths.pose import Pose, load_pose, store_pose
from ..maths.rotation import unrotate
from ..maths.vector import UP, ZERO, Array, Vector, add, load, scale
from ..physics.bodies import Record, copied
from ..sim.clock import NEVER, ticks
from ..sim.colours import COLOURS
from ..sim.model import Model
from ..sim.stage import Stage
from .demands import demands
from .goal import ANY_COLOUR, MOVING
from .level import Level
from .level_tables import GOAL_KINDS
from .rest import ANCHOR, STILL_TICKS
from .survey import Survey
from .zone import MAT, Zone

NO_LIMIT = 2**62
_BREAKING_FALL = 0.5  # blocks: an impact like the end of a longer fall breaks a fragile block

_PLACE = [
    ("pose", "f8", (4, 4)),  # of a zone's floor, at the start
    ("half", "f8", 2),
    ("wall", "f8"),
    ("mat", "f8"),  # m: how high a solid may lie on that floor and be part of it
    ("frame", "i8"),  # in which the zone is still: see `rest.py`
    ("chute", "i8"),  # its place among the stage's chutes, or -1
    ("hoop", "?"),
    ("keep_clear", "?"),
]
ZONE = np.dtype(_PLACE, align=True)

# A goal and its zone.
GOAL = np.dtype(
    [
        *_PLACE,
        ("kind", "i8"),
        ("count", "i8"),
        ("fewest", "i8"),  # blocks that can meet it
        ("colour", "i8"),
        ("stage", "i8"),
        ("parts", "i8", 2),  # the start and the stop of its rows
        ("height", "f8"),
        ("demands", "i8", len(COLOURS) + 1),  # of its whole stage: for each colour, and last for all together
        ("upright", "?"),
        ("knocked", "?"),
        ("choosy", "?"),  # it has an `only`, so a block of the right colour may not suit it
        ("spares", "?"),
        ("through", "?"),  # its zone is a hoop or a chute
        ("grabbed", "?"),  # each of its blocks takes a grab
        ("thrown", "?"),  # and a throw
        ("takes_grabs", "?"),  # pushing cannot finish it
        ("takes_throws", "?"),  # nor can carrying
    ],
    align=True,
)

PART = np.dtype([("colour", "i8"), ("at", "f8", 3), ("half", "f8", 3), ("on", "i8")], align=True)  # as in a Part

FRAME = np.dtype([("shuttle", "i8"), ("travel", "f8", 3)], align=True)  # see `rest.py`

# One record, of the ways to fail.
LIMITS = np.dtype(
    [
        ("ticks", "i8"),  # these three may be NO_LIMIT
        ("grabs", "i8"),
        ("throws", "i8"),
        ("breaking_speed", "f8"),  # m/s
        ("patience", "i8"),  # ticks for which blocks must lie still before nothing more can be expected of them
        ("watched", "?"),  # the level can fail or has a hoop, so every tick is looked at
        ("keeps_clear", "?"),  # it has such a zone
        ("by_size", "?"),  # never a larger block on a smaller
        ("singly", "?"),  # never a block on one that is being carried
        ("untouched", "?"),  # never a touch of a block that no goal wants
        ("losable", "?"),  # its blocks are all known at the start, so that it can run out
        ("machinery", "?"),  # something may yet bring a block back
    ],
    align=True,
)

# How one block stands with one goal.
STANDING = np.dtype(
    [
        ("verdict", "i8"),
        ("let_go_outside", "f8"),  # m outside the zone, when it was last let go
        ("rank", "i8"),  # the blocks that count are listed in this order
        ("below", "i8"),  # for a kind's own use
        ("suits", "?"),  # constant: `Goal.suits`
        ("early", "?"),  # it was last let go before the goal's stage began
        ("over_hoop", "?"),  # it is higher than the goal's hoop, and did not fly up through it
    ],
    align=True,
)

HISTORY = np.dtype(
    [
        ("let_go", "i8"),  # the tick at which it last was, or NEVER
        ("still", "?"),  # in any frame
        ("counts", "?"),  # towards any goal
        ("stopped", "?"),  # it became still on this tick
        ("scored", "?"),  # it began to count on this tick
        # The rest are kept only in a level that is watched.
        ("borne", "?"),  # by something other than an arm
        ("grabbed", "?"),  # ever
        ("missed", "?"),  # it had landed before it was first grabbed
        ("far", "?"),  # it last stopped where no arm can fetch it
        ("lost", "?"),  # and nothing will bring it back
        ("delivered", "?"),  # it is fragile, and went down a chute that counted it
        ("grabbed_at", "f8", 3),
        ("up", "f8", 3),  # in its own axes, at its start or when it was last let go
    ],
    align=True,
)

# One record, for the whole run.
STATUS = np.dtype(
    [
        ("stage", "i8"),  # the one that is open
        ("grabs", "i8"),  # so far
        ("throws", "i8"),
        ("arrived", "i8"),  # the last tick at which a block went through a hoop or down a chute
        ("cause", "i8"),  # of its failure: see `failure.py`. The next three go with it
        ("failed_at", "i8"),
        ("block", "i8"),
        ("subject", "i8"),
        ("again", "?"),  # the next tick must give verdicts, though nothing has moved
    ],
    align=True,
)


class Rules(NamedTuple):
    goals: Array  # GOAL
    parts: Array  # PART
    zones: Array  # ZONE
    frames: Array  # FRAME
    limits: Array  # one LIMITS
    first_solid: int  # among the bodies, after the blocks
    stop_solid: int
    block_size: float


class Tally(NamedTuple):
    anchors: Array  # ANCHOR (frames, blocks)
    histories: Array  # HISTORY (blocks,)
    standings: Array  # STANDING (goals, blocks)
    status: Array  # one STATUS
    footings: Array  # (blocks,): see `find_footings`
    progress: Array  # (goals,): how many blocks count, up to the number wanted
    splits: Array  # for each block that the goals want, the tick at which progress first came that far, or NEVER


def copy_tally(tally: Tally) -> Tally:
    anchors, histories, standings, status, footings, progress, splits = tally
    records = copied(anchors), copied(histories), copied(standings), copied(status)
    return Tally(*records, footings.copy(), progress.copy(), splits.copy())


@helper
def frame_origin(rules: Rules, frame: int, shuttles: Array) -> Vector:
    row = rules.frames[frame]
    return scale(load(row["travel"]), shuttles[row["shuttle"]]["share"]) if frame else ZERO


@helper
def zone_pose(rules: Rules, place: Record, shuttles: Array) -> Pose:
    """`place` is a ZONE or a GOAL."""
    axes, centre = load_pose(place["pose"])
    return axes, add(centre, frame_origin(rules, place["frame"], shuttles))


def new_rules(level: Level, model: Model) -> Rules:
    moving = [zone.shuttle for zone in level.zones if zone.shuttle]
    frames = np.array([(0, ZERO), *((shuttle.index, shuttle.travel) for shuttle in moving)], FRAME)
    chutes = [zone for zone in level.zones if zone.chute]

    def describe(row: Record, zone: Zone) -> None:
        store_pose(row["pose"], zone.pose)
        row["half"], row["wall"], row["mat"] = zone.half, zone.wall, MAT * model.block_size
        row["frame"] = 1 + moving.index(zone.shuttle) if zone.shuttle else 0
        row["chute"] = chutes.index(zone) if zone.chute else -1
        row["hoop"], row["keep_clear"] = zone.hoop, zone.keep_clear

    zones, goals = np.zeros(len(level.zones), ZONE), _goal_rows(level)
    for row, zone in zip(zones, level.zones, strict=True):
        describe(row, zone)
    for row, goal in zip(goals, level.goals, strict=True):
        describe(row, level.zones[goal.zone])
    parts = np.array([(_colour(part.colour), *part[1:]) for goal in level.goals for part in goal.parts], PART)
    return Rules(goals, parts, zones, frames, _limits(level), model.first_solid, model.first_stand, model.block_size)


def new_tally(level: Level, rules: Rules, bodies: Array) -> Tally:
    """`bodies` are the blocks'."""
    blocks, goals, frames, known = len(bodies), len(rules.goals), len(rules.frames), level.stage.every_block
    anchors, histories = np.zeros((frames, blocks), ANCHOR), np.zeros(blocks, HISTORY)
    anchors["position"], anchors["orientation"] = bodies["position"], bodies["orientation"]
    histories["let_go"], histories["up"] = NEVER, UP
    for history, block in zip(histories, known if rules.limits[0]["watched"] else (), strict=False):
        history["up"] = unrotate(block.box.pose[0], UP)
    standings, status = np.zeros((goals, blocks), STANDING), np.zeros(1, STATUS)
    standings["verdict"], standings["over_hoop"] = MOVING, True
    for row, goal in zip(standings, level.goals, strict=True):
        row["suits"][: len(known)] = list(map(goal.suits, known))
    status["stage"] = level.open_stage((0,) * goals)
    splits = np.full(rules.goals["count"].sum(), NEVER, np.int64)
    return Tally(anchors, histories, standings, status, np.full(blocks, inf), np.zeros(goals, np.int64), splits)


def _goal_rows(level: Level) -> Array:
    rows, start, limits = np.zeros(len(level.goals), GOAL), 0, level.file.limits
    needs = {stage: demands(level, stage) for stage in {goal.stage for goal in level.goals}}
    for row, goal in zip(rows, level.goals, strict=True):
        zone, destination = level.zones[goal.zone], goal.destination(())
        row["kind"], row["count"], row["colour"] = GOAL_KINDS.index(goal.kind), goal.count, _colour(goal.colour)
        row["upright"], row["knocked"], row["spares"] = goal.upright, goal.knocked, goal.spares
        row["stage"], row["height"], row["through"] = goal.stage, goal.height, zone.passed_through
        row["parts"] = start, (start := start + len(goal.parts))
        row["fewest"] = goal.demands().total() or goal.count
        row["choosy"] = bool(goal.only)
        row["demands"] = [needs[goal.stage][colour] for colour in (*COLOURS, None)]
        row["grabbed"], row["thrown"] = goal.needs_grabbing, goal.needs_grabbing and destination.thrown
        afar = bool(limits.grabs or limits.throws) and Survey(level.stage).only_by_throwing(zone)
        row["takes_grabs"] = row["grabbed"] or destination.layers > 1 or afar
        row["takes_throws"] = row["thrown"] or afar
    return rows


def is_watched(level: Level) -> bool:
    return level.file.can_fail or any(zone.passed_through for zone in level.zones)


def breaking_speed(stage: Stage) -> float:
    """In m/s: a harder impact breaks a fragile block."""
    return sqrt(2.0 * stage.material.gravity * _BREAKING_FALL * stage.rigs[0].block_size)


def _limits(level: Level) -> Array:
    rows, file, stage = np.zeros(1, LIMITS), level.file, level.stage
    row, given = rows[0], file.limits
    row["ticks"] = NO_LIMIT if given.seconds is None else ticks(given.seconds)
    row["grabs"], row["throws"] = (NO_LIMIT if most is None else most for most in (given.grabs, given.throws))
    row["keeps_clear"] = any(zone.keep_clear for zone in level.zones)
    row["breaking_speed"] = breaking_speed(stage)
    periods = [solid.shuttle.period for solid in stage.solids if solid.shuttle and solid.zone is None]
    row["patience"] = STILL_TICKS + ticks(max(periods, default=0.0))
    row["watched"] = is_watched(level)
    row["by_size"], row["singly"] = "larger-on-smaller" in file.forbid, "carrying-two" in file.forbid
    row["untouched"] = "touching-others" in file.forbid
    row["losable"], row["machinery"] = file.can_fail and not stage.spare, bool(periods or stage.plates)
    return rows


def _colour(name: str | None) -> int:
    return COLOURS.index(name) if name else ANY_COLOUR
