"""Tip mode and tool-frame mode: the keys move the gripper, and the joints follow. One kernel does a whole tick."""

from collections.abc import Callable
from math import radians

import numpy as np

from ..arms.tolerances import PARALLEL
from ..jit import by_address, helper, kernel, specialised
from ..maths.pose import Pose
from ..maths.rotation import Rotation, pointed, store_rotation, turn_between
from ..maths.vector import ZERO, Array, Vector, add_scaled, capped, clamp, dot, length, load, scale, store, sub, unit
from ..physics.bodies import Record
from ..planning.controller import ArmController
from ..planning.steering import CANNOT_TURN, NOTHING, Steering, command_joints, grip_of, steer, wanted_axes
from ..sim.clock import TICK, ticks
from .throttle import sets_off, throttled
from .turning import (
    TURNING,
    choose_tilt_axis,
    detent_near,
    governor,
    is_lost,
    track_tilt_axis,
    turn_axes,
    turn_gripper,
    within_twist_leash,
)

_TURN_RATE = radians(170.0)  # a second: a right angle takes about half a second
_TURN_SHARE = 0.57  # of the servos' speed, leaving them enough to keep the grip where it is
_SETTLE_TICKS = 4  # of steering after the keys, to catch up with the goal
_RECOVER_TICKS = ticks(0.7)  # the longest that a lift, or a turn into a detent, goes on by itself
_FASTEST_HANDOVER = 2.0  # times the top speed: what is left of a swing brakes in a few ticks
_LIFTED = 0.02  # blocks from the height: near enough
_HEIGHT_TICKS = 2.0  # in which a lost height is made up
_HEIGHT_SHARE = 0.5  # of the level speed, the most that goes on that
_OFF_LINE_TICKS = 1.0  # of travel: well inside the leash, so that a turn never drags the goal sideways
_SMOOTHING = 0.1  # of the turn rate that that leaves, a tick: any quicker and it hunts
_NEW_ORDER = 0.05  # a change in the keys, or in the stick, that is more than a tremble
_HELD_BACK = 0.25  # of the turn rate: slower than this needs a reason
_STILL_TURNING = 0.01  # of the turn rate: faster than this, it is not stuck

_TIP = np.dtype(
    [
        ("velocity", float, 3),  # as a share of top speed
        ("direction", float, 3),  # of the keys, on the tick before
        ("held", float),  # seconds
        ("height", float),  # kept while no key asks for another, so that sliding does not lose it
        ("lift_ticks", np.int64),
        ("active_ticks", np.int64),
        ("on_the_spot", np.bool_),  # only turn keys have been pressed since the tip last moved
        ("spare_turn", float),  # the share of the turn rate that the tip can spare
        ("held_back", np.bool_),  # on the last tick
        ("lift_speed", float),
        ("planar", np.bool_),  # the arm slides round the edge of its reach, with no height to keep
        ("turning", TURNING),
    ],
    align=True,
)

_steer = by_address(steer)


class TipKeys:
    def __init__(self, controller: ArmController) -> None:
        self.controller, rig = controller, controller.rig
        self.turn_rate = min(_TURN_RATE, _TURN_SHARE * rig.servo_speed)
        self._tips = np.zeros(1, _TIP)
        tip = self._tips[0]
        tip["height"], tip["lift_speed"], tip["planar"] = controller.at[2], rig.tip_speed, bool(rig.plane)
        tip["turning"]["top_rate"] = self.turn_rate
        self._step = compiled_step(controller.steering)
        self._axes = controller.arm.grip[0]  # on the last tick of a turn

    @property
    def height(self) -> float:
        return float(self._tips[0]["height"])

    @property
    def lifting(self) -> bool:
        return bool(self._tips[0]["lift_ticks"])

    def take_over(self, moving: bool = True) -> None:
        """Carry on from whatever moved the arm last, and if `moving`, at its velocity."""
        controller, tip = self.controller, self._tips[0]
        controller.reset_goal()
        controller.point_gripper(controller.axes[2])
        tip["velocity"] = capped(scale(controller.velocity, moving / controller.speed), _FASTEST_HANDOVER)
        tip["height"], tip["lift_ticks"], tip["active_ticks"], tip["on_the_spot"] = controller.at[2], 0, 0, False
        tip["held_back"] = False

    def lift_to(self, height: float) -> None:
        """Go to a height, and bring the gripper back to its pointing, while the keys are free to move it about."""
        self.take_over(moving=False)
        self._tips[0]["height"], self._tips[0]["lift_ticks"] = height, _RECOVER_TICKS

    def step(self, direction: Vector, turn: Vector, share: float, tool_frame: bool) -> None:
        """`direction` is in the world; `turn` is twist, tilt and lean; `share` is of the top speed."""
        controller, arm = self.controller, self.controller.arm
        speed, servos = controller.speed, arm.speed_share
        self._step(controller.steering, self._tips, arm.live_q, direction, turn, share, speed, servos, tool_frame)
        if any(turn) and not any(direction):
            before, self._axes = self._axes, arm.grip[0]
            if length(turn_between(before, self._axes)) > _STILL_TURNING * self.turn_rate * TICK:
                controller.report(None)  # a turn that is only slowed will get there

    def turn_axes(self) -> Rotation:
        """What the twist, tilt and lean keys would turn the gripper about, in tip mode."""
        steering = self.controller.steering
        return turn_axes(steering, choose_tilt_axis(steering, self.controller.at))


def compiled_step(steering: Steering) -> Callable[..., None]:
    return specialised(_step, steering, np.zeros(1, _TIP), steering.target, ZERO, ZERO, 1.0, 1.0, 1.0, False)


