"""Draws a picture: packs the meshes and instances into arrays, and shares the kernels out among threads."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any

import numpy as np

from .bounds import new_bounds
from .geometry import find_faces
from .lens import Lens, Size
from .mesh import Instances, Mesh, Style
from .records import FACE, INSTANCE, POINT, TILE, TRIANGLE, VERTEX, VIEW
from .setting import Setting
from .shadows import CELLS, TEXELS, cast_shadows
from .tiles import KEPT, draw_tiles, tile_count

_MOST_THREADS = 6
_SPARE_MESHES = 256  # unused meshes are forgotten once there are this many
_CACHE_LINE = 64
_FEW_TILES = 8  # up to this many, handing work to another thread takes longer than doing it
_TEXELS_A_PIXEL = 2.5  # along the picture's longer side: a finer shadow map would not show
_PLAIN = Instances._field_defaults
_WORDS = INSTANCE.itemsize // 4
_GIVEN = 25  # of those words, which follow the stamp
_WEIGHTS = np.random.default_rng(0).integers(1 << 64, size=_GIVEN, dtype=np.uint64) | 1  # of the words in a stamp
_FACET_AND_PAINT = np.zeros((11, 2))  # takes a vertex to a hash of its normal, and one of its colour and gloss
_FACET_AND_PAINT[3:6, 0], _FACET_AND_PAINT[6:, 1] = np.sqrt((2, 3, 5)), np.sqrt((2, 3, 5, 7, 11))


class Renderer:
    """Keeps the meshes it has seen and its last picture from frame to frame. Use each from one thread at a time."""

    def __init__(self, threads: int | None = None) -> None:
        self._threads = threads or min(_cores(), _MOST_THREADS)
        self._heights = _aligned(TEXELS * TEXELS, np.dtype(np.float32))
        self._cells = np.zeros(CELLS * CELLS, np.uint64)
        self._kept = _aligned(0, KEPT)
        self._view: tuple[Lens, Size] | None = None  # that the kept tiles were drawn for
        self._tiles = [_aligned(1, TILE) for _ in range(self._threads)]
        self._setting = Setting()
        self._forget_meshes()
        self._make_room(0)

    def draw(self, pixels: np.ndarray, lens: Lens, instances: Sequence[Instances], setting: Setting) -> None:
        """Fills `pixels`, a C-contiguous uint32 array of shape (height, width), with 0x00RRGGBB."""
        if pixels.dtype != np.uint32 or pixels.ndim != 2 or not (pixels.flags.c_contiguous and pixels.flags.writeable):
            raise ValueError("pixels must be a writable, C-contiguous uint32 array of shape (height, width)")
        if not pixels.size:
            return
        table = _nearest_first(self._table(instances), lens)
        self._look(lens, (pixels.shape[1], pixels.shape[0]), setting)

        meshes = table, self._vertices, self._triangles
        count, changed = self._together(
            partial(find_faces, self._views, *meshes, self._points[0], self._faces, self._bounds),
            partial(self._cast_shadows, meshes),
        )
        frame, shadows = (self._views, self._settings, table, self._vertices), (self._heights, self._cells, changed)
        shared = partial(draw_tiles, pixels, frame, shadows, (self._faces[:count], self._bounds), self._kept)
        scratches, tickets = zip(self._tiles, self._listed, strict=True), np.zeros(1, np.int64)
        self._together(*(partial(shared, own, tickets) for own in scratches))

    def _look(self, lens: Lens, size: Size, setting: Setting) -> None:
        """Any change in these outdates every tile."""
        if not self._view or (size, setting) != (self._view[1], self._setting):
            coarseness = max(TEXELS / (_TEXELS_A_PIXEL * max(size)), 1.0)  # it then uses only the middle of the map
            self._settings = setting._replace(radius=coarseness * setting.radius).record()
            self._setting, self._view = setting, None
        if (lens, size) != self._view:
            self._view, numbers = (lens, size), (lens.matrix(size), lens.rays(size), lens.eye, lens.near, size)
            self._views = np.concatenate(numbers, None, dtype=np.float32).view(VIEW)
            if len(self._kept) != tile_count(*size):
                self._kept = _aligned(tile_count(*size), KEPT)
            self._kept["stamp"] = 0

    def _cast_shadows(self, meshes: tuple[np.ndarray, np.ndarray, np.ndarray]) -> np.ndarray:
        """Returns a flag for each cell of the shadow map that has changed."""
        before, self._cells = self._cells, np.zeros(CELLS * CELLS, np.uint64)
        cast_shadows(self._settings, *meshes, self._points[1], self._heights, (before, self._cells))
        return self._cells != before

    def _together(self, first: Callable[[], Any], *others: Callable[[], Any]) -> list[Any]:
        """Runs the jobs at once. One that no thread has started in time runs here, so a busy core holds nothing up."""
        if self._threads == 1 or len(self._kept) <= _FEW_TILES:
            return [job() for job in (first, *others)]
        futures = [_pool().submit(job) for job in others]
        return [
            first(),
            *(job() if late.cancel() else late.result() for job, late in zip(others, futures, strict=True)),
        ]

    def _table(self, instances: Sequence[Instances]) -> np.ndarray:
        """One INSTANCE for each transform."""
        if not all(group.mesh in self._parts for group in instances):
            if len(self._parts) >= len(instances) + _SPARE_MESHES:
                self._forget_meshes()
            self._adopt(dict.fromkeys(group.mesh for group in instances if group.mesh not in self._parts))
        counts = [group.transforms.size // 16 for group in instances]
        table = np.zeros(sum(counts), INSTANCE)
        numbers = table.view(np.float32).reshape(-1, _WORDS)[:, 2 : 2 + _GIVEN]
        transforms, tints, washes = np.empty((len(numbers), 4, 4), np.float32), numbers[:, 12:16], numbers[:, 16:20]
        start, tints[:] = 0, 1
        for (_, places, tint, wash, _), count in zip(instances, counts, strict=True):
            rows = slice(start, start := start + count)
            transforms[rows] = places
            if tint is not _PLAIN["tint"]:
                tints[rows] = tint
            if wash is not _PLAIN["wash"]:
                washes[rows] = wash
        numbers[:, :12] = transforms.reshape(-1, 16)[:, :12]
        parts = [number for group in instances for number in (*self._parts[group.mesh], group.style)]
        numbers[:, 20:].view(np.int32)[:] = np.fromiter(parts, np.int32).reshape(-1, 5).repeat(counts, axis=0)
        mixed = numbers.view(np.uint32) @ _WEIGHTS
        table["stamp"] = (mixed ^ mixed >> 32) * _WEIGHTS[0]  # not linear, or two moves could cancel in a sum
        most_faces = 2 * int(table["part"]["triangle_count"].sum(dtype=np.int64))  # a ghost's faces are listed twice
        if most_faces >= len(self._faces):
            self._make_room(most_faces * 5 // 4)
        return table

    def _forget_meshes(self) -> None:
        self._parts: dict[Mesh, tuple[int, int, int, int]] = {}
        self._vertices, self._triangles = np.empty(0, VERTEX), np.empty(0, TRIANGLE)
        self._points = np.empty((2, 0), POINT)
        self._view = None  # other meshes will take these places, and so their stamps

    def _adopt(self, meshes: Iterable[Mesh]) -> None:
        """Lays new meshes after the others, in the arrays that the kernels read."""
        parts, vertices, triangles = {}, [self._vertices.view(np.float32)], [self._triangles.view(np.int32)]
        first_vertex, first_triangle, largest = len(self._vertices), len(self._triangles), self._points.shape[1]
        for mesh in meshes:
            if mesh.triangles.size and not 0 <= mesh.triangles.min() <= mesh.triangles.max() < len(mesh.vertices):
                raise ValueError("a triangle names a vertex that its mesh does not have")
            parts[mesh] = first_vertex, len(mesh.vertices), first_triangle, len(mesh.triangles)
            columns = np.column_stack((mesh.vertices, mesh.normals, mesh.colours, mesh.gloss))
            vertices.append(columns.reshape(len(mesh.vertices) * VERTEX.itemsize // 4))
            triangles.append(_triangle_rows(columns, mesh.triangles).reshape(-1))
            first_vertex += len(mesh.vertices)
            first_triangle += len(mesh.triangles)
            largest = max(largest, len(mesh.vertices))
        self._vertices = np.concatenate(vertices, dtype=np.float32).view(VERTEX)
        self._triangles = np.concatenate(triangles, dtype=np.int32).view(TRIANGLE)
        self._points = np.empty((2, largest), POINT)
        self._parts.update(parts)

    def _make_room(self, faces: int) -> None:
        """The kernels write one item past the last that they keep."""
        self._faces, self._bounds = np.empty(faces + 1, FACE), new_bounds(faces + 1)
        self._listed = [np.empty(faces + 1, np.uint32) for _ in range(self._threads)]


def _triangle_rows(vertices: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """TRIANGLEs as rows of int32, from VERTEXes as rows of floats."""
    with np.errstate(all="ignore"):
        a, b, c = (vertices @ _FACET_AND_PAINT).take(triangles.T, axis=0)
        alike = (a == b) & (a == c)
        return np.column_stack(
            (triangles, alike[:, 1], np.where(alike[:, 0], a[:, 0], np.nan).astype(np.float32).view(np.int32))
        )


def _nearest_first(table: np.ndarray, lens: Lens) -> np.ndarray:
    """What a solid hides is then never shaded. The other styles keep their order."""
    numbers = table.view(np.float32).reshape(-1, _WORDS)
    origins = numbers[:, 5:14:4]  # each row's offset
    with np.errstate(all="ignore"):
        depths = np.where(table["part"]["style"] == Style.SOLID, origins @ lens.forward, np.inf)
    return numbers.take(depths.argsort(kind="stable"), axis=0).reshape(-1).view(INSTANCE)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_MOST_THREADS - 1, "raster")


def _aligned(count: int, kind: np.dtype) -> np.ndarray:
    """Zeros that start on a cache line, so that no load of lanes straddles two."""
    memory = np.zeros(count * kind.itemsize + _CACHE_LINE, np.uint8)
    skip = -memory.ctypes.data % _CACHE_LINE
    return memory[skip : skip + count * kind.itemsize].view(kind)
