"""Medals, and times as people read them."""

from collections.abc import Iterable
from math import ceil
from typing import Literal, get_args

from ..sim.clock import seconds
from .field_types import LONGEST
from .level_file import LevelFile
from .level_tables import Medals

Medal = Literal["platinum", "gold", "silver", "bronze"]
MEDALS: tuple[Medal, ...] = get_args(Medal)  # best first

# Gold takes a tuned program; silver, a sound one at full speed; and bronze, one at the arm's own pace.
_FROM_PAR = (1.1, 0.0), (1.6, 1.5), (3.0, 6.0)  # a share of the par, and so many seconds more


def medals_for(file: LevelFile, way: str) -> Medals | None:
    """The times that a way of playing is judged by. A program's come from the level's par, if it has one."""
    return medals_by_par(file.par.seconds) if way == "program" and file.par and not file.puzzle else file.medals


def medals_by_par(best: float) -> Medals:
    """From the seconds of the best known program."""
    gold, silver, bronze = (
        min(ceil(round(10 * (best * share + more), 6)) / 10, float(LONGEST)) for share, more in _FROM_PAR
    )
    return Medals(gold, silver, bronze)


def medal_times(medals: Medals | None, held: Medal | None = "gold") -> dict[Medal, float]:
    """In seconds, best first. Platinum is kept from a player until the medal `held` is gold."""
    times = {name: getattr(medals, name) for name in MEDALS[not reaches(held, "gold") :]} if medals else {}
    return {name: time for name, time in times.items() if time}


def reaches(held: Medal | None, name: Medal) -> bool:
    """Whether one medal is at least as good as another."""
    return held is not None and MEDALS.index(held) <= MEDALS.index(name)


def next_medal(medals: Medals | None, ticks: float, held: Medal | None = "gold") -> tuple[Medal, float] | None:
    """The best medal on show that a run has not lost by this tick, and its time in seconds."""
    shown = round(seconds(ticks), 2)  # a clock that reads the medal's time has earned it
    times = medal_times(medals, held).items()
    return next(((name, limit) for name, limit in times if shown <= limit or seconds(ticks) <= limit), None)


def medal(medals: Medals | None, ticks: int) -> Medal | None:
    earned = next_medal(medals, ticks)
    return earned[0] if earned else None


def best_medal(names: Iterable[Medal | None]) -> Medal | None:
    return min(filter(None, names), key=MEDALS.index, default=None)


def clock_text(ticks: float) -> str:
    """12.34, or 1:02.50 from a minute on."""
    minutes, rest = divmod(round(seconds(ticks), 2), 60)
    return f"{minutes:.0f}:{rest:05.2f}" if minutes else f"{rest:.2f}"
