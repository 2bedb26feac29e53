"""The modelled player: it carries the planner's routes out with a keyboard's actions and nothing else."""

from collections.abc import Callable
from random import Random

import numpy as np

from ..arms.tolerances import ALIGNED
from ..control.actions import JOINT_KEYS, MOVE_KEYS, NOTHING, Action, Mode
from ..control.aim import LOFT_RATE, REPLAN_TICKS, Aim
from ..control.command_source import CommandSource
from ..control.intent import key_directions
from ..maths.pose import apply
from ..maths.vector import DOWN, UP, ZERO, Array, Vector, add, cross, dot, flat, length, load, scale, sub
from ..planning.collision import CollisionModel
from ..planning.grasps import target_block
from ..planning.placements import footprint
from ..planning.predictor import next_time
from ..planning.reaching import slide_to
from ..planning.routes import Route
from ..planning.scripts import Attempt, Script
from ..planning.task_planner import Trip
from ..planning.throws import BY_KEYS, Toss
from ..planning.zone_throws import ZoneThrow
from ..sim.clock import seconds, ticks
from ..sim.reach import grip_at
from ..sim.stage import Shuttle
from .key_presser import Gap, KeyPresser, Style
from .operator import Operator
from .pursuit import Pursuit, move_gaps
from .throwing import Throw, release_time, throw_made, will_do

# Blocks: how near is near enough.
OVER_A_BLOCK, OVER_A_SPOT, ON_TARGET = 0.35, 0.16, 0.2
_SAME_PLACE, _EXACTLY, _ROUGHLY = 0.1, 0.09, 0.35
_CAUGHT = 0.25  # too high a footprint
# Radians, in joint mode:
_JOINT_LOOK_AHEAD, _JOINT_SLACK = 0.15, 0.06

# Of its style's error of eye:
_NEARBY_ERROR = 0.6  # for a place by the gripper, where the drop line helps
_GUESS_ERROR = 4.0  # more, for a throw whose arc is all hidden

_ROUGH_REPLAN = ticks(0.2)
_SHOWN_LATE = seconds(1.5)  # the mark is as of the last frame, which practice teaches
_LOFT_SLACK = 0.05
_SECOND_LOOKS = 2  # at an aim whose arc ends on a bin's rim, or on top of a block in it
_CUBE = 1.05  # the most that a block's edges may differ by, for it to look like a cube
_HESITATION = 0.3  # of its style's pause, before the grip key
_TIMING_ERROR = 2.0  # of its style's, when it has to judge something that moves
_SPARE_SECONDS = 0.4  # that it wants in hand to meet a moving block, beyond its own delays
_EARLY, _LATE = ticks(0.25), ticks(0.5)  # it looks for a moving block's highlight this long before and after it is due
_ARC_LAG = ticks(0.3)  # the longest that it waits for the arc to catch up with the aim
_GRACE = ticks(0.1)  # a moment that it has missed by less than this is still taken
_LONGEST_ASSIST = ticks(8)


