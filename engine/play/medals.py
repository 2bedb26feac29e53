"""Medals, and times as people read them."""

from collections.abc import Iterable
from typing import Literal, get_args

from ..sim.clock import seconds
from .level_file import Medals

Medal = Literal["gold", "silver", "bronze"]
MEDALS: tuple[Medal, ...] = get_args(Medal)  # best first


def next_medal(medals: Medals | None, ticks: float) -> tuple[Medal, float] | None:
    """The best medal that a run has not lost by this tick, and its time in seconds."""
    shown = round(seconds(ticks), 2)  # a clock that reads the medal's time has earned it
    times = [(name, getattr(medals, name)) for name in MEDALS] if medals else []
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
