"""White meshes of simple solids, centred on the origin, in whatever unit their sizes are given in."""

from itertools import combinations, product

import numpy as np
from numpy.typing import ArrayLike

from ..raster.mesh import Mesh

_CREASE = np.cos(np.radians(55))  # an outline that turns more sharply than this has a hard edge there


def placement(at: ArrayLike = (0, 0, 0), z_axis: ArrayLike = (0, 0, 1), x_axis: ArrayLike = (1, 0, 0)) -> np.ndarray:
    """The 4x4 matrix that puts a shape at a point, with its z along `z_axis` and its x as near `x_axis` as may be."""
    z = _unit(np.asarray(z_axis, float))
    x = np.asarray(x_axis, float)
    x = x - z * (x @ z)
    if x @ x < 1e-12:
        x = np.eye(3)[np.abs(z).argmin()]
        x = x - z * (x @ z)
    x = _unit(x)
    matrix = np.eye(4)
    matrix[:3] = np.array((x, z[[1, 2, 0]] * x[[2, 0, 1]] - z[[2, 0, 1]] * x[[1, 2, 0]], z, at), float).T
    return matrix


def turns_about_z(angles: np.ndarray) -> np.ndarray:
    """A 4x4 matrix for each angle."""
    turns = np.zeros((len(angles), 4, 4))
    turns[:, 0, 0] = turns[:, 1, 1] = np.cos(angles)
    turns[:, 1, 0] = np.sin(angles)
    turns[:, 0, 1] = -turns[:, 1, 0]
    turns[:, 2, 2] = turns[:, 3, 3] = 1
    return turns


def box(size: ArrayLike, bevel: float = 0.0) -> Mesh:
    """`size` is one number or (x, y, z). The bevel is shaded as a rounded edge. 44 triangles, or 12 with no bevel."""
    half = np.broadcast_to(np.asarray(size, float) / 2, 3)
    bevel = min(bevel, float(half.min()))
    vertices = _BOX_CORNERS * (half - bevel) + _BOX_NORMALS * bevel
    return Mesh.of(vertices, _BOX_NORMALS, _BOX_TRIANGLES if bevel > 0 else _BOX_TRIANGLES[:12])


def lathe(profile: ArrayLike, sides: int = 16) -> Mesh:
    """A profile of (radius, z) points turned about z. It runs anticlockwise: out, up the outside, and back in."""
    points, normals = _shade(np.asarray(profile, float), closed=False)
    angles = np.arange(sides) * (2 * np.pi / sides)
    around = np.stack((np.cos(angles), np.sin(angles), np.ones(sides)), axis=1)
    return skin(points[:, None, [0, 0, 1]] * around, normals[:, None, [0, 0, 1]] * around)


def cylinder(radius: float, length: float, bevel: float = 0.0, sides: int = 16) -> Mesh:
    """Along z."""
    bevel = min(bevel, 0.9 * radius, 0.45 * length)
    lower = [(0, -length / 2), (radius - bevel, -length / 2), (radius, bevel - length / 2)]
    return lathe(lower + [(r, -z) for r, z in reversed(lower)], sides)


