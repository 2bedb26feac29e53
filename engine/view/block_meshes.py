"""A block's or a ball's mesh. Each face has its colour's symbol, and markings that say what else is special."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..maths.vector import Vector
from ..raster.mesh import Mesh
from ..sim.stage import Block
from .boxes import proportions
from .flat import band, circle, filled, rounded, stripe
from .placing import stretch
from .shapes import box, placement, sphere
from .surfaces import HEAVY, Surface, surface_of
from .theme import BLACK, BLOCK_LOOKS, CUES, WHITE, Colour, mixed, symbol_outline

FINE, PLAIN, BARE = range(3)  # levels of detail

_LAYER = 0.004  # between one marking and the next
_BALL_LAYERS = 3.0  # times as far apart on a ball, where a flat triangle sags
_LONGEST_CHORD = 0.36  # of a marking on a ball, so that it sags by less than a layer
_CRACK = np.array([(0.0, 0.0), (0.1, 0.3), (0.36, 0.34), (0.42, 0.62)])

Half = tuple[float, float]  # of a face


class Appearance(NamedTuple):
    """All that decides a block's mesh."""

    colour: str
    half: Vector  # the shortest is 1
    ball: bool
    surface: Surface
    heavy: bool
    fragile: bool
    striped: bool
    dark_corners: bool
    lidded: bool


def appearance(block: Block, lidded: bool = False) -> Appearance:
    """A `lidded` block shows which way up it is."""
    half, heavy = proportions(block.box.half, min(block.box.half)), block.weight >= HEAVY
    striped, lost = not (block.grabbable or block.hinge), block.grabbable and not block.returns
    surface = surface_of(block)
    return Appearance(block.colour, half, block.ball, surface, heavy, block.fragile, striped, lost, lidded)


@lru_cache(maxsize=256)
def block_mesh(look: Appearance, detail: int = FINE) -> Mesh:
    """Squeezed into the cube from -1 to 1."""
    half, (paint, gloss) = look.half, _paint(look)
    bevel = (0.3 if look.surface is Surface.RUBBER else 0.16) * (detail != BARE)
    body = sphere(0.985, (24, 14, 8)[detail]) if look.ball else box(2 * np.array(half), bevel)
    parts = [body.painted(CUES.iron if look.heavy else paint, gloss)]
    if look.lidded and not look.ball:
        lid = box((2 * half[0] + 0.06, 2 * half[1] + 0.06, 0.42), 0.16).painted(WHITE, 0.55)
        parts.append(lid.moved(z=half[2] - 0.208))
    axes = np.eye(3)
    for axis, across, up in ((0, 1, 2), (1, 0, 2), (2, 1, 0)):
        layers = _markings(look, (half[across], half[up]), bevel, detail)
        face = Mesh.join(_wrapped(layer, detail) for layer in layers) if look.ball else Mesh.join(layers)
        for normal in (axes[axis], -axes[axis]):
            upwards = axes[up] if up == 2 else -axes[up]
            parts.append(face.transformed(placement(normal * half, normal, np.cross(upwards, normal))))
    return Mesh.join(parts).transformed(stretch(1 / np.array(half)))


def glints(half: Half, size: float) -> list[Mesh]:
    """The streaks of light that mark ice, across two corners of a face."""
    reach = (half[0] + half[1]) / 2
    streaks = (-0.62, 0.2), (-0.36, 0.08), (0.6, 0.11)
    return [stripe(half, 2 * at * reach, size * width * 1.4, WHITE) for at, width in streaks]


def pimples(half: Half, spacing: float, colour: Colour) -> list[Mesh]:
    """The rows of studs that mark rubber."""
    rows = [np.linspace(-side, side, min(round(2 * side / spacing) + 1, 14)) for side in half]
    stud = filled(circle(0.2 * spacing, 6), colour, gloss=0)
    return [stud.moved(x, y) for x in rows[0] for y in rows[1]]


def _paint(look: Appearance) -> tuple[Colour, float]:
    """The colour and the gloss of its body."""
    colour = BLOCK_LOOKS[look.colour].colour
    if look.fragile:
        return CUES.china, 1.0
    if look.surface is Surface.ICE:
        return mixed(CUES.ice, colour, 0.1), 1.0
    return (mixed(colour, BLACK, 0.1), 0.0) if look.surface is Surface.RUBBER else (colour, 0.55)


