"""A way through joint space when no plain route will do: two random trees, grown until they meet (RRT-Connect)."""

from itertools import pairwise
from random import Random

import numpy as np

from ..maths.vector import Array, Vector, add_scaled, clamp, lerp
from ..sim.reach import swing_round
from .sketch import STRIDE, Sketch

_ROUNDS = 350
_PLAIN_ROUNDS = 120  # in which the gripper keeps its pointing, so that a player could follow in tip mode
_LONGEST_BRANCH = 4.0  # blocks
_SHORTCUTS = 40


class _Tree:
    def __init__(self, sketch: Sketch, root: Array, margin: float) -> None:
        self.sketch, self.margin = sketch, margin
        self.poses, self.parents = np.tile(root, (64, 1)), [-1]

    def grow(self, target: Array, most: int) -> tuple[int, bool]:
        """Stride from the nearest node towards `target`. Returns the last node, and whether it is there."""
        sketch = self.sketch
        node = int(np.abs((self.poses[: len(self.parents)] - target) / sketch.rig.arm.scales).max(axis=1).argmin())
        start = self.poses[node]
        count = int(sketch.apart(start, target) / _stride(sketch, self.margin)) + 1
        for step in range(1, min(count, most) + 1):
            q = start + (target - start) * (step / count)
            if not sketch.is_free(q, self.margin):
                return node, False
            if len(self.parents) == len(self.poses):
                self.poses = np.concatenate([self.poses, self.poses])
            self.poses[len(self.parents)] = q
            self.parents.append(node)
            node = len(self.parents) - 1
        return node, count <= most

    def branch(self, node: int) -> list[Array]:
        """From a node back to the root."""
        path = []
        while node >= 0:
            path.append(self.poses[node])
            node = self.parents[node]
        return path


def search(sketch: Sketch, start: Array, end: Array, margin: float, dice: Random) -> list[Array] | None:
    """The poses after `start`, up to `end`."""
    if direct := sketch.join(start, end, margin, _stride(sketch, margin)):
        return direct
    trees = _Tree(sketch, start, margin), _Tree(sketch, end, margin)
    for turn in range(_ROUNDS):
        one, other = trees[turn % 2], trees[1 - turn % 2]
        if turn < _PLAIN_ROUNDS or dice.random() < 0.3:
            target = _near(sketch, one, sketch.grip(other.poses[0])[1], dice)
        else:
            target = sketch.anywhere(dice)
        tip, _ = one.grow(target, int(_LONGEST_BRANCH / _stride(sketch, margin)))
        meeting, met = other.grow(one.poses[tip].copy(), 1000)
        if met:
            path = one.branch(tip)[::-1] + other.branch(meeting)[1:]
            return _shortened(sketch, path[::-1] if turn % 2 else path, margin, dice)[1:]
    return None


def _stride(sketch: Sketch, margin: float) -> float:
    """The shortest way grazes corners, so the less the margin, the closer together the checks must be."""
    return clamp(2.0 * margin, 0.06 if sketch.rig.plane else 0.15, STRIDE)


def _near(sketch: Sketch, tree: _Tree, beyond: Vector, dice: Random) -> Array:
    """A pose with the gripper facing as it does at the tree's root, some way from one of its nodes."""
    node = tree.poses[int(dice.random() * len(tree.parents))]
    scatter = dice.random() - 0.5, dice.random() - 0.5, dice.random() - 0.4
    point = add_scaled(lerp(sketch.grip(node)[1], beyond, 0.3 * dice.random()), scatter, 6.0 * sketch.block)
    return sketch.slide(swing_round(sketch.arm, node, point), (sketch.grip(tree.poses[0])[0], point), 0.05)


def _shortened(sketch: Sketch, path: list[Array], margin: float, dice: Random) -> list[Array]:
    for _ in range(_SHORTCUTS):
        first, last = sorted(int(dice.random() * len(path)) for _ in range(2))
        if last - first > 2 and (straight := sketch.join(path[first], path[last], margin, _stride(sketch, margin))):
            path = path[: first + 1] + straight + path[last + 1 :]
    return path[:1] + [after for before, after in pairwise(path) if (before != after).any()]
