"""A level's picture: from a snapshot, a camera and an overlay to pixels."""

from functools import lru_cache
from math import sin, tau

import numpy as np

from ..arms.outfits import NO_OUTFIT, Outfit
from ..arms.rig import Rig
from ..control.guides import Guides
from ..maths.vector import Vector
from ..play.arcade.pressure import belt_ticks
from ..play.arcade.rows import rules_of
from ..play.arcade.scoreboard import scoreboard
from ..play.level import Level
from ..raster.mesh import Instances, Mesh, Style
from ..raster.renderer import Renderer
from ..sim.clock import seconds
from ..sim.snapshot import NO_BLOCK, ArmState, Snapshot
from ..sim.stage import Block
from .arcade import GameView
from .blocks import Blocks
from .boxes import fading, sight_lines
from .camera import Camera, direction
from .cues import guide_instances, overlay_instances, reach_instances, swing_instances
from .effects import Effects
from .extent import arm_points, machine_for
from .flat import circle, skirt_round
from .hinges import Hinges
from .overlay import Ghost, Overlay, PlayerCues
from .placing import IDENTITY, cube_round, stretch
from .room import Room
from .solids import Solids
from .strokes import Pen
from .theme import BLOCK_COLOURS, CUES, WHITE, palette
from .toys import Toys
from .zones import ZoneView

_NOTHING = Overlay()
_SEAT_WASH = 0.8  # how far an arm's own colours give way to its player's
_DRESSED_WASH = 0.4  # how far a ghost's outfit gives way to its colour
_SAME_TURN = 0.999  # the product of two quaternions that are five degrees apart
_PULSES, _FLASHES = 1.2, 2.5  # a second; flashing stays under the three that can bring on a seizure


