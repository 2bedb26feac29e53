"""One arm of a Game: what a program can read of it, and the order that it is following."""

from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from ..arms import inputs
from ..errors import InputError
from ..maths.rotation import about_z, multiply, pointed
from ..maths.vector import DOWN, ZERO, Array, Vector, length, load, scale, sub, unit
from ..planning.collision import CollisionModel
from ..planning.controller import ArmController
from ..sim.clock import TICK
from ..sim.snapshot import NO_BLOCK

_USUAL_SPEED = 0.5  # of the speed of one joint at full stretch, which most poses can keep up in any direction
_BRAKING = 0.12  # seconds in which the tip stops from its usual speed, so that it does not fling what it holds
_ROUNDING = 1e-3  # a limit that is typed to three decimals is still that limit
_MOST_RADIANS = 30_000  # that fit in a Command


class GameArm:
    """An order stands until the next. Units are metres, radians and seconds, and places are in the world."""

    def __init__(self, controller: ArmController) -> None:
        self.controller, self.model = controller, controller.rig.arm
        self._target: Vector | None = None
        self._speed = self._usual_speed = _USUAL_SPEED * controller.rig.servo_speed * self.model.reach

    def copy_for(self, controller: ArmController) -> "GameArm":
        """With the same order, for a new controller of the same arm in a copy of the run."""
        twin = GameArm(controller)
        twin._target, twin._speed = self._target, self._speed
        controller.take_over(self.controller)
        return twin

    @property
    def tip(self) -> Array:
        """The grip centre."""
        return np.array(self.controller.at)

    @property
    def q(self) -> Array:
        return self.controller.arm.q.copy()

    @property
    def holding(self) -> int | None:
        """The index of the block in its gripper."""
        block = self.controller.arm.holding
        return None if block == NO_BLOCK else block

    @property
    def blocked(self) -> str | None:
        """What kept the tip from its target in the last tick, in words."""
        fault = self.controller.fault if self._target else None
        return fault.reason if fault else None

    def collides(self, q: ArrayLike) -> bool:
        """Whether the arm at `q`, with any block that it holds, would be inside the floor, a thing or itself."""
        return not CollisionModel(self.controller).is_free(inputs.vector(q, "q", self.model.names))

    def head_for(self, tip: ArrayLike, pointing: ArrayLike | None, yaw: float | None, speed: float | None) -> None:
        controller, target = self.controller, load(inputs.vector(tip, "tip"))
        way = DOWN if pointing is None else _direction(pointing)
        turn = None if yaw is None else about_z(inputs.number(yaw, "yaw"))
        if speed is not None and not inputs.number(speed, "speed", 0.0):
            raise InputError("speed: expected a number above 0, got 0")
        if self._target != target:
            controller.reset_goal()
        if self._target is None:
            controller.point_gripper(way)
        axes = controller.axes if turn is None else multiply(turn, controller.rig.hanging)
        if turn or axes[2] != way:
            controller.orient(pointed(axes, way))
        self._target, self._speed = target, self._usual_speed if speed is None else float(speed)

    def head_for_joints(self, joints: ArrayLike) -> None:
        q = inputs.vector(joints, "joints", self.model.names)
        for name, value, (low, high) in zip(self.model.names, q, self.model.limits, strict=True):
            if not low - _ROUNDING <= value <= high + _ROUNDING:
                raise InputError(f"joints: {name} is {value:g}, outside its limits of {low:g} to {high:g}")
        if (np.abs(q) > _MOST_RADIANS * self.model.scales).any():
            raise InputError(f"joints: {np.abs(q).max():g} is more turns than a servo can count")
        self._target = None
        self.controller.set_joints(q)

    def follow(self) -> None:
        """Write this tick's row of the Command."""
        if self._target is None:
            return
        way = sub(self._target, self.controller.goal)
        far = length(way)
        braked = sqrt(2.0 * far * max(self._speed, self._usual_speed) / _BRAKING)
        speed = min(self._speed, braked, far / TICK)
        self.controller.push(scale(way, speed / far) if far else ZERO)


def _direction(values: ArrayLike) -> Vector:
    way = load(inputs.vector(values, "pointing"))
    if not length(way):
        raise InputError(f"pointing: {list(way)} has no direction")
    return unit(way)
