"""The outline of where an arm can pick blocks up: on the floor, or in its own plane if it has only one."""

from math import copysign, inf, radians
from weakref import WeakKeyDictionary

import numpy as np

from ..arms.rig import Rig
from ..maths.rotation import about_z
from ..maths.vector import UP, Array, Vector, add_scaled, cross
from ..sim.arm_body import ArmBody
from ..sim.reach import arrives, slide

_SPOKE_DEGREES = 4  # apart: close enough for the outline to look round
_SEEDS = (0.5, 0.35, 0.65, 0.8, 0.2, 0.92)  # reaches along a spoke at which to look for a way in
_FINEST = 0.002  # reaches: about a pixel
_BEYOND = 1.2  # reaches: out of reach of any arm, even one whose shoulder is off its axis
_ROUNDING = 1.01  # so that a stride of exactly the finest ends the search

_Place = tuple[float, Array]  # reaches along a spoke, and the joint values that get there

_outlines: WeakKeyDictionary[Rig, list[Array]] = WeakKeyDictionary()


def reach_outline(arm: ArmBody) -> list[Array]:
    """Polylines, each (points, 3). They are found once for each rig."""
    if arm.rig not in _outlines:
        _outlines[arm.rig] = _Spokes(arm).outline()
    return _outlines[arm.rig]


class _Spokes:
    """Finds the nearest and furthest reachable points along spokes that fan out from the base."""

    def __init__(self, arm: ArmBody) -> None:
        self.arm, rig = arm, arm.rig
        self.ahead, self.aside, _ = about_z(rig.heading)
        self.hub, self.lift = (*rig.base[1][:2], 0.0), rig.block_size * (1.0 if rig.suction else 0.5)
        if rig.upright_plane:
            self.hub, self.ahead, self.aside, self.lift = rig.base[1], cross(UP, rig.upright_plane), UP, 0.0

    def outline(self) -> list[Array]:
        halves = [self._fan(side) for side in (-1, 1)]
        spans = halves[0][:0:-1] + halves[1]
        if not spans:
            return []
        inner, outer = np.array(spans).transpose(1, 0, 2)
        if len(spans) > 360 // _SPOKE_DEGREES:  # all the way round. There is no hole if any spoke leads to the hub
            hole = np.linalg.norm(inner - self.hub, axis=1).min() > self.arm.rig.block_size / 2
            return [outer, inner] if hole else [outer]
        return [np.concatenate([outer, inner[::-1], outer[:1]])]

    def _fan(self, side: int) -> list[tuple[Vector, Vector]]:
        spans, q, near, far = [], self.arm.rig.start, None, None
        for degrees in range(0, 181, _SPOKE_DEGREES):
            cosine, sine, _ = about_z(side * radians(degrees))[0]
            spoke = add_scaled(add_scaled((0.0, 0.0, 0.0), self.ahead, cosine), self.aside, sine)
            found = next(((r, pose) for r in _SEEDS if (pose := self._pose(q, spoke, r)) is not None), None)
            if not found:
                break
            q, near, far = found[1], self._edge(spoke, found, 0.0, near), self._edge(spoke, found, _BEYOND, far)
            spans.append((self._point(spoke, near[0]), self._point(spoke, far[0])))
        return spans

    def _edge(self, spoke: Vector, way_in: _Place, outside: float, last: _Place | None) -> _Place:
        """An edge is seldom far from the `last` spoke's, so this strides out from there before it halves."""
        (inside, q), (guess, start) = way_in, last or way_in
        stride = copysign(_FINEST if last else inf, outside - inside)
        while abs(outside - inside) > _ROUNDING * _FINEST:
            if not min(inside, outside) < guess < max(inside, outside):
                guess = (inside + outside) / 2
            if (pose := self._pose(start, spoke, guess)) is None:
                outside, guess = guess, guess - stride
            else:
                inside, guess, q, start = guess, guess + stride, pose, pose
            stride *= 2
        return inside, q

    def _point(self, spoke: Vector, radius: float) -> Vector:
        x, y, z = add_scaled(self.hub, spoke, radius * self.arm.hull.reach)
        return x, y, max(0.0, z)

    def _pose(self, start: Array, spoke: Vector, radius: float) -> Array | None:
        arm = self.arm
        goal = arm.rig.hanging, add_scaled(add_scaled(self.hub, spoke, radius * arm.hull.reach), UP, self.lift)
        q = slide(arm, start, goal, arm.tilt_weight)
        return q if arrives(arm, q, goal, arm.tilt_weight) else None
