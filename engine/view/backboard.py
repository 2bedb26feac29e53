"""A plain dark board behind an arm that is seen from the side, so that thin shelves and white cues can be read."""

import numpy as np

from ..play.level import Level
from ..raster.mesh import Instances, Mesh, Style
from .camera import bearing, direction
from .extent import landmarks
from .flat import band, filled, rounded
from .shapes import placement
from .theme import BLACK, mixed, palette

# Blocks:
_MARGIN, _BEHIND = 2.0, 0.8  # round all that the camera shows, and behind it
_FRAME, _LINE, _LAYER = 0.25, 0.03, 0.02


def backboard(level: Level) -> list[Instances]:
    """Nothing unless every arm works in an upright plane. It has one face, so it never hides the level."""
    rigs, colours = level.stage.rigs, palette(level)
    if not all(rig.upright_plane for rig in rigs):
        return []
    unit, normal = rigs[0].block_size, np.array(rigs[0].upright_plane)
    normal *= np.copysign(1.0, normal @ bearing(*direction(level)))
    frame = placement(z_axis=normal, x_axis=np.cross((0, 0, 1), normal))
    points = landmarks(level) @ frame[:3, :3]
    low, high = points.min(axis=0), points.max(axis=0)
    half = np.ceil(np.array(((high[0] - low[0]) / 2 / unit + _MARGIN, (high[1] / unit + _MARGIN) / 2)))
    ink, edge = mixed(colours.mat, BLACK, 0.3), rounded(half, _FRAME)
    ruled, (x, y) = mixed(ink, colours.lines, 0.2), half
    lines = [filled(rounded((_LINE, y), 0, steps=1), ruled, _LAYER).moved(x=at) for at in np.arange(1 - x, x)]
    lines += [filled(rounded((x, _LINE), 0, steps=1), ruled, _LAYER).moved(y=at) for at in np.arange(1 - y, y)]
    board = Mesh.join((band(rounded(half, _FRAME, _FRAME), edge, colours.trim, 2 * _LAYER), *lines, filled(edge, ink)))
    place = placement(((low[0] + high[0]) / 2, (y + _FRAME) * unit, low[2] - _BEHIND * unit))
    return [Instances(board, frame @ place @ np.diag((unit, unit, unit, 1)), style=Style.SCENERY)]
