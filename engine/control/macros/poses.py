"""From what a step asks for to joint values, or to the reason why there are none."""

from collections.abc import Iterator
from math import ceil, pi
from typing import NamedTuple

import numpy as np

from ...errors import InputError, Refusal
from ...files import fold
from ...maths.pose import Pose, compose, inverse
from ...maths.rotation import Rotation, from_vector, multiply, swing_between, turn_between
from ...maths.vector import UP, ZERO, Array, Vector, add_scaled, dot, length, lerp, scale, sub
from ...physics.bodies import place
from ...physics.probe import CONTACT, probe
from ...sim.gripper import pose_of_body
from ...sim.hull import gripper_boxes
from ...sim.motion import TWIST_WEIGHT, Pull, approach
from ...sim.reach import arrives, grip_at, slide, swing_round
from ..faults import describe
from ..hand import Hand
from .macro_file import Angles

_SKIN = 0.02  # blocks: how far clear a pose is lifted
_BERTH = 0.3  # blocks: and how far clear of blocks
_SNUG = 0.005  # blocks: a resting block sinks less than this
_JUMP = 0.35  # radians between neighbouring points of a line: more is a change of branch
_SOFT_POINTS = 16
_CLAW_NAMES = ("claw", "gripper")


class Goal(NamedTuple):
    """Where the grip should go."""

    axes: Rotation
    at: Vector
    tilt: bool = True  # the way that it points matters
    roll: bool = False  # and so does its roll, to the degree. Otherwise a quarter turn more or less will do

    def raised(self, height: float) -> "Goal":
        return self._replace(at=add_scaled(self.at, UP, height))


def in_mm(point: Vector) -> str:
    return f"({', '.join(str(round(1000 * value)) for value in point)})"


def pointed(axes: Rotation, pointing: Vector) -> Rotation:
    """`axes`, swung the short way until they point along `pointing`."""
    return multiply(from_vector(swing_between(axes[2], pointing)), axes)


def rolled(axes: Rotation, angle: float) -> Rotation:
    return multiply(from_vector(scale(axes[2], angle)), axes)


def solve(hand: Hand, goal: Goal, start: Array | None = None) -> Array | None:
    """Joint values for a goal, near `start` or the arm's own. Of several, the first that is clear of fixed things."""
    fallback = None
    for seed in _seeds(hand, goal, hand.arm.q if start is None else start):
        q = _solve_from(hand, goal, seed)
        if q is not None and not len(_fixtures_met(hand, q)):
            return q
        fallback = q if fallback is None else fallback
    return fallback


def reach(hand: Hand, goal: Goal) -> Array:
    """As `solve`, but it refuses a goal that the arm cannot reach."""
    if goal.at[2] < 0.0:
        raise Refusal(f"{in_mm(goal.at)} is under the floor")
    q = solve(hand, goal)
    if q is None:
        raise Refusal(f"{in_mm(goal.at)} is out of reach{_why_not(hand, goal)}")
    return q


def joint_path(hand: Hand, start: Array, end: Array) -> Array:
    """From one pose to another in joint space. A trunk that straightens on the way is drawn up, lest it sag."""
    if not hand.rig.arm.file.segment:
        return np.array([start, end])
    low, high = grip_at(hand.arm, start)[1][2], grip_at(hand.arm, end)[1][2]
    path = [start]
    for share in (index / _SOFT_POINTS for index in range(1, _SOFT_POINTS)):
        q = start + (end - start) * share
        axes, (x, y, z) = grip_at(hand.arm, q)
        height = low + (high - low) * share
        path.append(slide(hand.arm, q, (axes, (x, y, height)), hand.arm.tilt_weight) if z < height else q)
    return np.array([*path, end])


