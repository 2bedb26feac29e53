"""The narrow phase: where two boxes touch, as a normal and up to four points."""

from math import inf

from ..jit import by_address, helper, inlined, inner_kernel
from ..maths.rotation import Rotation, rotate, unrotate
from ..maths.vector import UP, ZERO, Vector, add, add_scaled, clamp, dot, lerp, scale, sub, unit
from .boxes import Box, axes_within, gap_along, three_axes, time_within
from .matrices import absolute

Points = tuple[Vector, Vector, Vector, Vector]
# The count of points, the unit normal from the second box to the first, the points (midway between the surfaces), and
# the gap at each.
Manifold = tuple[int, Vector, Points, tuple[float, float, float, float]]

APART = (0, UP, (ZERO, ZERO, ZERO, ZERO), (0.0, 0.0, 0.0, 0.0))
_NOWHERE = (0.0, 0.0, inf)
_ROUNDING = 1e-9  # m
_SAME_POINT = 1e-5  # m
_SLIVER = 1e-4  # a point that adds less area than this, against the square of the patch's length, is left out
_NEARLY_FLAT = 0.999  # the cosine within which crossed edges count as a face, whose several points hold steadier


@helper
def one_point(normal: Vector, point: Vector, gap: float) -> Manifold:
    return 1, normal, (point, ZERO, ZERO, ZERO), (gap, 0.0, 0.0, 0.0)


@helper
def separation(a: Box, b: Box, margin: float, slop: float) -> tuple[float, int, Vector]:
    """The widest gap on any axis, that axis's number, and its direction from `b` to `a`.

    Axes are numbered in the order of `three_axes`. A later one must win by `slop`, so that rounding never chooses.
    The search stops at a gap over `margin`.
    """
    widest, chosen, normal = -inf, 0, UP
    turn, offset = axes_within(a, b), unrotate(b[0], sub(a[1], b[1]))
    for group in range(5):
        axes, lengths, reach = three_axes(turn, a[2], b[2], group)
        gaps = sub(absolute(unrotate(axes, offset)), reach)
        for k in range(3):
            gap = gaps[k] / lengths[k]
            if gap > widest + slop:
                widest, chosen, normal = gap, 3 * group + k, axes[k]
        if widest > margin:
            break
    return widest, chosen, rotate(b[0], unit(normal if dot(normal, offset) >= 0.0 else scale(normal, -1.0)))


@inner_kernel
def _collide(a: Box, b: Box, margin: float, graze: float) -> Manifold:
    """The points at which the gap is under `margin`.

    Boxes that share only a strip thinner than `graze` do not touch: a block must not trip on the seam between two
    flush solids.
    """
    gap, number, normal = separation(a, b, margin, 0.1 * graze)
    if not gap < margin:
        return APART
    if number >= 6:
        edges, number = number, -1
        for face in range(6):
            axis = b[0][face] if face < 3 else a[0][face - 3]
            if abs(dot(axis, normal)) > _NEARLY_FLAT and gap_along(a, b, axis) > gap - 2.0 * graze:
                number, normal = face, axis if dot(axis, normal) > 0.0 else scale(axis, -1.0)
                break
        if number < 0:
            return one_point(normal, _edge_crossing(a, b, edges, normal), gap)

    reference, incident, outward = (b, a, normal) if number < 3 else (a, b, scale(normal, -1.0))
    axes, centre, half = reference
    first, second = (number + 1) % 3, (number + 2) % 3
    if max(gap_along(a, b, axes[first]), gap_along(a, b, axes[second])) > -graze:
        return APART
    frame, origin = (axes[first], axes[second], outward), add_scaled(centre, outward, half[number % 3])
    middle, side, end = _facing_face(incident, frame, origin)
    # Between equal faces that are all but square, rounding can put every corner of each outside the other.
    corners = _clip(middle, side, end, half[first] + _ROUNDING, half[second] + _ROUNDING)
    count, (p, q, r, s) = _widest_four(corners, margin)
    points = _midway(frame, origin, p), _midway(frame, origin, q), _midway(frame, origin, r), _midway(frame, origin, s)
    return count, normal, points, (p[2], q[2], r[2], s[2])


collide = by_address(_collide)


@helper
def _midway(frame: Rotation, origin: Vector, point: Vector) -> Vector:
    return add(origin, rotate(frame, (point[0], point[1], 0.5 * point[2])))


@helper
def _edge_middle(box: Box, along: int, towards: Vector) -> Vector:
    """The middle of the edge, parallel to axis `along`, that lies furthest in a direction."""
    axes, point, half = box
    for k in range(3):
        if k != along:
            point = add_scaled(point, axes[k], half[k] if dot(axes[k], towards) > 0.0 else -half[k])
    return point


