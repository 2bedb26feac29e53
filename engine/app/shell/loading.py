"""The first screen: it keeps the window alive, and shows how far the compiling has got."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from ...errors import InputError
from ..widgets import Ui, sprites, style
from .screen import Screen
from .warming import Warming

if TYPE_CHECKING:
    from .loop import App

_WHY = "The physics and the renderer are being compiled for this computer. It happens only once."


class LoadingScreen(Screen):
    def __init__(self, app: "App", then: Callable[[], None]) -> None:
        super().__init__(app)
        self.loaded = False
        self._then = then
        self._warming: Warming | None = None
        self._shown = 0.0

    def update(self, seconds: float) -> None:
        try:
            self._advance(seconds)
        except InputError as error:  # a passing notice would leave the player here for ever
            raise RuntimeError(f"the game's own files are damaged: {error}") from error

    def _advance(self, seconds: float) -> None:
        if self._warming is None:
            if self.app.frames or self.app.window.hidden:  # the first picture goes up before numba is imported
                self._warming = Warming(lambda: import_module("..opening", __package__))
        elif self._warming.finished():
            self.loaded = True
            self._then()
        elif self._warming.compiling:
            self.pace = 20
            self._shown += (self._warming.share - self._shown) * min(3 * seconds, 1.0)

    def back(self) -> None:
        """A stray Esc does not throw the compiling away."""

    def close(self) -> None:
        if self._warming:
            self._warming.stop()

    def draw(self, ui: Ui) -> None:
        ui.backdrop()
        column = ui.area.centred(700, 380)
        ui.sprite(column.cut_top(128, 18), sprites.emblem(round(128 * ui.scale)))
        ui.text(column.cut_top(64, 34), "Elbow Room", style.HUGE, bold=True, align="centre")
        if self._warming and self._warming.compiling:
            ui.progress(column.cut_top(8, 14).centred(440, 8), self._shown)
            ui.text(column.cut_top(20, 18), f"{self._shown:.0%}", 15, style.MUTED, align="centre")
            ui.paragraph(column, _WHY, 15, style.MUTED, align="centre")
