"""Which faces are over a tile. Faces that follow each other lie together, so each sixteen get a box of their own."""

from math import inf

import numpy as np

from ..maths.vector import Array
from .lanes import WIDTH, as_bits, inlined, least, load, lowest_bit, most
from .records import Record

# Sixteen boxes, in inclusive pixels.
BOXES = np.dtype([(side, np.float32, WIDTH) for side in ("left", "right", "top", "bottom")])


def new_bounds(faces: int) -> tuple[Array, Array]:
    """Room for each face's box, and for the box round each sixteen of those."""
    return np.empty(faces // WIDTH + 1, BOXES), np.empty(faces // (WIDTH * WIDTH) + 1, BOXES)


@inlined
def set_box(boxes: Array, index: int, left: float, right: float, top: float, bottom: float) -> None:
    sixteen, place = boxes[index >> 4], index & 15
    sixteen.left[place], sixteen.right[place], sixteen.top[place], sixteen.bottom[place] = left, right, top, bottom


@inlined
def get_box(boxes: Array, index: int) -> tuple[int, int, int, int]:
    sixteen, place = boxes[index >> 4], index & 15
    return int(sixteen.left[place]), int(sixteen.right[place]), int(sixteen.top[place]), int(sixteen.bottom[place])


@inlined
def _pad(boxes: Array, count: int) -> None:
    """Fills the last sixteen up with boxes that hold nothing."""
    for index in range(count, (count + 15) & -16):
        set_box(boxes, index, inf, -inf, inf, -inf)


@inlined
def group_boxes(bounds: tuple[Array, Array], count: int) -> None:
    """Call when the boxes of all `count` faces have been set."""
    boxes, groups = bounds
    _pad(boxes, count)
    for index in range((count + 15) >> 4):
        sixteen = boxes[index]
        left, top = least(load(sixteen.left, 0)), least(load(sixteen.top, 0))
        set_box(groups, index, left, most(load(sixteen.right, 0)), top, most(load(sixteen.bottom, 0)))
    _pad(groups, (count + 15) >> 4)


@inlined
def _overlapping(sixteen: Record, left: int, right: int, top: int, bottom: int) -> int:
    """A bit for each box."""
    across = (load(sixteen.left, 0) < right) & (load(sixteen.right, 0) > left - 1)
    return as_bits(across & (load(sixteen.top, 0) < bottom) & (load(sixteen.bottom, 0) > top - 1))


@inlined
def faces_over(bounds: tuple[Array, Array], count: int, area: tuple[int, int, int, int], listed: Array) -> int:
    """Lists, in order, the faces whose boxes reach into `area`: left, right, top, bottom, without the far ends."""
    (boxes, groups), found = bounds, 0
    for index in range((count + 255) >> 8):
        near = _overlapping(groups[index], *area)
        while near:
            group = 16 * index + lowest_bit(near)
            near &= near - 1
            over = _overlapping(boxes[group], *area)
            while over:
                listed[found] = 16 * group + lowest_bit(over)
                over &= over - 1
                found += 1
    return found
