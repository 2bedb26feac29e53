"""Drawing in points on a surface of pixels."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal

import pygame

from . import lettering, sprites, style
from .area import Area
from .style import BODY, GAP, TEXT, Colour

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from ...view.camera import Camera

Align = Literal["left", "centre", "right"]
Hint = tuple[Sequence[str], str]  # the labels of some keys, and what they do

CAP = 26  # the height of a key cap

_SHARE_LEFT = {"left": 0.0, "centre": 0.5, "right": 1.0}
_ARROW_KEYS = {"Up": "up", "Down": "down", "Left": "left", "Right": "right"}


class Canvas:
    def __init__(self) -> None:
        self.surface = pygame.Surface((1, 1))
        self.scale = 1.0  # pixels in a point
        self.painted = True  # false while the widgets are only being laid out
        self.written: list[str] = []  # all the text of the last picture, before any of it was cut short
        self._visible = self.surface.get_rect()

    @property
    def area(self) -> Area:
        """The whole window."""
        return Area(0, 0, self.surface.width / self.scale, self.surface.height / self.scale)

    def pixels(self, area: Area) -> pygame.Rect:
        return pygame.Rect([round(value * self.scale) for value in area])

    def project(self, camera: "Camera", places: "ArrayLike") -> "NDArray":
        """(..., 3) places in the world as x and y in points, and a depth, which is positive in front of the eye."""
        return camera.project(places, self.surface.size) / (self.scale, self.scale, 1)

    @contextmanager
    def clipped(self, area: Area) -> Iterator[None]:
        before = self._visible
        self._clip(before.clip(self.pixels(area)))
        try:
            yield
        finally:
            self._clip(before)

    def _clip(self, visible: pygame.Rect) -> None:
        self._visible = visible
        self.surface.set_clip(visible if self.painted else (0, 0, 0, 0))

    def backdrop(self) -> None:
        """Fills the window, behind a menu."""
        self.surface.blit(sprites.wall(self.surface.size, max(round(36 * self.scale), 8)))

    def box(self, area: Area, colour: Colour, radius: float = style.RADIUS, line: float = 0) -> None:
        """A rounded box, or with `line` only a border that thick."""
        rect = self.pixels(area)
        if rect.w > 0 and rect.h > 0:
            border = max(round(line * self.scale), 1) if line else 0
            self.surface.blit(sprites.box(rect.size, colour, round(radius * self.scale), border), rect)

    def face(self, size: float, bold: bool = False, mono: bool = False) -> lettering.Face:
        return lettering.Face(round(size * self.scale), bold, mono)

    def width(self, text: str, size: float = BODY, bold: bool = False, mono: bool = False) -> float:
        return (lettering.width(text, self.face(size, bold, mono)) + 1) / self.scale

    def text(
        self,
        area: Area,
        text: str,
        size: float = BODY,
        colour: Colour = TEXT,
        *,
        bold: bool = False,
        mono: bool = False,
        align: Align = "left",
    ) -> float:
        """One line, half way down `area` and cut short to fit it. Returns its width."""
        if self.painted:
            self.written.append(text)
        face, rect = self.face(size, bold, mono), self.pixels(area)
        line = lettering.render(lettering.fit(text, face, rect.w), face, colour)
        top = round(area.centery * self.scale + face.pixels * lettering.CAPITAL / 2) - round(
            face.pixels * lettering.ASCENT
        )
        self.surface.blit(line, (rect.x + round((rect.w - line.width) * _SHARE_LEFT[align]), top))
        return line.width / self.scale

    def outlined(self, area: Area, text: str, size: float, colour: Colour) -> None:
        """Bold and centred, with a dark edge, so that it can be read over any picture."""
        edge = max(size / 16, 1.5)
        for x, y in ((-1, -1), (1, -1), (-1, 1), (1, 1), (0, 1.6)):
            self.text(area.move(x * edge, y * edge), text, size, style.INK, bold=True, align="centre")
        self.text(area, text, size, colour, bold=True, align="centre")

    def lines(self, text: str, width: float, size: float = BODY, bold: bool = False) -> tuple[str, ...]:
        return lettering.wrap(text, self.face(size, bold), round(width * self.scale))

    def height(self, text: str, width: float, size: float = BODY, bold: bool = False) -> float:
        """Of `text` as a paragraph."""
        return len(self.lines(text, width, size, bold)) * size * style.LEADING

    def paragraph(
        self,
        area: Area,
        text: str,
        size: float = BODY,
        colour: Colour = TEXT,
        *,
        bold: bool = False,
        align: Align = "left",
    ) -> float:
        """Wrapped text from the top of `area`, cut short where it would run out of it. Returns its height."""
        step = size * style.LEADING
        lines, most = list(self.lines(text, area.w, size, bold)), max(int(area.h / step + 0.01), 1)
        if len(lines) > most:
            lines[most - 1 :] = [lines[most - 1] + " …"]
        for index, line in enumerate(lines):
            self.text(Area(area.x, area.y + index * step, area.w, step), line, size, colour, bold=bold, align=align)
        return len(lines) * step

    def sprite(self, area: Area, sprite: pygame.Surface) -> None:
        """Unscaled, in the middle of `area`."""
        self.surface.blit(sprite, sprite.get_rect(center=self.pixels(area).center))

    def icon(self, area: Area, shape: str | sprites.Outline, colour: Colour = TEXT, side: float = 16) -> None:
        """One of `sprites.ICONS`, or any outline."""
        shapes = sprites.ICONS[shape] if isinstance(shape, str) else (shape,)
        self.sprite(area, sprites.icon(shapes, max(round(side * self.scale), 1), colour))

    def medal(self, area: Area, name: str | None, side: float = 24) -> None:
        """With no name, the empty place where one will go."""
        if name:
            self.sprite(area, sprites.medal(name, max(round(side * self.scale), 1)))
        else:
            self.box(area.centred(side, side).inset(1), style.LIT, side, line=2)

    def polyline(self, points: Iterable[Sequence[float]], colour: Colour) -> None:
        """A thin smooth line, for plots."""
        scaled = [(x * self.scale, y * self.scale) for x, y in points]
        if len(scaled) > 1:
            for drop in range(round(1.5 * self.scale) or 1):
                pygame.draw.aalines(self.surface, colour, False, [(x, y + drop) for x, y in scaled])

    def progress(self, area: Area, share: float, colour: Colour = style.ACCENT) -> None:
        self.box(area, style.LIT, area.h)
        if share > 0:
            self.box(Area(area.x, area.y, max(area.w * min(share, 1.0), area.h), area.h), colour, area.h)

    def keycaps_width(self, labels: Sequence[str]) -> float:
        return sum(self._cap_width(label) + 3 for label in labels)

    def keycaps(self, area: Area, labels: Sequence[str], colour: Colour = TEXT) -> float:
        """A row of keys from the left of `area`. Returns its width."""
        row = Area(area.x, area.centery - CAP / 2, area.w, CAP)
        for label in labels:
            cap = row.cut_left(self._cap_width(label), 3)
            self.box(cap, style.mix(colour, style.INK, 0.45), 6)
            top = cap.cut_top(CAP - 3)
            self.box(top, colour, 6)
            if label in _ARROW_KEYS:
                self.icon(top, _ARROW_KEYS[label], style.INK, 13)
            else:
                self.text(top, label, 13, style.INK, bold=True, align="centre")
        return row.x - area.x

    def hints(
        self, area: Area, hints: Sequence[Hint], align: Align = "left", backing: Colour | None = None, lit: str = ""
    ) -> None:
        """Keys and what they do, on one line. Those at the end are left out if there is no room. `lit` names one."""
        spacing, shown, total = 18, [], 0.0
        for labels, words in hints:
            width = self.keycaps_width(labels) + 5 + self.width(words, 15)
            if labels and total + width + spacing <= area.w:
                shown.append((labels, words, width))
                total += width + spacing
        row = Area(area.x + (area.w - total + spacing) * _SHARE_LEFT[align], area.y, total - spacing, area.h)
        if backing and shown:
            self.box(row.inset(-GAP - 4, 0), backing, 12)
        for labels, words, width in shown:
            cell = row.cut_left(width, spacing)
            colour = style.ACCENT if words == lit else TEXT
            cell.cut_left(self.keycaps(cell, labels, colour), 5)
            self.text(cell.inflate(2, 0).move(1, 0), words, 15, colour)

    def _cap_width(self, label: str) -> float:
        return CAP if label in _ARROW_KEYS else max(self.width(label, 13, bold=True) + 14, CAP)
