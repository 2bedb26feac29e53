"""Program runs: a level played by a macro."""

from collections.abc import Iterator
from copy import copy

from ..control.command_source import CommandSource
from ..play.level import Level
from ..play.run import Run
from ..sim.clock import MOST_TICKS, ticks
from .macro_file import Macro
from .sequencer import Sequencer

SETTLING_TICKS = ticks(10)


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

    @property
    def furthest(self) -> int:
        """The highest address that its macro has come to."""
        return self.sequencer.furthest if self.sequencer else -1

    def checkpoint(self) -> "ProgramRun":
        """A copy to resume from, with no script. Call it only from the sequencer's `before_step`."""
        twin, source = copy(self), self.command_source
        twin.run = self.run.copy()
        twin.command_source = CommandSource(twin.run.sim)
        pairs = list(zip(source.controllers, twin.command_source.controllers, strict=True))
        for controller, other in pairs:
            other.take_over(controller)
            other.row[:] = controller.row
        assert self.sequencer
        level = self.run.level
        copies: list[tuple[object, object]] = [(self.run, twin.run), (self.run.sim, twin.run.sim)]
        copies += [(source, twin.command_source), *pairs]
        copies += [(shared, shared) for shared in (level, *level.goals, *level.zones)]
        twin.sequencer = self.sequencer.copy({id(old): new for old, new in copies})
        return twin

    def resumed(self, macro: Macro) -> "ProgramRun":
        """A checkpoint, going on with a macro whose steps are the same up to `furthest`. Raises InputError."""
        twin = self.checkpoint()
        assert twin.sequencer
        twin.sequencer.load(macro)
        twin.command_source.script = twin.sequencer.script()
        return twin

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
