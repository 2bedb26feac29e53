"""Kernels over many boxes at once. Each box is a 4x4 matrix that places the cube from -1 to 1."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

import numpy as np

from ..jit import kernel
from ..maths.pose import load_pose, store_pose
from ..maths.rotation import from_quaternion, load_quaternion
from ..maths.vector import UP, Array, Vector, add_scaled, clamp, dot, length, load, scale, sub

Key = TypeVar("Key", bound=Hashable)

FADED = 0.28  # the opacity of what hides the tool


def proportions(half: Vector, unit: float) -> Vector:
    """`half` in `unit`s, to within a few per cent, so that boxes of nearly one shape can share a mesh."""
    x, y, z = (2 ** (round(6 * np.log2(side / unit)) / 6) for side in half)
    return x, y, z


def grouped(keys: Iterable[Key]) -> tuple[np.ndarray, dict[Key, slice]]:
    """An order that brings equal keys together, and where each key's run then is."""
    members = defaultdict(list)
    for index, key in enumerate(keys):
        members[key].append(index)
    order: list[int] = []
    runs = {}
    for key, indices in members.items():
        runs[key] = slice(len(order), len(order) + len(indices))
        order += indices
    return np.array(order, np.intp), runs


@kernel
def place_boxes(positions: Array, orientations: Array, halves: Array, cubes: Array, feet: Array) -> None:
    """Fills `cubes`, and `feet` with each box's lowest face: shrunk to nothing, unless it is nearly level."""
    for index in range(len(positions)):
        x, y, z = from_quaternion(load_quaternion(orientations[index]))
        centre, half = load(positions[index]), load(halves[index])
        axes = scale(x, half[0]), scale(y, half[1]), scale(z, half[2])
        store_pose(cubes[index], (axes, centre))
        rises = abs(x[2]), abs(y[2]), abs(z[2])
        upright = 0 if rises[0] > max(rises[1], rises[2]) else 1 if rises[1] > rises[2] else 2
        size = 1.0 if rises[upright] > 0.9 else 0.0
        foot = add_scaled(centre, axes[upright], -1.0 if axes[upright][2] > 0 else 1.0)
        sides = scale(axes[(upright + 1) % 3], size), scale(axes[(upright + 2) % 3], size), UP
        store_pose(feet[index], (sides, foot))


@kernel
def _fade(cubes: Array, sights: Array, depth: float, tints: Array) -> None:
    for index in range(len(cubes)):
        axes, centre = load_pose(cubes[index])
        thinnest = min(depth, length(axes[0]), length(axes[1]), length(axes[2]))
        hidden = 0.0
        for sight in range(len(sights)):
            start = load(sights[sight, 0])
            way = sub(load(sights[sight, 1]), start)
            enters, leaves = 0.0, 1.0
            for axis in axes:
                offset, rate, reach = dot(sub(centre, start), axis), dot(way, axis), dot(axis, axis)
                first, second = (offset - reach) / rate, (offset + reach) / rate
                enters, leaves = max(enters, min(first, second)), min(leaves, max(first, second))
            if leaves > enters:
                hidden = max(hidden, (leaves - enters) * length(way) / thinnest)
        tints[index, 3] = 1 - (1 - FADED) * clamp(hidden, 0.0, 1.0)


def sight_lines(eye: Vector, points: Sequence[Vector], short_by: float) -> np.ndarray:
    """(n, 2, 3): from the eye to a little short of each point."""
    ways = [sub(point, eye) for point in points]
    ends = [add_scaled(eye, way, max(1 - short_by / (length(way) + 1e-9), 0.0)) for way in ways]
    return np.array([(eye, end) for end in ends], float).reshape(-1, 2, 3)


def fading(cubes: np.ndarray, sights: np.ndarray, depth: float) -> np.ndarray:
    """(n, 4) tints. A box fades smoothly as a line of sight cuts into it, until the cut is `depth` long."""
    tints = np.ones((len(cubes), 4))
    _fade(cubes, sights, depth, tints)
    return tints
