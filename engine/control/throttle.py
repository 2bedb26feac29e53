"""How a key becomes a speed: a tap nudges, a hold accelerates, and a release stops at once."""

from ..jit import helper
from ..maths.vector import ZERO, Vector, add, capped, dot, scale, sub
from ..sim.clock import TICK

_NUDGE = 0.25  # the share of top speed at which a press begins, so that a tap is a fine move
_RAMP_SECONDS = 0.25  # to top speed: longer than a tap
_STOP_SECONDS = 0.04  # from top speed: too short to overshoot, but no jolt


@helper
def sets_off(velocity: Vector, direction: Vector) -> bool:
    """Whether the keys start a move from rest, or turn one back."""
    return dot(direction, direction) > 0.0 >= dot(direction, velocity)


@helper
def throttled(velocity: Vector, held: float, direction: Vector) -> tuple[Vector, float]:
    """The next velocity, as a share of top speed, and the seconds held. `direction` has a length of 1 at most."""
    held = min(_RAMP_SECONDS, held + TICK) if dot(direction, velocity) > 0.0 else 0.0
    wanted = scale(direction, _NUDGE + (1.0 - _NUDGE) * held / _RAMP_SECONDS)
    change, most = sub(wanted, velocity), TICK / _STOP_SECONDS
    return wanted if dot(change, change) <= most * most else add(velocity, capped(change, most)), held


class Throttle:
    """`throttled`, with its state, for callers in Python."""

    def __init__(self) -> None:
        self._velocity, self._held = ZERO, 0.0

    def step(self, direction: Vector) -> Vector:
        self._velocity, self._held = throttled(self._velocity, self._held, direction)
        return self._velocity
