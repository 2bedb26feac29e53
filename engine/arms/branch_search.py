"""The solutions of an arm that has no closed form, by damped least squares from guesses all over its joints' ranges."""

from collections.abc import Callable
from math import inf, pi, tau

import numpy as np

from ..kinematics import inverse
from ..kinematics.closed_form import FREE, ORIENTED, POINTING, nearest_reading
from ..maths.dice import Dice
from ..maths.vector import Array, length, load
from .geometry import parallel
from .linkage import Linkage

_FIXES = {FREE: 3, POINTING: 5, ORIENTED: 6}  # how many of the tip's freedoms each kind of goal takes
_PATIENCE = 80  # guesses in a row that find nothing new
_MOST_BRANCHES, _MOST_SAMPLES = 16, 6  # six hinges have no more than 16
_DISTINCT, _FAR_APART = 0.03, 1.0  # radians, in some joint
_STEPS = 2**20  # of a guess across a range


def settler(arm: Linkage, target: Array, aim: Array, limited: bool = False) -> Callable[[Array], bool]:
    """A function that brings joint values onto the goal, and says if it could. Unless `limited`, hinges go anywhere."""
    travel, room = arm.travel.copy(), inverse.new_room(len(arm.names))
    if not limited:
        travel["low"][travel["hinge"] > 0], travel["high"][travel["hinge"] > 0] = -inf, inf

    def settle(q: Array) -> bool:
        # With no guess to try, the solver only takes the last small step that a near miss needs.
        return any(
            inverse.solve(arm.chain, travel, arm.layouts, room, target, aim, q, 0, last) == 0 for last in (0, -1)
        )

    return settle


def search_branches(arm: Linkage, target: Array, aim: Array, start: Array) -> list[Array]:
    """Nearest `start` first. Each hinge has the reading nearest its start that its limits allow, if they allow any."""
    idle = len(aim) != ORIENTED and _ends_in_a_roll(arm)
    spare = len(start) - idle > _FIXES[len(aim)]
    most, apart = (_MOST_SAMPLES, _FAR_APART) if spare else (_MOST_BRANCHES, _DISTINCT)
    hinges, dice, found = arm.travel["hinge"] > 0, Dice(0), list[Array]()
    for limited in (True, False)[not spare :]:  # of endless solutions, those that the arm can hold are of most use
        settle, misses, q = settler(arm, target, aim, limited), 0, start.copy()
        low, high = np.where(hinges, [[-pi], [pi]], arm.limits.T)
        while misses < _PATIENCE and len(found) < most:
            misses += 1
            if settle(q):
                q[-1] = start[-1] if idle else q[-1]
                gaps = np.array(found).reshape(-1, len(q)) - q
                gaps -= tau * np.rint(gaps / tau) * hinges
                if (np.abs(gaps / arm.scales).max(axis=1) > apart).all():
                    found.append(q)
                    misses = 0
            q = low + (high - low) * np.array([dice.below(_STEPS) / _STEPS for _ in start])
            q = np.clip(q, *arm.limits.T) if limited else q
        if found:
            break
    for q in found:
        for index in np.flatnonzero(hinges).tolist():
            joint, plain = arm.travel[index], q[index] - tau * round(q[index] / tau)
            near = nearest_reading(joint, start[index], plain)
            q[index] = near if joint["low"] - 1e-9 <= near <= joint["high"] + 1e-9 else plain
    return sorted(found, key=lambda q: arm.apart(q, start))


def _ends_in_a_roll(arm: Linkage) -> bool:
    """Whether the last joint moves neither the tip nor the gripper's direction."""
    if arm.file.segment or arm.file.joint[-1].slides:
        return False
    axis, pointing = load(arm.chain[-1]["rest"][:3, 2]), load(arm.pointing(arm.chain["zero"]))
    lever = arm.jacobian(arm.home)[:3, -1]
    return parallel(axis, pointing) and length(load(lever)) < inverse.POSITION_TOLERANCE / 10
