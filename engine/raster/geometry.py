"""From instances to the list of faces that may show, in the order they are drawn."""

from math import sqrt

from ..maths.vector import Array, Vector, cross, dot, scale
from .bounds import group_boxes, set_box
from .lanes import Lanes, Mask, anywhere, constant, inlined, local_copy, raster_kernel
from .mesh import Style
from .records import Record

# The passes. A ghost takes two: the first finds its nearest layer and the second blends that in.
SOLID, SCENERY, DECAL, GLOW, GHOST_DEPTH, GHOST_COLOUR, ON_TOP = range(7)

SOLID_STYLE = int(Style.SOLID)
_FIRST_STAGE = (SOLID, SCENERY, DECAL, GLOW, GHOST_DEPTH, ON_TOP)  # by style

# A pixel's samples are a rotated grid round its centre. The odd last digits keep them off edges, so no rule for ties
# is needed.
SAMPLE_X = (-0.12513, 0.37487, -0.37513, 0.12487)
SAMPLE_Y = (-0.37471, -0.12471, 0.12529, 0.37529)
# Those of two by two pixels, from their top left corner.
_patch_x = constant([column + 0.5 + x for _ in range(2) for column in range(2) for x in SAMPLE_X])
_patch_y = constant([row + 0.5 + y for row in range(2) for _ in range(2) for y in SAMPLE_Y])
_ROUNDING = 0.002  # square pixels: more than float32 can put an edge function out by, in so small a triangle


@inlined
def vector(point: Record) -> Vector:
    """In float64, where products of float32 are exact: two faces then agree to the bit on the edge that they share."""
    return point.x * 1.0, point.y * 1.0, point.z * 1.0


@inlined
def applied(matrix: Record, point: Vector) -> Vector:
    x, y, z = point
    return (
        matrix.x.x * x + matrix.x.y * y + matrix.x.z * z + matrix.x.offset,
        matrix.y.x * x + matrix.y.y * y + matrix.y.z * z + matrix.y.offset,
        matrix.z.x * x + matrix.z.y * y + matrix.z.z * z + matrix.z.offset,
    )


@inlined
def index_within(value: float, last: int) -> int:
    """`value` rounded down and held between 0 and `last`, even if it is infinite or NaN."""
    return int(value if value < last else last) if value > 0.0 else 0


@inlined
def _put(target: Record, source: Vector) -> None:
    target.x, target.y, target.z = source


@inlined
def _prepare(instance: Record) -> None:
    tint, wash = instance.tint, instance.wash
    _put(instance.gain, scale((tint.r * 1.0, tint.g * 1.0, tint.b * 1.0), 1.0 - wash.a))
    _put(instance.bias, scale((wash.r * 1.0, wash.g * 1.0, wash.b * 1.0), wash.a * 1.0))
    # The cofactor matrix keeps normals square to a surface that is scaled unevenly.
    x, y, z = vector(instance.transform.x), vector(instance.transform.y), vector(instance.transform.z)
    rows = cross(y, z), cross(z, x), cross(x, y)
    size = 1 / sqrt(dot(rows[0], rows[0]) + dot(rows[1], rows[1]) + dot(rows[2], rows[2]))
    _put(instance.turn.x, scale(rows[0], size))
    _put(instance.turn.y, scale(rows[1], size))
    _put(instance.turn.z, scale(rows[2], size))


@raster_kernel
def find_faces(
    views: Array, instances: Array, vertices: Array, triangles: Array, points: Array, faces: Array, bounds: tuple
) -> int:
    """Fills `faces` and `bounds`, and returns how many there are. `points` has room for the largest mesh."""
    view, count = local_copy(views[0]), 0
    for stage in range(ON_TOP + 1):
        for index in range(len(instances)):
            instance = local_copy(instances[index])
            part = instance.part
            first_stage = _FIRST_STAGE[part.style] if instance.tint.a >= 1 or part.style != SOLID_STYLE else GHOST_DEPTH
            if first_stage != (GHOST_DEPTH if stage == GHOST_COLOUR else stage) or not instance.tint.a > 0:
                continue
            _prepare(instances[index])
            for number in range(part.vertex_count):
                position = vector(vertices[part.first_vertex + number].position)
                x, y, depth = applied(view.projection, applied(instance.transform, position))
                seen, pixel, nearness = points[number].seen, points[number].pixel, 1 / depth
                seen.x, seen.y, seen.z, pixel.x, pixel.y = x, y, depth, x * nearness, y * nearness
            for number in range(part.first_triangle, part.first_triangle + part.triangle_count):
                triangle = triangles[number]
                a, b, c = points[triangle.a], points[triangle.b], points[triangle.c]
                if _may_show(view, a, b, c, stage in (DECAL, GLOW, ON_TOP), bounds[0], count):
                    face, first = faces[count], part.first_vertex
                    _put(face.a, vector(a.seen))
                    _put(face.b, vector(b.seen))
                    _put(face.c, vector(c.seen))
                    corners = face.corners
                    corners.a, corners.b, corners.c = first + triangle.a, first + triangle.b, first + triangle.c
                    corners.even, corners.facet, face.instance, face.stage = triangle.even, triangle.facet, index, stage
                    count += 1
    group_boxes(bounds, count)
    return count


@inlined
def _may_show(view: Record, a: Record, b: Record, c: Record, two_sided: bool, boxes: Array, index: int) -> bool:
    """Whether a triangle faces the lens and may cover a sample. If so, its box is the pixels it may cover."""
    volume = dot(vector(a.seen), cross(vector(b.seen), vector(c.seen)))
    if not (volume < 0 or (two_sided and volume > 0)) or max(a.seen.z, b.seen.z, c.seen.z) < view.near:
        return False
    left, right = min(a.pixel.x, b.pixel.x, c.pixel.x), max(a.pixel.x, b.pixel.x, c.pixel.x)
    top, bottom = min(a.pixel.y, b.pixel.y, c.pixel.y), max(a.pixel.y, b.pixel.y, c.pixel.y)
    if min(a.seen.z, b.seen.z, c.seen.z) <= 0:  # it reaches behind the eye, so its corners do not bound it
        left, right, top, bottom = -view.width, view.width, -view.height, view.height
    if not (right >= 0 and bottom >= 0 and left < view.width and top < view.height):
        return False
    last_column, last_row = int(view.width) - 1, int(view.height) - 1
    columns = index_within(left * 1.0, last_column), index_within(right * 1.0, last_column)
    rows = index_within(top * 1.0, last_row), index_within(bottom * 1.0, last_row)
    set_box(boxes, index, *columns, *rows)
    if not (right - left < 2 and bottom - top < 2 and columns[1] - columns[0] < 2 and rows[1] - rows[0] < 2):
        return True
    x, y, turn = _patch_x() + columns[0], _patch_y() + rows[0], 1.0 if volume > 0 else -1.0
    return anywhere(_within(a, b, x, y, turn) & _within(b, c, x, y, turn) & _within(c, a, x, y, turn))


@inlined
def _within(start: Record, end: Record, x: Lanes, y: Lanes, turn: float) -> Mask:
    """Whether points are on the inner side of a small triangle's edge, or within a rounding error of it."""
    a, b = start.pixel, end.pixel
    return ((y - a.y) * (b.x - a.x) - (x - a.x) * (b.y - a.y)) * turn > -_ROUNDING
