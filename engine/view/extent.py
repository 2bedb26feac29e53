"""How much room a level takes: the points that the camera must show and that the mat must lie under."""

from functools import lru_cache

import numpy as np

from ..arms.outfits import NO_OUTFIT, Outfit
from ..arms.rig import Rig
from ..maths.pose import AT_REST, matrix_of
from ..maths.rotation import to_quaternion
from ..play.level import Level
from ..sim.snapshot import ArmState, Snapshot
from .arcade import game_points
from .flat import circle
from .machines import Machine
from .placing import corners_of, cube_onto, stretch
from .shapes import raised
from .toys import toy_cubes

_REACHES = 8  # a stray block further from the arms than this many of their reaches is left out of the picture


@lru_cache(maxsize=16)
def machine_for(rig: Rig, outfit: Outfit) -> Machine:
    return Machine(rig, outfit)


def at_start(level: Level) -> Snapshot:
    """The level before its first tick."""
    poses = [block.box.pose for block in level.stage.every_block] + [AT_REST] * level.stage.spare
    return Snapshot(
        0,
        tuple(ArmState(rig.start, 1.0) for rig in level.stage.rigs),
        np.array([origin for _, origin in poses], float).reshape(-1, 3),
        np.array([to_quaternion(rotation) for rotation, _ in poses], float).reshape(-1, 4),
        progress=(0,) * len(level.goals),
        pool=level.stage.pool,
    )


@lru_cache(maxsize=16)
def landmarks(level: Level) -> np.ndarray:
    """(n, 3): the arms as they start, the blocks, the toys, the zones with room above, and the solids near those."""
    stage, unit = level.stage, level.stage.rigs[0].block_size
    free = not (level.goals or level.file.game)
    points = [arm_points(rig)[::5] for rig in stage.rigs] + [_elbow_room(rig) for rig in stage.rigs if free]
    points += [corners_of(np.array([cube_onto(block.box) for block in stage.blocks]))]
    points += [corners_of(toy_cubes(stage)), game_points(level)]
    for index, zone in enumerate(level.zones):
        tower = max((goal.destination(()).layers for goal in level.goals if goal.zone == index), default=1)
        if zone.keep_clear:  # it may cover the whole floor
            continue
        wanted = max((goal.height for goal in level.goals if goal.zone == index), default=0.0)
        height = max(zone.wall, min(wanted, 20 * unit), (min(tower, 20) + 0.5) * unit) / 2
        corners = corners_of(matrix_of(zone.pose) @ stretch((*np.add(zone.half, 0.2 * unit), height), (0, 0, height)))
        points += [corners, corners + zone.shuttle.travel] if zone.shuttle else [corners]
    bases, furthest = np.array([rig.base[1] for rig in stage.rigs]), _REACHES * max(rig.arm.reach for rig in stage.rigs)
    play = np.concatenate(points).clip(bases.min(axis=0) - furthest, bases.max(axis=0) + furthest)
    solids = corners_of(np.array([cube_onto(solid.box) for solid in stage.solids]))
    margin = 0.15 * np.ptp(play, axis=0).max()  # a long belt or a huge table may run out of the picture
    everything = np.concatenate((play, solids.clip(play.min(axis=0) - margin, play.max(axis=0) + margin)))
    everything[:, 2] = np.maximum(everything[:, 2], 0)
    return everything


@lru_cache(maxsize=16)
def arm_points(rig: Rig) -> np.ndarray:
    """(n, 3): the vertices of a machine as it starts."""
    return machine_for(rig, NO_OUTFIT).vertices()


def _elbow_room(rig: Rig) -> np.ndarray:
    """With no goals to say where an arm will go, it is given room all round."""
    base, reach = np.array(rig.base[1]), rig.arm.reach
    return np.vstack((raised(circle(0.6 * reach, 12) + base[:2]), base + 0.8 * reach * np.array(rig.base[0][2])))
