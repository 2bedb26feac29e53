"""The modelled player: it carries the planner's routes out with a keyboard's actions and nothing else."""

from collections.abc import Callable
from random import Random

import numpy as np

from ..control.actions import JOINT_KEYS, MOVE_KEYS, NOTHING, TURN_KEYS, Action, Mode
from ..control.command_source import CommandSource
from ..control.intent import key_directions
from ..maths.pose import Pose
from ..maths.rotation import Rotation, swing_between, turn_between
from ..maths.vector import DOWN, UP, ZERO, Array, Vector, add, clamp, cross, dot, flat, length, lerp, load, scale, sub
from ..planning.collision import CollisionModel
from ..planning.grasps import target_block
from ..planning.predictor import next_time
from ..planning.routes import Route
from ..planning.scripts import Attempt, Script
from ..planning.swings import LOFTS
from ..planning.task_planner import Trip
from ..planning.throws import Toss, ZoneThrow
from ..sim.clock import ticks
from ..sim.motion import TWIST_WEIGHT
from ..sim.reach import grip_at, slide
from ..sim.stage import Shuttle
from .key_presser import Gap, KeyPresser, Style
from .operator import Operator

_TURN_SLACK = 0.11  # radians
_LONGEST_ASSIST = ticks(8)
# In blocks:
_LOOK_AHEAD = 1.3
_CORNER = 0.25  # this near to a corner, it makes for the next
OVER_A_BLOCK, OVER_A_SPOT, _ON_TARGET = 0.35, 0.16, 0.25


