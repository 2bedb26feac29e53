"""What the rasteriser is given: triangle meshes, and copies of them placed in the world."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles, anticlockwise seen from outside. Build one once and place it every frame: it is never changed."""

    vertices: np.ndarray  # (n, 3)
    normals: np.ndarray  # (n, 3), of unit length
    colours: np.ndarray  # (n, 4): red, green, blue and opacity, from 0 to 1
    gloss: np.ndarray  # (n,): 0 is matt and 1 is polished
    triangles: np.ndarray  # (m, 3) indices of vertices

    @staticmethod
    def of(
        vertices: ArrayLike,
        normals: ArrayLike,
        triangles: ArrayLike,
        colour: ArrayLike = (1, 1, 1),
        gloss: ArrayLike = 0.4,
    ) -> "Mesh":
        """Normals, colour (RGB or RGBA) and gloss are each one value for the whole mesh, or one for each vertex."""
        points = np.asarray(vertices, np.float32).reshape(-1, 3)
        given = np.asarray(colour, np.float32)
        colours = np.ones((len(points), 4), np.float32)
        colours[:, : given.shape[-1]] = given
        return Mesh(
            points,
            _unit(np.broadcast_to(np.asarray(normals, np.float32), points.shape)),
            colours,
            np.broadcast_to(np.asarray(gloss, np.float32), len(points)),
            np.asarray(triangles, np.int32).reshape(-1, 3),
        )

    @staticmethod
    def join(meshes: Iterable["Mesh"]) -> "Mesh":
        parts = [Mesh.of((), (0, 0, 1), ()), *meshes]
        firsts = np.cumsum([0, *(len(part.vertices) for part in parts)], dtype=np.int32)
        return Mesh(
            np.concatenate([part.vertices for part in parts]),
            np.concatenate([part.normals for part in parts]),
            np.concatenate([part.colours for part in parts]),
            np.concatenate([part.gloss for part in parts]),
            np.concatenate([part.triangles + first for part, first in zip(parts, firsts, strict=False)]),
        )

    def transformed(self, transform: ArrayLike) -> "Mesh":
        """Moved by a 4x4 matrix, which may also scale and mirror."""
        matrix = np.asarray(transform, float)
        linear = matrix[:3, :3]
        return Mesh.of(
            self.vertices @ linear.T + matrix[:3, 3],
            self.normals @ np.linalg.pinv(linear),
            self.triangles if np.linalg.det(linear) >= 0 else self.triangles[:, ::-1],
            self.colours,
            self.gloss,
        )

    def moved(self, x: float = 0, y: float = 0, z: float = 0) -> "Mesh":
        return Mesh(
            self.vertices + np.array((x, y, z), np.float32), self.normals, self.colours, self.gloss, self.triangles
        )

    def painted(self, colour: ArrayLike, gloss: ArrayLike | None = None) -> "Mesh":
        return Mesh.of(self.vertices, self.normals, self.triangles, colour, self.gloss if gloss is None else gloss)


class Style(IntEnum):
    """How a mesh is drawn. The styles are drawn in this order; translucent things of one style, in the order given."""

    SOLID = 0  # lit, and casts a shadow. With an opacity under 1 it is drawn as a GHOST that keeps its shadow
    SCENERY = 1  # opaque and unlit: its light is painted on. It neither casts shadows nor takes them
    DECAL = 2  # unlit and translucent, and shows only where it lies on a surface
    GLOW = 3  # unlit and translucent, seen from both sides
    GHOST = 4  # lit and translucent; only the nearest layer shows
    ON_TOP = 5  # as GLOW, but nothing hides it


class Instances(NamedTuple):
    """One mesh, drawn once for each transform."""

    mesh: Mesh
    transforms: np.ndarray  # (k, 4, 4) or (4, 4); they may scale, unevenly too, but not mirror
    tint: ArrayLike = (1.0, 1.0, 1.0, 1.0)  # RGBA or (k, 4): multiplies the mesh's colours
    wash: ArrayLike = (0.0, 0.0, 0.0, 0.0)  # RGB and an amount, or (k, 4): the colours then move that far towards it
    style: Style = Style.SOLID


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.float32(1e-20))
