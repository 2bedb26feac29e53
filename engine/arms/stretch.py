"""Full stretch: the farthest that an arm's tip could be from its shoulder if no hinge had limits.

That distance is the length of the shortest path from the shoulder to the tip that meets every hinge's axis in turn
(Borcea and Streinu, "Extremal configurations of manipulators with revolute joints"), whatever pose the arm is in.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, product

from ..maths.vector import UP, ZERO, Vector, add, add_scaled, dot, length, sub
from .arm_file import ArmFile
from .geometry import corners, direction, metres, shoulder_index

Line = tuple[Vector, Vector]  # a point, and a direction

_ROUNDS = 2000  # a bound on the time; most arms need under a hundred
_SETTLED = 1e-11  # m: a round that shortens the path by less is the last
_SHORTEST_LEG = 1e-9  # m: where two axes meet, so may their points
_SAME = 1e-6  # m


def full_stretch(file: ArmFile, tip: Vector, limits: Sequence[Sequence[float]]) -> float:
    """`tip` is in the zero pose, and `limits` are each coordinate's, in SI."""
    wrist, reach = tip, 0.0
    if file.segment:
        end = wrist = metres(file.joint[-1].at) if file.joint else ZERO
        for segment, (_, stretch) in zip(file.segment, limits[len(file.joint) + 2 :: 3], strict=True):
            end = add_scaled(end, UP, segment.length / 1000)
            reach += segment.length / 1000 + stretch
        reach += length(sub(tip, end))
    if not file.joint:
        return reach
    # The farthest pose has each slide at one end or the other.
    travels = [[end - j.zero / 1000 for end in limits[k]] if j.slides else [0.0] for k, j in enumerate(file.joint)]
    farthest = reach + max(_farthest(file, wrist, travel) for travel in product(*travels))
    for (_, near), (_, far) in pairwise(corners(file, wrist)):
        reach += length(sub(far, near))
    # Where the links can line up, their sum is the same figure without the search's error.
    return reach if abs(farthest - reach) < _SAME else farthest


def _farthest(file: ArmFile, end: Vector, travel: Sequence[float]) -> float:
    first, moved, axes = shoulder_index(file), ZERO, []
    for joint, distance in zip(file.joint[first:], travel[first:], strict=True):
        if joint.slides:
            moved = add_scaled(moved, direction(joint.axis), distance)
        else:
            axes.append((add(metres(joint.at), moved), direction(joint.axis)))
    return _shortest_path(metres(file.joint[first].at), tuple(axes), add(end, moved))


@lru_cache(maxsize=256)
def _shortest_path(start: Vector, axes: tuple[Line, ...], end: Vector) -> float:
    """By Weiszfeld's method: least squares over and over, with each leg weighted by one over its last length."""
    lines = (start, ZERO), *axes, (end, ZERO)
    weights, shortest = [1.0] * (len(lines) - 1), float("inf")
    for _ in range(_ROUNDS):
        points = [add_scaled(at, way, along) for (at, way), along in zip(lines, _places(lines, weights), strict=True)]
        total = 0.0
        for index, (near, far) in enumerate(pairwise(points)):
            leg = length(sub(far, near))
            total, weights[index] = total + leg, 1.0 / max(leg, _SHORTEST_LEG)
        if total > shortest - _SETTLED:
            break
        shortest = total
    return shortest


def _places(lines: Sequence[Line], weights: Sequence[float]) -> list[float]:
    """How far along each line to go for the least weighted sum of squared legs: a tridiagonal system."""
    couplings, places = [0.0], [0.0]
    for k in range(1, len(lines) - 1):
        (before, inward), (at, way), (after, outward) = lines[k - 1 : k + 2]
        inner, outer = weights[k - 1], weights[k]
        pull, back = inner * dot(way, sub(before, at)) + outer * dot(way, sub(after, at)), inner * dot(way, inward)
        pivot = inner + outer - back * couplings[-1]
        couplings.append(outer * dot(way, outward) / pivot)
        places.append((pull + back * places[-1]) / pivot)
    places.append(0.0)
    for k in reversed(range(1, len(lines) - 1)):
        places[k] += couplings[k] * places[k + 1]
    return places
