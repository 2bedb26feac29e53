"""What the loop asks of a screen, and the frame that every menu page shares."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from ..input import Context, Nav, Shortcut
from ..widgets import Area, Ui, style
from ..widgets.canvas import Hint

if TYPE_CHECKING:
    from .loop import App

FULL_RATE = 1000.0  # as a `pace`: as often as the display refreshes

_WIDEST_PAGE = 1160  # points


class Screen:
    guide_page = "Playing"  # where the help key opens the guide

    def __init__(self, app: "App") -> None:
        self.app = app
        self.ui = Ui()
        self.context = Context.MENU  # whether keys move the focus or an arm
        self.pace = 0.0  # frames a second; with 0 it is drawn only when something happens

    def enter(self) -> None:
        """It has come to the top, for the first time or again."""

    def close(self) -> None:
        """It has left the stack for good."""

    def handle(self, event: pygame.Event) -> bool:
        """Sees each event first. True keeps it from the controls and the widgets."""
        return False

    def shortcut(self, which: Shortcut) -> None:
        """A key such as restart or camera was pressed."""

    def navigate(self, nav: Nav) -> None:
        """No widget wanted this."""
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
