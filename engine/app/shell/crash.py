"""An unexpected error: what was being played is saved, and the player is told where."""

import sys
from contextlib import suppress

from ...files import write_report
from ..widgets import Ui, style
from .quitting import request_quit
from .screen import Screen, Shell


def report_error(app: Shell, error: Exception) -> None:
    if not app.screens or isinstance(app.screen, CrashScreen):
        raise error
    news = []
    for screen in app.screens:
        with suppress(Exception):  # the run itself may be what is broken
            if saved := screen.rescue():
                news.append(f"Your work so far is saved in {saved}")
    with suppress(OSError):
        news.append(f"The details, for a bug report, are in {write_report(error)}")
    cause = f"{type(error).__name__}: {error}"
    print(f"Elbow Room met an unexpected error. {cause}", *news, sep="\n", file=sys.stderr)
    app.show([CrashScreen(app, cause, news)], fade=False)


class CrashScreen(Screen):
    def __init__(self, app: Shell, cause: str, news: list[str]) -> None:
        super().__init__(app)
        self.cause, self.news = cause, news

    def back(self) -> None:
        if "title" in self.app.routes:
            self.app.show([self.app.make("title")])
        else:
            self.app.quit()

    def draw(self, ui: Ui) -> None:
        body = self.page("Something went wrong", width=820)
        again, leave = body.cut_bottom(style.ROW).columns(2)
        body.cut_top(ui.paragraph(body.copy().cut_top(110), self.cause, colour=style.BAD), 20)
        for line in self.news:
            body.cut_top(ui.paragraph(body, line), 14)
        if "title" in self.app.routes and ui.button(again, "Back to the title"):
            self.back()
        if ui.button(leave, "Quit"):
            request_quit(self.app)
