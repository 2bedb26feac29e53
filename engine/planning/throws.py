"""Planning a whole throw: where to stand and where to aim, to hit a point, to land in a zone or to knock blocks in."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product
from math import inf
from typing import NamedTuple

import numpy as np

from ..maths.pose import Pose, apply, compose
from ..maths.rotation import about_z, rotate
from ..maths.vector import DOWN, UP, Array, Vector, add, add_scaled, capped, dot, flat, length, lerp, load, sub, unit
from ..physics.bodies import ABSENT, LOOSE, copied, pose_of_body
from ..play.goal import Goal
from ..play.referee import Referee
from ..play.rest import has_toppled
from ..play.zone import Zone, outside
from ..sim.clock import seconds, ticks
from ..sim.gripper import release_motion
from .collision import TOUCH, PlanningModel
from .controller import ArmController
from .predictor import shuttled
from .reaching import attempts, is_at, random_pose
from .routes import Route
from .scripts import Candidates, Search, next_of
from .spots import surface_under
from .swings import LOFTS, Swing, SwingPlanner
from .task_planner import TaskPlanner


class Thrower(NamedTuple):
    lofts: Sequence[tuple[float, ...]]  # choices of arc. A swing planner gives up early, so each gets a try of its own
    travels: bool  # a swing may be let go far from its stance
    strain: float  # the share of the servos' speed that a first try may count on
    from_wall: float  # widths of the block, of an aim in a zone


BY_PROGRAM = Thrower((LOFTS, (0.55,), (0.4,), (0.9,), (0.15, 0.04)), True, 1.0, 0.95)
BY_KEYS = Thrower((LOFTS,), False, 0.92, 1.15)  # a hand finds neither the stance nor the aim exactly

# Stances. Heights are in blocks:
_LIFTS = (1.3, 2.5, 0.8, 0.3)  # straight up from where the block is
_SIDES = (0.0, 0.8, -0.8, 1.6, -1.6)  # radians round the base from the target
_HEIGHTS = (2.2, 4.0, 6.5)
_RADII = (0.45, 0.3, 0.65, 0.85)  # reaches
_STEPS = (1.2, -1.2, 2.4, -2.4, 3.6)  # blocks towards the target, for a swing that does not travel
_STANCE_ROOM, _STANCE_SLACK = 0.1, 0.3  # blocks: clear of things, and from where it was meant to be
_RANDOM_STANCES = 30  # for a planar arm: among shelves, any gap may be the only one
_HANGING = 0.9  # the cosine from straight down, within which the gripper may stay as it is

# In widths of the block:
_ELBOW_ROOM = 1.5  # from the blocks that are there: more is no better
_WELL_INSIDE = 0.15  # where it must come to rest, since the real throw will differ a little
_CORRECTION, _BIN_CORRECTION = 4.0, 0.3  # the most that the aim moves for a miss. Off a wall, a miss says little
_BEYOND = (0.0, 1.0, 2.5)  # a target's foot: aiming past it strikes it higher up
_NEAR_MISS = 1.2  # a throw that is stopped this near its point, as by a block that is there already, will do

_OVER_THE_LINE = 1.02  # of the distance from which a toss counts
_ROLL_SECONDS, _BALL_SECONDS = 1.2, 6.0  # that a block is watched for after it lands, and a ball
_DISTURBED = 0.05  # blocks that a fragile one may be moved
_CORRECTIONS = 3
_MOST_TRIALS = 90  # swings planned in all
_BLOCKS_AN_EFFORT = 8  # in a simulated tick


class Toss(NamedTuple):
    route: Route  # to where the arm stands before it winds up
    swing: Swing
    due: int  # the tick at which the block should land, if its target moves


class ThrowPlanner(ABC):
    """Throws of the block that an arm is holding."""

    def __init__(self, planner: TaskPlanner, controller: ArmController, thrower: Thrower) -> None:
        assert controller.arm.hold
        self.planner, self.controller, self.hold = planner, controller, controller.arm.hold
        self.thrower = thrower
        self.width = controller.sim.block(self.hold.block).box.width
        self._trials, self._afresh = 0, False

    def plan(
        self, dues: Sequence[int], afresh: bool = False, in_time: Callable[[Toss], bool] | None = None
    ) -> Search[Toss | None]:
        """Landing at the first of `dues` that it can. Starting `afresh`, it does not begin with the handiest way."""
        self._afresh = afresh
        for due in dues:
            toss = yield from self._plan_for(due)
            if toss and (not (due and in_time) or in_time(toss)):
                return toss
        return None

    @abstractmethod
    def _target(self, due: int) -> Vector: ...

    @abstractmethod
    def _aimed(
        self, model: PlanningModel, stance: Array, lofts: tuple[float, ...], due: int
    ) -> Search[Swing | None]: ...

    def _plan_for(self, due: int) -> Search[Toss | None]:
        if self._is_hopeless(self._target(due)):
            return None
        model, self._trials = self.planner.model(self.controller, due, self.hold), 0
        stances = self._stances(model, self._target(due))
        if self._afresh:
            stances = iter(sorted(stances, key=lambda _: self.planner.rng.random()))
        while self._trials <= _MOST_TRIALS and (stance := (yield from next_of(stances))) is not None:
            if not (swing := (yield from self._best_from(model, stance, due))):
                continue
            end = stance if not self.thrower.travels or model.join(stance, swing.path[0], TOUCH) else swing.path[0]
            if (end == self.controller.arm.q).all():
                return Toss(Route([end]), swing, due)
            if route := (yield from self.planner.route(model, end)):
                return Toss(route, swing, due)
            self._trials += _MOST_TRIALS // 3  # a search that fails is slow, and the block may be boxed in
        return None

    def _is_hopeless(self, target: Vector) -> bool:
        """Whether a point is out of range even of every joint swinging the whole arm at full speed."""
        rig, stage, hub = self.controller.rig, self.controller.sim.stage, self.controller.rig.base[1]
        speed = stage.throw_share * rig.arm.reach * len(rig.start) * rig.servo_speed
        return length(flat(sub(target, hub))) > speed * speed / stage.material.gravity + 2.0 * rig.arm.reach + hub[2]

    def _best_from(self, model: PlanningModel, stance: Array, due: int) -> Search[Swing | None]:
        for lofts in self.thrower.lofts:
            if swing := (yield from self._aimed(model, stance, lofts, due)):
                return swing
        return None

    def _stances(self, model: PlanningModel, target: Vector) -> Candidates[Array]:
        controller, rig, size = self.controller, self.controller.rig, model.block_size
        now, (axes, at) = controller.arm.q, controller.arm.grip
        if model.is_free(now, _STANCE_ROOM):
            yield now
        points = [add_scaled(at, UP, lift * size) for lift in _LIFTS]
        for side, height, radius in product(_SIDES[: 1 if rig.plane else None], _HEIGHTS, _RADII):
            spoke = rotate(about_z(side), controller.outward(target))
            points.append(add_scaled(add_scaled(flat(rig.base[1]), spoke, radius * rig.arm.reach), UP, height * size))
        if not self.thrower.travels:
            points += [add_scaled(at, unit(flat(sub(target, at))), step * size) for step in _STEPS]
            points.sort(key=lambda point: length(sub(point, at)))
        for point in points:
            goal = axes if dot(axes[2], DOWN) > _HANGING else rig.hanging, point
            q = next(attempts(model, now, goal, twist=False))
            yield model.effort()
            if is_at(model, q, goal, _STANCE_SLACK, twist=False) and model.is_free(q, _STANCE_ROOM):
                yield q
        guesses = (random_pose(model, self.planner.rng) for _ in range(_RANDOM_STANCES if rig.plane else 0))
        yield from (q for q in guesses if model.is_free(q, _STANCE_ROOM))


class PointThrow(ThrowPlanner):
    """The block first lands on a point of a surface, which may move."""

    def __init__(
        self,
        planner: TaskPlanner,
        controller: ArmController,
        aim_at: Callable[[int], Vector],
        thrower: Thrower = BY_PROGRAM,
    ) -> None:
        super().__init__(planner, controller, thrower)
        self._aim_at = aim_at
        self.in_range = False  # whether any swing was fast enough, though it may have met something

    def _target(self, due: int) -> Vector:
        return self._aim_at(due)

    def _aimed(self, model: PlanningModel, stance: Array, lofts: tuple[float, ...], due: int) -> Search[Swing | None]:
        self._trials += 1
        return SwingPlanner(self.controller, lofts, stance, model.bodies, self.thrower.travels).plan(self._aim_at(due))

    def _best_from(self, model: PlanningModel, stance: Array, due: int) -> Search[Swing | None]:
        best, least = None, _NEAR_MISS * self.width
        for lofts in self.thrower.lofts:
            swing = yield from self._aimed(model, stance, lofts, due)
            if swing and swing.clear:
                return swing
            if not swing and lofts is self.thrower.lofts[0]:
                self._trials += (
                    self.thrower.travels * _MOST_TRIALS // 3
                )  # from any stance, it tries much the same places
                break
            if swing and (short := length(flat(sub(swing.flight.points[-1], swing.aim)))) < least:
                best, least = swing, short
            self.in_range = True
        return best


class ZoneThrow(ThrowPlanner):
    """The block comes to rest in a zone, and counts for its goal if it has one."""

    def __init__(
        self,
        planner: TaskPlanner,
        controller: ArmController,
        thrower: Thrower,
        zone: Zone,
        referee: Referee,
        goal: Goal | None = None,
    ) -> None:
        super().__init__(planner, controller, thrower)
        self.zone, self.referee, self.goal = zone, referee, goal

    def accepts(self, swing: Swing, due: int) -> bool:
        """Whether a swing gets to its aim or to the zone, and lets go far enough away."""
        zone, (points, flying) = self.zone, swing.flight
        line = _OVER_THE_LINE * self.goal.throwing_line(self.width) if self.goal else 0.0
        far = outside(zone, zone.pose_at(seconds(due) - flying), points[0]) >= line
        return far and (swing.clear or bool(zone.shuttle) or zone.hoop or not outside(zone, zone.pose, points[-1]))

    def _target(self, due: int) -> Vector:
        return self.zone.pose_at(seconds(due))[1]

    def _aimed(self, model: PlanningModel, stance: Array, lofts: tuple[float, ...], due: int) -> Search[Swing | None]:
        """Simulate the throw, see where the block stops, and correct the aim."""
        pose, block = self.zone.pose_at(seconds(due)), self.hold.block
        there, obstacles = list(self._inside(model.bodies, pose)), copied(model.bodies)
        obstacles["kind"][there] = ABSENT  # landing on them is no miss
        aim, swings = (
            self._gap(model, pose, there),
            SwingPlanner(self.controller, lofts, stance, obstacles, self.thrower.travels),
        )
        for _ in range(_CORRECTIONS):
            self._trials += 1
            swing = yield from swings.plan(aim, most_strain=1.0 if self._afresh else self.thrower.strain)
            if not swing or not self.accepts(swing, due):
                return None
            after = yield from self._outcome(model, swing)
            rest, gained = pose_of_body(after[block]), len(list(self._inside(after, pose))) > len(there)
            arrived = block in self._inside(after, pose, _WELL_INSIDE) and (gained or self.zone.passed_through)
            if arrived and self._counts(rest, swing, due) and self._is_harmless(model.bodies, after):
                return swing
            most = (_BIN_CORRECTION if self.zone.wall else _CORRECTION) * self.width
            aim = sub(aim, capped(flat(sub(rest[1], pose[1])), most))
        return None

    def _counts(self, rest: Pose, swing: Swing, due: int) -> bool:
        """The referee judges the present, so a moving zone's block is put where the zone is now."""
        now, shuttle = self.controller.sim.tick, self.zone.shuttle
        let_go = add(swing.flight.points[0], shuttled(shuttle, due - ticks(swing.flight.seconds), now))
        pose = rest[0], add(rest[1], shuttled(shuttle, due, now))
        return not self.goal or self.referee.would_count(self.goal, self.hold.block, pose, let_go)

    def _gap(self, model: PlanningModel, pose: Pose, there: list[int]) -> Vector:
        """The middle of the zone if it is empty, and else the place with most room."""
        x, y = (max(0.0, half - self.thrower.from_wall * self.width) for half in self.zone.half)
        rows = (0.0,) if model.rig.plane else (0.0, 1.0, -1.0)
        aims = [apply(pose, (i * x, j * y, 0.0)) for i, j in product((0.0, 1.0, -1.0), rows)]
        others = [load(model.bodies["position"][block]) for block in there]
        aim = max(aims, key=lambda aim: min([_ELBOW_ROOM * self.width, *(length(flat(sub(aim, at))) for at in others)]))
        return lerp(aim, aims[int(self.planner.rng.random() * len(aims))], 0.5) if self._afresh else aim

    def _inside(self, bodies: Array, pose: Pose, inset: float = 0.0) -> Iterator[int]:
        x, y = (max(side / 2, side - inset * self.width) for side in self.zone.half)
        inner = Zone(self.zone.name, pose, (x, y), self.zone.wall, None)
        for block, (x, y, z) in enumerate(bodies["position"][: len(self.controller.sim.blocks)].tolist()):
            if bodies["kind"][block] == LOOSE and z > pose[1][2] and not outside(inner, pose, (x, y, z)):
                yield block

    def _outcome(self, model: PlanningModel, swing: Swing) -> Search[Array]:
        """The bodies once the throw is over, or as the block comes down to a hoop or a chute."""
        before, grip, seat = model.grip(swing.path[-2]), model.grip(swing.path[-1]), self.hold.seated
        motion = release_motion(before, grip, seat[1], self.controller.sim.stage.throw_share)
        states = self.planner.predictor.rollout(model.bodies, self.hold.block, compose(grip, seat), motion)
        rolling = _BALL_SECONDS if self.controller.sim.block(self.hold.block).ball else _ROLL_SECONDS
        opening = self.zone.pose[1][2] + self.width if self.zone.passed_through and self.goal else -inf
        for bodies in islice(states, ticks(swing.flight.seconds + rolling)):
            body = bodies[self.hold.block]
            if body["position"][2] < opening and body["velocity"][2] < 0.0:
                return bodies
            yield 1 + len(model.blocks) // _BLOCKS_AN_EFFORT
        return next(states)

    def _is_harmless(self, before: Array, after: Array) -> bool:
        """Whether a throw leaves every fragile block alone, and none where the rules forbid."""
        sim = self.controller.sim
        shifts = np.abs(after["position"] - before["position"])[: len(sim.blocks)].max(axis=1)
        moved = np.flatnonzero(shifts > _DISTURBED * sim.size).tolist()
        return all(not sim.block(b).fragile and self.referee.may_land(load(after["position"][b])) for b in moved)


