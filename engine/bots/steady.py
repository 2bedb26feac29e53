"""The autopilot's own hand: it follows a route exactly, no faster than the keys could move the arm."""

from collections import deque
from itertools import islice

from ..errors import Refusal
from ..maths.vector import Array
from ..planning import assists
from ..planning.following import follow, head_for
from ..planning.scripts import Attempt, Script
from ..planning.throw import LOFTS, throw, wind_up
from ..planning.trajectories import cruise
from ..sim.clock import ticks
from ..sim.gripper import STROKE_TICKS
from ..sim.stage import Shuttle
from .operator import Operator
from .outlook import next_time
from .routes import Route
from .throws import Range, Toss

_BACK_OFF, _LONGEST_CHASE = ticks(0.25), ticks(4)
_MOVING = 1e-3  # radians a tick
_NEAR_ENOUGH = 0.2  # blocks


class SteadyHand(Operator):
    room, delay = 0.15, 0.2
    lofts = [LOFTS, (0.55, 0.9), (0.15, 0.04)]

    def use(self, arm: int) -> Script:
        self.command_source.active = arm
        yield from ()

    def travel(self, route: Route) -> Attempt:
        return self._follow(route.path)

    def take(self, route: Route, block: int, due: int) -> Script:
        if not (yield from self._follow(route.path[: route.hover + 1] if due else route.path)):
            return
        if due:
            yield from self.wait_until(due - len(cruise(self.controller, route.path[route.hover :])))
            yield from islice(assists.grab(self.controller, block), _LONGEST_CHASE)
        self.controller.set_grip(True)
        yield from self.wait_until(self.sim.tick + STROKE_TICKS + 1)
        self.controller.stop()
        self.controller.set_grip(bool(self.controller.arm.hold))

    def put(self, route: Route, shuttle: Shuttle | None, due: int) -> Script:
        path = route.path
        if shuttle:
            if not (yield from self._follow(path[: route.hover + 1])):
                return
            path = path[route.hover :]
            lead = len(cruise(self.controller, path))
            yield from self.wait_until(next_time(shuttle, due - lead, self.sim.tick))
        if (yield from self._follow(path)):
            yield from self.let_go()

    def throw(self, toss: Toss, target: Range) -> Script:
        if not (yield from self._follow(toss.route.path)):
            return
        swing = toss.swing
        if shuttle := target.zone.shuttle:
            ready = self.sim.tick + ticks(0.6)
            start = next_time(shuttle, toss.due - ticks(swing.flight.seconds) - len(swing.path), ready)
            while self.sim.tick < start:
                wind_up(self.controller, swing)
                yield
        try:
            yield from throw(self.controller, swing)
        except Refusal:
            return
        yield from self.wait_until(self.sim.tick + STROKE_TICKS)

    def let_go(self) -> Script:
        self.controller.stop()
        yield  # a tick at rest, so that the block is let go with no speed
        self.controller.set_grip(False)
        yield from self.wait_until(self.sim.tick + STROKE_TICKS)

    def _follow(self, path: list[Array]) -> Attempt:
        """False if something held the arm up."""
        controller, trail = self.controller, deque([self.controller.arm.q], _BACK_OFF)
        try:
            for _ in follow(controller, cruise(controller, path), within=_NEAR_ENOUGH):
                yield
                if controller.rig.arm.apart(trail[-1], controller.arm.q) > _MOVING:
                    trail.append(controller.arm.q)
        except Refusal:  # back off, so that the next route does not begin against the obstacle
            yield from head_for(controller, trail[0])
            return False
        finally:
            controller.orient(controller.arm.grip[0])
        return True
