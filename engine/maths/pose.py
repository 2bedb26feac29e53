"""Rigid motions as (rotation, origin) tuples, and as the 4x4 matrices in which arrays hold them."""

import numpy as np

from ..jit import helper
from .rotation import IDENTITY, Rotation, multiply, rotate, transpose, unrotate
from .vector import ZERO, Array, Vector, add, scale, sub

Pose = tuple[Rotation, Vector]

AT_REST = (IDENTITY, ZERO)


@helper
def apply(pose: Pose, point: Vector) -> Vector:
    return add(rotate(pose[0], point), pose[1])


@helper
def unapply(pose: Pose, point: Vector) -> Vector:
    return unrotate(pose[0], sub(point, pose[1]))


@helper
def compose(a: Pose, b: Pose) -> Pose:
    return multiply(a[0], b[0]), apply(a, b[1])


@helper
def inverse(pose: Pose) -> Pose:
    return transpose(pose[0]), scale(unrotate(pose[0], pose[1]), -1.0)


@helper
def load_pose(m: Array) -> Pose:
    axes = (m[0, 0], m[1, 0], m[2, 0]), (m[0, 1], m[1, 1], m[2, 1]), (m[0, 2], m[1, 2], m[2, 2])
    return axes, (m[0, 3], m[1, 3], m[2, 3])


@helper
def store_pose(m: Array, pose: Pose) -> None:
    (x, y, z), origin = pose
    m[0, 0], m[0, 1], m[0, 2], m[0, 3] = x[0], y[0], z[0], origin[0]
    m[1, 0], m[1, 1], m[1, 2], m[1, 3] = x[1], y[1], z[1], origin[1]
    m[2, 0], m[2, 1], m[2, 2], m[2, 3] = x[2], y[2], z[2], origin[2]
    m[3, 0], m[3, 1], m[3, 2], m[3, 3] = 0.0, 0.0, 0.0, 1.0


def pose_of(matrix: Array) -> Pose:
    """`load_pose` for Python callers, to whom plain floats are several times quicker than numpy's."""
    x, y, z, origin = zip(*matrix[:3].tolist(), strict=True)
    return (x, y, z), origin


def matrix_of(pose: Pose) -> Array:
    matrix = np.empty((4, 4))
    store_pose(matrix, pose)
    return matrix
