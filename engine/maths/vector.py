"""Three-vectors as tuples, which compiled code keeps in registers."""

from math import sqrt
from typing import Any

from numpy.typing import NDArray

from ..jit import helper

Vector = tuple[float, float, float]
Array = NDArray[Any]

ZERO = (0.0, 0.0, 0.0)
UP = (0.0, 0.0, 1.0)
DOWN = (0.0, 0.0, -1.0)


@helper
def load(row: Array) -> Vector:
    return row[0], row[1], row[2]


@helper
def store(row: Array, v: Vector) -> None:
    row[0], row[1], row[2] = v


@helper
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@helper
def sub(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@helper
def scale(v: Vector, factor: float) -> Vector:
    return v[0] * factor, v[1] * factor, v[2] * factor


@helper
def add_scaled(a: Vector, b: Vector, factor: float) -> Vector:
    return a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor


@helper
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@helper
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@helper
def length(v: Vector) -> float:
    return sqrt(dot(v, v))


@helper
def unit(v: Vector) -> Vector:
    """The direction of `v`, or zero if it has none."""
    size = length(v)
    return scale(v, 1.0 / size) if size > 0.0 else v


@helper
def lerp(a: Vector, b: Vector, share: float) -> Vector:
    return add_scaled(a, sub(b, a), share)


@helper
def flat(v: Vector) -> Vector:
    """The level part of `v`."""
    return v[0], v[1], 0.0


@helper
def capped(v: Vector, longest: float) -> Vector:
    size = length(v)
    return scale(v, longest / size) if size > longest else v


@helper
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
