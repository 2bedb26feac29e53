"""From a place for the grip to joint values, or to the reason why there are none."""

from collections.abc import Iterator
from math import ceil, pi
from typing import NamedTuple

import numpy as np

from ..errors import Refusal
from ..maths.pose import Pose, compose, inverse
from ..maths.rotation import Rotation, rolled, turn_between, turned
from ..maths.vector import UP, ZERO, Array, Vector, add_scaled, dot, length, lerp, scale, sub
from ..physics.bodies import copied, place, pose_of_body
from ..planning.controller import ArmController
from ..planning.faults import describe
from ..sim.motion import TWIST_WEIGHT
from ..sim.reach import arrives, grip_at, slide, swing_round

_SNUG = 0.005  # blocks: a resting block sinks less than this
_JUMP = 0.35  # radians between neighbouring points of a line: more is a change of branch
_SOFT_POINTS = 16


class GripGoal(NamedTuple):
    """Where the grip should go."""

    axes: Rotation
    at: Vector
    tilt: bool = True  # the way that it points matters
    roll: bool = False  # and so does its roll, to the degree. Otherwise a quarter turn more or less will do

    def raised(self, height: float) -> "GripGoal":
        return self._replace(at=add_scaled(self.at, UP, height))


def in_mm(point: Vector) -> str:
    return f"({', '.join(str(round(1000 * value)) for value in point)})"


def solve(controller: ArmController, goal: GripGoal, start: Array | None = None) -> Array | None:
    """Joint values for a goal, near `start` or the arm's own. Of several, the first that is clear of fixed things."""
    fallback = None
    for seed in _seeds(controller, goal, controller.arm.q if start is None else start):
        q = _solve_from(controller, goal, seed)
        if q is not None and not len(controller.fixtures_at(q)):
            return q
        fallback = q if fallback is None else fallback
    return fallback


def reach(controller: ArmController, goal: GripGoal) -> Array:
    """As `solve`, but it refuses a goal that the arm cannot reach."""
    if goal.at[2] < 0.0:
        raise Refusal(f"{in_mm(goal.at)} is under the floor")
    q = solve(controller, goal)
    if q is None:
        raise Refusal(f"{in_mm(goal.at)} is out of reach{_why_not(controller, goal)}")
    return q


def joint_path(controller: ArmController, start: Array, end: Array) -> Array:
    """From one pose to another in joint space. A trunk that straightens on the way is drawn up, lest it sag."""
    if not controller.rig.arm.file.segment:
        return np.array([start, end])
    low, high = grip_at(controller.arm, start)[1][2], grip_at(controller.arm, end)[1][2]
    path = [start]
    for share in (index / _SOFT_POINTS for index in range(1, _SOFT_POINTS)):
        q = start + (end - start) * share
        axes, (x, y, z) = grip_at(controller.arm, q)
        height = low + (high - low) * share
        path.append(slide(controller.arm, q, (axes, (x, y, height)), controller.arm.tilt_weight) if z < height else q)
    return np.array([*path, end])


def straight_path(controller: ArmController, goal: GripGoal) -> Array:
    """Joint values, (points, n), that carry the grip centre along a straight line. Refuses before anything moves."""
    arm, (axes, start) = controller.arm, controller.arm.grip
    end = grip_at(arm, reach(controller, goal))[0]
    turn, path = turn_between(axes, end), [arm.q]
    count = min(200, 8 + ceil(10.0 * (length(sub(goal.at, start)) / controller.block_size + length(turn))))
    for index in range(1, count + 1):
        pose = turned(axes, scale(turn, index / count)), lerp(start, goal.at, index / count)
        tilt = arm.tilt_weight * goal.tilt
        q = slide(arm, path[-1], pose, tilt, tilt * TWIST_WEIGHT * controller.rig.can_twist)
        if not arrives(arm, q, pose, tilt):
            raise Refusal(f"the line leaves the arm's reach at {in_mm(pose[1])}")
        jumps = np.abs(q - path[-1]) / controller.rig.arm.scales
        if jumps.max() > _JUMP:
            raise Refusal(f"{controller.rig.arm.labels[jumps.argmax()]} would have to jump at {in_mm(pose[1])}")
        if len(contacts := controller.fixtures_at(q)):
            raise Refusal(f"{describe(controller.sim, arm, contacts[0], ZERO).reason} at {in_mm(pose[1])}")
        path.append(q)
    return np.array(path)


