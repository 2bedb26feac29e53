"""Whoever carries a plan out: the autopilot, or a modelled player at the keys."""

from abc import ABC, abstractmethod

from ..control.actions import Input
from ..control.command_source import CommandSource
from ..maths.vector import length, sub
from ..planning.controller import ArmController
from ..planning.routes import Route
from ..planning.scripts import Attempt, Script, wait
from ..planning.task_planner import Trip
from ..planning.throws import Thrower, Toss
from ..planning.zone_throws import ZoneThrow
from ..sim.clock import seconds
from ..sim.reach import grip_at
from ..sim.stage import Shuttle

_UP_AND_DOWN = 2.0  # blocks that a route adds to the straight way
_SLACK = 1.3  # of the time that the way would take at full speed


class Operator(ABC):
    """Each script yields once a tick, having set either the arm's command or `input`."""

    room: float  # blocks: how far from things it wants its routes to keep
    delay: float  # seconds that it needs in hand to meet a moving block
    thrower: Thrower

    def __init__(self, command_source: CommandSource) -> None:
        self.command_source, self.sim, self.input = command_source, command_source.sim, Input()

    @property
    def controller(self) -> ArmController:
        return self.command_source.controller

    def in_time(self, controller: ArmController, trip: Trip) -> bool:
        way = length(sub(grip_at(controller.arm, trip.route.path[-1])[1], controller.at))
        way += _UP_AND_DOWN * controller.block_size
        return _SLACK * way / controller.speed + self.delay < seconds(trip.due - self.sim.tick)

    def wait_until(self, tick: int) -> Script:
        return wait(tick - self.sim.tick)

    @abstractmethod
    def use(self, arm: int) -> Script: ...

    @abstractmethod
    def travel(self, route: Route) -> Attempt: ...

    @abstractmethod
    def take(self, trip: Trip, block: int) -> Script: ...

    @abstractmethod
    def put(self, trip: Trip, shuttle: Shuttle | None) -> Script:
        """Let go at the end of the trip, when the shuttle is where it is when the trip is due."""

    @abstractmethod
    def throw(self, toss: Toss, throws: ZoneThrow) -> Script: ...

    @abstractmethod
    def let_go(self) -> Script: ...
