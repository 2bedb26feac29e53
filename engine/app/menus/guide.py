"""The help: the manual's own pages, to scroll through."""

import pygame

from ... import paths
from ...files import read_text
from ..input import Nav, Shortcut
from ..shell.screen import Screen, Shell
from ..widgets import Ui
from ..widgets.canvas import Hint
from ..widgets.markdown import Sheet

PAGES = {
    "Playing": "playing.md",
    "Controls": "controls.md",
    "Two players": "two-players.md",
    "Macros": "macros.md",
    "Factory": "factory.md",
    "Arcade": "arcade.md",
    "Lab": "lab.md",
    "Making a level": "levels.md",
    "Robots": "your-robot.md",
    "What's new": "../CHANGELOG.md",
}
_PAGE_KEYS = {pygame.K_PAGEUP: -1, pygame.K_PAGEDOWN: 1}
_PAGE = 0.65  # of the window's height: what is in sight, less a line or two


class GuideScreen(Screen):
    guide_page = None

    def __init__(self, app: Shell, page: str = "Playing") -> None:
        super().__init__(app)
        self._names = [name for name, file in PAGES.items() if (paths.DOCS / file).is_file()]
        self._index = self._names.index(page) if page in self._names else 0
        self._set: tuple[tuple[str, float, float], Sheet] | None = None

    def handle(self, event: pygame.Event) -> bool:
        if event.type != pygame.KEYDOWN or event.key not in _PAGE_KEYS or not self._names:
            return False
        name, scrolls = self._names[self._index], self.ui.scrolls
        scrolls[name] = scrolls.get(name, 0.0) + _PAGE_KEYS[event.key] * _PAGE * self.ui.area.h
        return True

    def shortcut(self, which: Shortcut) -> None:
        if which is Shortcut.HELP:
            self.back()

    def page_hints(self) -> list[Hint]:
        labels = self.app.controls.labels
        return [(labels(Nav.UP, Nav.DOWN), "Scroll"), (labels(Nav.LEFT, Nav.RIGHT), "Page"), (labels(Nav.BACK), "Back")]

    def draw(self, ui: Ui) -> None:
        body = self.page("Guide", width=900)
        if not self._names:
            ui.paragraph(body, f"The manual is missing from {paths.DOCS}.")
            return
        self._index = ui.tabs(body.cut_top(40, 14), self._names, self._index)
        name = self._names[self._index]
        if self._set is None or self._set[0] != (name, body.w, ui.scale):
            self._set = (name, body.w, ui.scale), Sheet(ui, read_text(paths.DOCS / PAGES[name]), body.w - 20)
        sheet = self._set[1]
        with ui.scrolling(body, name, sheet.height, by_keys=True) as place:
            sheet.draw(place, body)
