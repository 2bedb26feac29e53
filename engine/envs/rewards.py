"""Goals as vectors, and the reward as a function of two of them, so that hindsight can relabel an episode.

In a pick, stack or toss a goal is each block's centre from the lowest up, the gap from the grip to the next block, and
whether all are delivered. In a level it is each goal's count, the points just scored, and whether the run has failed.
"""

from math import sqrt
from typing import NamedTuple

from ..jit import helper, kernel
from ..maths.vector import Array, Vector

_STAGE = 0.25  # the cost of each of grabbing, letting go and settling that is still to come, beside 1 for a reach
_FAILURE = 100.0  # steps' worth, so that failing is no way to end an episode cheaply


class Scoring(NamedTuple):
    placed: int  # how many blocks' centres a goal holds; 0 in a level
    tolerance: Vector  # m: how far a centre may be from its place
    reach: float
    dense: bool
    for_points: bool


@helper
def is_placed(scoring: Scoring, achieved: Array, desired: Array) -> bool:
    placed = True
    for index in range(3 * scoring.placed):
        placed &= abs(achieved[index] - desired[index]) <= scoring.tolerance[index % 3]
    return placed


@helper
def reward(scoring: Scoring, achieved: Array, desired: Array) -> float:
    """0 at the goal, and below 0 elsewhere. In a game that is played for points, it is those just scored."""
    if scoring.for_points:
        return float(achieved[-2])
    if not scoring.placed:
        short, wanted = 0.0, 0.0
        for index in range(len(desired) - 2):
            short, wanted = short + max(desired[index] - achieved[index], 0.0), wanted + desired[index]
        cost = 0.0 if not short else short / wanted if scoring.dense else 1.0
        return 0.0 - cost - _FAILURE * (achieved[-1] > desired[-1])
    placed = is_placed(scoring, achieved, desired)
    if placed and achieved[-1] >= desired[-1]:
        return 0.0
    if not scoring.dense:
        return -1.0
    gap, distance = float(achieved[-2]), 0.0
    for start in range(0, 3 * scoring.placed, 3):
        x, y, z = (
            achieved[start] - desired[start],
            achieved[start + 1] - desired[start + 1],
            achieved[start + 2] - desired[start + 2],
        )
        distance += sqrt(x * x + y * y + z * z)
    stages = 2 if gap == 0.0 else 1 if placed else 3
    return -(distance + (0.0 if placed else gap)) / scoring.reach - _STAGE * stages


@kernel
def rewards(scoring: Scoring, achieved: Array, desired: Array, out: Array) -> None:
    for index in range(len(out)):
        out[index] = reward(scoring, achieved[index], desired[index])
