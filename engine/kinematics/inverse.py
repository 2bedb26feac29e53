"""Inverse kinematics for any chain: damped least squares, from the best first guess and then from others.

A start that is all but on the goal is only corrected. Otherwise the first guess is the nearest closed-form branch where
the arm has one, or else the start. An answer counts as solved only once forward kinematics puts the tip on the goal.
"""

from math import inf, pi
from typing import NamedTuple

import numpy as np

from ..jit import helper
from ..maths.pose import Pose, load_pose
from ..maths.rotation import IDENTITY, Rotation, rotate, swing_between, turn_between
from ..maths.twist import Twist, load_twist, store_twist, velocity_at
from ..maths.vector import ZERO, Array, add_scaled, clamp, cross, dot, length, load, scale, sub, unit
from .chain import flat_kernel, link_frame
from .closed_form import (
    FREE,
    MOST_BRANCHES,
    ORIENTED,
    POINTING,
    Goal,
    Record,
    Search,
    has_closed_form,
    nearest_reading,
    solve_branches,
)
from .dls import limited_step
from .forward import usable

POSITION_TOLERANCE = 5e-7  # m
ANGLE_TOLERANCE = 1e-4  # rad
ROUNDING = 1e-6  # m: a position given to six decimals may be this far from the one that was meant

MISSED, UNUSABLE = -1, -2
EVERY_BRANCH = -1

_STEPS = 60  # for one guess
_ALL_STEPS = 1000  # for them all, which bounds the time that a miss takes
_DAMPING = 0.05  # λ² over the squared error: cautious when far, and Newton's method when near
_PATIENCE = 4  # steps that may pass without the squared error falling by a tenth
_LONGEST_STEP = 1.0  # rad
_NEAR = 0.002  # reaches or radians: from further off, one step cannot land within the tolerances
_GENTLE = 1e-4  # λ² for that step: an error within the tolerances then turns no joint by more than 0.3°


class Work(NamedTuple):
    step: Array  # (n,)
    scratch: Array  # (7, 6)
    columns: Array  # (n, 6)


@helper
def is_rotation(r: Rotation) -> bool:
    """To about three decimals, and not a mirror."""
    skew = sub(cross(r[0], r[1]), r[2])
    return abs(dot(r[0], r[0]) - 1.0) + abs(dot(r[1], r[1]) - 1.0) + abs(dot(r[0], r[1])) + dot(skew, skew) * 1e3 < 1e-2


@helper
def make_goal(layout: Record, position: Array, aim: Array) -> Goal:
    """`aim` is a rotation matrix (3, 3), the gripper's direction (1, 3), or empty (0, 3)."""
    rotation: Rotation = IDENTITY
    pointing = ZERO
    if len(aim) == ORIENTED:
        rotation = load(aim[:, 0]), load(aim[:, 1]), load(aim[:, 2])
        pointing = rotate(rotation, load_pose(layout["hand_frame"])[0][2])
    elif len(aim) == POINTING:
        pointing = load(aim[0])
    return Goal(len(aim), load(position), rotation, unit(pointing))


@helper
def goal_error(layout: Record, goal: Goal, tip: Pose) -> Twist:
    """The move and the turn that would put the tip on the goal."""
    turn = ZERO
    if goal.kind == ORIENTED:
        turn = turn_between(tip[0], goal.rotation)
    elif goal.kind == POINTING:
        turn = swing_between(rotate(tip[0], load_pose(layout["hand_frame"])[0][2]), goal.pointing)
    return sub(goal.position, tip[1]), turn


@helper
def within_tolerance(error: Twist, distance: float) -> bool:
    move, turn = error
    return dot(move, move) <= distance * distance and dot(turn, turn) <= ANGLE_TOLERANCE * ANGLE_TOLERANCE


@helper
def _goal_columns(travel: Array, layout: Record, kind: int, tip: Pose, per_metre: float, columns: Array) -> None:
    """Turns the chain's twists into Jᵀ for what a goal fixes, with every coordinate counted in radians."""
    gripper = rotate(tip[0], load_pose(layout["hand_frame"])[0][2])
    for k in range(len(columns)):
        twist, size = load_twist(columns[k]), travel[k]["scale"]
        spin = scale(twist[1], 0.0 if kind == FREE else size)
        if kind == POINTING:
            spin = add_scaled(spin, gripper, -dot(spin, gripper))
        store_twist(columns[k], (scale(velocity_at(twist, tip[1]), size * per_metre), spin))


@helper
def _take_step(search: Search, work: Work, error: Twist, damping_squared: float) -> None:
    travel, q, step = search.travel, search.q, work.step
    limited_step(travel, q, work.columns, error, damping_squared, work.scratch, step)
    longest = _LONGEST_STEP
    for k in range(len(q)):
        longest = max(longest, abs(step[k]))
    for k in range(len(q)):
        moved = q[k] + step[k] * travel[k]["scale"] * (_LONGEST_STEP / longest)
        q[k] = clamp(moved, travel[k]["low"], travel[k]["high"])


