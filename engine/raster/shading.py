"""The colour of a face over a square of four by four pixels."""

from ..maths.vector import cross
from .floor import Triple, blend, ray_through, rgb
from .geometry import vector
from .lanes import (
    Lanes,
    anywhere,
    at_least,
    inlined,
    lane,
    magnitude,
    mix,
    positive,
    root,
    saturate,
    spread,
    square_columns,
    square_rows,
)
from .records import Record
from .shadows import Shadows, darkness, on_map, texel_size

Corners = tuple[Record, Record, Record]  # a face's three vertices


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
def corner_shares(edges: Triple) -> Triple:
    """Each corner's share of each pixel, from the edge functions. A pixel that the face only clips is pulled inside."""
    a, b, c = positive(edges[0]), positive(edges[1]), positive(edges[2])
    scale = 1 / at_least(a + b + c, 1e-30)
    return a * scale, b * scale, c * scale


@inlined
def paint(instance: Record, corners: Corners, shares: Triple) -> tuple[Triple, Lanes]:
    """The surface's own colour, and its opacity."""
    a, b, c, tint = corners[0].colour, corners[1].colour, corners[2].colour, instance.tint
    colour = (
        _weighted(shares, a.r, b.r, c.r) * tint.r,
        _weighted(shares, a.g, b.g, c.g) * tint.g,
        _weighted(shares, a.b, b.b, c.b) * tint.b,
    )
    wash = instance.wash
    washed = mix(colour[0], wash.r, wash.a), mix(colour[1], wash.g, wash.a), mix(colour[2], wash.b, wash.a)
    return washed, _weighted(shares, a.a, b.a, c.a) * tint.a


@inlined
def normal_matrix(transform: Record) -> tuple:
    """The rows of the cofactor matrix, which keeps normals square to a surface that is scaled unevenly."""
    x, y, z = vector(transform.x), vector(transform.y), vector(transform.z)
    return cross(y, z), cross(z, x), cross(x, y)


@inlined
def surface(corners: Corners, shares: Triple, turn: tuple) -> tuple[Triple, Lanes]:
    """The normal in the world's axes, and the gloss."""
    a, b, c = corners[0].normal, corners[1].normal, corners[2].normal
    own = _weighted(shares, a.x, b.x, c.x), _weighted(shares, a.y, b.y, c.y), _weighted(shares, a.z, b.z, c.z)
    normal = _unit((_dot(own, turn[0]), _dot(own, turn[1]), _dot(own, turn[2])))
    return normal, _weighted(shares, corners[0].gloss, corners[1].gloss, corners[2].gloss)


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
    shadow = spread(0)
    for corner in (0, 3, 12, 15):
        dark = darkness(shadows, lane(column, corner), lane(row, corner), lane(height, corner), 2)
        shadow += dark * (3 - magnitude(square_columns() - corner % 4)) * (3 - magnitude(square_rows() - corner // 4))
    return shadow * (1 / 9)


@inlined
def lit(world: tuple, colour: Triple, finish: tuple[Triple, Lanes], pixel: Triple, shaded: bool) -> Triple:
    """`colour` under the lights. `pixel` is column, row and depth; `shaded` is false if no shadow could show."""
    view, setting, shadows = world
    normal, gloss = finish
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
    shine = gloss * (sun * (0.16 * sheen + 0.75 * glint * glint) + 0.3 * grazing * grazing * saturate(normal[2] + 0.7))

    return (
        colour[0] * open_air * (ambient[0] + key * setting.key.r + fill * setting.fill.r) + shine,
        colour[1] * open_air * (ambient[1] + key * setting.key.g + fill * setting.fill.g) + shine,
        colour[2] * open_air * (ambient[2] + key * setting.key.b + fill * setting.fill.b) + shine,
    )
