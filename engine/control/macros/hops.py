"""Getting over things: straight up, across, and straight down."""

from collections.abc import Iterator
from itertools import chain, pairwise, product

import numpy as np

from ...maths.vector import Array, dot, flat, length, sub
from ...sim.reach import grip_at
from ..hand import Hand
from .motion import blend, direct
from .poses import GripGoal, joint_path, reach, solve

_HEIGHTS = (0.3, 0.8, 1.3, 1.8, 2.4, 3.0, 4.0, 5.5)  # blocks: the hops that an errand tries
_ROOM = 0.12  # blocks: how wide a berth it gives things


def hop(hand: Hand, goal: GripGoal) -> list[Array]:
    """The legs of the lowest hop to a goal that touches nothing on the way across."""
    arm = hand.arm
    end = reach(hand, goal)
    goal, here = GripGoal(grip_at(arm, end)[0], goal.at), _here(hand)
    if length(flat(sub(goal.at, hand.at))) < 0.1 * hand.block and dot(goal.axes[1], here.axes[1]) > 0.99:
        return [direct(hand, end)]
    ups, overs = [arm.q, *_ladder(hand, here, arm.q)], list(_ladder(hand, goal, end))
    pairs = sorted(product(range(len(ups)), range(len(overs))), key=lambda pair: (pair[0] + pair[1], pair[0]))
    up, over = len(ups) - 1, len(overs) - 1
    for room in (_ROOM, -0.02):
        if found := next((pair for pair in pairs if _is_free(hand, ups[pair[0]], overs[pair[1]], room)), None):
            up, over = found
            break
    else:
        if _is_free(hand, arm.q, end, -0.02):  # under a shelf there is no room for a hop
            return [joint_path(hand, arm.q, end)]
    down = [*overs[: over + 1][::-1], end]
    legs = [_evenly(hand, ups[: up + 1]), joint_path(hand, ups[up], down[0]), _evenly(hand, down)]
    return [leg for leg in legs if len(leg) > 1]


def high_enough(hand: Hand, end: Array) -> Array:
    """The lowest pose above the arm's own from which the way to `end` is free, or else its own."""
    now = hand.arm.q
    rungs = chain([now], _ladder(hand, _here(hand), now))
    return next((q for q in rungs if _is_free(hand, q, end, 0.0 if q is now else _ROOM)), now)


def _here(hand: Hand) -> GripGoal:
    """A gripper that points down stays so on the way up."""
    return GripGoal(hand.arm.grip[0], hand.at, tilt=hand.arm.grip[0][2][2] < -0.9)


def _ladder(hand: Hand, goal: GripGoal, q: Array) -> Iterator[Array]:
    """Poses at each of the heights above a goal, as far as the arm can go straight up."""
    for height in _HEIGHTS:
        higher = solve(hand, goal.raised(height * hand.block), q)
        if higher is None or hand.rig.arm.apart(higher, q) > 1.5:
            return
        q = higher
        yield q


def _evenly(hand: Hand, rungs: list[Array]) -> Array:
    """A path through poses that are above each other, with its points evenly spaced in height."""
    if len(rungs) < 3:
        return np.array(rungs)
    points = [rungs[0]]
    for low, high in pairwise(rungs):
        count = max(1, round(10.0 * abs(grip_at(hand.arm, high)[1][2] - grip_at(hand.arm, low)[1][2]) / hand.block))
        points += [low + (high - low) * (index / count) for index in range(1, count + 1)]
    return np.array(points)


def _is_free(hand: Hand, start: Array, end: Array, room: float) -> bool:
    way = length(sub(grip_at(hand.arm, end)[1], grip_at(hand.arm, start)[1])) / hand.block
    if not hand.is_clear(end, room) or not hand.is_clear(start, room):
        return False
    return all(hand.is_clear(q, room) for q in blend(joint_path(hand, start, end), 6 + int(10.0 * way)))