class KnockThrow(ZoneThrow):
    """The block knocks others into a zone, or over, or out of it."""

    def __init__(
        self,
        planner: TaskPlanner,
        controller: ArmController,
        thrower: Thrower,
        zone: Zone,
        referee: Referee,
        goal: Goal,
        targets: list[int],
    ) -> None:
        super().__init__(planner, controller, thrower, zone, referee)
        self.knocks, self.targets = goal, targets

    def accepts(self, swing: Swing, due: int) -> bool:
        return True

    def _aimed(self, model: PlanningModel, stance: Array, lofts: tuple[float, ...], due: int) -> Search[Swing | None]:
        """Of the throws at each of the lowest targets, the one that does most."""
        controller, best, most = self.controller, None, 0
        swings = SwingPlanner(controller, lofts, stance, None, self.thrower.travels)
        feet = sorted(map(controller.sim.position, self.targets), key=lambda at: at[2])[:_CORRECTIONS]
        for foot, beyond in product(feet, _BEYOND):
            self._trials += 1
            aim = surface_under(controller, add_scaled(foot, controller.outward(foot), beyond * self.width))
            if swing := (yield from swings.plan(aim)):
                after = yield from self._outcome(model, swing)
                count = self._knocked(after, due) * self._is_harmless(model.bodies, after)
                best, most = (swing, count) if count > most else (best, most)
        return best

    def _knocked(self, after: Array, due: int) -> int:
        sim, inside = self.controller.sim, set(self._inside(after, self.zone.pose_at(seconds(due))))
        if not self.knocks.targets:
            return len(inside.intersection(self.targets))
        if self.referee.destination(self.knocks).away:
            return len(set(self.targets) - inside)
        fallen = (after["position"][block][2] < sim.position(block)[2] - sim.size / 2 for block in self.targets)
        return sum(
            bool(fell or has_toppled(after[b], sim.data.slots[b])) for b, fell in zip(self.targets, fallen, strict=True)
        )
