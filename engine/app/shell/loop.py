"""The loop: read events, let time pass, draw the top screen. And the stack of screens that it serves."""

import gc
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

import pygame

from ...errors import InputError, Refusal
from ...saves.records import Records
from ..input import Context, Controls, Nav, Shortcut
from ..menus.guide import GuideScreen
from ..settings import load_settings, save_settings
from ..sound import Audio, Cue
from ..widgets import sprites, style
from ..widgets.fade import Fade
from ..widgets.toasts import Toasts
from .resolution import Resolution
from .screen import Screen
from .trouble import report_error
from .window import Window

LONGEST_FRAME = 0.1  # seconds. After a longer stall the game falls behind the wall clock rather than leaping

_IDLE_RATE = 60  # looks for events each second, when nothing moves
_HIDDEN_RATE = 10
_CLICKS = pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP


class App:
    def __init__(self, exact_size: tuple[int, int] | None = None) -> None:
        self.settings, notice = load_settings()
        self.window = Window(exact_size or self.settings.window_size, exact=exact_size is not None)
        self.window.set_full_screen(self.settings.full_screen and not exact_size)
        self.controls = Controls(self.settings)
        self.audio = Audio(self.settings)
        self.screens: list[Screen] = []
        self.fade, self.toasts = Fade(), Toasts()
        self.home: Callable[[], Screen] | None = None  # makes the title screen, once the game has loaded
        self.open_file: Callable[[Path], None] | None = None  # takes what is dropped on the window
        self.records, self.resolution = Records(), Resolution()
        self.visitors: dict[Path, None] = {}  # levels from outside the user's folder that have been opened
        self.last_played: Path | None = None
        self.frames = 0  # drawn so far
        self._events: deque[pygame.Event] = deque()
        self._listening: tuple[Screen, Context] | None = None
        self._stale = 0  # frames still to draw: a widget's answer shows only in the frame after it
        self._undrawn = 0.0  # seconds
        self._littered = False
        self._size = self._first_size = self.settings.window_size  # a small desktop may have given it less
        self.toast(notice, bad=True)

    @property
    def screen(self) -> Screen:
        return self.screens[-1]

    def push(self, screen: Screen) -> None:
        self.show([*self.screens, screen])

    def replace(self, screen: Screen) -> None:
        self.show([*self.screens[:-1], screen])

    def pop(self, fade: bool = True) -> None:
        self.show(self.screens[:-1], fade)

    def quit(self) -> None:
        self.show([])

    def show(self, screens: list[Screen], fade: bool = True) -> None:
        """Makes `screens` the stack. An empty one ends the loop."""
        self.fade.stop()
        if self.screens and fade and not self.settings.reduced_motion:
            self.fade.start(self.window.surface)
        gone, self.screens = [screen for screen in self.screens if screen not in screens], screens
        for screen in reversed(gone):
            screen.close()
            self._littered |= fade  # never on a restart, which must be instant
        if screens:
            self.screen.enter()
        for problem in self.records.take_problems():
            self.toast(problem, bad=True)
        self.redraw()

    def redraw(self) -> None:
        self._stale = 2

    def toast(self, text: str | None, bad: bool = False) -> None:
        if text:
            self.toasts.add(text, bad)
            self.redraw()

    def apply_settings(self) -> None:
        """Makes the window follow the settings, and saves them."""
        self.window.set_full_screen(self.settings.full_screen)
        if not self.window.full_screen and self.settings.window_size != self._size:
            self.window.native.size = self._size = self.settings.window_size
        self.toast(save_settings(self.settings), bad=True)
        self.redraw()

    def save_window_size(self) -> None:
        if self._size != self._first_size:
            save_settings(self.settings)

    def run(self, attended: bool = True) -> None:
        """Until the last screen has gone. Unless it is `attended`, nobody is there to read of an error."""
        last = time.perf_counter()
        while self.screens:
            began = time.perf_counter()
            try:
                self.frame(min(began - last, LONGEST_FRAME))
            except Exception as error:
                if not attended:
                    raise
                report_error(self, error)
            if self._littered:  # a closed screen's meshes hang on in cycles, which Python would find too rarely
                self._littered = False
                gc.collect()
            last = began
            moving = self.screens and self.screen.pace > _IDLE_RATE
            rate = _HIDDEN_RATE if self.window.hidden else self.window.refresh_rate if moving else _IDLE_RATE
            time.sleep(max(began + 1 / rate - time.perf_counter(), 0.0))

    def close(self) -> None:
        self.quit()
        self.audio.close()
        self.window.close()

    def frame(self, seconds: float) -> None:
        """Input is read first and the picture is drawn last, so a key shows in the very next picture."""
        try:
            self._read_events(seconds)
            if self.screens:
                self.screen.update(seconds)
            self.audio.update()
            self._undrawn += seconds
            if self.toasts.update(seconds):
                self.redraw()
            if self.screens and not self.window.hidden and self._due():
                self._draw()
        except (InputError, Refusal) as error:
            self.audio.play(Cue.DENY)
            self.toast(str(error), bad=True)

    def _due(self) -> bool:
        pace = self.screen.pace
        return bool(self._stale or self.fade.running or pace > _IDLE_RATE or self._undrawn * pace > 0.9)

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
                self._signal(nav)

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
            self.quit()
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
            for signal in self.controls.handle(event):
                self._signal(signal)

    def _signal(self, signal: Nav | Shortcut) -> None:
        if not self.screens:
            return
        self.redraw()
        if isinstance(signal, Nav):
            self.screen.ui.focus.gesture.nav = signal
        elif signal is Shortcut.FULL_SCREEN:
            self.settings.full_screen = not self.settings.full_screen
            self.apply_settings()
        elif signal is Shortcut.HELP and not isinstance(self.screen, GuideScreen):
            self.push(GuideScreen(self, self.screen.guide_page))
        else:
            self.screen.shortcut(signal)

    def _draw(self) -> None:
        screen, ui, surface = self.screen, self.screen.ui, self.window.surface
        seconds, self._undrawn, self._stale = self._undrawn, 0.0, max(self._stale - 1, 0)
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
