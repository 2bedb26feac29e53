"""The room that each thing of a level takes, and what lies under a pointer or under a thing. Lengths are in mm."""

from collections.abc import Collection, Iterator, Sequence
from math import cos, radians, sin
from typing import NamedTuple

import numpy as np

from ..arms.arm_file import ArmFile
from ..arms.library import arm_name
from ..maths.vector import DOWN, Array, Vector
from ..physics.boxes import Box, sweep
from ..play.level import Level
from ..view.extent import arm_points
from ..view.placing import corners_of, stretch
from .draft import Thing
from .schema import fields_of_kinds
from .table_paths import Table

BODIES = "block", "solid"  # what others can stand on

_FLAT = 0.02  # blocks: the thickness given to a pad, so that it has a box
_TOUCH = 0.05  # mm of overlap that is only touching
_SKY = 1e5  # from which things are lowered
_FAN_DEPTH, _HOPPER = 0.3, (2.4, 2.4, 2.6)  # of its width; and in blocks
_SOLIDS = {"launch": "spring pad", "belt": "belt", "travel": "lift", "pitch": "ramp"}  # as the palette calls them


class Hit(NamedTuple):
    thing: Thing | None  # None is the floor
    point: Vector
    normal: Vector


def things_of(table: Table) -> Iterator[Thing]:
    return ((kind, index) for kind in fields_of_kinds() for index in range(len(table.get(kind, ()))))


def title_of(table: Table, thing: Thing) -> str:
    """As in "block 3 (red ball)": the number that `check` gives it, and what it looks like."""
    item = table[thing[0]][thing[1]]
    detail = item.get("name") or item.get("colour") or arm_name(item.get("model", ""))
    if thing[0] == "solid":
        detail = next((sort for field, sort in _SOLIDS.items() if item.get(field)), detail)
    elif item.get("shape") == "ball":
        detail += " ball"
    return f"{thing[0]} {thing[1] + 1}" + (f" ({detail})" if detail else "")


def sides_of(item: Table, block: float) -> Vector:
    """Of a thing's `size`. One that gives two is flat, and as high as its `wall`."""
    size = item.get("size", block)
    if not isinstance(size, list):
        return size, size, size
    return size[0], size[1], size[2] if size[2:] else max(item.get("wall", 0), _FLAT * block)


def is_flat(item: Table) -> bool:
    """Its `at` is the middle of its floor, and not its centre."""
    return isinstance(item.get("size"), list) and len(item["size"]) == 2


def place_of(table: Table, thing: Thing, level: Level) -> Vector:
    """Its `at`, which an arm need not give."""
    x, y, z = table[thing[0]][thing[1]].get("at") or _arm_file_of(level, thing).mount.at
    return x, y, z


def cube_of(table: Table, thing: Thing, level: Level) -> Array:
    """The matrix that takes the cube from -1 to 1 onto a thing. `level` is a recent one, for the sizes of its arms."""
    kind, item, block = thing[0], table[thing[0]][thing[1]], level.source.block
    (x, y, z), (a, b, c) = place_of(table, thing, level), sides_of(item, block)
    yaw, pitch = radians(item.get("yaw", 0)), radians(item.get("pitch", 0))
    if kind == "arm":
        return _frame(yaw, 0.0, (1, 1, 1), (x, y, z)) @ _arm_cube(level, thing)
    if kind == "fan":
        a *= _FAN_DEPTH
    elif "blocks" in item:  # a hopper
        a, b, c = (block * side for side in _HOPPER)
        z += (c - block) / 2
    return _frame(yaw, pitch, (a / 2, b / 2, c / 2), (x, y, z + c / 2 * is_flat(item)))


def _frame(yaw: float, pitch: float, half: Vector, at: Vector) -> Array:
    cy, sy, cp, sp, (a, b, c) = cos(yaw), sin(yaw), cos(pitch), sin(pitch), half
    rows = (cy * cp * a, -sy * b, cy * sp * c, at[0]), (sy * cp * a, cy * b, sy * sp * c, at[1])
    return np.array((*rows, (-sp * a, 0.0, cp * c, at[2]), (0.0, 0.0, 0.0, 1.0)))


def _arm_file_of(level: Level, thing: Thing) -> ArmFile:
    return level.source.arms[min(thing[1], len(level.source.arms) - 1)]