@helper
def _stay(layout: Record, goal: Goal, search: Search, work: Work) -> bool:
    """Whether the start, or one small step from it, meets the goal. If so, `search.q` is left there.

    At a singularity the exact answer to a rounded goal can be far away, though the start is within the tolerances.
    """
    per_metre = ANGLE_TOLERANCE / POSITION_TOLERANCE  # so that the step spends the slack where there is most
    rounded = False
    _guess(search, 0)
    for stepped in range(2):
        tip = link_frame(search.chain, search.q, len(search.chain) + 1, 1.0, work.columns)
        move, turn = error = goal_error(layout, goal, tip)
        if within_tolerance(error, POSITION_TOLERANCE):
            return True
        if stepped or length(move) / layout["reach"] + length(turn) > _NEAR:
            break
        rounded = within_tolerance(error, ROUNDING)
        _goal_columns(search.travel, layout, goal.kind, tip, per_metre, work.columns)
        _take_step(search, work, (scale(move, per_metre), turn), _GENTLE)
    _guess(search, 0)
    return rounded  # at full stretch, no small step takes up even that


@helper
def _descend(layout: Record, goal: Goal, search: Search, work: Work) -> tuple[float, int]:
    """Improves `search.q` until it is on the goal or stalls. Gives the squared error (0 if solved) and the steps."""
    chain, travel, q = search.chain, search.travel, search.q
    per_metre = 2.0 / layout["reach"]  # half the reach counts as a radian, so that size does not matter
    to_beat, last_gain, count = inf, 0, 0
    while True:
        tip = link_frame(chain, q, len(chain) + 1, 1.0, work.columns)
        move, turn = goal_error(layout, goal, tip)
        count += 1
        if within_tolerance((move, turn), POSITION_TOLERANCE):
            return 0.0, count
        move = scale(move, per_metre)
        miss = dot(move, move) + dot(turn, turn)
        if miss < to_beat:
            to_beat, last_gain = 0.9 * miss, count
        if count == _STEPS or count > last_gain + _PATIENCE:
            return miss, count
        _goal_columns(travel, layout, goal.kind, tip, per_metre, work.columns)
        # A step that gained nothing overshot, as steps do towards a goal out of reach: damp the next ones harder.
        _take_step(search, work, (move, turn), _DAMPING * miss * (1 << 3 * (count - last_gain)))


@helper
def _guess(search: Search, number: int) -> None:
    """Guess 0 is the start. The next few shake it out of a singularity, and from the eighth they lie anywhere."""
    travel, start, q = search.travel, search.start, search.q
    spread = min(1.0, number * number * number / 512.0)
    seed = 1 + number * 7919
    for k in range(len(q)):
        for _ in range(2):
            seed = seed * 48271 % 2147483647  # Lehmer's generator
        low, high = travel[k]["low"], travel[k]["high"]
        middle = clamp(start[k], low + pi, high - pi)  # of one whole turn, or of as much as the limits allow
        anywhere = max(low, middle - pi), min(high, middle + pi)
        drawn = anywhere[0] + (anywhere[1] - anywhere[0]) * (seed / 2147483647)
        q[k] = clamp(start[k] + (drawn - start[k]) * spread, low, high)


@helper
def _well_formed(goal: Goal, position: Array, start: Array) -> bool:
    aimed = goal.kind == FREE or dot(goal.pointing, goal.pointing) > 0.5
    return usable(position) and usable(start) and aimed and is_rotation(goal.rotation)


def new_room(n: int) -> Array:
    """The rows that `solve` works in, so that it allocates nothing: the branches, three poses, the scratch and Jᵀ."""
    return np.empty((MOST_BRANCHES + 3 + 7 + n, max(n, 6)))


@flat_kernel
def solve(
    chain: Array,
    travel: Array,
    layouts: Array,
    room: Array,
    position: Array,
    aim: Array,
    q: Array,
    first: int,
    last: int,
) -> int:
    """Tries the guesses `first` to `last`, and gives the number of the one that solved, or MISSED or UNUSABLE.

    `q` holds the start, and is left holding the solution or the nearest miss. With `first` as EVERY_BRANCH, it instead
    counts the closed form's branches, and leaves them in the first rows of `room`.
    """
    layout, n = layouts[0], len(q)
    goal = make_goal(layout, position, aim)
    if not _well_formed(goal, position, q):
        return UNUSABLE
    search = Search(chain, travel, room[MOST_BRANCHES, :n], room[MOST_BRANCHES + 1, :n])
    work = Work(room[MOST_BRANCHES + 2, :n], room[MOST_BRANCHES + 3 : MOST_BRANCHES + 10], room[MOST_BRANCHES + 10 :])
    for k in range(n):
        search.start[k] = q[k]
    if first == 0 and _stay(layout, goal, search, work):
        for k in range(n):
            q[k] = search.q[k]
        return 0
    count = 0
    if first <= 0 and has_closed_form(layout, goal.kind):
        count = solve_branches(layout, goal, search, room, first == EVERY_BRANCH)
    if first == EVERY_BRANCH:
        return count
    least, spent = inf, 0
    for number in range(first, last + 1):
        if number == 0 and count:
            for k in range(n):
                search.q[k] = room[count - 1, k]
        else:
            _guess(search, number)
        miss, steps = _descend(layout, goal, search, work)
        if miss < least:
            least = 0.9 * miss  # a later guess, being farther from the start, must be clearly better
            for k in range(n):
                joint, found = travel[k], search.q[k]
                found = nearest_reading(joint, search.start[k], found) if joint["hinge"] else found
                q[k] = clamp(found, joint["low"], joint["high"])
        if miss == 0.0:
            return number
        spent += steps
        if spent > _ALL_STEPS:
            break
    return MISSED
