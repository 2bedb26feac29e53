"""Cast shadows.

The key light's rays are parallel, so each is named by the point where it meets the floor. The shadow map holds,
for each ray, the height of the highest thing on it. A level surface has one height, so it never shadows itself.
"""

from math import inf
from typing import Any

import numpy as np

from ..maths.vector import Array
from .geometry import SOLID_STYLE, applied, index_within, vector
from .lanes import (
    WIDTH,
    Lanes,
    at_least,
    at_most,
    floor,
    inlined,
    lane,
    lane_numbers,
    load,
    load_fours,
    local_copy,
    magnitude,
    raster_kernel,
    saturate,
    shuffle,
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

_corners = shuffle(corner for corner in (0, 3, 12, 15) for _ in range(4))
_neighbours, _other_pairs = (shuffle(number ^ bit for number in range(WIDTH)) for bit in (1, 2))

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
def _look_at(looked: Array, column: int, row: int) -> int:
    """Notes that a tile depends on a texel's cell, and returns that cell."""
    cell = np.uint32(row // CELL * CELLS + column // CELL)
    looked[cell] = True
    return cell  # type: ignore[return-value]


@inlined
def _covered(tops: Lanes, height: Lanes) -> Lanes:
    return saturate(tops * 0.5 - (height * 0.5 + 0.25))


@inlined
def floor_shadow(shadows: Shadows, column: float, row: float) -> float:
    """How far a point of the floor is in shadow, from 0 to 1, under a tent filter with a radius of 4 texels."""
    if not (_MARGIN < column < TEXELS - _MARGIN and _MARGIN < row < TEXELS - _MARGIN):
        return 0.0
    (heights, cells, looked), left, top = shadows, int(column), int(row)
    if not cells[_look_at(looked, left, top)]:
        return 0.0
    first, covered = (top - 3) * TEXELS + left - 3, spread(0)
    rows = first, first + TEXELS, first + 2 * TEXELS, first + 3 * TEXELS
    x, y = square_columns() + (left - 3 - column), square_rows() + (top - 3 - row)
    for down in (0, 4):
        for across in (0, 4):
            weights = (4 - magnitude(x + across)) * (4 - magnitude(y + down))
            covered += weights * _covered(load_fours(heights, rows, down * TEXELS + across), spread(0))
    return total(covered) * (1 / 256)


@inlined
def _first_texel(looked: Array, column: Lanes, row: Lanes, corner: int) -> int:
    """Of the four by four that are filtered for a corner."""
    left, top = int(lane(column, 4 * corner)), int(lane(row, 4 * corner))
    _look_at(looked, left, top)
    return (top - 1) * TEXELS + left - 1


@inlined
def corner_shadows(shadows: Shadows, column: Lanes, row: Lanes, height: Lanes) -> tuple[float, float, float, float]:
    """The same for the corner pixels of a square on a solid, with a radius of 2. Each corner gets four lanes."""
    heights, _, looked = shadows
    column, row = _corners(column), _corners(row)
    off_centre = at_least(magnitude(column - TEXELS / 2), magnitude(row - TEXELS / 2))
    height = where(off_centre < TEXELS / 2 - _MARGIN, _corners(height), inf)
    column, row = at_most(at_least(column, 2), TEXELS - 3), at_most(at_least(row, 2), TEXELS - 3)
    firsts = (
        _first_texel(looked, column, row, 0),
        _first_texel(looked, column, row, 1),
        _first_texel(looked, column, row, 2),
        _first_texel(looked, column, row, 3),
    )
    below, covered = row - floor(row), spread(0)
    for down in range(4):
        weight = down + 1 - below if down < 2 else 3 - down + below
        covered += weight * _covered(load_fours(heights, firsts, down * TEXELS), height)
    covered *= (2 - magnitude(square_columns() - 1 - (column - floor(column)))) * (1 / 16)
    covered += _neighbours(covered)
    covered += _other_pairs(covered)
    return lane(covered, 0), lane(covered, 4), lane(covered, 8), lane(covered, 12)
