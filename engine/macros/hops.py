"""Getting over things: straight up, across, and straight down."""

from collections.abc import Iterator
from itertools import chain, pairwise, product

import numpy as np

from ..maths.vector import Array, dot, flat, length, sub
from ..planning.controller import ArmController
from ..planning.trajectories import Blend
from ..sim.reach import grip_at
from .poses import GripGoal, joint_path, reach, solve

_HEIGHTS = (0.3, 0.8, 1.3, 1.8, 2.4, 3.0, 4.0, 5.5)  # blocks: the hops that an errand tries
_ROOM = 0.12  # blocks: how wide a berth it gives things


def hop(controller: ArmController, goal: GripGoal) -> list[Array]:
    """The legs of the lowest hop to a goal that touches nothing on the way across."""
    arm = controller.arm
    end = reach(controller, goal)
    goal, here = GripGoal(grip_at(arm, end)[0], goal.at), _here(controller)
    if (
        length(flat(sub(goal.at, controller.at))) < 0.1 * controller.block_size
        and dot(goal.axes[1], here.axes[1]) > 0.99
    ):
        return [np.array([arm.q, end])]
    ups, overs = [arm.q, *_ladder(controller, here, arm.q)], list(_ladder(controller, goal, end))
    pairs = sorted(product(range(len(ups)), range(len(overs))), key=lambda pair: (pair[0] + pair[1], pair[0]))
    up, over = len(ups) - 1, len(overs) - 1
    for room in (_ROOM, -0.02):
        if found := next((pair for pair in pairs if _is_free(controller, ups[pair[0]], overs[pair[1]], room)), None):
            up, over = found
            break
    else:
        if _is_free(controller, arm.q, end, -0.02):  # under a shelf there is no room for a hop
            return [joint_path(controller, arm.q, end)]
    down = [*overs[: over + 1][::-1], end]
    legs = [_evenly(controller, ups[: up + 1]), joint_path(controller, ups[up], down[0]), _evenly(controller, down)]
    return [leg for leg in legs if len(leg) > 1]


def high_enough(controller: ArmController, end: Array) -> Array:
    """The lowest pose above the arm's own from which the way to `end` is free, or else its own."""
    now = controller.arm.q
    rungs = chain([now], _ladder(controller, _here(controller), now))
    return next((q for q in rungs if _is_free(controller, q, end, 0.0 if q is now else _ROOM)), now)


def _here(controller: ArmController) -> GripGoal:
    """A gripper that points down stays so on the way up."""
    return GripGoal(controller.arm.grip[0], controller.at, tilt=controller.arm.grip[0][2][2] < -0.9)


def _ladder(controller: ArmController, goal: GripGoal, q: Array) -> Iterator[Array]:
    """Poses at each of the heights above a goal, as far as the arm can go straight up."""
    for height in _HEIGHTS:
        higher = solve(controller, goal.raised(height * controller.block_size), q)
        if higher is None or controller.rig.arm.apart(higher, q) > 1.5:
            return
        q = higher
        yield q


def _evenly(controller: ArmController, rungs: list[Array]) -> Array:
    """A path through poses that are above each other, with its points evenly spaced in height."""
    if len(rungs) < 3:
        return np.array(rungs)
    points = [rungs[0]]
    for low, high in pairwise(rungs):
        count = max(
            1,
            round(
                10.0
                * abs(grip_at(controller.arm, high)[1][2] - grip_at(controller.arm, low)[1][2])
                / controller.block_size
            ),
        )
        points += [low + (high - low) * (index / count) for index in range(1, count + 1)]
    return np.array(points)


def _is_free(controller: ArmController, start: Array, end: Array, room: float) -> bool:
    way = length(sub(grip_at(controller.arm, end)[1], grip_at(controller.arm, start)[1])) / controller.block_size
    if not controller.is_clear(end, room) or not controller.is_clear(start, room):
        return False
    return all(
        controller.is_clear(q, room)
        for q in Blend(controller, list(joint_path(controller, start, end))).trajectory(6 + int(10.0 * way))
    )
