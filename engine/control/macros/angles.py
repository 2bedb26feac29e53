"""The pose that an `angles` step asks for: joints by name, lifted clear of the floor."""

import numpy as np

from ...errors import InputError, Refusal
from ...maths.vector import UP, Array, add_scaled
from ...physics.probe import CONTACT, probe
from ...sim.motion import Pull, approach
from ...sim.reach import slide
from ...words import fold
from ..hand import Hand
from .macro_file import Angles

_SKIN = 0.02  # blocks: how far clear a pose is lifted
_BERTH = 0.3  # blocks: and how far clear of blocks
_CLAW_NAMES = ("claw", "gripper")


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
                joint = f"{model.names[index]} ({model.labels[index]})"
                q[index] = _within(value, low, high, joint, model.symbols[index]) * unit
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
        if not any(0 <= body < len(hand.sim.blocks) for body in arm.touches(boxes)["body"].tolist()):
            break
        q = slide(arm, q, (axes, add_scaled(centre, UP, 0.25 * hand.block)), 0.1 * arm.tilt_weight)
    return q


def _within(value: float, low: float, high: float, joint: str, symbol: str) -> float:
    if not low - 0.01 <= value <= high + 0.01:
        raise Refusal(f"{joint} cannot go to {value:g}{symbol}: its limits are {low:g} to {high:g}")
    return min(max(value, low), high)
