"""The panel of forms: the selection, the goals, the rest of the level, and its proof."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import degrees, remainder

from ...authoring.arranging import PATTERNS
from ...authoring.draft import LevelDraft, Selection
from ...authoring.filling import complaint_about, first_value
from ...authoring.palette import unoffered_kinds
from ...authoring.schema import Row, children, fields_of_kinds, row_at, rows_under
from ...authoring.table_paths import tidy_number
from ...authoring.things import title_of
from ...play.level_tables import OWN_FIELDS
from ...words import counted, fold, sentence
from ..lab.widgets import LabUi
from ..widgets import Area, style
from .actions import MOST_ACROSS, Actions
from .form import GAP, ROW, SIZE, Form
from .proof_panel import ProofPanel

TABS = "Things", "Goals", "Level", "Prove"

_FIRST = "name", "kind", "model", "colour", "at", "size", "wall", "yaw", "pitch"  # the rest are in the schema's order
# The fields on the page of goals. Any other that is not a list of things is on the level's.
_RULES = "goal", "limits", "forbid", "game", "basket", "tower", "puzzle", "par", "challenge"
_PLATINUM = "medals", "platinum"  # last in the file, and first wherever medals are shown
_OWN = "name", "at"  # fields that things selected together do not share
_WELCOME = (
    "Drag a block from the palette to the pale floor, where the arm can reach it. Add a pad or a bin, and press Play."
)


class Inspector:
    def __init__(self, draft: LevelDraft, actions: Actions, form: Form, proof: ProofPanel) -> None:
        self.draft, self.actions, self.form, self.proof = draft, actions, form, proof
        self.tab = TABS[0]
        self.help = ""
        self._shown: Selection = ()

    def draw(self, ui: LabUi, panel: Area) -> None:
        if self.draft.cursor != self._shown:
            self._shown, ui.scrolls["selection"] = self.draft.cursor, 0.0
            self.tab = TABS[0] if self._shown and not ui.has_pointer else self.tab
        tabs, self.help, self.form.help = panel.cut_top(32), "", ""
        pages = self._draw_things, self._draw_goals, self._draw_level, self.proof.draw
        pages[TABS.index(self.tab)](ui, panel)  # first, so that a click on a tab ends any typing
        self.tab = TABS[ui.tabs(tabs, TABS, TABS.index(self.tab), size=SIZE)]
        self.help = self.form.help or self.help

    def _draw_things(self, ui: LabUi, panel: Area) -> None:
        things, table = self.draft.cursor, self.draft.table
        if not things:
            self._draw_list(ui, panel)
            return
        heading, tools = panel.cut_top(26, 4), panel.cut_top(2 * ROW + GAP + (ROW + GAP) * bool(self.actions.laid_out))
        kinds, several = {kind for kind, _ in things}, len(things) > 1
        if len(kinds) == 1:
            rows = [row for row in _ordered(row_at(table, things[0])) if not (several and row.place[2] in _OWN)]
            if not several and things[0][0] == "zone":
                rows = self._with_goals(rows, table["zone"][things[0][1]]["name"])
            self.form.draw(panel, "selection", rows, self._alike if several else None)
        noun = kinds.pop() if len(kinds) == 1 else "thing"
        if ui.button(heading.cut_right(26), icon="cross", size=SIZE, key="deselect"):
            self.draft.cursor = ()
        ui.text(heading, counted(len(things), noun) if several else sentence(title_of(table, things[0])), 17, bold=True)
        self._draw_tools(ui, tools)

    def _with_goals(self, rows: list[Row], zone: str) -> list[Row]:
        """A zone's rows, with the chief ones of its goals after its size."""
        table, goals = self.draft.table, []
        for index, goal in enumerate(table.get("goal", ())):
            if fold(goal["zone"]) == fold(zone):
                heading = row_at(table, ("goal", index))._replace(depth=0)
                goals += [heading, *(row for row in children(heading) if row.name in ("kind", "count", "colour"))]
        return [*rows[:5], *goals, *rows[5:]]

    def _alike(self, row: Row) -> Sequence[Row]:
        """The same field of each selected thing that has a table to hold it."""
        table, rest = self.draft.table, row.place[2:]
        holders = (thing for thing in self.draft.cursor if len(rest) == 1 or rest[0] in table[thing[0]][thing[1]])
        return [row._replace(place=(*thing, *rest)) for thing in holders]

    def _draw_tools(self, ui: LabUi, area: Area) -> None:
        actions, by_mouse = self.actions, ui.focus.pending.released
        tools = {
            "Duplicate": (lambda: actions.duplicate(by_mouse), "Puts a copy on the pointer. Ctrl+D does too."),
            "Mirror": (actions.mirror, "Adds a mirror image on the arm's other side. M does too."),
            "Flip": (actions.flip, "Mirrors the selection where it stands, left for right. Shift+M does too."),
            "Delete": (actions.delete, "Removes the selection. A zone takes its goals with it."),
        }
        row = area.cut_top(ROW, GAP)
        cells = [row.cut_left(88, GAP), *row.columns(3, GAP)]
        for (label, (action, words)), cell in zip(tools.items(), cells, strict=True):
            if self._button(ui, cell, label, words):
                action()
        for name, cell in zip(PATTERNS, area.cut_top(ROW, GAP).columns(len(PATTERNS), GAP), strict=True):
            words = f"Repeats the selection as a {name.lower()}. Then set how many, which way, and the gap."
            if self._button(ui, cell, name, words, selected=name == actions.laid_out):
                actions.lay_out(name)
        if area.h >= ROW and (laid := actions.laid_out):
            self._draw_pattern(ui, area.cut_top(ROW), laid)

    def _button(self, ui: LabUi, cell: Area, label: str, words: str, selected: bool = False) -> bool:
        self.help = words if ui.focus.key == label else self.help
        return ui.button(cell, label, size=13, selected=selected, key=label)

    def _draw_pattern(self, ui: LabUi, row: Area, name: str) -> None:
        before = self.actions.pattern
        pattern = replace(before)
        for field in ("across", "high") if name == "Wall" else ("across",):
            count = ui.number(row.cut_left(34, 3), getattr(pattern, field), field, 0.25, ".0f")
            setattr(pattern, field, min(max(round(count), 2 if field == "across" else 1), MOST_ACROSS))
            row.cut_left(ui.text(row, "long" if field == "across" else field, 12, style.MUTED), 5)
        if ui.button(row.cut_right(56, 5), f"along {'xy'[pattern.axis]}", size=11, key="axis"):
            pattern.axis = 1 - pattern.axis
        pattern.gap = tidy_number(max(ui.number(row.cut_right(38, 3), pattern.gap, "gap", 1, ".10g"), 0))
        ui.text(row, "gap", 12, style.MUTED, align="right")
        if pattern != before:
            self.actions.pattern = pattern
            self.actions.lay_out(name)

    def _draw_list(self, ui: LabUi, panel: Area) -> None:
        """Everything in the level, to select by name."""
        layout = self.actions.view.layout
        ui.note(panel, _WELCOME if len(layout.things) < 4 else "Click a thing in the scene or here, to change it.")
        for kind in unoffered_kinds():
            part = {kind: first_value(self.draft, row_at(layout.table, (kind,))._replace(value=None))}
            allowed = not complaint_about(layout.table | part)
            if allowed and ui.button(panel.cut_bottom(ROW, GAP), f"Add a {kind}", icon="plus", size=SIZE):
                self.actions.pointer.offer(part, ui.focus.pending.released)
        for index, cell in ui.rows(panel, "things", len(layout.things), ROW, GAP):
            if ui.button(cell, sentence(title_of(layout.table, layout.things[index])), size=SIZE, align="left"):
                self.draft.cursor = (layout.things[index],)

    def _draw_goals(self, ui: LabUi, panel: Area) -> None:
        if not self.draft.table.get("zone"):
            ui.note(panel, "A goal needs a zone. Drop a pad, a bin or another goal from the palette.")
        self.form.draw(panel, "goals", list(filter(self._applies, self._top_rows(rules=True))), None)

    def _applies(self, row: Row) -> bool:
        """False for an empty field that only another kind of goal takes."""
        match row.place:
            case ("goal", int(index), str(name)) if row.value is None and name in OWN_FIELDS:
                return bool(self.draft.table["goal"][index]["kind"] == OWN_FIELDS[name])
        return True

    def _top_rows(self, rules: bool) -> list[Row]:
        """Of all but the things in the scene: single values first, and then tables, those in use before the rest."""
        tops = [row for row in children(row_at(self.draft.table, ())) if row.name not in fields_of_kinds()]
        tops = [row for row in tops if (row.name in _RULES) == rules]
        tops.sort(key=lambda row: (row.is_heading, rules and row.value is None))
        return [row for top in tops for row in (top, *sorted(rows_under(top), key=lambda row: row.place != _PLATINUM))]

    def _draw_level(self, ui: LabUi, panel: Area) -> None:
        button = panel.cut_bottom(ROW)
        self.form.draw(panel, "level", self._top_rows(rules=False), None)
        camera, table = self.actions.view.camera, self.draft.table
        if self._button(ui, button, "Play from this view", "Sets the level's camera to look as the editor now does."):
            angles = {"yaw": round(remainder(degrees(camera.yaw), 360)), "pitch": min(round(degrees(camera.pitch)), 89)}
            self.draft.edit(table | {"camera": table.get("camera", {}) | angles})


def _ordered(thing: Row) -> Iterator[Row]:
    """Tables come last, or the rows after one's heading would seem to be its own."""
    for row in sorted(children(thing), key=lambda row: (row.is_heading, (*_FIRST, row.name).index(row.name))):
        yield row
        yield from rows_under(row)
