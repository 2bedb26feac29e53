"""Twists and 3x3 matrices as tuples, and their loading from and storing in the fields of records."""

from ..jit import helper
from ..maths.rotation import IDENTITY, Rotation
from ..maths.vector import Array, Vector, cross, dot, scale, unit

Twist = tuple[Vector, Vector]  # a linear and an angular part: of a velocity, a small displacement or an impulse


@helper
def load_row(m: Array, k: int) -> Vector:
    return m[k, 0], m[k, 1], m[k, 2]


@helper
def store_row(m: Array, k: int, v: Vector) -> None:
    m[k, 0], m[k, 1], m[k, 2] = v


@helper
def load_twist(m: Array) -> Twist:
    return (m[0, 0], m[0, 1], m[0, 2]), (m[1, 0], m[1, 1], m[1, 2])


@helper
def store_twist(m: Array, twist: Twist) -> None:
    (m[0, 0], m[0, 1], m[0, 2]), (m[1, 0], m[1, 1], m[1, 2]) = twist


@helper
def load_matrix(m: Array) -> Rotation:
    return (m[0, 0], m[0, 1], m[0, 2]), (m[1, 0], m[1, 1], m[1, 2]), (m[2, 0], m[2, 1], m[2, 2])


@helper
def store_matrix(m: Array, rows: Rotation) -> None:
    (m[0, 0], m[0, 1], m[0, 2]), (m[1, 0], m[1, 1], m[1, 2]), (m[2, 0], m[2, 1], m[2, 2]) = rows


@helper
def absolute(v: Vector) -> Vector:
    return abs(v[0]), abs(v[1]), abs(v[2])


@helper
def times(v: Vector, by: Vector) -> Vector:
    """By a diagonal matrix."""
    return v[0] * by[0], v[1] * by[1], v[2] * by[2]


@helper
def divided(v: Vector, by: Vector) -> Vector:
    return v[0] / by[0], v[1] / by[1], v[2] / by[2]


@helper
def frame_about(normal: Vector) -> Rotation:
    across = unit(cross(normal, IDENTITY[0] if abs(normal[0]) < 0.7 else IDENTITY[1]))
    return normal, across, cross(normal, across)


@helper
def invert_symmetric(m: Rotation) -> Rotation:
    x, y, z = cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])
    factor = 1.0 / dot(m[0], x)
    return scale(x, factor), scale(y, factor), scale(z, factor)
