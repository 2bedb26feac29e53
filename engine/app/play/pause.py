"""The pause menu."""

from ...play.medals import clock_text
from ..input import Shortcut
from ..live.hud import draw_brief
from ..replays.saving import keep_replay
from ..settings import GHOSTS
from ..shell.screen import Screen, Shell
from ..widgets import Ui, style
from .screen import PlayScreen


class PauseScreen(Screen):
    def __init__(self, app: Shell, play: PlayScreen) -> None:
        super().__init__(app)
        self.play = play

    def back(self) -> None:
        self.play.resume()

    def shortcut(self, which: Shortcut) -> None:
        if which is Shortcut.PAUSE:
            self.back()
        elif which in (Shortcut.RESTART, Shortcut.REWIND, Shortcut.SHOW_ME, Shortcut.GHOST, Shortcut.EDITOR):
            self.play.shortcut(which)

    def update(self, seconds: float) -> None:
        self.play.reload_if_saved(seconds)

    def draw(self, ui: Ui) -> None:
        app, play, live, labels = self.app, self.play, self.play.live, self.app.controls.labels
        live.draw(ui)
        ui.box(ui.area, (*style.INK, 110), 0)
        if brief := live.level.file.brief:
            draw_brief(ui, ui.area.inset(16).cut_right(310), brief, quiet=False)
        in_a_match = live.run.paired and live.level.file.game is not None
        column = ui.panel(ui.area.inset(16).cut_left(360).centred(360, 548 - 47 * in_a_match), style.SHEET, 24)
        heading = column.cut_top(40, 0)
        ui.text(heading, "Paused", style.HEADING, bold=True)
        ui.text(heading, clock_text(live.run.tick), style.LARGE, style.MUTED, bold=True, align="right")
        ui.text(column.cut_top(28, 16), play.entry.name, colour=style.MUTED)
        rows = iter([column.cut_top(40, 7) for _ in range(9)])
        if ui.button(next(rows), "Resume", keys=labels(Shortcut.PAUSE)):
            self.back()
        if ui.button(next(rows), "Restart match" if in_a_match else "Restart", keys=labels(Shortcut.RESTART)):
            play.restart()
        if ui.button(next(rows), "Show me", keys=labels(Shortcut.SHOW_ME)):
            play.show_me()
        macros, remix = next(rows).columns(2, 7)
        if ui.button(macros, "Macros", keys=labels(Shortcut.EDITOR), enabled=not in_a_match):
            play.macros.edit()
        if ui.button(remix, "Remix", align="left"):
            play.leave_for(app.make("remix", play.entry))
        if not in_a_match:
            ghosts = list(GHOSTS)
            ghost = ghosts[ui.choice(next(rows), "Ghost", list(GHOSTS.values()), ghosts.index(app.settings.ghost))]
            if ghost != app.settings.ghost:
                play.choose_ghost(ghost)
        if ui.button(next(rows), "Save this run", align="left", enabled=live.run.tick > 0):
            keep_replay(app, live.replay())
        if ui.button(next(rows), "Settings", align="left"):
            app.open("settings")
        if ui.button(next(rows), "Guide", keys=labels(Shortcut.HELP)):
            app.open("guide")
        if ui.button(next(rows), "Leave", align="left"):
            play.leave_for()
