"""A puzzle in play. Only a program moves its arms, so with none running it gives way to the macro editor."""

from time import perf_counter

import pygame

from ...macros.cases import Examination, case_count
from ...play.catalogue import Entry
from ...play.level import Level
from ...saves.replays.replay import Replay
from ...sim.command import Command
from ...view.overlay import Overlay
from ...words import sentence
from ..input import Shortcut
from ..input.keys import Key
from ..live import hud, prompts
from ..live.live_run import LiveRun
from ..play.playtest import PlaytestEntry
from ..play.rivals import Rival
from ..play.screen import PlayScreen
from ..shell.screen import FULL_RATE, Shell
from ..widgets import Area, Ui, style

_BUDGET = 0.012  # seconds of each frame, for trying the cases out of sight
_SLICE = 8  # ticks
_FAST, _FAST_KEY = 4.0, Key.named("f")  # as in the editor


class ProgramLiveRun(LiveRun):
    """It takes no notice of the keys, and so makes the very run that `ProgramRun` does."""

    _last: Command

    def command(self) -> Command:
        if self.command_source.script:
            self._last = self.command_source.command()
        return self._last


class PuzzleScreen(PlayScreen):
    way, guide_page = "program", "Factory"

    def __init__(self, app: Shell, entry: Entry, level: Level, rival: Rival | None = None) -> None:
        super().__init__(app, entry, ProgramLiveRun(app, level), None, rival)

    def _begin(self) -> None:
        super()._begin()
        self._examination: Examination | None = None
        self._has_been_edited = self._fast = False

    def handle(self, event: pygame.Event) -> bool:
        self.live.viewport.handle(event, self.ui)
        pressed = event.type == pygame.KEYDOWN and Key.of(event) == _FAST_KEY
        self._fast ^= pressed
        return pressed

    def shortcut(self, which: Shortcut) -> None:
        if which in (Shortcut.EDITOR, Shortcut.MARK, Shortcut.REWIND):
            self.restart()
        elif which.slot is None:
            super().shortcut(which)

    def update(self, seconds: float) -> None:
        self.frame_rate = FULL_RATE
        if not self.live.programs:
            self._edit_or_leave()
            return
        self._examination = examination = self._examination or Examination(self.live.level, self.live.programs[0])
        until = perf_counter() + _BUDGET
        while not examination.done and perf_counter() < until:
            examination.advance(_SLICE)
        if examination.failure:
            self.app.refuse(sentence(examination.failure.words))
            self.restart()
        elif examination.passed:
            self.live.run.cases_won = examination.won
            super().update(seconds * (_FAST if self._fast else 1.0))

    def _edit_or_leave(self) -> None:
        """To come back from the editor with no program running is to leave the puzzle."""
        if not self._has_been_edited:
            self._has_been_edited = True
            self.macros.edit()
        elif isinstance(self.entry, PlaytestEntry):
            self.end_playtest()
        else:
            self.leave_for()

    def finish(self, replay: Replay) -> None:
        self.app.open("puzzle results", self, replay, self.app.records.submit(self.entry, replay))

    def draw(self, ui: Ui) -> None:
        live, area = self.live, ui.area.inset(16)
        ghosts = [self.rival.ghost(live.moment)] if self.rival and live.started else []
        live.viewport.draw(ui, live.snapshot, Overlay(ghosts=ghosts))
        left, _, right = area.columns(3)
        hud.draw_goals(ui, left, live.level, live.run.snapshot.progress)
        self._draw_cases(ui, left)
        self._draw_times(ui, area)
        self.macros.draw(ui, area.inset(left.w * 0.6, 0))
        self._draw_shortcuts(ui, right, {Shortcut.EDITOR: "Edit", Shortcut.PAUSE: "Pause"})
        pace = "Slower" if self._fast else "Faster"
        self._fast ^= bool(prompts.draw_stacked(ui, right, [([_FAST_KEY.label], pace)], [pace]))

    def _draw_cases(self, ui: Ui, corner: Area) -> None:
        if examination := self._examination:
            count = case_count(self.live.level)
            words = f"{examination.won} of {count} cases won" + "  ·  The first is timed" * (count > 1)
            hud.draw_chip(ui, corner, words, style.GOOD if examination.passed else style.TEXT, left=True)
