"""Oriented boxes, and the fifteen axes that can separate two of them."""

from math import inf, sqrt

from ..jit import helper, inlined
from ..maths.rotation import IDENTITY, Rotation, from_quaternion, load_quaternion, rotate, unrotate
from ..maths.vector import Vector, add, add_scaled, dot, load, scale, sub
from .bodies import BALL, Record
from .matrices import absolute

Box = tuple[Rotation, Vector, Vector]  # axes, centre, half edges

_FLOOR_HALF = 1024.0  # m
_PARALLEL = 1e-4  # edges with a smaller sine between them have no axis of their own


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


@inlined
def axes_within(a: Box, b: Box) -> Rotation:
    """Those of `a`, in those of `b`."""
    return unrotate(b[0], a[0][0]), unrotate(b[0], a[0][1]), unrotate(b[0], a[0][2])


@inlined
def three_axes(turn: Rotation, half_a: Vector, half_b: Vector, group: int) -> tuple[Rotation, Vector, Vector]:
    """Group 0 is the faces of `b`, 1 those of `a`, and 2 to 4 lie across one edge of `a` and each of `b`.

    `turn` is `axes_within`. Returns the axes in those of `b`, their lengths, and the boxes' joint reach along each,
    which is infinite for parallel edges.
    """
    sizes = absolute(turn[0]), absolute(turn[1]), absolute(turn[2])
    if group == 0:
        return IDENTITY, (1.0, 1.0, 1.0), add(half_b, rotate(sizes, half_a))
    if group == 1:
        return turn, (1.0, 1.0, 1.0), add(half_a, unrotate(sizes, half_b))
    (p, q, r), (u, v, w) = half_a, half_b
    (x, y, z), of_a = turn[0], add_scaled(scale(sizes[2], q), sizes[1], r)
    if group == 3:
        (x, y, z), of_a = turn[1], add_scaled(scale(sizes[0], r), sizes[2], p)
    if group == 4:
        (x, y, z), of_a = turn[2], add_scaled(scale(sizes[1], p), sizes[0], q)
    lengths = sqrt(y * y + z * z), sqrt(x * x + z * z), sqrt(x * x + y * y)
    reach = (
        of_a[0] + v * abs(z) + w * abs(y) if lengths[0] > _PARALLEL else inf,
        of_a[1] + u * abs(z) + w * abs(x) if lengths[1] > _PARALLEL else inf,
        of_a[2] + u * abs(y) + v * abs(x) if lengths[2] > _PARALLEL else inf,
    )
    return ((0.0, z, -y), (-z, 0.0, x), (y, -x, 0.0)), lengths, reach


@helper
def time_within(offset: float, rate: float, reach: float) -> tuple[float, float]:
    """The span of t in which |offset + rate t| ≤ reach. It ends before it starts if there is none."""
    if rate == 0.0:
        return (-inf, inf) if abs(offset) <= reach else (inf, -inf)
    slowness = 1.0 / rate
    middle, spread = -offset * slowness, reach * abs(slowness)
    return middle - spread, middle + spread


@helper
def sweep(a: Box, b: Box, move: Vector, skin: float) -> tuple[float, float]:
    """The span of shares of a straight `move`, from 0 on, in which `a` is within `skin` of `b`.

    It ends before it starts if there is none.
    """
    first, last = 0.0, inf
    turn, offset, rate = axes_within(a, b), unrotate(b[0], sub(a[1], b[1])), unrotate(b[0], move)
    for group in range(5):
        axes, lengths, reach = three_axes(turn, a[2], b[2], group)
        offsets, rates, reach = unrotate(axes, offset), unrotate(axes, rate), add_scaled(reach, lengths, skin)
        for k in range(3):
            enters, leaves = time_within(offsets[k], rates[k], reach[k])
            first, last = max(first, enters), min(last, leaves)
        if first > last:
            break
    return first, last
