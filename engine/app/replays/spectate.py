"""Watching a Python program play, as `Game.watch` sends it: a level, and then one Command after another."""

import pickle
from collections import deque
from contextlib import suppress
from threading import Thread
from typing import Any, BinaryIO

import pygame

from ...play.level import build_level
from ...saves.replays.recorder import recorded
from ...sim.clock import TICKS_PER_SECOND
from ..input import Shortcut
from ..live import game_hud, hud, prompts
from ..shell.screen import FULL_RATE, Screen, Shell
from ..viewport.viewport import Viewport
from ..widgets import Ui, style
from .watch import WatchScreen

_MOST_BEHIND = 12  # ticks: with more than this waiting, it skips ahead


class SpectateScreen(Screen):
    def __init__(self, app: Shell, stream: BinaryIO) -> None:
        """`stream` is the private pipe from the program that opened this window. Its first message is waited for."""
        super().__init__(app)
        self.frame_rate = FULL_RATE
        self._messages: deque[Any] = deque()
        self._owed = 0.0  # ticks
        self._begin(*pickle.load(stream))
        self._reader = Thread(target=self._read, args=(stream,), daemon=True)
        self._reader.start()

    def _begin(self, source: Any, commands: Any) -> None:
        self.recorder = recorded(build_level(source), commands)
        self.recorder.run.programmed = True
        self.viewport = Viewport(self.app, self.recorder.run.level)
        self.viewport.cut()

    def _read(self, stream: BinaryIO) -> None:
        with suppress(EOFError, pickle.UnpicklingError):  # the program has ended, perhaps in mid-message
            while True:
                self._messages.append(pickle.load(stream))

    def handle(self, event: pygame.Event) -> bool:
        self.viewport.handle(event, self.ui)
        return False

    def shortcut(self, which: Shortcut) -> None:
        self.viewport.shortcut(which)

    def update(self, seconds: float) -> None:
        self.viewport.update(seconds)
        self._owed = min(self._owed + seconds * TICKS_PER_SECOND, _MOST_BEHIND)
        while self._messages and (self._owed >= 1.0 or len(self._messages) > _MOST_BEHIND):
            self._owed = max(self._owed - 1.0, 0.0)
            if isinstance(message := self._messages.popleft(), tuple):
                self._begin(*message)
            else:
                self.viewport.observe(self.recorder.step(message))
        if not self._reader.is_alive() and not self._messages:
            self.app.replace(ended := WatchScreen(self.app, replay := self.recorder.replay()))
            ended.playback.seek(max(replay.ticks - TICKS_PER_SECOND, 0))

    def draw(self, ui: Ui) -> None:
        run, area = self.recorder.run, ui.area.inset(16)
        self.viewport.draw(ui, run.snapshot)
        left = area.columns(3)[0]
        if run.level.file.game:
            game_hud.draw_game(ui, area, left, run.level, run.snapshot)
        else:
            hud.draw_goals(ui, left, run.level, run.snapshot.progress)
            hud.draw_clock(ui, area, run.level, run.clock, way=run.way)
        hud.draw_chip(ui, left, "Your program, live", style.ACCENT, left=True)
        if run.result and run.result.failure:
            prompts.draw_fault(ui, area, run.result.failure)
