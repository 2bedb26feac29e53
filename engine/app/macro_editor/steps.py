"""The list of steps, and the tools for the chosen one."""

from msgspec.structs import replace

from ...errors import InputError
from ...macros.draft import Draft
from ...macros.outline import Outline
from ...macros.step_kinds import Aimed, Grab, LoopEnd, LoopStart, Step, Timed
from ...sim.clock import seconds
from ..widgets import Area, Ui, style
from ..widgets.editing import Editing
from . import words
from .preview import MacroPreview

LIST = "steps"  # its first row is the start, so a step's row is its index plus one
TOOL = 32  # points: the height of a tool
FIELDS = 3 * TOOL + 8  # and of the chosen step's fields
TIME_STEP = 0.05  # seconds

_LONGEST_LINE = 600  # characters
_ROW, _INDENT, _SIZE = 30, 12, 15


def draw_list(ui: Ui, area: Area, preview: MacroPreview, show: int | None) -> int | None:
    """Keeps step `show` in sight. Returns the step that was clicked, or -1 for the start."""
    draft, clicked = preview.draft, None
    levels = Outline(draft.listing.steps).depths
    for row, cell in ui.rows(area, LIST, len(draft.rows) + 1, _ROW, 3, show=None if show is None else show + 1):
        index, touch = row - 1, ui.touch(cell, (LIST, row, 0))[1]
        if touch.chosen:
            clicked = index
        lit, failed = index == preview.lit, index == preview.dry_run.failed_step and row > 0
        ui.box(cell, style.ACCENT if lit else style.LIT if touch.focused or index == draft.cursor else style.RAISED, 8)
        if index == draft.cursor or failed:
            ui.box(cell, style.BAD if failed else style.ACCENT, 8, line=2 if index == draft.cursor else 1)
        inside, muted = cell.inset(8, 0), style.INK if lit else style.MUTED
        if not row:
            ui.text(inside.move(30, 0), "Start", _SIZE, muted)
            continue
        ui.text(inside.cut_left(max(22, 8 * len(str(row)))), str(row), 13, muted, align="right")
        for _ in range(min(levels[index], 5)):
            ui.box(inside.cut_left(2, _INDENT - 2).inflate(0, 3), style.INK if lit else style.COOL, 0)
        step = draft.rows[index].step
        if failed:
            ui.icon(inside.cut_right(16), "warning", style.INK if lit else style.BAD, 14)
        elif index in preview.dry_run.times and isinstance(step, Timed):
            taken = f"{seconds(preview.dry_run.times[index]):.2f}"
            ui.text(inside.cut_right(ui.width(taken, 13) + 2, 4), taken, 13, muted, align="right")
        colour = style.INK if lit else style.TEXT if isinstance(step, Timed) else style.COOL
        inside.cut_left(ui.text(inside, words.title(step), _SIZE, colour, bold=True), 6)
        ui.text(inside, words.detail(step), _SIZE, style.INK if lit else style.TEXT)
    return clicked


def draw_tools(ui: Ui, row: Area, draft: Draft) -> bool:
    """True if Add was pressed."""
    down, up = row.cut_right(26, 3), row.cut_right(26, 3)
    delete = row.cut_right(66, 3)
    add, loop, undo, redo = row.columns(4, 3)
    adding = ui.button(add, "Add", size=13, key="add")
    if ui.button(delete, "Delete", size=13, enabled=draft.step is not None, key="delete"):
        draft.delete()
    if ui.button(loop, "Loop", size=13, enabled=bool(draft.rows), key="loop"):
        draft.loop()
    if ui.button(undo, "Undo", size=13, enabled=draft.can_undo, key="undo"):
        draft.undo()
    if ui.button(redo, "Redo", size=13, enabled=draft.can_redo, key="redo"):
        draft.redo()
    for cell, icon, by in ((up, "up", -1), (down, "down", 1)):
        if ui.button(cell, icon=icon, enabled=draft.can_shift(by), key=icon):
            draft.shift(by)
    return adding


def draw_fields(ui: Ui, area: Area, preview: MacroPreview) -> None:
    """The chosen step's target and time, over all its fields as a line to type in."""
    draft, step = preview.draft, preview.draft.step
    if step is None or isinstance(step, LoopEnd):
        about = "Move it up or down to change what is repeated." if step else "New steps go after the chosen one."
        ui.paragraph(area.inset(6), about, 14, style.MUTED)
        return
    if isinstance(step, Aimed | Grab):
        _draw_target(ui, area.cut_top(TOOL, 4), preview, step)
    first = area.cut_top(TOOL, 4)
    if isinstance(step, LoopStart) and step.count:
        top = max(20, step.count)
        count = ui.slider(first, "Times", step.count, 1, top, step=1, shown=str(step.count), size=_SIZE, key="count")
        if count != step.count:
            draft.change(replace(step, count=round(count)), "count")
    elif isinstance(step, Timed):
        _draw_time(ui, first, draft, step)
    line = words.as_line(step)
    typed = ui.entry(
        area.cut_top(TOOL), line, "Type fields here, such as seconds = 0.5", longest=_LONGEST_LINE, size=14, key="line"
    )
    if typed != line:
        try:
            draft.change(words.from_line(step, typed))
        except InputError:
            ui.editing = Editing("line", typed, _LONGEST_LINE)  # the typing goes on, so that it can be mended
            ui.editing.selected, ui.focus.key = False, "line"
            raise


def retime(preview: MacroPreview, by: int) -> None:
    """A notch longer or shorter than the chosen step now takes; or for a loop, once more or less."""
    draft, step = preview.draft, preview.draft.step
    if isinstance(step, LoopStart):
        draft.change(replace(step, count=max(1, (step.count or 0) + by)), "count")
    elif isinstance(step, Timed):
        now = seconds(preview.dry_run.times.get(draft.cursor, 0)) if step.seconds is None else step.seconds
        draft.retime(round(min(3600, max(0, round(now / TIME_STEP) + by) * TIME_STEP), 2))


def _draw_target(ui: Ui, area: Area, preview: MacroPreview, step: Aimed | Grab) -> None:
    options = words.retargeted(step, preview.live.level)
    options = options if step in options else [step, *options]
    names = [words.target(option) or "from here" for option in options]
    chosen = options[ui.choice(area, "Target", names, options.index(step), size=14, key="target")]
    assert isinstance(chosen, Step)
    preview.draft.change(chosen, "target")


def _draw_time(ui: Ui, area: Area, draft: Draft, step: Timed) -> None:
    """The slider's first notch, below zero, leaves the pace to the arm."""
    value = -TIME_STEP if step.seconds is None else step.seconds
    shown = "auto" if step.seconds is None else f"{value:.2f} s" if value else "fastest"
    wanted = ui.slider(
        area, "Time", value, -TIME_STEP, max(2.5, value), step=TIME_STEP, shown=shown, size=_SIZE, key="time"
    )
    if wanted != value:
        draft.retime(None if wanted < 0 else abs(round(wanted, 2)))
