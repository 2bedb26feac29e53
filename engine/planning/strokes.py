"""The shape of a throwing stroke: each family's manner, and its curve in joint space, fitted among obstacles."""

from itertools import pairwise
from math import ceil, radians
from typing import NamedTuple

import numpy as np

from ..arms.folds import NO_JOINT
from ..arms.rig import Rig
from ..maths.rotation import turned
from ..maths.trig import wrap
from ..maths.vector import UP, Array, Vector, add_scaled, clamp, cross, dot, flat, length, scale, sub, unit
from ..sim.clock import ticks
from ..sim.reach import slide
from .collision import CollisionModel


class Extreme(NamedTuple):
    """One end of a full-size stroke, from the release: in blocks, and radians of the gripper."""

    ahead: float
    up: float
    aside: float  # on the side away from the base
    tilt: float  # towards the aim


class Manner(NamedTuple):
    name: str
    wind_up: Extreme
    finish: Extreme
    ticks: int  # from the wind-up to the release
    run_up: float  # blocks before the release, in which it gathers speed along the block's flight
    lag: float  # the share of the stroke by which the last joint starts later than the first


FLICK = Manner("flick", Extreme(-1.3, 0.8, 0.0, -0.9), Extreme(1.8, 1.4, 0.0, 1.2), ticks(0.22), 1.0, 0.45)
SLING = Manner("sling", Extreme(-3.0, 0.6, 1.5, -0.8), Extreme(2.2, 1.6, -0.8, 0.6), ticks(0.25), 2.0, 0.2)
HEAVE = Manner("heave", Extreme(-2.0, -0.8, 0.0, -0.3), Extreme(1.2, 1.3, 0.0, 0.2), ticks(0.3), 2.0, 0.0)
WHIP = Manner("whip", Extreme(-6.0, 3.0, 0.0, -1.7), Extreme(4.0, 4.0, 0.0, 1.3), ticks(0.3), 2.0, 0.15)

_FOLLOW_THROUGH_TICKS = ticks(0.17)
_LEAST_BEND = 0.1  # radians: a swing leaves the elbow half as far as this from straight
_TILT_WEIGHT = 0.3  # at the ends of a stroke: an arm that cannot do both keeps to the place
_LOOK_EVERY = 3  # ticks of a stroke
_FEWEST_TICKS = 3  # of a run-up
_ROOM = 0.05  # blocks, that a stroke keeps from things
_INWARD = -0.5  # a cosine: a stroke curves to its right, unless the base is clearly on that side
_PONDEROUS = radians(200.0)  # a second: servos slower than this need the whole stroke to gather speed


def manner_of(rig: Rig) -> Manner:
    if rig.soft:
        return WHIP
    if rig.servo_speed < _PONDEROUS:
        return HEAVE
    return SLING if rig.free_wrist else FLICK


class Curve(NamedTuple):
    """Joint values that leave a release at a rate, and come to rest at another pose."""

    poses: Array  # (ticks + 1, n), beginning with the release
    arrives: bool  # the servos are fast enough to get all the way to the other pose


def _curve(release: Array, rate: Array, end: Array | None, count: int, slowing: int, lag: float, most: Array) -> Curve:
    """The sum of two motions: `rate` slows evenly to nothing in `slowing` ticks, and a smooth bend makes up the rest.

    The bend leaves the first tick alone, so that the release is exact. No joint moves by more than `most` in a tick.
    """
    count = count if end is not None else slowing
    gone = np.append(0.0, np.cumsum(np.maximum(0.0, 1.0 - np.arange(count) / slowing)))
    straight = release + np.outer(gone, rate)
    if end is None:
        return Curve(straight, True)
    # Played backwards as a stroke, the joints nearest the base are the first to start and to finish.
    delays = lag * (1.0 - np.arange(len(release)) / max(1, len(release) - 1))
    times = np.clip(((np.arange(count + 1)[:, None] - 1.0) / (count - 1) - delays) / (1.0 - lag), 0.0, 1.0)
    bend = times * times * (3.0 - 2.0 * times) * (end - straight[-1])
    steps, extra = np.diff(straight, axis=0), np.diff(bend, axis=0)
    share = clamp(float(((most - np.sign(extra) * steps) / np.maximum(np.abs(extra), 1e-12)).min()), 0.0, 1.0)
    return Curve(straight + share * bend, share == 1.0)


