"""The turn keys of tip mode: what they turn the gripper about, how far, and the detents that it settles into."""

from math import radians

import numpy as np

from ..arms.tolerances import PARALLEL
from ..jit import helper
from ..maths.pose import Pose
from ..maths.rotation import Rotation, about_z, pointed, rolled, rotate, swing_between, turned, twist_between
from ..maths.trig import sincos
from ..maths.vector import (
    DOWN,
    UP,
    ZERO,
    Array,
    Vector,
    add_scaled,
    clamp,
    cross,
    dot,
    flat,
    length,
    load,
    scale,
    store,
    sub,
    unit,
)
from ..physics.bodies import Record
from ..planning.steering import MOST_TURN, Steering, outward_of, tilt_hinge, wanted_axes
from ..sim.clock import ticks

_DETENT = sincos(radians(7.0))[1]  # a gripper left this near to down or level settles there
_NOTCH_TICKS = ticks(0.35)  # that a free wrist pauses at down or level: long enough to see it and let go of the key
_DIAGONAL = 0.7  # the cosine of 45°, which parts one quarter of the compass from the next
_LOST = 0.25  # radians: a gripper this far from its wanted axes is not on its way there
_LEAST_SWING = 0.1  # of a turn: with less than this across the gripper's axis, it is only a twist

TURNING = np.dtype(
    [
        ("keys", float, 3),  # twist, tilt and lean, on the tick before
        ("rates", float, 3),  # their throttle, as shares of `top_rate`
        ("held", float),  # seconds
        ("tilt_axis", float, 3),  # chosen when the keys change: choosing anew could send a held tilt back and forth
        ("notch_ticks", np.int64),
        ("top_rate", float),  # radians a second
    ],
    align=True,
)


@helper
def _nearest_compass_point(ahead: Vector, way: Vector) -> Vector:
    aside = cross(UP, ahead)
    nearest = ahead if abs(dot(way, ahead)) >= abs(dot(way, aside)) else aside
    return scale(nearest, 1.0 if dot(way, nearest) >= 0.0 else -1.0)


@helper
def _is_free(state: Record) -> bool:
    return state["can_lean"] and state["can_twist"]


@helper
def _tilt_direction(steering: Steering, at: Vector) -> Vector:
    """The level direction that the gripper tilts out towards. A free wrist keeps to the world's axes."""
    state, out = steering.states[0], outward_of(steering, at)
    if not _is_free(state):
        return out
    pointing = flat(wanted_axes(steering)[2])
    if length(pointing) > _DIAGONAL:
        return scale(unit(pointing), 1.0 if dot(pointing, out) > -_DIAGONAL else -1.0)
    return _nearest_compass_point(load(state["ahead"]), out)


@helper
def choose_tilt_axis(steering: Steering, at: Vector) -> Vector:
    return cross(_tilt_direction(steering, at), UP)


@helper
def turn_axes(steering: Steering, tilt_axis: Vector) -> Rotation:
    """What the twist, tilt and lean keys turn the gripper about, in tip mode."""
    twist_axis = UP if _is_free(steering.states[0]) else scale(wanted_axes(steering)[2], -1.0)
    return twist_axis, tilt_axis, cross(UP, tilt_axis)


@helper
def detent_near(state: Record, pointing: Vector) -> Vector:
    """Down, a free wrist's compass point, or level, if one is near. Otherwise ZERO."""
    compass = _nearest_compass_point(load(state["ahead"]), pointing) if _is_free(state) else ZERO
    for detent in (DOWN, compass, unit(flat(pointing))):
        if dot(pointing, detent) > _DETENT:
            return detent
    return ZERO


@helper
def _is_square(pointing: Vector) -> bool:
    """Whether a direction is down or level."""
    return max(dot(pointing, DOWN), length(flat(pointing))) > PARALLEL


@helper
def is_lost(grip: Rotation, axes: Rotation) -> bool:
    return length(swing_between(grip[2], axes[2])) > _LOST


@helper
def governor(error: float, most: float) -> float:
    """The share of a rate to allow: all of it up to half of the `most` error, and falling smoothly to none."""
    return clamp(2.0 - 2.0 * error / most, 0.0, 1.0)


@helper
def track_tilt_axis(steering: Steering, turning: Record, q: Array, grip: Pose, keys: Vector) -> None:
    """Choose it if the keys have changed. On an arm with one tilting joint, keep it along that joint."""
    about = load(turning["tilt_axis"])
    if length(keys) > 0.0 and length(sub(keys, load(turning["keys"]))) > 0.0:
        about = choose_tilt_axis(steering, grip[1])
    hinge = tilt_hinge(steering, q, grip[0])
    store(turning["tilt_axis"], scale(hinge, 1.0 if dot(hinge, about) >= 0.0 else -1.0) if length(hinge) else about)


@helper
def within_twist_leash(grip: Rotation, axes: Rotation) -> tuple[Rotation, bool]:
    """`axes`, rolled back towards a gripper that has fallen far behind them; and whether it had."""
    twist = twist_between(grip, axes)
    excess = twist - clamp(twist, -_LOST, _LOST)
    return rolled(axes, -excess) if excess else axes, excess != 0.0


@helper
def turn_gripper(steering: Steering, turning: Record, grip: Pose, angles: Vector, tool: bool) -> tuple[Rotation, float]:
    """The wanted axes after a turn by twist, tilt and lean; and the share of it that the arm's lag allowed.

    The wanted axes wait for an arm that cannot follow them. If they ran on, they would drag it after them.
    """
    state, axes = steering.states[0], wanted_axes(steering)
    if turning["notch_ticks"]:
        turning["notch_ticks"] -= 1
        return axes, 1.0
    about = load(turning["tilt_axis"])
    turn = rotate(axes, (angles[2], -angles[1], -angles[0])) if tool else rotate(turn_axes(steering, about), angles)
    swing, lag = add_scaled(turn, axes[2], -dot(turn, axes[2])), swing_between(grip[0][2], axes[2])
    share = 1.0
    if length(swing) > _LEAST_SWING * length(turn) and dot(lag, swing) > 0.0:
        share = min(governor(dot(lag, unit(swing)), MOST_TURN), governor(length(lag), _LOST))
    store(turning["tilt_axis"], rotate(about_z(share * angles[0] * _is_free(state)), about))
    after = turned(axes, scale(turn, share))
    if _is_free(state) and _is_square(after[2]) and not _is_square(axes[2]):
        turning["notch_ticks"] = _NOTCH_TICKS
        after = pointed(after, detent_near(state, after[2]))
    return after, share
