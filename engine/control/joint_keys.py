"""Joint mode and tendon mode: each pair of keys turns one joint, or one motor."""

from math import ceil

import numpy as np

from ..maths.vector import Array
from ..planning.controller import ArmController
from .actions import JOINT_KEYS, Action, axis
from .throttle import Throttle

_CLAW_STEP = 2  # per cent a tick


class JointKeys:
    def __init__(self, controller: ArmController) -> None:
        self.controller = controller
        model = controller.rig.arm
        hinges, count = len(model.file.joint), len(model.home)
        # The coordinates that the keys move at once: up to six hinges, or one segment. Up and Down turn the page.
        self.pages = [range(6 * page, min(hinges, 6 * page + 6)) for page in range(ceil(hinges / 6))]
        self.pages += [range(first, first + 3) for first in range(hinges, count, 3)]
        self.page = 0
        self._throttles = [Throttle() for _ in JOINT_KEYS]
        self._moving = False

    def step(self, held: Action, pressed: Action, share: float, tendons: bool) -> None:
        controller, model = self.controller, self.controller.rig.arm
        self.page = (self.page + int(axis(pressed, Action.UP, Action.DOWN))) % len(self.pages)
        page = self.pages[self.page]
        keys = [
            lever.step((axis(held, *pair), 0.0, 0.0))[0]
            for lever, pair in zip(self._throttles, JOINT_KEYS, strict=True)
        ]
        if model.file.gripper.servo and len(page) < len(JOINT_KEYS) and keys[len(page)]:
            controller.set_closure(controller.closure - _CLAW_STEP * np.sign(keys[len(page)]))
        rates = np.zeros(len(model.home))
        rates[page] = keys[: len(page)]
        if rates.any():
            soft = page.start >= len(model.file.joint)
            rates = self._pull_tendons(rates, page) if tendons and soft else rates * model.scales
            controller.jog_joints(rates * share * controller.joint_speed, slides=False)
        elif self._moving:
            controller.stop()
        self._moving = bool(rates.any())

    def _pull_tendons(self, motors: Array, page: range) -> Array:
        """The rates of the coordinates when the motors turn these ways, each drawing in a section's radius."""
        model = self.controller.rig.arm
        segment = model.file.segment[(page.start - len(model.file.joint)) // 3]
        return model.from_motor_angles(motors * segment.radius / segment.spool)
