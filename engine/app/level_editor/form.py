"""A form for any part of a level, made from the rows of its schema."""

from collections.abc import Callable, Sequence
from math import isnan, nan
from typing import Any

from msgspec import inspect

from ...authoring import filling, palette
from ...authoring.draft import LevelDraft
from ...authoring.field_help import default_for, help_for
from ...authoring.landing import grid_step, kept_standing
from ...authoring.schema import Row, Shape, members_of, within
from ...authoring.table_paths import value_at
from ...authoring.things import BODIES
from ...errors import InputError
from ...view.theme import BLOCK_COLOURS
from ...words import fold, sentence
from ..input import Device, Nav
from ..lab.widgets import AXES, LabUi
from ..shell.screen import Shell
from ..widgets import Area, style
from ..widgets.editing import Editing

ROW, GAP, SIZE = 28, 3, 14  # points

_LABEL, _BUTTON, _INDENT = 88, 22, 7
_PAD_STEPS = {Nav.UP: 1, Nav.RIGHT: 1, Nav.DOWN: -1, Nav.LEFT: -1}

Key = tuple[str, int, int]  # the list, the row, and the widget in it


class Form:
    def __init__(self, app: Shell, draft: LevelDraft, ui: LabUi) -> None:
        self.app, self.draft, self.ui = app, draft, ui
        self.help = ""  # for the row that has the focus
        self._presses = 0  # which tells one drag of a number from the next
        self._type_next = False  # Tab has ended one number, so the next is to be typed
        self._stepping: Key | None = None  # the number that a pad is changing

    def draw(self, area: Area, name: str, rows: Sequence[Row], alike: Callable[[Row], Sequence[Row]] | None) -> None:
        """`alike` gives all the rows that a change to one is made to."""
        ui, self.help = self.ui, ""
        self._presses += ui.focus.pending.pressed
        for index, cell in ui.rows(area, name, len(rows), ROW, GAP):
            row, pointed = rows[index], cell.collidepoint(ui.focus.pointer) and area.collidepoint(ui.focus.pointer)
            if pointed or (not self.help and isinstance(ui.focus.key, tuple) and ui.focus.key[:2] == (name, index)):
                self.help = help_for(row.place, row.value)
            if (value := self._draw_row(cell, row, (name, index, 0))) is not row.value:
                self._set(alike(row) if alike else [row], value)
        self._type_next = False

    def _set(self, rows: Sequence[Row], value: Any) -> None:
        draft, table = self.draft, self.draft.table
        if rows[0].place[::2] == ("arm", "model"):
            table = palette.with_arm(draft, rows[0].place[1], value)
        else:
            for row in rows:
                table = filling.filled_in(draft, table, row, value)
        if rows[0].place[2:] == ("size",) and rows[0].place[0] in BODIES:
            table = kept_standing(draft.table, table, [row.place[:2] for row in rows], draft.level)
        draft.edit(table, run=(rows[0].place, self._presses) if self.ui.focus.dragging else None)

    def _draw_row(self, cell: Area, row: Row, key: Key) -> Any:
        """What its value is to be: the same object, unless the author has changed it."""
        value = row.value
        cell.cut_left(_INDENT * min(row.depth, 3), 0)
        remove, label = cell.cut_right(_BUTTON, 2), cell.cut_left(cell.w if row.is_heading else _LABEL, 2)
        if row.is_heading:
            value = self._draw_heading(label, row, key)
        if len(row.options) > 1 and self._small(label.cut_right(_BUTTON, 0), "swap", (*key[:2], 5)):
            following = row.options[(row.options.index(row.type) + 1) % len(row.options)]
            return filling.first_value(self.draft, row, following)
        if row.keyed:
            self._draw_key(label, row, key)
        else:
            self._draw_label(label, row)
        if not row.is_heading:
            value = self._draw_value(cell, row, key)
        if row.removable and row.value is not None and self._small(remove, "cross", (*key[:2], 6)):
            return None
        return value

    def _draw_label(self, label: Area, row: Row) -> None:
        ui, step, heading = self.ui, row.place[-1], row.is_heading
        words = f"{row.name.removesuffix('s')} {step + 1}" if isinstance(step, int) else step.replace("_", " ")
        of_tables = row.shape is Shape.LIST and isinstance(row.type.item_type, inspect.StructType)
        words = words.removesuffix("s") + "s" if of_tables else words
        colour = style.ACCENT if heading and not row.depth else style.MUTED if row.value is None else style.TEXT
        label.cut_left(ui.text(label, sentence(words), SIZE, colour, bold=heading), 4)
        if row.shape in (Shape.NUMBER, Shape.NUMBERS) and ui.width(row.unit, 12) <= label.w:
            ui.text(label, row.unit, 12, style.FAINT)

    def _draw_key(self, label: Area, row: Row, key: Key) -> None:
        """The name of an entry in a mapping, which the author chooses."""
        old, parent = row.place[-1], row._replace(place=row.place[:-1])
        if (new := self.ui.entry(label, old, size=SIZE, key=(*key[:2], 7)).strip()) and new != old:
            entries = value_at(self.draft.table, parent.place)
            self._set([parent], {new if name == old else name: value for name, value in entries.items()})

    def _draw_heading(self, label: Area, row: Row, key: Key) -> Any:
        growing = row.shape in (Shape.LIST, Shape.MAPPING)
        full = growing and len(row.value or ()) == row.type.max_length
        wanting = (growing and not full) or (row.value is None and row.default is None)
        if wanting and self.ui.button(label.cut_right(64).inset(0, 2), "Add", icon="plus", size=13, key=key):
            return (filling.with_item if growing else filling.first_value)(self.draft, row)
        return row.value

    def _draw_value(self, cell: Area, row: Row, key: Key) -> Any:
        ui, shown = self.ui, filling.implied(self.draft, row) if row.value is None else row.value
        new: Any
        match row.shape:
            case Shape.NUMBER:
                new = self._number(cell, row, row.type, shown, key)
            case Shape.NUMBERS:
                new = self._numbers(cell, row, shown, key)
            case Shape.FLAG:
                new = ui.toggle(cell, "", bool(shown), size=SIZE, key=key)
                new = shown if new == bool(shown) else new
            case Shape.CHOICE if set(row.type.values) <= set(BLOCK_COLOURS):
                new = swatches(ui, cell, [name for name in BLOCK_COLOURS if name in row.type.values], shown, key)
            case Shape.CHOICE:
                new = self._choice(cell, row, {value: str(value) for value in row.type.values}, shown, key)
            case _ if row.place[::2] == ("arm", "model"):
                new = self._choice(cell, row, palette.arm_names(self.draft.folder), shown, key)
            case _ if (names := filling.names_for(self.draft.table, row)) is not None:
                new = self._choice(cell, row, {name: name for name in names}, shown, key)
            case _:
                longest = row.type.max_length or 1000
                typed = ui.entry(cell, shown or "", default_for(row.place), longest=longest, size=SIZE, key=key).strip()
                new = shown if typed == (shown or "") else typed or (None if row.removable else shown)
        return row.value if new == shown else new

    def _choice(self, cell: Area, row: Row, labels: dict[Any, str], shown: Any, key: Key) -> Any:
        if row.removable and row.default is None and isinstance(row.place[-1], str):
            labels = {None: default_for(row.place), **labels}
        index = next((i for i, value in enumerate(labels) if fold(str(value)) == fold(str(shown))), None)
        if index is None:
            labels, index = labels | {shown: str(shown)}, len(labels)
        chosen = self.ui.choice(cell, "", list(labels.values()), index, size=SIZE, key=key)
        return shown if chosen == index else list(labels)[chosen]

    def _numbers(self, cell: Area, row: Row, shown: Any, key: Key) -> Any:
        kinds = members_of(row.type)
        old = list(shown) if isinstance(shown, list | tuple) else [shown] * len(kinds)
        new = []
        for axis, (kind, box) in enumerate(zip(kinds, cell.columns(len(kinds), 3), strict=True)):
            new.append(self._number(box, row, kind, old[axis], (*key[:2], axis)))
            if row.unit.startswith("mm"):
                self.ui.box(Area(box.x + 8, box.bottom - 2, box.w - 16, 2), AXES[axis], 1)
        if new == old:
            return shown
        return [within(kind, value or 0) for kind, value in zip(kinds, new, strict=True)]

    def _number(self, box: Area, row: Row, kind: Any, shown: float | None, key: Key) -> float | None:
        ui, pending, step = self.ui, self.ui.focus.pending, self._step(row, kind)
        value, digits = nan if shown is None else shown, ".10g" if row.shape is Shape.NUMBER else ".6g"
        if self._type_next:
            self._type_next, ui.focus.key = False, key
            ui.editing = Editing(key, "" if shown is None else f"{shown:{digits}}", 12)
        tabbed = bool(ui.editing and ui.editing.key == key and pending.nav is Nav.NEXT)
        if self.app.controls.device is Device.PAD and ui.focus.key == key:
            value = self._stepped(key, value, step)
        new = ui.number(box, value, key, step, digits, style.MUTED if row.value is None else style.TEXT)
        if shown is None and not (ui.editing and ui.editing.key == key) and row.shape is Shape.NUMBER:
            ui.text(box.inset(7, 0), default_for(row.place), SIZE - 1, style.FAINT, align="right")
        if self._stepping == key:
            ui.box(box, (*style.ACCENT, 70))
        self._type_next = tabbed
        if ui.mistyped:
            typed, ui.mistyped = ui.mistyped, ""
            raise InputError(f"{typed!r} is not a number")
        return shown if isnan(new) or new == shown else within(kind, new)

    def _stepped(self, key: Key, value: float, step: float) -> float:
        """A pad cannot type, so choosing a number lets its directions step it."""
        pending = self.ui.focus.pending
        if pending.nav is Nav.ACCEPT or (pending.nav is Nav.BACK and self._stepping == key):
            self._stepping, pending.nav = None if self._stepping == key else key, None
        elif self._stepping == key and pending.nav in _PAD_STEPS:
            value, pending.nav = (0.0 if isnan(value) else value) + step * _PAD_STEPS[pending.nav], None
        return value

    def _step(self, row: Row, kind: Any) -> float:
        if row.unit.startswith("mm"):
            return grid_step(self.draft.block) * {"mm": 0.5, "mm/s": 1}.get(row.unit, 10)
        if isinstance(kind, inspect.IntType):
            return 1
        return 5 if row.unit == "°" else 0.5 if row.unit == "s" else 0.05

    def _small(self, area: Area, icon: str, key: Key) -> bool:
        """A button that is only an icon."""
        touch = self.ui.touch(area, key)[1]
        if touch.focused:
            self.ui.box(area.inset(0, 3), style.ACCENT, 6)
        self.ui.icon(area, icon, style.INK if touch.focused else style.FAINT, 12)
        return touch.chosen


def swatches(ui: LabUi, area: Area, names: Sequence[str], chosen: str | None, key: Key) -> str | None:
    """A choice of blocks' colours."""
    for index, (name, cell) in enumerate(zip(names, area.columns(len(names), 1), strict=True)):
        touch, side = ui.touch(cell, (*key[:2], 10 + index))[1], min(cell.w, cell.h)
        if touch.focused or name == chosen:
            ui.box(cell.centred(side, side), style.ACCENT if touch.focused else style.TEXT, 8, line=2)
        ui.box(cell.centred(side - 8, side - 8), style.from_rgb(BLOCK_COLOURS[name]), 5)
        chosen = name if touch.chosen else chosen
    return chosen
