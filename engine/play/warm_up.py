"""Compiles the tick and the referee. It runs neither, so it need not wait for the simulation or the physics."""

from ..arms.arm_file import read_arm
from ..jit import specialised
from ..sim.command import new_command
from ..sim.data import new_data
from ..sim.hull import new_hull
from ..sim.model import new_model
from .judging import give_verdicts
from .level import build_level
from .level_file import ArmTable, LevelFile, LevelSource
from .prospects import assess
from .rulebook import new_rules, new_tally
from .tick import RunData, RunModel, tick
from .watching import watch


def warm_up() -> None:
    level = build_level(LevelSource(LevelFile(format=1, name="Warm-up", arm=[ArmTable("learm")]), (read_arm("learm"),)))
    hulls = [new_hull(rig) for rig in level.stage.rigs]
    model = new_model(level.stage, hulls)
    data, rules = new_data(level.stage, model, hulls), new_rules(level, model)
    tally = new_tally(level, rules, data.world.bodies[:0])
    specialised(give_verdicts, rules, tally, data.world.bodies, data.world.pairs, data.shuttles, data.slots)
    specialised(watch, rules, tally, data, model.arms)
    specialised(assess, rules, tally, data)
    specialised(tick, RunModel(model, rules), RunData(data, tally), new_command(level.stage.rigs))
