"""Resolved-rate control, compiled: each tick, one damped least-squares step of the joints towards a moving goal.

The goal is a point and an orientation for the grip. It is kept on a short leash, so that it never runs away from an arm
that is held back, and the elbow is kept from passing through straight, so that the arm never flips.
"""

from math import pi
from typing import NamedTuple

import numpy as np

from ..arms.folds import NO_JOINT
from ..jit import by_address, helper, kernel
from ..maths.pose import Pose, load_pose
from ..maths.rotation import Rotation, about_z, load_rotation, pointed, store_rotation
from ..maths.trig import sincos, wrap
from ..maths.vector import (
    ZERO,
    Array,
    Vector,
    add,
    add_scaled,
    capped,
    clamp,
    cross,
    dot,
    flat,
    length,
    load,
    store,
    sub,
    unit,
)
from ..physics.bodies import ABSENT, Record
from ..physics.probe import CONTACT
from ..sim.arm_body import ArmBody
from ..sim.clock import TICK
from ..sim.command import STEPS_PER_RADIAN, TARGETS
from ..sim.contacts import MOST_CONTACTS, find_contacts
from ..sim.hull import HELD_PART, Hull
from ..sim.motion import TWIST_WEIGHT, Pull, approach, place_boxes

# What held a step back. From 0 up it is what `approach` returns: a coordinate, or a contact.
NOTHING, TOO_FAR, TOO_NEAR, CANNOT_TURN, REPORTED = -1, -2, -3, -4, -5

SKIN = 0.004  # blocks: stopping this short of things means that the simulation never has to step in
MOST_TURN = 0.06  # radians that one step tries to turn the gripper

_LEASH_TICKS = 3.0  # how far ahead of the grip its goal may run
_SHORTEST_LEASH = 0.03  # blocks: slow moves need this much to pull at all
_TAUT = 0.9  # of the leash: the arm is not keeping up
_KEEPING_UP = 0.6  # of the speed asked: at this it is only brushing past something, which needs no words
_LOOK_AHEAD = 1.5  # leashes: the elbow can travel this much further than the grip
_LEAST_LOOK_AHEAD = 0.05  # blocks
_SERVO_SHARE = 0.85  # of the servos' speed, so that rounding a command never leaves the arm behind it
_POSTURE_SHARE = 0.004  # a drift towards the usual pose, which unknots a soft arm and tips any arm off a singularity
_TILT_ON_THE_SPOT = 1e-3  # its weight against position while the grip centre must stay still
_TWIST_ON_THE_SPOT = 1e-4  # less again, so that a roll joint at its limit does not pull the gripper off its pointing
_STEPS_ON_THE_SPOT = 4  # a tick: one long step strays enough to damp the next, and the turn judders
_STRAIGHT_WRIST = 0.1  # the tilt's weight where a free wrist's rolls line up: it must give a little, or the tip sticks
_WRIST_FIRMNESS = 8.0  # that weight is this times the bend's sine squared, so it is whole again at 21°
_LEAST_BEND = 0.05  # radians that the elbow stays from straight. It costs under 0.04% of the reach
_UNBEND = 0.005  # radians a tick, at which an elbow that is straighter than that is bent
_TREMOR = 1e-4  # radians: a joint that turns back by less is not seen to
_CALMING, _RECOVERY = 0.5, 1.05  # of the speed, in a tick that zigzags and in one that does not
_CALMEST = 0.001  # so that it can recover in a second or so
_NUDGE = 0.01  # radians of a joint, to see which way it turns the gripper
_ROUNDING = 1e-9  # of a unit vector
_HAND = 0.3  # reaches: about how far the wrist is from the grip, and so how far it goes for a radian of turn
_OVER_THE_BASE = 0.1  # blocks from its axis: too near to have a direction

STEERING = np.dtype(
    [
        ("goal", float, 3),
        ("axes", float, (3, 3)),  # wanted of the gripper
        ("last_at", float, 3),  # the grip centre at the step before
        ("calm", float),  # the share of the servos' speed that chatter has left. A new order sets it to 1
        ("cause", np.int64),  # what is holding the arm back
        ("steps", np.int64),  # of least squares in one `steer`: a caller whose strides are long asks for more
        # The rest is constant.
        ("can_tilt", np.bool_),
        ("can_lean", np.bool_),
        ("can_twist", np.bool_),
        ("elbow", np.int64),
        ("elbow_straight", float),
        ("elbow_limits", float, 2),
        ("wrist", np.int64),
        ("wrist_straight", float),
        ("tilt_joint", np.int64),
        ("ahead", float, 3),  # the level direction that the arm faces
    ],
    align=True,
)

_approach, _place_boxes, _find_contacts = by_address(approach), by_address(place_boxes), by_address(find_contacts)


