"""Drawing one face on a tile's samples.

A tile is made of squares of four by four pixels, one pixel to a lane. Each pixel has four samples of depth and colour,
which smooth the edges, but a face is shaded only once a pixel. A square that no face touches has just the floor.

Faces are never cut at the near plane. Their edge functions come from homogeneous coordinates, which hold behind the
eye too (Olano and Greer, 1997), and the near plane is one more comparison. Depth is kept as nearness, 1 / depth.
"""

import numpy as np

from ..maths.vector import Vector, add, cross, dot, scale
from .floor import floor_nearness
from .geometry import DECAL, GHOST_COLOUR, GHOST_DEPTH, SAMPLE_X, SAMPLE_Y, SCENERY, SOLID, vector
from .lanes import (
    WIDTH,
    Lanes,
    Mask,
    anywhere,
    as_bits,
    at_least,
    at_most,
    inlined,
    load,
    lowest_bit,
    mix_packed,
    pack,
    spread,
    square_columns,
    square_rows,
    store,
    where,
)
from .records import Record
from .shading import corner_shares, lit, normal_matrix, paint, surface

TILE_WIDTH, TILE_HEIGHT = 128, 32
ACROSS, DOWN = TILE_WIDTH // 4, TILE_HEIGHT // 4
_SAMPLES = 4
SQUARE = _SAMPLES * WIDTH  # values in one square's samples
_UNPAINTED = -1.0  # no packed colour, read as a float, is negative
_SLACK = 10  # pixels' worth of depth

# A ghost's depth is stored a hair too near. Its colour then goes only where that mark is found, and not on a solid
# that is in exactly the same place.
_GHOST_MARK = 1 + 2e-5

# By pass, a sample shows if its nearness is between these multiples of the nearness already there.
_FURTHEST = (1.0, 1.0, 0.9988, 1.0, 1 + 1e-5, 1 - 2.4e-5, 0.0)
_DECAL_NEAREST, _GHOST_NEAREST = 1.0012, 1 - 1.6e-5

TILE = np.dtype(
    [
        ("nearness", np.float32, ACROSS * DOWN * SQUARE),
        ("colours", np.uint32, ACROSS * DOWN * SQUARE),
        ("shadows", np.float32, (ACROSS + 1) * (DOWN + 1)),  # on the floor, at the corners of the squares
        ("touched", np.uint8, ACROSS * DOWN),
        ("left", np.int64),
        ("top", np.int64),
    ]
)


@inlined
def _touch(tile: Record, view: Record, square: int, row: Lanes, floored: bool) -> None:
    """Gives a square of floor all its samples. The floor's colour is there only once it is `floored`."""
    tile.touched[square] = True
    colour = load(tile.colours, square * SQUARE) if floored else spread(_UNPAINTED)
    for sample in range(_SAMPLES):
        place = square * SQUARE + sample * WIDTH
        store(tile.colours, place, colour)
        store(tile.nearness, place, floor_nearness(view, row + SAMPLE_Y[sample]))


@inlined
def _in_tile(plane: Vector, tile: Record) -> Vector:
    """A function a * column + b * row + c, counted from the centre of the tile's first pixel, so float32 will do."""
    a, b, c = plane
    return np.float32(a), np.float32(b), np.float32(c + a * (tile.left + 0.5) + b * (tile.top + 0.5))  # type: ignore[return-value]


@inlined
def _at(plane: Vector, x: Lanes, y: Lanes) -> Lanes:
    return plane[0] * x + (plane[1] * y + plane[2])


@inlined
def _shift(plane: Vector, sample: int) -> float:
    """How much greater a function is at a sample than at its pixel's centre."""
    return plane[0] * np.float32(SAMPLE_X[sample]) + plane[1] * np.float32(SAMPLE_Y[sample])  # type: ignore[return-value]


@inlined
def _margin(shape: tuple, values: tuple, there: Lanes, stage: int, sample: int) -> Lanes:
    """Positive where a sample shows: the least of all that must be. Without AVX-512, masks are slow to combine."""
    (planes, slope, _), (edges, nearness, clear) = shape, values
    nearness += _shift(slope, sample)
    inside = at_most(edges[0] + _shift(planes[0], sample), edges[1] + _shift(planes[1], sample))
    inside = at_most(inside, at_most(edges[2] + _shift(planes[2], sample), clear))
    margin = at_most(inside, nearness - there * _FURTHEST[stage])
    if stage in (DECAL, GHOST_COLOUR):
        margin = at_most(margin, there * (_DECAL_NEAREST if stage == DECAL else _GHOST_NEAREST) - nearness)
    return margin


