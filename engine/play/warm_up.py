"""Compiles the tick and the referee. It runs neither, so it need not wait for the simulation or the physics."""

from ..arms.arm_file import read_arm
from ..jit import specialised
from ..physics import warm_up as physics
from ..sim.command import Command, new_command
from ..sim.data import new_data
from ..sim.hull import new_hull
from ..sim.model import new_model
from ..sim.step import surroundings
from ..sim.toys.rows import new_toys
from ..sim.toys.work import work_toys
from .arcade.rows import new_game, rules_of
from .arcade.rules import play_game
from .judging import give_verdicts
from .level import Level, build_level
from .level_file import LevelFile, LevelSource
from .level_tables import ArmTable
from .prospects import assess
from .rulebook import is_watched, new_rules, new_tally
from .tick import RunData, RunModel, tick
from .watching import watch


def warm_up() -> None:
    specialised(tick, *_blank_run())


def warm_up_referee() -> None:
    (_, rules, _), (data, tally, _), _ = _blank_run()
    specialised(give_verdicts, rules, tally, data.world.bodies, data.world.pairs, data.shuttles, data.slots)


def warm_up_toys() -> None:
    """The kernels that a level calls only if it `needs_toys`."""
    (model, rules, game), (data, tally, state), _ = _blank_run()
    specialised(watch, rules, tally, data, model.arms)
    specialised(assess, rules, tally, data)
    specialised(work_toys, model.toys, data.toys, surroundings(model, data))
    specialised(play_game, game, state, data)
    physics.warm_up_toys()


def needs_toys(level: Level) -> bool:
    """Whether it has a toy, a ball, a hinge or a way to fail, or is a game."""
    stage = level.stage
    if level.file.game:
        return True
    return bool(len(new_toys(stage, 0))) or is_watched(level) or any(b.ball or b.hinge for b in stage.every_block)


def _blank_run() -> tuple[RunModel, RunData, Command]:
    level = build_level(LevelSource(LevelFile(format=1, name="Warm-up", arm=[ArmTable("learm")]), (read_arm("learm"),)))
    hulls = [new_hull(rig) for rig in level.stage.rigs]
    model = new_model(level.stage, hulls)
    data, rules = new_data(level.stage, model, hulls), new_rules(level, model)
    tally = new_tally(level, rules, data.world.bodies[:0])
    game = rules_of(level)
    return RunModel(model, rules, game), RunData(data, tally, new_game(level, game)), new_command(level.stage.rigs)
