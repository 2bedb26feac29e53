"""A limit on a bot's work. It is counted, not timed, so a bot gives up at the same point on every machine."""

import numpy as np

from ..control.actions import Action
from ..errors import Refusal
from ..planning.scripts import EFFORT_A_MILLISECOND
from ..play.run import Run
from ..sim.command import HELD

# A tick takes about as long as this much search, and longer among many blocks.
_TICK_EFFORT, _BLOCKS_AN_EFFORT = 2, 12
_AIM_EFFORT, _FRESH_AIM_EFFORT = 5, 18  # more while aiming: along a known route, and while still finding the aim


class Budget:
    def __init__(self, seconds: float) -> None:
        """About that long on a desktop processor."""
        self.effort = round(1000 * seconds * EFFORT_A_MILLISECOND)
        self.spent = 0

    @property
    def seconds_spent(self) -> float:
        return self.spent / (1000 * EFFORT_A_MILLISECOND)

    def charge(self, run: Run) -> None:
        """Counts a whole run by keys that planned nothing. Aiming costs more than all the rest."""
        aiming = int(np.count_nonzero(run.commands[:, :, HELD] & Action.THROW))
        self.spent += run.tick * _tick_effort(run) + aiming * _AIM_EFFORT

    def spend(self, run: Run, effort: int | None, aiming: bool = False) -> None:
        """Counts a piece of a search, or with None a tick of `run`. Raises a Refusal once all is spent."""
        self.spent += _tick_effort(run) + aiming * _FRESH_AIM_EFFORT if effort is None else effort
        if self.spent > self.effort:
            raise Refusal("was not done within its budget")


def _tick_effort(run: Run) -> int:
    return _TICK_EFFORT + len(run.sim.blocks) // _BLOCKS_AN_EFFORT
