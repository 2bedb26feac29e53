"""Runs by two modelled players at once, which prove the pair levels and measure the bots."""

from collections.abc import Generator, Sequence
from random import Random

from ..control.command_source import CommandSource
from ..macros.macro_file import Macro
from ..play.level import Level
from ..play.run import Run
from ..sim.clock import MOST_TICKS, ticks
from .key_presser import CAREFUL, CLEAN, EXPERT, Style
from .seated import SeatedBot, bot_for, introduce
from .trials import Trial, Trials

LONGEST_RUN = ticks(180)  # in a level. A game ends by itself


def seat_bots(level: Level, yaw: float, styles: Sequence[Style], seed: int, route: Macro | None) -> list[SeatedBot]:
    """At the start of a new run. `yaw` is the camera's."""
    run = Run(level)
    run.paired, seats = True, CommandSource(run.sim, level.file.arc, level.zones).seats()
    bots = [
        bot_for(run, seat, style, yaw, Random(f"{style.name} {seed} {seat.active}"), route)
        for seat, style in zip(seats, styles, strict=True)
    ]
    introduce(bots)
    return bots


def playing_as_pair(
    level: Level, yaw: float, styles: Sequence[Style], seed: int, route: Macro | None = None
) -> Generator[None, None, Trial]:
    """A tick at a time, until the run has a result or has gone on too long."""
    bots = seat_bots(level, yaw, styles, seed, route)
    run = bots[0].run
    while not run.result and run.tick < (MOST_TICKS if level.file.game else LONGEST_RUN):
        run.step([bot.player.command_source.command(bot.tick()) for bot in bots][-1])
        yield
    refusal = (run.result.failure and f"failed: {run.result.failure}") if run.result else "was too slow"
    return Trial(run, refusal, 0, [throw.judged(run.sim) for bot in bots for throw in bot.player.throws])


def pair_trials(
    level: Level, yaw: float, route: Macro | None, tries: int, experts: int
) -> Generator[None, None, Trials]:
    """Each by two of one style. If two experts cannot win, nobody else tries."""
    trials = Trials([], [], [], [])
    plan = (EXPERT, trials.carrying, experts), (CLEAN, trials.clean, tries), (CAREFUL, trials.careful, -(-tries // 2))
    for style, found, count in plan:
        for seed in range(count):
            if trials.best or (style is EXPERT and seed < tries):
                found.append((yield from playing_as_pair(level, yaw, (style, style), seed, route)))
    return trials
