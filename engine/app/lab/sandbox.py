"""A level with no goals, to which blocks can be added while it runs."""

from contextlib import suppress
from dataclasses import replace
from math import degrees
from random import Random
from typing import get_args

import msgspec
import numpy as np

from ...arms.arm_file import read_arm
from ...arms.rig import Box, place_arm
from ...errors import Refusal
from ...maths.rotation import IDENTITY, about_z
from ...maths.vector import UP, Vector, add_scaled, scale
from ...physics.bodies import ABSENT, LOOSE, new_bodies, place
from ...play.level import Level, build_level
from ...play.level_file import ArmTable, BlockTable, CameraTable, Colour, LevelFile, LevelSource, SolidTable
from ...play.run import Run
from ...sim.command import Command
from ...sim.reach import can_grab
from ...sim.snapshot import Snapshot
from ...sim.stage import Block
from ..live.live_run import LiveRun
from ..shell.screen import Shell

MOST_BLOCKS = 30

_FIRST_BLOCKS = 2  # as many as the gestures need
_COLOURS = get_args(Colour)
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
    file = LevelFile(format=1, name="Lab", camera=camera, arm=[ArmTable(model)], solid=solids)
    return build_level(LevelSource(file, (rig.arm.file,)), model)


def with_block(level: Level, at: Vector, yaw: float) -> Level:
    colour, half = _COLOURS[len(level.stage.blocks) % len(_COLOURS)], level.stage.rigs[0].block_size / 2
    tables = [*level.file.block, BlockTable(colour, scale(at, 1000), yaw=degrees(yaw))]
    blocks = *level.stage.blocks, Block(Box((about_z(yaw), at), (half, half, half)), colour)
    source = level.source._replace(file=msgspec.structs.replace(level.file, block=tables))
    return replace(level, source=source, stage=replace(level.stage, blocks=blocks))


class Sandbox(Run):
    """It has no referee and keeps no commands, so it can run for ever. Its world holds bodies for blocks to come."""

    def __init__(self, level: Level) -> None:
        blocks, half = level.stage.blocks, level.stage.rigs[0].block_size / 2
        spare = Block(Box((IDENTITY, (0.0, 0.0, 1000.0)), (half, half, half)), _COLOURS[0])
        stage = replace(level.stage, blocks=blocks + (spare,) * (MOST_BLOCKS - len(blocks)))
        super().__init__(replace(level, stage=stage))
        self.sim.blocks["kind"][len(blocks) :] = ABSENT
        self._stock(level)

    @property
    def settled(self) -> bool:
        blocks = self.sim.blocks
        return bool(blocks["asleep"][blocks["kind"] == LOOSE].all())

    def step(self, command: Command) -> Snapshot:
        self.snapshot = self.sim.snapshot(tuple(self.sim.step(command)))
        return self.snapshot

    def spawn(self, random: Random, drop: float = 0.0) -> None:
        """Adds a block where the arm can pick it up, `drop` blocks above its place. Raises Refusal."""
        index = len(self.sim.blocks)
        if index == MOST_BLOCKS:
            raise Refusal(f"the Lab holds at most {MOST_BLOCKS} blocks; clear them to make room")
        at, yaw = self._free_place(random)
        self._stock(with_block(self.level, at, yaw))
        block = self.sim.blocks[index]
        place(block, (about_z(yaw), add_scaled(at, UP, drop * self.sim.size * self._is_free(at, yaw, drop))))
        block["kind"] = LOOSE
        self.sim.world.wake(index)
        self.snapshot = self.sim.snapshot()

    def _stock(self, level: Level) -> None:
        self.level, self.sim.stage = level, level.stage
        for arm in self.sim.arms:
            arm.stage = level.stage
        self.snapshot = self.sim.snapshot()

    def _free_place(self, random: Random) -> tuple[Vector, float]:
        """On the floor or the shelf; when those are full, on top of the rest."""
        arm, rig, size = self.sim.arms[0], self.sim.arms[0].rig, self.sim.size
        floor = max((solid.box.pose[1][2] + solid.box.half[2] for solid in self.level.stage.solids), default=0.0)
        starts = np.array([block.box.pose[1] for block in self.level.stage.blocks]).reshape(-1, 3)
        for attempt in range(3 * _TRIES):
            yaw, radii = random.uniform(-1, 1), _RADII if attempt < _TRIES / 2 else _ANY_RADIUS
            if rig.upright_plane:
                yaw, radii = 0.0, (_SHELF[0] + 0.6 * size / rig.arm.reach, _SHELF[1] - 0.6 * size / rig.arm.reach)
            x, y, _ = add_scaled(rig.base[1], about_z(yaw)[0], random.uniform(*radii) * rig.arm.reach)
            for layer in range(1 if attempt < _TRIES else MOST_BLOCKS // 3):
                at = x, y, floor + (0.5 + 1.02 * layer) * size
                # A restart puts every block back at its first place, so those must stay apart too.
                taken = (np.abs(starts - at) < (1.42 * size, 1.42 * size, size)).all(axis=1).any()
                if not taken and self._is_free(at, yaw) and can_grab(arm, (x, y, floor + size / 2)):
                    return at, yaw
        raise Refusal("there is no room for another block within reach")

    def _is_free(self, at: Vector, yaw: float, above: float = 0.0) -> bool:
        """Whether a block there, and the space for `above` more, leaves room for fingers on each side."""
        box, size = new_bodies(1), self.sim.size
        place(box[0], (about_z(yaw), add_scaled(at, UP, above * size / 2)))
        box["half"] = 0.75 * size, 0.75 * size, (0.49 + above / 2) * size
        return not len(self.sim.arms[0].touches(box))


class SandboxCockpit(LiveRun):
    run_type = Sandbox
    run: Sandbox

    def __init__(self, app: Shell, model: str) -> None:
        super().__init__(app, empty_level(model))
        self._empty, self._random = self.level, Random(1)
        for _ in range(_FIRST_BLOCKS):
            with suppress(Refusal):  # an arm of the user's own may reach no part of the floor
                self.spawn(0.0)

    def step(self, command: Command) -> Snapshot:
        return self.run.step(command)

    def spawn(self, drop: float = 1.0) -> None:
        self.run.spawn(self._random, drop)
        self._before, self.started = self.run.snapshot, True
        self._show(self.run.level)

    def clear(self) -> None:
        """Leaves the blocks out of the next restart."""
        self._show(self._empty)

    def _show(self, level: Level) -> None:
        self.level = level
        self.viewport.scene.restock(level)
        self.app.audio.begin(level)
