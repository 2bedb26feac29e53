"""Small moves of the tip: a jog solved exactly, and the damped steps with which an arm follows a target."""

from math import inf
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..kinematics import inverse
from ..kinematics.closed_form import FREE, POINTING
from ..kinematics.dls import fill_step
from ..maths.pose import pose_of
from ..maths.rotation import from_vector, rotate, turned, unrotate
from ..maths.vector import Array, add, capped, cross, dot, length, load
from ..words import unknown
from . import ik, inputs, plans
from .geometry import base_in_world
from .linkage import Linkage

# Leaving a straight wrist sideways turns the forearm by a right angle. Much more than that is another branch.
_FLIP = 1.9  # rad
_STALLED = 0.98  # a step that leaves this share of the squared error has got nowhere


def jog(
    arm: Linkage,
    q: ArrayLike,
    move: ArrayLike = (0, 0, 0),
    turn: ArrayLike = (0, 0, 0),
    frame: Literal["world", "base", "tool"] = "world",
    floor: float | None = None,
) -> ik.Solution:
    """Moves the tip by `move` and turns it on the spot by the rotation vector `turn`, both in `frame`'s axes.

    The world's axes are those of the arm's usual mount. An arm of few joints keeps what it can of its orientation.
    """
    start = inputs.vector(q, "q", arm.names)
    offset, spin = load(inputs.vector(move, "move")), load(inputs.vector(turn, "turn"))
    floor = None if floor is None else inputs.number(floor, "floor")
    axes, origin = pose_of(arm.fk(start))
    if frame == "tool":
        offset, spin = rotate(axes, offset), rotate(axes, spin)
    elif frame == "world":
        mount = base_in_world(arm.file)[0]
        offset, spin = unrotate(mount, offset), unrotate(mount, spin)
    elif frame != "base":
        raise InputError(unknown("frame", frame, ("world", "base", "tool")))
    target, aims = np.array(add(origin, offset)), plans.kept_aims(arm, start)
    if length(spin) > 0.0:
        gripper = load(arm.pointing(start))
        aims = [np.array(turned(axes, spin)).T.copy()]
        if len(arm.file.joint) < 6 and length(cross(spin, gripper)) > abs(dot(spin, gripper)):
            aims.append(np.array([rotate(from_vector(spin), gripper)]))
    for aim in aims:
        found = ik.solve(arm, target, aim, start, floor, ik.NEARBY)
        if found.q is not None and arm.apart(start, found.q) > _FLIP + length(spin):
            reason = plans.why_jump(arm, target, aim, start, found.q)
            found = ik.Solution(None, reason, (ik.Branch(found.q, reason),), start)
        if not found.reason:
            break
    return found


def dls_step(arm: Linkage, q: ArrayLike, error: ArrayLike, damping: float, scaled: bool = False) -> Array:
    """Δq = Jᵀ (J Jᵀ + λ² I)⁻¹ e, for an error of 3 values (a move) or 6 (a move and a turn). It ignores limits.

    With `scaled`, the step is the least in radians rather than in the coordinates' own units; hinges are unaffected.
    """
    start, wanted = inputs.vector(q, "q", arm.names), inputs.floats(error, "error")
    if wanted.shape not in ((3,), (6,)):
        raise InputError(f"error: expected 3 values (a move) or 6 (a move and a turn), got shape {wanted.shape}")
    scales = arm.scales if scaled else np.ones(len(start))
    padded, columns = np.zeros(6), arm.jacobian(start).T * scales[:, None]
    padded[: len(wanted)], columns[:, len(wanted) :] = inputs.finite(wanted, "error"), 0.0
    travel = arm.travel.copy()
    travel["low"], travel["high"] = -inf, inf
    return _step(travel, start, columns, padded, damping) * scales


def follow(
    arm: Linkage,
    q: ArrayLike,
    position: ArrayLike,
    rotation: ArrayLike | None = None,
    pointing: ArrayLike | None = None,
    damping: float = 0.05,
    seconds: float = 1 / 60,
) -> Array:
    """The joint values after one damped step towards a target, within the limits and what the servos do in `seconds`.

    A joint that pushes on its limit is left out, and the others make up for it. Towards a target out of reach, the arm
    stretches and comes to rest.
    """
    start, target = inputs.vector(q, "q", arm.names), inputs.vector(position, "position")
    start, aim = np.clip(start, *arm.limits.T), ik.check_aim(ik.aim_of(rotation, pointing))
    damping, allowed = inputs.number(damping, "damping", 0.0), arm.speeds * inputs.number(seconds, "seconds", 0.0)
    goal = inverse.make_goal(arm.layout, target, aim)
    lever = 0.25 * arm.reach  # a radian of turn counts as this much of a move

    def error_at(joints: Array) -> tuple[Array, float]:
        move, turn = inverse.goal_error(arm.layout, goal, pose_of(arm.fk(joints)))
        miss = dot(move, move) + lever * lever * dot(turn, turn)
        return np.array([*capped(move, lever), *(lever * value for value in capped(turn, 1.0))]), miss

    columns = arm.jacobian(start).T * arm.scales[:, None]
    columns[:, 3:] *= 0.0 if len(aim) == FREE else lever
    if len(aim) == POINTING:
        gripper = arm.pointing(start)
        columns[:, 3:] -= np.outer(dot(load(columns[:, 3:].T), load(gripper)), gripper)
    error, miss = error_at(start)

    def along(step: Array) -> tuple[float, Array]:
        step = step * (allowed / np.maximum(np.abs(step), allowed + 1e-300)).min()
        for _ in range(8):  # halve a step that overshoots, or the arm would shake at full stretch
            moved = np.clip(start + step, *arm.limits.T)
            if (left := error_at(moved)[1]) < miss:
                return left, moved
            step /= 2
        return miss, start

    left, moved = along(_step(arm.travel, start, columns, error, damping) * arm.scales)
    if left > _STALLED * miss and miss > 1e-6 * lever * lever:
        # To first order no joint shortens a straight arm, so the damped step is nil: set off towards a solution.
        solution = ik.solve(arm, target, aim, start, None, ik.NEARBY, explain=False).q
        if solution is not None and (escape := along(solution - start))[0] < left:
            return escape[1]
    return moved


def _step(travel: Array, q: Array, columns: Array, error: Array, damping: float) -> Array:
    step = np.empty(len(q))
    fill_step(travel, q, columns, error, inputs.number(damping, "damping", 0.0), np.empty((7, 6)), step)
    return step
