"""Every solution of an arm that is built round two parallel hinges, from the law of cosines.

The layout is: perhaps a turntable; a shoulder and an elbow; and perhaps a wrist, of a tilt with a swing before it or
a roll after it. In the layout's frame the turntable turns about z, and the shoulder, elbow and tilt turn about y, so
the arm lies in the x-z plane and its angles are measured from z towards x.
"""

from math import ceil, inf, pi, sqrt, tau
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
TURNTABLE_WEIGHT = 0.25  # in the distance to a branch: turning round is better than reaching over backwards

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


class Search(NamedTuple):
    chain: Array
    travel: Array
    start: Array
    q: Array  # the pose being built or improved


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
def _turn_of(search: Search, joint: int) -> float:
    """How far a joint has turned at the start, in the layout's sense."""
    if joint == ABSENT:
        return 0.0
    return (search.start[joint] - search.chain[joint]["zero"]) * search.travel[joint]["sense"]


@helper
def nearest_reading(travel: Record, start: float, angle: float) -> float:
    """`angle`, by whole turns as near `start` as a hinge's limits allow. Outside them only if no turn is within."""
    near = start + wrap(angle - start)
    if near < travel["low"] - SLACK:
        return near + tau * ceil((travel["low"] - SLACK - near) / tau)
    if near > travel["high"] + SLACK:
        return near - tau * ceil((near - travel["high"] - SLACK) / tau)
    return near


@helper
def _set_turn(search: Search, joint: int, turn: float) -> float:
    """Gives a joint the reading nearest its start that its limits allow. Returns the squared change: inf if none."""
    if joint == ABSENT:
        return 0.0
    travel, start = search.travel[joint], search.start[joint]
    low, high = travel["low"], travel["high"]
    plain = search.chain[joint]["zero"] + wrap(turn * travel["sense"])
    near = nearest_reading(travel, start, plain)
    allowed = low - SLACK <= near <= high + SLACK
    search.q[joint] = clamp(near, low, high) if allowed else plain
    return (near - start) * (near - start) if allowed else inf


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
def _hand_axes(layout: Record, goal: Goal) -> Rotation:
    """In the layout's frame. Only the third axis means anything unless the goal is ORIENTED."""
    axes = transpose(load_pose(layout["frame"])[0])
    hand = multiply(axes, multiply(goal.rotation, load_pose(layout["hand_frame"])[0]))
    return hand[0], hand[1], rotate(axes, goal.pointing)


@helper
def solve_branches(layout: Record, goal: Goal, search: Search, out: Array, every: bool) -> int:
    """Fills rows of `out` (8, n) and counts them. All of them miss a goal that is out of the arm's plane.

    Unless `every` branch is wanted, a row is only added if it is within the limits and nearer the start than the rows
    before it. The start's own branch is tried first, so that the others are mostly dropped half-solved.
    """
    turntable, shoulder, swing, tilt = layout["turntable"], layout["shoulder"], layout["swing"], layout["tilt"]
    roll = layout["roll"] if goal.kind == ORIENTED else ABSENT
    (x, y, z), hand = wrist_target(layout, goal), _hand_axes(layout, goal)
    yaw = _turn_of(search, turntable)
    if turntable != ABSENT and x * x + y * y > SLACK * SLACK:
        yaw += wrap(atan2(y, x) - yaw, pi)
    bent = wrap(_turn_of(search, shoulder + 1) + layout["forearm_angle"] - layout["upper_arm_angle"])
    side = 1.0 if bent >= 0.0 else -1.0
    for k in range(len(search.q)):
        search.q[k] = search.start[k]
    count, least = 0, inf
    for half_turns in range(1 if turntable == ABSENT else 2):
        facing_cost = TURNTABLE_WEIGHT * _set_turn(search, turntable, yaw + pi * half_turns)
        if facing_cost >= least and not every:
            continue
        plane = about_z(yaw + pi * half_turns)
        ahead, above = unrotate(plane, (x, y, z))[0] - layout["shoulder_x"], z - layout["shoulder_z"]
        bearing, off, bend = two_link(ahead, above, layout["upper_arm"], layout["forearm"])
        for mirrored in range(2 if bend >= 0.0 else 0):
            sign = -side if mirrored else side
            raised = bearing - sign * off - layout["upper_arm_angle"]
            carried = bearing - sign * (off - bend) - layout["forearm_angle"]
            arm_cost = facing_cost + _set_turn(search, shoulder, raised)
            arm_cost += _set_turn(search, shoulder + 1, carried - raised)
            if arm_cost >= least and not every:
                continue
            sine, cosine = sincos(carried + layout["hand_angle"])
            root = multiply(plane, ((cosine, 0.0, -sine), (0.0, 1.0, 0.0), (sine, 0.0, cosine)))
            turns = _wrist_turns(multiply(transpose(root), hand), swing != ABSENT, _turn_of(search, swing))
            for _ in range(1 if swing == ABSENT else 2):
                cost = arm_cost + _set_turn(search, swing, turns[0]) + _set_turn(search, tilt, turns[1])
                cost += _set_turn(search, roll, turns[2])
                if cost < least or every:
                    for k in range(len(search.q)):
                        out[count, k] = search.q[k]
                    count, least = count + 1, cost
                turns = turns[0] + pi, -turns[1], turns[2] + pi
    return count
