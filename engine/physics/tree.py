"""The broad phase: a balanced tree of bounding boxes, held in an array with node k's children at 2k and 2k + 1."""

from math import inf

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from ..jit import helper, inlined, inner_kernel
from ..maths.vector import Array, Vector, load, store, sub
from .bodies import Record

NODE = np.dtype([("low", "f8", 3), ("high", "f8", 3), ("body", "i8")], align=True)

Search = tuple[int, int]  # a node, and for each level above a byte with a bit for each node that is yet to be entered

FINISHED = 0
REGROUP_AFTER = 32  # refits: by then, bodies that share a branch may be far apart
EVERYWHERE = (inf, inf, inf)
NOWHERE = (-inf, -inf, -inf)


def new_tree(count: int) -> Array:
    """A tree whose leaves, the second half of the array, are bodies 0 to count - 1 and then empty."""
    leaves = 1 << max(count - 1, 7).bit_length()
    tree = np.zeros(2 * leaves, NODE)
    tree["low"], tree["high"] = EVERYWHERE, NOWHERE
    tree["body"][leaves : leaves + count] = range(count)
    return tree


@helper
def lowest(a: Vector, b: Vector) -> Vector:
    return min(a[0], b[0]), min(a[1], b[1]), min(a[2], b[2])


@helper
def highest(a: Vector, b: Vector) -> Vector:
    return max(a[0], b[0]), max(a[1], b[1]), max(a[2], b[2])


@inner_kernel
def update_tree(tree: Array, proxies: Array, header: Record) -> None:
    """Wrap every branch round its children, after regrouping the leaves if that is due."""
    header["tree_age"] += 1
    if header["tree_age"] > REGROUP_AFTER:
        header["tree_age"] = 0
        _regroup(tree, proxies)
    for k in range(len(tree) // 2 - 1, 0, -1):
        left, right = tree[2 * k], tree[2 * k + 1]
        store(tree[k]["low"], lowest(load(left["low"]), load(right["low"])))
        store(tree[k]["high"], highest(load(left["high"]), load(right["high"])))


@helper
def _regroup(tree: Array, proxies: Array) -> None:
    """Order the leaves so that each branch divides its bodies across the axis on which they are most spread."""
    first = len(tree) // 2
    end = first + len(proxies) - 1
    width = first
    while width > 2:
        for start in range(first, end - width // 2, width):
            stop = min(start + width, end)
            low, high = EVERYWHERE, NOWHERE
            for k in range(start, stop):
                centre = load(proxies[tree[k]["body"]]["centre"])
                low, high = lowest(low, centre), highest(high, centre)
            x, y, z = sub(high, low)
            _partition(tree, proxies, start, start + width // 2, stop - 1, 0 if x >= max(y, z) else 1 if y >= z else 2)
        width //= 2
    for k in range(first, end):
        proxies[tree[k]["body"]]["leaf"] = k


@helper
def _partition(tree: Array, proxies: Array, left: int, middle: int, right: int, axis: int) -> None:
    """Quickselect: no leaf before `middle` is further along the axis than any from there on."""
    while left < right:
        pivot = proxies[tree[middle]["body"]]["centre"][axis]
        i, j = left, right
        while i <= j:
            while proxies[tree[i]["body"]]["centre"][axis] < pivot:
                i += 1
            while proxies[tree[j]["body"]]["centre"][axis] > pivot:
                j -= 1
            if i <= j:
                tree[0] = tree[i]  # node 0 is spare
                tree[i] = tree[j]
                tree[j] = tree[0]
                i, j = i + 1, j - 1
        if j < middle:
            left = i
        if middle < i:
            right = j


@helper
def start_search(tree: Array) -> Search:
    """A search goes down three levels at a time, so it starts with the level of one, two or four nodes."""
    count = len(tree) // 2
    while count >= 8:
        count //= 8
    return 0, ((1 << count) - 1) << count


@inlined
def next_overlap(tree: Array, leaf: Record, search: Search) -> Search:
    """Go on to the next leaf whose bounds overlap those of `leaf`, or to FINISHED.

    Testing eight nodes at once leaves the processor few branches to guess.
    """
    (node, waiting), low, high = search, load(leaf["low"]), load(leaf["high"])
    while waiting != 0:
        if waiting & 255 == 0:
            node, waiting = node >> 3, waiting >> 8
            continue
        node, waiting = (node & -8) + trailing_zeros(waiting), waiting & (waiting - 1)
        if 2 * node >= len(tree):
            return node, waiting
        node, waiting = 8 * node, waiting << 8
        for k in range(8):
            start, stop = highest(low, load(tree[node + k]["low"])), lowest(high, load(tree[node + k]["high"]))
            waiting |= int((start[0] <= stop[0]) & (start[1] <= stop[1]) & (start[2] <= stop[2])) << k
    return FINISHED, 0
