"""The Lab's extra widgets: numbers to type or drag, readouts, and smooth lines."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from math import isfinite, isnan

import pygame
from pygame import Vector2

from ..widgets import Area, Ui, style
from ..widgets.editing import Editing
from ..widgets.style import Colour

SIZE, FINE, ROW = 14, 13, 28  # of type, of small type, and of a row of widgets
LARGE = 20  # of type that is to be read across a room
WELL = (0, 0, 0, 70)  # behind a plot or a map
GRID = (52, 60, 88)
ORANGE, VIOLET = (255, 150, 70), (196, 160, 255)
AXES = (255, 112, 112), (104, 222, 132), (112, 170, 255)
SERIES = style.ACCENT, style.COOL, style.GOOD, style.BAD, VIOLET, style.TEXT, ORANGE, (90, 226, 226), (255, 150, 220)

_DRAG_STEP = 4  # points that the mouse may move in a click, and for each step of a drag

Point = Sequence[float]


def figure(value: float, digits: str = ".1f") -> str:
    return f"{value:z{digits}}".replace("-", "−") if isfinite(value) else "∞" if value > 0 else "−∞"


class LabUi(Ui):
    def __init__(self) -> None:
        super().__init__()
        self.mistyped = ""  # what was typed in place of a number, until the screen has said so
        self._scrub: tuple[float, float] | None = None  # the pointer's x and the value, as the button went down
        self._scrubbed = False

    def heading(self, area: Area, text: str, note: str = "", size: float = SIZE) -> None:
        """Draws a heading, and cuts its line off the top of `area`."""
        row = area.cut_top(size + 8, 2).move(0, 2)
        row.cut_left(self.text(row, text, size, bold=True))
        self.text(row, note, FINE, style.MUTED, align="right")

    def note(self, area: Area, text: str, colour: Colour = style.MUTED, lines: int = 0, size: float = FINE) -> None:
        """Cuts a paragraph off the top of `area`. With `lines`, it takes that many whatever it says."""
        height = lines * size * style.LEADING or self.height(text, area.w, size)
        self.paragraph(area.cut_top(height, 6), text, size, colour)

    def notice(self, area: Area, text: str, bad: bool) -> None:
        """A card in the middle of the bottom of `area`."""
        width = min(self.width(text, SIZE + 1) + 2, area.w - 56)
        height = min(self.height(text, width, SIZE + 1), area.h / 2) + 16
        card = area.cut_bottom(height).centred(width + 28 + 24 * bad, height)
        self.box(card, style.mix(style.BAD, style.TEXT, 0.35) if bad else style.TEXT, 12)
        inside = card.inset(14, 8)
        if bad:
            self.icon(inside.cut_left(16), "warning", style.INK)
        self.paragraph(inside, text, SIZE + 1, style.INK)

    def chip(self, at: Point, text: str, colour: Colour = style.TEXT) -> None:
        """A label beside a point, if it is in the window."""
        chip = Area(at[0] + 7, at[1] - 26, self.width(text, SIZE + 2, bold=True) + 12, 23)
        if self.area.contains(chip):
            self.box(chip, (*style.INK, 190), 11)
            self.text(chip, text, SIZE + 2, colour, bold=True, align="centre")

    def readouts(self, area: Area, values: dict[str, str], size: float = SIZE + 1) -> None:
        """Cuts a row of labelled figures off the top of `area`."""
        row = area.cut_top(size + 29, 6)
        self.box(row, WELL, 8)
        for cell, (label, value) in zip(row.inset(4).columns(len(values), 0), values.items(), strict=True):
            self.text(cell.cut_top(17, 0), label, FINE, style.MUTED, align="centre")
            self.text(cell, value, size, bold=True, align="centre")

    def number(
        self,
        area: Area,
        value: float,
        key: Hashable,
        step: float = 1.0,
        digits: str = ".1f",
        colour: Colour = style.TEXT,
    ) -> float:
        """A number in a box: click it to type, or drag it sideways. NaN is an empty box."""
        before = "" if isnan(value) else f"{value:z{digits}}"
        if self.editing and self.editing.key == key:
            typed = self.entry(area, before, longest=12, size=SIZE, key=key)
            return value if typed == before else self._read(typed, value)
        pending, x = self.focus.pending, self.focus.pointer[0]
        _, touch, inside = self._field(area, key)
        self.text(
            inside.inflate(8, 0).move(-2, 0), figure(value, digits) if before else "", SIZE, colour, align="right"
        )
        if touch.held and pending.pressed:
            self._scrub, self._scrubbed = (x, value if before else 0.0), False
        if touch.held and self._scrub and (self._scrubbed or abs(x - self._scrub[0]) > _DRAG_STEP):
            self._scrubbed = True
            return (round(self._scrub[1] / step) + round((x - self._scrub[0]) / _DRAG_STEP)) * step
        if touch.chosen:
            self.editing = Editing(key, before, 12)
        return value

    def stroke(self, points: Sequence[Point], colour: Colour, width: float) -> None:
        """A thick smooth line with round joins."""
        places, half = [Vector2(point[0], point[1]) * self.scale for point in points], width * self.scale / 2
        for start, end in pairwise(places):
            if (along := end - start).length_squared() > 1:
                out = along.normalize().rotate(90) * max(half - 0.5, 0.4)
                corners = start + out, end + out, end - out, start - out
                pygame.draw.aalines(self.surface, colour, True, corners)
                pygame.draw.polygon(self.surface, colour, corners)
        for point in points:
            self.dot(point, colour, width / 2)

    def dashes(self, points: Sequence[Point], colour: Colour) -> None:
        """A dashed line."""
        for index in range(0, len(points) - 1, 2):
            self.polyline(points[index : index + 2], colour)

    def dot(self, at: Point, colour: Colour, radius: float, line: float = 0) -> None:
        self.box(Area(at[0] - radius, at[1] - radius, 2 * radius, 2 * radius), colour, radius, line)

    def rule(self, start: Point, end: Point, colour: Colour = GRID) -> None:
        pygame.draw.line(self.surface, colour, Vector2(*start) * self.scale, Vector2(*end) * self.scale)

    def legend(self, row: Area, entries: Mapping[str, Colour]) -> None:
        """Draws the entries from the right of `row`."""
        for label, colour in reversed(list(entries.items())):
            self.text(row.cut_right(self.width(label, FINE) + 1, 3), label, FINE, style.MUTED)
            self.dot(row.cut_right(8, 9).center, colour, 4)

    def _read(self, typed: str, value: float) -> float:
        try:
            if abs(number := float(typed.replace("−", "-").replace(",", "."))) < 1e9:
                return number
        except ValueError:
            pass
        self.mistyped = typed
        return value
