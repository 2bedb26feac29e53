"""Levels played by macros that a test writes."""

from collections import Counter
from itertools import chain

import numpy as np
from staging import level_of

from engine.macros.library import find_macro
from engine.macros.macro_file import as_macro, read_macro
from engine.macros.program import ProgramRun
from engine.macros.step_kinds import Timed, condition_of
from engine.macros.text import fields_of
from engine.play.level import build_level


def macro_of(*steps):
    return as_macro({"format": 1, "name": "Test", "steps": list(steps)})


def do(kind, **fields):
    return {"do": kind, **fields}


def move(x, y, z, **fields):
    return do("move", to=[float(x), float(y), float(z)], **fields)


def loop(count, *steps):
    return [do("loop_start", count=count), *steps, do("loop_end")]


def by_heart(entry):
    """What a puzzle's quickest program does in its first case, with every question taken out."""
    program = ProgramRun(build_level(entry.source), macro := read_macro(entry.program()))
    counters = [Counter()]
    for _ in program.ticks():
        counters.append(program.sequencer.senses.counters.copy())
    visits, arms = program.sequencer.visits, {}
    for place, (tick, arm, address) in enumerate(visits):
        if isinstance(step := macro.steps[address], Timed):
            end = next((later.tick for later in visits[place + 1 :] if later.arm == arm), program.run.tick)
            fields = do("wait", seconds=(end - tick) / 120) if condition_of(step) else fields_of(step)
            now = counters[min(tick + 1, len(counters) - 1)]
            sets = [do("count", counter=name, to=now[name]) for name in fields.get("per", ())]
            arms.setdefault(arm if any(step.do == "track" for step in macro.steps) else 0, []).extend([*sets, fields])
    tracks = [[do("track", arm=arm + 1), *steps, do("end")] for arm, steps in arms.items()]
    return macro_of(*(arms[0] if len(arms) == 1 else chain(*tracks)))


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
