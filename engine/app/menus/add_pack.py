"""Installing a friend's pack without dragging it: from the folders that it is likely to be in, or by its path."""

from pathlib import Path

from ...saves.packs import SUFFIX, waiting
from ..shell.screen import Screen
from ..widgets import Ui, style

_LONGEST_PATH = 1000  # letters


class AddPackScreen(Screen):
    guide_page = "Making a level"

    def enter(self) -> None:
        self._found = waiting()

    def draw(self, ui: Ui) -> None:
        body = self.page("Add a pack", note="Levels that a friend has shared", width=860)
        words = (
            f"Drop the {SUFFIX} file on this window. Any that are in Downloads, on the Desktop "
            f"or in your levels folder are listed here{'.' if self._found else ', but there are none now.'}"
        )
        ui.paragraph(body.cut_top(ui.height(words, body.w, 16), 14), words, 16, style.MUTED)
        listing = body.cut_top(min(len(self._found) * (style.ROW + 6), body.h - style.ROW - 8))
        for index, cell in ui.rows(listing, "packs", len(self._found)):
            path = self._found[index]
            if ui.button(cell, path.stem, icon="plus", note=f"in {path.parent.name}"):
                self._open(path)
        typed = ui.entry(body.cut_top(style.ROW), "", "Or type the file's path", longest=_LONGEST_PATH, key="path")
        if typed := typed.strip().strip("\"'"):  # Windows copies a path with quotes round it
            self._open(Path.home() / typed.removeprefix("~/"))

    def _open(self, path: Path) -> None:
        assert self.app.open_file
        self.app.open_file(path)
