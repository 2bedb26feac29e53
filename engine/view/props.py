"""The toys and tools that stand along the workshop's walls. Each is about 1 high and stands on the origin."""

from collections.abc import Callable
from functools import cache

import numpy as np

from ..raster.mesh import Mesh
from .placing import stretch, turned
from .shapes import box, cylinder, lathe, placement, plate, sphere, tube
from .theme import BLACK, CUES, WHITE, Colour, mixed

_WOOD, _PAPER, _LEAF, _CLAY = (0.9, 0.72, 0.48), (1.0, 0.97, 0.9), (0.36, 0.68, 0.42), (0.87, 0.52, 0.38)
_GOLD, _ORANGE = (1.0, 0.78, 0.26), (1.0, 0.55, 0.25)

Colours = tuple[Colour, ...]  # the first is the prop's own


def _turned(profile: list[tuple[float, float]], colour: Colour, gloss: float = 0.4) -> Mesh:
    return lathe(profile, 16).painted(colour, gloss)


def _paint(colours: Colours) -> list[Mesh]:
    tin = [
        _turned([(0.33, 0), (0.33, 0.6), (0.28, 0.6), (0.28, 0.55)], CUES.steel, 0.8),
        _turned([(0.335, 0.12), (0.335, 0.46)], colours[0]),
        _turned([(0.28, 0.55), (0, 0.55)], colours[0], 0.9),
    ]
    brush = cylinder(0.035, 0.7, 0.02, 8).painted(_WOOD).transformed(placement((0.17, 0, 0.8), (0.35, 0, 1)))
    return [*tin, brush]


def _pencils(colours: Colours) -> list[Mesh]:
    parts = [_turned([(0.22, 0), (0.27, 0.55), (0.23, 0.55), (0.2, 0.2), (0, 0.2)], colours[0])]
    for number in range(4):
        colour = colours[(number + 1) % len(colours)]
        pieces = (
            ([(0.045, 0), (0.045, 0.85)], colour),
            ([(0.045, 0.85), (0.015, 0.97)], _WOOD),
            ([(0.015, 0.97), (0, 1.03)], CUES.iron),
        )
        pencil = Mesh.join(lathe(profile, 6).painted(paint) for profile, paint in pieces)
        parts.append(pencil.transformed(turned(95 * number) @ placement((0.03, 0, 0.04 * number), (0.25, 0, 1))))
    return parts


def gear(colour: Colour) -> Mesh:
    """Flat, with a radius of 0.5."""
    angles = (np.arange(9)[:, None] + (0, 0.14, 0.42, 0.56)).ravel() * 2 * np.pi / 9
    outline = np.column_stack((np.cos(angles), np.sin(angles))) * np.tile((0.38, 0.5, 0.5, 0.38), 9)[:, None]
    hub = cylinder(0.17, 0.2, 0.03, 12).painted(CUES.steel, 0.7)
    return Mesh.join((plate(outline, 0.14).painted(colour, 0.5), hub, cylinder(0.08, 0.21, 0, 8).painted(CUES.iron)))


def _gears(colours: Colours) -> list[Mesh]:
    return [
        gear(colours[0]).transformed(placement((0, 0.15, 0.49), (0, -1, 0.25))),
        gear(colours[1]).transformed(stretch(0.7, (0.45, -0.3, 0.05))),
    ]


def _plant(colours: Colours) -> list[Mesh]:
    parts = [
        _turned([(0.2, 0), (0.26, 0.34), (0.3, 0.34), (0.3, 0.44), (0.25, 0.44), (0.25, 0.4), (0, 0.4)], _CLAY, 0.1)
    ]
    leaf = sphere(1, 8).transformed(stretch((0.035, 0.12, 0.36), (0, 0, 0.34)))
    for number in range(8):
        lean = placement((0, 0, 0.36), (0.2 + 0.35 * (number % 3), 0, 1))
        parts.append(
            leaf.painted(mixed(_LEAF, WHITE, 0.1 * (number % 3)), 0.3).transformed(turned(137 * number) @ lean)
        )
    return parts


def _books(colours: Colours) -> list[Mesh]:
    parts = []
    for number in range(3):
        cover = box((0.9 - 0.08 * number, 0.6, 0.17), 0.025).painted(colours[number % len(colours)], 0.2)
        pages = box((0.905 - 0.08 * number, 0.56, 0.11)).painted(_PAPER, 0).moved(y=-0.025)
        parts.append(Mesh.join((cover, pages)).moved(z=0.085 + 0.17 * number).transformed(turned((4, -10, 14)[number])))
    return parts


def _toolbox(colours: Colours) -> list[Mesh]:
    handle = [(-0.22, 0, 0.52), (-0.2, 0, 0.64), (-0.14, 0, 0.68), (0.14, 0, 0.68), (0.2, 0, 0.64), (0.22, 0, 0.52)]
    return [
        box((1.1, 0.5, 0.38), 0.04).painted(colours[0]).moved(z=0.19),
        box((1.14, 0.54, 0.18), 0.06).painted(mixed(colours[0], WHITE, 0.15)).moved(z=0.46),
        tube(handle, 0.035).painted(CUES.iron),
        *(box((0.1, 0.58, 0.16), 0.015).painted(CUES.steel, 0.8).moved(x, 0, 0.36) for x in (-0.3, 0.3)),
    ]


