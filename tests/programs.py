"""Levels played by macros that a test writes."""

import numpy as np
from staging import level_of

from engine.macros.library import find_macro
from engine.macros.macro_file import as_macro, read_macro
from engine.macros.program import ProgramRun


def macro_of(*steps):
    return as_macro({"format": 1, "name": "Test", "steps": list(steps)})


def do(kind, **fields):
    return {"do": kind, **fields}


def move(x, y, z, **fields):
    return do("move", to=[float(x), float(y), float(z)], **fields)


def loop(count, *steps):
    return [do("loop_start", count=count), *steps, do("loop_end")]


class Played:
    """A finished program run, in mm and degrees. `steps` may be a gesture's id."""

    def __init__(self, steps, text="", model="learm"):
        level = level_of(text, model)
        gesture = isinstance(steps, str)
        macro = read_macro(find_macro(steps, level.source.arms[0])) if gesture else macro_of(*steps)
        program = ProgramRun(level, macro)
        self.run, self.arm = program.run, program.run.sim.arms[0]
        self.events, tips, joints = [], [self.arm.grip[1]], [self.arm.q]
        for _ in program.ticks():
            self.events += self.run.snapshot.events
            if program.command_source.script:
                tips.append(self.arm.grip[1])
                joints.append(self.arm.q)
        self.refusal, self.size = program.refusal, 1000 * self.arm.rig.block_size
        self.tips, self.joints = 1000 * np.array(tips), np.array(joints) / self.arm.rig.arm.units
        self.seconds = (len(tips) - 1) / 120
        self.blocks = 1000 * self.run.snapshot.positions
