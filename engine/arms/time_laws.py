"""Time laws: the share of a path covered, against the share of the time. Both run from 0 to 1.

Each is fastest half-way. `time` may be a number or an array.
"""

from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Trapezoid:
    """Constant acceleration, constant speed, constant deceleration."""

    ramp: float  # the share of the time spent speeding up; 0.5 is a triangle

    @property
    def peak_acceleration(self) -> float:
        return 1.0 / (self.ramp * (1.0 - self.ramp))

    def share(self, time: Any) -> Any:
        early, late = np.minimum(time, self.ramp), np.minimum(1.0 - time, self.ramp)
        cruise = time - early - (self.ramp - late)
        ramps = (early * early - late * late) / (2.0 * self.ramp) + 0.5 * self.ramp
        return (ramps + cruise) / (1.0 - self.ramp)

    def rate(self, time: Any) -> Any:
        return np.minimum(np.minimum(time, 1.0 - time) / self.ramp, 1.0) / (1.0 - self.ramp)


@dataclass(frozen=True)
class Smoothstep:
    """The cubic that starts and ends at rest."""

    peak_acceleration = 6.0

    def share(self, time: Any) -> Any:
        return time * time * (3.0 - 2.0 * time)

    def rate(self, time: Any) -> Any:
        return 6.0 * time * (1.0 - time)


@dataclass(frozen=True)
class MinimumJerk:
    """The quintic that starts and ends with no speed and no acceleration."""

    peak_acceleration = 10.0 / sqrt(3.0)

    def share(self, time: Any) -> Any:
        return time * time * time * (10.0 + time * (6.0 * time - 15.0))

    def rate(self, time: Any) -> Any:
        return 30.0 * time * time * (1.0 - time) * (1.0 - time)


TimeLaw = Trapezoid | Smoothstep | MinimumJerk