def sphere(radius: float, sides: int = 16) -> Mesh:
    angles = np.linspace(0, np.pi, sides // 2 + 1)
    return lathe(radius * np.stack((np.sin(angles).round(9), -np.cos(angles)), axis=1), sides)


def plate(outline: ArrayLike, thickness: float, bevel: float = 0.0) -> Mesh:
    """A polygon of (x, y) points, which may be concave, given a thickness along z."""
    corners = np.asarray(outline, float)
    if _turn(corners, np.roll(corners, -1, axis=0)).sum() < 0:
        corners = corners[::-1]
    points, normals = _shade(corners, closed=True)
    bevel = min(bevel, 0.45 * thickness)
    face = points - bevel * _mitres(points)
    half, up = thickness / 2, np.broadcast_to((0.0, 0.0, 1.0), (len(points), 3))
    rings = [raised(points, bevel - half), raised(points, half - bevel)]
    facing = [raised(normals, 0.0)] * 2
    if bevel > 0:
        rings, facing = [raised(face, -half), *rings, raised(face, half)], [-up, *facing, up]
    ears = _ears(face)
    top, bottom = Mesh.of(raised(face, half), up, ears), Mesh.of(raised(face, -half), -up, ears[:, ::-1])
    return Mesh.join((skin(np.array(rings), np.array(facing)), top, bottom))


def loft(stations: ArrayLike, roundness: float = 1.0, steps: int = 3) -> Mesh:
    """A beam through sections of (x, y, z, size along x, size along y), in order of z.

    A section is a rectangle with corners of `steps` facets, rounded by from 0 (square) to 1 (as far as they go).
    """
    sections = np.asarray(stations, float)
    quarter = np.repeat(np.arange(4), steps + 1)
    angles = (quarter + np.tile(np.linspace(0, 1, steps + 1), 4)) * (np.pi / 2)
    outward = np.stack((np.cos(angles), np.sin(angles)), axis=1)
    signs = np.array(((1, 1), (-1, 1), (-1, -1), (1, -1)))[quarter]
    half = sections[:, None, 3:] / 2
    radius = roundness * half.min(axis=2, keepdims=True)
    flat = sections[:, None, :2] + signs * (half - radius) + outward * radius
    rings = np.concatenate((flat, np.broadcast_to(sections[:, None, 2:3], (*flat.shape[:2], 1))), axis=2)
    along = np.gradient(rings, axis=0)
    slope = -(along[..., :2] * outward).sum(axis=2, keepdims=True)
    normals = np.concatenate((outward * along[..., 2:], slope), axis=2)
    fan = np.array([(0, i, i + 1) for i in range(1, len(angles) - 1)])
    ends = Mesh.of(rings[0], (0, 0, -1), fan[:, ::-1]), Mesh.of(rings[-1], (0, 0, 1), fan)
    return Mesh.join((skin(rings, normals), *map(_without_slivers, ends)))


def tube(path: ArrayLike, radius: float, sides: int = 6) -> Mesh:
    """An open-ended hose through (x, y, z) points."""
    points = np.asarray(path, float)
    frames = [np.eye(4)]
    for tangent in np.gradient(points, axis=0):
        frames.append(placement(z_axis=tangent, x_axis=frames[-1][:3, 0]))
    angles = np.arange(sides) * (2 * np.pi / sides)
    normals = np.stack((np.cos(angles), np.sin(angles)), axis=1) @ np.array(frames[1:])[:, :3, :2].transpose(0, 2, 1)
    return skin(points[:, None] + radius * normals, normals)


def rod(start: ArrayLike, end: ArrayLike, radius: float) -> Mesh:
    """From one point to another. If they are the same, there is nothing."""
    way = np.subtract(end, start)
    if (length := float(np.linalg.norm(way))) < 1e-3 * radius:
        return Mesh.join(())
    return cylinder(radius, length, sides=8).transformed(placement(np.add(start, end) / 2, way))


def coil(radius: float, length: float, turns: int, wire: float) -> Mesh:
    """A spring, from z = 0 upwards. `wire` is its wire's radius."""
    along = np.linspace(0, 1, 10 * turns + 1)
    angles = 2 * np.pi * turns * along
    return tube(np.column_stack((radius * np.cos(angles), radius * np.sin(angles), length * along)), wire, sides=5)


def skin(rings: np.ndarray, normals: np.ndarray) -> Mesh:
    """The surface through (rings, points, 3) closed rings, each anticlockwise as seen from the next."""
    index = np.arange(rings.shape[0] * rings.shape[1]).reshape(rings.shape[:2])
    beside = np.roll(index, -1, axis=1)
    triangles = np.stack((index[:-1], beside[:-1], beside[1:], index[:-1], beside[1:], index[1:]), axis=2)
    return _without_slivers(Mesh.of(rings, normals.reshape(-1, 3), triangles))


def _without_slivers(mesh: Mesh) -> Mesh:
    """Without the triangles that have two corners in one place, as at a crease or on an axis."""
    corners = mesh.vertices[mesh.triangles]
    sides = np.abs(corners - corners[:, [1, 2, 0]]).max(axis=2)
    keep = sides.min(axis=1) > 1e-5 * sides.max(axis=1)
    return Mesh(mesh.vertices, mesh.normals, mesh.colours, mesh.gloss, mesh.triangles[keep])


def _shade(points: np.ndarray, closed: bool) -> tuple[np.ndarray, np.ndarray]:
    """The points of an anticlockwise outline with their normals. A crease is given twice, once for each side.

    The longer of two edges all but decides the normal between them, so flat faces stay flat beside a bevel.
    """
    onward = np.roll(points, -1, axis=0) - points
    distinct = np.abs(onward).max(axis=1) > 0
    distinct[-1] |= not closed
    points = points[distinct]
    onward = np.roll(points, -1, axis=0) - points
    if not closed:
        onward[-1] = onward[-2]
    after = onward[:, ::-1] * (1, -1)
    before = np.roll(after, 1, axis=0)
    if not closed:
        before[0] = after[0]
    smooth = (_unit(before) * _unit(after)).sum(axis=1) > _CREASE
    mean = before * np.linalg.norm(before, axis=1)[:, None] + after * np.linalg.norm(after, axis=1)[:, None]
    normals = np.stack((np.where(smooth[:, None], mean, before), after), axis=1)
    wanted = np.stack((np.ones_like(smooth), ~smooth), axis=1)
    return np.repeat(points, wanted.sum(axis=1), axis=0), _unit(normals[wanted])


def _mitres(points: np.ndarray) -> np.ndarray:
    """For each point of a closed outline, where it moves when every edge moves outwards by 1."""
    new = np.abs(points - np.roll(points, 1, axis=0)).max(axis=1) > 0
    corners = points[new]
    after = _unit((np.roll(corners, -1, axis=0) - corners)[:, ::-1] * (1, -1))
    before = np.roll(after, 1, axis=0)
    mitres = (before + after) / np.maximum(1 + (before * after).sum(axis=1, keepdims=True), 0.3)
    return mitres[np.cumsum(new) - 1]


def _ears(points: np.ndarray) -> np.ndarray:
    """Triangles that fill an anticlockwise outline, found by cutting off corners that cover no other."""
    places = [complex(x, y) for x, y in points]
    left = [i for i, place in enumerate(places) if place != places[i - 1]]
    triangles = []

    def is_left(a: int, b: int, c: int) -> bool:
        return ((places[b] - places[a]).conjugate() * (places[c] - places[a])).imag >= 0

    def is_ear(at: int) -> bool:
        a, b, c = left[at - 2], left[at - 1], left[at]
        others = (p for p in left if p not in (a, b, c))
        return is_left(a, b, c) and not any(is_left(a, b, p) and is_left(b, c, p) and is_left(c, a, p) for p in others)

    while len(left) > 2:
        at = next(filter(is_ear, range(len(left))), 0)
        triangles.append((left[at - 2], left[at - 1], left[at]))
        del left[at - 1]
    return np.array(triangles, int).reshape(-1, 3)


def _box_faces() -> np.ndarray:
    """The faces of a bevelled box first, then its edges and corners. Vertex 3 * corner + axis faces along the axis."""
    corners = _BOX_CORNERS[::3]
    quads = []
    for axis, sign in product(range(3), (-1, 1)):
        quads.append(3 * np.flatnonzero(corners[:, axis] == sign) + axis)
    for (first, second), signs in product(combinations(range(3), 2), product((-1, 1), repeat=2)):
        ends = np.flatnonzero((corners[:, [first, second]] == signs).all(axis=1))
        quads.append((3 * ends[:, None] + (first, second)).ravel())
    triangles = np.concatenate((np.array(quads)[:, [0, 1, 2, 1, 3, 2]].reshape(-1, 3), np.arange(24).reshape(8, 3)))
    inward = np.linalg.det((_BOX_CORNERS + _BOX_NORMALS)[triangles]) < 0
    return np.where(inward[:, None], triangles[:, ::-1], triangles)


def raised(points: np.ndarray, z: float = 0.0) -> np.ndarray:
    """(n, 2) points as (n, 3), at a height."""
    return np.column_stack((points, np.full(len(points), z)))


def _turn(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)), 1e-30)


_BOX_CORNERS = np.repeat(np.array(list(product((-1.0, 1.0), repeat=3))), 3, axis=0)
_BOX_NORMALS = _BOX_CORNERS * np.tile(np.eye(3), (8, 1))
_BOX_TRIANGLES = _box_faces()