class Steering(NamedTuple):
    hull: Hull  # the arm's, with joints of its own, whose limits steering narrows
    states: Array  # one STEERING
    posture: Array  # (n,)
    target: Array  # (n,) the joint values last commanded, before rounding
    past: Array  # (3, n) the joint values at the last steps, the latest first
    nudged: Array  # (n,) scratch
    bodies: Array
    contacts: Array  # of the last step
    row: Array  # the arm's, in the Command


def new_steering(arm: ArmBody, row: Array) -> Steering:
    rig, states = arm.rig, np.zeros(1, STEERING)
    state = states[0]
    state["axes"], state["goal"] = arm.grip
    state["calm"], state["cause"], state["steps"] = 1.0, NOTHING, 1
    state["can_tilt"], state["can_lean"], state["can_twist"] = rig.can_tilt, rig.can_lean, rig.can_twist
    state["elbow"], state["elbow_straight"] = rig.elbow
    state["elbow_limits"] = rig.arm.limits[rig.elbow.joint]
    state["wrist"], state["wrist_straight"] = rig.wrist
    state["tilt_joint"], state["ahead"] = rig.tilt_joint, about_z(rig.heading)[0]
    hull, contacts = arm.hull._replace(joints=arm.hull.joints.copy()), np.zeros(MOST_CONTACTS, CONTACT)
    posture, past = rig.posture.copy(), np.tile(arm.q, (3, 1))
    return Steering(hull, states, posture, arm.q.copy(), past, arm.q.copy(), arm.world.bodies, contacts, row)


@helper
def grip_of(steering: Steering, q: Array) -> Pose:
    return _place_boxes(steering.hull, q, steering.bodies[:0], 0.0, False)


@helper
def wanted_axes(steering: Steering) -> Rotation:
    return load_rotation(steering.states[0]["axes"])


@helper
def outward(base: Vector, point: Vector, ahead: Vector, block_size: float) -> Vector:
    """The level direction from the base to a point."""
    out = flat(sub(point, base))
    return unit(out) if length(out) > _OVER_THE_BASE * block_size else ahead


@helper
def outward_of(steering: Steering, point: Vector) -> Vector:
    hull = steering.hull
    return outward(load_pose(hull.base)[1], point, load(steering.states[0]["ahead"]), hull.block_size)


@helper
def command_joints(steering: Steering, q: Array) -> None:
    for index in range(len(q)):
        steering.row[TARGETS + index] = round(q[index] / steering.hull.joints[index]["scale"] * STEPS_PER_RADIAN)


@kernel
def command_step(steering: Steering, q: Array, wish: Array, pull: Pull, travel: float) -> int:
    """Command one `approach` from `q`, in which the grip may go `travel` metres. Returns what held it back."""
    hull, bodies, target = steering.hull, steering.bodies, steering.target
    held = hull.first + len(hull.parts) + HELD_PART
    boxes = bodies[hull.first : held + (bodies[held]["kind"] != ABSENT)]
    for index in range(len(boxes)):
        boxes[index]["margin"] = _LOOK_AHEAD * travel + _LEAST_LOOK_AHEAD * hull.block_size
    contacts = steering.contacts[: _find_contacts(hull, bodies, boxes, steering.contacts)]
    for index in range(len(q)):
        target[index] = q[index]
    cause = _approach(hull, target, wish, pull, contacts, bodies)
    command_joints(steering, target)
    return cause


_command_step = by_address(command_step)


@helper
def _is_on_target(steering: Steering, q: Array) -> bool:
    """Whether `q` is the last target, but for the rounding of a Command."""
    on_target = True
    for index in range(len(q)):
        on_target &= abs(q[index] - steering.target[index]) * STEPS_PER_RADIAN < steering.hull.joints[index]["scale"]
    return on_target


@helper
def _calm_chatter(steering: Steering, q: Array) -> float:
    """The share of the servos' speed to use. It falls while any joint zigzags, as when a link rocks on an edge."""
    state, past, zigzag = steering.states[0], steering.past, 0.0
    for i in range(len(q)):
        joint = steering.hull.joints[i]
        last, before, earlier = q[i] - past[0, i], past[0, i] - past[1, i], past[1, i] - past[2, i]
        if last * before < 0.0 and before * earlier < 0.0 and min(abs(last), abs(before)) > _TREMOR * joint["scale"]:
            zigzag = max(zigzag, abs(last) / (joint["speed"] * TICK))
        past[0, i], past[1, i], past[2, i] = q[i], past[0, i], past[1, i]
    calm = _CALMING * min(state["calm"], zigzag) if zigzag else _RECOVERY * state["calm"]
    state["calm"] = clamp(calm, _CALMEST, 1.0)
    return state["calm"]


