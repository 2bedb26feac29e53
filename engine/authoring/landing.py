"""Where things go when they are dragged or dropped: onto what is under the pointer. Lengths are in mm."""

from collections.abc import Sequence
from itertools import product
from math import floor, log10

import numpy as np

from ..maths.vector import DOWN, Array, Vector, add_scaled, dot, scale, sub
from ..play.level import Level
from ..view.placing import stretch
from .arranging import moved
from .draft import Thing
from .table_paths import Table
from .things import BODIES, Layout, bounds, cube_of, is_flat, place_of, vector

_RESTING = 1.0  # mm: a gap under a thing that still leaves it standing
_MAGNET = 0.3  # blocks from the middle of another block's top, within which a block is centred on it
_IN_PLANE = 2.0  # blocks from the plane of an arm that has only one, within which things are put in it
_STEEP = 0.5  # a face whose normal rises less than this is a side
_FIRST_PLACE, _SEARCH = 0.5, 8  # in reaches ahead of the arm; and places tried each way from there


def grid_step(block: float) -> float:
    """A round number of mm, about a fifth of a block."""
    power = 10.0 ** floor(log10(block / 5))
    return min((power * digit for digit in (1, 2, 5, 10)), key=lambda step: abs(log10(5 * step / block)))


def kept_standing(before: Table, after: Table, things: Sequence[Thing], level: Level) -> Table:
    """`after`, in which some things have a new size, with those that stood on something still standing on it."""
    layout = Layout(before, level)
    for thing in things:
        rise = bounds(layout.cubes_of([thing]))[0][2] - bounds(cube_of(after, thing, level))[0][2]
        if abs(rise) > 1e-6 and Landing(layout, [thing], level).follows_surfaces:
            after = moved(after, [thing], level, (0.0, 0.0, float(rise)))
    return after


class Landing:
    """For some things of a layout, the shift that takes them to where a pointer is."""

    def __init__(self, layout: Layout, things: Sequence[Thing], level: Level, new: bool = False) -> None:
        """Things in mid-air keep their height: if they are `new`, over whatever they are above."""
        self._layout, self._block = layout, level.source.block
        cubes, kinds = layout.cubes_of(things), {kind for kind, _ in things}
        low, high = bounds(cubes)
        self._cube = cubes[0] if len(things) == 1 else stretch((high - low) / 2, (high + low) / 2)
        self._half, self._loose = (high - low) / 2, "block" in kinds
        self._anchor = np.array(place_of(layout.table, things[0], level))  # the point that is kept on the grid
        self.foot = vector(np.append(self._cube[:2, 3], 0.0 if "arm" in kinds else low[2]))
        flat = all(is_flat(layout.table[kind][index]) for kind, index in things)
        self._bearers = layout.among(("solid",) if flat else BODIES, but=things)
        rig = level.stage.rigs[0]
        self._plane = rig.upright_plane and (scale(rig.base[1], 1000), rig.upright_plane)
        self._seen = self._bearers.copy()
        gap = self.foot[2] - self._height(np.zeros(3), self.foot[2])
        kind, index = things[int((cubes[:, 2, 3] - np.abs(cubes[:, 2, :3]).sum(axis=1)).argmin())]
        falls = kind == "block" and "hinge" not in layout.table[kind][index]  # the lowest of them would
        self._hover = gap if new and gap > _RESTING and not falls else 0.0
        self.follows_surfaces = "arm" not in kinds and (new or abs(gap) < _RESTING)

    def look_past(self, eye: Vector) -> None:
        """Things that now hide its foot are not what the pointer means."""
        way = np.subtract(self.foot, eye)
        distance = float(np.linalg.norm(way))
        while (hit := self._layout.hit(eye, tuple(way / distance), self._seen)) and hit.thing:
            if np.linalg.norm(np.subtract(hit.point, eye)) > distance - _RESTING:
                break
            self._seen[self._layout.rows[hit.thing]] = False

    def on_grid(self, foot: Vector, step: float, axes: Sequence[int] = (0, 1)) -> Vector:
        """To take the foot near a point, along some axes, and no lower than the floor."""
        shift = np.zeros(3)
        if self._plane:
            aside = dot(sub(foot, self._plane[0]), self._plane[1])
            foot = add_scaled(foot, self._plane[1], -aside) if abs(aside) < _IN_PLANE * self._block else foot
        for axis in axes:
            origin = self.foot[2] if axis == 2 else self._anchor[axis]
            shift[axis] = round((origin + foot[axis] - self.foot[axis]) / step) * step - origin
        return float(shift[0]), float(shift[1]), max(float(shift[2]), min(-self.foot[2], 0.0))

    def under(self, eye: Vector, way: Vector, step: float) -> Vector | None:
        """To stand on what a ray meets; or beside it, if it meets a side."""
        if not (hit := self._layout.hit(eye, way, self._seen)):
            return None
        shift, normal = np.array(self.on_grid(hit.point, step)), np.multiply(hit.normal, (1, 1, 0))
        if hit.normal[2] < _STEEP and normal.any():
            normal /= np.linalg.norm(normal)
            clear = np.abs(normal @ self._cube[:3, :3]).sum() - (self.foot + shift - hit.point) @ normal
            shift += normal * clear
        elif self._loose and hit.thing and hit.thing[0] == "block":
            centred = (self._layout.cubes_of([hit.thing])[0, :3, 3] - self.foot) * (1, 1, 0)
            shift = centred if np.linalg.norm(centred - shift) < _MAGNET * self._block else shift
        height = self._height(shift, hit.point[2]) + self._hover
        return float(shift[0]), float(shift[1]), round(height - self.foot[2], 2)

    def somewhere_free(self, level: Level, step: float, others: Array) -> Vector:
        """To clear floor in front of the arm. `others` flags the things to keep away from."""
        rig, layout = level.stage.rigs[0], self._layout
        x, y, _ = (1000 * part for part in rig.base[1])
        spacing, ahead = self._half[:2] + self._block / 2, _FIRST_PLACE * 1000 * rig.arm.reach
        places = sorted(product(range(_SEARCH), range(-_SEARCH, _SEARCH)), key=lambda p: p[0] ** 2 + p[1] ** 2)
        centres, extents = layout.cubes[others, :2, 3], np.abs(layout.cubes[others, :2, :3]).sum(axis=2)
        spots = [np.add((x + ahead, y), spacing * place) for place in places]
        free = (at for at in spots if not (np.abs(centres - at) < extents + self._half[:2] + step).all(axis=1).any())
        along, across, _ = self.on_grid(vector(np.append(next(free, spots[0]), 0.0)), step)
        return along, across, self._hover - self.foot[2]

    def _height(self, shift: Array, near: float) -> float:
        """Of the foot, once shifted sideways, on the support nearest a height. Only blocks must not overlap."""
        if self._loose:
            centres = self._layout.rests(stretch(1, shift) @ self._cube, self._bearers)
            return min((centre - float(self._half[2]) for centre in centres), key=lambda foot: abs(foot - near))
        x, y, _ = (self.foot + shift).tolist()
        below = self._layout.hit((x, y, near + _MAGNET * self._block), DOWN, self._bearers)
        return below.point[2] if below else 0.0
