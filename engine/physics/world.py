"""A world of rigid boxes on an endless floor at z = 0."""

import numpy as np

from ..maths.vector import Array
from .bodies import FIXED, FLOOR, LOOSE, NOBODY
from .state import END, LEDGER, MOVER, PAIR, UNSEEN
from .step import REGROUP_AFTER, step
from .tree import new_tree
from .tuning import USUAL_SIZE, Material, tune

__all__ = ["Material", "World"]

_MOST_PAIRS_A_BODY = 40  # far more than fit round a block: only hundreds placed inside each other come to it


class World:
    """Moves `bodies`, an array of BODY, in place. A deep copy has exactly the same future."""

    def __init__(self, bodies: Array, material: Material, seconds_per_tick: float) -> None:
        self.bodies = bodies
        self._material = material
        self.seconds_per_tick = seconds_per_tick
        halves = bodies["half"][bodies["kind"] == LOOSE]
        self._tune(2.0 * float(halves.min()) if len(halves) else USUAL_SIZE)

        self._tree = new_tree(len(bodies))
        self._movers = np.zeros(len(bodies) + 1, MOVER)
        self._movers["kind"], self._movers["first_pair"], self._movers["ignores"] = UNSEEN, END, NOBODY
        self._movers["kind"][FLOOR] = FIXED
        self._movers["leaf"] = len(self._tree) // 2 + np.arange(len(self._movers))
        self._ledger = np.zeros(1, LEDGER)
        self._ledger["tree_age"] = REGROUP_AFTER
        self._pairs = np.zeros(0, PAIR)
        self._add_pairs(2 * len(halves) + 8)

    @property
    def material(self) -> Material:
        """Setting it wakes every body."""
        return self._material

    @material.setter
    def material(self, material: Material) -> None:
        self._material = material
        self._tune(self._size)
        self._movers["kind"][:FLOOR] = UNSEEN

    def step(self) -> None:
        """Advance by one tick."""
        while not step(self.bodies, self._movers, self._pairs, self._tree, self._lists, self._ledger, self._tuning):
            self._add_pairs(len(self._pairs))

    def wake(self, index: int) -> None:
        """Call after teleporting a body or changing its kind or mass. What touched it wakes at the next step."""
        body = self.bodies[index]
        body["asleep"] = False
        self._movers[:FLOOR]["kind"][index] = UNSEEN
        self._ledger["tree_age"] += 1
        if body["kind"] == LOOSE and 2.0 * body["half"].min() < self._size:
            self._tune(2.0 * float(body["half"].min()))

    def _tune(self, size: float) -> None:
        self._size = size
        self._tuning = tune(self.material, size, self.seconds_per_tick)

    def _add_pairs(self, count: int) -> None:
        """Make a new list of free pairs; the old one is empty."""
        used = len(self._pairs)
        pairs = np.zeros(used + count, PAIR)
        pairs[:used] = self._pairs
        pairs["next"][used:] = [*range(used + 1, used + count), END]
        self._pairs = pairs
        self._lists = np.zeros(len(self.bodies) + len(pairs), np.int64)
        self._ledger["free_pair"] = used
        self._ledger["can_grow"] = 2 * len(pairs) < _MOST_PAIRS_A_BODY * len(self.bodies) + 2000
