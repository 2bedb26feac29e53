"""Hinges: an axle on a mount that stands on the floor, and a rod to a block that hangs clear of it."""

import numpy as np

from ..raster.mesh import Instances, Mesh
from ..sim.stage import Block, Hinge, Stage
from .blocks import Blocks
from .placing import IDENTITY, corners_of, cube_onto
from .shapes import coil, cylinder, placement, rod
from .theme import CUES

_AXLE, _LEG, _BEARING, _GAP = 0.06, 0.06, 0.17, 0.14  # in blocks: three radii, and from the block to a bearing
_SPRING = 0.35  # blocks of axle that a spring takes
_STEEP = 0.8  # an axis with more of its length upright than this stands on one post


class Hinges:
    def __init__(self, stage: Stage) -> None:
        unit = stage.rigs[0].block_size
        hinged = [(slot, block, block.hinge) for slot, block in enumerate(stage.blocks) if block.hinge]
        self.slots = [slot for slot, _, _ in hinged]
        mounts = Mesh.join(part for _, block, hinge in hinged for part in _mount(block, hinge, unit))
        self._mounts = [Instances(mounts, IDENTITY)] if hinged else []
        self._rods = [(slot, mesh) for slot, block, hinge in hinged if (mesh := _rod(block, hinge, unit))]

    def instances(self, blocks: Blocks, cubes: np.ndarray) -> list[Instances]:
        rods = (Instances(mesh, cubes[blocks.row[slot]]) for slot, mesh in self._rods if blocks.pool[slot])
        return [*self._mounts, *rods]


def _pivot(block: Block, hinge: Hinge) -> np.ndarray:
    """The point of the axis that is nearest the block's centre."""
    return hinge.at + np.multiply(hinge.axis, np.subtract(block.box.pose[1], hinge.at) @ hinge.axis)


def _rod(block: Block, hinge: Hinge, unit: float) -> Mesh | None:
    """In the frame of the block's cube. None if the axle runs through the block."""
    into_cube, pivot = np.linalg.inv(cube_onto(block.box)), _pivot(block, hinge)
    if np.abs(into_cube @ (*pivot, 1)).max() < 1.01:
        return None
    collar = cylinder(2 * _AXLE * unit, 0.3 * unit, 0.03 * unit, 12).transformed(placement(pivot, hinge.axis))
    parts = rod(pivot, block.box.pose[1], _AXLE * unit), collar
    return Mesh.join(parts).painted(CUES.steel, 0.8).transformed(into_cube)


def _mount(block: Block, hinge: Hinge, unit: float) -> list[Mesh]:
    pivot, axis = _pivot(block, hinge), np.multiply(hinge.axis, 1 if hinge.axis[2] >= 0 else -1)
    beside = ((corners_of(cube_onto(block.box)) - pivot) @ axis).max()
    reach = beside + (_GAP + _SPRING * bool(hinge.spring)) * unit
    ends = [pivot - reach * axis, pivot + reach * axis]
    parts = [rod(ends[0], ends[1], _AXLE * unit).painted(CUES.steel, 0.9)]
    bearing = cylinder(_BEARING * unit, 0.14 * unit, 0.04 * unit, 14).painted(CUES.aim, 0.6)
    cap = cylinder(1.2 * _AXLE * unit, 0.2 * unit, 0.02 * unit, 6).painted(CUES.steel, 0.9)
    parts += [part.transformed(placement(end, axis)) for end in ends for part in (bearing, cap)]
    if hinge.spring:
        spring = coil(0.13 * unit, _SPRING * unit, 4, 0.025 * unit).painted(CUES.spring, 0.7)
        parts += [spring.transformed(placement(pivot + beside * way, way)) for way in (axis, -axis)]
    frame = []
    for end in ends[: 1 if axis[2] > _STEEP else 2]:
        below = end * (1, 1, 0)
        if axis[2] > _STEEP:
            frame.append(cylinder(0.32 * unit, 0.1 * unit, 0.03 * unit).moved(*below))
            feet = [below]
        else:
            spread = np.cross(axis, (0, 0, 1)) * (0.3 * abs(end[2]) + 0.15 * unit)
            feet = [below - spread, below + spread]
            frame.append(rod(below - 1.25 * spread, below + 1.25 * spread, 1.6 * _LEG * unit))
        frame += [rod(foot, end, _LEG * unit) for foot in feet if end[2] > _LEG * unit]
    return [*parts, Mesh.join(frame).painted(CUES.iron, 0.5)]
