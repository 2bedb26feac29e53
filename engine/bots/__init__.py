"""The autopilot, and the modelled player whose runs set the medals. One planner serves both."""

from collections.abc import Generator
from random import Random

from ..control.command_source import CommandSource
from ..errors import Refusal
from ..planning.scripts import Script, finish
from ..play.level import Level
from ..play.run import Run
from ..sim.clock import MOST_TICKS
from .operator import Operator
from .steady import SteadyHand
from .strategy import Strategy

_ATTEMPTS = 3


def solve(level: Level) -> tuple[Run, str | None]:
    """The autopilot's run, and what it could not do."""
    return finish(solving(level))


def solving(level: Level) -> Generator[None, None, tuple[Run, str | None]]:
    """`solve`, a tick at a time. If it spoils a level, it starts again with the blocks that it was left with."""
    awkward: set[int] = set()
    for seed in range(_ATTEMPTS):
        run = Run(level)
        run.programmed, controller = True, SteadyHand(CommandSource(run.sim))
        strategy = Strategy(run, controller, Random(seed))
        strategy.planner.awkward = awkward
        refusal = yield from carry_out(run, controller, strategy.play())
        awkward = {block for _, block in strategy.planner.trouble}
        if not refusal:
            return run, None
        commands = run.commands
        if (commands == commands[:1]).all():  # it found nothing to try
            break
    return run, f"the autopilot {refusal}"


def carry_out(run: Run, operator: Operator, script: Script) -> Generator[None, None, str | None]:
    """Step a run until it is won or its script ends. Returns what could not be done."""
    try:
        for _ in script:
            run.step(operator.command_source.command(operator.input))
            if run.won_at is not None:
                return None
            if run.tick >= MOST_TICKS:
                return "was not done within an hour"
            yield
    except Refusal as refusal:
        return str(refusal)
    return "came to an end before the level was won" if run.level.goals else None
