"""A player's input in, a Command out: the one way by which keys, macros and the autopilot reach the simulation."""

from collections.abc import Sequence
from copy import copy
from math import ceil

import numpy as np

from ..errors import Refusal
from ..maths.vector import DOWN, ZERO, Vector, add_scaled, length
from ..physics.probe import cast_ray
from ..planning.controller import ArmController
from ..planning.following import glide
from ..planning.grasps import can_come_to, target_block
from ..planning.placements import footprint
from ..planning.scripts import Script
from ..planning.spots import surface_under
from ..planning.swings import Swing
from ..play.zone import Zone
from ..sim.command import HELD, Command, new_command
from ..sim.simulation import Simulation
from ..sim.snapshot import NO_BLOCK
from .actions import MOVE_KEYS, MOVES, NOTHING, Action, Input, Mode
from .aim import Aim, slopes_at
from .arm_keys import ArmKeys
from .grip_key import incoming_block
from .guides import Guides
from .intent import IDLE, read_intent

_STICK_PRESS = 0.3  # a stick pushed this far counts as a key going down
_LANDED = 0.35  # blocks: a flight that ends no higher than this above the surface under it has come down on that


class CommandSource:
    def __init__(self, sim: Simulation, arc: float = 1.0, zones: Sequence[Zone] = ()) -> None:
        """`arc` is the share of a throw's flight that the guides show. Blocks in `zones` are landed on, not hit."""
        self.sim, self.arc = sim, arc
        self._command = new_command(sim.stage.rigs)
        self.controllers = [ArmController(sim, arm, row) for arm, row in zip(sim.arms, self._command, strict=True)]
        self.all_arm_keys = [ArmKeys(controller, zones) for controller in self.controllers]
        self.arms = tuple(range(len(sim.arms)))  # those that it drives
        self.active = 0
        self.script: Script | None = None
        self.refusal: str | None = None  # why the last script stopped early
        self._last = Input()
        self._yaw = 0.0  # the camera's when the move keys went down, so that a held key keeps its direction

    def seat(self, arms: Sequence[int]) -> "CommandSource":
        """A source for one of two players, who drives only `arms`. Its Commands hold the other's latest rows too."""
        seat = copy(self)
        seat.arms, seat.active, seat.script, seat._last = tuple(arms), arms[0], None, Input()
        return seat

    def seats(self) -> list["CommandSource"]:
        """One for each of two players, who are dealt the arms in turn."""
        return [self.seat(self.arms[0::2]), self.seat(self.arms[1::2])]

    @property
    def controller(self) -> ArmController:
        return self.controllers[self.active]

    @property
    def arm_keys(self) -> ArmKeys:
        return self.all_arm_keys[self.active]

    @property
    def mode(self) -> Mode:
        return self.arm_keys.mode

    @property
    def modes(self) -> list[Mode]:
        return self.arm_keys.modes

    @property
    def segment(self) -> int:
        """Which segment, or which six joints, the keys move in joint and tendon mode."""
        return self.arm_keys.joints.page

    @property
    def aiming(self) -> bool:
        return self.arm_keys.aim is not None

    @property
    def busy(self) -> bool:
        """Whether an assist, a throw or a script is moving the arm."""
        return bool(self.script or self.arm_keys.script)

    def command(self, now: Input = Input()) -> Command:  # noqa: B008 (it is immutable)
        """The Command for the next tick."""
        keys = self.all_arm_keys[self.active]
        if keys.turns_joints:
            now = _as_keys(now)
        last, self._last = self._last, now
        pressed, interrupts = NOTHING, False
        if now.held is not last.held or now.stick != last.stick:  # arithmetic on flags is slow, and they seldom change
            pressed, interrupts = self._notice_change(last, now)
            keys = self.arm_keys
        if self.script:
            self._advance(self.script)
            self._show_held(now.held)  # a script may change the active arm
        else:
            intent = read_intent(now.held, now.stick, self._yaw, keys.controller.rig.upright_plane)
            for other in self._own_keys():
                if other is keys:
                    keys.step(intent, pressed, interrupts)
                else:
                    other.step(IDLE, NOTHING, False)
        return self._command.copy()

    def perform(self, script: Script) -> None:
        """Let a script move the arms until it ends, raises a Refusal, or a key interrupts it."""
        self.stop()
        self.script, self.refusal = script, None

    def stop(self) -> None:
        """Give the arms back to the keys."""
        if self.script:
            self.script.close()
        self.script = None
        for arm_keys in self._own_keys():
            arm_keys.take_over()

    def set_steady(self, steady: bool) -> None:
        """Whether throws by keys are made without their sway."""
        for arm_keys in self._own_keys():
            arm_keys.steady = steady

    def go_to(self, point: Vector) -> None:
        """Send the grip centre to a point, or as near as it can slide."""

        def travel() -> Script:
            yield from glide(self.controller, lambda: point)

        self.perform(travel())

    def guides(self) -> Guides:
        controller, aim = self.controller, self.arm_keys.aim
        if aim and aim.swing:
            return self._aiming_guides(aim, aim.swing)
        if self.arm_keys.swinging:
            return Guides(self.active, fault=controller.fault, swinging=True)
        distance, _ = cast_ray(self.sim.world.bodies, controller.at, DOWN, controller.arm.group)
        drop = controller.at, add_scaled(controller.at, DOWN, min(distance, controller.at[2]))
        rest = footprint(controller) if controller.arm.hold else None
        target = incoming_block(controller)
        if target == NO_BLOCK and (ahead := target_block(controller)) != NO_BLOCK and can_come_to(controller, ahead):
            target = ahead
        target = NO_BLOCK if target == controller.arm.thrown else target
        return Guides(self.active, drop, target, rest, fault=controller.fault)

    def _own_keys(self) -> list[ArmKeys]:
        return [self.all_arm_keys[arm] for arm in self.arms]

    def _aiming_guides(self, aim: Aim, swing: Swing) -> Guides:
        controller, points, sway, whole = self.controller, swing.flight.points, aim.sway, self.arc == 1.0
        end, under = points[-1], surface_under(controller, points[-1])
        lands = abs(end[2] - under[2] - (swing.form.end[2] - swing.aim[2])) < _LANDED * controller.block_size
        return Guides(
            self.active,
            arc=np.array(points[: max(2, ceil(self.arc * len(points)))]),
            landing=(under if lands else end) if whole else None,
            fault=controller.fault,
            glancing=not lands or slopes_at(controller, under),
            aim=surface_under(controller, aim.point) if whole else None,
            spread=sway.spread(aim.held),
            unsteady=sway.unsteady(aim.held),
            short=aim.short,
        )

    def _advance(self, script: Script) -> None:
        try:
            next(script)
            return
        except StopIteration:
            pass
        except Refusal as refusal:
            self.refusal = str(refusal)
        self.script = None
        for arm_keys in self._own_keys():
            arm_keys.tip.take_over(moving=False)

    def _notice_change(self, last: Input, now: Input) -> tuple[Action, bool]:
        """Act on the keys that concern every arm. Returns those just pressed, and whether one takes the arm over."""
        pressed = now.held & ~last.held
        if pressed & MOVES or (not last.held & MOVES and last.stick == ZERO):
            self._yaw = now.yaw
        interrupts = bool(pressed & MOVES) or length(now.stick) > _STICK_PRESS >= length(last.stick)
        if self.script and (interrupts or pressed & (Action.GRIP | Action.HOME | Action.THROW)):
            self.stop()
        if Action.SWITCH in pressed and not self.script and not self.aiming:
            self.active = self.arms[(self.arms.index(self.active) + 1) % len(self.arms)]
        self._show_held(now.held)
        return pressed, interrupts

    def _show_held(self, held: Action) -> None:
        self._command[self.arms, HELD] = 0
        self._command[self.active, HELD] = held


def _as_keys(now: Input) -> Input:
    """The same input with the stick's pushes as key presses, for the modes that turn joints."""
    held = now.held
    for push, (positive, negative) in zip(now.stick, MOVE_KEYS, strict=True):
        if abs(push) > _STICK_PRESS:
            held |= positive if push > 0.0 else negative
    return Input(held, now.yaw)
