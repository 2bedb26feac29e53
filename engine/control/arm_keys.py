"""One arm under the keys: it chooses which of the modes, a grab, a set-down or a throw moves it on each tick."""

from collections.abc import Sequence

from ..errors import Refusal
from ..maths.rotation import rotate
from ..maths.vector import DOWN, Vector, dot, length
from ..planning import skills
from ..planning.controller import ArmController
from ..planning.faults import Fault
from ..planning.following import head_for
from ..planning.grasps import target_block
from ..planning.scripts import Script, wait
from ..play.zone import Zone
from ..sim.clock import ticks
from ..sim.snapshot import NO_BLOCK
from .actions import MOVES, NOTHING, Action, Mode
from .aim import Aim
from .grip_key import CATCH_TICKS, grab_haste, incoming_block
from .intent import Intent
from .joint_keys import JointKeys
from .tip_keys import TipKeys

_JOINT_MODES = Mode.JOINT, Mode.TENDON
FAST = 0.75  # of the carrying speed: faster than this, the grip key lets go at once
_LIFT = 1.3  # blocks: enough to carry one over another
_SIDEWAYS_LIFT = 0.3  # blocks: a gripper that reaches in from the side has a shelf above it
_HIGH = 0.2  # blocks above its height: more than the hand lags by while a key lowers it
_FROM_ABOVE = 0.7  # the cosine of 45°: a gripper nearer to down than this is not reaching in from the side
_CLOSING_TICKS = ticks(0.1)  # for the fingers to close, and show whether they have caught anything


