"""From faces to pixels, a tile at a time, so that the samples never leave the processor's cache.

A tile is made of squares of four by four pixels, one pixel to a lane. Each pixel has four samples of depth and colour,
which smooth the edges, but a face is shaded only once a pixel. A square that no face touches has just the floor.

Faces are never cut at the near plane. Their edge functions come from homogeneous coordinates, which hold behind the
eye too (Olano and Greer, 1997), and the near plane is one more comparison. Depth is kept as nearness, 1 / depth.
"""

import numpy as np

from ..maths.vector import Array, Vector, add, cross, dot, scale
from .floor import Triple, floor_colour, floor_darkness, floor_nearness
from .geometry import DECAL, GHOST_COLOUR, GHOST_DEPTH, SCENERY, SOLID, vector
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
    local_copy,
    lowest_bit,
    mix_packed,
    pack,
    raster_kernel,
    spread,
    square_columns,
    square_rows,
    store,
    store_square,
    take_ticket,
    where,
)
from .records import Record
from .shading import across_square, corner_shares, lit, normal_matrix, paint, surface

TILE_WIDTH, TILE_HEIGHT = 128, 32
_ACROSS, _DOWN = TILE_WIDTH // 4, TILE_HEIGHT // 4
_SAMPLES = 4
_SQUARE = _SAMPLES * WIDTH  # values in one square's samples
_SLACK = 10  # pixels' worth of depth
_UNPAINTED = -1.0  # no packed colour, read as a float, is negative

# A rotated grid, from the pixel's centre. The odd last digits keep samples off edges, so no rule for ties is needed.
_SAMPLE_X = (-0.12513, 0.37487, -0.37513, 0.12487)
_SAMPLE_Y = (-0.37471, -0.12471, 0.12529, 0.37529)

# A ghost's depth is stored a hair too near. Its colour then goes only where that mark is found, and not on a solid
# that is in exactly the same place.
_GHOST_MARK = 1 + 2e-5

# By pass, a sample shows if its nearness is between these multiples of the nearness already there.
_FURTHEST = (1.0, 1.0, 0.9988, 1.0, 1 + 1e-5, 1 - 2.4e-5, 0.0)
_DECAL_NEAREST, _GHOST_NEAREST = 1.0012, 1 - 1.6e-5

TILE = np.dtype(
    [
        ("nearness", np.float32, _ACROSS * _DOWN * _SQUARE),
        ("colours", np.uint32, _ACROSS * _DOWN * _SQUARE),
        ("shadows", np.float32, (_ACROSS + 1) * (_DOWN + 1)),  # on the floor, at the corners of the squares
        ("touched", np.uint8, _ACROSS * _DOWN),
        ("left", np.int64),
        ("top", np.int64),
    ]
)


@raster_kernel
def draw_bands(
    pixels: Array,
    frame: tuple[Array, Array, Array, Array],
    shadows: tuple[Array, Array],
    found: tuple[Array, Array],
    scratch: tuple[Array, Array],
    tickets: Array,
) -> None:
    """Draws bands of tiles until none is left. Threads share `tickets`, and each has its own `scratch`."""
    views, settings, instances, vertices = frame
    faces, bounds = found
    tile, in_band = scratch[0][0], scratch[1]
    world = local_copy(views[0]), local_copy(settings[0]), shadows
    height, width = pixels.shape
    while True:
        top = take_ticket(tickets, 0) * TILE_HEIGHT
        if top >= height:
            return
        count = opaque = 0
        for index in range(len(faces)):
            if bounds[index].top < top + TILE_HEIGHT and bounds[index].bottom >= top:
                in_band[count] = index
                count += 1
                opaque += faces[index].stage <= SCENERY
        for left in range(0, width, TILE_WIDTH):
            _begin(tile, left, top)
            for entry in range(count + 1):
                if entry == opaque:  # the floor goes only where it shows, and under all that is translucent
                    _lay_floor(tile, world)
                if entry == count:
                    break
                box = bounds[in_band[entry]]
                if box.left < left + TILE_WIDTH and box.right >= left:
                    face = faces[in_band[entry]]
                    corners = vertices[face.vertices.a], vertices[face.vertices.b], vertices[face.vertices.c]
                    _draw_face(tile, world, face, box, instances[face.instance], corners)
            _resolve(tile, pixels)


@inlined
def _begin(tile: Record, left: int, top: int) -> None:
    tile.left, tile.top = left, top
    for square in range(_ACROSS * _DOWN):
        tile.touched[square] = False
        store(tile.colours, square * _SQUARE, spread(_UNPAINTED))


@inlined
def _lay_floor(tile: Record, world: tuple) -> None:
    view, setting, (heights, used) = world
    dark, colours, left, top = tile.shadows, tile.colours, tile.left, tile.top
    for down in range(_DOWN + 1):
        for across in range(_ACROSS + 1):
            column, row = left + 4 * across, top + 4 * down
            dark[down * (_ACROSS + 1) + across] = floor_darkness(view, setting, heights, used, column, row)
    for down in range(_DOWN):
        for across in range(_ACROSS):
            above, square = down * (_ACROSS + 1) + across, down * _ACROSS + across
            below, start, touched = above + _ACROSS + 1, square * _SQUARE, tile.touched[square]
            if touched and not anywhere(
                (load(colours, start) < 0)
                | (load(colours, start + WIDTH) < 0)
                | (load(colours, start + 2 * WIDTH) < 0)
                | (load(colours, start + 3 * WIDTH) < 0)
            ):
                continue
            shadow = across_square((dark[above], dark[above + 1], dark[below], dark[below + 1]), 0.125, 0.25)
            colour = floor_colour(view, setting, left + 4 * across, top + 4 * down, shadow)
            for place in range(start, start + (_SQUARE if touched else WIDTH), WIDTH):
                store(colours, place, where(load(colours, place) < 0, colour, load(colours, place)))


