"""The splits of a set that was run in one go."""

from ...play.medals import clock_text, medal
from ...saves.progress import way_of
from ...saves.set_runs import set_medals
from ..input import Shortcut
from ..live import hud
from ..shell.screen import Screen, Shell
from ..sound import Cue
from ..widgets import Ui, style
from . import medal_table
from .medal_table import draw_medal_times, draw_next_medal
from .rivals import Marathon


class SetResultsScreen(Screen):
    def __init__(self, app: Shell, marathon: Marathon) -> None:
        super().__init__(app)
        self.marathon = marathon
        self.medals = None if marathon.practised or marathon.way == "program" else set_medals(marathon.level_set)
        self.medal = medal(self.medals, marathon.total)
        app.audio.play(Cue[self.medal.upper()] if self.medal else Cue.RECORD if marathon.improved else Cue.FINISH)

    def retry(self) -> None:
        level_set = self.marathon.level_set
        way = way_of(level_set.levels[0])
        again = Marathon(level_set, self.app.records.set_runs.best(level_set, way), way=way)
        self.app.replace(self.app.make("level", level_set.levels[0], again))

    def shortcut(self, which: Shortcut) -> None:
        if which is Shortcut.RESTART:
            self.retry()

    def draw(self, ui: Ui) -> None:
        marathon = self.marathon
        note = "Practice  ·  not ranked" if marathon.practised else f"{marathon.way.capitalize()} in one go"
        body = self.page(marathon.level_set.name, note=note, width=720)
        done, retry = body.cut_bottom(style.ROW, 10).columns(2)
        if ui.button(done, "Done"):
            self.back()
        if ui.button(retry, "Restart", keys=self.app.controls.labels(Shortcut.RESTART)):
            self.retry()
        total = body.cut_top(64, 4)
        if self.medals:
            held = self.app.records.set_runs.kept_medal(marathon.level_set, marathon.way)
            draw_medal_times(
                ui, total.cut_right(330).centred(330, medal_table.HEIGHT), self.medals, marathon.total, held
            )
            draw_next_medal(ui, body.copy().cut_top(22).cut_right(330), self.medals, marathon.total, held)
            ui.medal(total.cut_left(60, 12), self.medal, 60)
        remark = body.cut_top(22, 4)
        ui.text(total, clock_text(marathon.total), style.HUGE, bold=True)
        if marathon.improved:
            ui.text(remark, "New record", colour=style.GOOD, bold=True)
        heads = body.cut_top(22, 4).inset(16, 0)
        for name, width in [("To best", 84)] * bool(marathon.best) + [("Total", 90), ("Level", 90)]:
            ui.text(heads.cut_right(width), name, style.SMALL, style.MUTED, align="right")
        for index, row in ui.rows(body, "splits", len(marathon.times), 36):
            ui.box(row, style.RAISED)
            row, behind = row.inset(16, 0), marathon.behind(index + 1)
            if behind is not None:
                ui.text(row.cut_right(84), hud.signed(behind), colour=hud.pace_colour(behind), bold=True, align="right")
            ui.text(row.cut_right(90), clock_text(sum(marathon.times[: index + 1])), bold=True, align="right")
            ui.text(row.cut_right(90), clock_text(marathon.times[index]), colour=style.MUTED, align="right")
            ui.text(row, marathon.level_set.levels[index].name)
