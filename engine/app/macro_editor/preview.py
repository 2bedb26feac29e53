"""The editor's own copy of the level: any moment of a draft's dry run, played or still; or else a recording."""

from bisect import bisect_left
from enum import Enum, auto
from math import floor

from ...macros.draft import Draft
from ...macros.dry_run import DryRun, Moment
from ...macros.recorder import MacroRecorder
from ...macros.text import Listing
from ...play.level import Level
from ...saves.replays.recorder import recorded
from ...sim.clock import TICKS_PER_SECOND, ticks
from ...sim.snapshot import Happening, Snapshot, blend
from ...view.overlay import Overlay
from ..live.live_run import Checkpoint, LiveRun
from ..shell.screen import Shell
from ..widgets import Ui
from .trials import Trials

SPEEDS = 1.0, 4.0, 16.0, 0.25

_BUDGET = 0.008  # seconds of each frame for simulating out of sight
_STALE_FRAMES = 12  # the old run stays on show this long while the new one catches up, so that it does not flicker
_LONGEST_FLIGHT = ticks(4)  # that recording waits for: a belt may keep a block moving for ever


class State(Enum):
    STILL = auto()  # the level is shown as the chosen step leaves it, or as it fails
    RUNNING = auto()
    PAUSED = auto()  # at any moment
    RECORDING = auto()