@helper
def _edge_crossing(a: Box, b: Box, number: int, normal: Vector) -> Vector:
    """Midway between the nearest points of the two edges that make axis `number`."""
    i, j = number // 3 - 2, number % 3
    on_a, on_b = _edge_middle(a, i, scale(normal, -1.0)), _edge_middle(b, j, normal)
    offset, cosine = sub(on_b, on_a), dot(a[0][i], b[0][j])
    along_a = (dot(offset, a[0][i]) - cosine * dot(offset, b[0][j])) / (1.0 - cosine * cosine)
    on_a = add_scaled(on_a, a[0][i], clamp(along_a, -a[2][i], a[2][i]))
    on_b = add_scaled(on_b, b[0][j], clamp(dot(sub(on_a, on_b), b[0][j]), -b[2][j], b[2][j]))
    return lerp(on_a, on_b, 0.5)


@helper
def _facing_face(box: Box, frame: Rotation, origin: Vector) -> tuple[Vector, Vector, Vector]:
    """The face of `box` that looks most squarely down the frame's z, in that frame: its middle and two half edges."""
    axes, centre, half = box
    x, y, z = unrotate(axes, frame[2])
    k = 0 if abs(x) > max(abs(y), abs(z)) else 1 if abs(y) > abs(z) else 2
    middle = add_scaled(centre, axes[k], -half[k] if dot(axes[k], frame[2]) > 0.0 else half[k])
    side, end = scale(axes[(k + 1) % 3], half[(k + 1) % 3]), scale(axes[(k + 2) % 3], half[(k + 2) % 3])
    return unrotate(frame, sub(middle, origin)), unrotate(frame, side), unrotate(frame, end)


@helper
def _clip(middle: Vector, side: Vector, end: Vector, width: float, depth: float) -> tuple[Vector, ...]:
    """The corners of the part of a face that lies over the rectangle ±width by ±depth. Some repeat or are nowhere."""
    a, b = _clip_edge(add(middle, side), end, width, depth)
    c, d = _clip_edge(sub(middle, side), end, width, depth)
    e, f = _clip_edge(add(middle, end), side, width, depth)
    g, h = _clip_edge(sub(middle, end), side, width, depth)
    i, j = _over(middle, side, end, width, depth), _over(middle, side, end, -width, depth)
    k, m = _over(middle, side, end, width, -depth), _over(middle, side, end, -width, -depth)
    return a, b, c, d, e, f, g, h, i, j, k, m


@helper
def _clip_edge(middle: Vector, half: Vector, width: float, depth: float) -> tuple[Vector, Vector]:
    from_x, to_x = time_within(middle[0], half[0], width)
    from_y, to_y = time_within(middle[1], half[1], depth)
    start, stop = max(-1.0, max(from_x, from_y)), min(1.0, min(to_x, to_y))
    if start > stop:
        return _NOWHERE, _NOWHERE
    return add_scaled(middle, half, start), add_scaled(middle, half, stop)


@helper
def _over(middle: Vector, side: Vector, end: Vector, x: float, y: float) -> Vector:
    """The point of the face that is over (x, y), if it has one."""
    area = side[0] * end[1] - side[1] * end[0]
    along_side = (x - middle[0]) * end[1] - (y - middle[1]) * end[0]
    along_end = (y - middle[1]) * side[0] - (x - middle[0]) * side[1]
    if max(abs(along_side), abs(along_end)) >= abs(area):
        return _NOWHERE
    return x, y, middle[2] + (along_side * side[2] + along_end * end[2]) / area


@helper
def _left_of(start: Vector, end: Vector, point: Vector) -> float:
    """Twice the signed area of the triangle, seen from above."""
    return (end[0] - start[0]) * (point[1] - start[1]) - (end[1] - start[1]) * (point[0] - start[0])


@helper
def _widest_four(corners: tuple[Vector, ...], margin: float) -> tuple[int, Points]:
    """Of the corners lower than `margin`: the deepest, then each time the one that adds most to the patch."""
    p, depth = _best(corners, margin, 0, _NOWHERE, _NOWHERE, _NOWHERE)
    q, square = _best(corners, margin, 1, p, _NOWHERE, _NOWHERE)
    if not square > _SAME_POINT * _SAME_POINT:
        return int(depth > -margin), (p, _NOWHERE, _NOWHERE, _NOWHERE)
    r, area = _best(corners, margin, 2, p, q, _NOWHERE)
    if not area > _SLIVER * square:
        return 2, (p, q, _NOWHERE, _NOWHERE)
    q, r = (q, r) if _left_of(p, q, r) > 0.0 else (r, q)  # anticlockwise
    s, area = _best(corners, margin, 3, p, q, r)
    return 3 + int(area > _SLIVER * square), (p, q, r, s)


@inlined
def _best(
    corners: tuple[Vector, ...], margin: float, count: int, p: Vector, q: Vector, r: Vector
) -> tuple[Vector, float]:
    """The corner that adds most to the first `count` of p, q and r, and how much: a depth, a square or an area."""
    best, most = _NOWHERE, -inf
    for corner in corners:
        if count == 0:
            gain = -corner[2]
        elif count == 1:
            gain = dot(sub(corner, p), sub(corner, p))
        elif count == 2:
            gain = abs(_left_of(p, q, corner))
        else:
            gain = max(_left_of(q, p, corner), max(_left_of(r, q, corner), _left_of(p, r, corner)))
        if (corner[2] < margin) & (gain > most):
            best, most = corner, gain
    return best, most
