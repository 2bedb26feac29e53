"""Compiles the kernels of the simulation and the controls, by playing a moment of a small level."""

from ..arms.arm_file import read_arm
from ..control.actions import Action, Input
from ..control.driver import Driver
from .level import build_level
from .level_file import ArmTable, BlockTable, LevelFile, LevelSource
from .run import Run


def warm_up() -> None:
    file = LevelFile(format=1, name="Warm-up", arm=[ArmTable("learm")], block=[BlockTable("red", (120, 0, 25))])
    run = Run(build_level(LevelSource(file, (read_arm("learm"),))))
    driver = Driver(run.sim)
    for held in [Action.LEFT] + [Action.GRIP] * 50:
        run.step(driver.command(Input(held)))
        driver.guides()
