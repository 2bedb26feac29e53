"""Inverse kinematics for plans: from a place for the grip to joint values, or to the reason why there are none."""

from collections.abc import Iterator
from math import pi
from random import Random
from typing import NamedTuple

import numpy as np

from ..arms.tolerances import PARALLEL
from ..errors import Refusal
from ..maths.pose import Pose
from ..maths.rotation import Rotation, rolled, rotate
from ..maths.vector import DOWN, UP, ZERO, Array, Vector, add_scaled, dot, length, sub
from ..sim.clock import TICK
from ..sim.motion import TWIST_WEIGHT, Pull, approach
from ..sim.reach import arrives, slide, swing_round
from .collision import LINK_MARGIN, CollisionModel
from .faults import describe

_GUESSES = 6  # random starts, for an arm with several branches
_GENTLE = 0.6  # of the way to its limits: the most that a guess bends a redundant arm, lest it knot
_WIDEST_GUESS = 3.2  # radians either way: a whole turn
_BENDS, _MOST_BENDS = 3, 12  # steps away from obstacles, between neighbouring poses and from afar
_BEND_STEP = 0.2  # radians
_FARTHEST = 1.6  # reaches from the base's origin, which may be well below the shoulder
_AT_LIMIT = 1e-6  # radians
# Blocks:
_ON_TARGET = 0.02
_ANY_ATTITUDE = 0.9  # a grip that gets this near to a block's centre may be able to take it
_BEND_SIGHT, _BEND_SKIN = 0.6, 0.15  # links keep off what is this near, by this much


class GripGoal(NamedTuple):
    """Where the grip should go."""

    axes: Rotation
    at: Vector
    tilt: bool = True  # the way that it points matters
    roll: bool = False  # and so does its roll, to the degree. Otherwise a quarter turn more or less will do
    offset: Vector = ZERO  # the point, in the grip's frame, that goes to `at`

    @property
    def grip(self) -> Pose:
        return self.axes, sub(self.at, rotate(self.axes, self.offset))

    def raised(self, height: float) -> "GripGoal":
        return self._replace(at=add_scaled(self.at, UP, height))


def in_mm(point: Vector) -> str:
    return f"({', '.join(str(round(1000 * value)) for value in point)})"


