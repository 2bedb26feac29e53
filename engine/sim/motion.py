"""Kernels that move a hull: where its boxes are, and the joint step towards a goal that passes through nothing."""

from typing import NamedTuple

import numpy as np

from ..jit import helper, kernel, kernel_with
from ..kinematics.bounded import minimise
from ..kinematics.chain import link_motion, link_twists
from ..maths.pose import AT_REST, Pose, apply, compose, load_pose, unapply
from ..maths.rotation import swing_between, turn_between, unrotate
from ..maths.trig import atan2
from ..maths.vector import ZERO, Array, Vector, add, capped, clamp, cross, dot, length, load, scale, store, sub
from ..physics.bodies import LOOSE, Record, body_pose, place
from .clock import TICK
from .hull import GRIP_PART, Hull

TWIST_WEIGHT = 0.05  # beside 1 for position and tilt: a roll joint at its limit must not hold the tip back
GIVE = 0.01  # blocks: how deep a loose block that will not move may be pressed
_FROM_ABOVE = 0.7  # the normal's z at which the arm is pressing a loose block down rather than pushing it along
_LEAST_DAMPING = 1e-6
_LONGEST_ERROR = 0.15  # reaches: as far as a step stays linear


class Pull(NamedTuple):
    """What `approach` is asked for. With no weights it only heads for the wished joint values."""

    goal: Pose = AT_REST  # for the grip's axes, and the point `offset` in its frame
    offset: Vector = ZERO
    position_weight: float = 0.0
    tilt_weight: float = 0.0
    twist_weight: float = 0.0
    turn: float = 0.3  # radians: the most that each step tries to tilt or twist the grip
    wish_share: float = 1.0  # of the way to the wished joint values that each step would like to go
    speed_share: float = 1.0  # of a tick at the servo limit that each step may use
    steps: int = 1
    skin: float = 0.0  # m: the gap to keep from obstacles
    pushes: bool = True  # loose blocks are expected to give way, unless pressed from above


@helper
def _carried(hull: Hull, index: int, motion: Pose) -> Pose:
    """The world pose of a part whose link has made `motion`."""
    pose = load_pose(hull.parts[index]["pose"])
    if hull.parts[index]["swivels"]:
        pivot = load_pose(hull.parts[GRIP_PART]["pose"])[1]
        pose = pose[0], add(pose[1], sub(apply(motion, pivot), pivot))
    else:
        pose = compose(motion, pose)
    return compose(load_pose(hull.base), pose)


@kernel
def place_boxes(hull: Hull, q: Array, boxes: Array, margin: float, sweep: bool) -> Pose:
    """Put the first len(boxes) parts where they are at `q`, and return the grip's frame.

    With `sweep`, leave them where they are, with the velocities that take them there in a tick and margins to match.
    """
    link, along, motion = 0, 0.0, AT_REST
    for index in range(len(boxes)):
        part, box = hull.parts[index], boxes[index]
        if part["link"] != link or part["along"] != along:
            link, along = part["link"], part["along"]
            motion = link_motion(hull.chain, q, link, along)
        pose, shift, turn = _carried(hull, index, motion), ZERO, ZERO
        if sweep:
            now = body_pose(box)
            shift, turn = sub(pose[1], now[1]), turn_between(now[0], pose[0])
        else:
            place(box, pose)
        store(box["velocity"], scale(shift, 1.0 / TICK))
        store(box["spin"], scale(turn, 1.0 / TICK))
        box["margin"] = margin + length(shift) + length(turn) * length(load(box["half"]))
    last = len(hull.parts) + GRIP_PART
    return _carried(hull, last, link_motion(hull.chain, q, hull.parts[last]["link"], 1.0))


@helper
def _add_rates(hull: Hull, twists: Array, point: Vector, linear: Vector, angular: Vector, row: Array) -> None:
    """Add for each scaled coordinate: linear·(the point's velocity) + angular·(its spin), all given in the world."""
    base = load_pose(hull.base)
    point, linear, angular = unapply(base, point), unrotate(base[0], linear), unrotate(base[0], angular)
    for i in range(len(row)):
        spin = twists[i, 3], twists[i, 4], twists[i, 5]
        velocity = add((twists[i, 0], twists[i, 1], twists[i, 2]), cross(spin, point))
        row[i] += (dot(linear, velocity) + dot(angular, spin)) * hull.joints[i]["scale"]


