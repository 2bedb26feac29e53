"""Drives an arm by raw Commands."""

import numpy as np
from staging import level_of

from engine.maths.rotation import turned
from engine.play.run import Run
from engine.sim.command import GRIP, new_command, set_targets
from engine.sim.reach import slide


class Commander:
    """Sends joint targets straight to the simulation, as a stranger's replay may."""

    def __init__(self, text, model="learm"):
        self.run = Run(level_of(text, model))
        self.command, self.arm = new_command(self.run.level.stage.rigs), self.run.sim.arms[0]
        self.fastest = 0.0  # of any loose block, m/s

    def wait(self, ticks):
        for _ in range(ticks):
            self.run.step(self.command)
            self.fastest = max([self.fastest, *np.linalg.norm(self.run.sim.blocks["velocity"], axis=1)])

    def move(self, *millimetres, ticks=40, turn=(0, 0, 0)):
        """`turn` is a rotation vector in degrees, from hanging straight down."""
        axes = turned(self.arm.rig.hanging, tuple(np.radians(turn).tolist()))
        start, goal = self.arm.q, (axes, tuple(value / 1000 for value in millimetres))
        end = slide(self.arm, start, goal, self.arm.tilt_weight, 0.05)
        for tick in range(1, ticks + 1):
            set_targets(self.command[0], self.arm.rig, start + (end - start) * tick / ticks)
            self.wait(1)
        self.wait(20)

    def grip(self, closure):
        self.command[0, GRIP] = closure
        self.wait(20)

    def block(self, index=0):
        return 1000 * np.array(self.run.sim.position(index))
