"""The list of steps, with each section drawn as a bracket round its own, and the tools under it."""

import pygame

from ...macros.step_kinds import Call, Closer, If, LoopStart, Meet, Routine, Step, Timed, Track
from ...sim.clock import seconds
from ..input import Nav
from ..widgets import Area, Ui, style
from . import words
from .preview import MacroPreview

LIST = "steps"  # its first row is the start, so a step's row is its index plus one
TOOL = 32  # points: the height of a tool

_ROW, _GAP, _GUTTER, _INDENT, _SIZE = 27, 2, 30, 14, 15
_DEEPEST = 6  # brackets that are drawn
_LOOP, _BRANCH, _ROUTINE = (52, 104, 176), (168, 96, 40), (116, 76, 168)
_TRACKS = (28, 124, 116), (164, 60, 104)


def colour_of(step: Step) -> style.Colour | None:
    """Of the section that it opens, or calls."""
    if isinstance(step, Track):
        return track_colour(step.arm - 1)
    return {LoopStart: _LOOP, If: _BRANCH, Routine: _ROUTINE, Call: _ROUTINE}.get(type(step))


def track_colour(arm: int) -> style.Colour:
    return _TRACKS[arm % len(_TRACKS)]


class StepList:
    def __init__(self, preview: MacroPreview) -> None:
        self._preview = preview
        self._drag: object = None  # while the mouse is down on a row: what makes its moves one edit
        self._clicked: int | None = None  # the row that the mouse is down on, until it has dragged it
        self._height = 0.0  # of the list, when the mouse went down

    def draw(self, ui: Ui, area: Area, show: int | None, editable: bool) -> bool:
        """Keeps step `show` in sight. True if a key or a pad asks for the chosen step's fields."""
        preview, accepted, pointed = self._preview, False, None
        draft, pending, lit, selection = preview.draft, ui.focus.pending, preview.lit, preview.draft.selection
        if self._drag:  # a problem's box comes and goes with each move, which must not scroll rows past the pointer
            area.h = min(area.h, self._height)
        else:
            self._height = area.h
        for row, cell in ui.rows(area, LIST, len(draft.rows) + 1, _ROW, _GAP, show=None if show is None else show + 1):
            index, touch = row - 1, ui.touch(cell, (LIST, row, 0))[1]
            if cell.top <= ui.focus.pointer[1] < cell.bottom + _GAP:
                pointed = index
            if editable and touch.held and pending.pressed:
                self._press(index, ui.focus.pointer[0] < cell.x + _GUTTER)
            onward = any(ui.focus.take((LIST, row, 0), nav) for nav in (Nav.RIGHT, Nav.NEXT))
            accepted |= onward or (touch.chosen and not touch.held)
            marked = index == draft.cursor or (draft.several and index in selection)
            self._draw_row(ui, cell, index, index in lit, marked, touch.focused)
        if not ui.focus.dragging or pending.released:
            if self._clicked is not None and draft.several:
                draft.choose(self._clicked)
            self._drag = self._clicked = None
        elif self._drag and pointed is not None:
            self._drag_to(max(pointed, 0))
        return accepted

    def _press(self, index: int, in_gutter: bool) -> None:
        preview, draft = self._preview, self._preview.draft
        if in_gutter:
            preview.toggle_breakpoint(index)
            return
        preview.stop()
        stretch = bool(pygame.key.get_mods() & pygame.KMOD_SHIFT)
        if stretch or not (draft.several and index in draft.selection):
            draft.choose(index, stretch)
        self._drag = None if stretch or index < 0 else object()
        self._clicked = index if self._drag else None

    def _drag_to(self, index: int) -> None:
        """A section's first row takes the whole of it along."""
        draft = self._preview.draft
        whole = draft.several or draft.selection.start == draft.cursor
        moved = draft.selection if whole else range(draft.cursor, draft.cursor + 1)
        if index not in moved:
            self._clicked = None
            draft.select(moved)
            draft.shift_to(index, self._drag)

    def _draw_row(self, ui: Ui, cell: Area, index: int, lit: bool, marked: bool, focused: bool) -> None:
        preview, draft = self._preview, self._preview.draft
        gutter = cell.cut_left(_GUTTER, 0)
        if index in preview.breakpoints:
            ui.box(gutter.centred(26, 20).move(-1, 0), style.BAD, 10)
        number = str(index + 1) * (index >= 0)
        ui.text(
            gutter.move(-1, 0), number, 12, style.INK if index in preview.breakpoints else style.FAINT, align="centre"
        )
        step, fill = (draft.rows[index].step, self._draw_brackets(ui, cell, index)) if index >= 0 else (None, None)
        if isinstance(step, Closer):
            cell.w = min(cell.w, 120)
        ui.box(cell, style.ACCENT if lit else fill or style.RAISED, 6)
        if (marked or focused) and not lit:
            ui.box(cell, style.RAISED, 6)
        failed = index >= 0 and index == preview.dry_run.failed_step
        if marked or failed:
            ui.box(cell, style.BAD if failed else style.ACCENT, 6, line=2 if marked else 1)
        inside, ink = cell.inset(8, 0), style.INK if lit else style.TEXT
        if step is None:
            ui.text(inside, "Start", _SIZE, style.MUTED)
            return
        if failed:
            ui.icon(inside.cut_right(16), "warning", style.INK if lit else style.BAD, 14)
        elif isinstance(step, Timed) and (span := preview.dry_run.first_pass(index)):
            taken = f"{seconds(span.stop - span.start):.2f}"
            ui.text(inside.cut_right(ui.width(taken, 12) + 2, 4), taken, 12, ink if lit else style.MUTED, align="right")
        plain = lit or fill or isinstance(step, Timed)
        inside.cut_left(ui.text(inside, words.title(step), _SIZE, ink if plain else style.COOL, bold=True), 6)
        ui.text(inside, words.detail(step), _SIZE - 1, ink)

    def _draw_brackets(self, ui: Ui, cell: Area, index: int) -> style.Colour | None:
        """Cuts the side of each section round a row off `cell`. Returns the row's own colour, if it has one."""
        outline = self._preview.draft.outline
        sections = [colour_of(outline.steps[opener]) for opener in outline.around(index)]
        for colour in sections[::-1][:_DEEPEST]:
            side = cell.cut_left(_INDENT - 3, 3)
            ui.box(Area(side.x, side.y - 8, side.w, side.h + 16), colour or style.LIT, 0)
        if isinstance(outline.steps[index], Meet) and sections:
            return sections[-1]
        return colour_of(outline.steps[outline.span(index).start])
