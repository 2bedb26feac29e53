"""A failure: where it happened, why, and the key that starts again."""

from dataclasses import replace

import numpy as np
import pygame

from ...maths.vector import Vector
from ...play.medals import clock_text
from ...view.flat import circle
from ...view.overlay import Overlay, Polyline
from ...view.theme import CUES, WHITE
from ...words import sentence
from ..input import Shortcut
from ..live import hud
from ..shell.screen import FULL_RATE, Screen, Shell
from ..widgets import Ui, style
from .screen import PlayScreen

_WIDTH = 640  # points
_COASTING, _SLOWED = 1.2, 0.06  # the run goes on this long and this slowly, so that the block stays in the ring
_RING = circle(1.15, 48)[[*range(48), 0]]  # in blocks


class FailureScreen(Screen):
    def __init__(self, app: Shell, play: PlayScreen, cause: str, at: Vector) -> None:
        super().__init__(app)
        self.play, self.cause, self.at = play, f"{sentence(cause)}.", at
        self._age = 0.0
        play.live.command_source.stop()
        orbit = play.live.viewport.orbit
        if not app.settings.reduced_motion:
            orbit.override = orbit.camera.towards(replace(orbit.camera, target=at).zoomed(1.3), 0.7)

    def back(self) -> None:
        self.play.leave()

    def handle(self, event: pygame.Event) -> bool:
        self.play.live.viewport.handle(event, self.ui)
        return False

    def shortcut(self, which: Shortcut) -> None:
        if which in (Shortcut.RESTART, Shortcut.REWIND, Shortcut.SHOW_ME, Shortcut.EDITOR):
            self.play.shortcut(which)

    def update(self, seconds: float) -> None:
        live, self._age = self.play.live, self._age + seconds
        self.frame_rate = FULL_RATE if self._age < 2 * _COASTING or any(self.app.controls.look) else 0.0
        if self._age < _COASTING:
            live.update(seconds * _SLOWED)
        live.viewport.update(seconds)
        self.play.reload_if_saved(seconds)

    def draw(self, ui: Ui) -> None:
        play, live, area, labels = self.play, self.play.live, ui.area.inset(16), self.app.controls.labels
        lens = live.viewport.orbit.camera.lens
        ring = self.at + _RING @ np.array((lens.right, lens.down)) * live.run.sim.size
        lines = [Polyline(ring, WHITE, 10, on_top=True), Polyline(ring, CUES.danger, 6, on_top=True)]
        live.viewport.draw(ui, live.snapshot, Overlay(lines=lines))
        hud.draw_goals(ui, area.columns(3)[0], live.level, live.run.snapshot.progress)
        ui.ignore_hasty_accept(self._age)
        width = min(_WIDTH, area.w)
        words = ui.height(self.cause, width - 40, style.LARGE, bold=True)
        card = area.cut_bottom(words + 128).centred(width, words + 128)
        column = ui.panel(card, style.SHEET, 20)
        ui.box(card, style.BAD, line=3)
        ui.text(column.cut_top(22, 4), f"Failed at {clock_text(live.run.clock)}", 15, style.BAD, bold=True)
        ui.paragraph(column.cut_top(words), self.cause, style.LARGE, bold=True)
        cells = iter(column.cut_bottom(44).columns(3))
        if ui.button(next(cells), "Restart", keys=labels(Shortcut.RESTART)):
            play.restart()
        if self.app.settings.practice:
            if ui.button(next(cells), "Rewind", keys=labels(Shortcut.REWIND)):
                play.rewind()
        elif ui.button(next(cells), "Watch"):
            self.app.open("watch", live.replay())
        if ui.button(next(cells), "Leave"):
            self.back()
