"""A macro tried out of sight, a little at a time, with every moment kept for an editor to show."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from itertools import islice, takewhile
from typing import NamedTuple

from ..errors import InputError
from ..maths.vector import Vector
from ..play.level import Level
from ..play.run import Run
from ..sim.clock import seconds, ticks
from ..sim.snapshot import Snapshot
from .cases import why_not_won
from .macro_file import Macro
from .program import ProgramRun
from .sequencer import Visit

_LONGEST = ticks(600)
_MOST_POSES = 3_000_000  # of blocks, over all its moments: about 170 MB
_CHECKPOINT_EVERY = ticks(0.5)


class Moment(NamedTuple):
    snapshot: Snapshot
    grips: tuple[Vector, ...]
    counters: Mapping[str, int]


class Span(NamedTuple):
    """One pass of one step."""

    arm: int
    address: int
    start: int  # ticks
    stop: int


class DryRun:
    def __init__(self, level: Level, macro: Macro, earlier: "DryRun | None" = None) -> None:
        """What an `earlier` one of this level did before it came to a step that differs is not simulated again."""
        self.level, self.macro = level, macro
        self.moments: list[Moment] = []  # by tick
        self.spans: list[Span] = []  # in the order that they began
        self.visits: list[Visit] = []
        self.firsts: dict[int, int] = {}  # by a step's address: its first span's place
        self.done, self.problem, self.failed_step = False, "", -1
        self._checkpoints: list[ProgramRun] = []  # each is about to begin a step, and is never run itself
        self._program = ProgramRun(level)
        try:
            self._program = self._resumed(earlier) or ProgramRun(level, macro)
        except InputError as error:
            self.done, self.problem = True, str(error)
        self.moments = self.moments or [self._moment({})]
        self._work = iter(()) if self.done else self._simulate()

    @property
    def run(self) -> Run:
        return self._program.run

    @property
    def won_at(self) -> int | None:
        return self.run.won_at

    @property
    def length(self) -> int:
        """The ticks so far, to the end of the last step."""
        return max((span.stop for span in self.spans[-len(self.level.stage.rigs) :]), default=0)

    def advance(self, count: int) -> None:
        """Simulates up to `count` more ticks."""
        self.done = sum(1 for _ in islice(self._work, count)) < count

    def first_pass(self, address: int) -> Span | None:
        return self.spans[self.firsts[address]] if address in self.firsts else None

    def after(self, address: int) -> int:
        """The tick at which a step is first over. For one that never runs, that of the step above it."""
        began = {visit.address: visit.tick for visit in reversed(self.visits)}
        address = next((index for index in range(address, -1, -1) if index in began), -1)
        span = self.first_pass(address)
        return min(span.stop if span else began.get(address, 0), len(self.moments) - 1)

    def running(self, tick: float) -> list[Span]:
        """Each arm's pass that is under way, or has just ended."""
        found: dict[int, Span] = {}
        for place in range(bisect_left(self.spans, tick, key=lambda span: span.start) - 1, -1, -1):
            if len(found) == len(self.level.stage.rigs):
                break
            found.setdefault(self.spans[place].arm, self.spans[place])
        return sorted(span for span in found.values() if span.stop >= tick)

    def _resumed(self, earlier: "DryRun | None") -> ProgramRun | None:
        if not earlier or earlier.level is not self.level:
            return None
        pairs = zip(earlier.macro.steps, self.macro.steps, strict=False)
        alike = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
        count = bisect_right(earlier._checkpoints, alike - 1, key=lambda program: program.furthest)
        if not count:
            return None
        program = earlier._checkpoints[count - 1].resumed(self.macro)
        self._checkpoints, self.moments = earlier._checkpoints[:count], earlier.moments[: program.run.tick + 1]
        self.spans = [span for span in earlier.spans if span.start < program.run.tick]
        self.firsts = {address: place for address, place in earlier.firsts.items() if place < len(self.spans)}
        self.visits = list(program.sequencer.visits) if program.sequencer else []
        return program

    def _moment(self, counters: Mapping[str, int]) -> Moment:
        return Moment(self.run.snapshot, tuple(arm.grip[1] for arm in self.run.sim.arms), counters)

    def _keep_checkpoint(self) -> None:
        if not self._checkpoints or self.run.tick >= self._checkpoints[-1].run.tick + _CHECKPOINT_EVERY:
            self._checkpoints.append(self._program.checkpoint())

    def _simulate(self) -> Iterator[None]:
        program, run, sequencer = self._program, self.run, self._program.sequencer
        assert sequencer
        sequencer.before_step, self.visits = self._keep_checkpoint, sequencer.visits
        begun, counters, latest = len(self.visits), self.moments[-1].counters, dict[int, int]()
        longest = min(_LONGEST, _MOST_POSES // max(len(run.sim.pool), 1))
        for _ in islice(program.ticks(), max(longest - run.tick, 0)):
            fresh, begun = {(visit.arm, visit.address) for visit in self.visits[begun:]}, len(self.visits)
            counters = dict(sequencer.senses.counters) if fresh else counters
            for arm, address in sequencer.running.items() if program.command_source.script else ():
                if (arm, address) in fresh or arm not in latest:
                    latest[arm] = len(self.spans)
                    self.firsts.setdefault(address, latest[arm])
                    self.spans.append(Span(arm, address, run.tick - 1, run.tick))
                elif self.spans[latest[arm]].address == address:
                    self.spans[latest[arm]] = self.spans[latest[arm]]._replace(stop=run.tick)
            self.moments.append(self._moment(counters))
            yield
        self._conclude(longest)

    def _conclude(self, longest: int) -> None:
        program, run = self._program, self.run
        address = program.sequencer.index if program.sequencer else None
        if run.won_at is not None:
            return
        if (run.result and run.result.failure) or program.refusal:
            self.problem, self.failed_step = why_not_won(program), -1 if address is None else address
        elif run.tick >= longest:
            self.problem = f"it is still running after {seconds(longest):.0f} s, which is as far as the editor looks"
        elif self.level.file.puzzle and self.macro.steps:
            self.problem = why_not_won(program)
