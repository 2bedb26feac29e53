"""A draft tried on each of a level's cases, in the time that frames can spare. Only a puzzle has more than one."""

from time import perf_counter

from ...macros.cases import case_count, case_of, measures_of
from ...macros.dry_run import DryRun
from ...macros.macro_file import Macro
from ...play.level import Level
from ...play.measures import Measures


class Trials:
    def __init__(self, level: Level, macro: Macro) -> None:
        self.levels = [case_of(level, case) for case in range(case_count(level))]
        self.case = 0  # the one on show, which is tried first
        self._runs: list[DryRun | None] = [None] * len(self.levels)  # each of this macro, or of an earlier one
        self.change(macro)

    @property
    def current(self) -> DryRun:
        return self._run(self.case)

    @property
    def done(self) -> bool:
        return None not in self.verdicts

    @property
    def verdicts(self) -> list[bool | None]:
        """For each case, whether it is won; None while that is not known."""
        ready = (run if run and run.macro is self._macro and run.done else None for run in self._runs)
        return [run.won_at is not None if run else None for run in ready]

    @property
    def measures(self) -> Measures | None:
        """Once the first case is won."""
        return measures_of(self._run(0).run, self._macro) if self.verdicts[0] else None

    def change(self, macro: Macro) -> None:
        self._macro, self._pinned = macro, False

    def show(self, case: int) -> None:
        """The player's choice, which stands until the macro changes."""
        self.case, self._pinned = case % len(self.levels), True

    def advance(self, budget: float) -> None:
        """Simulates for about `budget` seconds. If the case on show is won and another is not, it shows that one."""
        until = perf_counter() + budget
        for case in (self.case, *range(len(self.levels))):
            while self.verdicts[case] is None and perf_counter() < until:
                self._run(case).advance(4)
        if not self._pinned and (verdicts := self.verdicts)[self.case] and False in verdicts:
            self.case = verdicts.index(False)

    def _run(self, case: int) -> DryRun:
        run = self._runs[case]
        if not run or run.macro is not self._macro:
            run = self._runs[case] = DryRun(self.levels[case], self._macro, run)
        return run