class ModelledPlayer(Operator):
    room = 0.3
    lofts = [LOFTS]

    def __init__(self, command_source: CommandSource, style: Style, yaw: float, rng: Random) -> None:
        """`yaw` is the camera's, which it leaves alone."""
        super().__init__(command_source)
        self.delay = 0.4 + style.reaction + style.thought
        self.style, self.keys = style, KeyPresser(self, style, yaw, rng)

    def use(self, arm: int) -> Script:
        while self.command_source.active != arm:
            yield from self.keys.tap(Action.SWITCH)
            yield from self.keys.pause(self.style.reaction)

    def travel(self, route: Route) -> Attempt:
        return self.follow(route.path, OVER_A_BLOCK)

    def take(self, trip: Trip, block: int) -> Script:
        route, due = trip
        path = route.path[: route.hover + 1]
        yield from self.follow(path, OVER_A_BLOCK, roll=False)
        yield from self.wait_until(due - ticks(0.25))
        if target_block(self.controller) != block:
            yield from self.follow([self.controller.arm.q, *route.path[route.hover :][:2]], OVER_A_SPOT, roll=False)
        yield from self.grab(block, due)

    def grab(self, block: int, due: int = 0) -> Script:
        """Press the grip key once a block is highlighted, if it is by tick `due`."""
        while target_block(self.controller) != block and self.sim.tick < due + ticks(0.5) * bool(due):
            yield
        if target_block(self.controller) == block:
            yield from self.let_go()

    def put(self, trip: Trip, shuttle: Shuttle | None) -> Script:
        route, due = trip
        if not (yield from self.follow(route.path[: route.hover + 1], OVER_A_SPOT, self._must_twist(route))):
            return
        drop = self.controller.at[2] - grip_at(self.controller.arm, route.path[-1])[1][2]
        yield from self.on_time(shuttle, due - ticks(drop / self.controller.speed))
        yield from self.let_go()

    def throw(self, toss: Toss, throws: ZoneThrow) -> Script:
        yield from self.follow(toss.route.path, OVER_A_BLOCK)
        yield from self.take_aim(toss.swing.aim)
        aim = self.command_source.arm_keys.aim
        if not (aim and aim.swing and throws.accepts(aim.swing, toss.due)):
            yield from self.keys.tap(Action.GRIP, Action.THROW)  # which calls the throw off
        else:
            yield from self.on_time(throws.zone.shuttle, toss.due - aim.swing.ticks)
        yield from self.watch()

    def take_aim(self, point: Vector) -> Script:
        """Hold the throw key and bring the arc to a point. Where the arc is cut short, the rest is a guess."""
        arm_keys, size = self.command_source.arm_keys, self.controller.block_size
        yield from self.keys.pause(self.style.reaction + self.style.thought, Action.THROW)
        mark = self._seen(point, 1.0 + 4.0 * (1.0 - self.command_source.arc))

        def gaps() -> list[Gap]:
            way = sub(mark, arm_keys.aim.point) if arm_keys.aim else ZERO
            return self._moves(way, self.controller.rig.tip_speed, _ON_TARGET * size)[:-1]

        yield from self.keys.close(gaps, Action.THROW)
        for _ in range(ticks(0.3)):  # after a hard search the arc trails the aim
            if not (arm_keys.aim and arm_keys.aim.swing) or flat(arm_keys.aim.swing.aim) == flat(arm_keys.aim.point):
                break
            yield from self.keys.hold(Action.THROW, 1)

    def let_go(self) -> Script:
        """The grip key, which is the same for taking hold."""
        yield from self.keys.pause(0.3 * self.style.thought)
        yield from self.keys.tap(Action.GRIP)
        yield from self.watch()

    def watch(self) -> Script:
        """Hands off until the arm has done what it was asked, and the player has noticed."""
        yield from self.keys.hold(NOTHING, 1)
        patience = self.sim.tick + _LONGEST_ASSIST
        while self.command_source.busy:
            yield
            if self.sim.tick > patience:  # it is chasing a block that has got away, and a move key calls it off
                yield from self.keys.tap(Action.UP)
        yield from self.keys.pause(self.style.reaction)
        while self.command_source.arm_keys.tip.lifting:
            yield

    def follow(self, path: list[Array], slack: float, roll: bool = True) -> Attempt:
        """Steer along a path, to within `slack` blocks of its end. The gripper's `roll` may be left to the assist."""
        if len(path) < 2:
            return True
        if self.sim.tick:  # the clock starts with the first key
            yield from self.keys.pause(self.style.thought)
        if self._changes_branch(path):
            yield from self._by_joints(path)
            path = [self.controller.arm.q, path[-1]]
        poses = [grip_at(self.controller.arm, q) for q in path]
        poses[-1] = poses[-1][0], self._seen(poses[-1][1], 0.6)
        tilted = any(axes[2][2] > -0.99 for axes in (self.controller.axes, *(axes for axes, _ in poses[1:])))
        corners = _corners(poses, 0.15 * self.controller.block_size, tilted)
        return (yield from self.keys.close(self._pursuit(corners, slack * self.controller.block_size, tilted, roll)))

    def _pursuit(self, corners: list[Pose], slack: float, tilted: bool, roll: bool) -> Callable[[], list[Gap]]:
        """The gaps to a point a little way ahead on a polyline, which waits at each corner for the gripper."""
        controller, leg = self.controller, 1

        def gaps() -> list[Gap]:
            nonlocal leg
            (_, a), (axes, b), last = corners[leg - 1], corners[leg], leg == len(corners) - 1
            turns = self._turns(axes if tilted else corners[-1][0], tilted, roll)
            span = length(sub(b, a)) + 1e-9
            along = dot(sub(controller.at, a), sub(b, a)) / span
            there = (
                length(sub(b, controller.at)) < _CORNER * controller.block_size
                or along > span - 0.1 * controller.block_size
            )
            if not last and there and (not tilted or all(abs(turn.size) < 2.0 * turn.slack for turn in turns)):
                leg += 1
                return gaps()
            share = clamp((along + _LOOK_AHEAD * controller.block_size) / span, 0.0, 1.0)
            way = sub(lerp(a, b, share), controller.at)
            moves = self._moves(way, controller.speed, slack if last else 0.08 * controller.block_size)
            return [gap._replace(last=last and share == 1.0) for gap in moves + turns]

        return gaps

    def _moves(self, way: Vector, speed: float, slack: float) -> list[Gap]:
        directions = *key_directions(self.controller.rig.upright_plane, self.keys.yaw), UP
        pairs = [pair for pair in zip(MOVE_KEYS, directions, strict=True) if pair != (MOVE_KEYS[1], UP)]
        return [Gap(keys, dot(way, direction), speed, slack) for keys, direction in pairs]

    def _turns(self, axes: Rotation, tilted: bool, roll: bool) -> list[Gap]:
        controller, tip = self.controller, self.command_source.arm_keys.tip
        rolls = controller.rig.can_twist and (roll or (tilted and not controller.rig.suction))
        turn = turn_between(controller.axes, axes) if rolls else swing_between(controller.axes[2], axes[2])
        able = (
            controller.rig.can_twist and (rolls or tilted),
            controller.rig.can_tilt and tilted,
            controller.rig.can_lean and tilted,
        )
        levers = zip(TURN_KEYS, tip.turn_axes(), able, strict=True)
        return [Gap(keys, dot(turn, axis), tip.turn_rate, _TURN_SLACK) for keys, axis, works in levers if works]

    def _must_twist(self, route: Route) -> bool:
        """Nobody lines a cube up with a place where it fits as it is."""
        controller = self.controller
        half, (axes, at) = (
            self.sim.stage.blocks[controller.arm.holding].box.half,
            grip_at(controller.arm, route.path[-1]),
        )
        if max(half) > 1.05 * min(half) or min(dot(axes[2], DOWN), dot(controller.axes[2], DOWN)) < 0.99:
            return True
        q = route.path[0]
        for pose in route.path[1:]:
            q = slide(
                controller.arm, q, (grip_at(controller.arm, q)[0], grip_at(controller.arm, pose)[1]), 1.0, TWIST_WEIGHT
            )
        return (
            not CollisionModel(controller).is_free(q)
            or length(sub(grip_at(controller.arm, q)[1], at)) > 0.1 * controller.block_size
        )

    def _changes_branch(self, path: list[Array]) -> bool:
        """Whether the arm has to pass through full stretch, which tip mode never does."""
        model = self.controller.rig.arm
        if not self.controller.rig.plane or len(path[0]) != 2:
            return False
        first, last = (cross(*map(load, model.jacobian(q)[:3].T)) for q in (self.controller.arm.q, path[-1]))
        return dot(first, last) < 0.0

    def _by_joints(self, path: list[Array]) -> Script:
        controller, index = self.controller, 1

        def gaps() -> list[Gap]:
            nonlocal index
            while index < len(path) - 1 and np.abs(path[index] - controller.arm.q).max() < 0.15:
                index += 1
            ways = zip(JOINT_KEYS, (path[index] - controller.arm.q).tolist(), strict=False)
            return [Gap(keys, way, controller.joint_speed, 0.06) for keys, way in ways]

        yield from self._enter(Mode.JOINT)
        yield from self.keys.close(gaps)
        yield from self._enter(Mode.TIP)

    def _enter(self, mode: Mode) -> Script:
        while self.command_source.mode is not mode:
            yield from self.keys.tap(Action.MODE)
        yield from self.keys.pause(self.style.reaction)

    def on_time(self, shuttle: Shuttle | None, tick: int) -> Script:
        if shuttle:
            late = ticks(self.keys.scatter(2.0 * self.style.timing))
            yield from self.wait_until(next_time(shuttle, tick + ticks(0.1), self.sim.tick) - ticks(0.1) + late)

    def _seen(self, point: Vector, share: float) -> Vector:
        """Where the player takes a point to be."""
        right, forward = key_directions(self.controller.rig.upright_plane, self.keys.yaw)
        x, y = (self.keys.scatter(share * self.style.eye * self.controller.block_size) for _ in range(2))
        return add(point, add(scale(right, x), scale(forward, y * (forward != UP))))


def _corners(poses: list[Pose], tolerance: float, tilted: bool) -> list[Pose]:
    """The fewest of the poses that keep within `tolerance` of them all (Douglas and Peucker's way)."""
    a, way = poses[0][1], sub(poses[-1][1], poses[0][1])
    shares = [clamp(dot(sub(at, a), way) / max(dot(way, way), 1e-12), 0.0, 1.0) for _, at in poses]
    strays = [length(sub(sub(at, a), scale(way, share))) for (_, at), share in zip(poses, shares, strict=True)]
    furthest = strays.index(max(strays))
    if strays[furthest] <= tolerance:
        if not tilted or len(poses) < 3 or length(turn_between(poses[0][0], poses[-1][0])) < 0.7:
            return [poses[0], poses[-1]]
        furthest = len(poses) // 2
    return _corners(poses[: furthest + 1], tolerance, tilted)[:-1] + _corners(poses[furthest:], tolerance, tilted)
