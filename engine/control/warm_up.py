"""Compiles the kernels of the simulation and the controls, by playing a moment of a small level."""

from ..arms.arm_file import read_arm
from ..play.level import build_level
from ..play.level_file import ArmTable, BlockTable, LevelFile, LevelSource
from ..play.run import Run
from .actions import Action, Input
from .command_source import CommandSource


def warm_up() -> None:
    file = LevelFile(format=1, name="Warm-up", arm=[ArmTable("learm")], block=[BlockTable("red", (120, 0, 25))])
    run = Run(build_level(LevelSource(file, (read_arm("learm"),))))
    command_source = CommandSource(run.sim)
    for held in [Action.LEFT] + [Action.GRIP] * 50:
        run.step(command_source.command(Input(held)))
        command_source.guides()
