"""Every solution of an arm that is built round two parallel hinges, from the law of cosines.

The layout is: perhaps a turntable; a shoulder and an elbow; and perhaps a wrist, of a tilt with a swing before it or
a roll after it. In the layout's frame the turntable turns about z, and the shoulder, elbow and tilt turn about y, so
the arm lies in the x-z plane and its angles are measured from z towards x.
"""

from math import pi, sqrt
from typing import Any, NamedTuple

import numpy as np

from ..jit import helper
from ..maths.pose import load_pose, unapply
from ..maths.rotation import Rotation, about_z, multiply, rotate, transpose, unrotate
from ..maths.trig import atan2, sincos, wrap
from ..maths.vector import Array, Vector, add_scaled, clamp, dot

Record = Any  # one element of a structured array

SLACK = 1e-9  # in metres or radians: a difference this small is rounding
MOST_BRANCHES = 8  # facing or over backwards, either elbow, either wrist
ABSENT = -1

LAYOUT = np.dtype(
    [
        ("reach", float),
        ("hand_frame", float, (4, 4)),  # in the tip's frame: z along the gripper and y along the tilt
        ("frame", float, (4, 4)),  # in the base frame
        # The index of the joint that plays each part, or ABSENT. With no shoulder, there is no closed form.
        ("turntable", np.int64),
        ("shoulder", np.int64),
        ("swing", np.int64),
        ("tilt", np.int64),
        ("roll", np.int64),
        ("shoulder_x", float),
        ("shoulder_z", float),
        # Lengths, from the shoulder to the elbow, the wrist and the tip; then angles in the zero pose.
        ("upper_arm", float),
        ("forearm", float),
        ("hand", float),
        ("upper_arm_angle", float),
        ("forearm_angle", float),
        ("hand_angle", float),
    ]
)

# How much of the orientation a goal fixes. Each is also the number of rows in the array that states it.
FREE, POINTING, ORIENTED = 0, 1, 3


class Goal(NamedTuple):
    kind: int
    position: Vector
    rotation: Rotation  # of the tip, if ORIENTED
    pointing: Vector  # of the gripper, unless FREE


@helper
def two_link(x: float, z: float, upper_arm: float, forearm: float) -> tuple[float, float, float]:
    """The triangle that reaches (x, z): the target's bearing, the upper arm's angle off it, and the elbow's bend.

    The two solutions are (bearing - off, bend) and (bearing + off, -bend). The bend is negative if no triangle closes.
    """
    distance = sqrt(x * x + z * z)
    outer, inner = upper_arm + forearm, abs(upper_arm - forearm)
    if distance > outer + SLACK or distance < inner - SLACK:
        return 0.0, 0.0, -1.0
    # The bend's sine and cosine, times twice the product of the lengths. In factors, the sine is exact when straight.
    sine = sqrt(max(0.0, (outer - distance) * (outer + distance) * (distance - inner) * (distance + inner)))
    cosine = distance * distance - upper_arm * upper_arm - forearm * forearm
    return atan2(x, z), atan2(sine, 2.0 * upper_arm * upper_arm + cosine), atan2(sine, cosine)


@helper
def has_closed_form(layout: Record, kind: int) -> bool:
    """A wrist that may point any way has endless solutions, not branches."""
    return layout["shoulder"] != ABSENT and (kind != FREE or layout["tilt"] == ABSENT)


@helper
def wrist_target(layout: Record, goal: Goal) -> Vector:
    """Where the forearm must end, in the layout's frame."""
    return unapply(load_pose(layout["frame"]), add_scaled(goal.position, goal.pointing, -layout["hand"]))


@helper
def _turn_of(chain: Array, travel: Array, q: Array, joint: int) -> float:
    return (q[joint] - chain[joint]["zero"]) * travel[joint]["sense"]


