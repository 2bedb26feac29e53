"""Cast shadows.

The key light's rays are parallel, so each is named by the point where it meets the floor. The shadow map holds,
for each ray, the height of the highest thing on it. A level surface has one height, so it never shadows itself.
"""

from typing import Any

from ..maths.vector import Array
from .geometry import SOLID_STYLE, applied, index_within, vector
from .lanes import (
    WIDTH,
    at_least,
    at_most,
    inlined,
    lane_numbers,
    load,
    load_square,
    local_copy,
    magnitude,
    raster_kernel,
    saturate,
    spread,
    square_columns,
    square_rows,
    store,
    total,
    where,
)
from .records import Record

TEXELS = 784  # along each side: a multiple of the lanes, but of no large power of two, which would thrash the cache
CELL = WIDTH  # texels along the side of a cell, which holds the sum of the stamps of all that is near it
CELLS = TEXELS // CELL
_MARGIN = 5  # texels: more than the widest filter's radius

Shadows = tuple[Array, Array, Array]  # the heights, the cells, and a flag for each cell that a tile has looked at


@inlined
def texel_size(setting: Record) -> float:
    return setting.radius * (2 / TEXELS)


@inlined
def on_map(setting: Record, x: Any, y: Any, z: Any) -> tuple[Any, Any, Any]:
    """A point's column and row on the map, and its height, all in texels. Takes numbers or lanes."""
    light, scale = setting.towards_key, 1 / texel_size(setting)
    return (
        (x - z * (light.x / light.z) - setting.centre.x) * scale + TEXELS / 2,
        (y - z * (light.y / light.z) - setting.centre.y) * scale + TEXELS / 2,
        z * scale,
    )


@raster_kernel
def cast_shadows(
    settings: Array, instances: Array, vertices: Array, triangles: Array, points: Array, heights: Array, stamps: tuple
) -> None:
    """Draws the solid instances into `heights`. `stamps` is the cells of the last picture, and zeros for this one's."""
    setting, (before, cells) = local_copy(settings[0]), stamps
    for cell in range(CELLS * CELLS):
        for line in range(CELL if before[cell] else 0):
            store(heights, (cell // CELLS * CELL + line) * TEXELS + cell % CELLS * CELL, spread(0))
    for index in range(len(instances)):
        instance = local_copy(instances[index])
        part = instance.part
        if part.style != SOLID_STYLE:
            continue
        left, right, top, bottom = TEXELS * 1.0, 0.0, TEXELS * 1.0, 0.0
        for number in range(part.vertex_count):
            x, y, z = applied(instance.transform, vector(vertices[part.first_vertex + number].position))
            column, row, height = on_map(setting, x, y, z)
            point = points[number].seen
            point.x, point.y, point.z = column, row, height
            left, right, top, bottom = min(left, column), max(right, column), min(top, row), max(bottom, row)
        for cell_row in range(_cell(top - _MARGIN), _cell(bottom + _MARGIN) + 1):
            for cell_column in range(_cell(left - _MARGIN), _cell(right + _MARGIN) + 1):
                cells[cell_row * CELLS + cell_column] += instance.stamp
        for number in range(part.first_triangle, part.first_triangle + part.triangle_count):
            triangle = triangles[number]
            _raise(heights, points[triangle.a].seen, points[triangle.b].seen, points[triangle.c].seen)


@inlined
def _cell(texel: float) -> int:
    return index_within(texel / CELL, CELLS - 1)


@inlined
def _raise(heights: Array, a: Record, b: Record, c: Record) -> None:
    """Raises the map to a triangle, if it faces the light. Texels are sampled at whole coordinates."""
    area = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y)
    if not area > 0:
        return
    first_row, last_row = _texel(min(a.y, b.y, c.y) + 0.999), _texel(max(a.y, b.y, c.y) + 0.0)
    for column in range(_texel(min(a.x, b.x, c.x) + 0.999) & -WIDTH, _texel(max(a.x, b.x, c.x) + 0.0) + 1, WIDTH):
        x, y = lane_numbers() + column - a.x, first_row - a.y
        share_b = (x * (c.y - a.y) - y * (c.x - a.x)) / area
        share_c = (y * (b.x - a.x) - x * (b.y - a.y)) / area
        step_b, step_c, base, rise_b, rise_c = (a.x - c.x) / area, (b.x - a.x) / area, a.z, b.z - a.z, c.z - a.z
        for place in range(first_row * TEXELS + column, (last_row + 1) * TEXELS, TEXELS):
            inside = at_most(at_most(share_b, share_c), 1 - share_b - share_c) > -1e-4
            height = where(inside, base + share_b * rise_b + share_c * rise_c, 0)
            store(heights, place, at_least(height, load(heights, place)))
            share_b += step_b
            share_c += step_c


@inlined
def _texel(coordinate: float) -> int:
    return index_within(coordinate, TEXELS - 1)


@inlined
def darkness(shadows: Shadows, column: float, row: float, height: float, radius: int) -> float:
    """How far a point is in shadow, from 0 to 1, under a tent filter with a radius of 2 or 4 texels."""
    if not (_MARGIN < column < TEXELS - _MARGIN and _MARGIN < row < TEXELS - _MARGIN):
        return 0.0
    (heights, cells, looked), cell = shadows, int(row) // CELL * CELLS + int(column) // CELL
    looked[cell] = True
    if not cells[cell]:
        return 0.0
    covered = lane_numbers() * 0
    for down in range(0, 2 * radius, 4):
        top = int(row) + 1 - radius + down
        for across in range(0, 2 * radius, 4):
            left = int(column) + 1 - radius + across
            weights = (radius - magnitude(square_columns() + left - column)) * (
                radius - magnitude(square_rows() + top - row)
            )
            covered += weights * saturate((load_square(heights, top * TEXELS + left, TEXELS) - height) * 0.5 - 0.25)
    return total(covered) * (1 / (radius * radius * radius * radius))
