"""A limit on a bot's work. It is counted, not timed, so a bot gives up at the same point on every machine."""

from ..errors import Refusal
from ..planning.scripts import EFFORT_A_MILLISECOND
from ..play.run import Run

_TICK_EFFORT, _BLOCKS_AN_EFFORT = 4, 4  # a tick takes about as long as this much search, and longer among many blocks


class Budget:
    def __init__(self, seconds: float) -> None:
        """About that long on a desktop processor."""
        self.effort = round(1000 * seconds * EFFORT_A_MILLISECOND)
        self.spent = 0

    @property
    def seconds_spent(self) -> float:
        return self.spent / (1000 * EFFORT_A_MILLISECOND)

    def spend(self, run: Run, effort: int | None) -> None:
        """Counts a piece of a search, or with None a tick of `run`. Raises a Refusal once all is spent."""
        self.spent += _TICK_EFFORT + len(run.sim.blocks) // _BLOCKS_AN_EFFORT if effort is None else effort
        if self.spent > self.effort:
            raise Refusal("was not done within its budget")
