"""A solved puzzle: the usual results, and where the program stands on each of the three measures."""

from ...play.measures import MEASURES, Measure, measure_text, pars
from ..input import Shortcut
from ..play.results import ResultsScreen
from ..widgets import Area, Ui, style

_WIDTH, _ROW = 410, 76  # points
_NAMES: dict[Measure, str] = {"time": "Time", "steps": "Steps", "travel": "Joint travel"}
_SCALE = 2.0  # pars, that a full bar stands for, unless the program takes more


class PuzzleResultsScreen(ResultsScreen):
    again = "Edit"

    def shortcut(self, which: Shortcut) -> None:
        super().shortcut(Shortcut.RESTART if which is Shortcut.EDITOR else which)

    def _draw_beside(self, ui: Ui, area: Area) -> None:
        measures, par = self.replay.summary.measures, pars(self.play.live.level.file.par)
        if measures:
            column = ui.panel(area.cut_top(3 * _ROW + 24).cut_left(min(area.w, _WIDTH)), style.SHEET, 16)
            for name, value in zip(MEASURES, measures, strict=True):
                before = (self.outcome.leaders or {}).get(name)
                best = getattr(before.summary.measures, name) if before else None
                _draw_measure(ui, column.cut_top(_ROW, 0), name, value, par.get(name), best)
        super()._draw_beside(ui, area)


def _draw_measure(ui: Ui, area: Area, name: Measure, value: int, par: int | None, record: int | None) -> None:
    """`record` is the one that stood before this run. A bar shows the value, and a notch in it the par."""
    top, bar, foot = area.cut_top(28, 2), area.cut_top(8, 4), area.cut_top(20)
    colour = style.TEXT if par is None else style.GOOD if value <= par else style.ACCENT
    ui.text(top, _NAMES[name], bold=True)
    ui.text(top, measure_text(name, value), style.LARGE, colour, bold=True, align="right")
    full = max(value, record or 0, _SCALE * (par or 0), 1)
    ui.progress(bar, value / full, colour)
    if par is not None:
        ui.box(Area(bar.x + bar.w * par / full - 1.5, bar.y - 4, 3, bar.h + 8), style.TEXT, 1)
        gap = f"{measure_text(name, abs(value - par))} {'over' if value > par else 'under'} par of"
        ui.text(foot, f"{'On the par of' if value == par else gap} {measure_text(name, par)}", 14, style.MUTED)
    if record is None or value < record:
        words = "First record" if record is None else f"New record, from {measure_text(name, record)}"
        ui.text(foot, words, 14, style.GOOD, bold=True, align="right")
    else:
        ui.text(foot, f"Your record {measure_text(name, record)}", 14, style.MUTED, align="right")
