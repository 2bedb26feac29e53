"""The list of sets beside the level menu, each with its levels' medals and its own."""

from typing import NamedTuple

from ...play.catalogue import LevelSet
from ...play.medals import Medal
from ...saves.progress import way_of
from ...saves.records import Records
from ..input import Nav
from ..widgets import Area, Ui, style

NAME = "sets"  # of the list, and so the start of its widgets' keys

_ROWS, _GAP = (36, 46), 4  # points: the least and the most height
_MOST_PIPS = 12


class SetMedals(NamedTuple):
    levels: list[Medal | None]
    whole: Medal | None  # for running it in one go


def standing(records: Records, level_set: LevelSet) -> SetMedals:
    """It reads no more of a shipped set than its first level, and nothing of a pack."""
    way = way_of(level_set.levels[0]) if level_set.folder is None else "driven"
    levels = [records.kept_medal(entry, way) for entry in level_set.levels]
    return SetMedals(levels, records.set_runs.kept_medal(level_set, way))


def choose_set(ui: Ui, area: Area, sets: list[LevelSet], standings: list[SetMedals], index: int, was_here: bool) -> int:
    """Changed by a click, by Up and Down, or from anywhere by Tab and the pad's shoulders."""
    focus, before = ui.focus, index
    match focus.key:
        case (str(name), int(line), _) if name == NAME and focus.stepped:
            index = line if was_here else index  # the focus comes in at the set that is open
            focus.key = NAME, index, 0
    if focus.pending.nav in (Nav.NEXT, Nav.PREVIOUS):
        index = (index + (1 if focus.pending.nav is Nav.NEXT else -1)) % len(sets)
        focus.pending.nav, ui.accepted = None, True
    height = min(max((area.h + _GAP) / len(sets) - _GAP, _ROWS[0]), _ROWS[1])
    show = index if index != before or NAME not in ui.scrolls else None
    for place, row in ui.rows(area, NAME, len(sets), height, _GAP, show=show):
        touch = ui.touch(row)[1]
        index = place if touch.chosen else index
        _draw_row(ui, row, sets[place].name, standings[place], touch.focused, place == index)
    return index


def _draw_row(ui: Ui, row: Area, name: str, standing: SetMedals, focused: bool, chosen: bool) -> None:
    ui.box(row, style.LIT if chosen or focused else style.RAISED)
    if chosen:
        ui.box(row, style.ACCENT if focused else style.MUTED, line=2)
    inside = row.centred(row.w - 22, 30)
    if standing.whole:
        ui.medal(inside.cut_right(24, 2), standing.whole, 24)
    pips, count = inside.cut_bottom(7, 1), len(standing.levels)
    ui.text(inside, name, 15, style.ACCENT if focused else style.TEXT if chosen else style.MUTED, bold=True)
    if count > _MOST_PIPS:
        ui.progress(pips.centred(pips.w, 5), sum(map(bool, standing.levels)) / count, style.GOOD)
    for medal in standing.levels if count <= _MOST_PIPS else ():
        pip = pips.cut_left(17 if count <= _MOST_PIPS / 2 else 7, 3).inset(0, 1)
        ui.box(pip, style.MEDALS[medal] if medal else style.LIT, 3)
