"""Program runs: a level played by a macro."""

from collections.abc import Iterator

from ..control.driver import Driver
from ..control.macro import Sequencer
from ..control.macro_file import Macro
from ..sim.clock import ticks
from .level import Level
from .replay_file import MOST_TICKS
from .run import Run

SETTLING_TICKS = ticks(10)


def start_macro(run: Run, driver: Driver, macro: Macro, arm: int = 0) -> Sequencer:
    """Hands the arms to a macro, which makes the run a program run. Raises InputError if it does not fit the level."""
    sequencer = Sequencer(driver, macro, run.level.zones, run.level.goals, arm)
    driver.perform(sequencer.script())
    run.programmed = True
    return sequencer


class ProgramRun:
    """A level from its start, with no player. With no macro, the blocks just fall."""

    def __init__(self, level: Level, macro: Macro | None = None) -> None:
        self.run = Run(level)
        self.driver = Driver(self.run.sim)
        self.sequencer = start_macro(self.run, self.driver, macro) if macro else None
        self.refusal: str | None = None  # why the macro stopped early

    def ticks(self, count: int | None = None) -> Iterator[None]:
        """Steps until the level is won, or the macro is over and the blocks have settled; or exactly `count` times."""
        run, driver, waited = self.run, self.driver, 0
        command = None
        while run.tick < (MOST_TICKS if count is None else count):
            if command is None or driver.script:
                command, self.refusal = driver.command(), driver.refusal
            run.step(command)
            waited += not driver.script
            yield
            if count is None and (run.won_at is not None or (waited and run.settled) or waited == SETTLING_TICKS):
                return
        if count is None and self.sequencer and self.sequencer.index is not None and not self.refusal:
            self.refusal = f"step {self.sequencer.index + 1}: the run has reached the limit of one hour"

    def finish(self, count: int | None = None) -> Run:
        for _ in self.ticks(count):
            pass
        return self.run
