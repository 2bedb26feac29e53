"""Kernels that move a hull: where its boxes are, and the joint step towards a goal that passes through nothing."""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from ..jit import helper, helper_with, inlined, kernel, kernel_with
from ..kinematics.bounded import TASKS, Problem, inner, minimise, new_problem
from ..kinematics.chain import UNWALKED, link_twists, walk_to
from ..maths.pose import AT_REST, Pose, apply, compose, load_pose, unapply
from ..maths.rotation import rotate, swing_between, turn_between, twist_between, unrotate
from ..maths.twist import load_twist, store_twist, velocity_at
from ..maths.vector import (
    ZERO,
    Array,
    Vector,
    add,
    add_scaled,
    capped,
    clamp,
    dot,
    length,
    load,
    scale,
    store,
    sub,
)
from ..physics.bodies import LOOSE, Record, body_pose, place
from .clock import TICK
from .hull import GRIP_PART, Hull

TWIST_WEIGHT = 0.05  # beside 1 for position and tilt: a roll joint at its limit must not hold the tip back
LONGEST_TURN = 0.3  # radians: as far as a step stays linear
GIVE = 0.01  # blocks: how deep a loose block that will not move may be pressed
_FROM_ABOVE = 0.7  # the normal's z at which the arm is pressing a loose block down rather than pushing it along
_NOT_GIVING = 0.7  # of GIVE: a loose block that is pressed this deep has not given way
_LEAST_DAMPING = 1e-6
_TURN_DAMPING = 0.3  # for a radian of error, beside 1 for a reach: about the hand's share of the reach
_LEAST_LEVERAGE = 1e-5  # (reaches a radian)²: a contact with less is one that no joint can open
_PAST_LIMIT = 1e-4  # a wish may be this far past a limit, so that the limit is named as what stops it
_STILL = 1e-7  # radians
_LONGEST_ERROR = 0.15  # reaches: as far as a step stays linear

_Section = tuple[int, float, Pose]  # a link, how far along it, and the motion there
_NO_SECTION = -1, 0.0, AT_REST


class Pull(NamedTuple):
    """What `approach` is asked for. With no weights it only heads for the wished joint values."""

    goal: Pose = AT_REST  # for the grip's axes, and the point `offset` in its frame
    offset: Vector = ZERO
    position_weight: float = 0.0
    tilt_weight: float = 0.0
    twist_weight: float = 0.0
    turn: float = LONGEST_TURN  # the most that each step tries to tilt or twist the grip
    wish_share: float = 1.0  # of the way to the wished joint values that each step would like to go
    speed_share: float = 1.0  # of a tick at the servo limit that each step may use
    steps: int = 1
    skin: float = 0.0  # m: the gap to keep from obstacles
    pushes: bool = True  # loose blocks are expected to give way, unless pressed from above
    slides: bool = True  # joints that are where they are wished to be may move, to get round an obstacle


class _Room(NamedTuple):
    twists: Array  # (n, 6)
    bias: Array  # (n,) the scaled step towards the wished joint values
    step: Array  # (n,)
    opened: Array  # each contact's gap, in reaches, by the steps so far
    problem: Problem


@inlined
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
    link, along, motion, walk = 0, 0.0, AT_REST, UNWALKED
    for index in range(len(boxes) + 1):
        part = index if index < len(boxes) else len(hull.parts) + GRIP_PART
        if hull.parts[part]["link"] != link or hull.parts[part]["along"] != along:
            link, along = hull.parts[part]["link"], hull.parts[part]["along"]
            motion, walk = walk_to(hull.chain, q, link, along, walk)
        pose, shift, turn = _carried(hull, part, motion), ZERO, ZERO
        if index == len(boxes):
            break
        box = boxes[index]
        if sweep:
            now = body_pose(box)
            shift, turn = sub(pose[1], now[1]), turn_between(now[0], pose[0])
        else:
            place(box, pose)
        store(box["velocity"], scale(shift, 1.0 / TICK))
        store(box["spin"], scale(turn, 1.0 / TICK))
        box["margin"] = margin + length(shift) + length(turn) * length(load(box["half"]))
    return pose


@helper
def _fill_tasks(hull: Hull, q: Array, pull: Pull, twists: Array, problem: Problem) -> float:
    """Fill in the weighted J and e for the grip's error. Returns the error's size, in reaches and radians."""
    last, base = len(hull.parts) + GRIP_PART, load_pose(hull.base)
    axes, centre = _carried(hull, last, link_twists(hull.chain, q, hull.parts[last]["link"], 1.0, twists))
    point = apply((axes, centre), pull.offset)
    shift = capped(scale(sub(pull.goal[1], point), 1.0 / hull.reach), _LONGEST_ERROR)
    tilt = capped(swing_between(axes[2], pull.goal[0][2]), pull.turn)
    twist = clamp(twist_between(axes, pull.goal[0]), -pull.turn, pull.turn)
    moves, tilts, twists_by = sqrt(pull.position_weight), sqrt(pull.tilt_weight), sqrt(pull.twist_weight)
    turns = scale(axes[0], tilts), scale(axes[1], tilts), scale(axes[2], twists_by)
    errors = scale(shift, moves) + unrotate(turns, add_scaled(tilt, axes[2], twist))
    for k in range(TASKS):
        task = problem.constraints[len(q) + k]
        task["low"], task["high"], task["binding"] = errors[k], errors[k], 1.0
    point = unapply(base, centre if hull.parts[last]["swivels"] else point)
    for i in range(len(q)):
        motion, size = load_twist(twists[i]), hull.joints[i]["scale"]
        velocity, spin = rotate(base[0], velocity_at(motion, point)), rotate(base[0], motion[1])
        store_twist(
            problem.rows[:, i], (scale(velocity, size * moves / hull.reach), scale(unrotate(turns, spin), size))
        )
    return length(shift) + _TURN_DAMPING * (pull.tilt_weight * length(tilt) + pull.twist_weight * abs(twist))


