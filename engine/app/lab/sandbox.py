"""The Lab's run: a level with no goals, in which blocks are spawned and removed as it goes."""

from contextlib import suppress
from dataclasses import replace
from math import degrees
from random import Random
from typing import get_args

import numpy as np
from msgspec import structs

from ...arms.arm_file import read_arm
from ...arms.rig import place_arm
from ...errors import Refusal
from ...maths.rotation import about_z
from ...maths.vector import UP, Vector, add_scaled, scale
from ...physics.bodies import new_bodies, place
from ...play.changes import Remove, Spawn
from ...play.level import Level, build_blocks, build_level
from ...play.level_file import LevelFile, LevelSource
from ...play.level_tables import ArmTable, BlockTable, CameraTable, SolidTable
from ...sim.colours import Colour
from ...sim.reach import can_grab
from ...sim.simulation import Simulation
from ..live.live_run import LiveRun
from ..shell.screen import Shell

MOST_BLOCKS = 30

_COLOURS = get_args(Colour)
_FIRST_BLOCKS = 2  # as many as the gestures need
_RADII = 0.275, 0.52  # of the reach: where new blocks go, within a radian of straight ahead
_ANY_RADIUS = 0.1, 0.85  # and where, if the arm cannot pick them up there
_SHELF = 0.36, 0.8  # of the reach: its near and far ends
_TRIES = 80


def empty_level(model: str) -> Level:
    """An arm that lives in one plane can reach little of the floor, so it has a shelf."""
    rig, solids = place_arm(read_arm(model)), []
    if rig.upright_plane:
        (x, y, z), (near, far) = scale(rig.base[1], 1000), (share * rig.arm.reach * 1000 for share in _SHELF)
        block = 1000 * rig.block_size
        solids.append(SolidTable((x + (near + far) / 2, y, z + 0.1 * block), (far - near, 1.2 * block, 0.3 * block)))
    camera = CameraTable() if solids else CameraTable(-58, 22)  # from the side, where links show best
    file = LevelFile(format=1, name="Lab", camera=camera, arm=[ArmTable(model)], solid=solids, spare=MOST_BLOCKS)
    return build_level(LevelSource(file, (rig.arm.file,)), model)


def _with_blocks(level: Level, tables: list[BlockTable]) -> Level:
    source = level.source._replace(file=structs.replace(level.file, block=tables))
    blocks = tuple(build_blocks(source))
    return replace(level, source=source, stage=replace(level.stage, blocks=blocks))


class Sandbox(LiveRun):
    """Its `level` is the one that a restart or the macro editor begins from: it has each block in its first place."""

    def __init__(self, app: Shell, model: str) -> None:
        super().__init__(app, empty_level(model))
        self._random = Random(1)
        for _ in range(_FIRST_BLOCKS):
            with suppress(Refusal):  # an arm of the user's own may reach no part of the floor
                self.spawn(0.0)
        self.restart()

    def spawn(self, drop: float = 1.0) -> None:
        """Adds a block where the arm can pick it up, `drop` blocks above its place. Raises Refusal."""
        sim, blocks = self.run.sim, self.level.file.block
        if len(blocks) == MOST_BLOCKS:
            raise Refusal(f"the Lab holds at most {MOST_BLOCKS} blocks; clear them to make room")
        at, yaw = self._free_place(sim)
        block = BlockTable(_COLOURS[len(blocks) % len(_COLOURS)], scale(at, 1000), yaw=degrees(yaw))
        dropped = add_scaled(at, UP, drop * sim.size * _is_free(sim, at, yaw, drop))
        self.run.apply(Spawn(structs.replace(block, at=scale(dropped, 1000))))
        self.level, self.started = _with_blocks(self.level, [*blocks, block]), True

    def clear(self) -> None:
        """Removes every block, and stops whatever the arm was doing with them."""
        self.command_source.stop()
        for slot in np.flatnonzero(self.run.sim.taken).tolist():
            self.run.apply(Remove(slot))
        self.level, self.started = _with_blocks(self.level, []), True

    def _free_place(self, sim: Simulation) -> tuple[Vector, float]:
        """On the floor or the shelf; when those are full, on top of the rest."""
        arm, rig, size, random = sim.arms[0], sim.arms[0].rig, sim.size, self._random
        floor = max((solid.box.pose[1][2] + solid.box.half[2] for solid in sim.stage.solids), default=0.0)
        # It must also miss the blocks that are about to spawn, and the places that a restart will fill.
        coming = sim.blocks["position"][sim.taken & ~sim.blocks["alive"]]
        claimed = np.array([*coming, *(block.box.pose[1] for block in self.level.stage.blocks)]).reshape(-1, 3)
        for attempt in range(3 * _TRIES):
            yaw, radii = random.uniform(-1, 1), _RADII if attempt < _TRIES / 2 else _ANY_RADIUS
            if rig.upright_plane:
                yaw, radii = 0.0, (_SHELF[0] + 0.6 * size / rig.arm.reach, _SHELF[1] - 0.6 * size / rig.arm.reach)
            x, y, _ = add_scaled(rig.base[1], about_z(yaw)[0], random.uniform(*radii) * rig.arm.reach)
            for layer in range(1 if attempt < _TRIES else MOST_BLOCKS // 3):
                at = x, y, floor + (0.5 + 1.02 * layer) * size
                taken = (np.abs(claimed - at) < (1.42 * size, 1.42 * size, size)).all(axis=1).any()
                if not taken and _is_free(sim, at, yaw) and can_grab(arm, (x, y, floor + size / 2)):
                    return at, yaw
        raise Refusal("there is no room for another block within reach")


def _is_free(sim: Simulation, at: Vector, yaw: float, above: float = 0.0) -> bool:
    """Whether a block there, and the space for `above` more, leaves room for fingers on each side."""
    box, size = new_bodies(1), sim.size
    place(box[0], (about_z(yaw), add_scaled(at, UP, above * size / 2)))
    box["half"] = 0.75 * size, 0.75 * size, (0.49 + above / 2) * size
    return not len(sim.arms[0].touches(box))