def straight_path(hand: Hand, goal: Goal) -> Array:
    """Joint values, (points, n), that carry the grip centre along a straight line. Refuses before anything moves."""
    arm, (axes, start) = hand.arm, hand.arm.grip
    end = grip_at(arm, reach(hand, goal))[0]
    turn, path = turn_between(axes, end), [arm.q]
    count = min(200, 8 + ceil(10.0 * (length(sub(goal.at, start)) / hand.block + length(turn))))
    for index in range(1, count + 1):
        pose = multiply(from_vector(scale(turn, index / count)), axes), lerp(start, goal.at, index / count)
        tilt = arm.tilt_weight * goal.tilt
        q = slide(arm, path[-1], pose, tilt, tilt * TWIST_WEIGHT * hand.can_twist)
        if not arrives(arm, q, pose, tilt):
            raise Refusal(f"the line leaves the arm's reach at {in_mm(pose[1])}")
        jumps = np.abs(q - path[-1]) / hand.rig.arm.scales
        if jumps.max() > _JUMP:
            raise Refusal(f"{hand.rig.arm.labels[jumps.argmax()]} would have to jump at {in_mm(pose[1])}")
        if len(contacts := _fixtures_met(hand, q)):
            raise Refusal(f"{describe(hand.sim, arm, contacts[0], ZERO).reason} at {in_mm(pose[1])}")
        path.append(q)
    return np.array(path)


def joint_index(hand: Hand, name: str) -> int:
    """As `Arm.index`, but a gripper with a servo of its own is one more joint."""
    model = hand.rig.arm
    claw = f"J{len(model.file.joint) + 1}"
    if model.file.gripper.servo and fold(name) in (fold(claw), *_CLAW_NAMES):
        return len(model.names)
    try:
        return model.index(name)
    except InputError as error:
        raise InputError(f"{error}, {claw}, claw" if model.file.gripper.servo else error) from None


def pose_for(hand: Hand, step: Angles, start: Array, opening: float) -> tuple[Array, float | None]:
    """The joint values of an `angles` step, lifted clear, and the gripper's opening if the step names it."""
    model, q, asked = hand.rig.arm, start.copy(), None
    for values, relative in ((step.joints, False), (step.by, True)):
        for name, value in values.items():
            index = joint_index(hand, name)
            if index < len(q):
                unit = float(model.units[index])
                low, high = (model.limits[index] / unit).tolist()
                value += relative * q[index] / unit
                symbol = "°" if index < len(model.file.joint) else " mm"
                q[index] = _within(value, low, high, f"{model.names[index]} ({model.labels[index]})", symbol) * unit
            else:
                assert model.file.gripper.servo
                shut, wide = model.file.gripper.servo
                value += relative * (shut + opening * (wide - shut))
                value = _within(value, min(shut, wide), max(shut, wide), f"J{len(model.file.joint) + 1} (claw)", "°")
                asked = (value - shut) / (wide - shut or 1.0)
    return lifted_clear(hand, q, step.over_blocks), asked


def lifted_clear(hand: Hand, q: Array, over_blocks: bool = False) -> Array:
    """The nearest pose to `q` that is above the floor; and if asked, straight up from there until it meets no block."""
    arm, q, skin = hand.arm, q.copy(), _SKIN * hand.block
    contacts, nothing = np.zeros(96, CONTACT), arm.world.bodies[:0]
    for attempt in range(200):
        found, before = contacts[: probe(nothing, hand.boxes_at(q, skin if attempt else 0.0)[0], contacts)], q.copy()
        if len(found):
            approach(arm.hull, q, before, Pull(skin=skin), found, nothing)
        if np.abs(q - before).max() < 1e-5:
            break
    for _ in range(24 * over_blocks):
        boxes, (axes, centre) = hand.boxes_at(q, _BERTH * hand.block)
        if not _is_block(hand, arm.touches(boxes)["body"]).any():
            break
        q = slide(arm, q, (axes, add_scaled(centre, UP, 0.25 * hand.block)), 0.1 * arm.tilt_weight)
    return q


