"""The layouts of the arrays that the rasteriser's kernels share."""

from typing import Any, TypeAlias

import numpy as np

Record: TypeAlias = Any  # one item of a structured array


def _floats(names: str) -> np.dtype:
    return np.dtype([(name, np.float32) for name in names.split()])


def _record(*groups: tuple[str, Any]) -> np.dtype:
    return np.dtype([(name, kind) for names, kind in groups for name in names.split()])


XY, XYZ, RGB, RGBA = _floats("x y"), _floats("x y z"), _floats("r g b"), _floats("r g b a")
ROW = _floats("x y z offset")
AFFINE = _record(("x y z", ROW))  # the top three rows of a 4x4 matrix

VERTEX = _record(("position normal", XYZ), ("colour", RGBA), ("gloss", np.float32))
TRIANGLE = _record(("a b c", np.int32))

# `first_vertex` and `first_triangle` say where the instance's mesh is among all the meshes.
PART = _record(("first_vertex vertex_count first_triangle triangle_count style", np.int32))
# The `stamp` is a hash of all the rest, so an instance with the same stamp as in the last picture has not changed.
INSTANCE = _record(
    ("stamp", np.uint64), ("transform", AFFINE), ("tint wash", RGBA), ("part", PART), ("spare", np.int32)
)

# A vertex as the lens sees it: (column * depth, row * depth, depth), and the pixel if it is beyond the near plane.
POINT = _record(("seen", XYZ), ("pixel", XY))

# A triangle that may show: its corners as seen, its vertices, and the pass that draws it.
FACE = _record(("a b c", XYZ), ("vertices", TRIANGLE), ("instance stage", np.int32))

# The ray through a pixel is corner + across * column + down * row.
VIEW = _record(("projection", AFFINE), ("across down corner eye", XYZ), ("near width height", np.float32))

SETTING = _record(
    ("centre mat", XY),
    ("radius fade grid contact", np.float32),
    ("towards_key towards_fill", XYZ),
    ("key fill sky bounce shade", RGB),
    ("mat_colour line_colour tile_colour other_tile_colour backdrop_top backdrop_bottom", RGB),
)