@inlined
def _reaches(plane: Vector, x: Lanes, y: Lanes) -> Mask:
    """Whether a function may be positive anywhere in the squares whose middles are at (x, y)."""
    return _at(plane, x, y) > (abs(plane[0]) + abs(plane[1])) * np.float32(-1.9)


@inlined
def draw_face(tile: Record, world: tuple, face: Record, box: tuple, instance: Record, corners: tuple) -> None:
    """Finds the squares that a face may cover, sixteen at a time, and draws it on each."""
    view, left, top = world[0], tile.left, tile.top
    a, b, c = vector(face.a), vector(face.b), vector(face.c)
    volume = dot(a, cross(b, c))
    side = 1.0 if volume > 0 else -1.0
    exact = scale(cross(b, c), side), scale(cross(c, a), side), scale(cross(a, b), side)
    planes = _in_tile(exact[0], tile), _in_tile(exact[1], tile), _in_tile(exact[2], tile)
    slope = _in_tile(scale(add(add(exact[0], exact[1]), exact[2]), side / volume), tile)
    # A square's corners may lie off the face, on its plane. Seen edge on, that plane runs far away: rein them in.
    slack = _SLACK * (abs(view.across.x) + abs(view.across.y))
    shape = planes, slope, (min(a[2], b[2], c[2]) * (1 - slack), max(a[2], b[2], c[2]) * (1 + slack))
    look = face.stage, instance, corners, normal_matrix(instance.transform)

    last_across, last_down = min(box[1] - left, TILE_WIDTH - 1) >> 2, min(box[3] - top, TILE_HEIGHT - 1) >> 2
    for first_down in range(max(box[2] - top, 0) >> 2, last_down + 1, 4):
        for first_across in range(max(box[0] - left, 0) >> 2, last_across + 1, 4):
            across, down = square_columns() + first_across, square_rows() + first_down
            x, y = across * 4 + 1.5, down * 4 + 1.5
            in_box = (across < last_across + 1) & (down < last_down + 1)
            squares = as_bits(
                in_box & _reaches(planes[0], x, y) & _reaches(planes[1], x, y) & _reaches(planes[2], x, y)
            )
            while squares:
                which = lowest_bit(squares)
                squares &= squares - 1
                _draw_square(
                    tile, world, shape, look, (left, top), first_across + (which & 3), first_down + (which >> 2)
                )


@inlined
def _draw_square(tile: Record, world: tuple, shape: tuple, look: tuple, origin: tuple, across: int, down: int) -> None:
    view, (planes, slope, depths), (stage, instance, corners, turn) = world[0], shape, look
    x, y = square_columns() + 4 * across, square_rows() + 4 * down
    edges, nearness = (_at(planes[0], x, y), _at(planes[1], x, y), _at(planes[2], x, y)), _at(slope, x, y)
    square, column, row = down * ACROSS + across, x + (origin[0] + 0.5), y + (origin[1] + 0.5)
    if not tile.touched[square]:
        _touch(tile, view, square, row, stage > SCENERY)
    start, values = square * SQUARE, (edges, nearness, 1 / view.near - nearness)
    shows = (
        _margin(shape, values, load(tile.nearness, start), stage, 0),
        _margin(shape, values, load(tile.nearness, start + WIDTH), stage, 1),
        _margin(shape, values, load(tile.nearness, start + 2 * WIDTH), stage, 2),
        _margin(shape, values, load(tile.nearness, start + 3 * WIDTH), stage, 3),
    )
    if not anywhere(at_least(at_least(shows[0], shows[1]), at_least(shows[2], shows[3])) > 0):
        return
    if stage <= SCENERY or stage == GHOST_DEPTH:
        stored = nearness * (_GHOST_MARK if stage == GHOST_DEPTH else 1.0)
        for sample in range(_SAMPLES):
            place = start + sample * WIDTH
            here = where(shows[sample] > 0, stored + _shift(slope, sample), load(tile.nearness, place))
            store(tile.nearness, place, here)
        if stage == GHOST_DEPTH:
            return

    shares = corner_shares(edges)
    colour, opacity = paint(instance, corners, shares)
    if stage in (SOLID, GHOST_COLOUR):
        depth = at_most(at_least(1 / nearness, depths[0]), depths[1])
        colour = lit(world, colour, surface(corners, shares, turn), (column, row, depth), stage == SOLID)
    packed = pack(colour[0], colour[1], colour[2])
    if stage <= SCENERY:
        for sample in range(_SAMPLES):
            place = start + sample * WIDTH
            store(tile.colours, place, where(shows[sample] > 0, packed, load(tile.colours, place)))
    else:
        for sample in range(_SAMPLES):
            place = start + sample * WIDTH
            behind = load(tile.colours, place)
            store(tile.colours, place, where(shows[sample] > 0, mix_packed(behind, packed, opacity), behind))
