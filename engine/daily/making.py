"""Making a day's level: layouts are drawn until the bots have won one, and their runs give its medals."""

from collections.abc import Generator
from datetime import date
from math import fsum, radians
from typing import NamedTuple, get_args

import msgspec

from ..arms.arm_file import read_arm
from ..bots import solving
from ..bots.budget import Budget
from ..bots.key_presser import EXPERT
from ..bots.medal_times import medals_from_time
from ..bots.trials import Trial, playing_by_keys, won
from ..errors import Refusal
from ..maths.dice import Dice
from ..play.audit import audit
from ..play.level import Level, build_level
from ..play.level_file import LevelFile, LevelSource, Palette
from ..play.run import Run
from ..sim.clock import seconds
from ..tables import convert
from ..toml_text import as_lines, as_value
from .layout import Fields, Layout
from .schedule import WEEKDAYS, Plan, day_name, kind_of, plan_for

# Budgets, in the seconds of `Budget`. These small levels really take about half as long.
_IN_ALL = 3.0  # once a level is won, runs for its medals go on until this is spent
_AUTOPILOT, _BY_KEYS = 1.3, 1.7  # for one run

_LAYOUTS_A_PLAN, _RUNS_A_PLAN = 40, 2  # before the next plan is tried. A layout that has no room costs next to nothing
_MOST_PLANS = 24
_SHORTEST, _LONGEST = 4.0, 60.0  # seconds for the autopilot: a level that is over at once, or drags, is dropped
_WIDEST_LINE = 120
_BOLDNESS = 1.0, 0.0, 0.6, 0.0  # of the runs after the first, since it may be quicker to throw some blocks, or all


class Daily(NamedTuple):
    text: str  # the level file
    level: Level
    best: Run  # the modelled player's
    layouts: int  # how many the bots tried
    work: float  # what they spent, in seconds of budget


class _Meter:
    """Hands out budgets, and adds up what is spent of them."""

    def __init__(self) -> None:
        self._budgets: list[Budget] = []

    def allow(self, most: float) -> Budget:
        self._budgets.append(Budget(most))
        return self._budgets[-1]

    @property
    def spent(self) -> float:
        return fsum(budget.seconds_spent for budget in self._budgets)


def making(day: date) -> Generator[None, None, Daily]:
    """A little at a time. Raises a Refusal if no layout of any recipe can be won."""
    dice, meter, tried = Dice(day.toordinal()), _Meter(), 0
    for fallback in range(_MOST_PLANS):
        plan, runs = plan_for(day, fallback), 0
        for _ in range(_LAYOUTS_A_PLAN):
            yield
            if runs == _RUNS_A_PLAN:
                break
            try:
                fields = draft(day, plan, dice)
                level = _checked(fields)
                runs, tried = runs + 1, tried + 1
                best = yield from _best_run(level, meter)
            except Refusal:
                continue
            fields["medals"] = msgspec.to_builtins(medals_from_time(best.seconds))
            return Daily(_text(day, fields), _built(fields), best.run, tried, meter.spent)
    raise Refusal(f"no level that can be won was found for {day}")


def draft(day: date, plan: Plan, dice: Dice) -> Fields:
    """A level file's fields, with no medals yet. Raises a Refusal if its things do not fit."""
    layout = Layout(dice, plan.model)
    plan.recipe.lay_out(layout)
    heading = {"format": 1, "name": f"{layout.title}, {day_name(day)}", "brief": layout.brief, "medals": None}
    palettes = get_args(Palette)
    return heading | {"palette": palettes[day.toordinal() % len(palettes)]} | layout.fields()


def _built(fields: Fields) -> Level:
    file = convert({name: value for name, value in fields.items() if value}, LevelFile, "the daily level")
    return build_level(LevelSource(file, tuple(read_arm(arm.model) for arm in file.arm)))


def _checked(fields: Fields) -> Level:
    """Raises a Refusal if `check` would have anything to say of it."""
    level = _built(fields)
    problems, warnings = audit(level)
    if problems or warnings:
        raise Refusal([*problems, *warnings][0])
    return level


def _best_run(level: Level, meter: _Meter) -> Generator[None, None, Trial]:
    """Raises a Refusal unless the autopilot wins in a fair time, and the modelled player wins too."""
    run, refusal = yield from solving(level, meter.allow(_AUTOPILOT))
    if run.won_at is None or not _SHORTEST <= seconds(run.won_at) <= _LONGEST:
        raise Refusal(refusal or "it is too short or too long")
    yaw = radians(level.file.camera.yaw or 0)
    first = yield from playing_by_keys(level, yaw, EXPERT, 0, 0.0, budget := meter.allow(_BY_KEYS))
    if not won([first]):
        raise Refusal(f"the modelled player {first.refusal}")
    runs, usual = [first], budget.seconds_spent
    for seed, boldness in enumerate(_BOLDNESS, 1):
        if meter.spent + usual > _IN_ALL:
            break
        runs.append((yield from playing_by_keys(level, yaw, EXPERT, seed, boldness, meter.allow(1.5 * usual))))
    return min(won(runs), key=lambda trial: trial.seconds)


def _text(day: date, fields: Fields) -> str:
    """A line for each block, solid, zone and goal."""
    lines = [f"# The daily level of {WEEKDAYS[day.weekday()]} {day_name(day)}. Its kind is {kind_of(day).name}."]
    for name, value in fields.items():
        if not isinstance(value, list):
            lines.append(f"{name} = {as_value(value)}")
        elif all(len(as_value(table)) < _WIDEST_LINE for table in value):
            lines += ["", *as_lines(name, value)]
    for name, value in fields.items():  # a table with a header has to come after all that have none
        if isinstance(value, list) and any(len(as_value(table)) >= _WIDEST_LINE for table in value):
            for table in value:
                lines += ["", f"[[{name}]]"]
                for field, part in table.items():
                    nested = isinstance(part, list) and isinstance(part[0], dict)
                    lines += as_lines(field, part) if nested else [f"{field} = {as_value(part)}"]
    return "\n".join([*lines, ""])
