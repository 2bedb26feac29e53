"""A pinhole camera: the one place that says which pixel a point falls on."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..maths.vector import Vector, cross, length, sub, unit

Size = tuple[int, int]  # width, height


class Lens(NamedTuple):
    """Pixel (0, 0) covers the square from (0, 0) to (1, 1), at the top left."""

    eye: Vector
    right: Vector
    down: Vector
    forward: Vector
    fov: float  # from the top of the picture to its bottom
    near: float  # nothing closer is drawn

    @staticmethod
    def looking(eye: Vector, target: Vector, fov: float) -> "Lens":
        """Upright, with `target` in the middle of the picture."""
        sight = sub(target, eye)
        right = unit((sight[1], -sight[0], 0.0)) if sight[0] or sight[1] else (1.0, 0.0, 0.0)
        return Lens(eye, right, cross(unit(sight), right), unit(sight), fov, length(sight) / 50)

    def focal_length(self, size: Size) -> float:
        """In pixels."""
        return size[1] / 2 / math.tan(self.fov / 2)

    def matrix(self, size: Size) -> np.ndarray:
        """(3, 4): takes a point to (column * depth, row * depth, depth)."""
        focal = self.focal_length(size)
        intrinsic = np.array(((focal, 0, size[0] / 2), (0, focal, size[1] / 2), (0, 0, 1)))
        linear = intrinsic @ np.array((self.right, self.down, self.forward))
        return np.column_stack((linear, -linear @ self.eye))

    def rays(self, size: Size) -> np.ndarray:
        """(3, 3): (column, row, 1) times this is the step along that pixel's ray that adds 1 to the depth."""
        across, down = np.array((self.right, self.down)) / self.focal_length(size)
        return np.array((across, down, self.forward - across * size[0] / 2 - down * size[1] / 2))

    def project(self, points: ArrayLike, size: Size) -> np.ndarray:
        """(..., 3) points as column, row and depth. Where the depth is not positive, the point is behind the eye."""
        matrix = self.matrix(size)
        seen = np.asarray(points, float) @ matrix[:, :3].T + matrix[:, 3]
        seen[..., :2] /= np.maximum(np.abs(seen[..., 2:]), 1e-12)
        return seen
