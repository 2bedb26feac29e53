"""RRT-Connect (Kuffner and LaValle, 2000): two random trees in joint space, grown until they meet."""

from itertools import pairwise
from random import Random

import numpy as np

from ..maths.vector import Array, Vector, add_scaled, clamp, lerp
from ..sim.reach import swing_round
from .collision import STRIDE, CollisionModel
from .reaching import random_pose, slide_to
from .scripts import Search

_ROUNDS = 350  # under a second of work
_PLAIN_ROUNDS = 120  # in which the gripper keeps its pointing, so that a player could follow in tip mode
_PLAIN_SHARE = 0.3  # of the later rounds that do too
_PLAIN_WRIST = 0.05  # the weight of the pointing in them
_GOAL_BIAS = 0.3  # of the way to the other tree, at most, that such a sample is moved
_UPWARD_BIAS = 0.1  # of the scatter: there is more room above
_SHORTCUTS = 40
# Blocks:
_LONGEST_BRANCH = 4.0
_SCATTER = 6.0  # the width of the box round a node from which a plain sample comes
_FINEST_STRIDE, _FINEST_PLANAR_STRIDE = 0.15, 0.06  # a planar arm works among thin shelves


class _Tree:
    def __init__(self, model: CollisionModel, root: Array, margin: float) -> None:
        self.model, self.margin = model, margin
        self.poses, self.parents = np.array([root]), [-1]

    def grow(self, target: Array, furthest: float) -> tuple[int, bool]:
        """Stride from the nearest node towards `target`. Returns the last node, and whether it is there."""
        model, stride = self.model, _stride(self.model, self.margin)
        node = int(np.abs((self.poses[: len(self.parents)] - target) / model.rig.arm.scales).max(axis=1).argmin())
        start = self.poses[node]
        count = int(model.apart(start, target) / stride) + 1
        model.spend(2 + len(self.parents) // 250)  # for finding the nearest
        for step in range(1, count + 1):
            q = start + (target - start) * (step / count)
            if step * stride > furthest or not model.is_free(q, self.margin):
                return node, False
            if len(self.parents) == len(self.poses):
                self.poses = np.concatenate([self.poses, self.poses])
            self.poses[len(self.parents)] = q
            self.parents.append(node)
            node = len(self.parents) - 1
        return node, True

    def branch(self, node: int) -> list[Array]:
        """From a node back to the root."""
        path = []
        while node >= 0:
            path.append(self.poses[node])
            node = self.parents[node]
        return path


def rrt_connect(
    model: CollisionModel, start: Array, end: Array, margin: float, rng: Random
) -> Search[list[Array] | None]:
    """The poses after `start`, up to `end`."""
    if direct := model.join(start, end, margin, _stride(model, margin)):
        return direct
    trees = _Tree(model, start, margin), _Tree(model, end, margin)
    for turn in range(_ROUNDS):
        one, other = trees[turn % 2], trees[1 - turn % 2]
        if turn < _PLAIN_ROUNDS or rng.random() < _PLAIN_SHARE:
            target = _plain_sample(model, one, model.grip(other.poses[0])[1], rng)
        else:
            target = random_pose(model, rng)
        tip, _ = one.grow(target, _LONGEST_BRANCH)
        meeting, met = other.grow(one.poses[tip].copy(), np.inf)
        yield model.effort()
        if met:
            path = one.branch(tip)[::-1] + other.branch(meeting)[1:]
            return (yield from _shortened(model, path[::-1] if turn % 2 else path, margin, rng))[1:]
    return None


def _stride(model: CollisionModel, margin: float) -> float:
    """The shortest way grazes corners, so the less the margin, the closer together the checks must be."""
    return clamp(2.0 * margin, _FINEST_PLANAR_STRIDE if model.rig.plane else _FINEST_STRIDE, STRIDE)


def _plain_sample(model: CollisionModel, tree: _Tree, beyond: Vector, rng: Random) -> Array:
    """A pose with the gripper facing as it does at the tree's root, some way from one of its nodes."""
    node = tree.poses[int(rng.random() * len(tree.parents))]
    scatter = rng.random() - 0.5, rng.random() - 0.5, rng.random() - 0.5 + _UPWARD_BIAS
    centre = lerp(model.grip(node)[1], beyond, _GOAL_BIAS * rng.random())
    point = add_scaled(centre, scatter, _SCATTER * model.block_size)
    return slide_to(model, swing_round(model.arm, node, point), (model.grip(tree.poses[0])[0], point), _PLAIN_WRIST)


def _shortened(model: CollisionModel, path: list[Array], margin: float, rng: Random) -> Search[list[Array]]:
    for _ in range(_SHORTCUTS):
        first, last = sorted(int(rng.random() * len(path)) for _ in range(2))
        if last - first > 2 and (straight := model.join(path[first], path[last], margin, _stride(model, margin))):
            path = path[: first + 1] + straight + path[last + 1 :]
        yield model.effort()
    return path[:1] + [after for before, after in pairwise(path) if (before != after).any()]
