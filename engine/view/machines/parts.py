"""Turns the parts of a look into meshes."""

from collections.abc import Iterable
from itertools import pairwise
from typing import assert_never

import numpy as np

from ...arms.geometry import MILLIMETRE
from ...arms.look_file import Beam, Box, Cylinder, Direction, Hose, Kit, Lathe, LookFile, Part, Plate, Stripes, Stud
from ...raster.mesh import Mesh
from .. import shapes

_FACET = np.radians(26)  # the most that a plate's outline turns at one corner of an arc


class Workshop:
    """Makes meshes with one look's paints and kits."""

    def __init__(self, look: LookFile) -> None:
        self._paints = look.paints
        self._kits: dict[str, Mesh] = {}
        for name, parts in look.kits.items():
            self._kits[name] = Mesh.join(map(self._make, parts))

    def colour(self, paint: str) -> np.ndarray:
        """Red, green and blue, from 0 to 1."""
        return np.frombuffer(bytes.fromhex(self._paints[paint].colour[1:]), np.uint8) / 255

    def build(self, parts: Iterable[Part]) -> Mesh:
        """One mesh, in metres."""
        mesh = Mesh.join(map(self._make, parts))
        return Mesh(mesh.vertices * MILLIMETRE, mesh.normals, mesh.colours, mesh.gloss, mesh.triangles)

    def _make(self, part: Part) -> Mesh:
        if isinstance(part, Kit):
            return _copies(self._kits[part.name], _places(part))
        return _copies(_shape(part), _places(part)).painted(self.colour(part.paint), self._paints[part.paint].gloss)


def _shape(part: Box | Cylinder | Stud | Lathe | Plate | Beam | Hose | Stripes) -> Mesh:
    match part:
        case Box():
            return shapes.box(part.size, part.bevel)
        case Cylinder():
            return shapes.cylinder(part.radius, part.length, part.bevel, part.sides)
        case Stud():
            top = max(part.radius - 0.6 * part.height, 0.7 * part.radius)
            return shapes.lathe(((part.radius, 0), (top, part.height), (0, part.height)), part.sides)
        case Lathe():
            return shapes.lathe(part.profile, part.sides)
        case Plate():
            return shapes.plate(_belt(np.array(part.outline, float)), part.thickness, part.bevel)
        case Beam():
            return shapes.loft(part.sections, part.roundness)
        case Hose():
            return shapes.tube(_rounded(np.array(part.path, float)), part.radius, sides=5)
        case Stripes():
            return _stripes(*part.size, part.count)
    assert_never(part)


def _places(part: Part) -> np.ndarray:
    """(copies, 4, 4)."""
    places = shapes.placement(part.at, _direction(part.axis), _direction(part.across))[None]
    if part.ring:
        count, radius = part.ring
        spokes = shapes.turns_about_z((np.arange(count) + 0.5) * (2 * np.pi / count))
        spokes[:, :3, 3] = radius * spokes[:, :3, 0]
        places = places @ spokes
    if part.row:
        count, step = part.row
        shifts = np.zeros((count, 1, 4, 4))
        shifts[:, 0, :3, 3] = np.outer(range(count), step)
        places = (places + shifts).reshape(-1, 4, 4)
    if part.mirror:
        places = np.concatenate((places, places * [[-1 if axis == part.mirror else 1] for axis in "xyzw"]))
    return places


def _copies(mesh: Mesh, places: np.ndarray) -> Mesh:
    """`mesh` at each of several places, which turn, move or mirror it but do not scale it."""
    turns, count = places[:, :3, :3].transpose(0, 2, 1), len(places)
    triangles = np.where(np.linalg.det(turns)[:, None, None] > 0, mesh.triangles, mesh.triangles[:, ::-1])
    return Mesh.of(
        mesh.vertices @ turns + places[:, None, :3, 3],
        (mesh.normals @ turns).reshape(-1, 3),
        triangles + len(mesh.vertices) * np.arange(count)[:, None, None],
        np.concatenate([mesh.colours] * count),
        np.concatenate([mesh.gloss] * count),
    )


def _direction(direction: Direction) -> tuple[float, ...]:
    if isinstance(direction, str):
        return tuple((axis == direction) - ("-" + axis == direction) for axis in "xyz")
    return direction


def _belt(circles: np.ndarray) -> np.ndarray:
    """The outline that runs anticlockwise round circles of (x, y, radius), and inside those of negative radius."""
    onward = np.roll(circles, -1, axis=0) - circles
    lean = np.arccos(np.clip(-onward[:, 2] / np.hypot(onward[:, 0], onward[:, 1]), -1, 1))
    leaving = np.arctan2(onward[:, 1], onward[:, 0]) - lean  # the bearing of the normal to each straight run
    points = []
    for (x, y, radius), first, last in zip(circles, np.roll(leaving, 1), leaving, strict=True):
        sweep = (last - first) % np.copysign(2 * np.pi, radius)
        bearings = first + np.linspace(0, sweep, 1 + int(np.ceil(abs(sweep) / _FACET)) if radius else 1)
        points.append(x + 1j * y + radius * np.exp(1j * bearings))
    return np.concatenate(points).view(float).reshape(-1, 2)


def _rounded(path: np.ndarray) -> np.ndarray:
    """The path with every corner cut twice (Chaikin's curve)."""
    for _ in range(2):
        cuts = [a + (b - a) * share for a, b in pairwise(path) for share in (0.25, 0.75)]
        path = np.array([path[0], *cuts[1:-1], path[-1]])
    return path


def _stripes(width: float, height: float, count: int) -> Mesh:
    bars = 2 * np.arange(count)[:, None] + (-1, 0, 1, 0)
    x = (np.clip(bars / (2 * count - 1), 0, 1) - 0.5) * width
    corners = np.stack(np.broadcast_arrays(x, np.array((-0.5, -0.5, 0.5, 0.5)) * height, 0), axis=2)
    return Mesh.of(corners, (0, 0, 1), 4 * np.arange(count)[:, None] + (0, 1, 2, 0, 2, 3))
