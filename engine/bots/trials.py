"""Runs by the modelled player: planned as it goes, or along a route that it knows."""

from collections.abc import Generator, Sequence
from random import Random
from statistics import median
from typing import NamedTuple

from ..control.actions import NOTHING
from ..control.command_source import CommandSource
from ..errors import Refusal
from ..macros.program import SETTLING_TICKS
from ..planning.scripts import Activity, finish
from ..play.level import Level
from ..play.level_tables import Medals
from ..play.rest import STILL_TICKS
from ..play.run import Run
from ..sim.clock import MOST_TICKS, seconds
from . import carry_out
from .budget import Budget
from .imitation import Imitation
from .key_presser import FRAME, Style
from .key_route import KeyRoute, throws_in
from .medal_times import medals_from_runs, within_limit
from .player import ModelledPlayer
from .strategy import Strategy
from .throwing import Throw

_MENDING = 0.4  # seconds of planning, for a try that has gone wrong


class Trial(NamedTuple):
    run: Run
    refusal: str | None
    chosen_throws: int  # of blocks that could have been carried
    throws: list[Throw]
    starts: Sequence[int] = ()  # of each leg, if it followed a route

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


def following(
    level: Level,
    yaw: float,
    style: Style,
    seed: int | None,
    route: KeyRoute,
    last: int = MOST_TICKS,
    mends: bool = False,
    rough: bool = False,
    latest: Sequence[float] = (),
) -> Generator[None, None, Trial]:
    """A try at a route, which is given up at tick `last`, or if a leg begins after its `latest`.

    With no `seed` the player makes no errors. If it `mends` what goes wrong, it does so by the planner; otherwise the
    try is lost. A `rough` try is cheaper, but no proof.
    """
    run, player = _seated(level, yaw, style, seed or 0)
    player.keys.errs, player.rough = seed is not None, rough

    def play() -> Activity[None]:
        try:
            yield from imitation.play(route, latest)
        except Refusal:
            if not mends:
                raise
            yield from player.call_off()
        patience = run.tick + SETTLING_TICKS
        yield from player.keys.hold(NOTHING, STILL_TICKS)
        while run.tick < patience and (player.command_source.busy or not run.settled):
            yield from player.keys.hold(NOTHING, FRAME)
        if mends:
            yield from Strategy(run, player, player.keys.rng).play()

    def until_last() -> Activity[None]:
        for effort in play():
            if effort:
                mending.spend(run, effort)
            if run.tick > last:
                raise Refusal("was too slow")
            yield effort

    imitation, mending = Imitation(player), Budget(_MENDING)
    refusal = yield from carry_out(run, player, until_last())
    return Trial(run, refusal, throws_in(route), [throw.judged(run.sim) for throw in player.throws], imitation.starts)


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

    @property
    def easy(self) -> Trial | None:
        """The best run with no expert move."""
        return min(won(self.clean), key=lambda trial: trial.seconds, default=None)


def won(trials: list[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.run.won_at is not None]


def typical(trials: list[Trial]) -> float | None:
    """The median time of those that won."""
    return median(trial.seconds for trial in won(trials)) if won(trials) else None


def medals_from(trials: Trials) -> Medals | None:
    """None if no run won."""
    if not (best := trials.best):
        return None
    easy = trials.easy.seconds if trials.easy else None
    medals = medals_from_runs(best.seconds, easy, typical(trials.clean), typical(trials.careful))
    return within_limit(medals, best.run.level.file.limits.seconds)
