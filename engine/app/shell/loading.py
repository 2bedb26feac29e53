"""The first screen: it keeps the window alive, and shows how far the compiling has got."""

from collections.abc import Callable

from ...errors import InputError
from ..widgets import Ui, sprites, style
from .screen import Screen, Shell
from .warming import Stage, Warming

_PACE = 20  # frames a second
_WHY = "The physics and the renderer are being compiled for this computer. It happens only once."


class LoadingScreen(Screen):
    def __init__(
        self, app: Shell, then: Callable[[], None], load: Callable[[], object] = lambda: None, stage: Stage = Stage.TOYS
    ) -> None:
        """`load` is called in the background; and then `then`, in the loop, once `stage` is reached."""
        super().__init__(app)
        self.loaded = False
        self._then, self._load = then, load
        self._warming: Warming | None = None
        self._shown, self._stage = 0.0, stage

    def update(self, seconds: float) -> None:
        try:
            self._advance(seconds)
        except InputError as error:  # a passing notice would leave the player here for ever
            raise RuntimeError(f"the game's own files are damaged: {error}") from error

    def _advance(self, seconds: float) -> None:
        if self._warming is None:
            if self.ui.written or self.app.window.hidden:  # the first picture goes up before numba is imported
                self._warming = self.app.warming = Warming(self._load)
        elif self._warming.has_reached(self._stage):
            self.loaded = True
            self._then()
        elif self._warming.compiling:
            self.frame_rate = _PACE
            self._shown += (self._warming.share(self._stage) - self._shown) * min(3 * seconds, 1.0)

    def back(self) -> None:
        """Does nothing, so that a stray Esc cannot cancel the compiling."""

    def draw(self, ui: Ui) -> None:
        ui.backdrop()
        column = ui.area.centred(700, 380)
        ui.sprite(column.cut_top(128, 18), sprites.emblem(round(128 * ui.scale)))
        ui.text(column.cut_top(64, 34), "Elbow Room", style.HUGE, bold=True, align="centre")
        if self._warming and self._warming.compiling:
            ui.progress(column.cut_top(8, 14).centred(440, 8), self._shown)
            ui.text(column.cut_top(20, 18), f"{self._shown:.0%}", 15, style.MUTED, align="centre")
            ui.paragraph(column, _WHY, 15, style.MUTED, align="centre")


class _WaitingScreen(LoadingScreen):
    def __init__(self, app: Shell, stage: Stage, make: Callable[[], Screen]) -> None:
        def go_on() -> None:
            app.pop(fade=False)
            app.push(make())

        super().__init__(app, go_on, stage=stage)
        self._warming, self.frame_rate = app.warming, _PACE

    def update(self, seconds: float) -> None:
        self._advance(seconds)

    def back(self) -> None:
        self.app.pop()


def once_ready(app: Shell, stage: Stage, make: Callable[[], Screen]) -> Screen:
    """The screen that `make` gives; or, early in a first start, a progress bar that gives way to it at that stage."""
    return _WaitingScreen(app, stage, make) if app.warming and not app.warming.has_reached(stage) else make()
