"""How far an arm can throw, found by asking the planner for throws along spokes, with nothing in the way."""

from collections.abc import Generator, Iterator
from itertools import islice, product
from math import radians
from random import Random

from ..arms.rig import Rig
from ..bots import carry_out
from ..bots.autopilot import Autopilot
from ..bots.strategy import Strategy
from ..control.command_source import CommandSource
from ..maths.rotation import about_z, rotate
from ..maths.vector import UP, Array, Vector, add_scaled, cross, flat, scale
from ..planning.controller import ArmController
from ..planning.scripts import finish
from ..planning.swings import SwingPlanner
from ..play.level import Level, build_level
from ..play.level_file import LevelFile, LevelSource
from ..play.level_tables import BlockTable, GoalTable, SolidTable, WorldTable, ZoneTable
from ..play.run import Run
from ..sim.snapshot import NO_BLOCK

_SPOKE_DEGREES = 15
_FURTHEST, _HALVINGS = 20.0, 8  # reaches; and steps of the search
_ASIDE, _OUT, _UP = 0.8, (0.85, 0.75, 0.65), 2.2  # of a side-arm stance: radians from the throw, reaches, and blocks
_AHEAD = 0.55, 0.45, 0.65, 0.35, 0.75  # reaches


def throwing_range(level: Level, arm: int) -> Iterator[Vector | None]:
    """The furthest points of the floor on which it can land a plain block, in order round it; and None meanwhile."""
    rig = level.stage.rigs[arm]
    controller = (yield from _holding_a_block(level, arm)) if level.stage.throw_share else None
    if controller is None:
        return
    hub = flat(rig.base[1])
    ways = [about_z(rig.heading + radians(degrees))[0] for degrees in range(-180, 180, _SPOKE_DEGREES)]
    for way in [cross(UP, rig.upright_plane), cross(rig.upright_plane, UP)] if rig.upright_plane else ways:
        near, far, stances = 0.0, _FURTHEST * rig.arm.reach, [None, *islice(_side_on(rig, way), 1)]
        for _ in range(_HALVINGS):
            middle = (near + far) / 2
            planners = (SwingPlanner(controller, start=stance) for stance in stances)
            swings = (finish(planner.plan(add_scaled(hub, way, middle))) for planner in planners)
            near, far = (middle, far) if any(swing and swing.clear for swing in swings) else (near, middle)
            yield None
        yield add_scaled(hub, way, near)


def _side_on(rig: Rig, way: Vector) -> Iterator[Array]:
    """Stances for a side-arm throw, the best first. Turning the base is a slow arm's fastest swing."""
    for out, side in product(() if rig.plane else _OUT, (_ASIDE, -_ASIDE)):
        point = add_scaled((*rig.base[1][:2], _UP * rig.block_size), rotate(about_z(side), way), out * rig.arm.reach)
        if (q := rig.reach_for(point, rig.start)) is not None:
            yield q


def _places(rig: Rig) -> Iterator[Vector]:
    """Where a block on a tile might be picked up: on the floor, and failing that below the gripper as it starts."""
    hub, ahead = (*rig.base[1][:2], rig.block_size / 2), about_z(rig.heading)[0]
    on_the_floor = (add_scaled(hub, ahead, share * rig.arm.reach) for share in _AHEAD)
    yield from islice((place for place in on_the_floor if rig.reach_for(place, rig.start) is not None), 2)
    yield add_scaled(rig.grip_pose(rig.start)[1], UP, -1.5 * rig.block_size)


def _holding_a_block(level: Level, arm: int) -> Generator[None, None, ArmController | None]:
    """The arm alone in the level's world, once the autopilot has picked up a block. None if it can reach none."""
    rig, material = level.stage.rigs[arm], level.stage.material
    world = WorldTable(gravity=1000 * material.gravity, drag=material.drag, throw_share=level.stage.throw_share)
    for place in _places(rig):
        (x, y, z), side = scale(place, 1000), 1000 * rig.block_size
        file = LevelFile(
            format=1,
            name="range",
            world=world,
            arm=[level.file.arm[arm]],
            block=[BlockTable("red", (x, y, z))],
            solid=[SolidTable((x, y, z - 0.6 * side), (side, side, 0.2 * side))],
            zone=[ZoneTable("pad", (x, y, z - side / 2), (2 * side, 2 * side))],
            goal=[GoalTable("pick", "pad")],
        )
        run = Run(build_level(LevelSource(file, (level.source.arms[arm],))))
        pilot = Autopilot(CommandSource(run.sim))
        for _ in carry_out(run, pilot, Strategy(run, pilot, Random(0)).play()):
            if run.snapshot.arms[0].holding != NO_BLOCK:
                return pilot.controller
            yield
    return None
