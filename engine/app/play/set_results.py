"""The splits of a set that was run in one go."""

from ...play.medals import clock_text
from ..live import hud
from ..shell.screen import Screen, Shell
from ..sound import Cue
from ..widgets import Ui, style
from .rivals import Marathon


class SetResultsScreen(Screen):
    def __init__(self, app: Shell, marathon: Marathon) -> None:
        super().__init__(app)
        self.marathon = marathon
        app.audio.play(Cue.RECORD if marathon.improved else Cue.FINISH)

    def draw(self, ui: Ui) -> None:
        marathon = self.marathon
        note = "Practice: not ranked" if marathon.practised else f"{marathon.way.capitalize()} in one go"
        body = self.page(marathon.level_set.name, note=note, width=720)
        if ui.button(body.cut_bottom(style.ROW, 14), "Done"):
            self.back()
        total = body.cut_top(64, 12)
        ui.text(total, clock_text(marathon.total), style.HUGE, bold=True)
        if marathon.improved:
            ui.text(total, "New record", style.LARGE, style.GOOD, bold=True, align="right")
        heads = body.cut_top(22, 4).inset(16, 0)
        for name, width in [("To best", 84)] * bool(marathon.best) + [("Total", 90), ("Level", 90)]:
            ui.text(heads.cut_right(width), name, style.SMALL, style.MUTED, align="right")
        for index, row in ui.rows(body, "splits", len(marathon.times), 42):
            ui.box(row, style.RAISED)
            row, behind = row.inset(16, 0), marathon.behind(index + 1)
            if behind is not None:
                ui.text(row.cut_right(84), hud.signed(behind), colour=hud.pace_colour(behind), bold=True, align="right")
            ui.text(row.cut_right(90), clock_text(sum(marathon.times[: index + 1])), bold=True, align="right")
            ui.text(row.cut_right(90), clock_text(marathon.times[index]), colour=style.MUTED, align="right")
            ui.text(row, marathon.level_set.levels[index].name)