def rise_needed(
    controller: ArmController, goal: GripGoal, most: float, whole_gripper: bool = False
) -> tuple[float, int] | None:
    """How far above a goal the held block, or else the cup or palm, comes to rest, and on which body.

    None if it is free at the goal, or is not free within `most` blocks above it.
    """
    arm, first = controller.arm, controller.arm.link_boxes
    boxes = copied(arm.boxes[first:] if whole_gripper else arm.boxes[-1:] if arm.hold else arm.boxes[first:][:1])
    carry = compose(_grip_pose(controller, goal), inverse(arm.grip))
    for box in boxes:
        place(box, compose(carry, pose_of_body(box)))
    boxes["half"] -= _SNUG * controller.block_size
    boxes["margin"], heights = 0.0, boxes["position"][:, 2].copy()

    def support(rise: float) -> int | None:
        boxes["position"][:, 2] = heights + rise * controller.block_size
        contacts = arm.touches(boxes)
        return int(contacts["body"][0]) if len(contacts) else None

    body, low, high = support(0.0), 0.0, 0.0
    while body is not None and (under := support(high)) is not None:
        if high >= most:
            return None
        body, low, high = under, high, min(most, high + 0.25)
    if body is None:
        return None
    for _ in range(8):
        middle = (low + high) / 2
        low, high = (low, middle) if support(middle) is None else (middle, high)
    return (high + _SNUG) * controller.block_size, body


def _grip_pose(controller: ArmController, goal: GripGoal) -> Pose:
    return goal.axes if controller.rig.can_tilt else controller.arm.grip[0], goal.at


def _seeds(controller: ArmController, goal: GripGoal, start: Array) -> Iterator[Array]:
    """A soft arm tries its start pose first: from its own, each of its many solutions would be more knotted."""
    rig = controller.rig
    for seed in (rig.start, start) if rig.arm.file.segment else (start, rig.start):
        yield swing_round(controller.arm, seed, goal.at)
    found = rig.reach_for(goal.at, start, goal.axes[2])
    if found is not None:
        yield found


def _solve_from(controller: ArmController, goal: GripGoal, seed: Array) -> Array | None:
    arm = controller.arm
    tilt = arm.tilt_weight * goal.tilt
    q = slide(arm, seed, (goal.axes, goal.at), tilt)
    if not arrives(arm, q, (goal.axes, goal.at), tilt):
        return None
    if controller.rig.can_twist and goal.tilt:
        for turn in (0.0, pi) if goal.roll else (0.0, pi / 2, -pi / 2, pi):
            pose = rolled(goal.axes, turn), goal.at
            twisted = slide(arm, q, pose, tilt, TWIST_WEIGHT)
            if arrives(arm, twisted, pose, tilt) and dot(grip_at(arm, twisted)[0][1], pose[0][1]) > 0.9995:
                q = twisted
                break
        else:
            if goal.roll:
                return None
    endless = np.isinf(controller.rig.arm.limits[:, 0])
    return q - 2.0 * pi * np.rint((q - arm.q) / (2.0 * pi)) * endless


def _why_not(controller: ArmController, goal: GripGoal) -> str:
    arm, rig, pose = controller.arm, controller.rig, (goal.axes, goal.at)
    if rig.plane and abs(dot(sub(goal.at, controller.at), rig.plane)) > 0.02 * controller.block_size:
        return ": this arm moves in one plane only"
    q = slide(arm, swing_round(arm, rig.start, goal.at), pose, arm.tilt_weight * goal.tilt)
    anyhow = slide(arm, q, pose, 0.0)
    short = length(sub(grip_at(arm, anyhow)[1], goal.at))
    how = f" by {1000 * short:.0f} mm"
    if short < 0.02 * controller.block_size:
        how = " with the gripper down" if goal.axes[2][2] < -0.999 else " with the gripper pointing that way"
    else:
        q = anyhow
    stuck = np.flatnonzero(np.abs(rig.arm.limits - q[:, None]).min(axis=1) < 1e-6 * rig.arm.scales)
    return f"{how}: {describe(controller.sim, arm, int(stuck[0]), ZERO).reason}" if len(stuck) else how
