"""A seat in a live run: the arms that it drives, and the person or the bot who drives them."""

from typing import Protocol

from ...control.actions import Input, Mode
from ...control.command_source import CommandSource
from ...sim.command import Command
from ..input import Nav
from ..input.meanings import Bindable


class Driver(Protocol):
    """A person's controls, or a bot."""

    mode: Mode

    @property
    def active(self) -> bool: ...

    def tick(self, yaw: float) -> Input: ...

    def labels(self, *meanings: Bindable | Nav) -> list[str]: ...


class Seat:
    def __init__(self, command_source: CommandSource, driver: Driver) -> None:
        self.command_source, self.driver = command_source, driver
        self.guides = command_source.guides()

    def command(self, yaw: float) -> Command:
        return self.command_source.command(self.driver.tick(yaw))

    def refresh(self) -> None:
        """Once a frame, after its ticks."""
        self.guides, self.driver.mode = self.command_source.guides(), self.command_source.mode
