"""Which of a tile's samples a face covers, and is in front at.

A tile is made of squares of four by four pixels, one pixel to a lane. Each pixel has four samples of depth and colour,
which smooth the edges. A square that no face touches has just the floor.

Faces are never cut at the near plane. Their edge functions come from homogeneous coordinates, which hold behind the
eye too (Olano and Greer, 1997), and the near plane is one more comparison. Depth is kept as nearness, 1 / depth.
"""

from math import inf

import numpy as np

from ..maths.vector import Vector, add, cross, dot, scale
from .floor import floor_nearness
from .geometry import DECAL, GHOST_COLOUR, GHOST_DEPTH, SAMPLE_X, SAMPLE_Y, SCENERY, vector
from .lanes import (
    WIDTH,
    Lanes,
    as_bits,
    at_least,
    at_most,
    constant,
    inlined,
    load,
    lowest_bit,
    magnitude,
    square_columns,
    square_rows,
    store,
    where,
)
from .records import ACROSS, SAMPLES, SQUARE, TILE_HEIGHT, TILE_WIDTH, Record

# A ghost's depth is stored a hair too near. Its colour then goes only where that mark is found, and not on a solid
# that is in exactly the same place.
_GHOST_MARK = 1 + 2e-5

# By pass, a sample shows if its nearness is between these multiples of the nearness already there.
_FURTHEST = (1.0, 1.0, 0.9988, 1.0, 1 + 1e-5, 1 - 2.4e-5, 0.0)
_DECAL_NEAREST, _GHOST_NEAREST = 1.0012, 1 - 1.6e-5

# The samples lie in two pairs, each on opposite sides of this point of their pixel.
_MIDDLE_X, _MIDDLE_Y = sum(SAMPLE_X) / SAMPLES, sum(SAMPLE_Y) / SAMPLES
_FIRST, _SECOND = ((np.float32(SAMPLE_X[n] - _MIDDLE_X), np.float32(SAMPLE_Y[n] - _MIDDLE_Y)) for n in (0, 1))
_OUTWEIGHS = 1e25  # any edge function

