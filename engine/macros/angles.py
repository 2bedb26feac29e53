"""The pose that an `angles` step asks for: joints by name, lifted clear of the floor."""

import numpy as np

from ..errors import InputError, Refusal
from ..maths.vector import UP, Array, add_scaled
from ..physics.bodies import FLOOR
from ..planning.collision import CollisionModel
from ..planning.controller import ArmController
from ..planning.reaching import slide_to
from ..sim.motion import Pull, approach
from ..words import fold
from .leaning import leant
from .step_kinds import Angles

_SKIN = 0.02  # blocks: how far clear a pose is lifted
_BERTH = 0.3  # blocks: and how far clear of blocks
_RISE_STEP, _MOST_RISES = 0.25, 24  # blocks at a time, over them
_EASY_WRIST = 0.1  # the weight of the gripper's pointing on the way
_MOST_LIFTS = 200  # steps out of the floor, each of a tick's travel
_SETTLED = 1e-5  # radians
_LIMIT_SLACK = 0.01  # degrees or mm: a limit that has been written out to two places is within itself
_CLAW_NAMES = ("claw", "gripper")


def joint_index(controller: ArmController, name: str) -> int:
    """As `Arm.index`, but a gripper with a servo of its own is one more joint."""
    model, claw = controller.rig.arm, f"J{controller.rig.joint_count + 1}"
    if controller.rig.claw_readings and fold(name) in (fold(claw), *_CLAW_NAMES):
        return len(model.names)
    try:
        return model.index(name)
    except InputError as error:
        raise InputError(f"{error}, {claw}, claw" if controller.rig.claw_readings else error) from None


def pose_for(controller: ArmController, step: Angles, start: Array, opening: float) -> tuple[Array, float | None]:
    """The joint values of an `angles` step, lifted clear, and the gripper's opening if the step names it."""
    model, q, asked = controller.rig.arm, leant(controller, step.lean) if step.lean else start.copy(), None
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
                assert controller.rig.claw_readings
                shut, wide = controller.rig.claw_readings
                value += relative * (shut + opening * (wide - shut))
                value = _within(
                    value, min(shut, wide), max(shut, wide), f"J{controller.rig.joint_count + 1} (claw)", "°"
                )
                asked = (value - shut) / (wide - shut or 1.0)
    return lifted_clear(controller, q, step.over_blocks), asked


def lifted_clear(controller: ArmController, q: Array, over_blocks: bool = False) -> Array:
    """The nearest pose to `q` that is above the floor; and if asked, straight up from there until it meets no block."""
    model, q = CollisionModel(controller), q.copy()
    bodies, model.bodies = model.bodies, model.bodies[:0]  # only the floor is left
    for lift in range(_MOST_LIFTS):
        contacts, before = model.contacts(q, _SKIN if lift else 0.0), q.copy()
        if len(under := contacts[contacts["body"] == FLOOR]):
            approach(model.hull, q, before, Pull(skin=_SKIN * model.block_size), under, model.bodies)
        if np.abs(q - before).max() < _SETTLED:
            break
    model.bodies = bodies
    for _ in range(_MOST_RISES * over_blocks):
        if not any(map(model.is_block, model.contacts(q, _BERTH)["body"].tolist())):
            break
        axes, centre = model.grip(q)
        q = slide_to(model, q, (axes, add_scaled(centre, UP, _RISE_STEP * model.block_size)), _EASY_WRIST, False, 0)
    return q


def _within(value: float, low: float, high: float, joint: str, symbol: str) -> float:
    if not low - _LIMIT_SLACK <= value <= high + _LIMIT_SLACK:
        raise Refusal(f"{joint} cannot go to {value:g}{symbol}: its limits are {low:g} to {high:g}")
    return min(max(value, low), high)
