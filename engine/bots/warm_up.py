"""Plays a moment of a small level, which readies every kernel of the simulation and the controls."""

from ..arms.arm_file import read_arm
from ..control.actions import Action, Input
from ..control.command_source import CommandSource
from ..play.level import build_level
from ..play.level_file import LevelFile, LevelSource
from ..play.level_tables import ArmTable, BlockTable
from ..play.run import Run


def warm_up() -> None:
    file = LevelFile(format=1, name="Warm-up", arm=[ArmTable("learm")], block=[BlockTable("red", (120, 0, 25))])
    run = Run(build_level(LevelSource(file, (read_arm("learm"),))))
    command_source = CommandSource(run.sim)
    for held in [Action.LEFT] + [Action.GRIP] * 50:
        run.step(command_source.command(Input(held)))
        command_source.guides()
