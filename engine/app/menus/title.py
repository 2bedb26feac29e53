"""The title: the menu, over the levels' proofs playing one after another."""

from itertools import chain, cycle, zip_longest
from math import sin

import pygame

from ...errors import InputError
from ...play.catalogue import sets
from ...play.level import build_level
from ...saves.replays.recorder import recorded
from ...saves.replays.replay import read_replay
from ...sim.clock import TICKS_PER_SECOND
from ..input import Nav, Shortcut
from ..shell.quitting import request_quit
from ..shell.screen import Screen, Shell
from ..viewport.playback import Playback
from ..viewport.viewport import Viewport
from ..widgets import Area, Ui, sprites, style
from .levels import first_unbeaten

ENTRIES = "Levels", "Arcade", "Workshop", "Replays", "Settings"  # in lower case, each is a route

_WIDTH = 340  # points
_PACE = 30  # frames a second
_LINGER = 2 * TICKS_PER_SECOND  # after a proof ends
_IDLE_AFTER = 30.0  # seconds without an event, after which the proofs stop until the next


class TitleScreen(Screen):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        by_place = zip_longest(*(level_set.levels for level_set in sets()))  # so that each proof shows another arm
        self._levels = cycle(filter(None, chain(*by_place)))
        self._playback = self._next_proof()
        self._idle = self._age = 0.0

    def enter(self) -> None:
        self._next, self._idle = first_unbeaten(self.app), 0.0

    def back(self) -> None:
        self.ui.focus.key = "quit"

    def handle(self, event: pygame.Event) -> bool:
        self._idle = _IDLE_AFTER if event.type == pygame.WINDOWFOCUSLOST else 0.0
        return False

    def update(self, seconds: float) -> None:
        self._idle += seconds
        playback = self._playback
        if playback.tick > playback.replay.ticks + _LINGER:
            self._playback = self._next_proof()
            self.app.fade.start(self.app.window.surface)
        elif self._idle < _IDLE_AFTER and not self.app.settings.reduced_motion and not self.app.window.hidden:
            self.frame_rate, before, self._age = _PACE, self._age, self._age + seconds
            playback.advance(seconds)
            playback.viewport.orbit.turn(0.22 * (sin(0.3 * self._age) - sin(0.3 * before)), 0.0)
        else:
            self.frame_rate = 0.0

    def draw(self, ui: Ui) -> None:
        app, area = self.app, ui.area.inset(16)
        self._playback.viewport.orbit.covered = (_WIDTH + 16) / ui.area.w
        self._playback.viewport.settle()
        self._playback.draw(ui)
        self._draw_caption(ui, area.copy().cut_bottom(32))
        height = 290 + 48 * len(ENTRIES) + 34
        column = ui.panel(area.cut_left(_WIDTH).centred(_WIDTH, height), style.SHEET, 24)
        self._draw_name(ui, column.cut_top(104, 20))
        if ui.button(column.cut_top(56), "Play", note=self._next.name if self._next else "", size=22, align="left"):
            menu = app.make("levels")
            app.show([self, menu, app.make("level", self._next)] if self._next else [self, menu])
        for name in ENTRIES:
            if ui.button(column.cut_top(42, 6), name, align="left"):
                app.open(name.lower())
        if ui.button(column.cut_top(42, 14), "Quit", align="left", key="quit"):
            request_quit(app)
        labels = app.controls.labels
        ui.hints(column, [(labels(Nav.UP, Nav.DOWN), "Move"), (labels(Nav.ACCEPT), "Choose")])
        corner = ui.panel(area.cut_top(42).cut_right(132), padding=0)
        if ui.button(corner, "Guide", keys=labels(Shortcut.HELP)):
            app.open("guide")

    def _next_proof(self) -> Playback:
        """A level whose proof cannot be read is shown standing still."""
        entry = next(self._levels)
        try:
            replay = read_replay(entry.path.with_suffix(".replay"))
        except InputError:
            replay = recorded(build_level(entry.source), ()).replay()
        return Playback(Viewport(self.app, replay.level), replay, audible=False)

    def _draw_name(self, ui: Ui, area: Area) -> None:
        ui.sprite(area.cut_left(96, 16), sprites.emblem(round(96 * ui.scale)))
        ui.text(area.cut_top(52, 0), "Elbow", style.HUGE, bold=True)
        ui.text(area, "Room", style.HUGE, style.ACCENT, bold=True)

    def _draw_caption(self, ui: Ui, row: Area) -> None:
        source = self._playback.replay.source
        words = f"{source.file.name}  ·  {source.arms[0].name}"
        chip = row.cut_right(ui.width(words, 15) + 28)
        ui.box(chip, style.GLASS, 16)
        ui.text(chip, words, 15, align="centre")
