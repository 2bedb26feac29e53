"""A game's ten best runs, and its four medals, as both its own screen and the end of a run show them."""

from ...play.arcade.medals import medal_scores, score_medal
from ...play.catalogue import Entry
from ...play.level_file import LevelFile
from ...saves.replays.replay_file import Way
from ...saves.scores import PLACES, Score
from ..shell.screen import Shell
from ..widgets import Area, Ui, style

PANEL_WIDTH, PANEL_HEIGHT = 350, 568  # points, of the table and of the panel across from it

_TITLES = {"driven": "Ten best", "program": "Ten best programs", "pair": "Ten best pairs"}


def draw_table(app: Shell, ui: Ui, area: Area, entry: Entry, way: Way = "driven", new: Score | None = None) -> None:
    """Choosing a run plays its replay. The `new` one is picked out."""
    column, scores = ui.panel(area, style.SHEET, 18), app.records.scores.table(entry, way)
    heading = column.cut_top(34, 2)
    heading.cut_left(ui.text(heading, _TITLES[way], style.LARGE, style.ACCENT, bold=True))
    ui.text(heading, entry.source.arms[0].name, style.SMALL, style.MUTED, align="right")
    _, name, seed, points, _ = _cells(column.cut_top(22, 2))
    ui.text(name, "Name", 13, style.FAINT)
    ui.text(seed, "Seed", 13, style.FAINT)
    ui.text(points, "Score", 13, style.FAINT, align="right")
    height = (column.h + 4) / PLACES - 4
    for index in range(PLACES):
        row, score = column.cut_top(height, 4), scores[index] if index < len(scores) else None
        place, name, seed, points, medal = _cells(row)
        if not score:
            ui.text(place, str(index + 1), 15, style.FAINT, align="right")
            ui.text(points, "· · ·", 15, style.FAINT, align="right")
            continue
        touch = ui.touch(row, ("score", index))[1]
        ui.box(row, style.GOOD if score is new else style.LIT if touch.focused else style.RAISED)
        ink, quiet = (style.INK, style.INK) if score is new else (style.TEXT, style.MUTED)
        if touch.focused:
            ui.box(row, style.ACCENT, line=2)
            ui.icon(place, "play", style.INK if score is new else style.ACCENT, 14)
        else:
            ui.text(place, str(index + 1), 15, quiet, bold=True, align="right")
        ui.text(name, score.initials, 20, ink, bold=True, mono=True)
        ui.text(seed, "" if score.seed is None else str(score.seed), 13, quiet)
        ui.text(points, f"{score.points:,}", 19, ink, bold=True, align="right")
        if earned := score_medal(entry.source.file, score.points):
            ui.medal(medal, earned, 22)
        if touch.chosen:
            app.open("watch", score.replay())


def draw_medals(ui: Ui, area: Area, file: LevelFile, score: int) -> None:
    """From bronze to platinum, each with its score. Those that `score` has reached are lit."""
    medals = medal_scores(file)
    for name, cell in zip(reversed(medals), area.columns(len(medals) or 1, 6), strict=False):
        earned = score >= medals[name]
        ui.box(cell, style.RAISED)
        if earned:
            ui.box(cell, style.MEDALS[name], line=2)
        colour = style.MEDALS[name] if earned else style.MUTED
        ui.text(cell.cut_bottom(28, 0), f"{medals[name]:,}", style.SMALL, colour, bold=True, align="centre")
        side = 38 if earned else 26
        ui.medal(place := cell.move(0, 3).centred(side, side), name, side)
        if not earned:
            ui.box(place.inflate(2, 2), (*style.SHEET, 120), side)


def _cells(row: Area) -> list[Area]:
    """Place, name, seed, score and medal."""
    inside = row.inset(8, 0)
    medal = inside.cut_right(22)
    return [inside.cut_left(20, 12), inside.cut_left(46), inside.cut_left(78, 0), inside, medal]