@kernel
def _step(
    steering: Steering,
    tips: Array,
    q: Array,
    direction: Vector,
    turn: Vector,
    share: float,
    top_speed: float,
    servo_share: float,
    tool_frame: bool,
) -> None:
    state, tip = steering.states[0], tips[0]
    turn = turn[0] * state["can_twist"], turn[1] * state["can_tilt"], turn[2] * state["can_lean"]
    pressed, fresh = length(direction) + length(turn) > 0.0, sets_off(load(tip["velocity"]), direction)
    throttle, tip["held"] = throttled(load(tip["velocity"]), tip["held"], direction)
    store(tip["velocity"], throttle)
    if length(sub(direction, load(tip["direction"]))) + length(sub(turn, load(tip["turning"]["keys"]))) > _NEW_ORDER:
        state["calm"] = 1.0
    store(tip["direction"], direction)
    velocity = scale(throttle, share * top_speed)
    if pressed or tip["lift_ticks"] or length(velocity) + length(load(tip["turning"]["rates"])) > 0.0:
        tip["active_ticks"] = _SETTLE_TICKS + 1
    if not tip["active_ticks"]:
        state["cause"] = NOTHING
        return

    grip = grip_of(steering, q)
    anchors = length(turn) > 0.0 and not (tip["on_the_spot"] or tip["lift_ticks"])
    tip["on_the_spot"] = length(velocity) == 0.0 and (tip["on_the_spot"] or anchors)
    tip["active_ticks"] -= 1
    if fresh or (anchors and tip["on_the_spot"]) or not tip["active_ticks"]:
        store(state["goal"], grip[1])
        tip["height"] = tip["height"] if fresh else grip[1][2]
    if not tip["active_ticks"]:
        command_joints(steering, q)
        tip["on_the_spot"] = False
        return

    tip["spare_turn"] += _SMOOTHING * (_spare_turn(steering, grip[1], velocity) - tip["spare_turn"])
    tip["spare_turn"] = tip["spare_turn"] if length(load(tip["turning"]["rates"])) else 1.0
    allowed = _turn(steering, tip, q, grip, turn, share * tip["spare_turn"], tool_frame)
    cause = _steer(steering, q, _keep_height(steering, tip, grip, velocity), servo_share, tip["on_the_spot"])
    if tip["on_the_spot"] and cause == NOTHING and allowed < _HELD_BACK:
        cause = CANNOT_TURN
    tip["held_back"] = cause != NOTHING
    state["cause"] = cause if pressed else NOTHING


@helper
def _spare_turn(steering: Steering, at: Vector, velocity: Vector) -> float:
    """The share of the turn rate that a moving tip can spare: none once turning pulls it off its line."""
    if length(velocity) == 0.0:
        return 1.0
    lead, way = sub(load(steering.states[0]["goal"]), at), unit(velocity)
    return governor(length(add_scaled(lead, way, -dot(lead, way))), _OFF_LINE_TICKS * TICK * length(velocity))


@helper
def _turn(steering: Steering, tip: Record, q: Array, grip: Pose, keys: Vector, share: float, tool_frame: bool) -> float:
    """Turn the wanted axes for a tick. Returns the share of the turn that the arm could follow."""
    state, turning = steering.states[0], tip["turning"]
    was_turning = length(load(turning["rates"])) > 0.0
    rates, turning["held"] = throttled(load(turning["rates"]), turning["held"], keys)
    store(turning["rates"], rates)
    axes, pointing, allowed = wanted_axes(steering), ZERO, 1.0
    if length(rates) == 0.0:
        turning["notch_ticks"] = 0
        if was_turning:  # give up what the arm could not do, and settle into a detent if one is near
            pointing = detent_near(state, axes[2])
            tip["lift_ticks"] = _RECOVER_TICKS if length(pointing) else tip["lift_ticks"]
            pointing = pointing if length(pointing) or not tip["held_back"] else grip[0][2]
    elif not was_turning and not tip["lift_ticks"] and is_lost(grip[0], axes):
        pointing = grip[0][2]  # as joint mode left it
    else:
        track_tilt_axis(steering, turning, q, grip, keys)
        angles = scale(rates, share * turning["top_rate"] * TICK)
        axes, allowed = turn_gripper(steering, turning, grip, angles, tool_frame)
    store(turning["keys"], ZERO if length(pointing) else keys)
    axes = pointed(axes, pointing) if length(pointing) else axes
    if state["can_twist"]:
        axes, gave_up = within_twist_leash(grip[0], axes)
        allowed = 0.0 if gave_up and rates[0] else allowed
    store_rotation(state["axes"], axes)
    return allowed


@helper
def _keep_height(steering: Steering, tip: Record, grip: Pose, velocity: Vector) -> Vector:
    """The velocity, with what it takes to make up lost height or to finish a lift."""
    state = steering.states[0]
    goal_height = state["goal"][2]
    if velocity[2] or (tip["planar"] and not tip["lift_ticks"]):
        tip["height"], tip["lift_ticks"] = goal_height + velocity[2] * TICK, 0
        return velocity
    if tip["lift_ticks"]:
        upright = not state["can_tilt"] or dot(grip[0][2], wanted_axes(steering)[2]) > PARALLEL
        done = upright and abs(tip["height"] - grip[1][2]) < _LIFTED * steering.hull.block_size
        tip["lift_ticks"] = 0 if done or tip["held_back"] else tip["lift_ticks"] - 1
    top = tip["lift_speed"] if tip["lift_ticks"] else _HEIGHT_SHARE * length(velocity)
    return velocity[0], velocity[1], clamp((tip["height"] - goal_height) / (_HEIGHT_TICKS * TICK), -top, top)