# The middles of a patch's four by four squares, and of a tile's eight by two patches, in pixels.
_square_x, _square_y = constant(n % 4 * 4 + 1.5 for n in range(WIDTH)), constant(n // 4 * 4 + 1.5 for n in range(WIDTH))
_patch_x, _patch_y = constant(n % 8 * 16 + 7.5 for n in range(WIDTH)), constant(n // 8 * 16 + 7.5 for n in range(WIDTH))


@inlined
def set_up(shape: Record, face: Record, tile: Record) -> None:
    a, b, c = vector(face.a), vector(face.b), vector(face.c)
    opposite_a, opposite_b, opposite_c = cross(b, c), cross(c, a), cross(a, b)
    volume, x, y = dot(a, opposite_a), tile.left + (0.5 + _MIDDLE_X), tile.top + (0.5 + _MIDDLE_Y)
    side = 1.0 if volume > 0 else -1.0
    _set_plane(shape.a, scale(opposite_a, side), x, y)
    _set_plane(shape.b, scale(opposite_b, side), x, y)
    _set_plane(shape.c, scale(opposite_c, side), x, y)
    _set_plane(shape.nearness, scale(add(add(opposite_a, opposite_b), opposite_c), 1 / volume), x, y)


@inlined
def _set_plane(plane: Record, exact: Vector, x: float, y: float) -> None:
    """It is counted from the tile's first pixel, at (x, y), so float32 will do."""
    across, down = np.float32(exact[0]), np.float32(exact[1])
    plane.across, plane.down, plane.start = across, down, exact[2] + exact[0] * x + exact[1] * y
    plane.first, plane.second = across * _FIRST[0] + down * _FIRST[1], across * _SECOND[0] + down * _SECOND[1]


@inlined
def value_at(plane: Record, x: Lanes, y: Lanes) -> Lanes:
    return plane.across * x + plane.start + plane.down * y


@inlined
def pixels_of(square: int) -> tuple[Lanes, Lanes]:
    """Their columns and rows in the tile."""
    return square_columns() + square % ACROSS * 4, square_rows() + square // ACROSS * 4


@inlined
def _slack(plane: Record) -> Lanes:
    """The most that a function can change in a pixel's step across and one down."""
    return magnitude(plane.across) + magnitude(plane.down)


@inlined
def _most(shape: Record, x: Lanes, y: Lanes, reach: float) -> Lanes:
    """Positive if a shape may come within `reach` pixels of (x, y); for a negative one, if it covers all that."""
    a, b = value_at(shape.a, x, y) + _slack(shape.a) * reach, value_at(shape.b, x, y) + _slack(shape.b) * reach
    return at_most(at_most(a, b), value_at(shape.c, x, y) + _slack(shape.c) * reach)


@inlined
def queue_squares(tile: Record, number: int, box: tuple, count: int) -> int:
    """Adds the squares that a shape may cover to the `count` in the tile's queue, and returns the new count.

    It tries a patch of four by four squares at once. If the shape's box has several patches, it first tries those.
    """
    shape, patches = tile.shapes[number], 1
    left, top = max(box[0] - tile.left, 0) >> 2, max(box[2] - tile.top, 0) >> 2
    across = (min(box[1] - tile.left, TILE_WIDTH - 1) >> 2) - left  # from the first square to the last
    down = (min(box[3] - tile.top, TILE_HEIGHT - 1) >> 2) - top
    if (across | down) > 3:
        patches = as_bits(_most(shape, _patch_x() + 4 * left, _patch_y() + 4 * top, 7.9) > 0)
        patches &= ((2 << (across >> 2)) - 1) * (0x101 if down > 3 else 1)
    while patches:
        column, row = 4 * (lowest_bit(patches) & 7), 4 * (lowest_bit(patches) >> 3)
        patches &= patches - 1
        x, y = _square_x() + 4 * (left + column), _square_y() + 4 * (top + row)
        squares, inner = as_bits(_most(shape, x, y, 1.9) > 0), as_bits(_most(shape, x, y, -1.9) > 0)
        squares &= ((2 << min(across - column, 3)) - 1) * 0x1111 & (16 << 4 * min(down - row, 3)) - 1  # in the box
        while squares:
            which, fragment = lowest_bit(squares), tile.queue[np.uint32(count)]
            fragment.square = (top + row + (which >> 2)) * ACROSS + left + column + (which & 3)
            fragment.shape, fragment.inner = number, inner >> which & 1
            squares &= squares - 1
            count += 1
    return count


@inlined
def test_samples(tile: Record, view: Record, stage: int, count: int) -> int:
    """Keeps those of the queue's first `count` fragments that show, with their samples, and returns how many."""
    kept, furthest, mark = 0, _FURTHEST[stage], _GHOST_MARK if stage == GHOST_DEPTH else 1.0
    nearest = _DECAL_NEAREST if stage == DECAL else _GHOST_NEAREST if stage == GHOST_COLOUR else _OUTWEIGHS
    for index in range(count):
        number, square = tile.queue[index].shape, tile.queue[index].square
        shape, (x, y), start, samples = tile.shapes[number], pixels_of(square), square * SQUARE, 0
        if not tile.touched[square]:
            _touch(tile, view, square, y + (tile.top + 0.5), stage > SCENERY)
        middle = value_at(shape.nearness, x, y)
        clear = _OUTWEIGHS / view.near - middle * _OUTWEIGHS  # of the near plane
        if stage <= SCENERY and tile.queue[index].inner:
            middle = where(clear > 0, middle, -inf)
            for sample in range(SAMPLES):
                place, nearness = start + sample * WIDTH, _at_sample(shape.nearness, middle, sample)
                samples |= as_bits(nearness > load(tile.nearness, place)) << sample * WIDTH
                store(tile.nearness, place, at_least(nearness, load(tile.nearness, place)))
        else:
            edges = at_most(value_at(shape.a, x, y), clear), value_at(shape.b, x, y), value_at(shape.c, x, y)
            if stage <= SCENERY or stage == GHOST_DEPTH:
                for sample in range(SAMPLES):
                    place, nearness = start + sample * WIDTH, _at_sample(shape.nearness, middle, sample)
                    there = load(tile.nearness, place)
                    shows = at_most(_inside(shape, edges, sample), nearness - there * furthest) > 0
                    samples |= as_bits(shows) << sample * WIDTH
                    store(tile.nearness, place, where(shows, nearness * mark, there))
            else:
                for sample in range(SAMPLES):
                    there, nearness = (
                        load(tile.nearness, start + sample * WIDTH),
                        _at_sample(shape.nearness, middle, sample),
                    )
                    between = at_most(there * nearest - nearness, nearness - there * furthest)
                    samples |= as_bits(at_most(_inside(shape, edges, sample), between) > 0) << sample * WIDTH
        fragment = tile.queue[np.uint32(kept)]
        fragment.shape, fragment.square, fragment.samples = number, square, samples
        kept += samples != 0
    return kept


@inlined
def _inside(shape: Record, edges: tuple, sample: int) -> Lanes:
    """The least of all that must be positive. Without AVX-512, masks are slow to combine."""
    first, second = _at_sample(shape.a, edges[0], sample), _at_sample(shape.b, edges[1], sample)
    return at_most(at_most(first, second), _at_sample(shape.c, edges[2], sample))


@inlined
def _at_sample(plane: Record, middle: Lanes, sample: int) -> Lanes:
    shift = plane.first if sample == 0 or sample == 3 else plane.second
    return middle + shift if sample < 2 else middle - shift


@inlined
def _touch(tile: Record, view: Record, square: int, row: Lanes, floored: bool) -> None:
    """Gives a square of floor all its samples. The floor's colour is there only once it is `floored`."""
    tile.touched[square] = True
    for sample in range(SAMPLES):
        place = square * SQUARE + sample * WIDTH
        store(tile.nearness, place, floor_nearness(view, row + SAMPLE_Y[sample]))
        if floored:
            store(tile.colours, place, load(tile.colours, square * SQUARE))
