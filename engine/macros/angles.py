"""The pose that an `angles` step asks for: joints by name, lifted clear of the floor."""

import numpy as np

from ..errors import InputError, Refusal
from ..maths.vector import UP, Array, add_scaled
from ..physics.probe import CONTACT, probe
from ..planning.controller import ArmController
from ..sim.motion import Pull, approach
from ..sim.reach import slide
from ..words import fold
from .macro_file import Angles

_SKIN = 0.02  # blocks: how far clear a pose is lifted
_BERTH = 0.3  # blocks: and how far clear of blocks
_CLAW_NAMES = ("claw", "gripper")


def joint_index(controller: ArmController, name: str) -> int:
    """As `Arm.index`, but a gripper with a servo of its own is one more joint."""
    model = controller.rig.arm
    claw = f"J{len(model.file.joint) + 1}"
    if model.file.gripper.servo and fold(name) in (fold(claw), *_CLAW_NAMES):
        return len(model.names)
    try:
        return model.index(name)
    except InputError as error:
        raise InputError(f"{error}, {claw}, claw" if model.file.gripper.servo else error) from None


def pose_for(controller: ArmController, step: Angles, start: Array, opening: float) -> tuple[Array, float | None]:
    """The joint values of an `angles` step, lifted clear, and the gripper's opening if the step names it."""
    model, q, asked = controller.rig.arm, start.copy(), None
    for values, relative in ((step.joints, False), (step.by, True)):
        for name, value in values.items():
            index = joint_index(controller, name)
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
    return lifted_clear(controller, q, step.over_blocks), asked


def lifted_clear(controller: ArmController, q: Array, over_blocks: bool = False) -> Array:
    """The nearest pose to `q` that is above the floor; and if asked, straight up from there until it meets no block."""
    arm, q, skin = controller.arm, q.copy(), _SKIN * controller.block_size
    contacts, nothing = np.zeros(96, CONTACT), arm.world.bodies[:0]
    for attempt in range(200):
        found, before = (
            contacts[: probe(nothing, controller.boxes_at(q, skin if attempt else 0.0)[0], contacts)],
            q.copy(),
        )
        if len(found):
            approach(arm.hull, q, before, Pull(skin=skin), found, nothing)
        if np.abs(q - before).max() < 1e-5:
            break
    for _ in range(24 * over_blocks):
        boxes, (axes, centre) = controller.boxes_at(q, _BERTH * controller.block_size)
        if not any(0 <= body < len(controller.sim.blocks) for body in arm.touches(boxes)["body"].tolist()):
            break
        q = slide(arm, q, (axes, add_scaled(centre, UP, 0.25 * controller.block_size)), 0.1 * arm.tilt_weight)
    return q


def _within(value: float, low: float, high: float, joint: str, symbol: str) -> float:
    if not low - 0.01 <= value <= high + 0.01:
        raise Refusal(f"{joint} cannot go to {value:g}{symbol}: its limits are {low:g} to {high:g}")
    return min(max(value, low), high)
