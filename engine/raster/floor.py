"""The endless floor and the backdrop, which are a formula and not a mesh."""

from .lanes import (
    Lanes,
    anywhere,
    at_least,
    at_most,
    floor,
    inlined,
    lane_numbers,
    magnitude,
    mix,
    pack,
    root,
    saturate,
    spread,
    square_columns,
    square_rows,
)
from .records import Record
from .shadows import Shadows, floor_shadow, on_map

Triple = tuple[Lanes, Lanes, Lanes]

_TILE = 8  # grid squares along one of the tiles round the mat


@inlined
def ray_through(view: Record, column: Lanes, row: Lanes) -> Triple:
    """Takes numbers or lanes."""
    return (
        view.corner.x + view.across.x * column + view.down.x * row,
        view.corner.y + view.across.y * column + view.down.y * row,
        view.corner.z + view.down.z * row,  # a lens is upright
    )


@inlined
def rgb(colour: Record) -> Triple:
    return spread(colour.r), spread(colour.g), spread(colour.b)


@inlined
def blend(start: Triple, end: Triple, share: Lanes) -> Triple:
    return mix(start[0], end[0], share), mix(start[1], end[1], share), mix(start[2], end[2], share)


@inlined
def floor_nearness(view: Record, row: Lanes) -> Lanes:
    """1 / the floor's depth; next to 0 above the horizon."""
    return at_least((view.corner.z + view.down.z * row) * (-1 / view.eye.z), 1e-12)


@inlined
def _hazed(view: Record, setting: Record, colour: Triple, x: Lanes, y: Lanes, row: Lanes) -> Triple:
    """`colour` faded into the backdrop, by how far (x, y) is from the centre."""
    x, y = x - setting.centre.x, y - setting.centre.y
    clear = saturate(1 - (x * x + y * y) * (1 / (setting.fade * setting.fade)))
    backdrop = blend(rgb(setting.backdrop_top), rgb(setting.backdrop_bottom), row / view.height)
    return blend(backdrop, colour, clear * clear)


@inlined
def floor_darkness(view: Record, setting: Record, shadows: Shadows, column: int, row: int) -> float:
    across, along, up = ray_through(view, column, row)
    depth = -view.eye.z / up
    if not depth > 0:
        return 0.0
    map_column, map_row, _ = on_map(setting, view.eye.x + across * depth, view.eye.y + along * depth, 0.0)
    return floor_shadow(shadows, map_column, map_row)


@inlined
def _lines(place: Lanes, pixel: Lanes, sharpness: Lanes, width: float) -> Lanes:
    """How much of a pixel `pixel` wide is covered by lines at the whole numbers. They fade before they can shimmer."""
    distance = magnitude(place - floor(place + 0.5))
    return saturate(at_least(width / 2 * sharpness + 0.5, 1) - distance * sharpness) * saturate(1.3 - 4 * pixel)


@inlined
def _grid(place: Lanes, pixel: Lanes) -> Lanes:
    """The ink of the lines across one axis, in the grid's squares. Every fourth is bold."""
    sharpness = 1 / pixel
    fine, bold = _lines(place, pixel, sharpness, 0.02), _lines(place * 0.25, pixel * 0.25, sharpness * 4, 0.014)
    return at_least(fine * 0.13, bold * 0.3)


@inlined
def _stripes(place: Lanes, pixel: Lanes) -> Lanes:
    """A square wave from -0.5 to 0.5 with a period of 1, smoothed over a pixel."""
    return saturate((magnitude(place - floor(place) - 0.5) - 0.25) / pixel + 0.5) - 0.5


@inlined
def floor_colour(view: Record, setting: Record, left: int, top: int, shadow: Lanes) -> Lanes:
    """The packed colours of a square of four by four pixels."""
    column, row = square_columns() + (left + 0.5), square_rows() + (top + 0.5)
    ray = ray_through(view, column, row)
    stretch = -1 / at_most(ray[2], -1e-5)
    depth = stretch * magnitude(view.eye.z)
    x, y = view.eye.x + ray[0] * depth, view.eye.y + ray[1] * depth
    # The size of a pixel on the floor, along x and along y.
    wide = depth * (magnitude(view.across.x) + magnitude(view.down.x + ray[0] * stretch * view.down.z))
    long = depth * (magnitude(view.across.y) + magnitude(view.down.y + ray[1] * stretch * view.down.z))

    # How far outside the mat, whose corners are round.
    corner = 1.5 * setting.grid
    beyond_x = magnitude(x - setting.centre.x) - (setting.mat.x - corner)
    beyond_y = magnitude(y - setting.centre.y) - (setting.mat.y - corner)
    near_edge = anywhere(at_least(beyond_x, beyond_y) > 0)
    outside, sharpness, on_mat = spread(-corner), spread(1e9), spread(1)
    if near_edge:
        beyond_x, beyond_y = at_least(beyond_x, 1e-7), at_least(beyond_y, 1e-7)
        distance = root(beyond_x * beyond_x + beyond_y * beyond_y)
        outside, sharpness = distance - corner, distance / (beyond_x * wide + beyond_y * long)
        on_mat = saturate(0.5 - outside * at_least(sharpness, 1 / setting.grid))

    colour = rgb(setting.mat_colour)
    if not near_edge or anywhere(on_mat > 0):
        fine = 1 / setting.grid
        ink = at_least(_grid(x * fine, wide * fine), _grid(y * fine, long * fine))
        if near_edge:  # the grid stops at a ruled border
            border = outside + 0.5 * setting.grid
            rule = saturate((0.045 * setting.grid - magnitude(border)) * sharpness + 0.5)
            ink = at_least(ink * saturate(0.5 - border * sharpness), rule * 0.7)
        colour = blend(colour, rgb(setting.line_colour), ink)
    if near_edge and anywhere(on_mat < 1):
        pair = 0.5 / (_TILE * setting.grid)
        chequer = 0.5 + 2 * _stripes(x * pair, wide * pair) * _stripes(y * pair, long * pair)
        tiles = blend(rgb(setting.tile_colour), rgb(setting.other_tile_colour), chequer)
        colour = blend(_hazed(view, setting, tiles, x, y, row), colour, on_mat)
        lip = saturate(1 - outside * (2.2 / setting.grid))
        shadow = at_least(shadow, lip * lip * (1 - on_mat) * 0.8)

    # The corners of the picture darken, and a faint dither hides the steps in the gradients.
    across, down = column * (1 / view.width) - 0.5, row * (1 / view.height) - 0.5
    off_centre = across * across + down * down
    scatter = lane_numbers() * 0.618
    dither = (scatter - floor(scatter)) * (1 / 256)
    shadow = shadow + (1 - shadow) * off_centre * (0.25 + 0.9 * off_centre)
    red, green, blue = blend((spread(1), spread(1), spread(1)), rgb(setting.shade), shadow)
    return pack(colour[0] * red + dither, colour[1] * green + dither, colour[2] * blue + dither)
