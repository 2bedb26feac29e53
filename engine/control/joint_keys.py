"""Joint mode and tendon mode: each pair of keys turns one joint, or one motor."""

import numpy as np

from ..arms.rig import Rig
from ..maths.vector import Array
from ..planning.controller import ArmController
from .actions import JOINT_KEYS, Action, axis
from .throttle import Throttle

_CLAW_STEP = 2  # per cent a tick: a whole stroke takes under half a second, and a tap still shows


def joint_pages(rig: Rig) -> list[range]:
    """The coordinates that the keys move at once: up to six joints, or one segment. Up and Down turn the page."""
    joints, most = rig.joint_count, len(JOINT_KEYS)
    pages = [range(first, min(joints, first + most)) for first in range(0, joints, most)]
    return pages + [range(first, first + 3) for first in range(joints, len(rig.start), 3)]


class JointKeys:
    def __init__(self, controller: ArmController) -> None:
        self.controller = controller
        self.pages = joint_pages(controller.rig)
        self.page = 0
        self._throttles = [Throttle() for _ in JOINT_KEYS]
        self._moving = False

    def step(self, held: Action, pressed: Action, share: float, tendons: bool) -> None:
        controller, rig = self.controller, self.controller.rig
        self.page = (self.page + int(axis(pressed, Action.UP, Action.DOWN))) % len(self.pages)
        page = self.pages[self.page]
        keys = [
            throttle.step((axis(held, *pair), 0.0, 0.0))[0]
            for throttle, pair in zip(self._throttles, JOINT_KEYS, strict=True)
        ]
        if rig.claw_readings and len(page) < len(JOINT_KEYS) and keys[len(page)]:
            controller.set_closure(controller.closure - _CLAW_STEP * np.sign(keys[len(page)]))
        rates = np.zeros(len(rig.start))
        rates[page] = keys[: len(page)]
        if rates.any():
            soft = page.start >= rig.joint_count
            rates = self._pull_tendons(rates, page) if tendons and soft else rates * rig.arm.scales
            controller.jog_joints(rates * share * controller.joint_speed, slides=False)
        elif self._moving:
            controller.stop()
        self._moving = bool(rates.any())

    def _pull_tendons(self, motors: Array, page: range) -> Array:
        """The rates of the coordinates when the motors turn these ways, each drawing in a section's radius."""
        arm = self.controller.rig.arm
        radius, spool = arm.scales[page.start], -arm.transmission.paid_out[page.start]
        return arm.from_motor_angles(motors * radius / spool)
