"""The three measures of a program that solves a puzzle: its time, its steps and its joint travel. Less is better."""

from typing import Literal, NamedTuple, get_args

from ..sim.clock import ticks
from .medals import clock_text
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


def measure_text(measure: Measure, value: int) -> str:
    return clock_text(value) if measure == "time" else f"{value:,}{'°' * (measure == 'travel')}"