class ArmKeys:
    def __init__(self, controller: ArmController, zones: Sequence[Zone]) -> None:
        self.controller, self.zones = controller, zones
        self.tip, self.joints = TipKeys(controller), JointKeys(controller)
        self.modes = [Mode.TIP, Mode.JOINT]
        self.modes += [Mode.TOOL] if controller.rig.free_wrist else [Mode.TENDON] if controller.rig.soft else []
        self.mode = Mode.TIP
        self.aim: Aim | None = None
        self.script: Script | None = None
        self.steady = False  # throws have no sway
        self._swinging = False  # a throw has begun, and only the grip key stops it before the block has gone
        self._waiting = NOTHING  # the keys that were pressed meanwhile
        self._throws: list[Vector] = []  # from the hand to each one's aim
        self._height = 0.0  # to come back to after a throw
        self._wants_aim = False
        self._catching: tuple[int, int] | None = None  # a block in flight, and the last tick to wait for it

    @property
    def swinging(self) -> bool:
        return self._swinging and bool(self.controller.arm.hold)

    @property
    def following_through(self) -> bool:
        return self._swinging and not self.controller.arm.hold

    @property
    def turns_joints(self) -> bool:
        """Whether the move keys turn joints or motors just now, rather than move the tip or the aim."""
        return self.mode in _JOINT_MODES and not self.aim

    def step(self, intent: Intent, pressed: Action, interrupts: bool) -> None:
        """`interrupts` says that a move key has just been pressed."""
        if self._swinging:
            pressed = self._during_swing(intent.held, pressed, interrupts or any(intent.direction))
        elif self.script and interrupts:
            self.take_over()
        elif self._waiting:
            pressed, self._waiting = pressed | self._waiting, NOTHING
        if (pressed or self._wants_aim or self.aim) and not self._swinging:
            self._press(intent.held, pressed)
        if self._catching:
            self._catch(*self._catching)
        if self.aim:
            self.aim.step(intent.direction, intent.share)
        elif self.script and self._advance(self.script):
            pass
        elif self.mode in _JOINT_MODES:
            self.controller.report(None)
            self.joints.step(intent.held, pressed, intent.share, self.mode is Mode.TENDON)
        elif self.mode is Mode.TOOL:
            self.tip.step(rotate(self.controller.arm.grip[0], intent.along_tool), intent.turn, intent.share, True)
        else:
            self.tip.step(intent.direction, intent.turn, intent.share, False)

    def take_over(self) -> None:
        """Drop whatever was moving the arm, and give it back to the keys."""
        self.script, self.aim, self._swinging, self._waiting = None, None, False, NOTHING
        self.controller.stop()
        self.tip.take_over()

    def _during_swing(self, held: Action, pressed: Action, steers: bool) -> Action:
        """The grip key calls a throw off. Others wait for the block to go, and then cut the follow-through short."""
        self._waiting = waiting = self._waiting | pressed
        calls_off = self.swinging and Action.GRIP in pressed
        if not calls_off and (self.swinging or not (steers or held & MOVES or self._cannot_wait(waiting))):
            return NOTHING
        self.take_over()
        self.tip.lift_to(self._height)
        return waiting & ~Action.GRIP if calls_off else waiting

    def _cannot_wait(self, pressed: Action) -> bool:
        """A grab, and a throw after it, are meant for where the hand comes back to. A catch is meant for now."""
        catches = Action.GRIP in pressed and incoming_block(self.controller) != NO_BLOCK
        return catches or bool(pressed & ~(Action.GRIP | Action.THROW))

    def _press(self, held: Action, pressed: Action) -> None:
        controller, aim = self.controller, self.aim
        # The throw key may go down while a grab is still under way.
        self._wants_aim = Action.THROW in held and (self._wants_aim or Action.THROW in pressed)
        if aim and not (self._wants_aim and controller.arm.hold):
            self.take_over()
            if aim.swing and controller.arm.hold:
                self.script, self._swinging, self._waiting = self._throw(aim), True, pressed & ~Action.GRIP
                self._throws.append(aim.sway.way)
                return
        if self._wants_aim and controller.arm.hold and not self.aim:
            self._height = self._carrying_height()
            controller.stop()
            self.script, self.aim = None, Aim(controller, self.zones, self._throws, self.steady)
        if Action.GRIP in pressed:
            aiming, self._wants_aim = self.aim is not None, False
            fast = length(controller.velocity) > FAST * controller.speed and bool(held & MOVES)
            self._catching = incoming_block(controller), controller.sim.tick + CATCH_TICKS
            if self._catching[0] == NO_BLOCK:
                height = self.tip.height if self._is_above(self.tip.height) else controller.at[2]
                self.take_over()
                self.script, self._catching = None if aiming else self._use_gripper(fast, height), None
        if Action.MODE in pressed:
            self.mode = self.modes[(self.modes.index(self.mode) + 1) % len(self.modes)]
            self.take_over()
        if Action.HOME in pressed:
            self.take_over()
            self.script = self._go_home()

    def _catch(self, block: int, until: int) -> None:
        """Close as the block comes by. The keys go on moving the arm meanwhile."""
        caught = skills.can_hold(self.controller, block)
        self.controller.set_grip(caught or bool(self.controller.arm.hold))
        if caught or self.controller.sim.tick >= until:
            self._catching = None

    def _advance(self, script: Script) -> bool:
        """False if the script has ended, leaving this tick to the keys."""
        try:
            next(script)
        except StopIteration:
            self.script, self._swinging = None, False
            return False
        except Refusal as refusal:
            self.take_over()
            self.controller.report(Fault(self.controller.rig.link_count + 1, str(refusal)))
        return True

    def _use_gripper(self, fast: bool, height: float) -> Script:
        """`height` is the one to come back to: less than the hand's own, if that is still coming down from a throw."""
        controller = self.controller
        if self.mode in _JOINT_MODES or (controller.arm.hold and fast):
            controller.set_grip(not controller.closed)
            return
        target = target_block(controller)
        if controller.arm.hold:
            yield from skills.set_down(controller)
        elif target == controller.arm.thrown != NO_BLOCK:  # the hand would chase its own throw
            self.tip.lift_to(height)
            return
        elif target != NO_BLOCK:
            yield from skills.grab(controller, target, grab_haste(controller, target))
        elif not controller.closed:
            controller.set_grip(True)
            yield from wait(_CLOSING_TICKS)
            if not controller.arm.hold:  # it never went down, so it has no cause to rise
                controller.set_grip(False)
                if self._is_above(height):
                    self.tip.lift_to(height)
                return
        if not controller.arm.hold:
            controller.set_grip(False)
        if controller.at[2] != height or controller.arm.hold:
            lift = _LIFT if dot(controller.axes[2], DOWN) > _FROM_ABOVE else _SIDEWAYS_LIFT
            self.tip.lift_to(max(height, controller.at[2] + lift * controller.block_size))

    def _is_above(self, height: float) -> bool:
        return self.controller.at[2] > height + _HIGH * self.controller.block_size

    def _carrying_height(self) -> float:
        controller = self.controller
        lowest = 1.0 + controller.rig.suction / 2 + _LIFT / 2  # blocks: a cup holds one by its top, not its middle
        return max(controller.at[2], self.tip.height, lowest * controller.block_size)

    def _throw(self, aim: Aim) -> Script:
        yield from aim.throw()
        self.tip.lift_to(self._height)

    def _go_home(self) -> Script:
        controller = self.controller
        yield from head_for(controller, controller.rig.start)
        controller.stop()
        controller.point_gripper(DOWN)
        self.tip.take_over(moving=False)