class MacroPreview:
    def __init__(self, app: Shell, level: Level, draft: Draft) -> None:
        self.app, self.draft, self.state = app, draft, State.STILL
        self.trials = Trials(level, draft.listing.macro)
        self.dry_run = self.trials.current  # the one on show
        self.live = self._live_run(level)  # only its viewport is used, but while recording
        self.tick, self.speed = 0.0, SPEEDS[0]
        self.breakpoints: set[int] = set()  # rows
        self._listing, self._waited = draft.listing, 0
        self._recorder: MacroRecorder | None = None
        self._passed = 0  # how many of the run's visits it has played
        self._stepping_from: float | None = None  # it pauses as soon as a step ends after this tick

    @property
    def busy(self) -> bool:
        return self.state in (State.RUNNING, State.RECORDING) or not self.trials.done

    @property
    def end(self) -> int:
        return len(self.dry_run.moments) - 1

    @property
    def moment(self) -> Moment:
        return self.dry_run.moments[min(floor(self.tick), self.end)]

    @property
    def lit(self) -> list[int]:
        """The rows that are running: one for each arm that is."""
        if self.state is State.PAUSED and self.draft.cursor in self.breakpoints:
            return [self.draft.cursor]
        playing = self.state in (State.RUNNING, State.PAUSED)
        return [span.address for span in self.dry_run.running(self.tick)] if playing else []

    def stop(self) -> None:
        if self.state is not State.STILL:
            self.state, self._recorder = State.STILL, None
            self.live.viewport.cut()

    def run_or_pause(self) -> None:
        """From the start, unless it was paused on the way."""
        if self.state is State.RUNNING:
            self.state = State.PAUSED
            return
        if self.state is not State.PAUSED or self._is_over:
            self.seek(0)
        self.state, self._stepping_from = State.RUNNING, None

    def step(self) -> None:
        """Runs to the end of the next step; after the last, of the first."""
        if self.state is State.STILL:
            self.seek(self.tick)
        if self.tick >= self.dry_run.length and (self.dry_run.done or self.end > self.dry_run.length):
            self.seek(0)
        self.state, self._stepping_from = State.RUNNING, self.tick

    def seek(self, tick: float) -> None:
        self.state, self.tick = State.PAUSED, min(max(tick, 0), self.end)
        self._passed = bisect_left(self.dry_run.visits, self.tick, key=lambda visit: visit.tick)
        self._follow()
        self.live.viewport.cut()

    def show_failure(self) -> None:
        """The step that fails; or if none is to blame, how the run ends."""
        if self.dry_run.failed_step < 0:
            self.seek(self.end)
        else:
            self.stop()
            self.draft.choose(self.dry_run.failed_step)

    def next_speed(self) -> None:
        self.speed = SPEEDS[(SPEEDS.index(self.speed) + 1) % len(SPEEDS)]

    def toggle_breakpoint(self, row: int) -> None:
        self.breakpoints ^= {row} if row >= 0 else set()

    def record(self) -> None:
        """Gives the arm to the keys, as the chosen step leaves it, once the dry run has come that far."""
        self.state, self._recorder = State.RECORDING, None

    def mark(self) -> None:
        if self._recorder:
            self.draft.add(self._recorder.mark())

    def update(self, seconds: float) -> None:
        if self.draft.listing is not self._listing:
            self._take(self.draft.listing)
        self._try_out()
        if self.state is State.RECORDING and not self._recorder and self._has_come_to_cursor(self.trials.current):
            self._begin_recording(self.trials.current)
        if self._recorder:
            self.live.update(seconds)
            return
        self.live.viewport.update(seconds)
        if self.state is State.RUNNING:
            self._play(seconds * self.speed * TICKS_PER_SECOND)
        elif self.state is State.STILL:
            dry_run, cursor = self.dry_run, self.draft.cursor
            failed = 0 <= cursor == dry_run.failed_step  # perhaps not in its first pass
            self.tick = min(dry_run.length, self.end) if failed else dry_run.after(cursor)

    def draw(self, ui: Ui, overlay: Overlay) -> None:
        if self._recorder:
            self.live.draw(ui, overlay)
            return
        now, share = self.moment.snapshot, self.tick % 1.0
        if share and self.tick < self.end:
            now = blend(now, self.dry_run.moments[floor(self.tick) + 1].snapshot, share)
        self.live.viewport.draw(ui, now, overlay)

    @property
    def _is_over(self) -> bool:
        return self.dry_run.done and self.tick >= self.end

    def _live_run(self, level: Level) -> LiveRun:
        live = LiveRun(self.app, level)
        live.after_tick.append(self._after_tick)
        return live

    def _take(self, listing: Listing) -> None:
        """A breakpoint stays with its step, wherever that has gone; or in its place, if the step was changed."""
        before, places = self._listing.rows, {id(row.step): index for index, row in enumerate(listing.rows)}
        in_place = len(before) == len(listing.rows)
        moved = (places.get(id(before[row].step), row if in_place else None) for row in self.breakpoints)
        self.breakpoints = {row for row in moved if row is not None}
        self._listing, self._waited = listing, 0
        self.trials.change(listing.macro)
        if self.state is not State.RECORDING:
            self.stop()

    def _try_out(self) -> None:
        if not self.trials.done:
            self.trials.advance(_BUDGET * (0.3 if self._recorder else 1.0))
            self.app.redraw()
        latest, self._waited = self.trials.current, self._waited + 1
        if latest.level is not self.live.level and not self._recorder:
            before, self.live = self.live.viewport.orbit, self._live_run(latest.level)
            self.live.viewport.orbit.steer_like(before)
            self.state, self.dry_run = State.STILL, latest
        elif self._has_come_to_cursor(latest) or self._waited > _STALE_FRAMES or self.state is not State.STILL:
            self.dry_run = latest

    def _has_come_to_cursor(self, dry_run: DryRun) -> bool:
        span = dry_run.first_pass(self.draft.cursor)
        return dry_run.done or self.draft.cursor < 0 or bool(span and span.stop < len(dry_run.moments) - 1)

    def _play(self, ticks: float) -> None:
        dry_run, before, goal = self.dry_run, floor(self.tick), min(self.tick + ticks, self.end)
        if (since := self._stepping_from) is not None:
            ends = [span.stop for span in dry_run.running(floor(since) + 1) if dry_run.done or span.stop < self.end]
            if ends and min(ends) <= goal:
                goal, self.state = min(ends), State.PAUSED
        stopped_at = None
        for visit in dry_run.visits[self._passed :]:
            if visit.tick >= goal:
                break
            self._passed += 1
            if visit.address in self.breakpoints and since is None:
                goal, self.state, stopped_at = visit.tick, State.PAUSED, visit.address
                break
        self.tick = goal
        for moment in dry_run.moments[before + 1 : floor(goal) + 1]:
            self.live.viewport.observe(moment.snapshot, audible=self.speed <= 1)
        self._follow()
        if stopped_at is not None:
            self.draft.choose(stopped_at)
        if self._is_over:
            self.state = State.PAUSED
        if self.state is State.PAUSED:
            self.live.viewport.scene.effects.clear()

    def _follow(self) -> None:
        """Keeps the chosen row with the run, and on one arm's track for as long as that goes."""
        rows = [span.address for span in self.dry_run.running(self.tick)]
        if rows and self.dry_run is self.trials.current:
            self.draft.choose(min(rows, key=lambda row: abs(row - self.draft.cursor)))

    def _begin_recording(self, dry_run: DryRun) -> None:
        """It also waits for what the steps so far have let go to land."""
        tick = dry_run.after(self.draft.cursor)
        recorder = recorded(dry_run.level, dry_run.run.commands[:tick])
        recent = dry_run.moments[max(tick - _LONGEST_FLIGHT, 0) : tick + 1]
        if tick:
            last = dry_run.run.commands[tick - 1]
            let_go = any(event.kind is Happening.RELEASE for moment in recent for event in moment.snapshot.events)
            while let_go and not recorder.run.settled and recorder.run.tick < tick + _LONGEST_FLIGHT:
                recorder.step(last)
            self.live.go_back(Checkpoint(recorder, last, 0))
            self.live.command_source.active = next((span.arm for span in dry_run.running(tick)), 0)
            for controller in self.live.command_source.controllers:
                controller.keep_pointing()
        else:
            self.live.restart()
        self._recorder = MacroRecorder(self.live.command_source)

    def _after_tick(self, snapshot: Snapshot) -> None:
        if self._recorder and (steps := self._recorder.observe(snapshot)):
            self.draft.add(steps)
