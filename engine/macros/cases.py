"""Judging a program in a puzzle: it has to win every case. Any other level is its own only case."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..play.level import Level, build_level
from ..play.level_tables import MOST_SEED
from ..play.measures import Measures
from ..play.run import Run
from ..play.variants import with_seed
from .macro_file import Macro
from .program import ProgramRun


class Failure(NamedTuple):
    case: int  # from 0
    cause: str
    address: int | None  # of the step that was running, if one was
    run: Run

    @property
    def words(self) -> str:
        return f"case {self.case + 1} (seed {self.run.level.file.seed}): {self.cause}"


def case_count(level: Level) -> int:
    return level.file.puzzle.cases if level.file.puzzle else 1


def case_of(level: Level, case: int) -> Level:
    """Case 0 is the level itself, on which a program is measured. The others are on the seeds after its own."""
    return build_level(with_seed(level.source, (level.file.seed + case) % (MOST_SEED + 1))) if case else level


class Examination:
    """A program run on each case in turn, out of sight and a little at a time, until it fails one."""

    def __init__(self, level: Level, macro: Macro) -> None:
        """Raises InputError if the macro does not fit the level, or is not allowed in it."""
        self.level, self.macro, self.first = level, macro, ProgramRun(level, macro)
        self.won = 0  # cases so far
        self.failure: Failure | None = None
        self._work = self._run_cases()

    @property
    def passed(self) -> bool:
        return self.won == case_count(self.level)

    @property
    def done(self) -> bool:
        return self.passed or self.failure is not None

    @property
    def measures(self) -> Measures:
        """Once it has won the first case."""
        return measures_of(self.first.run, self.macro)

    def advance(self, count: int | None = None) -> "Examination":
        """Simulates up to `count` more ticks, or else to the end."""
        for _ in islice(self._work, count):
            pass
        return self

    def _run_cases(self) -> Iterator[None]:
        for case in range(case_count(self.level)):
            program = ProgramRun(case_of(self.level, case), self.macro) if case else self.first
            yield from () if program.run.result else program.ticks()
            if program.run.won_at is None:
                assert program.sequencer
                self.failure = Failure(case, why_not_won(program), program.sequencer.index, program.run)
                return
            self.won = self.first.run.cases_won = case + 1


def measures_of(run: Run, macro: Macro) -> Measures:
    return Measures(run.clock, len(macro.steps), run.travel)


def why_not_won(program: ProgramRun) -> str:
    run = program.run
    if cause := (run.result and run.result.failure) or program.refusal:
        return cause
    goals = zip(run.level.goals, run.snapshot.progress, strict=True)
    unmet = (
        f"{goal.words(run.level.zones[goal.zone])}: {done} of {goal.count}" for goal, done in goals if done < goal.count
    )
    return f"the program ended with work to do. {next(unmet, '')}".strip()
