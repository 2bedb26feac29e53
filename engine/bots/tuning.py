"""The search for a level's best programs: hill climbing from any that wins, with a fixed seed."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ..errors import InputError
from ..macros.cases import Examination, case_count, case_of, measures_of
from ..macros.macro_file import Macro
from ..macros.program import ProgramRun
from ..macros.step_kinds import Count, Grab, Home, LoopEnd, LoopStart, Place, Throw, Timed, Track
from ..maths.vector import Array
from ..play.level import Level
from ..play.measures import Measure, Measures
from ..play.rest import STILL_TICKS
from ..sim.command import new_command
from .program_edits import Steps, hastened, let_go_sooner, nudged
from .transcript import joint_steps, planned_steps

_UNSEEN = 3  # times a puzzle's cases, that a changed program must win, so that it does not merely fit those
_MOST_BLOCKS = 60  # that a plain loop moves
_NUDGES_A_PRUNING = 60


class Known(NamedTuple):
    """A program that wins."""

    macro: Macro
    measures: Measures


def known(level: Level, macro: Macro) -> Known | str:
    """Or else why it does not win. Raises InputError if it does not fit the level."""
    examination = Examination(level, macro).advance()
    if failure := examination.failure:
        return failure.words if level.file.puzzle else failure.cause
    return Known(macro, examination.measures)


def first_guesses(level: Level, winning_runs: list[Array]) -> Iterator[Steps]:
    """The two plain loops, and each run's commands written down in both ways."""
    for deliver in (Place, Throw):
        yield [LoopStart(_MOST_BLOCKS), Grab(block="next", seconds=0), deliver(to="goal", seconds=0), LoopEnd()]
    for commands in winning_runs:
        planned = planned_steps(level, commands)
        yield list(map(hastened, planned))
        yield planned
        if len(level.stage.rigs) == 1:
            yield list(joint_steps(level.stage.rigs[0], _from_rest(level, commands)[:, 0]))


class Climb:
    """`best` only ever gets better by one measure."""

    def __init__(self, level: Level, start: Known, measure: Measure) -> None:
        self.level, self.best, self.measure = level, start, measure

    @property
    def steps(self) -> Steps:
        return self.best.macro.steps

    def shape(self) -> Known:
        """Outside a puzzle: writes out the loops, and puts the joints' own moves in the place of the planner's."""
        self._offer(self._unrolled(), whatever_its_length=True)
        if not self._offer(list(map(hastened, self.steps))):
            for index in range(len(self.steps)):
                self._offer(self._with(index, [hastened(self.steps[index])]))
        for index, steps in reversed(self._by_joints().items()):
            self._offer(self._with(index, steps))
        self._prune()
        return self.best

    def nudge(self, tries: int, seed: int) -> Known:
        chance, block = Random(seed), 1000 * self.level.stage.rigs[0].block_size
        for done in range(1, tries + 1):
            if self.measure != "steps":  # no nudge takes a step out
                self._offer(nudged(self.steps, block, chance))
            if done % _NUDGES_A_PRUNING == 0 or done == tries:
                self._prune()
        return self.best

    def _prune(self) -> None:
        for index in reversed(range(len(self.steps))):
            if isinstance(self.steps[index], Timed) and not self._offer(self._with(index, [])):
                self._offer(let_go_sooner(self.steps, index))

    def _with(self, index: int, steps: Steps) -> Steps:
        return [*self.steps[:index], *steps, *self.steps[index + 1 :]]

    def _offer(self, steps: Steps, whatever_its_length: bool = False) -> bool:
        """Takes steps that win, and are no worse."""
        if steps == self.steps:
            return False
        with suppress(InputError, ValueError):
            macro, bar = replace(self.best.macro, steps=steps), self.best.measures
            bar = bar._replace(steps=len(steps)) if whatever_its_length else bar
            program = ProgramRun(self.level, macro)
            for _ in program.ticks():
                if self.measure == "time" and program.run.tick > bar.time + 2 * STILL_TICKS:
                    break
            if program.run.won_at is not None:
                measures = measures_of(program.run, macro)
                if measures.rank(self.measure) <= bar.rank(self.measure) and self._wins_the_rest(macro):
                    self.best = Known(macro, measures)
                    return True
        return False

    def _wins_the_rest(self, macro: Macro) -> bool:
        cases = range(1, _UNSEEN * case_count(self.level) if self.level.file.puzzle else 1)
        return all(ProgramRun(case_of(self.level, case), macro).finish().won_at is not None for case in cases)

    def _played(self) -> ProgramRun:
        program = ProgramRun(self.level, self.best.macro)
        program.finish()
        return program

    def _unrolled(self) -> Steps:
        if any(isinstance(step, Track | Count) for step in self.steps):
            return self.steps
        sequencer = self._played().sequencer
        assert sequencer
        visited = (self.steps[visit.address] for visit in sequencer.visits)
        timed: Steps = [step for step in visited if isinstance(step, Timed)]
        return timed[: sequencer.done + (not sequencer.failed)]

    def _by_joints(self) -> dict[int, Steps]:
        """By their addresses, in order: what can stand for each planned step that runs once."""
        program, found = self._played(), dict[int, Steps]()
        assert program.sequencer
        commands, visits = _from_rest(self.level, program.run.commands), program.sequencer.visits
        for arm, rig in enumerate(self.level.stage.rigs):
            own = [(visit.tick, visit.address) for visit in visits if visit.arm == arm]
            for (start, address), (stop, _) in pairwise([*own, (program.run.tick, -1)]):
                step, once = self.steps[address], sum(visit.address == address for visit in visits) == 1
                if once and isinstance(step, Grab | Place | Home):
                    found[address] = list(joint_steps(rig, commands[start : stop + 1, arm], step.arm))
        return dict(sorted(found.items()))


def _from_rest(level: Level, commands: Array) -> Array:
    return np.concatenate([[new_command(level.stage.rigs)], commands])
