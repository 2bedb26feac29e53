"""The loop: read events, let time pass, draw the top screen."""

import gc
import signal
import sys
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

import pygame

from ...errors import InputError, Refusal
from ..input import Context, Nav, Shortcut
from ..sound import Cue
from ..widgets import sprites, style
from .quitting import request_quit
from .screen import Screen, Shell
from .trouble import report_error

LONGEST_FRAME = 0.1  # seconds. After a longer stall the game falls behind the wall clock rather than leaping
SAVE_INTERVAL = 5.0  # seconds between tries at what could not be saved

_IDLE_RATE = 60  # looks for events each second, when nothing moves
_HIDDEN_RATE = 10
_CLICKS = pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP
_STOP_SIGNALS = {"SIGTERM", "SIGHUP", "SIGBREAK"}  # each system has two of them


class App(Shell):
    """The shell, with the loop that runs it."""

    def __init__(self, exact_size: tuple[int, int] | None = None) -> None:
        super().__init__(exact_size)
        self.frames = 0  # drawn so far
        self._events: deque[pygame.Event] = deque()
        self._listening: tuple[Screen, Context] | None = None
        self._undrawn = self._since_saving = 0.0  # seconds
        self._stopping = False

    def stop_on_signals(self) -> None:
        """A shutdown or a closed terminal ends the loop between two frames, so that `close` can save."""
        for number in signal.Signals:
            if number.name in _STOP_SIGNALS and signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                signal.signal(number, lambda *_: setattr(self, "_stopping", True))

    def run(self, attended: bool = True) -> None:
        """Until the last screen has gone. Unless it is `attended`, nobody is there to read of an error."""
        last = time.perf_counter()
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
            moving = self.screens and self.screen.pace > _IDLE_RATE
            rate = _HIDDEN_RATE if self.window.hidden else self.window.refresh_rate if moving else _IDLE_RATE
            time.sleep(max(began + 1 / rate - time.perf_counter(), 0.0))

    def close(self) -> None:
        """However the game ends, this is the last try at saving. There is no window left to ask in."""
        self.quit()
        lost = self.save_work()
        self.audio.close()
        self.window.close()
        for line in lost:
            with suppress(OSError):  # the terminal may have gone
                print(f"Not saved: {line}", file=sys.stderr)

    def frame(self, seconds: float) -> None:
        """Input is read first and the picture is drawn last, so a key shows in the very next picture."""
        try:
            self._read_events(seconds)
            if self.screens:
                self.screen.update(seconds)
            self.audio.update()
            self._undrawn += seconds
            self._since_saving += seconds
            if self._since_saving >= SAVE_INTERVAL:
                self._since_saving = 0.0
                self.save_work()
            if self.toasts.update(seconds):
                self.redraw()
            if self.screens and not self.window.hidden and self._due():
                self._draw()
        except (InputError, Refusal) as error:
            self.audio.play(Cue.DENY)
            self.toast(str(error), bad=True)

    def _due(self) -> bool:
        pace = self.screen.pace
        return bool(self._frames_owed or self.fade.running or pace > _IDLE_RATE or self._undrawn * pace > 0.9)

    def _read_events(self, seconds: float) -> None:
        """Widgets take one click or step a frame, so any more wait for the next."""
        self._events += pygame.event.get()
        while self._events and self.screens:
            screen, event = self.screen, self._events.popleft()
            self._listen()
            self._dispatch(event)
            if screen.ui.focus.gesture.nav or event.type in _CLICKS or screen not in self.screens[-1:]:
                break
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
            pygame.key.set_repeat(*((350, 35) if typing else ()))
            (pygame.key.start_text_input if typing else pygame.key.stop_text_input)()

    def _dispatch(self, event: pygame.Event) -> None:
        self.window.handle(event)
        self.redraw()
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            request_quit(self)
        elif event.type == pygame.WINDOWSIZECHANGED:
            sprites.box.cache_clear()  # dragging a large window's corner would fill it with large boxes
            if not self.window.full_screen:
                self.settings.window_size = self._size = self.window.native.size
        elif self.screen.handle(event):
            pass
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
            self.screen.ui.focus.gesture.nav = meaning
        elif meaning is Shortcut.FULL_SCREEN:
            self.settings.full_screen = not self.settings.full_screen
            self.apply_settings()
        elif meaning is Shortcut.HELP and self.screen.guide_page and "guide" in self.routes:
            self.open("guide", self.screen.guide_page)
        else:
            self.screen.shortcut(meaning)

    def _draw(self) -> None:
        screen, ui, surface = self.screen, self.screen.ui, self.window.surface
        seconds, self._undrawn, self._frames_owed = self._undrawn, 0.0, max(self._frames_owed - 1, 0)
        focused = ui.focus.key
        ui.begin(surface, style.pixels_per_point(surface.size, self.settings.larger_text))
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
        if screen in self.screens[-1:]:
            self.toasts.draw(ui, 66 if screen.context is Context.PLAY else 14)  # clear of the keys that drive
            self.fade.draw(surface, seconds)
            self.window.show()
            self.frames += 1
