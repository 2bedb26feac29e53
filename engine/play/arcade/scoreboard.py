"""How a game stands, read from a Snapshot of a run or of a replay."""

from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ...maths.pose import Pose
from ...maths.vector import Array
from ...sim.clock import NEVER, seconds
from ...sim.colours import COLOURS
from ...sim.snapshot import Snapshot
from ...sim.stage import Block
from ...sim.toys.rows import NONE
from ..level import Level
from ..level_file import LevelFile
from ..result import Result
from .baskets import post_order
from .feeders import choose_next
from .pressure import gust, pressure, target_pose, target_scale
from .rows import (
    FEEDER_STATE,
    MICROMETRE,
    OUT_OF_LIVES,
    OUT_OF_TIME,
    SIDE,
    STATUS,
    TARGET_REACHED,
    TARGET_STATE,
    TOWER,
    GameRules,
    GameState,
    new_game,
    rules_of,
)
from .scoring import multiplier

_SHOWN = STATUS, SIDE, TARGET_STATE, FEEDER_STATE
_ENDINGS = {OUT_OF_TIME: "out of time", OUT_OF_LIVES: "out of lives", TARGET_REACHED: "the target was reached"}


class Standing(NamedTuple):
    """Of one side."""

    score: int
    multiplier: int
    streak: int
    best_streak: int
    lives: int | None  # None in a game that has none
    scored: int  # blocks
    missed: int
    height: float  # m, of its tallest tower


class Order(NamedTuple):
    zone: int
    colour: str
    seconds_left: float
    share_left: float


class Placing(NamedTuple):
    """Of a zone, which may have moved, sunk or shrunk."""

    pose: Pose
    scale: float  # of its width and its length
    resting: float  # the share of its rest that is left: it is shut until that is 0


class Scoreboard(NamedTuple):
    time_left: float  # s
    pressure: float  # 0 to 1
    buzzer: bool  # it has sounded
    last_shot: float  # s in which a last shot can still be made
    over: bool
    ending: str  # why, in words
    winner: int | None  # of two sides: 0 or 1, or None for a draw
    wind: float  # -1 to 1, of its `push`
    sides: tuple[Standing, ...]
    orders: tuple[Order, ...]
    next_blocks: tuple[Block | None, ...]  # for each feeder
    zones: tuple[Placing, ...]
    tick: float  # that the machinery has run to: it stops at the end


def opening(level: Level, rules: GameRules) -> GameState:
    """The state before the first tick, with the first orders and blocks on show."""
    state = new_game(level, rules)
    for feeder, row in zip(rules.feeders, state.feeders, strict=True):
        choose_next(rules, feeder, row, 0)
    for index in range(len(rules.targets)):
        post_order(rules, state.targets, index, 0)
    return state


def game_result(state: GameState) -> Result | None:
    status = state.status[0]
    if status["ended"] == NEVER:
        return None
    winner = None if status["winner"] == NONE else int(status["winner"])
    return Result(int(status["ended"]), score=int(state.sides["score"].max()), winner=winner)


def shown_columns(file: LevelFile) -> int:
    """The length of `Snapshot.game`."""
    return sum(_lengths(file))


def scoreboard(level: Level, snapshot: Snapshot) -> Scoreboard:
    """For a level that is a game. Whatever a replay holds, its indices are real ones."""
    return _scoreboard(level, snapshot.tick, snapshot.game or opening(level, rules_of(level)).shown())


def _lengths(file: LevelFile) -> list[int]:
    counts = 1, file.sides, len(file.zone), len(file.feeder)
    return [count * len(row.names or ()) for count, row in zip(counts, _SHOWN, strict=True)]


@lru_cache(maxsize=2)  # the picture, the sound and the HUD all ask in one frame
def _scoreboard(level: Level, tick: float, shown: tuple[int, ...]) -> Scoreboard:
    rules, parts = rules_of(level), np.split(np.array(shown, np.int64), list(accumulate(_lengths(level.file)))[:-1])
    (status,), sides, targets, feeders = (part.view(row) for part, row in zip(parts, _SHOWN, strict=True))
    settings, kinds, over = rules.settings[0], level.stage.fed_blocks, bool(status["ended"] != NEVER)
    tick, buzzer = min(tick, int(status["ended"])) if over else tick, bool(status["buzzer"] != NEVER)
    shots = buzzer and not over and sides["shots"].any()
    return Scoreboard(
        seconds(max(int(status["clock"]), 0)),
        pressure(settings, tick),
        buzzer,
        seconds(max(float(status["buzzer"] + settings["last_shot"] - tick), 0.0)) if shots else 0.0,
        over,
        _ENDINGS.get(int(status["ending"]), ""),
        int(status["winner"]) if 0 <= status["winner"] < len(sides) else None,
        0.0 if over else gust(settings, tick),
        tuple(_standing(rules, sides, targets, index) for index in range(len(sides))),
        tuple(
            Order(zone, COLOURS[order], seconds(left), min(max(left / max(patience, 1), 0.0), 1.0))
            for zone, (order, left, patience, *_) in enumerate(targets.tolist())
            if 0 <= order < len(COLOURS)
        ),
        tuple(kinds[kind] if 0 <= kind < len(kinds) else None for kind in feeders["next"].tolist()),
        tuple(
            Placing(
                target_pose(settings, target, tick, int(state["sunk"])),
                target_scale(settings, target, tick),
                min(max(float(state["resting"] / max(target["rest"], 1)), 0.0), 1.0),
            )
            for target, state in zip(rules.targets, targets, strict=True)
        ),
        tick,
    )


def _standing(rules: GameRules, sides: Array, targets: Array, index: int) -> Standing:
    score, streak, best, lives, scored, missed, _ = (max(value, 0) for value in sides.item(index))
    settings, owners = rules.settings[0], rules.targets["side"]
    heights = targets["height"][(rules.targets["kind"] == TOWER) & ((owners == index) | (owners == NONE))]
    lives_left, height = min(lives, 99) if settings["lives"] else None, float(heights.max(initial=0)) * MICROMETRE
    return Standing(score, multiplier(settings, streak), streak, best, lives_left, scored, missed, height)
