"""Whoever carries a plan out: the autopilot's own hand, or a modelled player at the keys."""

from abc import ABC, abstractmethod

from ..control.actions import Input
from ..control.command_source import CommandSource
from ..planning.controller import ArmController
from ..planning.scripts import Attempt, Script
from ..sim.stage import Shuttle
from .routes import Route
from .throws import Range, Toss


class Operator(ABC):
    """Each script yields once a tick, having set either the arm's command or `input`."""

    room: float  # blocks: how far from things it wants its routes to keep
    delay: float  # seconds that it needs in hand to meet a moving block
    lofts: list[tuple[float, ...]]  # the choices of arc that it has

    def __init__(self, command_source: CommandSource) -> None:
        self.command_source, self.sim, self.input = command_source, command_source.sim, Input()

    @property
    def controller(self) -> ArmController:
        return self.command_source.controller

    def wait_until(self, tick: int) -> Script:
        while self.sim.tick < tick:
            yield

    @abstractmethod
    def use(self, arm: int) -> Script: ...

    @abstractmethod
    def travel(self, route: Route) -> Attempt: ...

    @abstractmethod
    def take(self, route: Route, block: int, due: int) -> Script:
        """Grab a block, which if it is moving will be at the end of the route at tick `due`."""

    @abstractmethod
    def put(self, route: Route, shuttle: Shuttle | None, due: int) -> Script:
        """Let go at the end of the route, when the shuttle is where it is at tick `due`."""

    @abstractmethod
    def throw(self, toss: Toss, target: Range) -> Script: ...

    @abstractmethod
    def let_go(self) -> Script: ...
