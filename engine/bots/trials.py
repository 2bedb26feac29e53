"""Runs by the modelled player, and the medal times that follow from them."""

from collections.abc import Generator
from math import ceil, inf
from random import Random
from statistics import median
from typing import NamedTuple

from ..control.command_source import CommandSource
from ..macros.macro_file import Macro
from ..planning.scripts import Activity, finish
from ..play.level import Level
from ..play.level_file import Medals
from ..play.run import Run
from ..sim.clock import seconds
from . import carry_out
from .budget import Budget
from .imitation import Move, demonstration, imitate
from .key_presser import CAREFUL, CLEAN, EXPERT, Style
from .player import ModelledPlayer
from .strategy import Strategy
from .throwing import Throw

_HEADROOM = {"gold": (1.1, 0.2), "silver": (1.3, 1.0), "bronze": (1.8, 6.0)}  # a factor, and then seconds more
_STEP_UP = 1.25  # the least ratio of one medal's time to the last's
_CLEAN_SLOWER, _CAREFUL_SLOWER = 1.5, 2.0  # than the best run, and than the clean style, as a rule
_BOLDNESS = (1.0, 1.0, 0.6)  # by turns, since it may be best to throw some blocks and carry others
_LEAST_BRONZE = 25.0  # seconds: time to read the prompts


class Trial(NamedTuple):
    run: Run
    refusal: str | None
    chosen_throws: int  # of blocks that could have been carried
    throws: list[Throw]

    @property
    def seconds(self) -> float:
        assert self.run.won_at is not None
        return seconds(self.run.won_at)


def play_by_keys(level: Level, yaw: float, style: Style, seed: int, boldness: float = 0.0) -> Trial:
    """`yaw` is the camera's. `boldness` is the chance of throwing a block that could be carried."""
    return finish(playing_by_keys(level, yaw, style, seed, boldness))


def playing_by_keys(
    level: Level, yaw: float, style: Style, seed: int, boldness: float = 0.0, budget: Budget | None = None
) -> Generator[None, None, Trial]:
    """`play_by_keys`, a little at a time."""
    run, player = _seated(level, yaw, style, seed)
    strategy = Strategy(run, player, player.keys.rng, boldness)
    refusal = yield from carry_out(run, player, strategy.play(), budget)
    return Trial(run, refusal, strategy.chosen_throws, [throw.judged(run.sim) for throw in player.throws])


def copy_by_keys(level: Level, yaw: float, style: Style, seed: int, moves: list[Move]) -> Trial:
    run, player = _seated(level, yaw, style, seed)
    strategy = Strategy(run, player, player.keys.rng)

    def play() -> Activity[None]:
        yield from imitate(player, strategy.planner, moves)
        yield from strategy.play()  # what it has missed, it mends in its own way

    refusal, chosen = finish(carry_out(run, player, play())), sum(move.lands is not None for move in moves)
    return Trial(run, refusal, chosen, [throw.judged(run.sim) for throw in player.throws])


def _seated(level: Level, yaw: float, style: Style, seed: int) -> tuple[Run, ModelledPlayer]:
    run = Run(level)
    command_source = CommandSource(run.sim, level.file.arc, level.zones)
    return run, ModelledPlayer(command_source, style, yaw, Random(f"{style.name} {seed}"))


class Trials(NamedTuple):
    careful: list[Trial]
    clean: list[Trial]
    carrying: list[Trial]  # an expert, who throws only what has to be thrown
    throwing: list[Trial]  # and one who throws whatever can be; empty if nothing can

    @property
    def best(self) -> Trial | None:
        return min(won([trial for trials in self for trial in trials]), key=lambda trial: trial.seconds, default=None)


def won(trials: list[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.run.won_at is not None]


def typical(trials: list[Trial]) -> float | None:
    """The median time of those that won."""
    return median(trial.seconds for trial in won(trials)) if won(trials) else None


def trials_for(level: Level, yaw: float, count: int, macro: Macro | None = None) -> Trials:
    """`count` seeds of each way of playing: by the planner's routes, and by a macro's if there is one.

    Raises a Refusal if the macro itself does not win.
    """
    styles, seeds, trials = (CAREFUL, CLEAN, EXPERT), range(count), Trials([], [], [], [])
    if not macro or won([play_by_keys(level, yaw, EXPERT, seed) for seed in seeds[:2]]):
        careful, clean, carrying = ([play_by_keys(level, yaw, style, seed) for seed in seeds] for style in styles)
        destinations = [goal.destination(()) for goal in level.goals]
        choice = any(not (destination.placed or destination.thrown) for destination in destinations)
        bold = [play_by_keys(level, yaw, EXPERT, seed, _BOLDNESS[seed % len(_BOLDNESS)]) for seed in seeds if choice]
        trials = Trials(careful, clean, carrying, [trial for trial in bold if trial.chosen_throws])
    if not macro:
        return trials
    moves = demonstration(level, macro)
    careful, clean, expert = ([copy_by_keys(level, yaw, style, seed, moves) for seed in seeds] for style in styles)
    (trials.throwing if expert[0].chosen_throws else trials.carrying).extend(expert)
    return trials._replace(careful=min(careful, trials.careful, key=_pace), clean=min(clean, trials.clean, key=_pace))


def _pace(trials: list[Trial]) -> float:
    """The time that a way of playing takes, counting its failures as time lost."""
    return (typical(trials) or inf) * len(trials) / len(won(trials)) if won(trials) else inf


def medals_from(trials: Trials) -> Medals | None:
    """None if no run won. A style that never won is taken to be as much slower as it usually is."""
    if not trials.best:
        return None
    clean = typical(trials.clean) or _CLEAN_SLOWER * trials.best.seconds
    careful = typical(trials.careful) or _CAREFUL_SLOWER * clean
    gold = _allowed("gold", trials.best.seconds, 0.0)
    silver = _allowed("silver", clean, _STEP_UP * gold)
    return Medals(gold=gold, silver=silver, bronze=_allowed("bronze", careful, max(_STEP_UP * silver, _LEAST_BRONZE)))


def _allowed(medal: str, time: float, least: float) -> float:
    """A time with its headroom, rounded up to a friendly number."""
    factor, more = _HEADROOM[medal]
    time = max(factor * time + more, least)
    step = 5.0 if medal == "bronze" or time > 60 else 0.5 if time < 10 else 1.0
    return ceil(time / step - 1e-9) * step