def _arm_cube(level: Level, thing: Thing) -> Array:
    """Round its stand and the first part of its links, from its own `at` and `yaw`. The rest must not hide blocks."""
    rig = level.stage.rigs[min(thing[1], len(level.stage.rigs) - 1)]
    points = 1000 * (arm_points(rig)[::7] - rig.base[1]) @ _frame(rig.heading, 0.0, (1, 1, 1), (0, 0, 0))[:3, :3]
    near = points[np.hypot(points[:, 0], points[:, 1]) < 250 * rig.arm.reach]
    low, high = (near if len(near) else points).min(axis=0), (near if len(near) else points).max(axis=0)
    return stretch((high - low) / 2 + 1, (high + low) / 2)


def bounds(cubes: Array) -> tuple[Array, Array]:
    """The lowest and highest corner of the upright box round some cubes."""
    corners = corners_of(cubes)
    return corners.min(axis=0), corners.max(axis=0)


class Layout:
    """The boxes of all the things of one version of a level."""

    def __init__(self, table: Table, level: Level) -> None:
        self.table, self.things = table, list(things_of(table))
        self.rows = {thing: row for row, thing in enumerate(self.things)}
        self.cubes = np.array([cube_of(table, thing, level) for thing in self.things])
        self._inverses = np.linalg.inv(self.cubes)
        self._kinds = np.array([kind for kind, _ in self.things])
        self._extents = np.abs(self.cubes[:, :3, :3]).sum(axis=2)

    def cubes_of(self, things: Sequence[Thing]) -> Array:
        return self.cubes[[self.rows[thing] for thing in things]]

    def among(self, kinds: Collection[str], but: Sequence[Thing] = ()) -> Array:
        """A flag for each thing."""
        flags = np.isin(self._kinds, list(kinds))
        flags[[self.rows[thing] for thing in but]] = False
        return flags

    def pick(self, eye: Vector, way: Vector) -> Hit | None:
        """The thing under a pointer. A bin is open, so what lies in it comes first."""
        hit = self.hit(eye, way, np.ones(len(self.things), bool))
        if hit and hit.thing and hit.thing[0] == "zone":
            inner = self.hit(eye, way, self._kinds != "zone")
            if inner and inner.thing:
                x, y, z, _ = self._inverses[self.rows[hit.thing]] @ (*inner.point, 1)
                return inner if max(abs(x), abs(y)) < 1 and z > -0.99 else hit
        return hit

    def hit(self, eye: Vector, way: Vector, flags: Array) -> Hit | None:
        """Where a ray first meets one of the flagged things, or else the floor."""
        starts, rates = (self._inverses @ (*eye, 1))[:, :3], self._inverses[:, :3, :3] @ way + 1e-15
        near, far = (-np.sign(rates) - starts) / rates, (np.sign(rates) - starts) / rates
        enters = near.max(axis=1)
        enters[~flags | (enters > far.min(axis=1)) | (enters < 0)] = np.inf
        row, to_floor = int(enters.argmin()), -eye[2] / way[2] if way[2] < 0 else np.inf
        if not np.isfinite(distance := min(enters[row], to_floor)):
            return None
        point = vector(np.add(eye, np.multiply(way, distance)))
        if to_floor < enters[row]:
            return Hit(None, (point[0], point[1], 0.0), (0.0, 0.0, 1.0))
        axis = int(near[row].argmax())
        normal = -np.sign(rates[row, axis]) * self.cubes[row, :3, axis]
        return Hit(self.things[row], point, vector(normal / np.linalg.norm(normal)))

    def rests(self, cube: Array, flags: Array) -> list[float]:
        """The heights of a cube's centre, lowest first, at which it stands free on the floor or on flagged things."""
        reach, (axes, (x, y, _), half) = np.abs(cube[:3, :3]).sum(axis=1), _box(cube)
        near = (np.abs(self.cubes[:, :2, 3] - (x, y)) < self._extents[:, :2] + reach[:2] - _TOUCH).all(axis=1)
        falling = axes, (x, y, _SKY), half
        spans = (sweep(falling, _box(other), DOWN, -_TOUCH) for other in self.cubes[near & flags])
        blocked = [(_SKY - last, _SKY - first) for first, last in spans if first <= last]
        heights = sorted({float(reach[2]), *(top + _TOUCH for _, top in blocked if top > reach[2])})
        return [height for height in heights if not any(low < height < top for low, top in blocked)]


def vector(values: Array) -> Vector:
    x, y, z = values.tolist()
    return x, y, z


def _box(cube: Array) -> Box:
    half = np.linalg.norm(cube[:3, :3], axis=0)
    x, y, z = map(vector, (cube[:3, :3] / half).T)
    return (x, y, z), vector(cube[:3, 3]), vector(half)