class ModelledPlayer(Operator):
    room = 0.3  # twice the autopilot's, since it cuts corners
    thrower = BY_KEYS

    def __init__(self, command_source: CommandSource, style: Style, yaw: float, rng: Random) -> None:
        """`yaw` is the camera's, which it leaves alone."""
        super().__init__(command_source)
        self.delay = _SPARE_SECONDS + style.reaction + style.thought
        self.style, self.keys = style, KeyPresser(self, style, yaw, rng)
        self.throws: list[Throw] = []
        self.rough = False  # the arc seldom catches up while it steers: cheaper, but not quite what the same keys do

    def use(self, arm: int, pause: float | None = None) -> Script:
        while self.command_source.active != arm:
            yield from self.keys.tap(Action.SWITCH)
            yield from self.keys.pause(self.style.reaction if pause is None else pause)

    def travel(self, route: Route) -> Attempt:
        return self.follow(route.path, OVER_A_BLOCK)

    def take(self, trip: Trip, block: int) -> Script:
        route, due = trip
        path = route.path[: route.hover + 1]
        yield from self.follow(path, OVER_A_BLOCK, roll=False)
        yield from self.wait_until(due - _EARLY)
        if target_block(self.controller) != block:
            yield from self.follow([self.controller.arm.q, *route.path[route.hover :][:2]], OVER_A_SPOT, roll=False)
        yield from self.grab(block, due)

    def grab(self, block: int, due: int = 0) -> Script:
        """Press the grip key once a block is highlighted, if it is by tick `due`."""
        while target_block(self.controller) != block and self.sim.tick < due + _LATE * bool(due):
            yield
        if target_block(self.controller) == block:
            self.judge_throws_of(block)
            yield from self.let_go()

    def judge_throws_of(self, block: int) -> None:
        """Before it is taken again."""
        self.throws = [throw.judged(self.sim) if throw.block == block else throw for throw in self.throws]

    def note_throw(self) -> None:
        """As the throw key is let go."""
        aim = self.command_source.arm_keys.aim
        self.throws += [throw_made(aim)] if aim and aim.swing else []

    def put(self, trip: Trip, shuttle: Shuttle | None) -> Script:
        route, due = trip
        if not (yield from self.follow(route.path[: route.hover + 1], OVER_A_SPOT, self._must_twist(route))):
            return
        if not shuttle and self._would_catch(route):
            yield from self.follow([self.controller.arm.q, route.path[route.hover]], _EXACTLY, roll=False)
            if self._would_catch(route):
                return  # so it tries again
        drop = self.controller.at[2] - grip_at(self.controller.arm, route.path[-1])[1][2]
        yield from self.on_time(shuttle, due - ticks(drop / self.controller.speed))
        yield from self.let_go()

    def throw(self, toss: Toss, throws: ZoneThrow) -> Script:
        yield from self.follow(toss.route.path, OVER_A_BLOCK)
        yield from self.keys.pause(self.style.reaction + self.style.thought, Action.THROW)
        aim = self.command_source.arm_keys.aim
        into_a_bin = bool(throws.zone.wall) and not throws.zone.shuttle
        hurries = into_a_bin and self.style.nerve >= 1.0
        if not (aim and hurries and will_do(aim, throws)):
            yield from self.steer_aim(toss.swing.aim, _ROUGHLY if hurries else ON_TARGET)
        for _ in range(_SECOND_LOOKS if into_a_bin and not hurries else 0):
            if aim and aim.true and throws.drops_in(toss.swing) and not throws.drops_in(aim.true):
                yield from self.take_aim(toss.swing.aim, _EXACTLY)
        if aim and aim.true and throws.accepts(aim.true, toss.due):
            yield from self.release(throws.zone.shuttle, toss.due)
        else:
            yield from self.keys.tap(Action.GRIP, Action.THROW)  # which calls the throw off
            yield from self.watch()

    def release(self, shuttle: Shuttle | None, due: int) -> Script:
        """Let the throw key go, timed by the sway. At something that moves it waits for that to settle."""
        if (aim := self.command_source.arm_keys.aim) and aim.true:
            yield from self._await_mark(aim, 0.0 if shuttle else self.style.nerve)
            yield from self.on_time(shuttle, due - aim.true.ticks)
            self.note_throw()
        yield from self.watch()

    def release_after(self, tick: int, nerve: float) -> Script:
        """Hold the throw key until it is time to let go, which is no sooner than `tick`."""
        if aim := self.command_source.arm_keys.aim:
            yield from self._await_mark(aim, nerve, seconds(max(0, tick - self.sim.tick)), _SHOWN_LATE)
            self.note_throw()

    def _await_mark(self, aim: Aim, nerve: float, delay: float = 0.0, allowance: float = 0.0) -> Script:
        deviation = _TIMING_ERROR * self.style.timing
        time = release_time(aim, deviation, nerve, delay=delay)
        late = self.keys.scatter(deviation) if time < aim.sway.settling or delay else 0.0
        yield from self.keys.hold(Action.THROW, ticks(time + late + allowance - aim.held))

    def take_aim(self, point: Vector, slack: float = ON_TARGET) -> Script:
        yield from self.keys.pause(self.style.reaction + self.style.thought, Action.THROW)
        yield from self.steer_aim(point, slack)

    def steer_aim(self, point: Vector, slack: float = ON_TARGET, loft: float | None = None) -> Script:
        """With the throw key held. Where the arc is cut short, the rest is a guess."""
        arm_keys, size = self.command_source.arm_keys, self.controller.block_size
        mark = self._seen(point, 1.0 + _GUESS_ERROR * (1.0 - self.command_source.arc))

        def gaps() -> list[Gap]:
            way = sub(mark, arm_keys.aim.point) if arm_keys.aim else ZERO
            level = move_gaps(self.controller, self.keys.yaw, way, self.controller.rig.tip_speed, slack * size)[:-1]
            if loft is None or not (arm_keys.aim and arm_keys.aim.true):
                return level
            return [*level, Gap(MOVE_KEYS[2], loft - arm_keys.aim.true.form.loft, LOFT_RATE, _LOFT_SLACK)]

        if aim := arm_keys.aim:
            aim.replan_ticks = _ROUGH_REPLAN if self.rough and loft is None else REPLAN_TICKS
            yield from self.keys.close(gaps, Action.THROW)
            aim.replan_ticks = REPLAN_TICKS
        for _ in range(_ARC_LAG):
            if not (arm_keys.aim and arm_keys.aim.true) or flat(arm_keys.aim.true.aim) == flat(arm_keys.aim.point):
                break
            yield from self.keys.hold(Action.THROW, 1)

    def let_go(self) -> Script:
        """The grip key, which is the same for taking hold."""
        yield from self.keys.pause(_HESITATION * self.style.thought)
        yield from self.keys.tap(Action.GRIP)
        yield from self.watch()

    def call_off(self) -> Script:
        """Whatever it was in the middle of."""
        if self.command_source.aiming:
            yield from self.keys.tap(Action.GRIP, Action.THROW)
        yield from self.enter(Mode.TIP)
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
        if self.keys.begun:  # the clock starts with the first key
            yield from self.keys.pause(self.style.thought)
        if self.changes_branch(path):
            yield from self.by_joints(path)
            path = [self.controller.arm.q, path[-1]]
        poses = [grip_at(self.controller.arm, q) for q in path]
        poses[-1] = poses[-1][0], self._seen(poses[-1][1], _NEARBY_ERROR)
        return (yield from self.keys.close(Pursuit(self.command_source, self.keys.yaw, poses, slack, roll).gaps))

    def _would_catch(self, route: Route) -> bool:
        """Whether the footprint shows that the block would come down on something short of the route's end."""
        controller = self.controller
        drop = controller.at[2] - grip_at(controller.arm, route.path[-1])[1][2]
        fall = self.sim.position(controller.arm.slot)[2] - footprint(controller)[1][2]
        return fall < drop - _CAUGHT * controller.block_size

    def _must_twist(self, route: Route) -> bool:
        """Nobody lines a cube up with a place where it fits as it is."""
        controller, model = self.controller, CollisionModel(self.controller)
        half, (axes, at) = self.sim.block(controller.arm.holding).box.half, model.grip(route.path[-1])
        if max(half) > _CUBE * min(half) or min(dot(axes[2], DOWN), dot(controller.axes[2], DOWN)) < ALIGNED:
            return True
        q = route.path[0]
        for pose in route.path[1:]:
            q = slide_to(model, q, (model.grip(q)[0], model.grip(pose)[1]), bends=0)
        # Held off centre, the block goes somewhere else if the gripper is turned some other way.
        centres = [apply(grip, model.hold.seated[1]) for grip in (model.grip(q), (axes, at)) if model.hold]
        return not model.is_free(q) or length(sub(*centres)) > _SAME_PLACE * controller.block_size

    def changes_branch(self, path: list[Array]) -> bool:
        """Whether the arm has to pass through full stretch, which tip mode never does."""
        model = self.controller.rig.arm
        if not self.controller.rig.plane or len(path[0]) != 2:
            return False
        first, last = (cross(*map(load, model.jacobian(q)[:3].T)) for q in (self.controller.arm.q, path[-1]))
        return dot(first, last) < 0.0

    def by_joints(self, path: list[Array], slack: float = _JOINT_SLACK) -> Script:
        yield from self.turn_joints(path, slack)
        yield from self.enter(Mode.TIP)

    def turn_joints(self, path: list[Array], slack: float, until: Callable[[], bool] | None = None) -> Script:
        """Through poses of the first so many joints. It ends in joint mode."""
        controller, index, count = self.controller, 0, len(path[0])

        def way() -> Array:
            return path[index] - controller.arm.q[:count]

        def gaps() -> list[Gap]:
            nonlocal index
            while index < len(path) - 1 and np.abs(way()).max() < _JOINT_LOOK_AHEAD:
                index += 1
            ways = zip(JOINT_KEYS, way().tolist(), strict=False)
            return [Gap(keys, turn, controller.joint_speed, slack) for keys, turn in ways]

        yield from self.enter(Mode.JOINT)
        yield from self.keys.close(gaps, until=until)

    def enter(self, mode: Mode) -> Script:
        while self.command_source.mode is not mode:
            yield from self.keys.tap(Action.MODE)
            yield from self.keys.pause(self.style.lag)

    def on_time(self, shuttle: Shuttle | None, tick: int) -> Script:
        if shuttle:
            late = ticks(self.keys.scatter(_TIMING_ERROR * self.style.timing))
            yield from self.wait_until(next_time(shuttle, tick + _GRACE, self.sim.tick) - _GRACE + late)

    def misjudgement(self) -> Vector:
        """Of a place by the gripper."""
        return self._seen(ZERO, _NEARBY_ERROR)

    def _seen(self, point: Vector, share: float) -> Vector:
        """Where the player takes a point to be."""
        right, forward = key_directions(self.controller.rig.upright_plane, self.keys.yaw)
        x, y = (self.keys.scatter(share * self.style.eye * self.controller.block_size) for _ in range(2))
        return add(point, add(scale(right, x), scale(forward, y * (forward != UP))))
