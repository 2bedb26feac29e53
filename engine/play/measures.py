"""The three measures of a program that solves a puzzle: its time, its steps and its joint travel. Less is better."""

from math import ceil
from typing import Any, Literal, NamedTuple, get_args

from msgspec.structs import replace

from ..sim.clock import seconds, ticks
from .medals import clock_text, medals_by_par
from .puzzle_file import Par

Measure = Literal["time", "steps", "travel"]
MEASURES: tuple[Measure, ...] = get_args(Measure)


class Measures(NamedTuple):
    time: int  # ticks
    steps: int
    travel: int  # degrees, of all joints together

    def rank(self, measure: Measure) -> tuple[int, ...]:
        """The other two settle a tie."""
        return getattr(self, measure), *self


def pars(par: Par | None) -> dict[Measure, int]:
    """Those that it states, in the units of `Measures`."""
    values = (ticks(par.seconds), par.steps, par.degrees) if par else ()
    return {measure: value for measure, value in zip(MEASURES, values, strict=False) if value is not None}


def par_seconds(time: int) -> float:
    """Rounded up, so that a program which takes these ticks meets it."""
    return ceil(round(1000 * seconds(max(time, 1)), 6)) / 1000


def puzzle_fields(best: Measures) -> dict[str, Any]:
    """The `medals` and the `par` of a puzzle's file, from the best of each measure."""
    time = par_seconds(best.time)
    medals = medals_by_par(time)
    medals = replace(medals, platinum=min(ceil(round(100 * time, 6)) / 100, medals.gold))
    return {"medals": medals, "par": Par(time, best.steps, best.travel)}


def measure_text(measure: Measure, value: int) -> str:
    return clock_text(value) if measure == "time" else f"{value:,}{'°' * (measure == 'travel')}"
