"""Lines and dots of a set width in pixels, as flat meshes turned towards the lens."""

import numpy as np
from numpy.typing import ArrayLike

from ..raster.lens import Lens
from ..raster.mesh import Instances, Mesh, Style
from .flat import circle, filled, resampled
from .overlay import Polyline
from .placing import scattered

_REFERENCE = (1280, 720)  # widths are in the pixels of a picture this high, and scale with it
_DASH = 9  # pixels

_STRIP = Mesh.of([(0, -0.5, 0), (1, -0.5, 0), (1, 0.5, 0), (0, 0.5, 0)], (0, 0, 1), [(0, 1, 2), (0, 2, 3)])
_DOT = filled(circle(1, 14))


class Pen:
    """Draws for one frame's lens."""

    def __init__(self, lens: Lens) -> None:
        self._eye, self._forward = np.array(lens.eye), np.array(lens.forward)
        self._pixel = 1 / lens.focal_length(_REFERENCE)
        self.facing = np.array((lens.right, lens.down, lens.forward)).T * (1, -1, -1)  # x right, y up, z at the eye

    def pixel_at(self, points: np.ndarray) -> np.ndarray:
        """The size of a pixel there."""
        return np.abs((points - self._eye) @ self._forward) * self._pixel

    def segments(
        self, starts: np.ndarray, ends: np.ndarray, tint: ArrayLike, width: ArrayLike, style: Style = Style.GLOW
    ) -> Instances:
        """`tint` and `width` are one for all, or one for each."""
        along, sight = ends - starts, starts - self._eye
        side = along[:, [1, 2, 0]] * sight[:, [2, 0, 1]] - along[:, [2, 0, 1]] * sight[:, [1, 2, 0]]
        side *= (self.pixel_at(starts + along / 2) * width / np.sqrt((side * side).sum(axis=1) + 1e-30))[:, None]
        matrices = np.zeros((len(starts), 4, 4))
        matrices[:, :3, 0], matrices[:, :3, 1], matrices[:, :3, 3] = along, side, starts
        return Instances(_STRIP, matrices, tint, style=style)

    def polyline(self, line: Polyline) -> Instances:
        points, step = np.asarray(line.points, float).reshape(-1, 3), 1
        if line.dashed and len(points) > 1:
            points, step = resampled(points, _DASH * float(self.pixel_at(points).mean()) + 1e-9, multiple=2), 2
        style = Style.ON_TOP if line.on_top else Style.GLOW
        return self.segments(points[:-1:step], points[1::step], (*line.colour, line.opacity), line.width, style)

    def dots(self, points: ArrayLike, tint: ArrayLike, radius: ArrayLike, style: Style = Style.GLOW) -> Instances:
        places = np.asarray(points, float).reshape(-1, 3)
        sizes = self.pixel_at(places) * radius
        return Instances(_DOT, scattered(places, self.facing * sizes[:, None, None]), tint, style=style)
