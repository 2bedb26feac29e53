"""A long job behind a progress bar. It runs in slices between pictures, and can be cancelled at any of them."""

from collections.abc import Callable, Generator
from math import sin
from time import perf_counter
from typing import Any

from ...errors import InputError, Refusal
from ..input import Shortcut
from ..widgets import Ui, style
from .screen import FULL_RATE, Screen, Shell

_SLICE = 0.03  # seconds


class ProgressScreen(Screen):
    def __init__(
        self, app: Shell, title: str, note: str, work: Generator[float | None, None, Any], then: Callable[[Any], None]
    ) -> None:
        """`work` yields its progress from 0 to 1, or None if it cannot tell, and `then` is given what it returns."""
        super().__init__(app)
        self.frame_rate = FULL_RATE
        self.title, self.note, self._work, self._then = title, note, work, then
        self._share: float | None = None

    def shortcut(self, which: Shortcut) -> None:
        if which is Shortcut.RESTART:
            self.back()
            self.app.screen.shortcut(which)

    def close(self) -> None:
        self._work.close()

    def update(self, seconds: float) -> None:
        until = perf_counter() + _SLICE
        try:
            while self.ui.written and perf_counter() < until:  # not before it has been seen: a first step may be long
                self._share = next(self._work)
        except StopIteration as end:
            self.back()
            self._then(end.value)
        except (InputError, Refusal):
            self.back()
            raise

    def draw(self, ui: Ui) -> None:
        ui.backdrop()
        card = ui.panel(ui.area.centred(520, 216), style.PANEL, 24)
        ui.text(card.cut_top(32, 2), self.title, 24, bold=True)
        line = card.cut_top(28, 16)
        if self._share is not None:
            ui.text(line.cut_right(50), f"{self._share:.0%}", align="right")
        ui.text(line, self.note, colour=style.MUTED)
        ui.progress(bar := card.cut_top(10), self._share or 0.0)
        if self._share is None:
            ui.box(bar.centred(80, bar.h).move((bar.w - 80) / 2 * sin(3 * perf_counter()), 0), style.ACCENT, bar.h)
        if ui.button(card.cut_bottom(style.ROW), "Cancel"):
            self.back()
