"""Where an arm can get to by sliding there, as the keys move it. Obstacles play no part."""

from math import ceil

from ..arms.rig import GRIPPER_DOWN, Rig
from ..arms.tolerances import ALIGNED
from ..jit import by_address, helper
from ..maths.pose import Pose, apply, load_pose
from ..maths.rotation import about_z, multiply, rotate
from ..maths.trig import atan2, wrap
from ..maths.vector import ZERO, Array, Vector, add, dot, flat, length, sub
from .arm_body import ArmBody
from .clock import TICK
from .data import TRIAL, ArmArrays
from .motion import LONGEST_TURN, Pull, approach, place_boxes

_LONGEST_STRIDE = 0.3  # radians in one step
_MOST_STRIDES = 60
_LONGEST_LEG = 0.9  # radians round the base in one slide
_LOW_POST = 4  # blocks over the floor
_NEAR_ENOUGH = 0.3  # blocks from a block, to grab it

_approach, _place_boxes = by_address(approach), by_address(place_boxes)


def grip_at(arm: ArmBody, q: Array) -> Pose:
    return place_boxes(arm.hull, q, arm.world.bodies[:0], 0.0, False)


def slide(arm: ArmBody, start: Array, goal: Pose, tilt: float, twist: float = 0.0, offset: Vector = ZERO) -> Array:
    """The joint values nearest to putting the grip at `goal`, on the branch that `start` is on."""
    q = start.copy()
    _slide(arm.arrays, q, goal, tilt, twist, offset)
    return q


def arrives(arm: ArmBody, q: Array, goal: Pose, tilt: float, offset: Vector = ZERO, within: float = 0.02) -> bool:
    """Whether `q` is at `goal`, to `within` blocks."""
    return _is_at(grip_at(arm, q), goal, tilt, offset, within * arm.hull.block_size)


def swing_round(arm: ArmBody, start: Array, point: Vector) -> Array:
    """`start`, carried round the base until it faces `point`, since a straight slide might end behind a limit."""
    q = start.copy()
    _swing_round(arm.arrays, q, point)
    return q


def comes_down_at(arm: ArmBody, point: Vector, layer: int = 0) -> bool:
    """Whether the gripper can come down, touching nothing, on a block in this layer of a tower that stands there."""
    rig = arm.rig
    grip = point[0], point[1], point[2] + (layer + (1.0 if rig.suction else 0.5)) * rig.block_size
    q = slide(arm, swing_round(arm, rig.start, grip), (rig.hanging, grip), arm.tilt_weight)
    boxes = arm.boxes.copy()
    place_boxes(arm.hull, q, boxes, 0.0, False)
    return arrives(arm, q, (rig.hanging, grip), arm.tilt_weight) and not len(arm.touches(boxes))


def is_clear_of_stand(rig: Rig, point: Vector, blocks: float) -> bool:
    """Whether a point on the floor is this many blocks from each post that comes down near it."""
    for (_, centre), half in rig.posts:
        gaps = [abs(point[axis] - centre[axis]) - half[axis] for axis in (0, 1)]
        if max(gaps) < blocks * rig.block_size and centre[2] - half[2] < _LOW_POST * rig.block_size:
            return False
    return True


def can_grab(arm: ArmBody, centre: Vector) -> bool:
    return bool(reaches(arm.arrays._replace(q=arm.arrays.q.copy()), centre))


@helper
def reaches(arm: ArmArrays, centre: Vector) -> bool:
    """Whether the gripper can come down on a block there."""
    q, size, tilt = arm.q[TRIAL, : len(arm.hull.joints)], arm.hull.block_size, arm.model["tilt_weight"]
    for i in range(len(q)):
        q[i] = arm.hull.joints[i]["start"]
    hanging = multiply(about_z(float(arm.model["heading"])), GRIPPER_DOWN)
    goal = hanging, add(centre, (0.0, 0.0, 0.5 * size if arm.model["suction"] else 0.0))
    _swing_round(arm, q, centre)
    _slide(arm, q, goal, tilt, 0.0, ZERO)
    return _is_at(_place_boxes(arm.hull, q, arm.bodies[:0], 0.0, False), goal, tilt, ZERO, _NEAR_ENOUGH * size)


@helper
def _is_at(grip: Pose, goal: Pose, tilt: float, offset: Vector, within: float) -> bool:
    return length(sub(apply(grip, offset), goal[1])) < within and (not tilt or dot(grip[0][2], goal[0][2]) > ALIGNED)


@helper
def _slide(arm: ArmArrays, q: Array, goal: Pose, tilt: float, twist: float, offset: Vector) -> None:
    speed_share = _LONGEST_STRIDE / (arm.model["servo_speed"] * TICK)
    pull = Pull(goal, offset, 1.0, tilt, twist, LONGEST_TURN, 0.0, speed_share, _MOST_STRIDES, 0.0, True, True)
    _approach(arm.hull, q, q, pull, arm.contacts[:0], arm.bodies)


@helper
def _swing_round(arm: ArmArrays, q: Array, point: Vector) -> None:
    origin, heading = load_pose(arm.hull.base)[1], float(arm.model["heading"])
    axes, centre = _place_boxes(arm.hull, q, arm.bodies[:0], 0.0, False)
    out, wanted = sub(centre, origin), sub(point, origin)
    if arm.model["planar"] or min(length(flat(out)), length(flat(wanted))) < arm.hull.block_size:
        return
    turn = wrap(atan2(wanted[1], wanted[0]) - heading) - wrap(atan2(out[1], out[0]) - heading)
    legs = ceil(abs(turn) / _LONGEST_LEG)
    for leg in range(1, legs):
        goal = axes, add(origin, rotate(about_z(turn * leg / legs), out))
        _slide(arm, q, goal, arm.model["tilt_weight"], 0.0, ZERO)
