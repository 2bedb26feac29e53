"""What haste costs: a throw by keys strays from its aim by a sway, which settles while the throw key is held."""

from math import ceil, sqrt, tau
from typing import NamedTuple

from ..maths.trig import sincos
from ..maths.vector import UP, Vector, add_scaled, clamp, cross, flat, length, scale, unit

PERIOD = 0.9  # seconds, there and back
STIRRING = 1.5  # seconds of settling that a second of steering undoes, or a long aim would settle for nothing

_SPREAD = 0.36  # of a throw's length, at first
_SETTLING = 1.6  # seconds, for an ordinary block that is thrown the usual distance
_USUAL = 6.0  # blocks
_QUICKEST, _SLOWEST = 0.7, 1.3  # of that time
_HEAVIEST = 1.5  # the most by which weight multiplies the sway
_DRAWN_BACK = 0.15  # seconds for which the mark stays short at first: longer than a tap
_ASKEW = 0.5  # of the way along: it also begins to the left and the right by turns, so that no aim can allow for a tap


class Sway(NamedTuple):
    """A pendulum through the aim, which begins short of it as the key goes down. There is no chance in it."""

    way: Vector  # from the hand to the aim
    block_size: float
    speed_share: float  # of the servos, which a heavy block lowers
    throws: int  # that the arm has made before
    planar: bool  # the arm can throw long or short, but not to one side
    stirred: float  # seconds by which steering has put the settling off

    @property
    def settling(self) -> float:
        """The seconds of holding by which it has died away."""
        return self.stirred + self._duration

    @property
    def _duration(self) -> float:
        effort = sqrt(self._widest / (_SPREAD * _USUAL * self.block_size))
        return _SETTLING * clamp(effort, _QUICKEST, _SLOWEST)

    @property
    def _widest(self) -> float:
        return _SPREAD * length(flat(self.way)) * min(_HEAVIEST, 1.0 / sqrt(self.speed_share))

    def unsteady(self, seconds: float) -> float:
        """From 1 to 0. It falls slowly at first, so that a short wait gains little."""
        share = (seconds - self.stirred) / self._duration if seconds < self.settling else 1.0
        return 1.0 - share * share * (3.0 - 2.0 * share)

    def spread(self, seconds: float) -> float:
        return self._widest * self.unsteady(seconds)

    def offset(self, seconds: float) -> Vector:
        ahead, across = unit(flat(self.way)), 0.0 if self.planar else _ASKEW * (1 - 2 * (self.throws % 2))
        line = unit(add_scaled(scale(ahead, -1.0), cross(UP, ahead), across))
        return scale(line, self.spread(seconds) * sincos(tau * max(0.0, seconds - _DRAWN_BACK) / PERIOD)[1])

    def next_crossing(self, seconds: float) -> float:
        """When the mark next passes through the aim."""
        first = _DRAWN_BACK + PERIOD / 4.0
        return first + max(0, ceil((seconds - first) * 2.0 / PERIOD)) * PERIOD / 2.0