@helper
def _guard_elbow(steering: Steering, q: Array, unbend: float) -> None:
    """Narrow the elbow's limits to the side of straight that it is on; or if it is straight, to its usual side."""
    state = steering.states[0]
    elbow, straight = state["elbow"], state["elbow_straight"]
    if elbow == NO_JOINT:
        return
    bend = wrap(q[elbow] - straight)
    side = 1.0 if (bend if abs(bend) > _UNBEND else wrap(steering.posture[elbow] - straight)) >= 0.0 else -1.0
    one = q[elbow] - bend + side * min(_LEAST_BEND, side * bend + unbend)
    other = q[elbow] - bend + side * pi
    low, high = state["elbow_limits"][0], state["elbow_limits"][1]
    joint = steering.hull.joints[elbow]
    joint["low"], joint["high"] = clamp(min(one, other), low, high), clamp(max(one, other), low, high)


@helper
def tilt_hinge(steering: Steering, q: Array, grip: Rotation) -> Vector:
    """What the gripper tilts about, if only one joint tilts it. Otherwise ZERO."""
    joint = steering.states[0]["tilt_joint"]
    if joint == NO_JOINT:
        return ZERO
    for index in range(len(q)):
        steering.nudged[index] = q[index] + _NUDGE * (index == joint)
    return unit(cross(grip[2], grip_of(steering, steering.nudged)[0][2]))


@helper
def _attainable(steering: Steering, q: Array, grip: Rotation, axes: Rotation) -> Rotation:
    """`axes`, less what the arm lacks the joints for. With one tilting joint, a tilt turns with the base."""
    state, hinge = steering.states[0], tilt_hinge(steering, q, grip)
    pointing = unit(add_scaled(axes[2], hinge, -dot(axes[2], hinge)))
    if state["can_twist"] and not state["can_tilt"]:
        pointing = grip[2]
    return pointed(axes, pointing) if length(sub(pointing, axes[2])) > _ROUNDING else axes


@helper
def _weights(state: Record, q: Array, on_the_spot: bool) -> tuple[float, float]:
    """Of tilt and of twist, beside 1 for position."""
    tilt, twist = 1.0, TWIST_WEIGHT
    if on_the_spot:
        tilt, twist = _TILT_ON_THE_SPOT, _TWIST_ON_THE_SPOT
    elif state["wrist"] != NO_JOINT:
        sine = sincos(q[state["wrist"]] - state["wrist_straight"])[0]
        tilt = clamp(_WRIST_FIRMNESS * sine * sine, _STRAIGHT_WRIST, 1.0)
    return tilt * state["can_tilt"], twist * state["can_twist"]


@kernel
def steer(steering: Steering, q: Array, velocity: Vector, speed_share: float, on_the_spot: bool) -> int:
    """Move the goal by `velocity` for a tick, and command a step towards it. Notes and returns what held it back.

    `on_the_spot` keeps the goal where it is, and turns the gripper only as far as it can without leaving it.
    """
    state, hull = steering.states[0], steering.hull
    calm = _calm_chatter(steering, q)
    if _is_on_target(steering, q):  # near a singularity, to correct the rounding would shake the arm
        q = steering.target
    grip, at = grip_of(steering, q)
    leash = max(_LEASH_TICKS * TICK * length(velocity), _SHORTEST_LEASH * hull.block_size)
    lead = sub(add_scaled(load(state["goal"]), velocity, TICK), at)
    if not on_the_spot:  # level and upright apart, so that sliding along a wall loses no height
        lead = add(capped(flat(lead), leash), (0.0, 0.0, clamp(lead[2], -leash, leash)))
        store(state["goal"], add(at, lead))
    axes = _attainable(steering, q, grip, wanted_axes(steering))
    store_rotation(state["axes"], axes)

    _guard_elbow(steering, q, 0.0 if on_the_spot else _UNBEND)
    tilt, twist = _weights(state, q, on_the_spot)
    goal, skin = (axes, load(state["goal"])), SKIN * hull.block_size
    steps = _STEPS_ON_THE_SPOT if on_the_spot else int(state["steps"])
    drift, share = _POSTURE_SHARE / steps, _SERVO_SHARE * speed_share * calm / steps
    pull = Pull(goal, ZERO, 1.0, tilt, twist, MOST_TURN, drift, share, steps, skin, pushes=True, slides=True)
    travel = max(leash, MOST_TURN * _HAND * hull.reach * on_the_spot)
    cause = _command_step(steering, q, steering.posture, pull, travel)
    if state["elbow"] != NO_JOINT:
        elbow = hull.joints[state["elbow"]]
        elbow["low"], elbow["high"] = state["elbow_limits"][0], state["elbow_limits"][1]
        if cause == state["elbow"] and elbow["low"] < steering.target[cause] < elbow["high"]:
            cause = NOTHING  # it is only the guard

    progress = dot(sub(at, load(state["last_at"])), velocity) / TICK
    store(state["last_at"], at)
    if not on_the_spot:
        if length(lead) < _TAUT * leash or progress > _KEEPING_UP * dot(velocity, velocity):
            cause = NOTHING
        elif cause == NOTHING:
            cause = TOO_FAR if dot(lead, sub(at, load_pose(hull.base)[1])) > 0.0 else TOO_NEAR
    state["cause"] = cause
    return cause
