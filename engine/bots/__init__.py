"""The autopilot, and the modelled player whose runs set the medals. One planner serves both."""

from collections.abc import Generator
from random import Random

from ..control.command_source import CommandSource
from ..errors import Refusal
from ..planning.scripts import Activity, finish
from ..play.level import Level
from ..play.run import Run
from ..sim.clock import MOST_TICKS
from .arcade import playing
from .autopilot import Autopilot
from .budget import Budget
from .excuses import lacking
from .operator import Operator
from .strategy import Strategy

_ATTEMPTS = 3  # from the start of a level


def solve(level: Level) -> tuple[Run, str | None]:
    """The autopilot's run, and what it could not do."""
    return finish(solving(level))


def solving(level: Level, budget: Budget | None = None) -> Generator[None, None, tuple[Run, str | None]]:
    """`solve`, a little at a time. If it spoils a level, it starts again with the blocks that it was left with."""
    if level.file.game:
        return (yield from playing(level)), None
    awkward: set[int] = set()
    for seed in range(_ATTEMPTS):
        run = Run(level)
        run.programmed, autopilot = True, Autopilot(CommandSource(run.sim))
        boldness = float(seed == _ATTEMPTS - 1 and level.file.limits.seconds is not None)  # throwing is quicker
        strategy = Strategy(run, autopilot, Random(seed), boldness, awkward)
        refusal = yield from carry_out(run, autopilot, strategy.play(), budget)
        awkward = {wish.block for wish in strategy.jobs.trouble}
        if not refusal:
            return run, None
        commands = run.commands
        if (commands == commands[:1]).all():  # it found nothing to try
            break
    return run, f"the autopilot {refusal}"


def carry_out(
    run: Run, operator: Operator, script: Activity[None], budget: Budget | None = None
) -> Generator[None, None, str | None]:
    """Step a run until it is won or its script ends. Returns what could not be done."""
    try:
        for effort in script:
            if budget:
                budget.spend(run, effort, operator.command_source.aiming)
            if effort is not None:  # planning takes none of the run's time
                yield
                continue
            run.step(operator.command_source.command(operator.input))
            if run.result:
                return None if run.result.won else f"failed: {str(run.result.failure).rstrip('.')}{lacking(run.level)}"
            if run.tick >= MOST_TICKS:
                return "was not done within an hour"
            yield
    except Refusal as refusal:
        return str(refusal)
    return "came to an end before the level was won" if run.level.goals else None
