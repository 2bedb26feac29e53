"""The voice of an arm's motors, made a few hundredths of a second at a time."""

import math
from functools import cache

import numpy as np

from .synth import RATE, Wave, noise

PEAK = 0.05
_HALF_EFFORT = 130.0  # degrees (or millimetres of tendon) a second
_QUIET = 0.02  # the effort below which a motor has stopped

# The strength of each harmonic of the rotor. Gears mesh at the sixth; a tendon's winch only hums.
# The signs make the wave level, as well as zero, at each whole turn.
_GEARS = 0.8, 0.55, -0.3, 0.22, 0.12, -0.38, -0.08, -0.05, 0.0, 0.0, 0.0, 0.06
_WINCH = 1.0, 0.2, -0.3, -0.05, -0.06
_TURN = np.linspace(0.0, 1.0, 1025)


class Servo:
    """Pitch and loudness follow the joints' speed. A longer arm has a deeper voice."""

    def __init__(self, reach: float, soft: bool) -> None:
        self._pitch = min(420.0, max(65.0, 210.0 * (0.35 / reach) ** 0.55))
        harmonics = enumerate(_WINCH if soft else _GEARS, 1)
        shape = np.sum([strength * np.sin(math.tau * n * _TURN) for n, strength in harmonics], axis=0)
        self._shape = 0.8 * shape / np.abs(shape).max()
        self._effort = 0.0
        self._played = 0

    def run(self, speed: float, seconds: float) -> Wave | None:
        """The next stretch, about `seconds` long, or None in silence.

        It is a whole number of turns of the rotor, and the wave is zero at each turn. So stretches join smoothly,
        and if the next comes late the sound stops without a click.
        """
        before = self._effort
        effort = before + (speed / (speed + _HALF_EFFORT) - before) * (1.0 - math.exp(-seconds / 0.04))
        self._effort = effort = effort if effort > _QUIET else 0.0
        if before == effort == 0.0:
            return None
        first, last = (self._pitch * (0.55 + 1.3 * value) for value in (before, effort))
        mean = (first + last) / 2
        turns = math.ceil(seconds * mean)
        share = np.linspace(0.0, 1.0, round(turns / mean * RATE), endpoint=False)
        turn = (turns / mean * share * (first + (last - first) * share / 2)) % 1.0
        rasp = _rasp().take(np.arange(len(share)) + self._played, mode="wrap") * 4.0 * turn * (1.0 - turn)
        self._played = (self._played + len(share)) % len(_rasp())
        loudness = PEAK * (before**0.6 + (effort**0.6 - before**0.6) * share)
        return (loudness * (np.interp(turn, _TURN, self._shape) + 0.2 * rasp)).astype(np.float32)


@cache
def _rasp() -> Wave:
    return noise(1700.0, 1.0, 0.5)
