"""Timing a path of joint values: by smoothstep from rest to rest, or at the speed of the keys."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil

import numpy as np

from ..arms.plans import Plan
from ..arms.time_laws import Smoothstep, TimeLaw, Trapezoid
from ..maths.vector import Array, length, sub
from ..sim.clock import TICK, ticks
from ..sim.reach import grip_at
from .controller import ArmController

Path = Sequence[Array]  # joint values, close enough together to go straight from each to the next
Trajectory = Array  # (ticks, n): the joint values to command on each tick

_STILL = 1e-3  # radians: a shorter move needs no time
_BRIEFEST = 1e-9  # seconds between two poses of a path that are the same, since a plan's shares must rise
_START_AND_STOP = 0.2  # seconds that a blend takes at its usual pace, however short it is
_BLEND_HASTE = 2.0  # of the keys' joint speed, on average
_CRUISE_RAMP = 0.1  # seconds to speed up or slow down
_CRUISE_HASTE = 1.5  # of the keys' joint speed: in tip mode a joint may turn faster than its own key turns it
_CRUISE_SERVO_SHARE = 0.85  # as in tip mode


def sampled(plan: Plan) -> Trajectory:
    return plan.at(TICK * np.arange(1, max(1, ceil(plan.duration / TICK)) + 1))


class Blend:
    """A path to be taken by smoothstep. Its points are spaced by the joints' travel between them, or else `evenly`."""

    def __init__(self, controller: ArmController, path: Path, evenly: bool = False) -> None:
        model, self.path = controller.rig.arm, np.array(path)
        steps = np.abs(np.diff(self.path, axis=0))
        self._shares = _shares(np.ones(len(steps)) if evenly else (steps / model.speeds).max(axis=1))
        rates = (steps / np.diff(self._shares)[:, None]).max(axis=0)
        furthest = float((rates / model.scales).max())
        # The ticks that the servos need, and those that suit the arm. Neither is a whole number.
        self.least = Smoothstep().rate(0.5) * float((rates / model.speeds).max()) / controller.arm.speed_share / TICK
        usual = _START_AND_STOP + furthest / (_BLEND_HASTE * controller.joint_speed) if furthest > _STILL else 0.0
        self.usual = max(usual / TICK, self.least)

    def trajectory(self, count: int) -> Trajectory:
        return _sample(Smoothstep(), self._shares, self.path, count)


def share_out(blends: Sequence[Blend], count: int) -> list[Trajectory]:
    """The blends one after another in `count` ticks, or in as few as the servos allow."""
    counts = [max(1, ceil(blend.least)) for blend in blends]
    spare = max(0, count - sum(counts)) * _shares(np.array([blend.usual for blend in blends]))
    extras = np.diff(np.rint(spare)).astype(int).tolist()
    return [blend.trajectory(least + extra) for blend, least, extra in zip(blends, counts, extras, strict=True)]


def cruise(controller: ArmController, path: Path) -> Trajectory:
    """Along a path as fast as the keys could move the grip, and no faster."""
    model, poses = controller.rig.arm, np.array([*path, path[-1]])
    speeds = np.minimum(
        _CRUISE_HASTE * controller.joint_speed * model.scales,
        _CRUISE_SERVO_SHARE * controller.arm.speed_share * model.speeds,
    )
    ways = [length(sub(a, b)) for a, b in pairwise(grip_at(controller.arm, q)[1] for q in poses)]
    spans = np.maximum(np.array(ways) / controller.speed, (np.abs(np.diff(poses, axis=0)) / speeds).max(axis=1))
    count = ticks(float(np.cumsum(spans)[-1]) + _CRUISE_RAMP) + 1
    return _sample(Trapezoid(min(0.5, _CRUISE_RAMP / (count * TICK))), _shares(spans), poses, count)


def _shares(spans: Array) -> Array:
    """From 0 to 1, in steps that are in proportion to `spans`."""
    totals = np.cumsum(np.append(0.0, spans + _BRIEFEST))
    return totals / totals[-1]


def _sample(law: TimeLaw, shares: Array, path: Array, count: int) -> Trajectory:
    return Plan(count, law, shares, path, False).at(np.arange(1, count + 1))