def _markings(look: Appearance, half: Half, bevel: float, detail: int) -> list[Mesh]:
    """One face's, from the front, in x and y."""
    own, (paint, gloss) = BLOCK_LOOKS[look.colour], _paint(look)
    flat, dark = (half[0] - bevel, half[1] - bevel), mixed(own.colour, BLACK, 0.55)
    pale = look.fragile or look.surface is Surface.ICE
    busy = look.heavy or look.lidded or look.ball or look.fragile or look.surface is Surface.RUBBER
    outline = symbol_outline(look.colour) * (0.46 if busy else 0.56)
    layers = [filled(outline, own.colour if pale else own.ink, 3 * _LAYER, gloss=0.3)]
    if detail == FINE and not look.ball:  # a dark edge makes the symbol look let into the face
        layers.append(filled(outline * 1.1 + (0, 0.03), mixed(own.colour, BLACK, 0.25), 2.5 * _LAYER))
    marks = []
    if look.fragile:
        marks += [_crack(flat, side) for side in (1, -1)]
        marks.append(band(rounded(flat, 0.12, -0.02, 2), rounded(flat, 0.12, -0.13, 2), own.colour))
    if look.dark_corners:
        marks += _corners(half if look.ball else flat)
    layers += [mark.moved(z=2 * _LAYER) for mark in marks]
    marks = []
    if look.striped:
        count, colour = min(round(sum(flat) / 0.8), 12), mixed(own.colour, paint, 0.75) if pale else dark
        marks += [stripe(flat, sum(flat) * at / (count + 0.5), 0.4, colour) for at in range(-count, count + 1)]
    elif look.surface is Surface.ICE:
        marks += glints(flat, 1.0)
    elif look.surface is Surface.RUBBER and detail != BARE:
        marks += pimples((flat[0] - 0.1, flat[1] - 0.1), 0.45, dark)
    layers += [mark.moved(z=1.5 * _LAYER) for mark in marks]
    return [*layers, *_iron_face(half, paint, gloss)] if look.heavy else layers


def _crack(half: Half, side: int) -> Mesh:
    """A zigzag that narrows from one corner towards the symbol."""
    path, widths = side * (_CRACK * (1, min(half[1], 2)) - half), np.outer((0.14, 0.1, 0.07, 0), (side, -side))
    strip = np.arange(0, 6, 2)[:, None] + (0, 1, 3, 0, 3, 2)
    corners = np.stack((path - widths / 2, path + widths / 2), axis=1).reshape(-1, 2)
    return Mesh.of(np.column_stack((corners, np.full(8, _LAYER / 4))), (0, 0, 1), strip, CUES.iron)


def _corners(half: Half) -> list[Mesh]:
    marks = []
    for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1)):
        corner, legs = np.multiply(half, (x, y)), np.array([(0, 0), (-x, 0), (0, -y)])[:: x * y]
        marks.append(filled(corner + 0.52 * legs, mixed(CUES.iron, BLACK, 0.5), _LAYER / 2))
        marks.append(filled(corner + 0.62 * legs, WHITE))
    return marks


def _iron_face(half: Half, colour: Colour, gloss: float) -> list[Mesh]:
    panel = rounded(half, 0.75, grow=-0.3, steps=2)
    rivets = [(x * (half[0] - 0.33), y * (half[1] - 0.33)) for x in (-1, 1) for y in (-1, 1)]
    heads = [filled(circle(0.1, 6) + at, CUES.steel, 2 * _LAYER, gloss=1) for at in rivets]
    return [*heads, filled(panel, mixed(colour, BLACK, 0.08), _LAYER, gloss)]


def _wrapped(mesh: Mesh, detail: int) -> Mesh:
    """A marking in one colour, moved from the face of a cube onto the ball inside it."""
    corners = mesh.vertices[mesh.triangles]
    long = np.full(len(corners), detail == FINE)  # all are split once, so that a symbol's still meet edge to edge
    while long.any():
        points = np.concatenate((corners[long], (corners[long] + corners[long][:, (1, 2, 0)]) / 2), axis=1)
        quarters = points[:, (0, 3, 5, 1, 4, 3, 2, 5, 4, 3, 4, 5)].reshape(-1, 3, 3)
        corners = np.concatenate((corners[~long], quarters))
        long = np.ptp(corners, axis=1).max(axis=1) > _LONGEST_CHORD
    points, triangles = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)
    normals = np.column_stack((points[:, :2], np.ones(len(points))))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    places = normals * (0.985 + _BALL_LAYERS * points[:, 2:]) - (0, 0, 1)
    return Mesh.of(places, normals, triangles, mesh.colours[0], mesh.gloss[0])
