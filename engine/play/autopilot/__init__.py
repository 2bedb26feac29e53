"""The autopilot, and the modelled player whose runs set the medals. One planner serves both."""

from random import Random

from ...control.driver import Driver
from ...control.hand import Script
from ...errors import Refusal
from ...sim.clock import ticks
from ..level import Level
from ..run import Run
from .operator import Operator
from .steady import SteadyHand
from .strategy import Strategy

_ATTEMPTS = 3
_LONGEST_RUN = ticks(3600)  # as much as a replay holds


def fly(run: Run, driver: Driver, seed: int = 0) -> Script:
    """The autopilot as a script for `driver.perform`. It takes a run on from wherever it is."""
    return Strategy(run, SteadyHand(driver), Random(seed)).play()


def carry_out(run: Run, operator: Operator, script: Script) -> str | None:
    """Step a run until its script ends. Returns what could not be done, if it is not won."""
    driver = operator.driver
    try:
        for _ in script:
            run.step(driver.command(operator.input))
            if run.won_at is not None:
                return None
            if run.tick >= _LONGEST_RUN:
                return "was not done within an hour"
    except Refusal as refusal:
        return str(refusal)
    return None if run.won_at is not None or not run.level.goals else "came to an end before the level was won"


def solve(level: Level) -> tuple[Run, str | None]:
    """The autopilot's run, and what it could not do. If it spoils a level, it starts again another way."""
    for seed in range(_ATTEMPTS):
        run = Run(level)
        run.programmed, hand = True, SteadyHand(Driver(run.sim))
        refusal = carry_out(run, hand, Strategy(run, hand, Random(seed)).play())
        if not refusal:
            return run, None
        if (run.commands == run.commands[:1]).all():  # it found nothing to try
            break
    return run, f"the autopilot {refusal}"
