"""The colour of a face over a square of four by four pixels."""

from .floor import Triple, blend, ray_through, rgb
from .lanes import (
    Lanes,
    anywhere,
    at_least,
    inlined,
    magnitude,
    mix,
    root,
    saturate,
    spread,
    square_columns,
    square_rows,
)
from .records import Record
from .shadows import Shadows, corner_shadows, on_map, texel_size

Corners = tuple[Record, Record, Record]  # a face's three vertices
Paint = tuple[Triple, Lanes, Lanes]  # a surface's own colour, its opacity and its gloss


@inlined
def _weighted(shares: Triple, a: float, b: float, c: float) -> Lanes:
    return shares[0] * a + shares[1] * b + shares[2] * c


@inlined
def _dot(a: Triple, b: Triple) -> Lanes:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def _unit(v: Triple) -> Triple:
    scale = 1 / root(_dot(v, v))
    return v[0] * scale, v[1] * scale, v[2] * scale


@inlined
def _spread(v: Record) -> Triple:
    return spread(v.x), spread(v.y), spread(v.z)


@inlined
def own_paint(vertex: Record) -> Paint:
    return rgb(vertex.colour), spread(vertex.colour.a), spread(vertex.gloss)


@inlined
def mixed_paint(corners: Corners, weights: Triple) -> Paint:
    a, b, c = corners[0].colour, corners[1].colour, corners[2].colour
    scale = 1 / at_least(weights[0] + weights[1] + weights[2], 1e-30)
    shares = weights[0] * scale, weights[1] * scale, weights[2] * scale
    colour = _weighted(shares, a.r, b.r, c.r), _weighted(shares, a.g, b.g, c.g), _weighted(shares, a.b, b.b, c.b)
    gloss = _weighted(shares, corners[0].gloss, corners[1].gloss, corners[2].gloss)
    return colour, _weighted(shares, a.a, b.a, c.a), gloss


@inlined
def tinted(instance: Record, colour: Triple) -> Triple:
    gain, bias = instance.gain, instance.bias
    return colour[0] * gain.x + bias.x, colour[1] * gain.y + bias.y, colour[2] * gain.z + bias.z


@inlined
def normal_of(instance: Record, corners: Corners, weights: Triple) -> Triple:
    """In the world's axes."""
    a, b, c, turn = corners[0].normal, corners[1].normal, corners[2].normal, instance.turn
    own = _weighted(weights, a.x, b.x, c.x), _weighted(weights, a.y, b.y, c.y), _weighted(weights, a.z, b.z, c.z)
    return _unit((_dot(own, _spread(turn.x)), _dot(own, _spread(turn.y)), _dot(own, _spread(turn.z))))


@inlined
def across_square(corners: tuple[float, float, float, float], first: float, step: float) -> Lanes:
    """Blends values at a square's top left, top right, bottom left and bottom right."""
    across, down = square_columns() * step + first, square_rows() * step + first
    return mix(mix(corners[0], corners[1], across), mix(corners[2], corners[3], across), down)


@inlined
def _shadow(setting: Record, shadows: Shadows, point: Triple, normal: Triple) -> Lanes:
    """Shadows are soft, so they are looked up at the square's corners only."""
    # Lifting the point keeps the uphill side of its own surface out of the filter.
    lift = (0.2 + 2.0 * (magnitude(normal[0]) + magnitude(normal[1]))) * texel_size(setting)
    column, row, height = on_map(
        setting, point[0] + normal[0] * lift, point[1] + normal[1] * lift, point[2] + normal[2] * lift
    )
    return across_square(corner_shadows(shadows, column, row, height), 0.0, 1 / 3)


@inlined
def light_on(world: tuple, normal: Triple, pixel: Triple, shaded: bool) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """What multiplies a surface's red, green and blue, and the shine that a gloss of 1 adds.

    `pixel` is column, row and depth; `shaded` is false if no shadow could show.
    """
    view, setting, shadows = world
    ray, depth = ray_through(view, pixel[0], pixel[1]), pixel[2]
    point = view.eye.x + ray[0] * depth, view.eye.y + ray[1] * depth, view.eye.z + ray[2] * depth
    sight, light = _unit(ray), _spread(setting.towards_key)

    facing_key, facing_eye = _dot(normal, light), _dot(normal, sight)
    sun = saturate(facing_key * 6)
    if shaded and anywhere(sun > 0):
        sun *= 1 - _shadow(setting, shadows, point, normal)
    key = sun * (0.25 + 0.75 * facing_key)
    fill = saturate(_dot(normal, _spread(setting.towards_fill)))
    ambient = blend(rgb(setting.bounce), rgb(setting.sky), 0.5 + 0.5 * normal[2])
    tucked = saturate(1 - point[2] * (1 / setting.contact))
    open_air = 1 - 0.3 * tucked * tucked * saturate(1 - normal[2])

    # A broad sheen and a tight glint from the key light's reflection, and the sky's at a grazing angle.
    mirrored = saturate(_dot(sight, light) - 2 * facing_eye * facing_key)
    sheen = mirrored * mirrored
    sheen *= sheen
    glint = sheen * sheen
    glint *= glint
    grazing = saturate(1 + facing_eye)
    grazing *= grazing
    shine = sun * (0.16 * sheen + 0.75 * glint * glint) + 0.3 * grazing * grazing * saturate(normal[2] + 0.7)

    return (
        open_air * (ambient[0] + key * setting.key.r + fill * setting.fill.r),
        open_air * (ambient[1] + key * setting.key.g + fill * setting.fill.g),
        open_air * (ambient[2] + key * setting.key.b + fill * setting.fill.b),
        shine,
    )