@helper
def _reading(zero: float, travel: Record, start: float, turn: float) -> float:
    """What a joint reads after a turn: the reading nearest `start` that its limits allow, if they allow one."""
    low, high = travel["low"], travel["high"]
    plain = zero + wrap(turn * travel["sense"])
    near = start + wrap(plain - start)
    if near < low - SLACK:
        near += 2.0 * pi
    elif near > high + SLACK:
        near -= 2.0 * pi
    return clamp(near, low, high) if low - SLACK <= near <= high + SLACK else plain


@helper
def _wrist_turns(hand: Rotation, swings: bool, resting_swing: float) -> Vector:
    """The swing, tilt and roll (about z, y and z) that give the hand these axes in the forearm's frame."""
    x, y, z = hand[2]
    lean = sqrt(x * x + y * y)
    if swings and lean > SLACK:
        swing, sine, cosine = atan2(y, x), y / lean, x / lean
    else:  # with the wrist straight, swing and roll share an axis: leave the swing where it is
        swing = resting_swing
        sine, cosine = sincos(swing)
    hinge = -sine, cosine, 0.0
    return swing, atan2(x * cosine + y * sine, z), atan2(dot(hinge, hand[0]), dot(hinge, hand[1]))


@helper
def solve_branches(chain: Array, travel: Array, layout: Record, goal: Goal, start: Array, out: Array) -> int:
    """Fills rows of `out` (8, n) and counts them. They may break limits, or miss a goal that is out of the plane."""
    turntable, shoulder, swing, tilt = layout["turntable"], layout["shoulder"], layout["swing"], layout["tilt"]
    roll = layout["roll"] if goal.kind == ORIENTED else ABSENT
    x, y, z = wrist_target(layout, goal)
    axes = transpose(load_pose(layout["frame"])[0])
    hand = multiply(axes, multiply(goal.rotation, load_pose(layout["hand_frame"])[0]))
    hand = hand[0], hand[1], rotate(axes, goal.pointing)
    yaw = 0.0
    if turntable != ABSENT:
        yaw = atan2(y, x) if x * x + y * y > SLACK * SLACK else _turn_of(chain, travel, start, turntable)
    resting_swing = _turn_of(chain, travel, start, swing) if swing != ABSENT else 0.0
    count = 0
    for _ in range(1 if turntable == ABSENT else 2):
        plane = about_z(yaw)
        out_x, out_z = unrotate(plane, (x, y, z))[0] - layout["shoulder_x"], z - layout["shoulder_z"]
        bearing, off, bend = two_link(out_x, out_z, layout["upper_arm"], layout["forearm"])
        for side in range(2 if bend >= 0.0 else 0):
            upper_arm = bearing + off if side else bearing - off
            forearm = upper_arm - bend if side else upper_arm + bend
            raised, carried = upper_arm - layout["upper_arm_angle"], forearm - layout["forearm_angle"]
            sine, cosine = sincos(carried + layout["hand_angle"])
            root = multiply(plane, ((cosine, 0.0, -sine), (0.0, 1.0, 0.0), (sine, 0.0, cosine)))
            wrist = _wrist_turns(multiply(transpose(root), hand), swing != ABSENT, resting_swing)
            for _ in range(1 if swing == ABSENT else 2):
                for k in range(len(start)):
                    out[count, k] = start[k]
                joints = turntable, shoulder, shoulder + 1, swing, tilt, roll
                turns = yaw, raised, carried - raised, wrist[0], wrist[1], wrist[2]
                for part in range(6):
                    k = joints[part]
                    if k != ABSENT:
                        out[count, k] = _reading(chain[k]["zero"], travel[k], start[k], turns[part])
                count += 1
                wrist = wrist[0] + pi, -wrist[1], wrist[2] + pi
        yaw += pi
    return count


@helper
def branch_distance(layout: Record, start: Array, q: Array) -> float:
    """The turntable counts for little: turning round is better than reaching over backwards."""
    total = 0.0
    for k in range(len(q)):
        total += (q[k] - start[k]) * (q[k] - start[k]) * (0.25 if k == layout["turntable"] else 1.0)
    return total
