"""One level in the menu: its card, its side challenge, and the lines that say more about either."""

from collections.abc import Iterator

from ...play.catalogue import Entry
from ...play.measures import MEASURES, measure_text, pars
from ...play.medals import clock_text, medal_times
from ...saves.progress import way_of
from ...saves.records import Records
from ...sim.clock import ticks
from ...words import counted
from ..viewport.thumbnails import draw_locked, draw_thumbnail
from ..widgets import Area, Ui, style

_OTHER_WAYS = (
    ("Driven", "driven", False),
    ("Pair", "pair", False),
    ("Program", "program", False),
    ("Practice", "", True),
)


def time_text(ticks: int, older: bool) -> str:
    return clock_text(ticks) + " (older)" * older


def draw_card(ui: Ui, card: Area, records: Records, entry: Entry, focused: bool) -> None:
    ui.box(card, style.ACCENT if focused else style.RAISED, 12)
    picture = card.inset(4)
    caption, ink = picture.cut_bottom(30, 0).inset(7, 0).move(0, 2), style.INK if focused else style.TEXT
    draw_thumbnail(ui, picture, entry)
    ui.text(caption, entry.name, 16, ink, bold=True)
    way, foot = way_of(entry), picture.inset(6).cut_bottom(26)
    if entry.error:
        ui.box(picture.centred(48, 48), style.BAD, 24)
        ui.icon(picture, "warning", style.INK, 26)
    elif not records.is_open(entry):
        draw_locked(ui, picture)
    elif best := (current := records.best(entry, way)) or records.best(entry, way, older=True):
        words = time_text(best.ticks, not current)
        ui.box(chip := foot.cut_right(ui.width(words, 15, True) + 16, 4), style.GLASS, 8)
        ui.text(chip, words, 15, style.TEXT if current else style.MUTED, bold=True, align="centre")
    elif records.is_finished(entry):
        ui.box(chip := foot.cut_right(30, 4), style.GLASS, 8)
        ui.icon(chip, "tick")
    if name := records.medal(entry, way):
        ui.medal(Area(picture.right - 48, picture.y + 5, 44, 44), name, 42)
    if way != "program" and (name := records.medal(entry, "program")):
        ui.box(chip := picture.inset(6).cut_top(26).cut_left(ui.width("Program", 13) + 36), style.GLASS, 13)
        ui.medal(chip.cut_left(28, 0), name, 20)
        ui.text(chip, "Program", 13)


def draw_challenge(ui: Ui, strip: Area, records: Records, level: Entry, focused: bool) -> None:
    """Under its level's card."""
    assert level.challenge and level.source.file.challenge
    opened, inside = records.is_open(level.challenge), strip.inset(9, 0)
    ink = style.INK if focused else style.TEXT if opened else style.FAINT
    ui.box(strip, style.ACCENT if focused else style.RAISED, 9)
    ui.icon(inside.cut_left(14, 6), "flag" if opened else "lock", ink if focused or not opened else style.COOL, 14)
    if opened:
        ui.medal(inside.cut_right(20, 4), records.medal(level.challenge, way_of(level)), 20)
    ui.text(inside, level.source.file.challenge.name, 14, ink, bold=True)


def _against_par(records: Records, entry: Entry) -> Iterator[str]:
    """A puzzle's record for each measure, over its par."""
    leaders, par = records.leaders(entry), pars(entry.source.file.par)
    for name in MEASURES:
        values = getattr(leaders[name].summary.measures, name) if leaders else None, par.get(name)
        best, bar = ("–" if value is None else measure_text(name, value) for value in values)
        yield f"{name.capitalize()} {best} / {bar}"


def draw_details(ui: Ui, area: Area, records: Records, entry: Entry) -> None:
    if entry.error:
        ui.paragraph(area, entry.error, 15, style.BAD)
        return
    file, own = entry.source.file, way_of(entry)
    ui.text(area.cut_top(24, 0), file.brief, 15)
    for name, time in medal_times(file.medals, records.medal(entry, own)).items():
        ui.medal(area.cut_left(18, 5), name, 18)
        area.cut_left(ui.text(area, clock_text(ticks(time)), 14, style.MUTED), 14)
    if file.puzzle:
        ui.text(area, f"Best / par:  {'  ·  '.join(_against_par(records, entry))}", 14, style.COOL, align="right")
        return
    facts = []
    for label, way, practice in (("Pair best" if own == "pair" else "Best", own, False), *_OTHER_WAYS):
        current = records.best(entry, way := way or own, practice)
        repeats = label in ("Driven", "Pair", "Program") and way == own
        if not repeats and (best := current or records.best(entry, way, practice, older=True)):
            steps = f" in {counted(best.summary.steps, 'step')}" * (way == "program" and best.summary.steps > 0)
            par = f", par {clock_text(ticks(file.par.seconds))}" if file.par and way == "program" else ""
            facts.append(f"{label} {time_text(best.ticks, not current)}{steps}{par}")
    if records.best(entry, own) and (older := records.best(entry, own, older=True)):
        facts.append(f"Older {'rules' if older.summary.key == entry.key else 'version'} {clock_text(older.ticks)}")
    ui.text(area, "  ·  ".join(facts), 14, style.COOL, align="right")
