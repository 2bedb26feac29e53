"""Why an arm cannot reach a goal or hold a pose, in words, with the numbers in millimetres and degrees."""

from collections.abc import Sequence
from math import degrees, sqrt

import numpy as np

from ..kinematics import inverse
from ..kinematics.closed_form import ABSENT, FREE, ORIENTED, SLACK, has_closed_form, wrist_target
from ..maths.pose import pose_of
from ..maths.vector import Array, clamp, dot, length, load, sub
from .linkage import Linkage


def amount(arm: Linkage, index: int, value: float, digits: str = ".1f") -> str:
    """A value of one coordinate, as a file would give it."""
    return f"{value / arm.units[index]:z{digits}}{arm.symbols[index]}"


def millimetres(metres: float) -> str:
    return f"{metres * 1000:z.1f} mm" if abs(metres) >= 1e-4 or abs(metres) < SLACK else f"{metres * 1000:.4f} mm"


def height(arm: Linkage, points: Array) -> Array:
    """Above the base, as the arm is mounted."""
    x, y, z = arm.down
    return -(points[..., 0] * x + points[..., 1] * y + points[..., 2] * z)


def keep_out(arm: Linkage, floor: float) -> float:
    return floor + arm.file.clearance / 1000


def under_floor(arm: Linkage, point: Array, floor: float, what: str = "the tip") -> str | None:
    level, line = float(height(arm, point)), keep_out(arm, floor)
    if level >= line - inverse.POSITION_TOLERANCE:
        return None
    if arm.file.clearance:
        return (
            f"{what} at a height of {millimetres(level)} is below the keep-out line at {millimetres(line)}, "
            f"so it would hit the {arm.file.play.floor}"
        )
    return f"{what} at a height of {millimetres(level)} is below the {arm.file.play.floor} at {millimetres(line)}"


def why_not_pose(arm: Linkage, q: Array, floor: float | None = None) -> str | None:
    """The first reason that the arm cannot hold a pose, or None if it can."""
    for index, (value, (low, high)) in enumerate(zip(q.tolist(), arm.limits.tolist(), strict=True)):
        if not low - SLACK <= value <= high + SLACK:
            band = f"{amount(arm, index, low, 'g')} to {amount(arm, index, high, 'g')}"
            for decimals in range(1, 10):  # as many as tell it from the limit
                shown, limit = (amount(arm, index, x, f".{decimals}f") for x in (value, clamp(value, low, high)))
                if shown != limit:
                    break
            return f"{arm.labels[index]} {shown} is outside its band of {band}"
    if floor is not None:
        points = arm.skeleton(q)
        # The base and the first joint never move, so a floor says nothing about the pose there.
        fixed = 2 if arm.file.joint else 1
        for index in (np.flatnonzero(height(arm, points[fixed:]) < keep_out(arm, floor)) + fixed).tolist():
            if reason := under_floor(arm, points[index], floor, arm.skeleton_labels[index]):
                return reason
    return None


def on_goal(arm: Linkage, target: Array, aim: Array, q: Array) -> bool:
    distance, angle = miss(arm, target, aim, q)
    return distance <= inverse.POSITION_TOLERANCE and angle <= inverse.ANGLE_TOLERANCE


def why_not(arm: Linkage, target: Array, aim: Array, closest: Array, causes: Sequence[str], floor: float | None) -> str:
    """Why no solution was found. `closest` is the nearest miss, and `causes` are why poses that reach were refused."""
    if causes:  # mirror branches often fail alike, and a search may find one fault many times
        return "no pose that the arm can hold reaches it: " + "; ".join(list(dict.fromkeys(causes))[:4])
    reason = _out_of_plane(arm, target) or _out_of_reach(arm, target, aim, closest)
    if not reason and floor is not None:
        reason = under_floor(arm, target, floor)
    if reason:
        return reason
    distance, angle = miss(arm, target, aim, closest)
    reason = f"out of reach: the nearest pose found misses by {millimetres(distance)}"
    if len(aim) != FREE:
        reason += f" and {'is turned' if len(aim) == ORIENTED else 'points'} {degrees(angle):.2f}° away"
    stopped = np.flatnonzero((closest <= arm.limits[:, 0]) | (closest >= arm.limits[:, 1]))[:3]
    if len(stopped):
        reason += f"; at a limit: {', '.join(arm.labels[index] for index in stopped)}"
    return reason


def miss(arm: Linkage, target: Array, aim: Array, q: Array) -> tuple[float, float]:
    move, turn = inverse.goal_error(arm.layout, inverse.make_goal(arm.layout, target, aim), pose_of(arm.fk(q)))
    return length(move), length(turn)


def _out_of_plane(arm: Linkage, target: Array) -> str | None:
    if not arm.closed_form or arm.layout["turntable"] != ABSENT:
        return None
    frame = arm.layout["frame"]
    aside = abs(dot(load(frame[:, 1]), sub(load(target), load(frame[:, 3]))))
    if aside <= inverse.POSITION_TOLERANCE:
        return None
    return f"the target is {millimetres(aside)} out of the plane that the arm moves in"


def _out_of_reach(arm: Linkage, target: Array, aim: Array, closest: Array) -> str | None:
    layout = arm.layout
    what, inner, outer = "the target is", 0.0, arm.reach
    if arm.closed_form:
        x, y, z = wrist_target(layout, inverse.make_goal(layout, target, aim))
        if layout["turntable"] != ABSENT:
            x = sqrt(x * x + y * y)
        ahead = abs(layout["shoulder_x"]) if layout["turntable"] != ABSENT else layout["shoulder_x"]
        distance = length((x - ahead, 0.0, z - layout["shoulder_z"]))
        if has_closed_form(layout, len(aim)):
            what = what if layout["tilt"] == ABSENT else "with the gripper that way, the wrist would be"
            inner, outer = abs(layout["upper_arm"] - layout["forearm"]), layout["upper_arm"] + layout["forearm"]
    else:
        distance = length(sub(load(target), load(arm.shoulder(closest))))
    if inner <= distance <= outer:
        return None
    edge = "past full stretch" if distance > outer else "inside the fold radius"
    span = f"{inner * 1000:.1f} to {millimetres(outer)}" if inner else millimetres(outer)
    return f"{what} {millimetres(distance)} from the {'shoulder' if arm.file.joint else 'base'}, {edge} ({span})"
