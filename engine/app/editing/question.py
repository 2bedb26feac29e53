"""A question on a card over the screen that asks it."""

from collections.abc import Callable, Mapping

from ..shell.screen import Screen, Shell
from ..widgets import Ui, style

_WIDTH = 620  # points


class QuestionScreen(Screen):
    def __init__(self, app: Shell, title: str, note: str, answers: Mapping[str, Callable[[], object]]) -> None:
        """It closes, and then the answer is called. Going back is the last answer, which must lose nothing."""
        super().__init__(app)
        self.title, self.note, self._answers = title, note, answers
        self._behind, self._age = app.window.surface.copy(), 0.0

    def update(self, seconds: float) -> None:
        self._age += seconds

    def back(self) -> None:
        self._give(list(self._answers)[-1])

    def draw(self, ui: Ui) -> None:
        ui.ignore_hasty_accept(self._age)
        if self._behind.size == ui.surface.size:
            ui.surface.blit(self._behind)
        else:
            ui.backdrop()
        ui.box(ui.area, (*style.INK, 150), 0)
        height = ui.height(self.note, _WIDTH - 48, 16)
        card = ui.panel(ui.area.centred(_WIDTH, height + 156), style.SHEET, 24)
        ui.text(card.cut_top(32), self.title, 24, bold=True)
        cells = card.cut_bottom(style.ROW).columns(len(self._answers))
        ui.paragraph(card, self.note, 16, style.MUTED)
        for label, cell in zip(self._answers, cells, strict=True):
            if ui.button(cell, label, size=16):
                self._give(label)

    def _give(self, label: str) -> None:
        self.app.pop(fade=False)
        self._answers[label]()


def ask(app: Shell, title: str, note: str, answers: Mapping[str, Callable[[], object]]) -> None:
    app.show([*app.screens, QuestionScreen(app, title, note, answers)], fade=False)
