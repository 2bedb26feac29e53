"""The card of the chosen step's fields, over all of them as one line to type in."""

from collections.abc import Callable
from functools import partial
from math import ceil

from ...errors import InputError
from ...macros.draft import Draft
from ...macros.step_kinds import Closer, Meet, Step, Timed
from ...play.level import Level
from ..input import Nav
from ..widgets import Area, Ui, style
from ..widgets.editing import Editing
from . import words
from .choices import Choice
from .fields import Field, Scope, fields, time_field

FIELD = "field"  # with its place, a field's key

_ROW, _GAP, _LEAST_WIDTH, _SIZE = 30, 4, 205, 14  # points
_LONGEST_LINE = 600  # characters


class StepForm:
    def __init__(self, level: Level, offer: Callable[[str, list[Choice], int], None]) -> None:
        """`offer` shows a list of choices under a heading, with one of them in focus."""
        self._level, self._offer = level, offer
        self._known: tuple[object, list[Field]] = None, []

    def fields(self, draft: Draft) -> list[Field]:
        """Of several steps, only the time that their motions take."""
        if self._known[0] != (version := (id(draft.listing), draft.step, draft.several and draft.selection)):
            scope = Scope(self._level, draft.listing.steps)
            if not draft.several:
                found = fields(draft.step, scope) if draft.step else []
            elif motions := list(draft.motions.values()):
                field, alike = time_field(motions[0], scope), len({step.seconds for step in motions}) == 1
                found = [field if alike else field._replace(shown="various")]
            else:
                found = []
            self._known = version, found
        return self._known[1]

    def draw(self, ui: Ui, bottom: Area, draft: Draft, backing: style.Colour) -> None:
        """Cuts its card off `bottom`, if the chosen step has anything to set."""
        step = draft.step
        if step is None or (not self.fields(draft) if draft.several else isinstance(step, Closer | Meet)):
            return
        found, across = self.fields(draft), max(int((bottom.w - 16) / _LEAST_WIDTH), 1)
        lines = ceil(len(found) / across)
        card = ui.panel(bottom.cut_bottom((lines + (not draft.several)) * (_ROW + _GAP) + 12, 6), backing, 8)
        cells = [cell for _ in range(lines) for cell in card.cut_top(_ROW, _GAP).columns(across, _GAP)]
        for place, (field, cell) in enumerate(zip(found, cells, strict=False)):
            if field.typed:
                ui.box(cell, style.RAISED)
                cell.cut_left(ui.text(cell.inset(10, 0), field.label, _SIZE, style.MUTED) + 18, 0)
                self._draw_entry(ui, cell, draft, field.shown, field.typed, (FIELD, place))
            else:
                self._draw_choice(ui, cell, draft, field, (FIELD, place))
        if not draft.several:
            line = card.cut_top(_ROW)
            self._draw_entry(ui, line, draft, words.as_line(step), partial(words.from_line, step), "line")

    def _draw_choice(self, ui: Ui, cell: Area, draft: Draft, field: Field, key: object) -> None:
        touch, steps = ui.touch(cell, key)[1], [step for _, step in field.options]
        ui.box(cell, style.LIT if touch.focused else style.RAISED)
        if touch.focused:
            ui.box(cell, style.ACCENT, line=2)
        inside = cell.inset(10, 0)
        inside.cut_left(ui.text(inside, field.label, _SIZE, style.MUTED))
        ui.icon(inside.cut_right(10), "next", style.MUTED, 10)
        ui.text(inside, field.shown, _SIZE, bold=True, align="right")
        now = next((place for place, (name, _) in enumerate(field.options) if name == field.shown), -1)
        by = ui.focus.take(key, Nav.NEXT) - ui.focus.take(key, Nav.PREVIOUS)
        if by or (touch.chosen and len(steps) == 2 and now >= 0):  # a list of two is only a switch
            _take(draft, steps[(now + (by or 1)) % len(steps)])
        elif touch.chosen:
            choices = [Choice(name, "", partial(_take, draft, step)) for name, step in field.options]
            self._offer(field.label, choices, max(now, 0))

    def _draw_entry(
        self, ui: Ui, cell: Area, draft: Draft, shown: str, parse: Callable[[str], Step], key: object
    ) -> None:
        hint = "Or type its fields here, as a file has them"
        typed = ui.entry(cell, shown, hint, longest=_LONGEST_LINE, size=_SIZE, key=key)
        if typed != shown:
            try:
                draft.change(parse(typed))
            except InputError:
                ui.editing = Editing(key, typed, _LONGEST_LINE)  # the typing goes on, so that it can be mended
                ui.editing.selected, ui.focus.key = False, key
                raise


def _take(draft: Draft, option: Step) -> None:
    if draft.several and isinstance(option, Timed):
        draft.retime(option.seconds)
    else:
        draft.change(option)