@helper
def is_own(hull: Hull, body: int) -> bool:
    return 0 <= body - hull.first < len(hull.parts) + GRIP_PART


@helper
def _contact_wall(hull: Hull, q: Array, contact: Record, twists: Array, known: _Section, row: Array) -> _Section:
    """Fill `row` with the rates at which the contact's gap opens, in reaches, for each scaled coordinate.

    `twists` are those of the `known` section, and then of the one returned. Most contacts are on the same as the last.
    """
    base = load_pose(hull.base)
    for i in range(len(row)):
        row[i] = 0.0
    for side in range(2 if is_own(hull, contact["body"]) else 1):  # against itself, the joints move both sides
        part = hull.parts[contact["body"] - hull.first if side else contact["box"]]
        if part["link"] != known[0] or part["along"] != known[1]:
            known = part["link"], part["along"], link_twists(hull.chain, q, part["link"], part["along"], twists)
        point = _carried(hull, len(hull.parts) + GRIP_PART, known[2])[1] if part["swivels"] else load(contact["point"])
        point, way = unapply(base, point), unrotate(base[0], load(contact["normal"]))
        for i in range(len(row)):
            rate = dot(way, velocity_at(load_twist(twists[i]), point)) * hull.joints[i]["scale"] / hull.reach
            row[i] += -rate if side else rate
    return known


@helper
def _within_speeds(hull: Hull, step: Array, speed_share: float) -> None:
    """Shorten a scaled step, keeping its direction, until no joint is too fast."""
    excess = 1.0
    for i in range(len(step)):
        excess = max(excess, abs(step[i]) * hull.joints[i]["scale"] / (hull.joints[i]["speed"] * TICK * speed_share))
    for i in range(len(step)):
        step[i] /= excess


@helper
def _skin(hull: Hull, pull: Pull, contact: Record, bodies: Array) -> float:
    """The gap to keep at a contact: -inf with a loose block that is expected to give way."""
    if not 0 <= contact["body"] < len(bodies) or bodies[contact["body"]]["kind"] != LOOSE:
        return pull.skin
    if not pull.pushes or contact["gap"] < -_NOT_GIVING * GIVE * hull.block_size:
        return -GIVE * hull.block_size
    return pull.skin if contact["normal"][2] >= _FROM_ABOVE and not bodies[contact["body"]]["hinged"] else -inf


@helper_with(_nrt=False)  # counting references to the arrays would take as long as the arithmetic
def _descend(hull: Hull, q: Array, wish: Array, pull: Pull, contacts: Array, bodies: Array, room: _Room) -> int:
    n, cause, (twists, bias, step, opened, problem) = len(q), -1, room
    for _ in range(pull.steps):
        for i in range(n):
            low, high, size = hull.joints[i]["low"], hull.joints[i]["high"], hull.joints[i]["scale"]
            bias[i] = (clamp(wish[i], low - _PAST_LIMIT, high + _PAST_LIMIT) - q[i]) * pull.wish_share / size
            problem.constraints[i]["low"], problem.constraints[i]["high"] = (low - q[i]) / size, (high - q[i]) / size
        _within_speeds(hull, bias, pull.speed_share)
        # Damping that grows with the error (Levenberg-Marquardt) is what keeps an arm at full stretch from shaking.
        damping = _fill_tasks(hull, q, pull, twists, problem) + _LEAST_DAMPING if pull.position_weight else 1.0
        known = _NO_SECTION
        for index in range(len(contacts)):
            row, wall = problem.rows[TASKS + index], problem.constraints[n + TASKS + index]
            least = _skin(hull, pull, contacts[index], bodies) - contacts[index]["gap"]
            if least > -inf:
                known = _contact_wall(hull, q, contacts[index], twists, known, row)
            for i in range(0 if pull.slides else n):
                row[i] *= wish[i] != q[i]
            wall["low"], wall["high"] = least / hull.reach - opened[index], inf
            if inner(row, row) <= _LEAST_LEVERAGE:
                wall["low"], wall["binding"] = -inf, 0.0
        cause = minimise(problem, damping, bias, step)
        _within_speeds(hull, step, pull.speed_share)
        for index in range(len(contacts)):
            opened[index] += inner(problem.rows[TASKS + index], step)
        moved = 0.0
        for i in range(n):
            joint = hull.joints[i]
            q[i] = clamp(q[i] + step[i] * joint["scale"], joint["low"], joint["high"])
            moved = max(moved, abs(step[i]))
        if moved < _STILL:
            break
    return cause


@kernel_with(_nrt=True)
def approach(hull: Hull, q: Array, wish: Array, pull: Pull, contacts: Array, bodies: Array) -> int:
    """Move `q` by damped least-squares steps that respect the joints' limits and speeds, and the contacts.

    Returns what held the last step back most: a coordinate's index, len(q) + a contact's index, or -1.
    """
    n, walls = len(q), len(contacts)
    vectors = np.zeros((3, max(n, walls)))
    room = _Room(np.zeros((n, 6)), vectors[0, :n], vectors[1, :n], vectors[2], new_problem(n, walls))
    return _descend(hull, q, wish, pull, contacts, bodies, room)
