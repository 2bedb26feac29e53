"""Inverse kinematics as callers meet it: which solution is preferred, and what is said when there is none."""

from math import fsum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..kinematics import inverse
from ..kinematics.closed_form import FREE, ORIENTED, TURNTABLE_WEIGHT, has_closed_form
from ..maths.pose import pose_of
from ..maths.rotation import rotate
from ..maths.vector import Array, dot, length, load, sub
from . import inputs, reasons
from .branch_search import search_branches, settler
from .linkage import Linkage

ANY_WAY = np.empty((FREE, 3))
NEARBY, ANYWHERE = 3, 200  # the last guess tried: only the start shaken a little, or all over the joints' ranges

_DOWN_GUESSES = 12
_NEARLY_DOWN = 0.999  # the cosine of 2.6°
_FLOOR_REFUSALS = 24  # how many solutions under the floor are enough to give up


class Branch(NamedTuple):
    q: Array
    reason: str | None  # None if the arm can hold this pose


class Solution(NamedTuple):
    q: Array | None  # None if refused
    reason: str | None  # None if solved
    refused: tuple[Branch, ...]  # if refused, the poses that would have reached
    closest: Array  # `q`, or else the nearest miss within the limits


def ik(
    arm: Linkage,
    position: ArrayLike,
    rotation: ArrayLike | None = None,
    start: ArrayLike | None = None,
    pointing: ArrayLike | None = None,
    floor: float | None = None,
) -> Solution:
    """Joint values that put the tip at `position`, near `start` (or home) and within the limits.

    `rotation` (3, 3) fixes the tip's axes; `pointing` fixes only the gripper's direction. With neither, any will do:
    the gripper points down if it can, unless a `start` that points elsewhere asks for the smallest move instead.
    `floor` is a height relative to the base, below which no part of the arm may go.
    """
    # Only shapes are checked here. The kernel notices a bad value for next to nothing, and `_check` then names it.
    target, aim = inputs.shaped(position, "position", inputs.XYZ), aim_of(rotation, pointing)
    q = arm.home if start is None else inputs.shaped(start, "start", arm.names)
    if floor is not None:
        floor = inputs.number(floor, "floor")
    if aim is ANY_WAY and _prefers_down(arm, target, None if start is None else inputs.finite(q, "start")):
        last = 0 if start is not None or arm.closed_form else _DOWN_GUESSES
        down = solve(arm, target, np.array([arm.down]), q, floor, last, explain=False)
        if not down.reason:
            return down
        if start is None:
            q = down.closest  # so the gripper gives way no more than it must
    return solve(arm, target, aim, q, floor)


def branches(
    arm: Linkage,
    position: ArrayLike,
    rotation: ArrayLike | None = None,
    start: ArrayLike | None = None,
    pointing: ArrayLike | None = None,
    floor: float | None = None,
) -> list[Branch]:
    """Every solution, each with the reason that the arm cannot hold it, if there is one. Out of reach there are none.

    The gripper points down unless told otherwise. With no closed form they are searched for, and an arm with joints to
    spare, which has endless solutions, gives a few that are far apart.
    """
    target, aim = inputs.vector(position, "position"), check_aim(aim_of(rotation, pointing))
    q = arm.home if start is None else inputs.vector(start, "start", arm.names)
    floor = None if floor is None else inputs.number(floor, "floor")
    if arm.closed_form:
        return list_branches(
            arm, target, aim if has_closed_form(arm.layout, len(aim)) else np.array([arm.down]), q, floor
        )
    found = search_branches(arm, target, np.array([arm.down]), q) if aim is ANY_WAY else []
    return [Branch(q, reasons.why_not_pose(arm, q, floor)) for q in found or search_branches(arm, target, aim, q)]


