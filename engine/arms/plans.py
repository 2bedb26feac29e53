"""Planned moves, in joint space or along a line. Each is checked whole before it is returned."""

from dataclasses import dataclass
from math import sqrt
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError, Refusal
from ..kinematics.closed_form import FREE, ORIENTED
from ..maths.pose import pose_of
from ..maths.rotation import from_vector, rotate, swing_between, turn_between
from ..maths.trig import wrap
from ..maths.vector import ZERO, Array, length, lerp, load, scale, sub, unit
from ..words import unknown
from . import ik, inputs, reasons
from .linkage import Linkage
from .time_laws import MinimumJerk, TimeLaw, Trapezoid

Profile = Literal["trapezoid", "minimum-jerk"]

_RAMP = 0.1  # of a joint move's time, at each end
_WAYPOINTS = 100
_HALVINGS = 5  # how many times the gap between two waypoints may be halved where the joints move fast
_FINE_STEP = 0.02  # rad: blending the joints across this keeps the tip within 0.01% of its reach from the line
_JUMP = 0.05  # rad: a step this long across the smallest gap is a jump


@dataclass(frozen=True, eq=False)
class Plan:
    """A move that can be sampled at any time. Between waypoints, the joints blend in step with the path."""

    duration: float  # s
    law: TimeLaw
    shares: Array  # (k,) how far along the path each waypoint is
    waypoints: Array  # (k, n)
    slowed: bool  # the joints' speeds made it take longer than was asked

    @property
    def end(self) -> Array:
        return self.waypoints[-1].copy()

    def at(self, seconds: ArrayLike) -> Array:
        """The joint values at a time (n,), or at several (m, n). Before and after the move, the arm stands still."""
        time = inputs.floats(seconds, "seconds")
        if np.isnan(time).any():
            raise inputs.not_finite(time, "seconds")
        time = np.clip(time / self.duration, 0.0, 1.0) if self.duration else np.ones_like(time)
        share = np.where(time < 1.0, self.law.share(time), 1.0)
        index = np.clip(np.searchsorted(self.shares, share) - 1, 0, len(self.shares) - 2)
        blend = ((share - self.shares[index]) / (self.shares[index + 1] - self.shares[index]))[..., None]
        before, after = self.waypoints[index], self.waypoints[index + 1]
        return np.where(blend < 1.0, before + (after - before) * blend, after)

    def sample(self, count: int = 101) -> tuple[Array, Array]:
        """Evenly spaced times (count,) and the joint values then (count, n)."""
        times = np.linspace(0.0, self.duration, count)
        return times, self.at(times)


def move_j(
    arm: Linkage,
    start: ArrayLike,
    end: ArrayLike,
    seconds: float = 0.0,
    profile: Profile = "trapezoid",
    floor: float | None = None,
) -> Plan:
    """All joints start and stop together, and an endless one goes the shorter way round. Raises Refusal."""
    first, last = _held(arm, start, "start"), _held(arm, end, "end")
    for index in np.flatnonzero(np.isinf(arm.limits).all(axis=1)):
        last[index] = first[index] + wrap(last[index] - first[index])
    plan = _timed(arm, _law(profile, _RAMP), [0.0, 1.0], [first, last], inputs.number(seconds, "seconds", 0.0))
    return _above_floor(arm, plan, floor)


def move_l(
    arm: Linkage,
    start: ArrayLike,
    position: ArrayLike,
    rotation: ArrayLike | None = None,
    speed: float | None = None,
    acceleration: float | None = None,
    *,
    pointing: ArrayLike | None = None,
    seconds: float = 0.0,
    profile: Profile = "trapezoid",
    floor: float | None = None,
) -> Plan:
    """The tip goes straight to `position`, and turns about one axis to `rotation` or `pointing`. Raises Refusal.

    It takes at least `seconds`, and keeps within `speed` (m/s) and `acceleration` (m/s²) where they are given. With no
    orientation given, the arm keeps as much of its present one as it can.
    """
    first, target = _held(arm, start, "start"), inputs.vector(position, "position")
    aim = ik.check_aim(ik.aim_of(rotation, pointing))
    seconds = inputs.number(seconds, "seconds", 0.0)
    speed = None if speed is None else inputs.number(speed, "speed", 1e-6)
    acceleration = None if acceleration is None else inputs.number(acceleration, "acceleration", 1e-6)
    choices = kept_aims(arm, first) if len(aim) == FREE else [aim]
    while True:
        line = _Line(arm, first, target, choices.pop(0))
        law, least = _line_law(profile, line.length, speed, acceleration)
        try:
            return _above_floor(arm, _timed(arm, law, *line.follow(law), max(seconds, least)), floor)
        except Refusal:
            if not choices:
                raise


def kept_aims(arm: Linkage, q: Array) -> list[Array]:
    """What a tip that is only asked to move should keep of its orientation, best first."""
    if len(arm.file.joint) >= 6:
        return [arm.fk(q)[:3, :3].copy()]
    return [arm.pointing(q)[None], ik.ANY_WAY] if len(q) > 3 else [ik.ANY_WAY]


def why_jump(arm: Linkage, target: Array, aim: Array, before: Array, after: Array) -> str:
    index = int((np.abs(after - before) / arm.scales).argmax())
    words = f"the {arm.labels[index]} would jump by {reasons.amount(arm, index, abs(after[index] - before[index]))}"
    choices = ik.list_branches(arm, target, aim, before, None)
    if choices and (reason := ik.nearest(arm, choices, before).reason):
        return f"{words} to another branch, because on this one {reason}"
    return f"{words}, at a singularity or to another branch"


