"""The editor's own copy of the level, on which a draft is previewed, run, stepped through and recorded."""

from enum import Enum, auto
from time import perf_counter

import numpy as np

from ...errors import Refusal
from ...macros.draft import Draft
from ...macros.outline import running_order
from ...macros.program import SETTLING_TICKS, DryRun, start_macro
from ...macros.recorder import MacroRecorder
from ...macros.sequencer import Sequencer
from ...play.level import Level
from ...sim.clock import ticks
from ...sim.snapshot import Happening, Snapshot
from ...view.overlay import Marker, Overlay, Polyline
from ..live.live_run import LiveRun
from ..shell.screen import Shell
from ..widgets import Ui, style

_BUDGET = 0.008  # seconds of each frame for simulating out of sight
_STALE_FRAMES = 12  # the old path stays this long while the new one is worked out, so that it does not flicker
_MOST_TRAILS = 120
_LONGEST_FLIGHT = ticks(4)  # that recording waits for: a belt may keep a block moving for ever


class State(Enum):
    STILL = auto()  # the level is shown as the chosen step leaves it
    RUNNING = auto()
    PAUSED = auto()  # between single steps
    RECORDING = auto()


class MacroPreview:
    def __init__(self, app: Shell, level: Level, draft: Draft) -> None:
        self.app, self.draft = app, draft
        self.live = LiveRun(app, level)
        self.live.after_tick.append(self._after_tick)
        self.state = State.STILL
        self.sequencer: Sequencer | None = None
        self._start = self.live.run.snapshot
        self._recorder: MacroRecorder | None = None
        self._skipping_to: int | None = None  # it is simulating this many steps out of sight, to begin from there
        self._landed_by = 0  # the tick by which a block that was let go on the way has landed
        self._ended_at = 0  # the tick at which the macro ended
        self._listing, self._waited = draft.listing, 0
        self.dry_run = self._next = DryRun(level, draft.listing.macro)

    @property
    def busy(self) -> bool:
        return self.state in (State.RUNNING, State.RECORDING) or not self._next.done

    @property
    def lit(self) -> int | None:
        """The row that is running."""
        return self.sequencer.index if self.sequencer and self.state is State.RUNNING else None

    def stop(self) -> None:
        self.state, self.sequencer, self._recorder, self._skipping_to = State.STILL, None, None, None
        self.live.viewport.cut()

    def run(self) -> None:
        self._begin(0, State.RUNNING)

    def step(self) -> None:
        """Runs the step after the chosen one; after the last, the first."""
        if self.state is State.STILL or not self.sequencer or self.sequencer.index is None:
            done, total = self._done_by_cursor()
            self._begin(done % max(total, 1), State.RUNNING)
        assert self.sequencer
        self.state = State.RUNNING
        self.sequencer.pause_at = max(self.sequencer.done, self._skipping_to or 0) + 1

    def record(self) -> None:
        """Gives the arm to the keys, as the chosen step leaves it."""
        self._begin(self._done_by_cursor()[0], State.RECORDING)

    def mark(self) -> None:
        if self._recorder:
            self.draft.add(self._recorder.mark())

    def update(self, seconds: float) -> None:
        if self.draft.listing is not self._listing:
            self._listing, self._waited = self.draft.listing, 0
            self._next = DryRun(self.live.level, self._listing.macro)
            if self.state is not State.RECORDING:
                self.stop()
        self._try_out()
        if self._skipping_to is not None:
            self._fast_forward(self._skipping_to)
        if self._skipping_to is None and self.state in (State.RUNNING, State.RECORDING):
            self.live.update(seconds)
            self._follow()
        else:
            self.live.viewport.update(seconds)

    def draw(self, ui: Ui) -> None:
        if self.state is State.RECORDING:
            self.live.draw(ui, self._paths())
        else:
            snapshot = self._chosen_moment() if self.state is State.STILL else self.live.snapshot
            self.live.viewport.draw(ui, snapshot, self._paths())

    def _done_by_cursor(self) -> tuple[int, int]:
        """How many steps have run when the chosen one is first over, and how many run in all."""
        order = running_order(self.draft.listing.steps)
        cursor = self.draft.cursor
        done = order.index(cursor) + 1 if cursor in order else None
        return done or next((done for done, index in enumerate(order) if index > cursor), len(order)), len(order)

    def _begin(self, done: int, state: State) -> None:
        self.stop()
        self.live.restart()
        self.sequencer = start_macro(self.live.run, self.live.command_source, self.draft.listing.macro)
        self.state, self._skipping_to, self._landed_by = state, done, 0

    def _fast_forward(self, done: int) -> None:
        """Simulates the first `done` steps out of sight. Recording also waits for what they let go to land."""
        sequencer, run, command_source = self.sequencer, self.live.run, self.live.command_source
        assert sequencer

        def skipping() -> bool:
            flying = self.state is State.RECORDING and run.tick < self._landed_by and not run.settled
            return flying or (sequencer.done < done and bool(command_source.script))

        until, pause_at, sequencer.pause_at = perf_counter() + _BUDGET, sequencer.pause_at, done
        while skipping() and perf_counter() < until:
            if any(event.kind is Happening.RELEASE for event in run.step(command_source.command()).events):
                self._landed_by = run.tick + _LONGEST_FLIGHT
        sequencer.pause_at = pause_at
        if sequencer.failed:
            self._follow()
        elif sequencer.done >= done and not skipping():
            self._skipping_to = None
            if self.state is State.RECORDING:
                command_source.stop()
                self.sequencer, self._recorder = None, MacroRecorder(command_source)

    def _follow(self) -> None:
        """Keeps the chosen row with a running macro, and notices when it pauses, fails or is over."""
        sequencer, run = self.sequencer, self.live.run
        if not sequencer or not (sequencer.visits or sequencer.command_source.script):
            if sequencer:
                self.stop()
            return
        if sequencer.visits:
            self.draft.cursor = sequencer.visits[-1].address
        if sequencer.failed:
            self.stop()
            raise Refusal(f"Stopped at {sequencer.command_source.refusal}")
        if sequencer.command_source.script:
            self._ended_at = run.tick
        if sequencer.paused and sequencer.index is not None:
            self.state = State.PAUSED
        elif not sequencer.command_source.script and (run.settled or run.tick > self._ended_at + SETTLING_TICKS):
            self.state, self.sequencer = State.PAUSED, None
            self.live.viewport.scene.effects.clear()

    def _after_tick(self, snapshot: Snapshot) -> None:
        if self._recorder and (steps := self._recorder.observe(snapshot)):
            self.draft.add(steps)

    def _try_out(self) -> None:
        until = perf_counter() + _BUDGET * (1.0 if self.state is State.STILL else 0.3)
        while not self._next.done and perf_counter() < until:
            self._next.advance(8)
            self.app.redraw()
        self._waited += 1
        if self._next.done or self._waited > _STALE_FRAMES:
            self.dry_run = self._next

    def _chosen_moment(self) -> Snapshot:
        ends = self.dry_run.ends
        return ends.get(max((index for index in ends if index <= self.draft.cursor), default=-1), self._start)

    def _paths(self) -> Overlay:
        """The grip's planned path, with the chosen step's part of it bold."""
        lines, markers, dry_run = list[Polyline](), list[Marker](), self.dry_run
        for index, passes in dry_run.trails.items():
            chosen = index == self.draft.cursor and self.state is not State.RECORDING
            shade = style.BAD if index == dry_run.failed_step else style.ACCENT if chosen else style.COOL
            colour = style.rgb(shade)
            for trail in passes[: _MOST_TRAILS if len(lines) < _MOST_TRAILS else chosen]:
                points = np.array([*trail[::3], trail[-1]])
                if np.ptp(points, axis=0).max() > 1e-4:
                    lines.append(Polyline(points, colour, 5.0 if chosen else 2.5, on_top=chosen))
                markers.append(Marker(trail[-1], colour, 7.0 if chosen else 4.5, on_top=True))
        return Overlay(lines=lines, markers=markers)
