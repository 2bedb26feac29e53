"""The 4x4 matrices that place meshes."""

import numpy as np
from numpy.typing import ArrayLike

from ..arms.rig import Box
from ..maths.pose import matrix_of
from ..raster.mesh import Mesh
from .shapes import turns_about_z

IDENTITY = np.eye(4)


def cube_onto(box: Box) -> np.ndarray:
    """Takes the cube from -1 to 1 onto a box."""
    return matrix_of(box.pose) * (*box.half, 1)


def cube_round(mesh: Mesh) -> np.ndarray:
    """Takes the cube from -1 to 1 onto a mesh's bounding box."""
    low, high = mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
    return stretch((high - low) / 2, (high + low) / 2)


def stretch(scale: ArrayLike, at: ArrayLike = (0, 0, 0)) -> np.ndarray:
    """Scales by one number or one for each axis, then moves."""
    matrix = np.eye(4)
    matrix[:3, :3] *= np.asarray(scale)
    matrix[:3, 3] = at
    return matrix


def scattered(places: ArrayLike, axes: ArrayLike) -> np.ndarray:
    """(n, 4, 4) from (n, 3) places, and columns of axes: one 3x3 for all or one for each."""
    origins = np.asarray(places)
    matrices = np.zeros((len(origins), 4, 4))
    matrices[:, :3, :3], matrices[:, :3, 3], matrices[:, 3, 3] = axes, origins, 1
    return matrices


def turned(degrees: float) -> np.ndarray:
    """About z."""
    return turns_about_z(np.radians([degrees]))[0]


def corners_of(cubes: np.ndarray) -> np.ndarray:
    """(8 n, 3) corners of (n, 4, 4) placed cubes."""
    return (cubes.reshape(-1, 4, 4)[:, :3] @ _CORNERS).transpose(0, 2, 1).reshape(-1, 3)


_CORNERS = np.array([(x, y, z, 1.0) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]).T
