"""Tip mode and tool-frame mode: the keys move the gripper, and the joints follow."""

from math import radians

from ..maths.rotation import about_z, pointed, rolled, rotate, swing_between, turned
from ..maths.vector import DOWN, UP, ZERO, Vector, capped, clamp, cross, dot, flat, length, scale, unit
from ..planning.controller import ArmController
from ..sim.clock import TICK, ticks
from .throttle import Throttle

_TURN_RATE = radians(170.0)  # a second
_TURN_LEASH = 0.25  # radians that the wanted axes may lead the gripper's
_DETENT = 0.993  # the cosine of 7°: a gripper left this near to down or level settles there
_NOTCH = 0.9994  # the cosine of 2°: a free wrist that turns this near to down or level pauses there
_NOTCH_TICKS = ticks(0.35)  # long enough to see it and let go of the key
_TURN_SHARE = 0.57  # of the servos' speed, leaving them enough to keep the grip where it is
_SETTLE_TICKS = 4  # of steering after the keys, to catch up with the goal
_RECOVER_TICKS = ticks(0.7)


def _is_square(pointing: Vector) -> bool:
    """Whether a direction is down or level."""
    return max(dot(pointing, DOWN), length(flat(pointing))) > _NOTCH


class TipKeys:
    def __init__(self, controller: ArmController) -> None:
        self.controller = controller
        self.throttle, self._turning = Throttle(), Throttle()
        self.height = controller.at[2]  # kept while no key asks for another, so that sliding does not lose it
        self._lift_ticks = self._active_ticks = self._notch_ticks = 0
        self.turn_rate = min(_TURN_RATE, _TURN_SHARE * controller.rig.servo_speed)

    @property
    def lifting(self) -> bool:
        return self._lift_ticks > 0

    def take_over(self, moving: bool = True) -> None:
        """Carry on from whatever moved the arm last, and if `moving`, at its velocity."""
        controller = self.controller
        controller.reset_goal()
        self.height, self._lift_ticks = controller.at[2], 0
        self.throttle.velocity = capped(scale(controller.velocity, moving / controller.speed), 2.0)
        self._active_ticks = 0
        controller.point_gripper(controller.axes[2])

    def lift_to(self, height: float) -> None:
        """Go to a height, and bring the gripper back to its pointing, while the keys are free to move it about."""
        self.take_over(moving=False)
        self.height, self._lift_ticks = height, _RECOVER_TICKS

    def step(self, direction: Vector, turn: Vector, share: float, tool_frame: bool) -> None:
        """`direction` is in the world; `turn` is twist, tilt and lean; `share` is of the top speed."""
        controller = self.controller
        velocity = scale(self.throttle.step(direction), share * controller.speed)
        was_turning, rates = self._turning.velocity != ZERO, self._turning.step(turn)
        if velocity != ZERO or rates != ZERO or self.lifting:
            self._active_ticks = _SETTLE_TICKS + 1
        if not self._active_ticks:
            return
        if self.throttle.fresh:
            controller.reset_goal()
        self._notch_ticks = 0 if rates == ZERO else max(0, self._notch_ticks - 1)
        if rates != ZERO:
            self._turn_to_notch(scale(rates, share * self.turn_rate * TICK), tool_frame)
        elif was_turning and self._settle_pointing():
            self._lift_ticks = _RECOVER_TICKS
        self._active_ticks -= 1
        if self._active_ticks:
            controller.push(self._keep_height(velocity))
            excess = controller.twist_error() - clamp(controller.twist_error(), -_TURN_LEASH, _TURN_LEASH)
            if excess:  # the roll joint is at its limit: give up the heading rather than wind up against it
                controller.orient(rolled(controller.axes, -excess))
        else:
            controller.stop()
            self.height = controller.at[2]

    def turn_axes(self) -> tuple[Vector, Vector, Vector]:
        """What the twist, tilt and lean keys turn the gripper about, in tip mode."""
        out = self._tilt_direction()
        return UP if self.controller.rig.free_wrist else scale(self.controller.axes[2], -1.0), cross(out, UP), out

    def _turn_to_notch(self, angles: Vector, tool_frame: bool) -> None:
        if self._notch_ticks:
            return
        was_square = _is_square(self.controller.axes[2])
        self._turn(angles, tool_frame)
        if self.controller.rig.free_wrist and not was_square and _is_square(self.controller.axes[2]):
            self._settle_pointing()
            self._notch_ticks = _NOTCH_TICKS

    def _keep_height(self, velocity: Vector) -> Vector:
        controller = self.controller
        if velocity[2] or (controller.rig.plane and not self.lifting):
            self.height, self._lift_ticks = controller.goal[2] + velocity[2] * TICK, 0
            return velocity
        if self.lifting:
            upright = not controller.rig.can_tilt or dot(controller.arm.grip[0][2], controller.axes[2]) > 0.9999
            done = upright and abs(self.height - controller.at[2]) < 0.02 * controller.block_size
            self._lift_ticks = 0 if done or controller.fault else self._lift_ticks - 1
        top = controller.rig.tip_speed if self.lifting else 0.5 * length(velocity)
        return velocity[0], velocity[1], clamp((self.height - controller.goal[2]) / (2.0 * TICK), -top, top)

    def _turn(self, angles: Vector, tool_frame: bool) -> None:
        controller = self.controller
        twist, tilt, lean = (
            angles[0] * controller.rig.can_twist,
            angles[1] * controller.rig.can_tilt,
            angles[2] * controller.rig.can_lean,
        )
        pointing = controller.axes[2]
        turn = (
            rotate(controller.axes, (lean, -tilt, -twist))
            if tool_frame
            else rotate(self.turn_axes(), (twist, tilt, lean))
        )
        axes, actual = turned(controller.axes, turn), controller.arm.grip[0][2]
        if length(swing_between(actual, axes[2])) < max(_TURN_LEASH, length(swing_between(actual, pointing))):
            controller.orient(axes)

    def _tilt_direction(self) -> Vector:
        """The level direction that the gripper tilts out towards. A free wrist keeps to the world's axes."""
        controller, out = self.controller, self.controller.outward()
        if not controller.rig.free_wrist:
            return out
        pointing = flat(controller.axes[2])
        if length(pointing) > 0.7:
            return unit(pointing) if dot(pointing, out) > -0.7 else scale(unit(pointing), -1.0)
        return max(self._compass(), key=lambda way: dot(way, out))

    def _compass(self) -> list[Vector]:
        x, y, _ = about_z(self.controller.rig.heading)
        return [x, y, scale(x, -1.0), scale(y, -1.0)]

    def _settle_pointing(self) -> bool:
        controller = self.controller
        pointing = controller.axes[2]
        for detent in [DOWN, *(self._compass() if controller.rig.free_wrist else []), unit(flat(pointing))]:
            if dot(pointing, detent) > _DETENT:
                controller.orient(pointed(controller.axes, detent))
                return True
        return False
