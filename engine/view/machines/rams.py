"""Rams: parts that join two links, so that they turn and lengthen as the arm moves."""

from collections.abc import Sequence

import numpy as np

from ...arms.geometry import MILLIMETRE
from ...arms.look_file import Lathe, Ram
from ...raster.mesh import Instances
from .parts import Workshop

_BARREL = Lathe(profile=[(0, -0.06), (0.9, -0.06), (1, 0), (1, 1), (0, 1)], sides=10, paint="dark")
_ROD = Lathe(profile=[(0.55, 0), (0.55, 1)], sides=8, paint="metal")


class Rams:
    def __init__(self, rams: Sequence[Ram], link_names: Sequence[str], shop: Workshop) -> None:
        self._barrel, self._rod = shop.build([_BARREL]), shop.build([_ROD])
        self._links = np.array([[link_names.index(name) for name in ram.links] for ram in rams])
        self._pins = np.ones((len(rams), 2, 4, 1))
        self._pins[:, :, :3, 0] = MILLIMETRE * np.array([ram.pins for ram in rams])
        self._radii, self._barrels = np.array([(ram.radius, ram.barrel) for ram in rams]).T[..., None]

    def instances(self, poses: np.ndarray) -> list[Instances]:
        """`poses` (links, 4, 4) are in the world."""
        pins = (poses[self._links] @ self._pins)[..., 0]
        run = pins[:, 1, :3] - pins[:, 0, :3]
        length = np.maximum(np.sqrt((run * run).sum(axis=1, keepdims=True)), 1e-9)
        along = run / length
        rods = np.zeros((len(run), 4, 4))
        rods[:, :3, :2] = [_square_to(*direction) for direction in along.tolist()]
        rods[:, :3, :2] *= self._radii[:, None]
        rods[:, :3, 2], rods[:, :, 3] = run / MILLIMETRE, pins[:, 0]
        barrels = rods.copy()
        barrels[:, :3, 2] = along * np.minimum(self._barrels, length / MILLIMETRE)
        return [Instances(self._barrel, barrels), Instances(self._rod, rods)]


def _square_to(x: float, y: float, z: float) -> tuple[tuple[float, float], ...]:
    """The first two columns of a rotation whose third is the given unit vector."""
    sign = 1.0 if z >= 0 else -1.0
    a = -1.0 / (sign + z)
    return (1 + sign * x * x * a, x * y * a), (sign * x * y * a, sign + y * y * a), (-sign * x, -y)
