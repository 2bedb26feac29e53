"""Small charts."""

from collections.abc import Mapping, Sequence
from math import ceil, floor, log10
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..widgets import Area, style
from ..widgets.style import Colour
from .widgets import FINE, WELL, LabUi, figure

_TICK = 12  # the size of an axis's numbers


class Axis(NamedTuple):
    low: float
    high: float
    log: bool = False
    label: str = ""

    @classmethod
    def round(cls, values: ArrayLike, label: str = "") -> "Axis":
        """An axis that holds zero and all of `values`."""
        low, high = min(float(np.min(values)), 0.0), max(float(np.max(values)), 0.0)
        margin = 0.08 * (high - low) or 1.0
        return cls(low - margin * (low < 0), high + margin, label=label)

    def share(self, values: ArrayLike) -> np.ndarray:
        """From 0 at the low end to 1 at the high end, and no further than a little beyond them."""
        values = np.asarray(values, float)
        if self.log:
            return (np.log10(np.maximum(values, 1e-30) / self.low) / log10(self.high / self.low)).clip(0.0, 1.05)
        return ((values - self.low) / (self.high - self.low)).clip(-0.05, 1.05)

    def ticks(self, most: int) -> list[float]:
        if self.log:
            powers = range(ceil(log10(self.low) - 1e-9), floor(log10(self.high) + 1e-9) + 1)
            return [10.0**power for power in powers[:: ceil(len(powers) / most) or 1]]
        least = (self.high - self.low) / most
        step = next(step for times in (1, 2, 5, 10) if (step := times * 10.0 ** floor(log10(least))) >= least)
        return [index * step for index in range(ceil(self.low / step), floor(self.high / step) + 1)]


class Plot:
    """A chart. The constructor draws its frame and axes, and the methods draw data in it."""

    def __init__(self, ui: LabUi, area: Area, title: str, x: Axis, y: Axis, legend: Mapping[str, Colour] | None = None):
        self.ui, self.x, self.y = ui, x, y
        ui.box(area, WELL, 8)
        inside = area.inset(8, 4)
        top = inside.cut_top(20, 5)
        ui.text(top, title, FINE, bold=True)
        ui.legend(top, legend or {})
        bottom = inside.cut_bottom(16, 1)
        rises = {tick: figure(tick, ".3g" if tick < 1000 else ".0f") for tick in y.ticks(max(int(inside.h / 16), 2))}
        left = inside.cut_left(max((ui.width(text, _TICK) for text in rises.values()), default=0), 4)
        self.area = inside
        for height, text in zip(self._places(x.low, list(rises))[:, 1].tolist(), rises.values(), strict=True):
            ui.rule((inside.left, height), (inside.right, height))
            ui.text(Area(left.x, height - 8, left.w + 1, 16), text, _TICK, style.MUTED, align="right")
        end = bottom.right - ui.text(bottom, x.label, _TICK, style.TEXT, align="right")
        runs = x.ticks(max(int(inside.w / 36), 2))
        for across, tick in zip(self._places(runs, y.low)[:, 0].tolist(), runs, strict=True):
            ui.rule((across, inside.top), (across, inside.bottom))
            width = ui.width(text := figure(tick, "g"), _TICK) + 1
            place = Area(max(across - width / 2, inside.left - 2), bottom.y, width, bottom.h)
            if place.right + 4 < end:
                ui.text(place, text, _TICK, style.MUTED)

    def line(self, xs: ArrayLike, ys: ArrayLike, colour: Colour, dashed: bool = False) -> None:
        with self.ui.clipped(self.area.inset(-1)):
            (self.ui.dashes if dashed else self.ui.polyline)(self._places(xs, ys).tolist(), colour)

    def dots(self, xs: ArrayLike, ys: ArrayLike, colours: Sequence[Colour], radius: float = 4) -> None:
        for index, place in enumerate(self._places(xs, ys).tolist()):
            self.ui.dot(place, colours[index % len(colours)], radius)

    def cursor(self, x: float) -> None:
        across = self._places([x], self.y.low)[0, 0]
        self.ui.rule((across, self.area.top), (across, self.area.bottom), style.TEXT)

    def _places(self, xs: ArrayLike, ys: ArrayLike) -> np.ndarray:
        area = self.area
        across, up = area.left + self.x.share(xs) * area.w, area.bottom - self.y.share(ys) * area.h
        places = np.empty((across.size if across.ndim else up.size, 2))
        places[:, 0], places[:, 1] = across, up
        return places
