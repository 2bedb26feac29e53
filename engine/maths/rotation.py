"""Rotations: as three axes (the columns of the matrix), as unit quaternions (w, x, y, z), and as rotation vectors."""

from math import sqrt

from ..jit import helper
from .trig import atan2, sincos
from .vector import Array, Vector, add_scaled, cross, dot, length, load, scale, store

Rotation = tuple[Vector, Vector, Vector]
Quaternion = tuple[float, float, float, float]

IDENTITY = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))


@helper
def rotate(r: Rotation, v: Vector) -> Vector:
    return add_scaled(add_scaled(scale(r[0], v[0]), r[1], v[1]), r[2], v[2])


@helper
def unrotate(r: Rotation, v: Vector) -> Vector:
    return dot(r[0], v), dot(r[1], v), dot(r[2], v)


@helper
def multiply(a: Rotation, b: Rotation) -> Rotation:
    return rotate(a, b[0]), rotate(a, b[1]), rotate(a, b[2])


@helper
def transpose(r: Rotation) -> Rotation:
    x, y, z = r
    return (x[0], y[0], z[0]), (x[1], y[1], z[1]), (x[2], y[2], z[2])


@helper
def about_z(angle: float) -> Rotation:
    sine, cosine = sincos(angle)
    return (cosine, sine, 0.0), (-sine, cosine, 0.0), (0.0, 0.0, 1.0)


@helper
def load_rotation(rows: Array) -> Rotation:
    """From a (3, 3) array with an axis in each row."""
    return load(rows[0]), load(rows[1]), load(rows[2])


@helper
def store_rotation(rows: Array, r: Rotation) -> None:
    for k in range(3):
        store(rows[k], r[k])


@helper
def load_quaternion(row: Array) -> Quaternion:
    return row[0], row[1], row[2], row[3]


@helper
def store_quaternion(row: Array, q: Quaternion) -> None:
    row[0], row[1], row[2], row[3] = q


@helper
def normalised(q: Quaternion) -> Quaternion:
    w, x, y, z = q
    factor = 1.0 / sqrt(w * w + x * x + y * y + z * z)
    return w * factor, x * factor, y * factor, z * factor


@helper
def from_quaternion(q: Quaternion) -> Rotation:
    w, x, y, z = q
    return (
        (1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)),
        (2.0 * (x * y - w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + w * x)),
        (2.0 * (x * z + w * y), 2.0 * (y * z - w * x), 1.0 - 2.0 * (x * x + y * y)),
    )


@helper
def to_quaternion(r: Rotation) -> Quaternion:
    """Built round a component that is large, so that it is as exact at a half turn as at none. w ≥ 0."""
    x, y, z = r
    if x[0] + y[1] + z[2] > 0.0:
        q = (1.0 + x[0] + y[1] + z[2], y[2] - z[1], z[0] - x[2], x[1] - y[0])
    elif x[0] >= y[1] and x[0] >= z[2]:
        q = (y[2] - z[1], 1.0 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2])
    elif y[1] >= z[2]:
        q = (z[0] - x[2], x[1] + y[0], 1.0 - x[0] + y[1] - z[2], y[2] + z[1])
    else:
        q = (x[1] - y[0], z[0] + x[2], y[2] + z[1], 1.0 - x[0] - y[1] + z[2])
    return normalised(q if q[0] >= 0.0 else (-q[0], -q[1], -q[2], -q[3]))


@helper
def from_vector(turn: Vector) -> Rotation:
    """The rotation by |turn| radians about `turn`."""
    angle = length(turn)
    sine, cosine = sincos(0.5 * angle)
    x, y, z = scale(turn, sine / angle if angle > 0.0 else 0.0)
    return from_quaternion((cosine, x, y, z))


@helper
def to_vector(r: Rotation) -> Vector:
    """Axis times angle, the angle in 0..π."""
    w, x, y, z = to_quaternion(r)
    sine = length((x, y, z))
    return scale((x, y, z), 2.0 * atan2(sine, w) / sine if sine > 0.0 else 0.0)


@helper
def turn_between(start: Rotation, end: Rotation) -> Vector:
    """The rotation vector, in the parent's axes, that carries `start` to `end`."""
    return to_vector(multiply(end, transpose(start)))


@helper
def swing_between(start: Vector, end: Vector) -> Vector:
    """The shortest rotation vector that carries one unit vector to another."""
    axis = cross(start, end)
    angle = atan2(length(axis), dot(start, end))
    if length(axis) < 1e-12:  # parallel or opposite: any axis across them serves
        axis = cross(start, (1.0, 0.0, 0.0) if abs(start[0]) < 0.7 else (0.0, 1.0, 0.0))
    return scale(axis, angle / length(axis))


@helper
def twist_between(start: Rotation, end: Rotation) -> float:
    """The angle about `start`'s z by which `end` is ahead of it, if their z are much the same."""
    return atan2(dot(end[0], start[1]), dot(end[0], start[0]))


@helper
def turned(axes: Rotation, turn: Vector) -> Rotation:
    """`axes` after a turn, which is a rotation vector in the parent's axes."""
    return multiply(from_vector(turn), axes)


@helper
def swung(axes: Rotation, start: Vector, end: Vector) -> Rotation:
    """`axes` after the shortest turn that carries one unit vector to another."""
    return turned(axes, swing_between(start, end))


@helper
def pointed(axes: Rotation, pointing: Vector) -> Rotation:
    """`axes`, swung the short way until their z is along `pointing`."""
    return swung(axes, axes[2], pointing)


@helper
def rolled(axes: Rotation, angle: float) -> Rotation:
    """`axes`, turned about their own z."""
    return turned(axes, scale(axes[2], angle))
