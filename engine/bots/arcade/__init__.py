"""Playing the games for points. There is no time to plan routes, so the autopilot too plays by the keys."""

from collections.abc import Generator
from random import Random

from ...control.command_source import CommandSource
from ...play.level import Level
from ...play.run import Run
from ...sim.clock import MOST_TICKS
from ..key_presser import Style
from .player import ArcadePlayer
from .two_arms import TwoArmPlayer

__all__ = ["AUTOPILOT", "ArcadePlayer", "playing"]

AUTOPILOT = Style("autopilot", reaction=0.02, thought=0.0, glance=0.02, timing=0.0, eye=0.0, nerve=2.0, fingers=4)


def playing(
    level: Level, style: Style = AUTOPILOT, yaw: float = 0.0, kind: type[ArcadePlayer] | None = None
) -> Generator[None, None, Run]:
    """A game to its end, a tick at a time, with a player for each arm. `yaw` is the camera's."""
    run = Run(level)
    run.programmed, source = style is AUTOPILOT, CommandSource(run.sim, level.file.arc, level.zones)
    seats = [(source.seat([arm]), Random(f"{style.name} {level.file.seed} {arm}")) for arm in source.arms]
    kind = kind or (TwoArmPlayer if len(seats) > 1 else ArcadePlayer)
    players = [kind(run, seat, style, yaw, rng) for seat, rng in seats]
    scripts = [player.play() for player in players]
    while not run.result and run.tick < MOST_TICKS:
        for player, script in zip(players, scripts, strict=True):
            next(script)
            command = player.command_source.command(player.input)
        run.step(command)
        yield
    return run
