"""Keeping the tool and the instruments in view, wherever they go."""

from collections import deque
from collections.abc import Iterable
from math import cos, dist, sin

import numpy as np

from ...arms.rig import Rig
from ...maths.vector import Vector
from ...view.extent import arm_points
from ..viewport.orbit import Orbit

_ROOM = 0.16  # of the reach, round each point
_GROUND = 0.52  # of the reach: as far as new blocks lie
_REMEMBERED = 48  # points
_AROUND = np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1.7)])  # the readout takes room above


class Framing:
    """The points that the camera must show. Recent ones are kept, so that it does not keep zooming in and out."""

    def __init__(self, orbit: Orbit, rig: Rig) -> None:
        self._orbit, self._room = orbit, _ROOM * rig.arm.reach
        ground = np.array([(cos(turn), sin(turn), 0.0) for turn in np.linspace(-1, 1, 5) * (not rig.plane)])
        ahead = ground * (_GROUND * rig.arm.reach + 1.5 * rig.block_size) + (*rig.base[1][:2], 0.0)
        self._always = np.vstack((arm_points(rig)[::9], ahead, ahead - (0.0, 0.0, self._room)))  # the keys lie below
        self._points = deque[Vector](maxlen=_REMEMBERED)

    def forget(self) -> None:
        self._points.clear()

    def show(self, points: Iterable[Vector]) -> None:
        new = [point for point in points if all(dist(point, known) > self._room / 2 for known in self._points)]
        if new and not self._orbit.locked:
            self._points += new
            around = np.array(self._points)[:, None] + _AROUND * self._room
            self._orbit.frame(np.vstack((self._always, around.reshape(-1, 3))))
