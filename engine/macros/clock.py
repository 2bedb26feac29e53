"""A macro's clock. Steps last whole ticks, so it carries what each is rounded by into the next."""

from math import ceil, floor

from ..sim.clock import TICKS_PER_SECOND
from ..sim.simulation import Simulation


class StepClock:
    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        self._carry = 0.0  # ticks, from -0.5 to 0.5
        self._passed_over = -1  # the last tick in which a step was rounded down to nothing
        self.begin(None)

    @property
    def pending(self) -> bool:
        """Whether a step has had no tick in which to take effect."""
        return self._passed_over == self._sim.tick

    def begin(self, seconds: float | None) -> None:
        """Start a step that asks to take so long."""
        self._began, self._asked = self._sim.tick, None if seconds is None else seconds * TICKS_PER_SECOND

    def preview(self, least: float, usual: float) -> int:
        """The ticks for the rest of a step that needs `least` more, and takes `usual` more if it names no time."""
        due = self._due(least, usual)
        return ceil(least) if due is None else floor(due + 0.5)

    def allot(self, least: float, usual: float) -> int:
        """`preview`, for a step that goes ahead. Call it once in each."""
        count, due = self.preview(least, usual), self._due(least, usual)
        if due is not None:
            self._carry = due - count
        if least and not count:
            self._passed_over = self._sim.tick
        return count

    def _due(self, least: float, usual: float) -> float | None:
        """None for a step that asks for too little. Later steps do not make up for that."""
        left = usual if self._asked is None else self._asked - (self._sim.tick - self._began)
        return None if left < least else left + self._carry
