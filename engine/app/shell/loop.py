"""The loop: read events, let time pass, draw the top screen."""

import gc
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf
from pathlib import Path

import pygame

from ...errors import InputError, Refusal
from ..input import Context, Nav, Shortcut
from ..input.controls import DRIVING
from ..input.mouse import thinned
from ..sound import Cue
from ..widgets import style
from .crash import report_error
from .quitting import request_quit
from .screen import Screen, Shell

LONGEST_FRAME = 0.1  # seconds. After a longer stall the game falls behind the wall clock rather than leaping

_IDLE_RATE = 60  # looks for events each second, when nothing moves
_HIDDEN_RATE = 10
_KEY_REPEAT = 350, 35  # milliseconds before a held key repeats in a text box, and between its repeats
_STOP_SIGNALS = {"SIGTERM", "SIGHUP", "SIGBREAK"}  # each system has two of them


class App(Shell):
    """The shell, with the loop that runs it."""

    def __init__(self, exact_size: tuple[int, int] | None = None) -> None:
        super().__init__(exact_size)
        self.frames = 0  # drawn so far
        self._laid_out: Screen | None = None
        self._listening: tuple[Screen, Context] | None = None
        self._undrawn = 0.0  # seconds
        self._stopping = False

    def stop_on_signals(self) -> None:
        """A shutdown or a closed terminal ends the loop between two frames, so that `close` can save."""
        for number in signal.Signals:
            if number.name in _STOP_SIGNALS and signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                signal.signal(number, lambda *_: setattr(self, "_stopping", True))

    def run(self, attended: bool = True) -> None:
        """Until the last screen has gone. Unless it is `attended`, nobody is there to read of an error."""
        last = due = time.perf_counter()
        while self.screens and not self._stopping:
            began = time.perf_counter()
            try:
                self.frame(min(began - last, LONGEST_FRAME))
            except Exception as error:
                if not attended:
                    raise
                report_error(self, error)
            if self._has_garbage:
                self._has_garbage = False
                gc.collect()
            last = began
            moving = self.screens and self.screen.frame_rate > _IDLE_RATE
            rate = _HIDDEN_RATE if self.window.hidden else self.window.refresh_rate if moving else _IDLE_RATE
            now = time.perf_counter()
            due = max(due + 1 / rate, now)  # from the last deadline, or each late wake-up would slow the rate
            time.sleep(due - now)

    def close(self) -> None:
        """However the game ends, this is the last try at saving. There is no window left to ask in."""
        self.quit()
        if self.warming:
            self.warming.stop()
        self._keep_window_size(inf)
        lost = self.save_work()
        self.audio.close()
        self.window.close()
        for line in lost:
            with suppress(OSError):  # the terminal may have gone
                print(f"Not saved: {line}", file=sys.stderr)

    def frame(self, seconds: float) -> None:
        """Input is read first and the picture is drawn last, so a key shows in the very next picture."""
        self._read_events(seconds)
        with self._refusals_shown():
            if self.screens:
                self.screen.update(seconds)
            self.audio.update()
            self._keep_window_size(seconds)
            self._undrawn += seconds
            self.storage.update(seconds)
            for problem in self.storage.take_problems():
                self.toast(problem, bad=True)
            if self.toasts.update(seconds):
                self.redraw()
            if self.screens and not self.window.hidden and self._due():
                self._draw()

    @contextmanager
    def _refusals_shown(self) -> Iterator[None]:
        try:
            yield
        except (InputError, Refusal) as error:
            self.refuse(str(error))

    def _keep_window_size(self, seconds: float) -> None:
        if size := self.window.dragged_size(seconds):
            self.settings.window_size = size
            self.apply_settings()

    def _due(self) -> bool:
        frame_rate = self.screen.frame_rate
        return bool(
            self._frames_owed or self.fade.running or frame_rate > _IDLE_RATE or self._undrawn * frame_rate > 0.9
        )

    def _read_events(self, seconds: float) -> None:
        """All of them, every frame. Widgets take one click or step at a time, so they act between two such events."""
        for event in thinned(pygame.event.get()):
            while self.screens and (self.screen.ui.focus.pending.is_decisive or self.screen is not self._laid_out):
                with self._refusals_shown():
                    self._run_widgets(painted=False)
            if not self.screens:
                return
            self._listen()
            with self._refusals_shown():
                self._dispatch(event)
        if self.screens:
            self._listen()
            for nav in self.controls.update(seconds):
                self._act_on(nav)

    def _listen(self) -> None:
        """Tells the controls when the screen, or what its keys are for, has changed."""
        typing = self.screen.ui.editing is not None
        wanted = self.screen, Context.TYPING if typing else self.screen.context
        if wanted != self._listening:
            self._listening = wanted
            self.controls.enter(wanted[1])
            pygame.key.set_repeat(*(_KEY_REPEAT if typing else ()))
            (pygame.key.start_text_input if typing else pygame.key.stop_text_input)()

    def _dispatch(self, event: pygame.Event) -> None:
        self.window.handle(event)
        self.redraw()
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            request_quit(self)
        elif self.screen.ui.compose(event) or self.screen.handle(event):
            return
        elif event.type == pygame.DROPFILE and self.open_file:
            self.open_file(Path(event.file))
        elif self.screens:
            self.screen.ui.feed(event)
            for meaning in self.controls.handle(event):
                self._act_on(meaning)

    def _act_on(self, meaning: Nav | Shortcut) -> None:
        if not self.screens:
            return
        self.redraw()
        if isinstance(meaning, Nav):
            self.screen.ui.focus.pending.nav = meaning
        elif meaning is Shortcut.FULL_SCREEN:
            self.settings.full_screen = not self.settings.full_screen
            self.apply_settings()
        elif meaning is Shortcut.HELP and self.screen.guide_page and "guide" in self.routes:
            self.open("guide", self.screen.guide_page)
        else:
            self.screen.shortcut(meaning)

    def _draw(self) -> None:
        screen = self.screen
        seconds, self._undrawn, self._frames_owed = self._undrawn, 0.0, max(self._frames_owed - 1, 0)
        self._run_widgets(painted=True)
        if screen in self.screens[-1:]:
            self.toasts.draw(screen.ui, 66 if screen.context in DRIVING else 14)  # clear of the keys that drive
            self.fade.draw(self.window.surface, seconds)
            self.window.show()
            self.frames += 1
            if screen.ui.editing:  # an input method puts its candidates beside the caret
                pygame.key.set_text_input_rect([round(pixels / self.window.density) for pixels in screen.ui.caret])

    def _run_widgets(self, painted: bool) -> None:
        """Has the top screen lay its widgets out, and act on what the player has done to them."""
        screen, ui, surface = self.screen, self.screen.ui, self.window.surface
        self._laid_out, focused = screen, ui.focus.key
        ui.begin(surface, style.pixels_per_point(surface.size, self.settings.larger_text), painted)
        try:
            screen.draw(ui)
        finally:
            nav = ui.end(by_keys=screen.context is Context.MENU)
        if ui.accepted or nav is Nav.BACK:
            self.audio.play(Cue.ACCEPT if ui.accepted else Cue.BACK)
        elif focused is not None and ui.focus.key not in (focused, None):
            self.audio.play(Cue.MOVE)
        if ui.focus.key != focused:
            self.redraw()
        if nav and screen in self.screens[-1:]:
            screen.navigate(nav)
