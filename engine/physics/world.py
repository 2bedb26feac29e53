"""A world of rigid boxes and balls on an endless floor at z = 0."""

from copy import copy
from typing import Any

from ..maths.vector import Array
from .state import copy_state, new_scratch, new_state, set_material, wake
from .step import step
from .tuning import Material

__all__ = ["Material", "World"]


class World:
    """Moves `bodies`, an array of BODY, in place. A deep copy has exactly the same future."""

    def __init__(self, bodies: Array, material: Material, seconds_per_tick: float) -> None:
        self.bodies, self.seconds_per_tick = bodies, seconds_per_tick
        self.state = new_state(bodies, material, seconds_per_tick)
        self.scratch = new_scratch(self.state)

    def __deepcopy__(self, memo: dict[int, Any]) -> "World":
        twin, state = copy(self), copy_state(self.state)
        twin.bodies = memo.setdefault(id(self.bodies), state.bodies)
        twin.state = state._replace(bodies=twin.bodies)
        return twin

    @property
    def material(self) -> Material:
        """Setting it wakes every body."""
        return Material(*self.state.header[list(Material._fields)].item())

    @material.setter
    def material(self, material: Material) -> None:
        set_material(self.state, material)

    def step(self) -> None:
        """Advance by one tick."""
        step(self.state, self.scratch)

    def wake(self, index: int) -> None:
        """Call after teleporting a body or changing its kind, shape, size, mass, surface or hinge."""
        wake(self.state, range(len(self.bodies))[index])  # from the end, the proxies are one out
