"""Oriented boxes, and the fifteen axes that can separate two of them."""

from math import inf, sqrt

from ..jit import helper
from ..maths.rotation import IDENTITY, Rotation, from_quaternion, load_quaternion, unrotate
from ..maths.vector import ZERO, Vector, cross, dot, load, scale, sub
from .bodies import BALL, Record

Box = tuple[Rotation, Vector, Vector]  # axes, centre, half edges

_FLOOR_HALF = 1024.0  # m
_PARALLEL = 1e-8  # edges with a smaller squared sine between them have no axis of their own


@helper
def box_of(body: Record) -> Box:
    """A ball's box does not turn with it, so it is tight along the world's axes."""
    axes = IDENTITY if body["shape"] == BALL else from_quaternion(load_quaternion(body["orientation"]))
    return axes, load(body["position"]), load(body["half"])


@helper
def floor_under(point: Vector) -> Box:
    """The floor is a vast box that is always centred under whatever meets it."""
    return IDENTITY, (point[0], point[1], -_FLOOR_HALF), (_FLOOR_HALF, _FLOOR_HALF, _FLOOR_HALF)


@helper
def extent(box: Box, direction: Vector) -> float:
    """How far the box reaches from its centre along a unit direction."""
    x, y, z = unrotate(box[0], direction)
    return abs(x) * box[2][0] + abs(y) * box[2][1] + abs(z) * box[2][2]


@helper
def body_extent(body: Record, direction: Vector) -> float:
    """How far a body of either shape reaches from its centre along a unit direction."""
    return float(body["half"][0]) if body["shape"] == BALL else extent(box_of(body), direction)


@helper
def world_extents(box: Box) -> Vector:
    return extent(box, IDENTITY[0]), extent(box, IDENTITY[1]), extent(box, IDENTITY[2])


@helper
def gap_along(a: Box, b: Box, direction: Vector) -> float:
    """The gap between the boxes' shadows on a line, negative where they overlap."""
    return abs(dot(sub(a[1], b[1]), direction)) - extent(a, direction) - extent(b, direction)


@helper
def across_edges(first: Vector, second: Vector) -> Vector:
    """The unit direction square to two edges, or zero if they are parallel."""
    direction = cross(first, second)
    square = dot(direction, direction)
    return scale(direction, 1.0 / sqrt(square)) if square > _PARALLEL else ZERO


@helper
def candidate_axis(a: Box, b: Box, number: int) -> Vector:
    """Axes 0-2 are the faces of `b`, 3-5 those of `a`, and 6-14 lie across an edge of each."""
    if number < 3:
        return b[0][number]
    if number < 6:
        return a[0][number - 3]
    return across_edges(a[0][number // 3 - 2], b[0][number % 3])


@helper
def time_within(offset: float, rate: float, reach: float) -> tuple[float, float]:
    """The span of t in which |offset + rate t| ≤ reach. It ends before it starts if there is none."""
    if rate == 0.0:
        return (-inf, inf) if abs(offset) <= reach else (inf, -inf)
    middle, spread = -offset / rate, reach / abs(rate)
    return middle - spread, middle + spread


@helper
def sweep(a: Box, b: Box, move: Vector, skin: float) -> tuple[float, float]:
    """The span of shares of a straight `move`, from 0 on, in which `a` is within `skin` of `b`.

    It ends before it starts if there is none.
    """
    first, last = 0.0, inf
    offset = sub(a[1], b[1])
    for number in range(15):
        axis = candidate_axis(a, b, number)
        if dot(axis, axis) > 0.0:
            enters, leaves = time_within(dot(offset, axis), dot(move, axis), extent(a, axis) + extent(b, axis) + skin)
            first, last = max(first, enters), min(last, leaves)
            if first > last:
                break
    return first, last