def slide_to(
    model: CollisionModel,
    start: Array,
    goal: Pose,
    tilt: float = 1.0,
    twist: bool = True,
    bends: int = _BENDS,
    offset: Vector = ZERO,
) -> Array:
    """As near to `goal` as the arm gets from `start`. `tilt` weighs the gripper's orientation against its place.

    A redundant arm takes up to `bends` steps to bend its links round whatever they would touch.
    """
    arm, weights = model.arm, (tilt * float(model.rig.can_tilt), tilt * twist * model.rig.can_twist * TWIST_WEIGHT)
    q = slide(arm, start, goal, *weights, offset)
    model.spend(len(q) // 2)
    for _ in range(bends if _is_redundant(model) else 0):
        if not (model.contacts(q, LINK_MARGIN)["box"] < arm.link_boxes).any():
            break
        links, bent = model.boxes[: arm.link_boxes], q.copy()
        links["margin"] = _BEND_SIGHT * model.block_size
        stride, skin = _BEND_STEP / (model.rig.servo_speed * TICK), _BEND_SKIN * model.block_size
        pull = Pull(goal, offset, 1.0, *weights, wish_share=0.0, speed_share=stride, skin=skin, pushes=False)
        approach(model.hull, bent, q, pull, model.contacts_of(links), model.bodies)
        q = slide(arm, bent, goal, *weights, offset)
        model.spend(len(q))
    return q


def attempts(
    model: CollisionModel,
    start: Array,
    goal: Pose,
    tilt: float = 1.0,
    twist: bool = True,
    bends: int = _MOST_BENDS,
    offset: Vector = ZERO,
) -> Iterator[Array]:
    """Best efforts at `goal`: by sliding from `start`, from the usual pose, and then on any other branch."""
    for seed in (start, model.rig.start):
        model.spend(len(seed))  # for swinging round
        yield slide_to(model, swing_round(model.arm, seed, goal[1]), goal, tilt, twist, bends, offset)
    rng = Random(0)
    for _ in range(_GUESSES if _is_redundant(model) or model.rig.plane or model.rig.free_wrist else 0):
        guess = random_pose(model, rng, _GENTLE if _is_redundant(model) else 1.0)
        yield slide_to(model, guess, goal, tilt, twist, bends, offset)


def random_pose(model: CollisionModel, rng: Random, spread: float = 1.0) -> Array:
    """Joint values within a share of the way from the usual pose to the limits."""
    usual, widest = model.rig.start, _WIDEST_GUESS * model.rig.arm.scales
    low, high = np.clip(model.rig.arm.limits.T, usual - widest, usual + widest)
    return usual + spread * (low + (high - low) * np.array([rng.random() for _ in usual]) - usual)


def is_at(model: CollisionModel, q: Array, goal: Pose, within: float = _ON_TARGET, twist: bool = True) -> bool:
    """Whether the grip is `within` blocks of `goal`, and facing its way as far as this arm can choose."""
    axes, centre = model.grip(q)
    facing = not model.rig.can_tilt or dot(axes[2], goal[0][2]) > PARALLEL
    square = not (twist and model.rig.can_twist) or dot(axes[1], goal[0][1]) > PARALLEL
    return facing and square and length(sub(centre, goal[1])) < within * model.block_size


def within_reach(model: CollisionModel, point: Vector) -> bool:
    """A quick test that passes wherever the gripper might get to, in some attitude or other."""
    if length(sub(point, model.rig.base[1])) > _FARTHEST * model.hull.reach:
        return False
    poses = attempts(model, model.rig.start, (model.rig.hanging, point), 0.0, bends=0)
    return any(length(sub(model.grip(q)[1], point)) < _ANY_ATTITUDE * model.block_size for q in poses)


def solve(model: CollisionModel, goal: GripGoal) -> Array | None:
    """Joint values for a goal, near the arm's own. Of several, the first that is clear of fixed things."""
    fallback = None
    for seed in _nearby_seeds(model, goal):
        q = _solve_from(model, goal, seed)
        if q is not None and not len(model.fixtures(q)):
            return q
        fallback = q if fallback is None else fallback
    return fallback


def reach(model: CollisionModel, goal: GripGoal) -> Array:
    """As `solve`, but it refuses a goal that the arm cannot reach."""
    if goal.at[2] < 0.0:
        raise Refusal(f"{in_mm(goal.at)} is under the floor")
    q = solve(model, goal)
    if q is None:
        raise Refusal(f"{in_mm(goal.at)} is out of reach{_why_not(model, goal)}")
    return q


def _is_redundant(model: CollisionModel) -> bool:
    """Whether it can move its links while the gripper stays put."""
    return len(model.rig.start) > 6


def _nearby_seeds(model: CollisionModel, goal: GripGoal) -> Iterator[Array]:
    """A soft arm tries its start pose first: from its own, each of its many solutions would be more knotted."""
    rig, now = model.rig, model.arm.q
    for seed in (rig.start, now) if rig.soft else (now, rig.start):
        yield swing_round(model.arm, seed, goal.at)
    if (found := rig.reach_for(goal.grip[1], now, goal.axes[2])) is not None:
        yield found


def _solve_from(model: CollisionModel, goal: GripGoal, seed: Array) -> Array | None:
    def arrived(start: Array, axes: Rotation, twist: bool) -> Array | None:
        q = slide_to(model, start, (axes, goal.at), goal.tilt, twist, 0, goal.offset)
        square = not twist or dot(model.grip(q)[0][1], axes[1]) > PARALLEL
        there = arrives(model.arm, q, (axes, goal.at), goal.tilt and model.rig.can_tilt, goal.offset)
        return q if there and square else None

    q = arrived(seed, goal.axes, False)
    if q is not None and model.rig.can_twist and goal.tilt:
        turns = (0.0, pi) if goal.roll else (0.0, pi / 2, -pi / 2, pi)
        twisted = (arrived(q, rolled(goal.axes, turn), True) for turn in turns)
        q = next((found for found in twisted if found is not None), None if goal.roll else q)
    if q is None:
        return None
    endless = np.isinf(model.rig.arm.limits).all(axis=1)
    return q - 2.0 * pi * np.rint((q - model.arm.q) / (2.0 * pi)) * endless


def _why_not(model: CollisionModel, goal: GripGoal) -> str:
    controller, rig, pose = model.controller, model.rig, goal.grip
    if rig.plane and abs(dot(sub(pose[1], controller.at), rig.plane)) > _ON_TARGET * model.block_size:
        return ": this arm moves in one plane only"
    q = slide_to(model, swing_round(model.arm, rig.start, pose[1]), pose, goal.tilt, False, 0)
    anyhow = slide_to(model, q, pose, 0.0, bends=0)
    short = length(sub(model.grip(anyhow)[1], pose[1]))
    if short < _ON_TARGET * model.block_size:
        how = " with the gripper down" if dot(goal.axes[2], DOWN) > PARALLEL else " with the gripper pointing that way"
    else:
        q, how = anyhow, f" by {1000 * short:.0f} mm"
    stuck = np.flatnonzero(np.abs(rig.arm.limits - q[:, None]).min(axis=1) < _AT_LIMIT * rig.arm.scales)
    return f"{how}: {describe(controller.sim, model.arm, int(stuck[0])).reason}" if len(stuck) else how
