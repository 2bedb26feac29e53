"""The autopilot: it follows a route exactly, no faster than the keys could move the arm."""

from collections import deque

from ..errors import Refusal
from ..planning import skills
from ..planning.following import head_for
from ..planning.predictor import ANY_TIME, next_time
from ..planning.routes import Route
from ..planning.scripts import Attempt, Script, wait
from ..planning.task_planner import Trip
from ..planning.throws import BY_PROGRAM, Toss
from ..planning.trajectories import Trajectory, cruise
from ..planning.zone_throws import ZoneThrow
from ..sim.clock import ticks
from ..sim.gripper import STROKE_TICKS
from ..sim.stage import Shuttle
from .operator import Operator

_BACK_OFF = ticks(0.3)  # of its motion, undone after it has been blocked
_MOVING = 1e-3  # radians a tick


class Autopilot(Operator):
    room, delay, thrower = 0.15, 0.2, BY_PROGRAM

    def use(self, arm: int) -> Script:
        self.command_source.active = arm
        yield from ()

    def travel(self, route: Route) -> Attempt:
        return self._attempt(skills.travel(self.controller, self._legs(Trip(route))))

    def take(self, trip: Trip, block: int) -> Script:
        yield from self._attempt(skills.fetch(self.controller, self._legs(trip), block, trip.due))

    def put(self, trip: Trip, shuttle: Shuttle | None) -> Script:
        legs = self._legs(trip)
        due = next_time(shuttle, trip.due, self.sim.tick + sum(map(len, legs)))
        yield from self._attempt(skills.deliver(self.controller, legs, due))

    def throw(self, toss: Toss, throws: ZoneThrow) -> Script:
        controller, swing = self.controller, toss.swing
        if (yield from self.travel(toss.route)):
            soonest = self.sim.tick + skills.wind_up_ticks(controller, controller.arm.q, swing) + swing.ticks
            yield from self._attempt(skills.throw(controller, swing, next_time(throws.zone.shuttle, toss.due, soonest)))
            yield from wait(STROKE_TICKS)

    def let_go(self) -> Script:
        yield from skills.set_down(self.controller)
        yield from wait(STROKE_TICKS)

    def _legs(self, trip: Trip) -> list[Trajectory]:
        """It stops on the way only to wait for something that moves."""
        path, hover = trip.route.path, trip.route.hover
        legs = [path] if trip.due == ANY_TIME else [path[: hover + 1], path[hover:]]
        return [cruise(self.controller, leg) for leg in legs]

    def _attempt(self, skill: Script) -> Attempt:
        """After a failure it backs off, so that the next route does not begin against an obstacle."""
        controller, trail = self.controller, deque([self.controller.arm.q], _BACK_OFF)
        try:
            for _ in skill:
                yield
                if controller.rig.arm.apart(trail[-1], controller.arm.q) > _MOVING:
                    trail.append(controller.arm.q)
        except Refusal:
            for q in reversed(trail):
                yield from head_for(controller, q)
            return False
        return True
