"""The autopilot's own hand: it follows a route exactly, no faster than the keys could move the arm."""

from bisect import bisect
from itertools import islice, pairwise

import numpy as np

from ..errors import Refusal
from ..maths.vector import Array, length, sub
from ..planning import assists
from ..planning.controller import Script
from ..planning.throw import LOFTS, throw, wind_up
from ..sim.clock import TICK, ticks
from ..sim.gripper import STROKE_TICKS
from ..sim.reach import grip_at
from ..sim.stage import Shuttle
from .operator import Attempt, Operator
from .outlook import Outlook, next_time
from .routes import Route
from .throws import Range, Toss

_EASE = 0.12  # seconds to speed up or slow down
_BACK_OFF, _LONGEST_CHASE = ticks(0.25), ticks(4)
_LAG = 0.01  # radians behind its command at which the arm is being held up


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
            yield from self.wait_until(due - ticks(self._times(route.path[route.hover :])[-1]))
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
            lead = ticks(self._times(path)[-1] + _EASE)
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

    def _times(self, path: list[Array]) -> list[float]:
        """The seconds to each pose at full speed."""
        controller, model = self.controller, self.controller.rig.arm
        fastest = np.minimum(
            1.5 * controller.joint_speed * model.scales, 0.85 * controller.arm.speed_share * model.speeds
        )
        times = [0.0]
        for (q, here), (onward, there) in pairwise((q, grip_at(controller.arm, q)[1]) for q in path):
            times.append(
                times[-1] + max(length(sub(there, here)) / controller.speed, (np.abs(onward - q) / fastest).max())
            )
        return times

    def _lags(self, wanted: Array) -> bool:
        """Near full stretch a graze holds the joints well back, though the grip is as good as there."""
        controller = self.controller
        lag = controller.rig.arm.apart(controller.arm.q, wanted)
        if lag <= _LAG:
            return False
        return (
            lag > 15 * _LAG
            or length(sub(controller.at, grip_at(controller.arm, wanted)[1])) > 0.06 * controller.block_size
        )

    def _follow(self, path: list[Array]) -> Attempt:
        """False if something held the arm up for longer than a moving obstacle would."""
        controller, times = self.controller, self._times(path)
        patience = ticks(3.0 if Outlook(self.sim).restless else 0.4)
        clock, leg, held_up, wanted = 0.0, 0, 0, controller.arm.q
        while held_up < patience:
            if self._lags(wanted):
                held_up += 1
            elif clock >= times[-1]:
                break
            else:
                clock += TICK * min(1.0, 0.3 + min(clock, times[-1] - clock) / _EASE)
                while leg < len(path) - 2 and times[leg + 1] <= clock:
                    leg += 1
                share = min(1.0, (clock - times[leg]) / max(times[leg + 1] - times[leg], 1e-9))
                wanted = path[leg] + (path[leg + 1] - path[leg]) * share
                controller.set_joints(wanted)
            yield
        there = (
            held_up < patience
            or length(sub(controller.at, grip_at(controller.arm, path[-1])[1])) < 0.2 * controller.block_size
        )
        for _ in range(0 if there else _BACK_OFF):  # so that the next route does not begin against the obstacle
            controller.chase_joints(path[bisect(times, max(0.0, clock - 0.3)) - 1])
            yield
        controller.stop()
        controller.orient(controller.arm.grip[0])
        return there
