"""A level as an editor shows it: as it starts, with ranges shaded on the floor, and some things carried about."""

from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from ..arms.outfits import NO_OUTFIT
from ..maths.vector import Array
from ..play.level import Level
from ..raster.mesh import Instances, Mesh, Style
from ..sim.snapshot import Snapshot
from .blocks import Blocks
from .camera import Camera, direction
from .cues import overlay_instances
from .extent import at_start, landmarks, machine_for
from .flat import circle
from .hinges import Hinges
from .overlay import Overlay
from .placing import IDENTITY, corners_of
from .room import Room
from .scene import Scene
from .shapes import raised
from .solids import Solids
from .strokes import Pen
from .theme import Colour, palette
from .toys import Toys
from .zones import ZoneView

Item = TypeVar("Item")

_ROOMY = 1.6  # reaches round each arm, for which the mat has room
_FEW = 40  # outlines, up to which they show through what hides them
_NO_SIGHTS = np.zeros((0, 2, 3))
_EDGES = np.array([(corner, corner | bit) for corner in range(8) for bit in (1, 2, 4) if not corner & bit])


class Outline(NamedTuple):
    """The edges of some boxes."""

    cubes: Array  # (n, 4, 4)
    colour: Colour
    width: float = 2.5  # pixels, in a picture 720 high


class LayoutScene(Scene):
    _low: Array  # the corners of the space that the room is large enough for
    _high: Array

    def __init__(self, level: Level, before: "LayoutScene | None" = None) -> None:
        """It keeps the room of the one `before` while the level fits in it, so that an edit moves no wall."""
        points, looks = landmarks(level), (palette(level), level.stage.rigs)
        if before and before._looks == looks and (before._low <= points).all() and (points <= before._high).all():
            room, self._low, self._high = before._room, before._low, before._high
        else:
            rings = [raised(circle(_ROOMY * rig.arm.reach, 8) + rig.base[1][:2]) for rig in level.stage.rigs]
            points = np.concatenate((points, *rings))
            room, spare = Room(level, points), 0.1 * np.linalg.norm(np.ptp(points, axis=0))
            self._low, self._high = points.min(axis=0) - spare, points.max(axis=0) + spare * np.array((1, 1, 10))
        super().__init__(level, effects=False, room=room, renderer=before._renderer if before else None)
        self._looks: object = looks
        self.start = at_start(level)
        self.shading: Sequence[Instances] = ()
        self.outlines: Sequence[Outline] = ()
        self.motion = IDENTITY  # of what is carried
        self._layers: tuple[list[Instances], list[Instances]] | None = None

    def carry(self, things: Container[tuple[str, int]] | None) -> None:
        """Until they are put down with None, these are drawn through `motion`, and no mesh is built again."""
        self.motion, self._layers = IDENTITY, None
        if things is not None:
            still = instances_of(self.level, lambda *thing: thing not in things)
            self._layers = still, instances_of(self.level, lambda *thing: thing in things)

    def _instances(self, snapshot: Snapshot, camera: Camera, overlay: Overlay) -> list[Instances]:
        pen = Pen(camera.lens)
        if self._layers:
            still, carried = self._layers
            drawn = still + [part._replace(transforms=self.motion @ part.transforms) for part in carried]
            drawn += self._room.instances(camera.eye) + overlay_instances(overlay, pen)
        else:
            drawn = super()._instances(snapshot, camera, overlay)
        return [*self.shading, *drawn, *(part for outline in self.outlines for part in _edges(outline, pen))]


def instances_of(level: Level, wanted: Callable[[str, int], bool]) -> list[Instances]:
    """Some of a level's things as they start, chosen by the name of their list in its file and their index there."""
    stage, unit = level.stage, level.stage.rigs[0].block_size

    def some(kind: str, things: Sequence[Item]) -> list[Item]:
        return [thing for index, thing in enumerate(things) if wanted(kind, index)]

    zones = some("zone", range(len(level.zones)))
    part = replace(  # with no wires, since their ends may part
        stage,
        blocks=tuple(some("block", stage.blocks)),
        solids=tuple(replace(solid, plate=None) for solid in some("solid", stage.solids[: len(level.file.solid)])),
        plates=tuple(some("plate", stage.plates)),
        fans=tuple(replace(fan, plate=None) for fan in some("fan", stage.fans)),
        dispensers=tuple(replace(hopper, plate=None) for hopper in some("dispenser", stage.dispensers)),
        feeders=tuple(some("feeder", stage.feeders)),
        chutes=tuple(chute for chute in stage.chutes if any(level.zones[i].name == chute.name for i in zones)),
    )
    start, blocks = at_start(replace(level, stage=part)), Blocks(part.blocks)
    cubes, feet = blocks.place(start)
    drawn = blocks.instances(cubes, feet, np.ones((len(cubes), 4)), np.zeros((len(cubes), 4)))
    drawn += Hinges(part).instances(blocks, cubes)
    drawn += Toys(part).instances(start, _NO_SIGHTS, False, [kinds[0] for kinds in part.feeders])
    drawn += Solids(part.solids, palette(level), unit).instances(start, _NO_SIGHTS)
    for index in zones:
        drawn += ZoneView(level, index, direction(level)[0]).instances(start, None, _NO_SIGHTS, 0.0)
    for index in some("arm", range(len(stage.rigs))):
        machine = machine_for(stage.rigs[index], NO_OUTFIT)
        drawn += machine.instances(start.arms[index]) + machine.stand
    return drawn


def shaded(outer: Array, inner: Array, colour: tuple[float, ...]) -> Instances:
    """The strip between two lines of as many points: on the floor, or in the air if it stands upright."""
    count = len(outer)
    quads = np.arange(count - 1)[:, None] + (0, 1, count, 1, count + 1, count)
    mesh = Mesh.of(np.concatenate((outer, inner)), (0, 0, 1), quads, colour)
    return Instances(mesh, IDENTITY, style=Style.GLOW if np.ptp(outer[:, 2]) > 1e-3 else Style.DECAL)


def _edges(outline: Outline, pen: Pen) -> list[Instances]:
    if not len(outline.cubes):
        return []
    starts, ends = corners_of(outline.cubes).reshape(-1, 8, 3)[:, _EDGES].reshape(-1, 2, 3).swapaxes(0, 1)
    edges = pen.segments(starts, ends, (*outline.colour, 1), outline.width)
    hidden = edges._replace(tint=(*outline.colour, 0.35), style=Style.ON_TOP)
    return [edges, hidden] if len(outline.cubes) <= _FEW else [edges]
