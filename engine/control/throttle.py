"""How a key becomes a speed: a tap nudges, a hold accelerates, and a release stops at once."""

from ..maths.vector import ZERO, Vector, add, capped, dot, scale, sub
from ..sim.clock import TICK

_NUDGE = 0.25  # the share of top speed at which a press begins
_RAMP_SECONDS = 0.25
_STOP_SECONDS = 0.04


class Throttle:
    def __init__(self) -> None:
        self.velocity: Vector = ZERO  # as a share of top speed
        self.fresh = False  # this tick set off from rest, or turned back
        self._held = 0.0  # seconds

    def step(self, direction: Vector) -> Vector:
        """Follow a direction, of length 1 at most, for a tick."""
        self.fresh = direction != ZERO and dot(direction, self.velocity) <= 0.0
        self._held = 0.0 if self.fresh or direction == ZERO else min(_RAMP_SECONDS, self._held + TICK)
        wanted = scale(direction, _NUDGE + (1.0 - _NUDGE) * self._held / _RAMP_SECONDS)
        change = sub(wanted, self.velocity)
        limited = capped(change, TICK / _STOP_SECONDS)
        self.velocity = wanted if limited == change else add(self.velocity, limited)
        return self.velocity
