"""The ring round an arm's base in which it can work with its gripper down, at each height above the floor."""

from functools import lru_cache

import msgspec
import numpy as np

from ..maths.pose import unapply
from ..maths.vector import Array, length
from . import ik
from .arm_file import ArmFile
from .rig import place_arm

# In reaches:
_HEIGHTS = np.arange(24) / 24 + 0.02
_RADII = np.arange(1, 31) / 25
_CRAMPED = 0.3  # nearer to the base than this, an arm gets in its own way
_ARRIVED = 0.005


class Workspace:
    """In metres, as the arm's file mounts it. It is measured straight ahead, so the base's limits play no part."""

    def __init__(self, file: ArmFile) -> None:
        self.rig = rig = place_arm(file)
        reach = rig.arm.reach
        rings = [(height * reach, *ring) for height in _HEIGHTS.tolist() if (ring := self._ring(height * reach))]
        self._heights, self._inner, self._outer = np.array(rings or [(0.0, _CRAMPED * reach, reach)]).T
        self.floor_reach = float(self._outer[0])

    def outside(self, radii: Array, heights: Array, margin: Array) -> Array:
        """How far each point is from being `margin` inside the ring: 0 if it is."""
        row = np.minimum(np.searchsorted(self._heights, heights), len(self._heights) - 1)
        beside = np.maximum(self._inner[row] - radii, radii - self._outer[row]) + margin
        return np.maximum(beside, 0.0) + np.maximum(heights - self._heights[-1], 0.0)

    def _ring(self, height: float) -> tuple[float, float] | None:
        rig, arm, reached = self.rig, self.rig.arm, []
        (x, y, _), aim = rig.base[1], np.array([arm.down]) if rig.can_tilt else ik.ANY_WAY
        y = rig.grip_pose(rig.start)[1][1] if rig.plane else y
        for radius in (_RADII[_RADII >= _CRAMPED] * arm.reach).tolist():
            target = np.array(unapply(rig.base, (x + radius, y, height)))
            q = ik.solve(arm, target, aim, rig.start, None, 0, explain=False).closest
            if length(tuple(arm.fk(q)[:3, 3] - target)) < _ARRIVED * arm.reach:
                reached.append(radius)
        return (reached[0], reached[-1]) if reached else None


def workspace_of(file: ArmFile) -> Workspace:
    return _workspace(msgspec.json.encode(file))


@lru_cache(maxsize=16)
def _workspace(content: bytes) -> Workspace:
    return Workspace(msgspec.json.decode(content, type=ArmFile))
