"""The `fk` and `ik` commands: millimetres and degrees, in the arm's base frame."""

from argparse import Namespace
from collections.abc import Iterable

import numpy as np

from ..arms import inputs, load_arm, reasons
from ..arms.geometry import from_roll_pitch_yaw
from ..arms.ik import check_aim
from ..arms.model import Arm
from ..errors import InputError
from ..maths.vector import Array, clamp
from .output import DONE, NO, answer

_MOST_WITH_BRANCHES = 6  # coordinates: an arm with more has endless solutions


def fk(arguments: Namespace) -> int:
    arm = load_arm(arguments.arm)
    count, servo = len(arm.names), arm.file.gripper.servo
    if len(arguments.values) not in (count, count + bool(servo)):
        extra = ", and the gripper's if you like" if servo else ""
        wanted = f"{count} values ({', '.join(arm.names)}){extra}"
        raise InputError(f"{arguments.arm}: expected {wanted}, got {len(arguments.values)}")
    q = inputs.vector(arguments.values[:count], "Q", arm.names) * arm.units
    pose = arm.fk(q)
    data = {"at": _plain(pose[:3, 3] * 1000), "rotation": _plain(pose[:3, :3])}
    lines = [f"at          {_row(data['at'], 3)}  mm"]
    lines += [f"{title:12}{_row(row, 6)}" for title, row in zip(("rotation", "", ""), data["rotation"], strict=True)]
    note = reasons.why_not_pose(arm, q)
    if servo and len(arguments.values) > count:
        reading = inputs.number(arguments.values[count], "the gripper's value")
        opening = (reading - servo[0]) / (servo[1] - servo[0])
        if not 0 <= opening <= 1:
            note = note or f"gripper {reading:g}° is outside its band of {servo[0]:g}° to {servo[1]:g}°"
        tips = data["fingertips"] = _plain(arm.fingertips(q, clamp(opening, 0.0, 1.0)) * 1000)
        lines += [f"{title:12}{_row(row, 3)}  mm" for title, row in zip(("fingertips", ""), tips, strict=True)]
    answer(arguments, data, lines + ([f"The arm cannot hold this pose: {note}."] if note else []))
    return DONE


def ik(arguments: Namespace) -> int:
    arm = load_arm(arguments.arm)
    target = inputs.vector([arguments.x, arguments.y, arguments.z], "X Y Z") / 1000
    rotation, pointing = _rotation(arguments), arguments.pointing
    found = arm.ik(target, rotation, pointing=pointing, floor=arm.floor)
    if arm.closed_form or len(arm.names) <= _MOST_WITH_BRANCHES:
        branches = arm.branches(target, rotation, pointing=pointing, floor=arm.floor) or list(found.refused)
    else:
        branches = list(found.refused)
    refused = [branch for branch in branches if branch.reason]
    if found.q is None:
        lines = [f"unreachable {found.reason}"]
    else:
        others = [other.q for other in branches if not other.reason and _differ(arm, other.q, found.q)]
        lines = [f"solved      {_named(arm, found.q)}", *(f"also        {_named(arm, q)}" for q in others)]
    for branch in refused:
        lines += [f"refused     {_named(arm, branch.q)}", f"            {branch.reason}"]
    data = {
        "q": None if found.q is None else _plain(found.q / arm.units),
        "reason": found.reason,
        "refused": [{"q": _plain(branch.q / arm.units), "reason": branch.reason} for branch in refused],
    }
    answer(arguments, data, lines)
    return NO if found.reason else DONE


def _rotation(arguments: Namespace) -> Array | None:
    if sum(given is not None for given in (arguments.pointing, arguments.rpy, arguments.rotation)) > 1:
        raise InputError("give only one of --pointing, --rpy and --rotation")
    if arguments.rpy:
        return np.array(from_roll_pitch_yaw(*np.radians(arguments.rpy).tolist())).T.copy()
    if not arguments.rotation:
        return None
    left, _, right = np.linalg.svd(check_aim(np.reshape(arguments.rotation, (3, 3))))
    return left @ right  # the nearest true rotation to one typed with a few decimals


def _differ(arm: Arm, one: Array, other: Array) -> bool:
    """Whether two solutions are different branches, and not one with its tool rolled or a joint wound round."""
    if arm.closed_form:
        return arm.apart(one, other) > 1e-3
    return bool(np.abs(arm.skeleton(one) - arm.skeleton(other)).max() > 1e-3 * arm.reach)


def _plain(values: Array) -> list:
    """Without the last digits' noise, which could put a value a hair past its limit, and without minus zero."""
    return (values.round(12) + 0.0).tolist()


def _row(values: Iterable[float], decimals: int) -> str:
    return " ".join(f"{value:z10.{decimals}f}" for value in values)


def _named(arm: Arm, q: Array) -> str:
    return "  ".join(f"{name} {reasons.amount(arm, index, q[index], '.2f')}" for index, name in enumerate(arm.names))
