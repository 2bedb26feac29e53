"""The blocks: bevelled, with their colour's symbol on every face. Heavy ones are bound in riveted iron."""

from bisect import bisect_left
from collections.abc import Container, Sequence
from functools import lru_cache

import numpy as np

from ..maths.vector import Vector
from ..raster.mesh import Instances, Mesh, Style
from ..sim.snapshot import Snapshot
from ..sim.stage import Block
from .boxes import grouped, place_boxes, proportions
from .flat import circle, filled, rounded, skirt
from .placing import stretch
from .shapes import box, placement
from .surfaces import HEAVY
from .theme import BLACK, BLOCK_LOOKS, CUES, WHITE, mixed, symbol_outline

# The more blocks there are, the smaller each is on the screen. Past these counts their meshes get plainer.
_CROWDS = (24, 300)
_FINE, _PLAIN, _BARE = range(3)

PLAIN_BLOCK = box(2, 0.16)
_FOOT_SHADE = skirt((1, 1), 0.2, 0.5)


class Blocks:
    """The blocks of a pool. Its arrays are in an order of its own, in which `row` finds a slot's block."""

    def __init__(self, pool: Sequence[Block | None], lidded: Container[str | None] = ()) -> None:
        """Blocks of the `lidded` colours show which way up they are."""
        self.pool, self.lidded = pool, lidded
        blocks, slots = [block for block in pool if block], np.flatnonzero([block is not None for block in pool])
        keys = [
            (b.colour, proportions(b.box.half, min(b.box.half)), b.weight >= HEAVY, b.colour in lidded) for b in blocks
        ]
        order, runs = grouped(keys)
        self._order = slots[order]
        self._detail = bisect_left(_CROWDS, len(blocks))
        self._runs = [(_block_mesh(*key, self._detail), run) for key, run in runs.items()]
        self.row = np.zeros(len(pool), np.intp)
        self.row[self._order] = range(len(blocks))
        self.halves = np.array([block.box.half for block in blocks], float).reshape(-1, 3)[order]
        self.radii = np.linalg.norm(self.halves, axis=1)  # of the spheres that hold them

    def place(self, snapshot: Snapshot) -> tuple[np.ndarray, np.ndarray]:
        """Each block's cube, and the face that it stands on."""
        cubes, feet = np.empty((2, len(self._order), 4, 4))
        if len(self._order):
            poses = (np.asarray(part, float)[self._order] for part in (snapshot.positions, snapshot.orientations))
            place_boxes(next(poses), next(poses), self.halves, cubes, feet)
        return cubes, feet

    def instances(self, cubes: np.ndarray, feet: np.ndarray, tints: np.ndarray, washes: np.ndarray) -> list[Instances]:
        bodies = [Instances(mesh, cubes[run], tints[run], washes[run]) for mesh, run in self._runs]
        return bodies if self._detail == _BARE else [*bodies, Instances(_FOOT_SHADE, feet, style=Style.DECAL)]


@lru_cache(maxsize=256)
def _block_mesh(colour: str, half: Vector, heavy: bool, lidded: bool, detail: int) -> Mesh:
    """Squeezed into the cube from -1 to 1. The shortest of `half` is 1."""
    look = BLOCK_LOOKS[colour]
    parts = [box(2 * np.array(half), 0.16 * (detail != _BARE)).painted(CUES.iron if heavy else look.colour, 0.55)]
    if lidded:
        lid = box((2 * half[0] + 0.06, 2 * half[1] + 0.06, 0.42), 0.16).painted(WHITE, 0.55)
        parts.append(lid.moved(z=half[2] - 0.208))
    outline = symbol_outline(colour) * (0.46 if heavy or lidded else 0.56)
    axes = np.eye(3)
    for axis, across, up in ((0, 1, 2), (1, 0, 2), (2, 1, 0)):
        layers = [filled(outline, look.ink, 0.012, gloss=0.3)]
        if detail == _FINE:  # a dark edge makes the symbol look let into the face
            layers.append(filled(outline * 1.1 + (0, 0.03), mixed(look.colour, BLACK, 0.25), 0.008))
        if heavy:
            layers += _iron_face((half[across], half[up]), look.colour)
        face = Mesh.join(layers)
        for normal in (axes[axis], -axes[axis]):
            upwards = axes[up] if up == 2 else -axes[up]
            parts.append(face.transformed(placement(normal * half, normal, np.cross(upwards, normal))))
    return Mesh.join(parts).transformed(stretch(1 / np.array(half)))


def _iron_face(half: tuple[float, float], colour: Vector) -> list[Mesh]:
    panel = rounded(half, 0.75, grow=-0.3, steps=2)
    rivets = [(x * (half[0] - 0.33), y * (half[1] - 0.33)) for x in (-1, 1) for y in (-1, 1)]
    heads = [filled(circle(0.1, 6) + at, CUES.steel, 0.008, gloss=1) for at in rivets]
    return [filled(panel, mixed(colour, BLACK, 0.08), 0.004, gloss=0.5), *heads]
