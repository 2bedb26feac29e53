"""The blocks and balls of a pool, placed as a snapshot has them."""

from bisect import bisect_left
from collections.abc import Container, Sequence

import numpy as np

from ..raster.mesh import Instances, Style
from ..sim.snapshot import Snapshot
from ..sim.stage import Block
from .block_meshes import BARE, appearance, block_mesh
from .boxes import grouped, place_boxes
from .flat import circle, skirt, skirt_round
from .placing import scattered
from .shapes import box, sphere

# The more blocks there are, the smaller each is on the screen. Past these counts their meshes get plainer.
_CROWDS = (24, 300)

PLAIN_BLOCK, PLAIN_BALL = box(2, 0.16), sphere(1)
_FOOT_SHADE, _BALL_SHADE = skirt((1, 1), 0.2, 0.5), skirt_round(circle(0.35, 12), circle(1, 12), 0.75)


class Blocks:
    """Its arrays are in an order of its own, boxes before balls: `slots` has each row's slot, and `row` the reverse."""

    def __init__(self, pool: Sequence[Block | None], lidded: Container[str | None] = ()) -> None:
        """Blocks of the `lidded` colours show which way up they are."""
        self.pool, self.lidded = pool, lidded
        present = sorted(((slot, block) for slot, block in enumerate(pool) if block), key=lambda pair: pair[1].ball)
        blocks = [block for _, block in present]
        order, runs = grouped(appearance(block, block.colour in lidded) for block in blocks)
        self.slots = np.array([slot for slot, _ in present], np.intp)[order]
        self._boxes = sum(not block.ball for block in blocks)
        self._detail = bisect_left(_CROWDS, len(blocks))
        self._runs = [(block_mesh(look, self._detail), run) for look, run in runs.items()]
        self.row = np.zeros(len(pool), np.intp)
        self.row[self.slots] = range(len(blocks))
        self.halves = np.array([block.box.half for block in blocks], float).reshape(-1, 3)[order]
        self.radii = np.linalg.norm(self.halves, axis=1)  # of spheres that hold them

    def place(self, snapshot: Snapshot) -> tuple[np.ndarray, np.ndarray]:
        """Each block's cube, and the face or the spot that it stands on."""
        cubes, feet = np.empty((2, len(self.slots), 4, 4))
        if len(self.slots):
            poses = (np.asarray(part, float)[self.slots] for part in (snapshot.positions, snapshot.orientations))
            place_boxes(next(poses), next(poses), self.halves, cubes, feet)
        if len(radii := self.halves[self._boxes :, :1]):
            feet[self._boxes :] = scattered(cubes[self._boxes :, :3, 3] - radii * (0, 0, 1), np.eye(3) * radii[:, None])
        return cubes, feet

    def instances(self, cubes: np.ndarray, feet: np.ndarray, tints: np.ndarray, washes: np.ndarray) -> list[Instances]:
        drawn = [Instances(mesh, cubes[run], tints[run], washes[run]) for mesh, run in self._runs]
        if self._detail != BARE:
            shades = (_FOOT_SHADE, feet[: self._boxes]), (_BALL_SHADE, feet[self._boxes :])
            drawn += [Instances(mesh, places, style=Style.DECAL) for mesh, places in shades if len(places)]
        return drawn

    def plain(self, cubes: np.ndarray, wanted: np.ndarray) -> list[Instances]:
        """Bare shapes, for a ghost. `wanted` has a flag for each row."""
        shapes = (PLAIN_BLOCK, slice(self._boxes)), (PLAIN_BALL, slice(self._boxes, None))
        return [Instances(mesh, cubes[rows][wanted[rows]]) for mesh, rows in shapes]
