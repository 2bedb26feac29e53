"""From faces to pixels, a tile at a time, so that the samples never leave the processor's cache.

While the lens stands still, most tiles are as they were in the last picture. Each is kept, with a hash of the faces
over it and a note of where it looked for shadows, and is drawn again only if one of those has changed.
"""

import numpy as np

from ..maths.vector import Array
from .bounds import faces_over
from .faces import draw_batch
from .floor import floor_colour, floor_darkness
from .geometry import SCENERY
from .lanes import (
    WIDTH,
    as_mask,
    inlined,
    load,
    local_copy,
    mean_packed,
    raster_kernel,
    store,
    store_square,
    take_ticket,
    where,
)
from .records import ACROSS, DOWN, SQUARE, TILE_HEIGHT, TILE_WIDTH, Record
from .shading import across_square
from .shadows import CELLS

_STIR = np.uint64(0x9E3779B97F4A7C15)

KEPT = np.dtype(
    [
        ("pixels", np.uint32, TILE_WIDTH * TILE_HEIGHT),
        ("stamp", np.uint64),  # 0 if the tile must be drawn
        ("looked", np.uint8, CELLS * CELLS + (56 - CELLS * CELLS) % 64),  # padded to whole cache lines
    ]
)


def tile_count(width: int, height: int) -> int:
    return -(-width // TILE_WIDTH) * -(-height // TILE_HEIGHT)


@raster_kernel
def draw_tiles(
    pixels: Array, frame: tuple, shadows: tuple, found: tuple, kept: Array, scratch: tuple, tickets: Array
) -> None:
    """Draws tiles until none is left. Threads share `tickets`, and each has its own `scratch`."""
    views, settings, instances, vertices = frame
    heights, cells, changed = shadows
    faces, bounds = found
    tile, listed = scratch[0][0], scratch[1]
    view, setting = local_copy(views[0]), local_copy(settings[0])
    in_a_row = (pixels.shape[1] + TILE_WIDTH - 1) // TILE_WIDTH
    while True:
        number = take_ticket(tickets, 0)
        if number >= len(kept):
            return
        last, left, top = kept[number], number % in_a_row * TILE_WIDTH, number // in_a_row * TILE_HEIGHT
        count = faces_over(bounds, len(faces), (left, left + TILE_WIDTH, top, top + TILE_HEIGHT), listed)
        stamp, opaque = _STIR, 0
        for entry in range(count):
            face = faces[listed[entry]]
            stamp = stamp * _STIR + instances[face.instance].stamp
            opaque += face.stage <= SCENERY
        if stamp != last.stamp or _shadow_moved(last, changed):
            world = view, setting, (heights, cells, last.looked)
            _begin(tile, last, stamp, (left, top), pixels.shape)
            entry = 0
            while True:
                if entry == opaque:  # the floor goes only where it shows, and under all that is translucent
                    _lay_floor(tile, world)
                if entry == count:
                    break
                entry = draw_batch(tile, world, (instances, vertices), found, listed, entry, count)
            _resolve(tile, last.pixels)
        _copy_out(last.pixels, pixels, left, top)


@inlined
def _shadow_moved(last: Record, changed: Array) -> bool:
    looked, moved = last.looked, False
    for cell in range(CELLS * CELLS):
        moved |= (looked[cell] != 0) & changed[cell]
    return moved


@inlined
def _begin(tile: Record, last: Record, stamp: np.uint64, corner: tuple[int, int], shape: tuple[int, ...]) -> None:
    (tile.left, tile.top), last.stamp = corner, stamp
    tile.across, tile.down = min((shape[1] - tile.left + 3) >> 2, ACROSS), min((shape[0] - tile.top + 3) >> 2, DOWN)
    for cell in range(CELLS * CELLS):
        last.looked[cell] = False
    for square in range(ACROSS * DOWN):
        tile.touched[square], tile.painted[square], tile.lit_for[square].instance = False, 0, -1


@inlined
def _lay_floor(tile: Record, world: tuple) -> None:
    view, setting, shadows = world
    dark, colours, left, top = tile.shadows, tile.colours, tile.left, tile.top
    for down in range(tile.down + 1):
        for across in range(tile.across + 1):
            column, row = left + 4 * across, top + 4 * down
            dark[down * (ACROSS + 1) + across] = floor_darkness(view, setting, shadows, column, row)
    for down in range(tile.down):
        for across in range(tile.across):
            above, square = down * (ACROSS + 1) + across, down * ACROSS + across
            below, start, painted = above + ACROSS + 1, square * SQUARE, tile.painted[square]
            if painted == -1:
                continue
            shadow = across_square((dark[above], dark[above + 1], dark[below], dark[below + 1]), 0.125, 0.25)
            colour = floor_colour(view, setting, left + 4 * across, top + 4 * down, shadow)
            if tile.touched[square]:
                for place in range(0, SQUARE, WIDTH):
                    store(
                        colours, start + place, where(as_mask(painted >> place), load(colours, start + place), colour)
                    )
            else:
                store(colours, start, colour)


@inlined
def _resolve(tile: Record, pixels: Array) -> None:
    """Averages each pixel's samples into the tile's own `pixels`."""
    for down in range(tile.down):
        for across in range(tile.across):
            colours, start = tile.colours, (down * ACROSS + across) * SQUARE
            colour = load(colours, start)
            if tile.touched[down * ACROSS + across]:
                upper = mean_packed(colour, load(colours, start + WIDTH))
                lower = mean_packed(load(colours, start + 2 * WIDTH), load(colours, start + 3 * WIDTH))
                colour = mean_packed(upper, lower)
            store_square(pixels, 4 * (down * TILE_WIDTH + across), TILE_WIDTH, colour)


@inlined
def _copy_out(own: Array, pixels: Array, left: int, top: int) -> None:
    height, width = pixels.shape
    columns = min(TILE_WIDTH, width - left)
    for row in range(min(TILE_HEIGHT, height - top)):
        for column in range(0, columns & -WIDTH, WIDTH):
            store(pixels, (top + row) * width + left + column, load(own, row * TILE_WIDTH + column))
        for column in range(columns & -WIDTH, columns):
            pixels[top + row, left + column] = own[row * TILE_WIDTH + column]