def solve(
    arm: Linkage,
    target: Array,
    aim: Array,
    start: Array,
    floor: float | None,
    last: int = ANYWHERE,
    explain: bool = True,
) -> Solution:
    """`ik` for exactly this aim, from arrays of the right shapes, trying the guesses up to `last`.

    Wording a miss takes far longer than finding it, so a caller that will try something else need not `explain`.
    """
    refused: tuple[Branch, ...] = ()
    guess = 0
    while True:
        q = start.copy()
        guess = arm.solver(target, aim, q, guess, last)
        if guess == inverse.MISSED and arm.rounded and arm.solver(target, aim, q, 0, -1) == 0:
            guess = last  # the slack allowed in the gripper's direction has taken up the rounding
        if guess < 0:
            break
        if floor is None or not (reason := reasons.why_not_pose(arm, q, floor)):
            return tuple.__new__(Solution, (q, None, (), q))  # the class's own constructor is a Python function
        if choices := list_branches(arm, target, aim, start, floor):
            if allowed := [branch for branch in choices if not branch.reason]:
                q = nearest(arm, allowed, start).q
                return Solution(q, None, (), q)
            break
        refused += (Branch(q, reason),)
        guess += 1
        if guess > last or len(refused) == _FLOOR_REFUSALS or reasons.under_floor(arm, target, floor):
            break
    if guess == inverse.UNUSABLE:
        _check(target, aim, start)
    if not explain:
        return Solution(None, "out of reach", refused, q)
    refused = tuple(list_branches(arm, target, aim, start, floor)) or refused
    causes = [branch.reason for branch in refused if branch.reason]
    return Solution(None, reasons.why_not(arm, target, aim, q, causes, floor), refused, q)


def list_branches(arm: Linkage, target: Array, aim: Array, start: Array, floor: float | None) -> list[Branch]:
    if not has_closed_form(arm.layout, len(aim)):
        return []
    room = inverse.new_room(len(start))  # not the arm's, which another thread could overwrite before it is read
    count = inverse.solve(arm.chain, arm.travel, arm.layouts, room, target, aim, start, inverse.EVERY_BRANCH, 0)
    found = list(room[:count, : len(start)])
    if arm.rounded:
        found = list(filter(settler(arm, target, aim), found))
    # The branches are mirror images, so if one misses a goal that is out of the arm's plane, they all do.
    if found and not reasons.on_goal(arm, target, aim, found[0]):
        return []
    return [Branch(q, reasons.why_not_pose(arm, q, floor)) for q in found]


def nearest(arm: Linkage, choices: list[Branch], start: Array) -> Branch:
    weights = np.where(np.arange(len(start)) == arm.layout["turntable"], TURNTABLE_WEIGHT, 1.0)
    return min(choices, key=lambda branch: fsum(weights * (branch.q - start) * (branch.q - start)))


def aim_of(rotation: ArrayLike | None, pointing: ArrayLike | None) -> Array:
    """The orientation wanted, as kernels take it: (3, 3), (1, 3) or (0, 3)."""
    if rotation is None:
        return ANY_WAY if pointing is None else inputs.shaped(pointing, "pointing", inputs.XYZ)[None]
    if pointing is not None:
        raise InputError("give either rotation or pointing, not both")
    aim = inputs.floats(rotation, "rotation")
    if aim.shape != (3, 3):
        raise InputError(f"rotation: expected a 3x3 matrix, got shape {aim.shape}")
    return aim


def check_aim(aim: Array) -> Array:
    if len(aim) == ORIENTED:
        if not inverse.is_rotation(tuple(inputs.finite(aim, "rotation").T.tolist())):
            raise InputError("rotation: its columns must be perpendicular unit vectors, in right-handed order")
    elif len(aim) and not np.abs(inputs.finite(aim[0], "pointing")).max() > 1e-100:
        raise InputError("pointing: is zero, so it has no direction")
    return aim


def _check(target: Array, aim: Array, start: Array) -> None:
    inputs.finite(target, "position")
    inputs.finite(start, "start")
    check_aim(aim)


def _prefers_down(arm: Linkage, target: Array, start: Array | None) -> bool:
    """Whether to try for a gripper that points down: not if the start points elsewhere, or is there already."""
    if arm.file.gripper.swivel or has_closed_form(arm.layout, FREE):
        return False
    if start is None:
        return True
    axes, tip = pose_of(arm.fk(start))
    nearly_down = dot(rotate(axes, arm.gripper_end[0][2]), arm.down) > _NEARLY_DOWN
    return nearly_down and not length(sub(load(target), tip)) <= inverse.ROUNDING
