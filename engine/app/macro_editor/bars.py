"""The editor's bars of buttons, and the hints that take their place while it records."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from ...macros.draft import Draft
from ..input import Shortcut
from ..input.keys import Key
from ..input.meanings import MACROS
from ..live import hud, prompts
from ..shell.screen import Shell
from ..widgets import Area, Ui, style
from . import timeline
from .edits import Edits
from .preview import MacroPreview
from .steps import TOOL
from .verdict import Lesson

PANEL = (*style.INK, 235)


class Editor(Protocol):
    """What the bars show and work."""

    app: Shell
    preview: MacroPreview
    edits: Edits
    lesson: Lesson

    @property
    def draft(self) -> Draft: ...
    @property
    def is_puzzle(self) -> bool: ...
    @property
    def slot_name(self) -> str: ...
    def record(self) -> None: ...
    def race(self) -> None: ...
    def save(self) -> None: ...
    def bind(self, slot: int) -> None: ...
    def offer_steps(self) -> None: ...
    def offer_macros(self) -> None: ...


def draw_edits(ui: Ui, row: Area, editor: Editor) -> None:
    draft = editor.draft
    if ui.button(row.cut_left(86, 3), "Add", keys=_labels("i"), size=14, key="add"):
        editor.offer_steps()
    if ui.button(row.cut_left(112, 3), "Repeat", keys=_labels("l"), size=14, enabled=editor.edits.can_loop, key="loop"):
        editor.edits.loop()
    tools: tuple[tuple[str, str, bool, Callable[[], object]], ...] = (
        ("up", "up", draft.can_shift(-1), partial(draft.shift, -1)),
        ("down", "down", draft.can_shift(1), partial(draft.shift, 1)),
        ("delete", "cross", draft.step is not None, draft.delete),
        ("undo", "undo", draft.can_undo, draft.undo),
        ("redo", "redo", draft.can_redo, draft.redo),
    )
    for cell, (key, icon, enabled, act) in zip(row.columns(len(tools), 3), tools, strict=True):
        if ui.button(cell, icon=icon, enabled=enabled, size=16, key=key):
            act()


def draw_clipboard(ui: Ui, row: Area, editor: Editor) -> None:
    draft, edits = editor.draft, editor.edits
    chosen = bool(draft.selection)
    tools: tuple[tuple[str, float, bool, Callable[[], object]], ...] = (
        ("All", 31, bool(draft.rows), edits.select_all),
        ("Cut", 35, chosen, edits.cut),
        ("Copy", 45, chosen, edits.copy),
        ("Paste", 49, True, edits.paste),
        ("Duplicate", 80, chosen, draft.duplicate),
        ("Breakpoint", 97, chosen, partial(editor.preview.toggle_breakpoint, draft.cursor)),
    )
    for label, width, enabled, act in tools:
        if ui.button(row.cut_left(width, 3), label, size=12, enabled=enabled, key=label.lower()):
            act()


def draw_tools(ui: Ui, area: Area, editor: Editor) -> None:
    """Cuts its bars off the top and the bottom of `area`."""
    keys = {"run": editor.app.controls.labels(Shortcut.SHOW_ME), "step": _labels("n"), "speed": _labels("f")}
    _draw_files(ui, area.cut_top(TOOL + 14, 6), editor)
    timeline.draw_transport(ui, ui.panel(area.cut_bottom(timeline.HEIGHT, 6), PANEL, 7), editor.preview, keys)


def _draw_files(ui: Ui, strip: Area, editor: Editor) -> None:
    draft, slots = editor.draft, 0 if editor.is_puzzle else len(MACROS)
    bar = ui.panel(strip.cut_left(min(strip.w, 380 + 33 * slots)), PANEL, 7)
    cells = [bar.cut_right(29, 4) for _ in range(slots)][::-1]
    keyed = bar.w > 340  # there is room for the keys' caps
    first, race = (bar.cut_left(share * bar.w, 4) for share in (0.32, 0.4))
    if editor.is_puzzle:
        if ui.button(first, "Lesson", keys=_labels("h") * keyed, size=14, selected=editor.lesson.shown, key="lesson"):
            editor.lesson.toggle()
    elif ui.button(first, "Record", keys=editor.app.controls.labels(Shortcut.MARK) * keyed, size=14, key="record"):
        editor.record()
    ready = editor.is_puzzle and all(editor.preview.trials.verdicts)
    if ui.button(
        race, "Race", keys=_labels("r") * keyed, size=14, enabled=bool(draft.rows), selected=ready, key="race"
    ):
        editor.race()
    opening, saving = bar.columns(2, 4)
    if ui.button(opening, "Open", size=14, key="open"):
        editor.offer_macros()
    saved = draft.path and not draft.unsaved
    if ui.button(saving, "Saved" if saved else "Save", size=14, enabled=draft.unsaved, key="save"):
        editor.save()
    name = editor.slot_name
    for slot, cell in enumerate(cells):
        bound = bool(name) and editor.app.settings.macro_slots[slot] == name
        if ui.button(cell, str(slot + 1), size=14, selected=bound, key=f"slot {slot}"):
            editor.bind(slot)


def draw_recording(ui: Ui, area: Area, editor: Editor) -> None:
    live, labels = editor.preview.live, editor.app.controls.labels
    own = [(labels(Shortcut.MARK), "Mark the pose"), (labels(Shortcut.PAUSE), "Finish")]
    hints = [*own, (labels(Shortcut.RESTART), "Undo"), *prompts.status_hints(live)]
    ui.hints(area.cut_top(42), hints, "centre", style.GLASS)
    won = live.run.won_at is not None
    state = "That wins" if won else f"That fails: {live.run.result.failure}" if live.run.result else "● Recording"
    hud.draw_chip(ui, area, state, style.GOOD if won else style.BAD)
    ui.hints(area.cut_bottom(42), prompts.driving_hints(live), "centre", style.GLASS)
    if fault := live.guides.fault:
        prompts.draw_fault(ui, area, fault.reason)


def _labels(position: str) -> list[str]:
    return [Key.named(position).label]