class _Line:
    """A straight path for the tip, and the joint values that follow it."""

    def __init__(self, arm: Linkage, start: Array, target: Array, aim: Array) -> None:
        self.arm, self.start = arm, start
        axes, self.origin = pose_of(arm.fk(start))
        self.target = tuple(target.tolist())
        self.turn = ZERO
        self.axes = []  # what `turn` carries round
        if len(aim) == ORIENTED:
            self.axes, self.turn = list(axes), turn_between(axes, tuple(aim.T.tolist()))
        elif len(aim) != FREE:
            self.axes = [tuple(arm.pointing(start).tolist())]
            self.turn = swing_between(self.axes[0], unit(load(aim[0])))
        # A turn on the spot has no length of its own: time it as an arc with a tenth of the reach for its radius.
        self.length = max(length(sub(self.target, self.origin)), 0.1 * arm.reach * length(self.turn))

    def follow(self, law: TimeLaw) -> tuple[list[float], list[Array]]:
        """Times from 0 to 1 and the joint values then, each solved from the one before. Raises Refusal."""
        times, joints = [0.0], [self.start]
        grid = np.arange(_WAYPOINTS, 0, -1) / _WAYPOINTS
        pending = [(time, share, 0) for time, share in zip(grid.tolist(), law.share(grid).tolist(), strict=True)]
        while pending:
            time, share, halvings = pending.pop()
            target, aim = self._goal(share)
            found = ik.solve(self.arm, target, aim, joints[-1], None, ik.NEARBY, halvings == _HALVINGS)
            step = self.arm.apart(joints[-1], found.closest)
            if (found.reason or step > _FINE_STEP) and halvings < _HALVINGS:
                middle = 0.5 * (times[-1] + time)
                pending += [(time, share, halvings + 1), (middle, float(law.share(middle)), halvings + 1)]
            elif found.reason or step > _JUMP:
                reason = found.reason or why_jump(self.arm, target, aim, joints[-1], found.closest)
                raise Refusal(f"{_where(share, target)}: {reason}")
            else:
                times.append(time)
                joints.append(found.closest)
        return times, joints

    def _goal(self, share: float) -> tuple[Array, Array]:
        aim = self.axes
        if self.turn != ZERO:
            turned = from_vector(scale(self.turn, share))
            aim = [rotate(turned, axis) for axis in aim]
        rows = np.array(aim).reshape(-1, 3)
        return np.array(lerp(self.origin, self.target, share)), rows.T.copy() if len(aim) == ORIENTED else rows


def _law(profile: str, ramp: float) -> TimeLaw:
    if profile not in ("trapezoid", "minimum-jerk"):
        raise InputError(unknown("profile", profile, ("trapezoid", "minimum-jerk")))
    return Trapezoid(ramp) if profile == "trapezoid" else MinimumJerk()


def _line_law(profile: str, distance: float, speed: float | None, acceleration: float | None) -> tuple[TimeLaw, float]:
    """The time law for a line, and the least time in which it keeps within the speed and the acceleration."""
    ramp = _RAMP
    if acceleration:
        # Too short a line never reaches its speed: then the trapezoid is a triangle.
        ramp = 0.5 if not speed else min(0.5, max(1e-6, speed * speed / (speed * speed + distance * acceleration)))
    law = _law(profile, ramp)
    by_speed = distance * float(law.rate(0.5)) / speed if speed else 0.0
    return law, max(by_speed, sqrt(distance * law.peak_acceleration / acceleration) if acceleration else 0.0)


def _held(arm: Linkage, values: ArrayLike, name: str) -> Array:
    q = inputs.vector(values, name, arm.names)
    # A game's commands are rounded, so a pose may lie a hair beyond a limit.
    within = np.clip(q, *arm.limits.T)
    if arm.apart(q, within) > 1e-3:
        raise Refusal(f"at the {name} of the move: {reasons.why_not_pose(arm, q)}")
    return within


def _timed(arm: Linkage, law: TimeLaw, times: list[float], joints: list[Array], seconds: float) -> Plan:
    """The plan through these waypoints, slowed as a whole until no joint passes its speed."""
    moments, waypoints = np.array(times), np.array(joints)
    shares = law.share(moments)
    shares[0], shares[-1] = 0.0, 1.0
    slopes = (np.abs(np.diff(waypoints, axis=0)) / arm.speeds).max(axis=1) / np.diff(shares)
    # A law is fastest half-way, so within a gap it is fastest at the moment nearest to that.
    least = float((slopes * law.rate(np.clip(0.5, moments[:-1], moments[1:]))).max())
    return Plan(max(seconds, least), law, shares, waypoints, 0.0 < seconds < least)


def _above_floor(arm: Linkage, plan: Plan, floor: float | None) -> Plan:
    if floor is None:
        return plan
    floor = inputs.number(floor, "floor")
    times, joints = plan.sample(2 * _WAYPOINTS + 1)
    lowest = reasons.height(arm, arm.skeleton(joints)).min(axis=1)
    for index in np.flatnonzero(lowest < reasons.keep_out(arm, floor)):
        if reason := reasons.why_not_pose(arm, joints[index], floor):
            share = plan.law.share(times[index] / plan.duration) if plan.duration else 0.0
            raise Refusal(f"{_where(share, arm.fk(joints[index])[:3, 3])}: {reason}")
    return plan


def _where(share: float, point: Array) -> str:
    return f"{share:.0%} of the way, at ({', '.join(f'{value * 1000:z.0f}' for value in point)}) mm"
