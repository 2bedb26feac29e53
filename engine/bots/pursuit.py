"""How the modelled player follows a path by keys: it makes for a point a little way ahead (pure pursuit)."""

from itertools import pairwise
from math import fsum

from ..arms.tolerances import ALIGNED
from ..control.actions import MOVE_KEYS, TURN_KEYS
from ..control.command_source import CommandSource
from ..control.intent import key_directions
from ..maths.pose import Pose
from ..maths.rotation import Rotation, swing_between, turn_between
from ..maths.vector import DOWN, UP, Vector, clamp, dot, length, lerp, scale, sub
from ..planning.controller import ArmController
from .key_presser import Gap

# Blocks:
_LOOK_AHEAD = 1.3
_STRAY = 0.15  # a bend in the path that is smaller than this is cut
_CORNER, _ABREAST = 0.25, 0.1  # this near to a corner, or to passing it, it makes for the next
_PASSING_SLACK = 0.08
# Radians:
_TURN_SLACK, _CORNER_TURN_SLACK = 0.11, 0.22
_LONGEST_TURN = 0.7  # between corners, where the gripper has to turn in step with the path
_LONG_WAY = 2.8  # a roll of more than this could be mistaken for one the other way round


def move_gaps(controller: ArmController, yaw: float, way: Vector, speed: float, slack: float) -> list[Gap]:
    """A displacement, split among the move keys. Up and down come last."""
    directions = *key_directions(controller.rig.upright_plane, yaw), UP
    pairs = [pair for pair in zip(MOVE_KEYS, directions, strict=True) if pair != (MOVE_KEYS[1], UP)]
    return [Gap(keys, dot(way, direction), speed, slack) for keys, direction in pairs]


class Pursuit:
    def __init__(self, source: CommandSource, yaw: float, poses: list[Pose], slack: float, roll: bool) -> None:
        """To within `slack` blocks of the last of the grip's `poses`. Unless it must `roll`, it leaves that be."""
        self.controller, self.tip, self.yaw, self.slack = source.controller, source.arm_keys.tip, yaw, slack
        rig, attitudes = self.controller.rig, [self.controller.axes, *(axes for axes, _ in poses[1:])]
        self._tilts = any(dot(axes[2], DOWN) < ALIGNED for axes in attitudes)
        self._rolls = rig.can_twist and (roll or (self._tilts and not rig.suction))
        long_way = self._rolls and abs(fsum(turn_between(a, b)[2] for a, b in pairwise(attitudes))) > _LONG_WAY
        self._in_step = self._tilts or long_way  # it waits at each corner for the gripper to turn
        self._corners, self._leg = _corners(poses, _STRAY * self.controller.block_size, self._in_step), 1

    def gaps(self) -> list[Gap]:
        at, size = self.controller.at, self.controller.block_size
        (_, a), (axes, b) = self._corners[self._leg - 1 : self._leg + 1]
        turns = self._turn_gaps(axes if self._in_step else self._corners[-1][0])
        last, span = self._leg == len(self._corners) - 1, length(sub(b, a)) + 1e-9
        along = dot(sub(at, a), sub(b, a)) / span
        there = length(sub(b, at)) < _CORNER * size or along > span - _ABREAST * size
        if not last and there and not (self._in_step and any(abs(turn.size) >= _CORNER_TURN_SLACK for turn in turns)):
            self._leg += 1
            return self.gaps()
        share = clamp((along + _LOOK_AHEAD * size) / span, 0.0, 1.0)
        slack = (self.slack if last else _PASSING_SLACK) * size
        moves = move_gaps(self.controller, self.yaw, sub(lerp(a, b, share), at), self.controller.speed, slack)
        return [gap._replace(last=last and share == 1.0) for gap in moves + turns]

    def _turn_gaps(self, axes: Rotation) -> list[Gap]:
        rig, now, tilts = self.controller.rig, self.controller.axes, self._tilts
        turn = turn_between(now, axes) if self._rolls else swing_between(now[2], axes[2])
        able = rig.can_twist and (self._rolls or tilts), rig.can_tilt and tilts, rig.can_lean and tilts
        levers = zip(TURN_KEYS, self.tip.turn_axes(), able, strict=True)
        return [Gap(keys, dot(turn, axis), self.tip.turn_rate, _TURN_SLACK) for keys, axis, works in levers if works]


def _corners(poses: list[Pose], tolerance: float, in_step: bool) -> list[Pose]:
    """The fewest of the poses that keep within `tolerance` of them all (the Douglas-Peucker algorithm)."""
    a, way = poses[0][1], sub(poses[-1][1], poses[0][1])
    shares = [clamp(dot(sub(at, a), way) / max(dot(way, way), 1e-12), 0.0, 1.0) for _, at in poses]
    strays = [length(sub(sub(at, a), scale(way, share))) for (_, at), share in zip(poses, shares, strict=True)]
    furthest = strays.index(max(strays))
    if strays[furthest] <= tolerance:
        if not in_step or len(poses) < 3 or length(turn_between(poses[0][0], poses[-1][0])) < _LONGEST_TURN:
            return [poses[0], poses[-1]]
        furthest = len(poses) // 2
    return _corners(poses[: furthest + 1], tolerance, in_step)[:-1] + _corners(poses[furthest:], tolerance, in_step)