def _cone(colours: Colours) -> list[Mesh]:
    stripes = ((0.05, 0.33, _ORANGE), (0.33, 0.52, _PAPER), (0.52, 0.8, _ORANGE))
    parts = [_turned([(0.25 - 0.25 * low, low), (0.25 - 0.25 * high, high), (0, high)], c) for low, high, c in stripes]
    return [*parts, box((0.6, 0.6, 0.06), 0.025).painted(_ORANGE).moved(z=0.03)]


def _drum(colours: Colours) -> list[Mesh]:
    body = _turned([(0.33, 0), (0.33, 0.92), (0.3, 0.92), (0.3, 0.89), (0, 0.89)], colours[0], 0.6)
    hoops = [
        _turned([(0.33, z - 0.03), (0.355, z), (0.33, z + 0.03)], mixed(colours[0], WHITE, 0.3)) for z in (0.3, 0.62)
    ]
    return [body, *hoops, cylinder(0.06, 0.04, 0, 8).painted(CUES.steel).moved(0.15, 0, 0.9)]


def _crate(colours: Colours) -> list[Mesh]:
    parts = [box((0.86, 0.56, 0.6)).painted(mixed(_WOOD, BLACK, 0.35), 0).moved(z=0.3)]
    parts += [box((0.92, 0.62, 0.17), 0.015).painted(_WOOD, 0.1).moved(z=z) for z in (0.1, 0.32, 0.54)]
    posts = box((0.1, 0.66, 0.65), 0.015).painted(mixed(_WOOD, WHITE, 0.2), 0.1)
    return [*parts, posts.moved(-0.38, 0, 0.325), posts.moved(0.38, 0, 0.325)]


def _flask(colours: Colours) -> list[Mesh]:
    return [
        _turned([(0.3, 0), (0.35, 0.05), (0.34, 0.12), (0.23, 0.35)], colours[0], 0.9),
        _turned([(0.23, 0.35), (0.1, 0.6), (0.09, 0.82), (0.12, 0.86), (0, 0.86)], (0.88, 0.96, 1.0), 1.0),
        cylinder(0.08, 0.12, 0.02, 10).painted(_WOOD, 0).moved(z=0.9),
    ]


def _trophy(colours: Colours) -> list[Mesh]:
    cup = [(0.18, 0.2), (0.06, 0.28), (0.05, 0.46), (0.2, 0.58), (0.28, 0.78), (0.3, 1.0), (0.27, 1.0), (0, 0.7)]
    handle = tube([(0.28, 0, 0.92), (0.42, 0, 0.93), (0.46, 0, 0.8), (0.36, 0, 0.66), (0.2, 0, 0.6)], 0.028).painted(
        _GOLD, 1
    )
    base = box((0.48, 0.48, 0.2), 0.03).painted(CUES.iron).moved(z=0.1)
    return [base, _turned(cup, _GOLD, 1.0), handle, handle.transformed(turned(180))]


_MAKERS: dict[str, Callable[[Colours], list[Mesh]]] = {
    "paint": _paint,
    "pencils": _pencils,
    "gear": _gears,
    "plant": _plant,
    "books": _books,
    "toolbox": _toolbox,
    "cone": _cone,
    "drum": _drum,
    "crate": _crate,
    "flask": _flask,
    "trophy": _trophy,
}


@cache
def prop(name: str, colours: Colours) -> Mesh:
    return Mesh.join(_MAKERS[name](colours))


@cache
def hanging_tool(number: int, colour: Colour) -> Mesh:
    """A spanner, a hammer, a screwdriver, a set square or a gear, flat in x and y and about 1 long."""
    steel = CUES.steel
    match number % 5:
        case 0:
            right = [(0.05, -0.5), (0.075, -0.44), (0.05, 0.18), (0.16, 0.28), (0.17, 0.42), (0.08, 0.52), (0.07, 0.35)]
            parts = [plate([*right, *((-x, y) for x, y in right[::-1])], 0.05).painted(steel, 0.7)]
        case 1:
            parts = [
                box((0.09, 0.9, 0.07), 0.03).painted(_WOOD),
                box((0.42, 0.17, 0.13), 0.03).painted(CUES.iron).moved(y=0.38),
            ]
        case 2:
            parts = [
                box((0.15, 0.4, 0.12), 0.05).painted(colour).moved(y=0.28),
                box((0.04, 0.6, 0.04)).painted(steel).moved(y=-0.18),
            ]
        case 3:
            square = [(-0.25, 0.48), (-0.25, -0.45), (0.3, -0.45), (0.3, -0.31), (-0.11, -0.31), (-0.11, 0.48)]
            parts = [plate(square, 0.04).painted(colour)]
        case _:
            parts = [gear(colour).transformed(stretch(0.62))]
    return Mesh.join(parts)
