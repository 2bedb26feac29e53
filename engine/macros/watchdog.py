"""Noticing that a program will never end: it keeps coming back to the same steps, with the level as it was."""

from collections.abc import Hashable

import numpy as np

from ..sim.clock import ticks
from ..sim.simulation import Simulation

_PATIENCE = 10.0  # seconds, beyond the longest round trip of anything that travels
_CELL = 0.5  # blocks: a block that is back within about this much is where it was


class Watchdog:
    def __init__(self, sim: Simulation) -> None:
        self._sim, self._first_seen = sim, dict[int, int]()  # the tick at which each state was, by its hash
        self._patience = ticks(_PATIENCE + max((shuttle.period for shuttle in sim.stage.shuttles), default=0.0))

    def same_since(self, program_state: Hashable) -> int | None:
        """The tick, long enough ago, at which the program and the blocks were as they are now; if there is one."""
        sim = self._sim
        if sim.dispensing:
            self._first_seen.clear()
            return None
        cells = np.rint(sim.blocks["position"] / (_CELL * sim.size)).astype(int) * sim.blocks["alive"][:, None]
        state = program_state, cells.tobytes(), sim.blocks["kind"].tobytes()
        first = self._first_seen.setdefault(hash(state), sim.tick)
        return first if sim.tick - first >= self._patience else None
