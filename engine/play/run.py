"""One attempt at a level: the simulation, its referee, and every Command so far."""

from ..maths.vector import Array
from ..physics.bodies import LOOSE
from ..sim.command import Command, new_command
from ..sim.simulation import Simulation
from ..sim.snapshot import Event, Happening, Snapshot
from .command_log import CommandLog
from .level import Level
from .referee import Referee
from .rest import STILL_TICKS
from .result import Result


class Run:
    def __init__(self, level: Level) -> None:
        self.level = level
        self.sim = Simulation(level.stage)
        self.referee = Referee(level, self.sim)
        self.snapshot = self.sim.snapshot((), self.referee.progress)
        self.result: Result | None = None
        self.splits: list[int] = []  # for each block of progress, the tick at which its stillness began
        self.programmed = False  # whoever starts a macro sets it
        self.log = CommandLog(new_command(level.stage.rigs))

    @property
    def tick(self) -> int:
        return self.sim.tick

    @property
    def won_at(self) -> int | None:
        return self.result.tick if self.result and self.result.won else None

    @property
    def clock(self) -> int:
        """The ticks to show: it stops at the result."""
        return self.result.tick if self.result else self.tick

    @property
    def commands(self) -> Array:
        """(ticks, arms, columns)"""
        return self.log.array()

    @property
    def settled(self) -> bool:
        """Whether every block that is not held has been still for half a second."""
        return bool(self.referee.still[self.sim.blocks["kind"] == LOOSE].all())

    def step(self, command: Command) -> Snapshot:
        self.log.append(command)
        events, progress = self.sim.step(command), self.referee.progress
        self.referee.watch(events)
        if not self.result and progress != self.referee.progress:
            self.splits += [self.tick - STILL_TICKS] * (sum(self.referee.progress) - len(self.splits))
            if self.referee.won:
                self.result = Result(self.tick - STILL_TICKS)
                last = next((event for event in reversed(events) if event.kind is Happening.SCORE), None)
                events.append(last._replace(kind=Happening.WIN) if last else Event(Happening.WIN, self.sim.position(0)))
        self.snapshot = self.sim.snapshot(tuple(events), self.referee.progress)
        return self.snapshot

    def hash(self) -> str:
        return self.sim.hash()