@inlined
def _touch(tile: Record, view: Record, square: int, row: Lanes) -> None:
    """Gives a square of floor all its samples."""
    tile.touched[square] = True
    colour = load(tile.colours, square * _SQUARE)
    for sample in range(_SAMPLES):
        place = square * _SQUARE + sample * WIDTH
        store(tile.colours, place, colour)
        store(tile.nearness, place, floor_nearness(view, row + _SAMPLE_Y[sample]))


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
    return plane[0] * np.float32(_SAMPLE_X[sample]) + plane[1] * np.float32(_SAMPLE_Y[sample])  # type: ignore[return-value]


@inlined
def _inside(planes: tuple, edges: Triple, sample: int) -> Mask:
    return (
        (edges[0] > -_shift(planes[0], sample))
        & (edges[1] > -_shift(planes[1], sample))
        & (edges[2] > -_shift(planes[2], sample))
    )


@inlined
def _in_front(tile: Record, place: int, nearness: Lanes, stage: int, near_plane: float) -> Mask:
    there = load(tile.nearness, place)
    shows = (nearness > there * _FURTHEST[stage]) & (nearness < near_plane)
    if stage in (DECAL, GHOST_COLOUR):
        shows &= nearness < there * (_DECAL_NEAREST if stage == DECAL else _GHOST_NEAREST)
    return shows


@inlined
def _reaches(plane: Vector, x: Lanes, y: Lanes) -> Mask:
    """Whether a function may be positive anywhere in the squares whose middles are at (x, y)."""
    return _at(plane, x, y) > (abs(plane[0]) + abs(plane[1])) * np.float32(-1.9)


@inlined
def _draw_face(tile: Record, world: tuple, face: Record, box: Record, instance: Record, corners: tuple) -> None:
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

    last_across, last_down = min(box.right - left, TILE_WIDTH - 1) >> 2, min(box.bottom - top, TILE_HEIGHT - 1) >> 2
    for first_down in range(max(box.top - top, 0) >> 2, last_down + 1, 4):
        for first_across in range(max(box.left - left, 0) >> 2, last_across + 1, 4):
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
    square, column, row = down * _ACROSS + across, x + (origin[0] + 0.5), y + (origin[1] + 0.5)
    if not tile.touched[square]:
        _touch(tile, view, square, row)
    start, limit = square * _SQUARE, 1 / view.near
    shows = (
        _inside(planes, edges, 0) & _in_front(tile, start, nearness + _shift(slope, 0), stage, limit),
        _inside(planes, edges, 1) & _in_front(tile, start + WIDTH, nearness + _shift(slope, 1), stage, limit),
        _inside(planes, edges, 2) & _in_front(tile, start + 2 * WIDTH, nearness + _shift(slope, 2), stage, limit),
        _inside(planes, edges, 3) & _in_front(tile, start + 3 * WIDTH, nearness + _shift(slope, 3), stage, limit),
    )
    if not anywhere(shows[0] | shows[1] | shows[2] | shows[3]):
        return
    if stage <= SCENERY or stage == GHOST_DEPTH:
        stored = nearness * (_GHOST_MARK if stage == GHOST_DEPTH else 1.0)
        for sample in range(_SAMPLES):
            place = start + sample * WIDTH
            here = where(shows[sample], stored + _shift(slope, sample), load(tile.nearness, place))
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
            store(tile.colours, place, where(shows[sample], packed, load(tile.colours, place)))
    else:
        for sample in range(_SAMPLES):
            place = start + sample * WIDTH
            behind = load(tile.colours, place)
            store(tile.colours, place, where(shows[sample], mix_packed(behind, packed, opacity), behind))


@inlined
def _resolve(tile: Record, pixels: Array) -> None:
    """Averages each pixel's samples into the picture."""
    height, width = pixels.shape
    for top in range(tile.top, min(tile.top + TILE_HEIGHT, height), 4):
        for left in range(tile.left, min(tile.left + TILE_WIDTH, width), 4):
            square = ((top - tile.top) >> 2) * _ACROSS + ((left - tile.left) >> 2)
            colours, start = tile.colours, square * _SQUARE
            colour = load(colours, start)
            if tile.touched[square]:
                upper = mix_packed(colour, load(colours, start + WIDTH), 0.5)
                lower = mix_packed(load(colours, start + 2 * WIDTH), load(colours, start + 3 * WIDTH), 0.5)
                colour = mix_packed(upper, lower, 0.5)
            if left + 4 <= width and top + 4 <= height:
                store_square(pixels, top * width + left, width, colour)
            else:
                store(colours, start, colour)
                for row in range(min(4, height - top)):
                    for column in range(min(4, width - left)):
                        pixels[top + row, left + column] = colours[start + 4 * row + column]
