"""The row of medal times under a result, and what there is to gain."""

from ...play.level_tables import Medals
from ...play.medals import Medal, best_medal, clock_text, medal, medal_times, reaches
from ...sim.clock import ticks
from ..widgets import Area, Ui, style
from .rivals import lag

HEIGHT = 56  # points


def draw_medal_times(ui: Ui, area: Area, medals: Medals | None, time: int, held: Medal | None) -> None:
    """Those that `time` has earned are ticked. `held` is the best from any run."""
    won = medal(medals, time)
    times = medal_times(medals, best_medal([won, held]))
    for (name, limit), cell in zip(times.items(), area.columns(len(times) or 1), strict=False):
        earned = reaches(won, name)
        ui.box(cell, style.RAISED)
        top = cell.inset(0, 6).cut_top(22).centred(44 if earned else 20, 22)
        ui.medal(top.cut_left(20, 4), name, 20)
        if earned:
            ui.icon(top, "tick", style.GOOD, 14)
        colour = style.TEXT if earned else style.MUTED
        ui.text(cell.cut_bottom(30), clock_text(ticks(limit)), 15, colour, bold=True, align="centre")


def draw_next_medal(ui: Ui, area: Area, medals: Medals | None, time: int, held: Medal | None) -> bool:
    """False if there is none to win."""
    held = best_medal([medal(medals, time), held])
    wanting = [(name, limit) for name, limit in medal_times(medals, held).items() if not reaches(held, name)]
    for name, limit in wanting[-1:]:
        words = f"Go {lag(time, ticks(limit)):.2f} s faster for {name}"
        ui.text(area, words, 15, style.MEDALS[name], bold=True, align="centre")
    return bool(wanting)
