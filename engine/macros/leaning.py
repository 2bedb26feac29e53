"""Poses for any arm: which joint pans it, lifts it, tilts its gripper and rolls it, found by trying each."""

from math import radians

import numpy as np

from ..maths.vector import UP, Array, Vector, cross, dot, length, sub
from ..planning.controller import ArmController
from ..sim.reach import grip_at
from .step_kinds import Lean

_NUDGE = 0.01  # radians
_NEGLIGIBLE = 0.02  # reaches a radian: a joint that moves the grip less than this does not move it
_TILTS = 0.7  # radians a radian, by which a joint must turn the gripper's pointing to be the one that tilts it
_SHORT_OF_LIMITS = 0.02  # of a joint's range


def leant(controller: ArmController, lean: Lean) -> Array:
    """The start pose with each part of a lean added, as far as the limits allow."""
    rig, q = controller.rig, controller.rig.start.copy()
    for (joint, sign), angle in zip(_parts(controller), (lean.pan, lean.lift, lean.tilt, lean.roll), strict=True):
        q[joint] += sign * radians(angle) * rig.arm.scales[joint]
    low, high = rig.arm.limits.T
    margin = _SHORT_OF_LIMITS * np.minimum(high - low, 2.0 * np.pi * rig.arm.scales)
    within: Array = np.clip(q, low + margin, high - margin)
    return within


def _parts(controller: ArmController) -> list[tuple[int, float]]:
    """The joint for each of pan, lift, tilt and roll, with the sign that goes left or up; 0 if the arm has none."""
    rig, joints = controller.rig, range(len(controller.rig.start))
    axes, at = grip_at(controller.arm, rig.start)
    nudged = [grip_at(controller.arm, rig.start + _NUDGE * rig.arm.scales * row) for row in np.eye(len(joints))]
    moves, ahead = [sub(place, at) for _, place in nudged], controller.outward(at)
    tilts, least = [sub(turned[2], axes[2]) for turned, _ in nudged], _NEGLIGIBLE * _NUDGE * rig.arm.reach

    def furthest(way: Vector) -> tuple[int, float] | None:
        joint = max(joints, key=lambda joint: abs(dot(moves[joint], way)))
        return (joint, np.sign(dot(moves[joint], way))) if abs(dot(moves[joint], way)) > least else None

    outwards = furthest(ahead) or (0, 0.0)  # stands in for what an arm in one plane cannot do
    dipping = cross(axes[2], cross(ahead, UP))  # how the pointing changes as the gripper dips
    tilting = [joint for joint in joints if abs(dot(tilts[joint], dipping)) > _TILTS * _NUDGE]
    tilt = (tilting[-1], -np.sign(dot(tilts[tilting[-1]], dipping))) if tilting else outwards
    rolls = length(moves[-1]) < least and length(tilts[-1]) < _TILTS * _NUDGE
    return [furthest(cross(UP, ahead)) or outwards, furthest(UP) or outwards, tilt, (joints[-1], float(rolls))]
