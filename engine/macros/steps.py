"""What each kind of step does: it finds its target, plans, and moves by the skills in the time that it is given."""

from collections.abc import Callable
from functools import cache
from itertools import chain, pairwise
from math import ceil, pi, radians
from random import Random

import numpy as np
from msgspec.structs import replace

from ..arms.geometry import metres
from ..arms.rig import GRIPPER_DOWN
from ..arms.time_laws import Smoothstep
from ..arms.tolerances import ALIGNED
from ..errors import Refusal
from ..maths.rotation import about_z, multiply, pointed, rolled
from ..maths.vector import DOWN, ZERO, Array, add, dot, length, unit
from ..physics.bodies import LOOSE
from ..planning import skills
from ..planning.collision import CollisionModel
from ..planning.controller import ArmController
from ..planning.following import LANDING, follow
from ..planning.grasps import CAPTURE, lined_up
from ..planning.needs import Task
from ..planning.paths import joint_path, line_path
from ..planning.placements import rise_needed, standing_on
from ..planning.predictor import ANY_TIME, meetings
from ..planning.reaching import GripGoal, in_mm, reach, solve
from ..planning.routes import Route, force_route
from ..planning.scripts import Activity, Script, Search, wait
from ..planning.task_planner import TaskPlanner, Trip
from ..planning.throws import BY_PROGRAM, PointThrow, Toss
from ..planning.trajectories import Blend, Trajectory, share_out
from ..sim.clock import ticks
from ..sim.command import CLOSED, OPEN, targets
from ..sim.gripper import STROKE_TICKS
from ..sim.sensing import block_ahead
from ..sim.snapshot import NO_BLOCK
from .angles import pose_for
from .clock import StepClock
from .step_kinds import Aimed, Angles, Close, Grab, Home, Line, Move, Open, Place, Throw, Timed, Wait
from .targets import Targets

_USUAL_WAIT = ticks(0.5)
_LONGEST_WAIT = ticks(5.0)  # for a block to come to rest before it is grabbed
_SOONER = 0.25, 0.4, 0.6  # seconds: a block that is passing a spot is near, and can be met before the planner would
_BRIEFEST = 0.01  # ticks that any move takes, which bounds the work in one tick
_MOST_WAYS = 3  # that `_tasks` gives
_INTERCEPTS = 3  # estimates of when a move will end, each from the one before
# Blocks:
_ROOM = 0.15  # that routes keep from things
_SIGHT = 4.0  # the fingers line up with a block this far below them
_MOVING = 0.1  # a second: faster than this, the gripper stops for a tick before it opens
_LEVEL = 0.1  # heights that differ by less are the same


