"""Program runs: a level played by a macro."""

from collections.abc import Iterator
from itertools import islice

from ..control.command_source import CommandSource
from ..errors import InputError
from ..maths.vector import Vector
from ..play.level import Level
from ..play.run import Run
from ..sim.clock import MOST_TICKS, ticks
from ..sim.snapshot import Snapshot
from .macro_file import Macro
from .sequencer import Sequencer, Visit

SETTLING_TICKS = ticks(10)

_LONGEST_DRY_RUN = ticks(600)


def start_macro(run: Run, command_source: CommandSource, macro: Macro, arm: int = 0) -> Sequencer:
    """Hands the arms to a macro, which makes the run a program run. Raises InputError if it does not fit the level."""
    sequencer = Sequencer(run, command_source, macro, arm)
    command_source.perform(sequencer.script())
    run.programmed = True
    return sequencer


class ProgramRun:
    """A level from its start, with no player. With no macro, the blocks just fall."""

    def __init__(self, level: Level, macro: Macro | None = None) -> None:
        self.run = Run(level)
        self.command_source = CommandSource(self.run.sim)
        self.sequencer = start_macro(self.run, self.command_source, macro) if macro else None
        self.refusal: str | None = None  # why the macro stopped early

    def ticks(self, count: int | None = None) -> Iterator[None]:
        """Steps until there is a result, or the macro is over and the blocks have settled; or `count` times."""
        run, command_source, waited = self.run, self.command_source, 0
        command, patience = None, MOST_TICKS if run.level.file.game else SETTLING_TICKS  # a game runs to its end
        while run.tick < (MOST_TICKS if count is None else count):
            if command is None or command_source.script:
                command, self.refusal = command_source.command(), command_source.refusal
            if count is None and not command_source.script and (run.settled or waited == patience):
                return
            run.step(command)
            waited += not command_source.script
            yield
            if count is None and run.result:
                return
        if count is None and self.sequencer and self.sequencer.index is not None and not self.refusal:
            self.refusal = f"step {self.sequencer.index + 1}: the run has reached the limit of one hour"

    def finish(self, count: int | None = None) -> Run:
        for _ in self.ticks(count):
            pass
        return self.run


class DryRun:
    """A macro tried out of sight, a little at a time: where it takes the grip, and how it ends."""

    def __init__(self, level: Level, macro: Macro) -> None:
        self.trails: dict[int, list[list[Vector]]] = {}  # by a step's index: the grip's path on each pass
        self.ends: dict[int, Snapshot] = {}  # and the level as its first pass leaves it
        self.times: dict[int, int] = {}  # and how many ticks that took
        self.visits: list[Visit] = []  # each step as it began
        self.done, self.problem, self.failed_step = False, "", -1
        self.won_at: int | None = None
        self.length = 0  # ticks, to the macro's end
        self._work = self._try_out(level, macro)

    def advance(self, count: int) -> None:
        """Simulates up to `count` more ticks."""
        self.done = sum(1 for _ in islice(self._work, count)) < count

    def _try_out(self, level: Level, macro: Macro) -> Iterator[None]:
        try:
            program = ProgramRun(level, macro)
        except InputError as error:
            self.problem = str(error)
            return
        run, command_source, sequencer = program.run, program.command_source, program.sequencer
        assert sequencer
        self.visits, begun = sequencer.visits, 0
        for _ in islice(program.ticks(), _LONGEST_DRY_RUN):
            fresh, begun = {(visit.arm, visit.address) for visit in self.visits[begun:]}, len(self.visits)
            for arm, index in sequencer.running.items() if command_source.script else ():
                body, passes = run.sim.arms[arm], self.trails.setdefault(index, [])
                if (arm, index) in fresh or not passes:
                    passes.append([body.grip_before[1]])
                passes[-1].append(body.grip[1])
                self.length = run.tick
                if len(passes) == 1:
                    self.ends[index], self.times[index] = run.snapshot, self.times.get(index, 0) + 1
            yield
        self.won_at = run.won_at
        if run.result and run.result.failure:
            self.problem, self.failed_step = run.result.failure, -1 if sequencer.index is None else sequencer.index
        elif program.refusal and sequencer.index is not None:
            self.problem, self.failed_step = program.refusal, sequencer.index
