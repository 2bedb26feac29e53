"""The layouts of the arrays that the rasteriser's kernels share."""

from typing import Any, TypeAlias

import numpy as np

from .lanes import WIDTH

Record: TypeAlias = Any  # one item of a structured array


def _floats(names: str) -> np.dtype:
    return np.dtype([(name, np.float32) for name in names.split()])


def _record(*groups: tuple[str, Any]) -> np.dtype:
    return np.dtype([(name, kind) for names, kind in groups for name in names.split()])


XY, XYZ, RGB, RGBA = _floats("x y"), _floats("x y z"), _floats("r g b"), _floats("r g b a")
ROW = _floats("x y z offset")
AFFINE = _record(("x y z", ROW))  # the top three rows of a 4x4 matrix

VERTEX = _record(("position normal", XYZ), ("colour", RGBA), ("gloss", np.float32))
# It is `even` if its corners have one colour and one gloss. If they have one normal, `facet` is a hash of that, and
# otherwise NaN. Indices are unsigned, which spares numba a test.
TRIANGLE = _record(("a b c even", np.uint32), ("facet", np.float32))

# `first_vertex` and `first_triangle` say where the instance's mesh is among all the meshes.
PART = _record(("first_vertex vertex_count first_triangle triangle_count style", np.int32))
# The `stamp` is a hash of all the rest, so an instance with the same stamp as in the last picture has not changed.
# `find_faces` works out the last three: `turn` takes a normal into the world's axes, and a colour times `gain` plus
# `bias` is tinted and washed.
INSTANCE = _record(
    ("stamp", np.uint64),
    ("transform", AFFINE),
    ("tint wash", RGBA),
    ("part", PART),
    ("turn", _record(("x y z", XYZ))),
    ("gain bias", XYZ),
)

# A vertex as the lens sees it: (column * depth, row * depth, depth), and the pixel if it is beyond the near plane.
POINT = _record(("seen", XYZ), ("pixel", XY))

# A triangle that may show: its corners as seen, its vertices, and the pass that draws it.
FACE = _record(("a b c", XYZ), ("corners", TRIANGLE), ("instance", np.uint32), ("stage", np.int32))

# The ray through a pixel is corner + across * column + down * row.
VIEW = _record(("projection", AFFINE), ("across down corner eye", XYZ), ("near width height", np.float32))

SETTING = _record(
    ("centre mat", XY),
    ("radius fade grid contact", np.float32),
    ("towards_key towards_fill", XYZ),
    ("key fill sky bounce shade", RGB),
    ("mat_colour line_colour tile_colour other_tile_colour backdrop_top backdrop_bottom", RGB),
)

TILE_WIDTH, TILE_HEIGHT = 128, 32
ACROSS, DOWN = TILE_WIDTH // 4, TILE_HEIGHT // 4  # squares
SAMPLES = 4  # in a pixel
SQUARE = SAMPLES * WIDTH  # samples in a square
BATCH, QUEUED = 64, 256  # faces that are set up together, and fragments after which a queue takes no more faces

# start + across * column + down * row, in a tile; and how much greater that is at a pixel's first two samples.
PLANE = _floats("across down start first second")
# A face in a tile: the functions of the edges opposite its corners, which are positive inside it, and 1 / its depth.
SHAPE = _record(("a b c nearness", PLANE), ("face", np.uint32))
# A shape's part of a square, with a bit for each sample at which it shows. It is `inner` if no edge crosses it.
FRAGMENT = _record(("samples", np.int64), ("shape square inner spare", np.uint16))
# What a square's light was last worked out for.
LIT_FOR = _record(("instance", np.int32), ("facet nearness", np.float32))

# A thread's work on one tile.
TILE = np.dtype(
    [
        ("nearness", np.float32, ACROSS * DOWN * SQUARE),
        ("colours", np.uint32, ACROSS * DOWN * SQUARE),
        ("light", np.float32, ACROSS * DOWN * 4 * WIDTH),  # red, green, blue and shine
        ("lit_for", LIT_FOR, ACROSS * DOWN),
        ("painted", np.int64, ACROSS * DOWN),  # a bit for each sample at which something hides the floor
        ("touched", np.uint8, ACROSS * DOWN),  # whether a square has all its samples, or just one colour a pixel
        ("queue", FRAGMENT, QUEUED + ACROSS * DOWN),
        ("left", np.int64),
        ("top", np.int64),
        ("across", np.int64),  # the squares that are in the picture
        ("down", np.int64),
        ("shapes", SHAPE, BATCH),
        ("shadows", np.float32, (ACROSS + 1) * (DOWN + 1)),  # on the floor, at the corners of the squares
    ]
)
