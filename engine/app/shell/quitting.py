"""Quitting: all is saved first, and if something cannot be, the player is asked."""

from ..widgets import Ui, style
from .screen import Screen, Shell


def request_quit(app: Shell) -> None:
    lost = app.save_work()
    if not lost:
        app.quit()
    elif isinstance(app.screen, UnsavedScreen):
        app.screen.lost = lost
    else:
        app.push(UnsavedScreen(app, lost))


class UnsavedScreen(Screen):
    def __init__(self, app: Shell, lost: list[str]) -> None:
        super().__init__(app)
        self.lost = lost

    def draw(self, ui: Ui) -> None:
        body = self.page("Not everything is saved", width=820)
        again, stay, leave = body.cut_bottom(style.ROW).columns(3)
        ui.text(body.cut_top(32), "Quitting now would lose:", colour=style.MUTED)
        text = "\n".join(self.lost)
        with ui.scrolling(body, "lost", ui.height(text, body.w - style.MARGIN), by_keys=True) as sheet:
            ui.paragraph(sheet.cut_left(body.w - style.MARGIN), text)
        if ui.button(again, "Try again"):
            self.app.toast("It still cannot be saved.", bad=True)
            request_quit(self.app)
        if ui.button(stay, "Keep playing"):
            self.back()
        if ui.button(leave, "Quit anyway"):
            self.app.quit()
