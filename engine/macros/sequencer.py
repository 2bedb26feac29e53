"""The sequencer: it runs a macro's steps, and its tracks side by side, as a script for the command source."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from ..control.command_source import CommandSource
from ..errors import Refusal
from ..planning.controller import ArmController
from ..planning.predictor import Predictor
from ..planning.scripts import EFFORT_A_MILLISECOND, Activity, Script, wait
from ..play.run import Run
from ..sim.clock import ticks
from .allowance import check_allowed
from .cursor import Cursor
from .fitting import check_fit
from .macro_file import Macro
from .outline import Outline
from .senses import Senses
from .step_kinds import Count, Grab, LoopStart, Meet, Place, Timed, Track, Wait
from .steps import Steps
from .targets import Targets
from .watchdog import Watchdog

_EFFORT_A_TICK = 4 * EFFORT_A_MILLISECOND  # a longer plan takes several ticks, so that no frame is late for it
_MOST_AT_ONCE = 10_000  # ifs, calls and counts of one track in one tick
_WATCH_EVERY = ticks(0.25)  # while a track waits


class Visit(NamedTuple):
    """A step as it began."""

    tick: int
    arm: int  # from 0
    address: int  # its index among the macro's steps


@dataclass(eq=False)
class Strand:
    """A track that is running, or the steps outside the tracks."""

    cursor: Cursor
    stop: int  # the index at which it is over
    steps: Steps
    began: int = 0  # the tick at which its step did
    waiting: bool = False  # for a condition, or for the other tracks
    meeting: bool = False
    passes: dict[int, int] = field(default_factory=dict)  # by a loop's index: the tick at which its last pass began


class Sequencer:
    def __init__(self, run: Run, command_source: CommandSource, macro: Macro, arm: int = 0) -> None:
        """Raises InputError if the macro does not fit this level. Steps move `arm` until one names another."""
        self.command_source, self._sim, self._first_arm = command_source, run.sim, arm
        self._targets = Targets(run, Predictor(run.sim))
        self.senses, self._watchdog = Senses(self._targets), Watchdog(run.sim)
        self._main = self._strand(0, len(macro.steps), arm)
        self._strands = [self._main]  # those that are running; after a failure, the one that failed
        self._moved = set[ArmController]()
        self.visits: list[Visit] = []  # every step so far, timed or not, in order
        self.done = 0  # timed steps, of all tracks
        self.furthest = -1  # the highest address so far
        self.before_step: Callable[[], None] | None = None  # is called before each timed step outside the tracks
        self.failed = False
        self.load(macro)

    def load(self, macro: Macro) -> None:
        """Raises InputError if the macro does not fit this level."""
        self.macro, self.outline, self._main.stop = macro, Outline(macro.steps), len(macro.steps)
        if puzzle := self._targets.run.level.file.puzzle:
            check_allowed(puzzle, macro)
        check_fit(macro, self.outline, self._targets, self.command_source.controllers, self._first_arm)

    def copy(self, copies: dict[int, Any]) -> "Sequencer":
        """For a copy of its run. `copies` gives what stands for each thing of that run, by its id."""
        own = (self.macro, self.macro), (self.outline, self.outline), (self.visits, list(self.visits))
        return deepcopy(self, copies | {id(old): new for old, new in own} | {id(self.before_step): None})

    @property
    def running(self) -> dict[int, int]:
        """By each arm that has one: which of the macro's steps is running, or is next, or failed."""
        return {s.cursor.arm: s.cursor.address for s in self._strands if s.cursor.address != s.stop}

    @property
    def index(self) -> int | None:
        """The first of `running`. None once all are done."""
        return next(iter(self.running.values()), None)

    def script(self) -> Script:
        """Raises a Refusal that names the step and the cause."""
        self.command_source.active = self._main.cursor.arm
        try:
            yield from self._run(self._main)
        except Refusal as refusal:
            self.failed, index = True, self._strands[0].cursor.address
            raise Refusal(f"step {index + 1} ({self.macro.steps[index].do}): {refusal}") from None
        finally:
            for controller in self._moved:
                controller.keep_pointing()

    def _strand(self, start: int, stop: int, arm: int) -> Strand:
        return Strand(Cursor(start, arm), stop, Steps(self._targets, self.command_source.controllers[arm]))

    def _controller(self, strand: Strand) -> ArmController:
        return self.command_source.controllers[strand.cursor.arm]

    def _run(self, strand: Strand) -> Script:
        at_once, last_tick = 0, -1
        try:
            while strand.cursor.address != strand.stop:
                step, self.furthest = self.macro.steps[strand.cursor.address], max(self.furthest, strand.cursor.address)
                if isinstance(step, Timed):
                    yield from self._perform(strand, step)
                    continue
                at_once, last_tick = at_once * (last_tick == self._sim.tick), self._sim.tick
                if strand.cursor.address not in self.outline.counted:
                    self._note(strand)
                    if (at_once := at_once + 1) > _MOST_AT_ONCE:
                        raise Refusal(f"it would go on for ever: {_MOST_AT_ONCE:,} steps have passed, and no time")
                if isinstance(step, Track):
                    yield from self._run_tracks(self.outline.side_by_side(strand.cursor.address))
                elif isinstance(step, Meet):
                    yield from self._meet(strand)
                elif isinstance(step, Count):
                    self.senses.count(step)
                    strand.cursor = strand.cursor.next()
                else:
                    if isinstance(step, LoopStart) and not step.count:
                        yield from self._begin_pass(strand)
                    holds = partial(self.senses.holds, self._controller(strand))
                    strand.cursor = strand.cursor.steered(self.outline, holds)
        except Refusal:
            for other in self._strands:
                self._controller(other).stop()
            self._strands = [strand] if strand in self._strands else self._strands
            raise
        if strand.steps.clock.pending:
            yield

    def _note(self, strand: Strand) -> None:
        strand.began = self._sim.tick
        self.visits.append(Visit(self._sim.tick, strand.cursor.arm, strand.cursor.address))

    def _perform(self, strand: Strand, step: Timed) -> Script:
        if self.before_step and strand is self._main:
            self.before_step()
        if step.arm and step.arm - 1 != strand.cursor.arm:
            if strand is not self._main:
                raise Refusal(f"this track moves only arm {strand.cursor.arm + 1}")
            strand.cursor = strand.cursor._replace(arm=step.arm - 1)
        if strand is self._main:
            self.command_source.active = strand.cursor.arm
        self._note(strand)
        self._moved.add(controller := self._controller(strand))
        controller.report(None)
        if isinstance(step, Wait) and step.until:
            yield from self._wait(strand, step)
        else:
            following = strand.cursor.following(self.outline, strand.stop)
            place = self.senses.resolved(following) if isinstance(following, Place) else None
            at_spot = isinstance(step, Grab) and step.at is not None
            activity = strand.steps.perform(controller, self.senses.resolved(step), place, at_spot)
            yield from self._paced(controller, activity)
        self.done += 1
        strand.cursor = strand.cursor.next()

    def _paced(self, controller: ArmController, activity: Activity[None]) -> Script:
        spent = 0
        for effort in activity:
            spent += _EFFORT_A_TICK if effort is None else effort
            if spent >= _EFFORT_A_TICK:
                spent, held = 0, controller.arm.holding
                yield
                if controller.arm.holding != held:
                    self._targets.note_grip(held, controller.arm.holding)

    def _wait(self, strand: Strand, step: Wait) -> Script:
        assert step.until
        controller, strand.waiting = self._controller(strand), step.seconds is None
        end = None if step.seconds is None else self._sim.tick + ticks(step.seconds)
        while not self.senses.holds(controller, step.until) and (end is None or self._sim.tick < end):
            if end is None and self._sim.tick % _WATCH_EVERY == 0 and self._is_endless():
                raise Refusal("it would wait for ever: nothing is changing")
            yield from self._paced(controller, wait(1))
        strand.waiting = False

    def _begin_pass(self, strand: Strand) -> Script:
        """Of a loop with no count. One whose last pass took no time waits a tick, so that the level can change."""
        index = strand.cursor.address
        if strand.cursor.repeating:
            idle = strand.passes.get(index) == self._sim.tick
            if (not idle or self._sim.tick % _WATCH_EVERY == 0) and self._is_endless():
                raise Refusal("it would repeat for ever: each pass leaves things as they were")
            yield from wait(idle)
        strand.passes[index] = self._sim.tick

    def _is_endless(self) -> bool:
        """A track that is still in the same timed step may yet change something."""
        state = tuple(strand.cursor for strand in self._strands), frozenset(self.senses.counters.items())
        since = self._watchdog.same_since(state)
        return since is not None and all(s.waiting or s.began > since for s in self._strands)

    def _meet(self, strand: Strand) -> Script:
        """Outside the tracks there is nobody to wait for."""
        strand.meeting = strand.waiting = strand is not self._main
        while strand.meeting:
            yield
        strand.cursor = strand.cursor.next()

    def _run_tracks(self, openers: list[int]) -> Script:
        """Each has a turn in every tick, in the order that they stand in."""
        tracks = [(self.outline.span(index), self.macro.steps[index]) for index in openers]
        strands = [self._strand(span[1], span[-1], track.arm - 1) for span, track in tracks if isinstance(track, Track)]
        scripts, self._strands = {strand: self._run(strand) for strand in strands}, strands
        while strands:
            for strand in list(strands):
                if next(scripts[strand], True):  # it is over
                    strands.remove(strand)
            if strands and all(strand.meeting for strand in strands):
                for strand in strands:
                    strand.meeting = strand.waiting = False
            elif strands:
                yield
        self._strands, self._main.cursor = [self._main], self._main.cursor._replace(address=tracks[-1][0].stop)