class Scene:
    """Builds a level's meshes once. With `effects` off, nothing moves that the simulation does not move."""

    def __init__(
        self,
        level: Level,
        effects: bool = True,
        outfit: Outfit = NO_OUTFIT,
        room: Room | None = None,
        renderer: Renderer | None = None,
    ) -> None:
        """Scenes that follow one another can share a `room` and a `renderer`, which are slow to make."""
        self.level = level
        self.effects = Effects(level, effects)
        self._unit = level.stage.rigs[0].block_size
        self.dress(outfit)
        self._room = room or Room(level)
        self._feet = Instances(Mesh.join(map(_foot_shade, level.stage.rigs)), IDENTITY, style=Style.DECAL)
        upright = [goal.colour for goal in level.goals if goal.upright]
        self._blocks = Blocks(level.stage.blocks, BLOCK_COLOURS if None in upright else upright)
        self._ghost_blocks = self._blocks  # a ghost's pool may differ
        self._hinges, self._toys = Hinges(level.stage), Toys(level.stage)
        self._solids = Solids(level.stage.solids, palette(level), self._unit)
        self._zones = [ZoneView(level, index, direction(level)[0]) for index in range(len(level.zones))]
        self._game = GameView(level) if level.file.game else None
        self._renderer = renderer or Renderer()

    def dress(self, outfit: Outfit) -> None:
        """Two players' arms keep their players' colours."""
        outfit = outfit._replace(paint="") if self.level.file.players > 1 else outfit
        self._machines = [machine_for(rig, outfit) for rig in self.level.stage.rigs]

    def draw(self, pixels: np.ndarray, snapshot: Snapshot, camera: Camera, overlay: Overlay | None = None) -> None:
        """Fills `pixels`, a C-contiguous uint32 array of shape (height, width), with 0x00RRGGBB."""
        self._renderer.draw(
            pixels, camera.lens, self._instances(snapshot, camera, overlay or _NOTHING), self._room.setting
        )

    def _instances(self, snapshot: Snapshot, camera: Camera, overlay: Overlay) -> list[Instances]:
        time, pen = seconds(snapshot.tick), Pen(camera.lens)
        players = [PlayerCues(overlay.guides, (), overlay.on_target)] if overlay.guides else overlay.pair
        guides = [player.guides for player in players]
        pulse = sin(tau * _PULSES * time) if self.effects.enabled else 0.0
        watched = [point for own in guides for point in self._watched(snapshot, own)]
        sights = sight_lines(camera.eye, watched, 0.9 * self._unit)
        self._blocks = self._blocks_for(snapshot)
        cubes, feet = self._blocks.place(snapshot)

        drawn = self._arms(snapshot, guides, sight_lines(camera.eye, watched, 3 * self._unit), bool(overlay.pair))
        drawn += self._loose_blocks(snapshot, guides, cubes, feet, sights, pulse)
        held = snapshot.block(self.level.stage, snapshot.arms[guides[0].arm if guides else 0].holding)
        drawn += self._fixtures(snapshot, held, sights, pen, pulse) + self._hinges.instances(self._blocks, cubes)
        drawn += reach_instances(overlay.reach, pen, self._unit)
        for player in players:
            drawn += self._player_cues(player, snapshot, cubes, pen, pulse)
        spheres = [(cubes[:, :3, 3], self._blocks.radii)]
        for ghost in overlay.ghosts:
            if not isinstance(ghost.state, ArmState):
                self._ghost_blocks = blocks = self._blocks_for(ghost.state)
                spheres.append((ghost.state.positions[blocks.slots], blocks.radii))
            drawn += self._ghost(ghost, snapshot)
        centres, radii = map(np.concatenate, zip(*spheres, strict=True))
        self._room.make_way(centres, radii, time, glide=self.effects.enabled)
        drawn += (*self._room.instances(camera.eye), self._feet)
        return drawn + overlay_instances(overlay, pen) + self.effects.instances(snapshot, pen)

    def _fixtures(
        self, snapshot: Snapshot, held: Block | None, sights: np.ndarray, pen: Pen, pulse: float
    ) -> list[Instances]:
        """The zones, the solids and the toys. A game moves its zones, speeds its belts up and fills its hoppers."""
        animated = self.effects.enabled
        if not self._game:
            drawn = [part for zone in self._zones for part in zone.instances(snapshot, held, sights, pulse)]
            return drawn + self._solids.instances(snapshot, sights) + self._toys.instances(snapshot, sights, animated)
        board = scoreboard(self.level, snapshot)
        drawn = self._solids.instances(snapshot, sights, belt_ticks(rules_of(self.level).settings[0], board.tick))
        for zone, look in zip(self._zones, self._game.looks(board), strict=True):
            drawn += (
                zone.target_instances(*look, sights, pulse) if look else zone.instances(snapshot, held, sights, pulse)
            )
        drawn += self._toys.instances(snapshot, sights, animated, board.next_blocks)
        return drawn + self._game.instances(board, pen, animated)

    def _player_cues(
        self, player: PlayerCues, snapshot: Snapshot, cubes: np.ndarray, pen: Pen, pulse: float
    ) -> list[Instances]:
        guides, block = player.guides, snapshot.arms[player.guides.arm].holding
        target = None if guides.target == NO_BLOCK else cubes[self._blocks.row[guides.target]]
        drawn = reach_instances(player.reach, pen, self._unit, player.colour or WHITE)
        hoops = bool(self._game) and any(zone.hoop for zone in self.level.zones)
        drawn += guide_instances(player, pen, self._unit, target, snapshot.block(self.level.stage, block), pulse, hoops)
        if guides.arc is not None and block != NO_BLOCK:
            drawn += swing_instances(snapshot.positions[block], guides.arc[0], pen)
        return drawn

    def _blocks_for(self, snapshot: Snapshot) -> Blocks:
        pool = snapshot.pool or self.level.stage.blocks
        known = (blocks for blocks in (self._blocks, self._ghost_blocks) if blocks.pool == pool)
        return next(known, None) or Blocks(pool, self._blocks.lidded)

    def _watched(self, snapshot: Snapshot, guides: Guides) -> list[Vector]:
        """The points that nothing may hide: the tool that is being driven, and its target."""
        points = [self.level.stage.rigs[guides.arm].grip_pose(snapshot.arms[guides.arm].q)[1]]
        if guides.target != NO_BLOCK:
            points.append(tuple(snapshot.positions[guides.target].tolist()))
        if guides.footprint:
            points.append(guides.footprint[1])
        return [*points, guides.landing] if guides.landing and not guides.glancing else points

    def _arms(self, snapshot: Snapshot, guides: list[Guides], sights: np.ndarray, paired: bool) -> list[Instances]:
        drawn, faults = [], {own.arm: own.fault for own in guides}
        for index, (machine, state) in enumerate(zip(self._machines, snapshot.arms, strict=True)):
            seat = (*CUES.seats[index % 2], _SEAT_WASH * (paired or self.level.file.players == 2))
            if fault := faults.get(index):
                beat = sin(tau * _FLASHES * seconds(snapshot.tick)) if self.effects.enabled else 0.5
                drawn += machine.instances(state, fault.link, 0.7 + 0.3 * beat, seat)
            else:
                drawn += machine.instances(state, wash=seat)
            drawn += machine.stand
        if not len(sights):
            return drawn
        cores = [np.reshape(part.transforms @ _core(part.mesh), (-1, 4, 4)) for part in drawn]
        tints = fading(np.concatenate(cores), sights, self._unit)
        if tints[:, 3].min() == 1:
            return drawn
        shares = np.split(tints, np.cumsum([len(core) for core in cores]))
        return [part._replace(tint=share * np.asarray(part.tint)) for part, share in zip(drawn, shares, strict=False)]

    def _loose_blocks(
        self,
        snapshot: Snapshot,
        guides: list[Guides],
        cubes: np.ndarray,
        feet: np.ndarray,
        sights: np.ndarray,
        pulse: float,
    ) -> list[Instances]:
        tints, washes = fading(cubes, sights, self._unit), np.zeros((len(cubes), 4))
        for arm in snapshot.arms:
            if arm.holding != NO_BLOCK:
                tints[self._blocks.row[arm.holding]] = 1
        for row in (self._blocks.row[own.target] for own in guides if own.target != NO_BLOCK):
            tints[row], washes[row] = (1.15, 1.15, 1.15, 1), (*WHITE, 0.05 + 0.04 * pulse)
        return self._blocks.instances(cubes, feet, tints, washes)

    def _ghost(self, ghost: Ghost, real: Snapshot) -> list[Instances]:
        tint, wash = (1, 1, 1, ghost.opacity), (*ghost.colour, 0.85 if ghost.outfit == NO_OUTFIT else _DRESSED_WASH)
        if isinstance(ghost.state, ArmState):
            parts = self._machines[ghost.arm].instances(ghost.state)
        else:
            arms = zip(self.level.stage.rigs, ghost.state.arms, strict=True)
            parts = [part for rig, state in arms for part in machine_for(rig, ghost.outfit).instances(state)]
            blocks, slots = self._ghost_blocks, self._ghost_blocks.slots
            apart = np.abs(ghost.state.positions[slots] - real.positions[slots]).max(axis=1) > 0.1 * self._unit
            for slot in self._hinges.slots:  # it may turn without moving
                apart[slots == slot] |= abs(ghost.state.orientations[slot] @ real.orientations[slot]) < _SAME_TURN
            if blocks is not self._blocks:
                apart |= ~np.isin(slots, self._blocks.slots)
            parts += blocks.plain(blocks.place(ghost.state)[0], apart)
        return [
            Instances(part.mesh, part.transforms, tint, wash, Style.GHOST)
            for part in parts
            if part.style == Style.SOLID
        ]


@lru_cache(maxsize=16)
def _foot_shade(rig: Rig) -> Mesh:
    """Round whatever part of a machine stands on the floor."""
    points = arm_points(rig)
    foot = points[np.abs(points[:, 2]) < 0.02 * rig.block_size, :2]
    if not len(foot):
        return Mesh.join(())
    outward = circle(1, 20)
    return skirt_round(foot[(foot @ outward.T).argmax(axis=0)], outward, 0.45 * rig.block_size)


@lru_cache(maxsize=512)
def _core(mesh: Mesh) -> np.ndarray:
    """The cube that stands for a part of a machine when it might hide something: most of its bounding box."""
    return cube_round(mesh) @ stretch(0.8)
