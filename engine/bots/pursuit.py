"""How the modelled player follows a path by keys: it makes for a point a little way ahead (pure pursuit)."""

from collections.abc import Callable
from itertools import pairwise
from math import fsum

from ..arms.tolerances import ALIGNED
from ..control.actions import MOVE_KEYS, TURN_KEYS
from ..control.command_source import CommandSource
from ..control.intent import key_directions
from ..maths.pose import Pose
from ..maths.rotation import Rotation, swing_between, turn_between
from ..maths.vector import DOWN, UP, ZERO, Vector, clamp, cross, dot, length, lerp, scale, sub
from ..planning.controller import ArmController
from .key_presser import Gap

_LOOK_AHEAD = 5.2  # times the distance at which it turns a corner
# Blocks:
STRAY = 0.15  # a bend in the path that is smaller than this is cut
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
    def __init__(
        self, source: CommandSource, yaw: float, poses: list[Pose], slack: float, roll: bool, cut: float | None = None
    ) -> None:
        """To within `slack` blocks of the last of the grip's `poses`, turning each corner `cut` blocks early.

        Unless it must `roll`, it leaves that be.
        """
        self.controller, self.tip, self.yaw, self.slack = source.controller, source.arm_keys.tip, yaw, slack
        rig, attitudes = self.controller.rig, [self.controller.axes, *(axes for axes, _ in poses[1:])]
        self._tilts = any(dot(axes[2], DOWN) < ALIGNED for axes in attitudes)
        self._rolls = rig.can_twist and (roll or (self._tilts and not rig.suction))
        long_way = self._rolls and abs(fsum(turn_between(a, b)[2] for a, b in pairwise(attitudes))) > _LONG_WAY
        self._in_step = self._tilts or long_way  # it waits at each corner for the gripper to turn
        self._corners = [poses[index] for index in corners(poses, STRAY * self.controller.block_size, self._in_step)]
        self._leg, self._cut = 1, cut or _CORNER
        self._left, self._turned = ZERO, False  # at the last look
        self.end: Callable[[], Vector] = lambda: poses[-1][1]  # which may move

    @property
    def on_last_leg(self) -> bool:
        """And with the gripper turned, as of the last `gaps`."""
        return self._leg == len(self._corners) - 1 and self._turned

    def within(self, blocks: float, sight: Vector | None = None) -> bool:
        """Whether it is that near its end; or with a line of `sight`, that near the line through its end."""
        off = length(cross(self._left, sight) if sight else self._left)
        return self.on_last_leg and off < blocks * self.controller.block_size

    def gaps(self) -> list[Gap]:
        at, size = self.controller.at, self.controller.block_size
        (_, a), (axes, b) = self._corners[self._leg - 1 : self._leg + 1]
        turns = self._turn_gaps(axes if self._in_step else self._corners[-1][0])
        self._turned = all(abs(turn.size) < _CORNER_TURN_SLACK for turn in turns)
        b = self.end() if (last := self._leg == len(self._corners) - 1) else b
        span, self._left = length(sub(b, a)) + 1e-9, sub(b, at)
        along = dot(sub(at, a), sub(b, a)) / span
        there = length(self._left) < self._cut * size or along > span - _ABREAST * size
        if not last and there and (self._turned or not self._in_step):
            self._leg += 1
            return self.gaps()
        share = clamp((along + _LOOK_AHEAD * self._cut * size) / span, 0.0, 1.0)
        x, y, rise = sub(lerp(a, b, share), at)
        if self.tip.lifting:  # which is quicker than a key, and which a key would stop
            rise -= clamp(rise, *sorted((0.0, self.tip.height - at[2])))
        slack, ends = (self.slack if last else _PASSING_SLACK) * size, last and share == 1.0
        moves = move_gaps(self.controller, self.yaw, (x, y, rise), self.controller.speed, slack)
        return moves + turns if ends else [Gap(*gap[:-1], False) for gap in moves + turns]

    def _turn_gaps(self, axes: Rotation) -> list[Gap]:
        rig, now, tilts = self.controller.rig, self.controller.axes, self._tilts
        if not (self._rolls or tilts):
            return []
        turn = turn_between(now, axes) if self._rolls else swing_between(now[2], axes[2])
        able = rig.can_twist and (self._rolls or tilts), rig.can_tilt and tilts, rig.can_lean and tilts
        levers = zip(TURN_KEYS, self.tip.turn_axes(), able, strict=True)
        return [Gap(keys, dot(turn, axis), self.tip.turn_rate, _TURN_SLACK) for keys, axis, works in levers if works]


def corners(poses: list[Pose], tolerance: float, in_step: bool) -> list[int]:
    """The fewest of the poses that keep within `tolerance` of them all (the Douglas-Peucker algorithm), by index."""
    a, way = poses[0][1], sub(poses[-1][1], poses[0][1])
    shares = [clamp(dot(sub(at, a), way) / max(dot(way, way), 1e-12), 0.0, 1.0) for _, at in poses]
    strays = [length(sub(sub(at, a), scale(way, share))) for (_, at), share in zip(poses, shares, strict=True)]
    furthest = strays.index(max(strays))
    if strays[furthest] <= tolerance:
        if not in_step or len(poses) < 3 or length(turn_between(poses[0][0], poses[-1][0])) < _LONGEST_TURN:
            return [0, len(poses) - 1]
        furthest = len(poses) // 2
    later = corners(poses[furthest:], tolerance, in_step)
    return corners(poses[: furthest + 1], tolerance, in_step)[:-1] + [furthest + index for index in later]