class Steps:
    """Each track has its own."""

    def __init__(self, targets: Targets, controller: ArmController) -> None:
        self.sim, self.controller, self.clock = targets.sim, controller, StepClock(targets.sim)
        self.targets, self.planner = targets, TaskPlanner(targets.predictor, _ROOM, Random(0))

    def perform(self, controller: ArmController, step: Timed, following: Timed | None, at_spot: bool) -> Activity[None]:
        """`following` is the step after it, if any; `at_spot` says that it named its target by `at`. Raises Refusal."""
        self.controller = controller
        self.clock.begin(step.seconds)
        if isinstance(step, Aimed | Grab):
            if not controller.arm.hold and (isinstance(step, Place | Throw) or getattr(step, "to", None) == "back"):
                raise Refusal("the gripper holds no block")
            if isinstance(step, Grab) or step.block or step.zone or step.to == "goal":
                yield from self.targets.look(controller, step.block)
        match step:
            case Open() | Close():
                yield from self._work_gripper(isinstance(step, Close))
            case Wait():
                yield from wait(self.clock.allot(0, _USUAL_WAIT))
            case Home():
                yield from self._home()
            case Angles():
                q, opening = pose_for(controller, step, self._commanded, controller.arm.opening)
                yield from self._blend(Blend(controller, [self._commanded, q]), step.release, opening)
            case Move():
                yield from self._move(step)
            case Grab():
                yield from self._grab(step, following if isinstance(following, Place) else None, at_spot)
            case Place():
                yield from self._place(step)
            case Throw():
                yield from self._throw(step)

    @property
    def _commanded(self) -> Array:
        """Where the steps so far have sent the joints. One that took less than a tick has not got there yet."""
        return targets(self.controller.row, self.controller.rig)

    def _work_gripper(self, closed: bool) -> Script:
        controller = self.controller
        moving = length(controller.velocity) > _MOVING * controller.block_size
        rest, changes = moving and bool(controller.arm.hold) and not closed, controller.closure != CLOSED * closed
        count = self.clock.allot(rest + changes, rest + changes * STROKE_TICKS)
        yield from wait(rest)
        controller.set_grip(closed)
        yield from wait(count - rest)

    def _blend(self, blend: Blend, release: float | None, opening: float | None = None) -> Script:
        """On the way, let go after a share of the time, or work the gripper to an opening."""
        least = max(blend.least, _BRIEFEST, STROKE_TICKS * (opening is not None), release is not None)
        if not (count := self.clock.allot(least, max(least, blend.usual))):
            self.controller.set_joints(blend.path[-1])
            return
        times, closure = np.arange(1, count + 1) / count, self.controller.closure
        change = 0.0 if opening is None else CLOSED * (1.0 - opening) - closure
        closures = closure + change * Smoothstep().share(times)
        if release is not None:
            closures[times >= release] = OPEN
        yield from follow(self.controller, blend.trajectory(count), closures.tolist(), keep_time=True)

    def _move(self, step: Move) -> Activity[None]:
        task, model, due = (yield from self._with_best_spot(step)), CollisionModel(self.controller), ANY_TIME
        for _ in range(_INTERCEPTS if self.targets.moves(self.controller, step) else 1):
            goal, start = self._goal(model, step, task, due), self._commanded
            straight = isinstance(step, Line)
            path = line_path(model, start, goal) if straight else joint_path(model, start, reach(model, goal))
            blend = Blend(self.controller, path, evenly=True)
            due = self.sim.tick + self.clock.preview(blend.least, blend.usual)
        yield from self._blend(blend, step.release)

    def _home(self) -> Activity[None]:
        """Straight there, unless that would knock something."""
        controller, home = self.controller, self.controller.rig.start
        model = self.planner.model(controller, ANY_TIME, controller.arm.hold)
        route = Route(joint_path(model, controller.arm.q, home))
        if not all(model.join(q, onward, 0.0) for q, onward in pairwise(route.path)):
            route = yield from force_route(model, controller.arm.q, home, _ROOM, self.planner.rng)
            route.path.append(home)  # the same grip may be had with other joint values
        for leg in self._timed(route, 0):
            yield from follow(controller, leg, keep_time=True)

    def _grab(self, step: Grab, place: Place | None, at_spot: bool) -> Activity[None]:
        controller, predictor = self.controller, self.planner.predictor
        if controller.arm.hold:
            raise Refusal("the gripper already holds a block")
        controller.set_grip(False)
        blocks, patience = self.targets.blocks(controller, step.block), self.sim.tick + _LONGEST_WAIT
        self.targets.claims[controller] = blocks[0]
        if not self.sim.block(blocks[0]).grabbable:
            raise Refusal(f"no gripper can take block {blocks[0] + 1}")
        while (
            self.sim.blocks["kind"][blocks[0]] == LOOSE
            and not predictor.at_rest(blocks[0])
            and self.sim.tick < patience
        ):
            yield None
        blocks = (
            self.targets.blocks(controller, step.block) if None in self.sim.pool else blocks
        )  # a chute may have taken one
        sooner = [delay for delay in _SOONER if at_spot and step.seconds is not None and delay > step.seconds]
        block, trip = yield from self._plan_grab(blocks, place, step.block == "next", sooner)
        self.targets.claims[controller] = block
        end = self.sim.tick + sum(map(len, legs := self._timed(trip.route, skills.FETCH_TICKS))) + skills.FETCH_TICKS
        yield from skills.fetch(controller, legs, block, trip.due)
        del self.targets.claims[controller]
        yield from wait(end - self.sim.tick)

    def _plan_grab(
        self, blocks: list[int], place: Place | None, choosy: bool, sooner: list[float]
    ) -> Search[tuple[int, Trip]]:
        """With a grasp that suits the `place` that follows. If `choosy`, the block is one that can be so placed.

        A moving block may be met after any of the seconds in `sooner`, too.
        """
        controller, dues, in_time = self.controller, *self._meetings(skills.FETCH_TICKS)
        dues = sorted([*dues, *(self.sim.tick + ticks(delay) for delay in sooner)])
        for group in [blocks] if choosy else [[block] for block in blocks]:
            options = cache(lambda block: self._tasks(place, block))
            tasks = (task for rank in range(_MOST_WAYS) for block in group for task in options(block)[rank : rank + 1])
            for task in chain(tasks, (Task(block, [], self.sim.tick) for block in group)):
                trip = yield from self.planner.pick(controller, task, dues, in_time)
                if trip and not self.targets.is_claimed(controller, task.block):
                    return task.block, trip
        return blocks[0], (yield from self._force(Move(block=blocks[0] + 1), skills.FETCH_TICKS))

    def _place(self, step: Place) -> Activity[None]:
        controller, trip = self.controller, None
        for option in self._tasks(step, controller.arm.holding):
            if trip := (yield from self.planner.delivery(controller, option, *self._meetings(skills.DELIVER_TICKS))):
                break
        if not trip:
            trip = yield from self._force(step, skills.DELIVER_TICKS)
        yield from skills.deliver(controller, self._timed(trip.route, skills.DELIVER_TICKS), trip.due)

    def _tasks(self, step: Place | None, block: int) -> list[Task]:
        """The ways of placing a block that leave the planner a choice of spot and attitude, best first."""
        controller = self.controller
        if not step or step.yaw is not None or (step.block is not None and not controller.arm.hold):
            return []
        try:
            task = self.targets.task(controller, step, block)
        except Refusal:  # the step will say so when its turn comes
            return []
        if not task or not task.spots or (step.block is not None and self.targets.moves(controller, step)):
            return []
        task = task._replace(spots=[add(spot, metres(step.by or ZERO)) for spot in task.spots])
        turns = [task._replace(quarter_turn=True)] if task.goal and task.goal.upright else []
        return [task, *turns, *self.targets.needs.drops(controller, task)]

    def _force(self, step: Move | Place, after: int) -> Search[Trip]:
        """To exactly where a `move` would go. If something is there, the arm will stop against it and say so."""
        task = yield from self._with_best_spot(step)
        controller, (dues, in_time) = self.controller, self._meetings(after)
        for due in dues if self.targets.moves(controller, step) else [ANY_TIME]:
            live, model = CollisionModel(controller), self.planner.model(controller, due, controller.arm.hold)
            end = reach(live, self._goal(live, step, task, due))
            trip = Trip((yield from force_route(model, controller.arm.q, end, _ROOM, self.planner.rng)), due)
            if not due or in_time(controller, trip):
                break
        return trip

    def _throw(self, step: Throw) -> Activity[None]:
        controller = self.controller

        def in_time(toss: Toss) -> bool:
            after = skills.wind_up_ticks(controller, toss.route.path[-1], toss.swing) + toss.swing.ticks
            return self.sim.tick + self.clock.preview(*self._ticks_for(toss.route)[1:]) + after <= toss.due

        thrower = BY_PROGRAM._replace(lofts=((step.loft,),)) if step.loft else BY_PROGRAM
        throws = PointThrow(self.planner, controller, lambda due: self.targets.surface(controller, step, due), thrower)
        dues = meetings(self.sim.tick) if self.targets.moves(controller, step) else [ANY_TIME]
        if not (toss := (yield from throws.plan(dues, in_time=in_time))):
            aim = in_mm(self.targets.surface(controller, step, ANY_TIME))
            if throws.in_range:
                raise Refusal(f"every throw at {aim} would hit something on the way")
            raise Refusal(f"{aim} is out of the arm's throwing range")
        if len(toss.route.path) > 1:
            yield from skills.travel(controller, self._timed(toss.route, 0))
        yield from skills.throw(controller, toss.swing, toss.due)

    def _with_best_spot(self, step: Move | Place) -> Search[Task | None]:
        """The task that a step's target stands for, with only the first spot where the gripper fits as the step has it.

        A move's `by` plays no part, so that a move to above a zone and a move into it mean the same spot.
        """
        controller, model = self.controller, CollisionModel(self.controller)
        if not model.hold or not (task := self.targets.task(controller, step, model.hold.block)):
            return None
        plain = replace(step, by=None) if isinstance(step, Move) else step
        for spot in task.spots:
            goal = self._goal(model, plain, task._replace(spots=[spot]), ANY_TIME)
            lowest = standing_on(model, goal.axes, add(spot, metres(plain.by or ZERO))).at[2]
            q = solve(model, goal) if goal.at[2] < lowest + _LEVEL * model.block_size else None
            if q is not None and model.is_free(q):
                return task._replace(spots=[spot])
            yield model.effort()
        return task

    def _goal(self, model: CollisionModel, step: Move | Place, task: Task | None, due: int) -> GripGoal:
        controller, asked = self.controller, step.pointing if isinstance(step, Move) else None
        pointing, (now, at) = unit(asked) if isinstance(asked, tuple) else DOWN, model.grip(self._commanded)
        goal = self.targets.goal(model, step, task, (pointed(now, pointing), at), due)
        goal = goal._replace(at=add(goal.at, metres(step.by or ZERO)))
        if asked == "any":
            return goal._replace(tilt=False)
        if asked and not controller.rig.can_tilt and dot(pointing, now[2]) < ALIGNED:
            raise Refusal("this arm cannot choose which way its gripper points")
        if step.yaw is not None:
            axes = pointed(multiply(about_z(radians(step.yaw)), GRIPPER_DOWN), pointing)
            nearer = rolled(axes, pi) if dot(axes[1], now[1]) < 0.0 else axes  # either way parts the fingers alike
            goal = goal._replace(axes=nearer, roll=True)
        elif not controller.arm.hold and not controller.rig.suction and step.block is None:
            size = controller.block_size
            if (block := block_ahead(self.sim.blocks, goal.grip, CAPTURE * size, _SIGHT * size)) != NO_BLOCK:
                goal = goal._replace(axes=lined_up(controller, block, goal.axes))
        return _landed(model, goal) if pointing == DOWN else goal

    def _meetings(self, after: int) -> tuple[list[int], Callable[[ArmController, Trip], bool]]:
        """When to meet something that moves: so as to end on time, `after` ticks later, or else as soon as can be."""

        def in_time(_: ArmController, trip: Trip) -> bool:
            least, usual = self._ticks_for(trip.route)[1:]
            return self.sim.tick + self.clock.preview(least + after, usual + after) - after <= trip.due + 1

        on_time = self.sim.tick + self.clock.preview(0, 0) - after
        return [on_time] * (on_time > self.sim.tick) + meetings(max(on_time - ticks(0.5), self.sim.tick)), in_time

    def _ticks_for(self, route: Route) -> tuple[list[Blend], int, int]:
        """A route's legs, the ticks that the servos need for them, and those that suit the arm."""
        legs = [Blend(self.controller, leg) for leg in route.legs]
        return legs, sum(max(1, ceil(leg.least)) for leg in legs), sum(max(1, ceil(leg.usual)) for leg in legs)

    def _timed(self, route: Route, after: int) -> list[Trajectory]:
        """A route's legs, in the step's time but for the ticks that it needs `after` them."""
        legs, least, usual = self._ticks_for(route)
        return share_out(legs, self.clock.allot(least + after, usual + after) - after)


def _landed(model: CollisionModel, goal: GripGoal) -> GripGoal:
    """A goal a little too low, raised to where the gripper meets the block below it, or the held block its support."""
    if not (rise := rise_needed(model, goal, LANDING)):
        return goal
    height, body = rise
    comes_down = model.is_block(body) and model.controller.at[2] > goal.at[2] + height - _LEVEL * model.block_size
    return goal.raised(height) if model.hold or comes_down else goal
