"""Watching a replay: pause, scrub, slow motion, a free camera, and the keys as they were pressed."""

import pygame

from ...control.actions import Action
from ...play.fingerprint import RULES
from ...play.medals import clock_text, medal, medals_for
from ...saves.replays.replay import Replay
from ...saves.replays.replay_file import Summary
from ...sim.clock import TICKS_PER_SECOND
from ...words import counted
from ..input import Nav, Shortcut
from ..live import game_hud, hud, prompts
from ..shell.screen import FULL_RATE, Screen, Shell
from ..viewport.playback import Playback
from ..viewport.viewport import Viewport
from ..widgets import Area, Ui, style
from ..widgets.canvas import CAP
from .saving import export_replay

SPEEDS = 0.1, 0.25, 0.5, 1.0, 2.0, 4.0

_RUN_ON = 3 * TICKS_PER_SECOND  # that the picture keeps moving after the end
_SCRUB = "scrub"
_KEYBOARD = {  # columns and rows
    Action.FORWARD: (1, 0),
    Action.LEFT: (0, 1),
    Action.BACK: (1, 1),
    Action.RIGHT: (2, 1),
    Action.UP: (4, 0),
    Action.DOWN: (4, 1),
    Action.GRIP: (0.55, 2),
    Action.THROW: (3.15, 2),
}
_WAYS = {"driven": "Driven by hand", "pair": "Driven by a pair", "program": "Program"}


def way_in_words(summary: Summary) -> str:
    steps = f" of {counted(summary.steps, 'step')}" * (summary.way == "program" and summary.steps > 0)
    return _WAYS[summary.way] + steps + "  ·  Practice" * summary.practice


