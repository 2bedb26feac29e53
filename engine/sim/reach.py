"""Where an arm can get to by sliding there, as the keys move it. Obstacles play no part."""

from math import ceil

import numpy as np

from ..maths.pose import Pose, apply
from ..maths.rotation import about_z, rotate
from ..maths.trig import atan2, wrap
from ..maths.vector import ZERO, Array, Vector, add, dot, flat, length, sub
from ..physics.bodies import new_bodies
from ..physics.probe import CONTACT
from .arm_body import ArmBody
from .clock import TICK
from .motion import Pull, approach, place_boxes

_NO_CONTACTS, _NO_BODIES = np.zeros(0, CONTACT), new_bodies(0)
_LONGEST_STRIDE = 0.3  # radians in one step


def grip_at(arm: ArmBody, q: Array) -> Pose:
    return place_boxes(arm.hull, q, _NO_BODIES, 0.0, False)


def slide(arm: ArmBody, start: Array, goal: Pose, tilt: float, twist: float = 0.0, offset: Vector = ZERO) -> Array:
    """The joint values nearest to putting the grip at `goal`, on the branch that `start` is on."""
    q = start.copy()
    stride = _LONGEST_STRIDE / (arm.rig.servo_speed * TICK)
    pull = Pull(goal, offset, 1.0, tilt, twist, wish_share=0.0, speed_share=stride, steps=60)
    approach(arm.hull, q, start, pull, _NO_CONTACTS, _NO_BODIES)
    return q


def arrives(arm: ArmBody, q: Array, goal: Pose, tilt: float, offset: Vector = ZERO, within: float = 0.02) -> bool:
    """Whether `q` is at `goal`, to `within` blocks."""
    grip = grip_at(arm, q)
    close = length(sub(apply(grip, offset), goal[1])) < within * arm.hull.block_size
    return close and (not tilt or dot(grip[0][2], goal[0][2]) > 0.995)


def swing_round(arm: ArmBody, start: Array, point: Vector) -> Array:
    """`start`, carried round the base until it faces `point`, since a straight slide might end behind a limit."""
    rig, origin = arm.rig, arm.rig.base[1]
    axes, centre = grip_at(arm, start)
    out, wanted = sub(centre, origin), sub(point, origin)
    if rig.plane or min(length(flat(out)), length(flat(wanted))) < arm.hull.block_size:
        return start
    turn = wrap(atan2(wanted[1], wanted[0]) - rig.heading) - wrap(atan2(out[1], out[0]) - rig.heading)
    legs = ceil(abs(turn) / 0.9)
    for leg in range(1, legs):
        start = slide(arm, start, (axes, add(origin, rotate(about_z(turn * leg / legs), out))), arm.tilt_weight)
    return start


def can_grab(arm: ArmBody, centre: Vector) -> bool:
    """Whether the gripper can come down on a block there."""
    goal = arm.rig.hanging, add(centre, (0.0, 0.0, 0.5 * arm.hull.block_size * arm.rig.suction))
    q = slide(arm, swing_round(arm, arm.rig.start, centre), goal, arm.tilt_weight)
    return arrives(arm, q, goal, arm.tilt_weight, within=0.3)
