"""The widgets. Each draws itself and returns its answer; it is known from frame to frame by its order, or its `key`."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from math import ceil
from typing import TypeVar

import pygame

from ..input import Nav
from . import bidi, style
from .area import Area
from .canvas import Align, Canvas
from .editing import Editing
from .focus import Focus, Touch
from .style import ACCENT, BODY, FAINT, GAP, INK, LIT, MUTED, RAISED, TEXT

Item = TypeVar("Item")

_WHEEL_STEP = 60  # points
_SCROLL_BAR = 14
_GRACE = 0.4  # seconds


class Ui(Canvas):
    """One screen's widgets, with what they remember: the focus, and how far each list is scrolled."""

    def __init__(self) -> None:
        super().__init__()
        self.focus = Focus()
        self.editing: Editing | None = None
        self.caret = pygame.Rect()  # of the text being typed, in pixels
        self.scrolls: dict[str, float] = {}  # in points, by the name of the list
        self.accepted = False  # a widget was used in this frame
        self._panels: list[Area] = []
        self._scope: tuple[str, int] = ("", 0)  # the list and the row being drawn
        self._counts: dict[tuple[str, int], int] = {}
        self._grip: tuple[str, float] | None = None  # the scroll bar being dragged, and where by

    def begin(self, surface: pygame.Surface, scale: float, painted: bool = True) -> None:
        self.surface, self.scale, self.painted, self.accepted = surface, scale, painted, False
        self._panels, self._counts = [], {}
        if painted:
            self.written = []
        self._clip(surface.get_rect())
        self.focus.begin()

    def end(self, by_keys: bool) -> Nav | None:
        """Returns a Nav that no widget wanted."""
        self.surface.set_clip(None)
        if self.focus.pending.released:
            self._grip = None
        if self.editing and self.editing.key not in self.focus.places:
            self.editing = None
        return self.focus.end(by_keys)

    def ignore_hasty_accept(self, age: float) -> None:
        """On a screen that has just come up unasked, `age` seconds ago, Space or Enter was meant for the one before."""
        if age < _GRACE and self.focus.pending.nav is Nav.ACCEPT:
            self.focus.pending.nav = None

    def point_at(self, pixel: tuple[float, float]) -> None:
        self.focus.pointer = pixel[0] / self.scale, pixel[1] / self.scale

    def feed(self, event: pygame.Event) -> None:
        """Takes note of the mouse, whose `pos` is in pixels, and of typing."""
        pending = self.focus.pending
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.point_at(event.pos)
            pending.moved = True
            pending.pressed |= event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
            pending.released |= event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT
        elif event.type == pygame.MOUSEWHEEL:
            pending.wheel += event.y
        elif self.editing and event.type in (pygame.KEYDOWN, pygame.TEXTINPUT):
            self.editing.handle(event)

    def compose(self, event: pygame.Event) -> bool:
        """Whether the event belongs to an input method, as every key does while one is composing."""
        if self.editing and event.type == pygame.TEXTEDITING:
            self.editing.composing = event.text
        return bool(self.editing and self.editing.composing) and event.type == pygame.KEYDOWN

    @property
    def has_pointer(self) -> bool:
        """The mouse is on a panel or a widget, and so not on the 3D picture behind them."""
        areas = (*self._panels, *self.focus.places.values())
        return self.focus.dragging or any(area.collidepoint(self.focus.pointer) for area in areas)

    def panel(self, area: Area, colour: style.Colour = style.GLASS, padding: float = 14) -> Area:
        """A backing for widgets. Returns the area inside it."""
        self._panels.append(area.copy())
        self.box(area, colour, 14)
        return area.inset(padding)

    def touch(self, area: Area, key: Hashable = None) -> tuple[Hashable, Touch]:
        """Makes `area` a widget, for a screen that draws one of its own. Returns its key too."""
        if key is None:
            self._counts[self._scope] = self._counts.get(self._scope, -1) + 1
            key = (*self._scope, self._counts[self._scope])
        touch = self.focus.touch(key, area, area.clip([value / self.scale for value in self._visible]))
        self.accepted |= touch.chosen
        return key, touch

    def click(self, area: Area) -> bool:
        """A place for the mouse alone, which lights under it: for what the keys already do some other way."""
        self._panels.append(area.copy())
        under = area.collidepoint(self.focus.pointer)
        self.box(area, LIT if under else RAISED)
        return under and self.focus.pending.pressed

    def button(
        self,
        area: Area,
        label: str = "",
        *,
        icon: str | None = None,
        note: str = "",
        keys: Sequence[str] = (),
        size: float = BODY,
        align: Align = "centre",
        enabled: bool = True,
        selected: bool = False,
        key: Hashable = None,
    ) -> bool:
        """True when it is pressed. A `note`, or the `keys` that do the same, stand at its right."""
        touch = self.touch(area, key)[1]
        lit = touch.focused and enabled
        self.box(area, ACCENT if lit else LIT if selected or touch.focused else RAISED)
        if selected and not lit:
            self.box(area, ACCENT, line=2)
        colour = INK if lit else TEXT if enabled else FAINT
        inside = area.inset(min(14, area.w / 8), 0)
        if keys:
            self.keycaps(inside.cut_right(self.keycaps_width(keys) - 6), keys)
        if note:
            spare = inside.w - self.width(label, size, bold=True) - 2 * GAP - (size + GAP) * bool(icon)
            room = inside.cut_right(min(self.width(note, size - 2), max(spare, inside.w * 0.6)))
            self.text(room, note, size - 2, INK if lit else MUTED, align="right")
        if icon:
            self.icon(inside.cut_left(size) if label else area, icon, colour, size - 2)
        self.text(inside, label, size, colour, bold=True, align="left" if note or keys or icon else align)
        return touch.chosen and enabled

    def toggle(self, area: Area, label: str, on: bool, *, size: float = BODY, key: Hashable = None) -> bool:
        touch, inside = self._field(area, key)[1:]
        on ^= touch.chosen
        switch = inside.cut_right(42).centred(42, 22)
        self.box(switch, ACCENT if on else LIT, 11)
        self.box(Area(switch.x + (23 if on else 3), switch.y + 3, 16, 16), INK if on else MUTED, 8)
        self.text(inside, label, size)
        return on

    def slider(
        self,
        area: Area,
        label: str,
        value: float,
        low: float,
        high: float,
        *,
        step: float | None = None,
        shown: str = "",
        size: float = BODY,
        key: Hashable = None,
    ) -> float:
        """Left and Right move it by `step`, or by a fiftieth. `shown` is the value in words."""
        key, touch, inside = self._field(area, key)
        if label:
            self.text(inside.cut_left(inside.w * (0.42 if len(label) > 4 else 0.14)), label, size)
        if shown:
            self.text(inside.cut_right(size * 4, 0), shown, size - 1, MUTED, align="right")
        track, span = inside.centred(max(inside.w - 16, 1), 6), (high - low) or 1.0
        wanted = value + self._sideways(key) * (step or span / 50)
        if touch.held:
            wanted = low + (self.focus.pointer[0] - track.x) / track.w * span
        if wanted != value:
            value = min(max(round(low + round((wanted - low) / step) * step, 9) if step else wanted, low), high)
        share = min(max((value - low) / span, 0.0), 1.0)
        self.progress(track, share)
        self.box(Area(track.x + track.w * share - 8, track.centery - 8, 16, 16), TEXT, 8)
        return value

    def choice(
        self, area: Area, label: str, options: Sequence[str], index: int, *, size: float = BODY, key: Hashable = None
    ) -> int:
        """One of a few options, stepped through with Left and Right."""
        key, touch, inside = self._field(area, key)
        picker = inside.cut_right(inside.w * 0.56 if label else inside.w)
        backwards = touch.held and picker.x - GAP <= self.focus.pointer[0] < picker.x + picker.w / 3
        index = (index + self._sideways(key) + touch.chosen * (-1 if backwards else 1)) % len(options)
        self.text(inside, label, size)
        for name, end in (("previous", picker.cut_left(14, 2)), ("next", picker.cut_right(14, 2))):
            self.icon(end, name, ACCENT if touch.focused else MUTED, 13)
        self.text(picker, options[index], size, bold=True, align="centre")
        return index

    def tabs(self, area: Area, names: Sequence[str], index: int, *, size: float = BODY) -> int:
        """Changed by a click, by Left and Right, or from anywhere by Tab and the pad's shoulders."""
        key, touch = self.touch(area)
        pending, strip, widths = self.focus.pending, area.inset(3), [self.width(name, size, True) for name in names]
        spare, squeeze = max(strip.w - sum(widths), 0) / len(names), min(strip.w / sum(widths), 1)
        cells = [strip.cut_left(width * squeeze + spare, 0) for width in widths]
        index += self._sideways(key)
        if pending.nav in (Nav.NEXT, Nav.PREVIOUS):
            index, pending.nav, self.accepted = index + (1 if pending.nav is Nav.NEXT else -1), None, True
        if touch.held and pending.pressed:
            index = sum(cell.right < self.focus.pointer[0] for cell in cells[:-1])
        index %= len(names)
        self.box(area, RAISED)
        self.box(cells[index], ACCENT if touch.focused else TEXT, style.RADIUS - 2)
        for tab, (cell, name) in enumerate(zip(cells, names, strict=True)):
            self.text(cell, name, size, INK if tab == index else MUTED, bold=True, align="centre")
        return index

    def entry(
        self, area: Area, text: str, hint: str = "", *, longest: int = 200, size: float = BODY, key: Hashable = None
    ) -> str:
        """A line to type in. It returns `text` until Enter or a click elsewhere ends the typing; Esc abandons it."""
        pending, nav = self.focus.pending, self.focus.pending.nav
        key, touch, inside = self._field(area, key)
        editing = self.editing if self.editing and self.editing.key == key else None
        if editing and (nav or (pending.pressed and not touch.held)):
            text, self.editing, pending.nav = text if nav is Nav.BACK else editing.text, None, None
        elif touch.chosen and not editing:
            self.editing = Editing(key, text, longest)
        if self.editing and self.editing.key == key:
            self._draw_typing(inside, self.editing, size)
        else:
            self.text(inside, text or hint, size, TEXT if text else FAINT)
        return text

    def rows(
        self, area: Area, name: str, count: int, height: float = style.ROW, gap: float = 6, *, show: int | None = None
    ) -> Iterator[tuple[int, Area]]:
        """A scrolling list: yields the index and the area of only those rows in sight. Keeps row `show` in sight."""
        pitch, focused = height + gap, self.focus.key
        if self.focus.stepped and isinstance(focused, tuple) and focused[0] == name:
            show = focused[1]
        if show is not None:
            self.scrolls[name] = min(max(self.scrolls.get(name, 0.0), show * pitch + height - area.h), show * pitch)
        outer = self._scope
        with self.scrolling(area, name, count * pitch - gap) as sheet:
            first = int((area.y - sheet.y) / pitch)
            try:
                # One more at each end, for the focus to move on to.
                for index in range(max(first - 1, 0), min(first + int(area.h / pitch) + 3, count)):
                    self._scope = name, index
                    yield index, Area(sheet.x, sheet.y + index * pitch, sheet.w, height)
            finally:
                self._scope = outer

    def grid(
        self, area: Area, name: str, items: Sequence[Item], across: int, height: float = style.ROW, gap: float = 6
    ) -> Iterator[tuple[Item, Area, tuple[int, int]]]:
        """`rows` of cells: yields each item in sight, with its area, and its row and column."""
        for line, row in self.rows(area, name, ceil(len(items) / across), height, gap):
            cells = zip(items[line * across :], row.columns(across, gap), strict=False)
            yield from ((item, cell, (line, column)) for column, (item, cell) in enumerate(cells))

    @contextmanager
    def scrolling(self, area: Area, name: str, height: float, *, by_keys: bool = False) -> Iterator[Area]:
        """Shows part of a sheet `height` tall, and gives its area. With `by_keys`, Up and Down scroll it."""
        pending, (_, y) = self.focus.pending, self.focus.pointer
        offset, most = self.scrolls.get(name, 0.0), max(height - area.h, 0.0)
        if by_keys or area.collidepoint(self.focus.pointer):
            offset -= pending.wheel * _WHEEL_STEP
        if by_keys and pending.nav in (Nav.UP, Nav.DOWN):
            offset, pending.nav = offset + _WHEEL_STEP * (1 if pending.nav is Nav.DOWN else -1), None
        view = area.copy()
        if most > 0.5:
            bar, length = view.cut_right(_SCROLL_BAR, 0), max(area.h * area.h / height, 28)
            travel = max(area.h - length, 1)
            if pending.pressed and bar.collidepoint(self.focus.pointer):
                self._grip = name, min(max(y - bar.y - offset / most * travel, 0), length)
            if self._grip and self._grip[0] == name:
                offset = (y - bar.y - self._grip[1]) / travel * most
            self.box(Area(bar.right - 6, bar.y + min(max(offset / most, 0), 1) * travel, 6, length), LIT, 3)
        self.scrolls[name] = offset = min(max(offset, 0.0), most)
        with self.clipped(view):
            yield Area(view.x, view.y - offset, view.w, height)

    def _field(self, area: Area, key: Hashable) -> tuple[Hashable, Touch, Area]:
        """The backing of a widget that holds a value."""
        key, touch = self.touch(area, key)
        self.box(area, RAISED)
        if touch.focused:
            self.box(area, ACCENT, line=2)
        return key, touch, area.inset(min(14, area.h / 3), 0)

    def _sideways(self, key: Hashable) -> int:
        step = self.focus.take(key, Nav.RIGHT) - self.focus.take(key, Nav.LEFT)
        self.accepted |= bool(step)
        return step

    def _draw_typing(self, area: Area, editing: Editing, size: float) -> None:
        before, after = editing.text[: editing.caret], editing.text[editing.caret :]
        if editing.composing and editing.selected:
            before = after = ""
        typed = before + editing.composing
        start, caret, whole = (self.width(text, size) for text in (before, typed, typed + after))
        if bidi.levels(typed + after)[:1] == [1]:  # it grows from the right
            start, caret = whole - start, whole - caret
        line = Area(area.x - max(caret - area.w + 2, 0), area.centery - size * 0.65, whole + 1, size * 1.3)
        with self.clipped(area.inset(-2, 0)):
            if editing.composing:
                self.box(Area(line.x + min(start, caret), line.bottom - 1, abs(caret - start), 2), style.COOL, 0)
            elif editing.selected:
                self.box(line, (*style.COOL, 90), 2)
            self.text(line, typed + after, size)
            self.box(bar := Area(line.x + caret - 1, line.y, 2, line.h), ACCENT, 0)
        self.caret = self.pixels(bar)
