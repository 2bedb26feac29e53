"""Compiles the picture's kernels before play, or loads them from the cache."""

import numpy as np

from ..raster.lens import Lens
from ..raster.renderer import Renderer
from ..raster.setting import Setting
from .boxes import fading, place_boxes, sight_lines


def warm_up() -> None:
    """Needs no level and no arm, so it can run beside the other warm-ups."""
    eye, origin = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)
    cubes, feet = np.zeros((2, 1, 4, 4))
    place_boxes(np.zeros((1, 3)), np.array([(1.0, 0, 0, 0)]), np.ones((1, 3)), cubes, feet)
    fading(cubes, sight_lines(eye, [origin], 0.1), 0.1)
    Renderer(threads=1).draw(np.empty((8, 8), np.uint32), Lens.looking(eye, origin, 0.5), [], Setting())
