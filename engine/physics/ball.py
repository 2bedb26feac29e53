"""Balls: where one meets a box or another ball, and what slows its rolling."""

from math import inf, sqrt

from ..jit import by_address, helper, inner_kernel
from ..maths.rotation import rotate, unrotate
from ..maths.vector import ZERO, Vector, add_scaled, clamp, dot, length, scale, sub
from .boxes import Box

Shape = tuple[Box, bool]  # a box, and whether it stands for the ball that fills it

# Both in radii. A ball stays put on a slope of less than ROLLING, and loses 6% of its acceleration on one of 12°.
ROLLING = 0.012  # how far ahead of its centre the ground can bear on a ball
TWIRLING = 0.1  # the radius at which friction acts on one that spins on the spot

_HALVINGS = 24  # of a move: they find a place on a metre of it to within a tenth of a micron


@helper
def _nearest(a: Shape, b: Shape, shift: Vector) -> tuple[float, Vector, Vector]:
    """With `a` moved by `shift`: the gap, the normal from `b` to `a`, and the nearest point of a ball's surface."""
    ball, other, sign = (a[0], b, 1.0) if a[1] else (b[0], a, -1.0)
    (axes, middle, half), radius = other[0], ball[2][0]
    core, skin = (ZERO, half[0]) if other[1] else (half, 0.0)  # a ball is a point with a thick skin
    x, y, z = local = unrotate(axes, sub(add_scaled(ball[1], shift, sign), middle))
    outside = sub(local, (clamp(x, -core[0], core[0]), clamp(y, -core[1], core[1]), clamp(z, -core[2], core[2])))
    distance = length(outside)
    if distance > 0.0:
        normal = rotate(axes, scale(outside, 1.0 / distance))
    else:  # its centre is inside, so it leaves by the nearest face
        distance, normal = -inf, axes[2]
        for k in range(3):
            if abs(local[k]) - core[k] >= distance:
                distance, normal = abs(local[k]) - core[k], scale(axes[k], 1.0 if local[k] >= 0.0 else -1.0)
    centre = add_scaled(ball[1], shift, 1.0 if a[1] else 0.0)
    return distance - skin - radius, scale(normal, sign), add_scaled(centre, normal, -radius)


@inner_kernel
def _approach(a: Shape, b: Shape, move: Vector, depth: float) -> tuple[float, float, Vector, Vector]:
    """Move `a` until it is `depth` into `b`, or else passes closest. At least one of them must be a ball.

    Returns the share of the move, and `_nearest` there. The gap is convex along a line, so halving finds the place.
    """
    early, late, share = 0.0, 1.0, 0.0
    for halving in range(_HALVINGS + 2):  # it tries both ends first
        gap, normal, _ = _nearest(a, b, scale(move, share))
        if gap <= -depth or dot(normal, move) >= 0.0:
            late = share
        else:
            early = share
        if early == late:
            break
        share = 0.5 * (early + late) if halving else late
    gap, normal, point = _nearest(a, b, scale(move, late))
    return late, gap, normal, point


approach = by_address(_approach)


@helper
def time_inside(offset: Vector, rate: Vector, radius: float) -> tuple[float, float]:
    """The span of t in which |offset + rate t| ≤ radius. It ends before it starts if there is none."""
    square = dot(rate, rate)
    middle = -dot(offset, rate) / square if square > 0.0 else 0.0
    nearest = add_scaled(offset, rate, middle)
    spare = radius * radius - dot(nearest, nearest)
    if spare < 0.0:
        return inf, -inf
    spread = sqrt(spare / square) if square > 0.0 else inf
    return middle - spread, middle + spread