class Form(NamedTuple):
    """How the arm makes a swing, whatever its exact speed."""

    release: Array
    loft: float
    end: Vector  # where the block's centre is sent
    run_up: float  # m
    wind_up: Array | None  # None for a bare push
    finish: Array | None


class Strokes:
    """One arm's strokes with the block that it holds."""

    def __init__(self, model: CollisionModel, most: Array, branch: Array | None) -> None:
        """No joint moves by more than `most` in a tick, and the elbow stays on the side that it is on at `branch`."""
        self.model, self.most, self.manner = model, most, manner_of(model.rig)
        self._limits = model.rig.arm.limits if branch is None else _on_the_same_branch(model.rig, branch)

    def extreme(self, release: Array, velocity: Vector, extreme: Extreme, size: float) -> Array | None:
        if not size:
            return None
        controller, (axes, at), ahead = self.model.controller, self.model.grip(release), unit(flat(velocity))
        right = cross(ahead, UP)
        aside = scale(right, extreme.aside * (-1.0 if dot(right, controller.outward(at)) < _INWARD else 1.0))
        way = add_scaled(add_scaled(aside, ahead, extreme.ahead), UP, extreme.up)
        goal = turned(axes, scale(right, size * extreme.tilt)), add_scaled(at, way, size * controller.block_size)
        return slide(controller.arm, release, goal, _TILT_WEIGHT * controller.rig.can_tilt)

    def _run_up_ticks(self, form: Form, before: Array) -> int:
        stride = length(sub(self.model.grip(form.release)[1], self.model.grip(before)[1]))
        return int(clamp(ceil(2.0 * form.run_up / max(stride, 1e-9)), _FEWEST_TICKS, self.manner.ticks))

    def stroke(self, form: Form, before: Array, start: Array | None) -> Curve:
        run_up, manner, most = self._run_up_ticks(form, before), self.manner, self.most
        poses, arrived = _curve(form.release, before - form.release, start, manner.ticks, run_up, manner.lag, most)
        return Curve(poses[::-1], arrived)

    def follow_through(self, form: Form, before: Array) -> Array:
        """As much of it as there is room for."""
        slowing = min(_FOLLOW_THROUGH_TICKS, self._run_up_ticks(form, before) // 2 + 1)
        rate, most = form.release - before, self.most
        poses = _curve(form.release, rate, form.finish, _FOLLOW_THROUGH_TICKS, slowing, 0.0, most).poses[1:]
        poses = np.clip(poses, *self._limits.T)
        for fitted, tried in pairwise(range(0, len(poses), _LOOK_EVERY)):
            if not self.model.is_free(poses[tried], _ROOM):
                return poses[: fitted + 1]
        return poses

    def fits(self, path: Array) -> bool:
        """Whether a stroke keeps within the joints' limits and clear of things, up to its release."""
        looks = path[0], *path[-3:0:-_LOOK_EVERY]
        return self.allows(path) and all(self.model.is_free(q, _ROOM) for q in looks)

    def allows(self, poses: Array) -> bool:
        return bool(((self._limits[:, 0] <= poses) & (poses <= self._limits[:, 1])).all())


def _on_the_same_branch(rig: Rig, q: Array) -> Array:
    """The joints' limits, with the elbow kept to its side of straight: tip mode could not bring it back."""
    limits, (elbow, straight) = rig.arm.limits.copy(), rig.elbow
    if elbow != NO_JOINT:
        bend = wrap(q[elbow] - straight)
        stop = q[elbow] - bend + clamp(bend, -_LEAST_BEND, _LEAST_BEND) / 2.0
        limits[elbow, int(bend < 0.0)] = clamp(stop, *limits[elbow])
    return limits
