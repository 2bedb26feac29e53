"""Screens, and the shell that holds a stack of them. Each refers to the other, so they share a file."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pygame

from ...saves.records import Records
from ...saves.storage import Storage
from ..input import Context, Controls, Nav, Shortcut
from ..settings import settings_file
from ..sound import Audio, Cue
from ..widgets import Area, Ui, style
from ..widgets.canvas import Hint
from ..widgets.fade import Fade
from ..widgets.toasts import Toasts
from .resolution import Resolution
from .warming import Warming
from .window import Window

FULL_RATE = 1000.0  # as a `frame_rate`: as often as the display refreshes

_WIDEST_PAGE = 1160  # points


class Shell:
    """What all screens share: the window, the controls, the sound, the player's data, and the stack itself."""

    def __init__(self, exact_size: tuple[int, int] | None = None) -> None:
        self.storage = Storage()
        self._settings_file = settings_file(self.storage)
        self.settings = self._settings_file.value
        self.window = Window(exact_size or self.settings.window_size, exact=exact_size is not None)
        self.window.set_full_screen(self.settings.full_screen and not exact_size)
        self.controls = Controls(self.settings.keys, self.settings.buttons, self.settings.shared_keys)
        self.audio = Audio(self.settings)
        self.screens: list[Screen] = []
        self.routes: dict[str, Callable[..., Screen]] = {}  # makers of screens, by name: see app/routes.py
        self.open_file: Callable[[Path], None] | None = None  # takes what is dropped on the window
        self.fade, self.toasts = Fade(), Toasts()
        self.records, self.resolution = Records(self.storage), Resolution()
        self.outside_levels: dict[Path, None] = {}  # levels from outside the user's folder that have been opened
        self.warming: Warming | None = None  # of the kernels, which may go on behind the first screens
        self.last_played: Path | None = None
        self.arm: str | None = None  # that the level menu plays with, in place of each level's own
        self._frames_owed = 0
        self._has_garbage = False  # a closed screen's meshes hang on in cycles, which Python would find too rarely

    @property
    def screen(self) -> "Screen":
        return self.screens[-1]

    def make(self, name: str, *arguments: object) -> "Screen":
        return self.routes[name](self, *arguments)

    def open(self, name: str, *arguments: object) -> None:
        """Puts the screen of that name on top. A route may give one that is open already."""
        if (screen := self.make(name, *arguments)) not in self.screens:
            self.push(screen)

    def push(self, screen: "Screen") -> None:
        self.show([*self.screens, screen])

    def replace(self, screen: "Screen") -> None:
        self.show([*self.screens[:-1], screen])

    def pop(self, fade: bool = True) -> None:
        self.show(self.screens[:-1], fade)

    def quit(self) -> None:
        """At once. A player's wish to quit goes through `request_quit`, which first saves their work."""
        self.show([])

    def show(self, screens: list["Screen"], fade: bool = True) -> None:
        """Makes `screens` the stack. An empty one ends the loop."""
        self.fade.stop()
        if self.screens and fade and not self.settings.reduced_motion:
            self.fade.start(self.window.surface)
        gone, self.screens = [screen for screen in self.screens if screen not in screens], screens
        for screen in reversed(gone):
            screen.close()
            self._has_garbage |= fade  # never on a restart, which must be instant
        if screens:
            self.screen.enter()
        self.redraw()

    def redraw(self) -> None:
        self._frames_owed = 2  # a widget's answer shows only in the frame after it

    def toast(self, text: str | None, bad: bool = False) -> None:
        if text:
            self.toasts.add(text, bad)
            self.redraw()

    def refuse(self, why: str) -> None:
        """Says, and sounds, that something cannot be done."""
        self.audio.play(Cue.DENY)
        self.toast(why, bad=True)

    def save_work(self) -> list[str]:
        """Writes all that is waiting. Returns, in words, what quitting now would lose."""
        self.storage.retry()
        return self.storage.unsaved

    def apply_settings(self) -> None:
        """Makes the window follow the settings, and saves them."""
        self.window.set_full_screen(self.settings.full_screen)
        self.window.set_size(self.settings.window_size)
        self._settings_file.save()
        self.redraw()


class Screen:
    """One state of the game. `draw` both lays the widgets out and acts on them."""

    guide_page: str | None = "Playing"  # where the help key opens the guide

    def __init__(self, app: Shell) -> None:
        self.app = app
        self.ui = Ui()
        self.context = Context.MENU  # whether keys move the focus or an arm
        self.frame_rate = 0.0  # frames a second; with 0 it is drawn only when something happens

    def enter(self) -> None:
        """Called as it comes to the top of the stack, for the first time or again."""

    def close(self) -> None:
        """Called as it leaves the stack for good."""

    def handle(self, event: pygame.Event) -> bool:
        """Sees each event first. True keeps it from the controls and the widgets."""
        return False

    def shortcut(self, which: Shortcut) -> None:
        """A key such as restart or camera was pressed."""

    def navigate(self, nav: Nav) -> None:
        """Takes a menu key that no widget wanted."""
        if nav is Nav.BACK:
            self.back()

    def back(self) -> None:
        self.app.pop()

    def update(self, seconds: float) -> None:
        """Time has passed. Called for the top screen only, whether or not it is then drawn."""

    def draw(self, ui: Ui) -> None:
        raise NotImplementedError

    def rescue(self) -> Path | None:
        """After an unexpected error: saves what the player would lose, and returns where."""
        return None

    def page(self, title: str, hints: Sequence[Hint] = (), note: str = "", width: float = _WIDEST_PAGE) -> Area:
        """Draws a menu's backdrop, title, way back and keys, and returns the area between them."""
        ui = self.ui
        ui.backdrop()
        body = ui.area.centred(min(ui.area.w - 2 * style.MARGIN, width), ui.area.h - 32)
        header = body.cut_top(56, 12)
        if ui.click(arrow := header.cut_left(36, 10).centred(36, 36)):
            self.back()
        ui.icon(arrow, "previous", style.MUTED)
        header.cut_left(ui.text(header, title, style.HEADING, bold=True), 20)
        ui.text(header, note, colour=style.MUTED, align="right")
        ui.hints(body.cut_bottom(32, 12), [*self.page_hints(), *hints])
        return body

    def page_hints(self) -> list[Hint]:
        return [(self.app.controls.labels(Nav.ACCEPT), "Choose"), (self.app.controls.labels(Nav.BACK), "Back")]
