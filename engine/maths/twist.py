"""Twists as (linear, angular) pairs: a point p of the moving body has the velocity linear + angular × p."""

from math import factorial, sqrt

from ..jit import helper
from .pose import Pose
from .rotation import from_vector, to_vector
from .trig import polynomial, sincos
from .vector import Array, Vector, add, add_scaled, cross, dot

Twist = tuple[Vector, Vector]

# Taylor coefficients in θ², highest power first, enough for a double up to one radian.
_THIRD = tuple((-1) ** k / factorial(2 * k + 3) for k in reversed(range(8)))
_FOURTH = tuple((-1) ** k / factorial(2 * k + 4) for k in reversed(range(8)))


@helper
def arc_factors(angle_squared: float) -> tuple[float, float, float, float]:
    """sin θ / θ, (1 - cos θ) / θ², (θ - sin θ) / θ³ and (cos θ - 1 + θ²/2) / θ⁴, all exact through θ = 0."""
    if angle_squared < 1.0:
        third, fourth = polynomial(_THIRD, angle_squared), polynomial(_FOURTH, angle_squared)
        return 1.0 - angle_squared * third, 0.5 - angle_squared * fourth, third, fourth
    angle, per_square = sqrt(angle_squared), 1.0 / angle_squared
    sine, cosine = sincos(angle)
    first, second = sine * angle * per_square, (1.0 - cosine) * per_square
    return first, second, (1.0 - first) * per_square, (0.5 - second) * per_square


@helper
def exp(twist: Twist) -> Pose:
    """The motion made by following a twist for one unit of time."""
    linear, angular = twist
    _, second, third, _ = arc_factors(dot(angular, angular))
    across = cross(angular, linear)
    return from_vector(angular), add_scaled(add_scaled(linear, across, second), cross(angular, across), third)


@helper
def log(pose: Pose) -> Twist:
    """The twist of at most a half turn whose `exp` is `pose`."""
    angular = to_vector(pose[0])
    _, second, third, fourth = arc_factors(dot(angular, angular))
    across = cross(angular, pose[1])
    inward = (0.5 * third - fourth) / second  # (1 - (θ/2) cot(θ/2)) / θ², without its 0/0
    return add_scaled(add_scaled(pose[1], across, -0.5), cross(angular, across), inward), angular


@helper
def load_twist(row: Array) -> Twist:
    return (row[0], row[1], row[2]), (row[3], row[4], row[5])


@helper
def store_twist(row: Array, twist: Twist) -> None:
    row[0], row[1], row[2] = twist[0]
    row[3], row[4], row[5] = twist[1]


@helper
def velocity_at(twist: Twist, point: Vector) -> Vector:
    return add(twist[0], cross(twist[1], point))