def rise_needed(hand: Hand, goal: Goal, most: float, whole_gripper: bool = False) -> tuple[float, int] | None:
    """How far above a goal the held block, or else the cup or palm, comes to rest, and on which body.

    None if it is free at the goal, or is not free within `most` blocks above it.
    """
    arm, first = hand.arm, _first_gripper_box(hand)
    boxes = (arm.boxes[first:] if whole_gripper else arm.boxes[-1:] if arm.hold else arm.boxes[first:][:1]).copy()
    carry = compose(_grip_pose(hand, goal), inverse(arm.grip))
    for box in boxes:
        place(box, compose(carry, pose_of_body(box)))
    boxes["half"] -= _SNUG * hand.block
    boxes["margin"], heights = 0.0, boxes["position"][:, 2].copy()

    def support(rise: float) -> int | None:
        boxes["position"][:, 2] = heights + rise * hand.block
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
    return (high + _SNUG) * hand.block, body


def _grip_pose(hand: Hand, goal: Goal) -> Pose:
    return goal.axes if hand.can_tilt else hand.arm.grip[0], goal.at


def _first_gripper_box(hand: Hand) -> int:
    return hand.arm.slot - hand.arm.first - len(gripper_boxes(hand.rig, 1.0))


def _within(value: float, low: float, high: float, joint: str, symbol: str) -> float:
    if not low - 0.01 <= value <= high + 0.01:
        raise Refusal(f"{joint} cannot go to {value:g}{symbol}: its limits are {low:g} to {high:g}")
    return min(max(value, low), high)


def _seeds(hand: Hand, goal: Goal, start: Array) -> Iterator[Array]:
    """A soft arm tries its start pose first: from its own, each of its many solutions would be more knotted."""
    rig = hand.rig
    for seed in (rig.start, start) if rig.arm.file.segment else (start, rig.start):
        yield swing_round(hand.arm, seed, goal.at)
    found = rig.reach_for(goal.at, start, goal.axes[2])
    if found is not None:
        yield found


def _solve_from(hand: Hand, goal: Goal, seed: Array) -> Array | None:
    arm = hand.arm
    tilt = arm.tilt_weight * goal.tilt
    q = slide(arm, seed, (goal.axes, goal.at), tilt)
    if not arrives(arm, q, (goal.axes, goal.at), tilt):
        return None
    if hand.can_twist and goal.tilt:
        for turn in (0.0, pi) if goal.roll else (0.0, pi / 2, -pi / 2, pi):
            pose = rolled(goal.axes, turn), goal.at
            twisted = slide(arm, q, pose, tilt, TWIST_WEIGHT)
            if arrives(arm, twisted, pose, tilt) and dot(grip_at(arm, twisted)[0][1], pose[0][1]) > 0.9995:
                q = twisted
                break
        else:
            if goal.roll:
                return None
    endless = np.isinf(hand.rig.arm.limits[:, 0])
    return q - 2.0 * pi * np.rint((q - arm.q) / (2.0 * pi)) * endless


def _fixtures_met(hand: Hand, q: Array) -> Array:
    """The arm's contacts at `q` with all that it cannot push aside."""
    contacts = hand.arm.touches(hand.boxes_at(q, -0.02 * hand.block)[0])
    return contacts[~_is_block(hand, contacts["body"])]


def _is_block(hand: Hand, bodies: Array) -> Array:
    return (bodies >= 0) & (bodies < len(hand.sim.blocks))


def _why_not(hand: Hand, goal: Goal) -> str:
    arm, rig, pose = hand.arm, hand.rig, (goal.axes, goal.at)
    if rig.plane and abs(dot(sub(goal.at, hand.at), rig.plane)) > 0.02 * hand.block:
        return ": this arm moves in one plane only"
    q = slide(arm, swing_round(arm, rig.start, goal.at), pose, arm.tilt_weight * goal.tilt)
    anyhow = slide(arm, q, pose, 0.0)
    short = length(sub(grip_at(arm, anyhow)[1], goal.at))
    how = f" by {1000 * short:.0f} mm"
    if short < 0.02 * hand.block:
        how = " with the gripper down" if goal.axes[2][2] < -0.999 else " with the gripper pointing that way"
    else:
        q = anyhow
    stuck = np.flatnonzero(np.abs(rig.arm.limits - q[:, None]).min(axis=1) < 1e-6 * rig.arm.scales)
    return f"{how}: {describe(hand.sim, arm, int(stuck[0]), ZERO).reason}" if len(stuck) else how
