"""Watching a replay: pause, scrub, slow motion, a free camera, and the keys as they were pressed."""

from typing import TYPE_CHECKING

import pygame

from ...control.actions import Action
from ...play.catalogue import entry_for
from ...play.medals import clock_text
from ...play.replay import Replay
from ...sim.clock import TICKS_PER_SECOND
from .. import hud, prompts
from ..input import Nav, Shortcut
from ..kit import Area, Ui, style
from ..playback import Playback
from ..rivals import Rival
from ..screen import FULL_RATE, Screen
from ..viewport import Viewport
from .export import ExportScreen

if TYPE_CHECKING:
    from ..loop import App

SPEEDS = 0.1, 0.25, 0.5, 1.0, 2.0, 4.0

_AFTERGLOW = 3 * TICKS_PER_SECOND  # that the picture keeps moving after the end
_SCRUB = "scrub"
_ALWAYS_SHOWN = (
    Action.FORWARD,
    Action.LEFT,
    Action.BACK,
    Action.RIGHT,
    Action.UP,
    Action.DOWN,
    Action.GRIP,
    Action.THROW,
)


class WatchScreen(Screen):
    def __init__(self, app: "App", replay: Replay) -> None:
        super().__init__(app)
        self.replay, self.viewport = replay, Viewport(app, replay.level)
        self.playback = Playback(self.viewport, replay)
        self.paused, self.speed = False, 1.0
        self._stirred = 0.0  # seconds since the last event, in which the camera may be gliding
        self.ui.focus.key = _SCRUB

    def handle(self, event: pygame.Event) -> bool:
        self._stirred = 0.0
        self.viewport.handle(event, self.ui)
        return False

    def shortcut(self, which: Shortcut) -> None:
        if which is Shortcut.RESTART:
            self.playback.seek(0)
        elif which in (Shortcut.SHOW_ME, Shortcut.PAUSE):
            self.back()
        else:
            self.viewport.shortcut(which)

    def update(self, seconds: float) -> None:
        self._stirred = 0.0 if any(self.app.controls.look) else self._stirred + seconds
        self.viewport.update(seconds)
        running = not self.paused and self.playback.tick < self.replay.ticks + _AFTERGLOW
        if running and not self.ui.focus.dragging:
            self.playback.advance(seconds * self.speed)
        self.pace = FULL_RATE if running or self._stirred < 0.8 else 0.0

    def draw(self, ui: Ui) -> None:
        replay, area, labels = self.replay, ui.area.inset(16), self.app.controls.labels
        summary, tick = replay.summary, min(self.playback.tick, replay.ticks)
        self.playback.draw(ui)
        left, _, right = area.columns(3)
        hud.draw_goals(ui, left, replay.level, replay.snapshot(tick).progress)
        hud.draw_clock(ui, area, replay.level, min(tick, summary.won_at or tick))
        hud.draw_chip(
            ui,
            left,
            "Replay" + "  ·  Program" * (summary.way == "program") + "  ·  Practice" * summary.practice,
            left=True,
        )
        hints = [(labels(Nav.ACCEPT), "Play or pause"), (labels(Shortcut.CAMERA), "Camera"), (labels(Nav.BACK), "Back")]
        prompts.draw_stacked(ui, right, list(hints))
        bar = ui.panel(area.cut_bottom(100).centred(min(area.w, 900), 100), padding=10)
        self._draw_transport(ui, bar.cut_top(36), tick)
        self._draw_choices(ui, bar)
        self._draw_keys(ui, area.cut_bottom(42), replay.held(tick))

    def _draw_transport(self, ui: Ui, row: Area, tick: float) -> None:
        stopped, end = self.paused or self.playback.ended, self.replay.ticks
        toggled = ui.click(button := row.cut_left(52)) or ui.focus.take(_SCRUB, Nav.ACCEPT)
        ui.icon(button, "play" if stopped else "pause")
        step = None if ui.focus.dragging else max(TICKS_PER_SECOND // 4, end // 100)
        wanted = ui.slider(row, "", tick, 0, end, step=step, shown=clock_text(tick), key=_SCRUB)
        if wanted != tick:
            self.playback.seek(wanted)
        if toggled:
            self.paused = not stopped
            if self.playback.ended:
                self.playback.seek(0)

    def _draw_choices(self, ui: Ui, row: Area) -> None:
        names = [f"{speed:g}×" for speed in SPEEDS]
        self.speed = SPEEDS[ui.choice(row.cut_left(220), "Speed", names, SPEEDS.index(self.speed), size=15)]
        race, gif, csv, back = row.columns(4)
        if ui.button(race, "Race it", size=15):
            self._race()
        for cell, suffix in ((gif, ".gif"), (csv, ".csv")):
            if ui.button(cell, f"Export {suffix[1:].upper()}", size=15):
                self.app.push(ExportScreen(self.app, self.replay, suffix))
        if ui.button(back, "Back", size=15):
            self.back()

    def _draw_keys(self, ui: Ui, row: Area, held: Action) -> None:
        """The usual keys stand still and light up; any other appears while it is held."""
        if self.replay.summary.way == "program" and not held:
            return
        label = self.app.controls.bindings.key
        actions = [*_ALWAYS_SHOWN, *(action for action in held if action not in _ALWAYS_SHOWN)]
        labels = [label(action).label for action in actions]
        usual = ui.keycaps_width(labels[: len(_ALWAYS_SHOWN)])
        strip = Area(row.centerx - usual / 2 - 10, row.y, ui.keycaps_width(labels) + 17, row.h)
        ui.box(strip, style.GLASS, 12)
        strip.cut_left(10, 0)
        for action, text in zip(actions, labels, strict=True):
            strip.cut_left(ui.keycaps(strip, [text], style.ACCENT if action in held else style.FAINT), 0)

    def _race(self) -> None:
        from .play import PlayScreen, level_screen  # which imports this screen

        rival = Rival("Replay", self.replay)
        if playing := next((screen for screen in self.app.screens if isinstance(screen, PlayScreen)), None):
            playing.race(rival)
        else:
            self.app.replace(level_screen(self.app, entry_for(self.replay.source), rival=rival))