class WatchScreen(Screen):
    def __init__(self, app: Shell, replay: Replay, name: str = "Replay") -> None:
        super().__init__(app)
        self.name = name
        self.replay, self.viewport = replay, Viewport(app, replay.level)
        self.playback = Playback(self.viewport, replay)
        self.paused, self.speed = False, 1.0
        self._failed_at = replay.ticks if replay.summary.failed_at is None else replay.summary.failed_at
        won_at = replay.summary.won_at
        won = None if won_at is None else medal(medals_for(replay.level.file, replay.summary.way), won_at)
        self._platinum = won if won == "platinum" else None  # which the clock shows only for a run that earns it
        self._since_event = 0.0  # seconds since the last event, in which the camera may be gliding
        self.ui.focus.key = _SCRUB

    def handle(self, event: pygame.Event) -> bool:
        self._since_event = 0.0
        self.viewport.handle(event, self.ui)
        return False

    def shortcut(self, which: Shortcut) -> None:
        if which is Shortcut.RESTART:
            self.playback.seek(0)
        elif which in (Shortcut.SHOW_ME, Shortcut.PAUSE):
            self.back()
        else:
            self.viewport.shortcut(which)

    def navigate(self, nav: Nav) -> None:
        if nav in (Nav.NEXT, Nav.PREVIOUS):
            self.speed = SPEEDS[(SPEEDS.index(self.speed) + (-1 if nav is Nav.NEXT else 1)) % len(SPEEDS)]
        super().navigate(nav)

    def update(self, seconds: float) -> None:
        self._since_event = 0.0 if any(self.app.controls.look) else self._since_event + seconds
        self.viewport.update(seconds)
        running = not self.paused and self.playback.tick < self.replay.ticks + _RUN_ON
        if running and not self.ui.focus.dragging:
            self.playback.advance(seconds * self.speed)
        self.frame_rate = FULL_RATE if running or self._since_event < 0.8 else 0.0

    def draw(self, ui: Ui) -> None:
        replay, area = self.replay, ui.area.inset(16)
        summary, tick = replay.summary, min(self.playback.tick, replay.ticks)
        self.playback.draw(ui)
        left, _, right = area.columns(3)
        if replay.level.file.game:
            game_hud.draw_game(ui, area, left, replay.level, replay.snapshot(tick))
        else:
            hud.draw_goals(ui, left, replay.level, replay.snapshot(tick).progress)
            clock = min(tick, summary.won_at or self._failed_at)
            hud.draw_clock(ui, area, replay.level, clock, held=self._platinum, way=summary.way)
        kind = [self.name, *["Program"] * (summary.way == "program"), *["Practice"] * summary.practice]
        kind += [f"Seed {replay.source.file.seed}"] * bool(replay.source.file.game)
        kind += ["Older rules"] * (summary.rules < RULES)
        hud.draw_chip(ui, left, "  ·  ".join(kind), style.ACCENT, left=True)
        bar = ui.panel(area.cut_bottom(52), padding=8)
        self._draw_transport(ui, bar, tick)
        self._draw_choices(ui, right)
        hints = area.copy().cut_bottom(38).inset(12, 0)
        self._draw_keys(ui, area, replay.held(tick))
        if summary.failed and tick >= self._failed_at:
            prompts.draw_fault(ui, area, summary.failed)
        else:
            self._draw_hints(ui, hints)

    def _draw_transport(self, ui: Ui, row: Area, tick: float) -> None:
        stopped, end = self.paused or self.playback.ended, self.replay.ticks
        toggled = ui.click(button := row.cut_left(52)) or ui.focus.take(_SCRUB, Nav.ACCEPT)
        ui.icon(button, "play" if stopped else "pause")
        names = [f"{speed:g}× speed" for speed in SPEEDS]
        self.speed = SPEEDS[ui.choice(row.cut_right(160), "", names, SPEEDS.index(self.speed), size=15)]
        step = None if ui.focus.dragging else max(TICKS_PER_SECOND // 4, end // 100)
        wanted = ui.slider(row, "", tick, 0, end, step=step, shown=clock_text(tick), key=_SCRUB)
        if wanted != tick:
            self.playback.seek(wanted)
        if toggled:
            self.paused = not stopped
            if self.playback.ended:
                self.playback.seek(0)

    def _draw_hints(self, ui: Ui, row: Area) -> None:
        labels = self.app.controls.labels
        hints = [(labels(Nav.ACCEPT), "Play or pause"), (labels(Nav.LEFT, Nav.RIGHT), "Seek")]
        ui.hints(row, [*hints * (ui.focus.key == _SCRUB), (labels(Nav.NEXT), "Slower")], "right", style.GLASS)

    def _draw_choices(self, ui: Ui, corner: Area) -> None:
        exports = {".gif": "GIF", ".csv": "CSV"} | ({".toml": "program"} if self.replay.programs else {})
        count, labels = 3 + len(exports), self.app.controls.labels
        column = ui.panel(corner.cut_right(176).cut_top(40 * count + 12), padding=8)
        rows = iter([column.cut_top(36, 4) for _ in range(count)])
        if ui.button(next(rows), "Race it", size=15, align="left"):
            self.back()
            self.app.open("race", self.replay, self.name)
        if ui.button(next(rows), "Camera", size=15, keys=labels(Shortcut.CAMERA)):
            self.viewport.shortcut(Shortcut.CAMERA)
        for suffix, name in exports.items():
            if ui.button(next(rows), f"Export {name}", size=15, align="left"):
                export_replay(self.app, self.replay, suffix)
        if ui.button(next(rows), "Back", size=15, keys=labels(Nav.BACK)):
            self.back()

    def _draw_keys(self, ui: Ui, area: Area, held: Action) -> None:
        """The usual keys lie as on a keyboard and light up; any other appears above them while it is held."""
        if self.replay.summary.way == "program" and not held:
            return
        others = [action for action in held if action not in _KEYBOARD]
        card = area.cut_bottom(104 + 29 * bool(others)).cut_left(168)
        inside = ui.panel(card, padding=10)

        def cap(action: Action, x: float, y: float) -> float:
            label = self.app.controls.bindings.key(action).label
            place = Area(inside.x + x, inside.bottom - 84 + y, inside.w, CAP)
            return ui.keycaps(place, [label], style.ACCENT if action in held else style.FAINT)

        with ui.clipped(inside):
            for action, (column, row) in _KEYBOARD.items():
                cap(action, 29 * column, 29 * row)
            x = 0.0
            for action in others:
                x += cap(action, x, -29)
