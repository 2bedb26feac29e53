"""Exporting a pack: its name, its author, and which levels it has, in what order."""

from pathlib import Path

from msgspec.structs import replace

from ...play.catalogue import Entry, LevelSet
from ...play.pack_file import PackFile, read_pack
from ...saves import packs
from ...words import counted
from ..play.rivals import proof_of
from ..shell.desktop import show_folder
from ..shell.screen import Screen, Shell
from ..widgets import Area, Ui, style


class ExportScreen(Screen):
    guide_page = "Making a level"

    def __init__(self, app: Shell, level_set: LevelSet, only: Path | None = None) -> None:
        """With `only`, it begins with just that level chosen."""
        super().__init__(app)
        self._levels = sorted((e for e in level_set.levels if not e.error), key=lambda entry: entry.path != only)
        self._proven = {entry.path for entry in self._levels if proof_of(entry)}
        self.chosen = [entry for entry in self._levels if only in (None, entry.path)]
        stated = read_pack(level_set.folder) if level_set.folder else PackFile(format=1)
        self.pack = replace(stated, name=(self.chosen[0].name if only and self.chosen else level_set.name)[:200])
        self.exported: Path | None = None
        self.ui.focus.key = "export"

    def draw(self, ui: Ui) -> None:
        body = self.page("Share", note="One file, with its arms and proofs", width=860)
        for field, hint in (("name", ""), ("author", "Your name, if you like"), ("about", "A line about it")):
            row = body.cut_top(40, 6)
            ui.text(row.cut_left(90), field.title(), colour=style.MUTED)
            typed = ui.entry(row, getattr(self.pack, field), hint, key=field).strip()
            if typed != getattr(self.pack, field) and (typed or hint):
                self.pack, self.exported = replace(self.pack, **{field: typed}), None
        ui.text(body.cut_top(36, 2), "Choose its levels, in the order that they are to be played.", 15, style.MUTED)
        footer = body.cut_bottom(82, 10)
        for index, cell in ui.rows(body, "levels", len(self._levels), 40):
            self._draw_level(ui, cell, self._levels[index])
        words = "Exported" if self.exported else f"Export {counted(len(self.chosen), 'level')}"
        ready = bool(self.chosen) and not self.exported
        if ui.button(footer.cut_right(210, 16).centred(210, 48), words, enabled=ready, key="export"):
            self.exported = packs.export(LevelSet("", self.pack.name or "", "", tuple(self.chosen)), self.pack)
        if self.exported:
            showing = footer.cut_right(130, 12).centred(130, 48)
            if ui.button(showing, "Show it", key="show") and not show_folder(self.exported.parent):
                self.app.toast("No file manager would open.", bad=True)
            words = f"Saved {self.exported}. Send it to a friend, who chooses Add a pack in the Workshop."
            ui.paragraph(footer, words, 14, style.GOOD)
        elif any(entry.path not in self._proven for entry in self.chosen):
            words = "With no proof, a friend has no ghost to race. Win the level in the editor, or choose Set medals."
            ui.paragraph(footer.move(0, 20), words, 14, style.ACCENT)

    def _draw_level(self, ui: Ui, cell: Area, entry: Entry) -> None:
        chosen = entry in self.chosen
        label = f"{self.chosen.index(entry) + 1}.  {entry.name}" if chosen else entry.name
        note = "proven" if entry.path in self._proven else "no proof"
        if ui.button(cell, label, icon="tick" if chosen else "plus", note=note, selected=chosen):
            self.chosen, self.exported = [e for e in self.chosen if e != entry] + [entry] * (not chosen), None
