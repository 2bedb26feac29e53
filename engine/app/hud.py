"""What is written over a level in play: the clock, the next medal, the goals and the splits."""

from functools import cache

from ..play.level import Goal, Level
from ..play.medals import clock_text, next_medal
from ..sim.clock import seconds, ticks
from ..view.theme import BLOCK_COLOURS, symbol_outline
from .kit import Area, Ui, style
from .kit.sprites import Outline

_MOST_GOALS = 4
_MOST_PIPS = 6


def signed(difference: float) -> str:
    """A difference in ticks, as seconds."""
    return f"{'+' if difference > 0 else '−'}{abs(seconds(difference)):.2f}"


def pace_colour(difference: float) -> style.Colour:
    return style.BAD if difference > 0 else style.GOOD


def draw_clock(ui: Ui, top: Area, level: Level, tick: float, running: bool = True) -> None:
    """Cuts its place off `top`. The bar under the time is what is left of the best medal still in reach."""
    medals = level.file.medals
    card = top.cut_top(92 if medals else 60, 6).centred(184, 92 if medals else 60)
    ui.box(card, style.GLASS, 14)
    _digits(ui, card.cut_top(60, 0), clock_text(tick), 40, style.TEXT if running else style.MUTED)
    if not medals:
        return
    line = card.inset(16, 0).move(0, -8)
    if not (ahead := next_medal(medals, tick)):
        ui.text(line, "Finish the job", 15, style.MUTED, align="centre")
        return
    name, limit = ahead
    since = max((time for time in (medals.gold, medals.silver) if time < limit), default=0.0)
    ui.progress(Area(line.x, line.bottom - 3, line.w, 3), (limit - seconds(tick)) / (limit - since), style.MEDALS[name])
    line.move_ip(0, -3)
    ui.medal(line.cut_left(20, 6), name, 20)
    ui.text(line, name.capitalize(), 15, style.MEDALS[name], bold=True)
    ui.text(line, clock_text(ticks(limit)), 15, bold=True, align="right")


def draw_chip(ui: Ui, top: Area, text: str, colour: style.Colour = style.TEXT, size: float = 15) -> None:
    """A short label in the middle of the top of `top`, which loses that strip."""
    chip = top.cut_top(size + 15, 6).centred(min(ui.width(text, size, bold=True) + 26, top.w), size + 15)
    ui.box(chip, style.GLASS, chip.h)
    ui.text(chip.inset(11, 0), text, size, colour, bold=True, align="centre")


def draw_goals(ui: Ui, corner: Area, level: Level, progress: tuple[int, ...]) -> None:
    """The level's name over a line for each goal; of many goals, those still to be met."""
    goals = list(zip(level.goals, progress, strict=False))
    if len(goals) > _MOST_GOALS:
        goals = sorted(goals, key=lambda pair: pair[1] >= pair[0].count)[:_MOST_GOALS]
    lines = [(_goal_words(level, goal), goal, done) for goal, done in goals]
    widths = [ui.width(words, 15) + _tally_width(goal) + 12 for words, goal, _ in lines]
    width = min(max([ui.width(level.file.name, 19, bold=True), *widths]) + 34, corner.w)
    card = Area(corner.x, corner.y, width, 48 + 28 * len(lines))
    ui.box(card, style.GLASS, 14)
    inside = card.inset(16, 10)
    ui.text(inside.cut_top(28, 0), level.file.name, 19, bold=True)
    for words, goal, done in lines:
        row = inside.cut_top(28, 0)
        _tally(ui, row.cut_right(_tally_width(goal)), goal, done)
        ui.text(row, words, 15, style.GOOD if done >= goal.count else style.MUTED)


def _digits(ui: Ui, area: Area, text: str, size: float, colour: style.Colour) -> None:
    """A character at a time, so that a running clock renders no new text."""
    widths = [ui.width(character, size, bold=True) for character in text]
    row = area.centred(sum(widths) - len(text) / ui.scale, area.h)
    for character, width in zip(text, widths, strict=True):
        ui.text(row.cut_left(width, -1 / ui.scale), character, size, colour, bold=True)
    ui.written.append(text)


def _goal_words(level: Level, goal: Goal) -> str:
    zone = level.zones[goal.zone]
    verb = {"pick": "Put", "stack": "Stack", "toss": "Toss"}[goal.kind]
    place = ("into" if goal.kind == "toss" else "in") if zone.wall else "on"
    return " ".join(filter(None, (verb, goal.colour, "upright" * goal.upright, place, zone.name)))


def _tally_width(goal: Goal) -> float:
    return goal.count * 21 - 3 if goal.count <= _MOST_PIPS else 14 + 19 * len(str(goal.count))


def _tally(ui: Ui, area: Area, goal: Goal, done: int) -> None:
    if goal.count > _MOST_PIPS:
        ui.text(area, f"{done}/{goal.count}", 15, bold=True, align="right")
        return
    colour = tuple(round(255 * part) for part in BLOCK_COLOURS[goal.colour]) if goal.colour else style.MUTED
    for index in range(goal.count):
        pip = area.cut_left(18, 3).centred(18, 18)
        if index < done:
            ui.box(pip, style.GOOD, 5)
            ui.icon(pip, "tick", style.INK, 12)
        else:
            ui.box(pip, colour, 5, line=2)
            if goal.colour:
                ui.icon(pip, _symbol(goal.colour), colour, 10)


@cache
def _symbol(colour: str) -> Outline:
    return tuple((x, -y) for x, y in symbol_outline(colour).tolist())
