"""What is written over a level in play: the clock, the next medal, the goals and the splits."""

from functools import cache
from math import ceil

from ...play.goal import Goal
from ...play.level import Level
from ...play.medals import Medal, clock_text, medal_times, medals_for, next_medal
from ...play.run import Run
from ...sim.clock import seconds, ticks
from ...view.theme import BLOCK_COLOURS, symbol_outline
from ...words import counted
from ..widgets import Area, Ui, style
from ..widgets.sprites import Outline

_MOST_GOALS = 4
_MOST_PIPS = 6
_BRIEF_LINES = 10
_LAST_SECONDS = 5


def signed(behind: float) -> str:
    return f"{'+' if behind > 0 else '–' if behind else '±'}{abs(behind):.2f}"


def pace_colour(behind: float) -> style.Colour:
    return style.BAD if behind > 0 else style.GOOD


def draw_clock(
    ui: Ui, top: Area, level: Level, tick: float, running: bool = True, held: Medal | None = None, way: str = "driven"
) -> Area:
    """Cut off the top of `top`, with what is left of the best medal still in reach. Returns its card.

    Platinum is shown only if the medal `held` is gold.
    """
    medals, text = medals_for(level.file, way), clock_text(tick)
    ahead, digits = next_medal(medals, tick, held), max(len(text), 5) * 20 + 4
    card = top.cut_top(52, 6).centred(digits + (132 if ahead else 32), 52)
    ui.box(card, style.GLASS, 14)
    inside = card.inset(16, 0)
    draw_digits(ui, inside.cut_left(digits, 12), text, 36, style.TEXT if running else style.MUTED)
    if medals and ahead:
        name, limit = ahead
        since = max((time for time in medal_times(medals, held).values() if time < limit), default=0.0)
        left = (limit - seconds(tick)) / (limit - since)
        ui.progress(inside.cut_bottom(14, 0).cut_top(4), left, style.MEDALS[name])
        inside.cut_top(6, 0)
        ui.medal(inside.cut_left(22, 2), name, 22)
        ui.text(inside, clock_text(ticks(limit)), colour=style.MEDALS[name], bold=True, align="right")
    return card


def draw_split(ui: Ui, clock: Area, text: str, colour: style.Colour) -> None:
    """Beside the clock, where the eye already is."""
    card = Area(clock.right + 6, clock.y + 5, ui.width(text, 22, bold=True) + 24, clock.h - 10)
    ui.box(card, colour, 12)
    ui.text(card, text, 22, style.INK, bold=True, align="centre")


def draw_chip(ui: Ui, top: Area, text: str, colour: style.Colour = style.TEXT, left: bool = False) -> None:
    """A short label, cut off the top of `top`."""
    strip, width = top.cut_top(30, 6), min(ui.width(text, 15, bold=True) + 32, top.w)
    chip = strip.cut_left(width) if left else strip.centred(width, strip.h)
    ui.box(chip, style.GLASS, 12)
    ui.text(chip.inset(14, 0), text, 15, colour, bold=True, align="centre")


def draw_limits(ui: Ui, top: Area, run: Run) -> None:
    """What is left of each of the level's limits, in red when one is nearly spent."""
    limit, left = run.level.file.limits.seconds, {"grab": run.referee.grabs_left, "throw": run.referee.throws_left}
    parts = [(counted(count, noun), count <= 1) for noun, count in left.items() if count is not None]
    if limit:
        remaining = max(ceil(limit - seconds(run.clock)), 0)
        parts.insert(0, (f"{remaining} s", remaining <= _LAST_SECONDS))
    if parts:
        colour = style.BAD if any(nearly for _, nearly in parts) else style.TEXT
        draw_chip(ui, top, f"{'  ·  '.join(words for words, _ in parts)} left", colour)


def draw_brief(ui: Ui, corner: Area, text: str, quiet: bool, right: bool = False) -> None:
    """Bright until the clock starts, and then `quiet`."""
    size = 15 if quiet else style.BODY
    lines = ui.lines(text, min(corner.w, 260 if quiet else 310) - 32, size)[:_BRIEF_LINES]
    width = max((ui.width(line, size) for line in lines), default=0) + 1
    strip = corner.cut_top(len(lines) * size * style.LEADING + 22, 6)
    card = strip.cut_right(width + 32) if right else strip.cut_left(width + 32)
    ui.box(card, style.GLASS if quiet else style.TEXT, 14)
    ui.paragraph(card.inset(16, 11), text, size, style.TEXT if quiet else style.INK)


def draw_goals(ui: Ui, corner: Area, level: Level, progress: tuple[int, ...]) -> None:
    """The level's name over a line for each goal, cut off the top of `corner`. Of many, the unmet ones show."""
    goals = sorted(zip(level.goals, progress, strict=False), key=lambda pair: pair[0].stage)
    stage = level.open_stage(progress)
    if len(goals) > _MOST_GOALS:
        goals = sorted(goals, key=lambda pair: pair[1] >= pair[0].count)[:_MOST_GOALS]
    lines = [(_goal_words(level, goal, stage), goal, done) for goal, done in goals]
    widths = [ui.width(words, 15) + _tally_width(goal) + 12 for words, goal, _ in lines]
    width = min(max([ui.width(level.file.name, 19, bold=True), *widths]) + 34, corner.w)
    card = corner.cut_top(48 + 28 * len(lines), 6).cut_left(width)
    ui.box(card, style.GLASS, 14)
    inside = card.inset(16, 10)
    ui.text(inside.cut_top(28, 0), level.file.name, 19, bold=True)
    for words, goal, done in lines:
        row = inside.cut_top(28, 0)
        _tally(ui, row.cut_right(_tally_width(goal)), goal, done)
        ui.text(
            row, words, 15, style.GOOD if done >= goal.count else style.MUTED if goal.stage == stage else style.FAINT
        )


def _goal_words(level: Level, goal: Goal, open_stage: int) -> str:
    words = goal.words(level.zones[goal.zone])
    return f"Then {words[0].lower()}{words[1:]}" if goal.stage > open_stage else words


def draw_digits(ui: Ui, area: Area, text: str, size: float, colour: style.Colour) -> None:
    """A character at a time, so that a running clock renders no new text."""
    widths = [ui.width(character, size, bold=True) for character in text]
    row = area.centred(sum(widths) - len(text) / ui.scale, area.h)
    for character, width in zip(text, widths, strict=True):
        ui.text(row.cut_left(width, -1 / ui.scale), character, size, colour, bold=True)
    ui.written.append(text)


def _tally_width(goal: Goal) -> float:
    return goal.count * 21 - 3 if goal.count <= _MOST_PIPS else 14 + 19 * len(str(goal.count))


def _tally(ui: Ui, area: Area, goal: Goal, done: int) -> None:
    if goal.count > _MOST_PIPS:
        ui.text(area, f"{done}/{goal.count}", 15, bold=True, align="right")
        return
    for index, name in enumerate([part.colour for part in goal.parts] or [goal.colour] * goal.count):
        colour = style.from_rgb(BLOCK_COLOURS[name]) if name else style.MUTED
        pip = area.cut_left(18, 3).centred(18, 18)
        if index < done:
            ui.box(pip, style.GOOD, 5)
            ui.icon(pip, "tick", style.INK, 12)
        else:
            ui.box(pip, colour, 5, line=2)
            if name:
                ui.icon(pip, block_symbol(name), colour, 10)


@cache
def block_symbol(colour: str) -> Outline:
    return tuple((x, -y) for x, y in symbol_outline(colour).tolist())