@helper
def _add_pull(hull: Hull, q: Array, pull: Pull, twists: Array, hessian: Array, gradient: Array) -> float:
    """Add JᵀWJ and JᵀWe for the grip's error. Returns the error's size, in reaches and radians."""
    last = len(hull.parts) + GRIP_PART
    grip = _carried(hull, last, link_twists(hull.chain, q, hull.parts[last]["link"], 1.0, twists))
    axes, point = grip[0], apply(grip, pull.offset)
    shift = capped(scale(sub(pull.goal[1], point), 1.0 / hull.reach), _LONGEST_ERROR)
    tilt = capped(swing_between(axes[2], pull.goal[0][2]), pull.turn)
    twist = clamp(atan2(dot(pull.goal[0][0], axes[1]), dot(pull.goal[0][0], axes[0])), -pull.turn, pull.turn)
    row = np.empty(len(q))
    for task in range(6):
        axis = axes[task % 3]
        if task < 3:
            linear, angular, error, weight = scale(axis, 1.0 / hull.reach), ZERO, dot(shift, axis), pull.position_weight
        elif task < 5:
            linear, angular, error, weight = ZERO, axis, dot(tilt, axis), pull.tilt_weight
        else:
            linear, angular, error, weight = ZERO, axis, twist, pull.twist_weight
        for i in range(len(q)):
            row[i] = 0.0
        _add_rates(hull, twists, grip[1] if hull.parts[last]["swivels"] else point, linear, angular, row)
        for i in range(len(q)):
            gradient[i] += weight * row[i] * error
            for j in range(len(q)):
                hessian[i, j] += weight * row[i] * row[j]
    return length(shift) + 0.3 * pull.tilt_weight * length(tilt) + 0.3 * pull.twist_weight * abs(twist)


@helper
def _is_own(hull: Hull, body: int) -> bool:
    return 0 <= body - hull.first < len(hull.parts) + GRIP_PART


@helper
def _contact_wall(hull: Hull, q: Array, contact: Record, twists: Array, row: Array) -> bool:
    """Fill `row` with the rates at which the contact's gap opens, in reaches. False if no joint can open it."""
    for i in range(len(row)):
        row[i] = 0.0
    for side in range(2 if _is_own(hull, contact["body"]) else 1):  # against itself, the joints move both sides
        part = hull.parts[contact["body"] - hull.first if side else contact["box"]]
        motion = link_twists(hull.chain, q, part["link"], part["along"], twists)
        point = _carried(hull, len(hull.parts) + GRIP_PART, motion)[1] if part["swivels"] else load(contact["point"])
        _add_rates(hull, twists, point, scale(load(contact["normal"]), (1.0 - 2.0 * side) / hull.reach), ZERO, row)
    leverage = 0.0
    for rate in row:
        leverage += rate * rate
    return leverage > 1e-5


@helper
def _within_speeds(hull: Hull, step: Array, speed_share: float) -> None:
    """Shorten a scaled step, keeping its direction, until no joint is too fast."""
    excess = 1.0
    for i in range(len(step)):
        excess = max(excess, abs(step[i]) * hull.joints[i]["scale"] / (hull.joints[i]["speed"] * TICK * speed_share))
    for i in range(len(step)):
        step[i] /= excess


@kernel_with(_nrt=True)
def approach(hull: Hull, q: Array, wish: Array, pull: Pull, contacts: Array, bodies: Array) -> int:
    """Move `q` by damped least-squares steps that respect the joints' limits and speeds, and the contacts.

    Returns what held the last step back most: a coordinate's index, len(q) + a contact's index, or -1.
    """
    n = len(q)
    twists, hessian, step, bias = np.empty((n, 6)), np.empty((n, n)), np.empty(n), np.empty(n)
    walls, bounds = np.empty((n + len(contacts), n)), np.empty(n + len(contacts))
    causes, cause = np.empty(n + len(contacts), np.int64), -1
    for _ in range(pull.steps):
        for i in range(n):
            joint = hull.joints[i]
            bias[i] = (
                (clamp(wish[i], joint["low"] - 1e-4, joint["high"] + 1e-4) - q[i]) * pull.wish_share / joint["scale"]
            )
            step[i] = 0.0
            for j in range(n):
                hessian[i, j] = 0.0
        _within_speeds(hull, bias, pull.speed_share)
        # Damping that grows with the error (Levenberg-Marquardt) is what keeps an arm at full stretch from shaking.
        damping = _add_pull(hull, q, pull, twists, hessian, step) + _LEAST_DAMPING if pull.position_weight else 1.0
        count = 0
        for i in range(n):
            hessian[i, i] += damping
            step[i] += damping * bias[i]
            joint = hull.joints[i]
            below, above = (q[i] - joint["low"]) / joint["scale"], (joint["high"] - q[i]) / joint["scale"]
            if min(below, above) < 0.4:
                for j in range(n):
                    walls[count, j] = 0.0
                walls[count, i], bounds[count], causes[count] = 1.0 if below < above else -1.0, -min(below, above), i
                count += 1
        for index in range(len(contacts)):
            contact, skin = contacts[index], pull.skin
            if 0 <= contact["body"] < len(bodies) and bodies[contact["body"]]["kind"] == LOOSE:
                if not pull.pushes or contact["gap"] < -0.7 * GIVE * hull.block_size:  # it has not given way
                    skin = -GIVE * hull.block_size
                elif contact["normal"][2] < _FROM_ABOVE:
                    continue
            if _contact_wall(hull, q, contact, twists, walls[count]):
                bounds[count], causes[count] = (skin - contact["gap"]) / hull.reach, n + index
                count += 1
        hardest = minimise(hessian, step, walls, bounds, count)
        cause = causes[hardest] if hardest >= 0 else -1
        _within_speeds(hull, step, pull.speed_share)
        moved = 0.0
        for i in range(n):
            joint = hull.joints[i]
            q[i] = clamp(q[i] + step[i] * joint["scale"], joint["low"], joint["high"])
            moved = max(moved, abs(step[i]))
        if moved < 1e-7:
            break
    return cause
