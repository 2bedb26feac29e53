"""Throws that are judged by simulating them: to come to rest in a zone, or to knock other blocks."""

from collections.abc import Iterator
from itertools import islice, product
from math import inf

import numpy as np

from ..maths.pose import Pose, apply, compose
from ..maths.vector import Array, Vector, add, add_scaled, capped, flat, length, lerp, load, sub, unit
from ..physics.bodies import ABSENT, LOOSE, copied, pose_of_body
from ..play.goal import Goal
from ..play.referee import Referee
from ..play.rest import has_toppled
from ..play.zone import Zone, outside
from ..sim.clock import seconds, ticks
from ..sim.gripper import release_motion
from .collision import PlanningModel
from .controller import ArmController
from .predictor import ANY_TIME, shuttled
from .scripts import Search
from .spots import surface_under
from .swings import Swing, SwingPlanner
from .task_planner import TaskPlanner
from .throws import Thrower, ThrowPlanner

# In widths of the block:
_ELBOW_ROOM = 1.5  # from the blocks that are there: more is no better
_PAST_THE_MIDDLE = 0.35  # of an empty bin: that clears the near rim, and leaves room for the next block
_ON_THE_FLOOR = 0.9  # a block whose centre is lower than this has not landed on another
_WELL_INSIDE = 0.15  # where it must come to rest, since the real throw will differ a little
_CORRECTION, _BIN_CORRECTION = 4.0, 0.3  # the most that the aim moves for a miss. Off a wall, a miss says little
_BEYOND = (0.0, 1.0, 2.5)  # a target's foot: aiming past it strikes it higher up

_OVER_THE_LINE = 1.02  # of the distance from which a toss counts
_ROLL_SECONDS, _BALL_SECONDS = 1.2, 6.0  # that a block is watched for after it lands, and a ball
_DISTURBED = 0.05  # blocks that a fragile one may be moved
_CORRECTIONS, _MOST_GAPS = 3, 5
_BLOCKS_AN_EFFORT = 8  # in a simulated tick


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
        aim, travels = self._gap(model, pose, there), self.thrower.travels
        if self.zone.wall and not (travels or self.zone.shuttle or self._afresh):
            return (yield from self._by_eye(model, stance, pose, there))
        swings = SwingPlanner(self.controller, lofts, stance, obstacles, travels)
        for _ in range(_CORRECTIONS):
            self._trials += 1
            swing = yield from swings.plan(aim, most_strain=1.0 if self._afresh else self.thrower.strain)
            if not swing or not self.accepts(swing, due):
                return None
            after = yield from self._outcome(model, swing)
            if self._succeeds(model, swing, after, there, due):
                return swing
            most = (_BIN_CORRECTION if self.zone.wall else _CORRECTION) * self.width
            aim = sub(aim, capped(flat(sub(load(after["position"][block]), pose[1])), most))
        return None

    def drops_in(self, swing: Swing) -> bool:
        """Whether the arc is seen to end down inside a bin, and not on its rim or on top of what is there."""
        zone, end = self.zone, swing.flight.points[-1]
        depth = max(zone.wall, _ON_THE_FLOOR * self.width)
        return not outside(zone, zone.pose, end) and end[2] - zone.pose[1][2] < depth

    def _by_eye(self, model: PlanningModel, stance: Array, pose: Pose, there: list[int]) -> Search[Swing | None]:
        """As a player aims into a bin: at the place with most room whose arc drops in."""
        swings = SwingPlanner(self.controller, start=stance, travels=False)
        beyond = add_scaled(pose[1], unit(flat(sub(pose[1], swings.here))), _PAST_THE_MIDDLE * self.width)
        for aim in self._gaps(model, pose, there)[:_MOST_GAPS] if there else [beyond]:
            self._trials += 1
            swing = yield from swings.plan(surface_under(self.controller, aim), most_strain=self.thrower.strain)
            if not swing:
                break
            if self.accepts(swing, ANY_TIME) and self.drops_in(swing):
                after = yield from self._outcome(model, swing)
                if self._succeeds(model, swing, after, there, ANY_TIME):
                    return swing
        return None

    def _succeeds(self, model: PlanningModel, swing: Swing, after: Array, there: list[int], due: int) -> bool:
        pose, block = self.zone.pose_at(seconds(due)), self.hold.block
        gained = len(list(self._inside(after, pose))) > len(there)
        arrived = block in self._inside(after, pose, _WELL_INSIDE) and (gained or self.zone.passed_through)
        return (
            arrived and self._counts(pose_of_body(after[block]), swing, due) and self._is_harmless(model.bodies, after)
        )

    def _counts(self, rest: Pose, swing: Swing, due: int) -> bool:
        """The referee judges the present, so a moving zone's block is put where the zone is now."""
        now, shuttle = self.controller.sim.tick, self.zone.shuttle
        let_go = add(swing.flight.points[0], shuttled(shuttle, due - ticks(swing.flight.seconds), now))
        pose = rest[0], add(rest[1], shuttled(shuttle, due, now))
        return not self.goal or self.referee.would_count(self.goal, self.hold.block, pose, let_go)

    def _gaps(self, model: PlanningModel, pose: Pose, there: list[int]) -> list[Vector]:
        """Places to aim at: first the middle of the zone if it is empty, and else the one with most room."""
        x, y = (max(0.0, half - self.thrower.from_wall * self.width) for half in self.zone.half)
        rows = (0.0,) if model.rig.plane else (0.0, 1.0, -1.0)
        aims = [apply(pose, (i * x, j * y, 0.0)) for i, j in product((0.0, 1.0, -1.0), rows)]
        others, enough = [load(model.bodies["position"][block]) for block in there], _ELBOW_ROOM * self.width
        return sorted(aims, key=lambda aim: -min([enough, *(length(flat(sub(aim, at))) for at in others)]))

    def _gap(self, model: PlanningModel, pose: Pose, there: list[int]) -> Vector:
        aims = self._gaps(model, pose, there)
        return lerp(aims[0], aims[int(self.planner.rng.random() * len(aims))], 0.5) if self._afresh else aims[0]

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
        tipped = (has_toppled(after[block], self.referee.tally.histories[block]) for block in self.targets)
        return sum(bool(down or over) for down, over in zip(fallen, tipped, strict=True))
