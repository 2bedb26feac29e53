"""The handles round the selection, and the edit that dragging each one makes. Lengths are in mm."""

from collections.abc import Callable, Iterator, Sequence
from math import atan2, degrees, remainder
from typing import NamedTuple

import numpy as np

from ...authoring import arranging
from ...authoring.draft import Selection, Thing
from ...authoring.landing import Landing
from ...authoring.schema import fields_of_kinds
from ...authoring.table_paths import Table
from ...authoring.things import Layout, bounds, is_flat, place_of, vector
from ...maths.vector import UP, Array, Vector, add_scaled, cross, dot, flat, length, sub, unit
from ...play.level import Level
from ..editing.dragging import Ray, along_line, on_plane, snapped

Edit = Callable[[Sequence[Thing]], Table]  # gives the table with it made to those things
Outcome = tuple[Edit, str]  # and a readout

_OUT, _LIFT, _RING = 13, 46, 40  # points from a face to its handle, from the top, and from the corners to the ring
_SMALL, _APART = 130, 16  # points across a thing whose handles must not cover it; and between two handles
_END_ON = 0.97  # the cosine between a handle's line and the line of sight, beyond which it cannot be dragged
_LEAST = 1.0  # of any side


class Grid(NamedTuple):
    length: float
    angle: float


class Handle(NamedTuple):
    role: str  # "size", "lift", "turn" or "tilt"
    name: str  # what dragging it does
    at: Vector
    pull: Callable[[Ray, Grid], Outcome | None]
    axis: int = 2  # for its colour
    ring: tuple[Vector, float] | None = None  # the centre and the radius of the level circle that it runs on


def handles_for(layout: Layout, things: Selection, level: Level, sight: Vector, point: float) -> Iterator[Handle]:
    """`sight` is the way that the camera looks, and `point` the mm in a point of the window."""
    table, cubes = layout.table, layout.cubes_of(things)
    (low, high), item, fields = bounds(cubes), table[things[0][0]][things[0][1]], fields_of_kinds()[things[0][0]]
    middle, alone = vector((low + high) / 2), len(things) == 1
    small = alone and (high - low).max() < _SMALL * point
    if abs(sight[2]) < _END_ON:
        rise = _clear_of(cubes[0], UP, sight, _LIFT * point) if small else float(high[2]) - middle[2] + _LIFT * point
        yield _lift(layout, things, level, add_scaled(middle, UP, rise))
    if abs(sight[2]) > 1 - _END_ON and (not alone or "yaw" in fields):
        x, y, _ = place_of(table, things[0], level) if alone else middle
        radius = float(np.linalg.norm((high - low)[:2])) / 2 + _RING * point
        yield _turn(table, things, level, (x, y, float(low[2])), radius, sight)
    if not alone:
        return
    cube, round_ = cubes[0], item.get("shape") == "ball" or things[0][0] == "fan"
    halves = np.linalg.norm(cube[:3, :3], axis=0)
    ways, centre = [vector(way) for way in (cube[:3, :3] / halves).T], vector(cube[:3, 3])
    faces = [(axis, side) for axis in (0, 1) for side in (-1, 1) if axis or things[0][0] != "fan"]
    faces = ([] if round_ or (is_flat(item) and "wall" not in fields) else [(2, 1)]) + faces
    placed: list[Vector] = []
    for axis, side in faces if "size" in fields else ():
        outward = add_scaled((0.0, 0.0, 0.0), ways[axis], side)
        if abs(dot(outward, sight)) > _END_ON:
            continue
        out = _clear_of(cube, outward, sight, _OUT * point) if small else float(halves[axis]) + _OUT * point
        at = add_scaled(centre, outward, out)
        if all(length(cross(sub(at, other), sight)) > _APART * point for other in placed):
            placed.append(at)
            yield _size(table, things[0], level, axis, outward, at, 2 * float(halves[axis]))
    if "pitch" in fields and item.get("shape") != "ball" and abs(dot(ways[1], sight)) > 0.2:
        yield _tilt(table, things[0], centre, ways[1], add_scaled(centre, ways[0], float(halves[0]) + _LIFT * point))


def _clear_of(cube: Array, way: Vector, sight: Vector, margin: float) -> float:
    """How far from a cube's centre, one way, a point is seen to be `margin` outside it."""
    seen = np.array(add_scaled(way, sight, -dot(way, sight)))
    size = float(np.linalg.norm(seen))
    return (float(np.abs(seen @ cube[:3, :3]).sum()) / size + margin) / size


def _lift(layout: Layout, things: Selection, level: Level, at: Vector) -> Handle:
    landing: list[Landing] = []  # made only if it is pulled

    def pull(ray: Ray, grid: Grid) -> Outcome | None:
        if (rise := along_line(ray, at, UP)) is None:
            return None
        landing[:] = landing or [Landing(layout, things, level)]
        shift = landing[0].on_grid(add_scaled(landing[0].foot, UP, rise), grid.length, [2])
        height = landing[0].foot[2] + shift[2]
        return lambda some: arranging.moved(layout.table, some, level, shift), f"{height:z.0f} mm up"

    return Handle("lift", "Raise", at, pull)


def _turn(table: Table, things: Selection, level: Level, pivot: Vector, radius: float, sight: Vector) -> Handle:
    aside, nearer = unit(cross(flat(sight), UP)), unit(flat(sight))
    at = add_scaled(add_scaled(pivot, aside, -0.7071 * radius), nearer, -0.7071 * radius)
    yaw = table[things[0][0]][things[0][1]].get("yaw", 0) if len(things) == 1 else 0

    def pull(ray: Ray, grid: Grid) -> Outcome | None:
        if not (point := on_plane(ray, pivot)):
            return None
        new = snapped(yaw + _angle(sub(at, pivot), sub(point, pivot), UP), grid.angle)
        return lambda some: arranging.turned(table, some, level, pivot, new - yaw), f"{remainder(new, 360):zg}°"

    return Handle("turn", "Turn", at, pull, ring=(pivot, radius))


def _tilt(table: Table, thing: Thing, pivot: Vector, axis: Vector, at: Vector) -> Handle:
    pitch = table[thing[0]][thing[1]].get("pitch", 0)

    def pull(ray: Ray, grid: Grid) -> Outcome | None:
        if not (point := on_plane(ray, pivot, axis)):
            return None
        new = snapped(pitch + _angle(sub(at, pivot), sub(point, pivot), axis), grid.angle)
        return lambda _: arranging.tilted(table, thing, new - pitch), f"{remainder(new, 360):zg}°"

    return Handle("tilt", "Tilt", at, pull)


def _size(table: Table, thing: Thing, level: Level, axis: int, outward: Vector, at: Vector, side: float) -> Handle:
    wall, block = axis == 2 and is_flat(table[thing[0]][thing[1]]), level.source.block

    def pull(ray: Ray, grid: Grid) -> Outcome | None:
        if (growth := along_line(ray, at, outward)) is None:
            return None
        new = max(snapped(side + growth, grid.length), 0.0 if wall else max(grid.length, _LEAST))
        return lambda _: arranging.resized(table, thing, block, axis, outward, new), f"{new:g} mm"

    return Handle("size", "Walls" if wall else "Resize", at, pull, axis)


def _angle(start: Vector, end: Vector, axis: Vector) -> float:
    """In degrees, right-handed about a unit axis."""
    return degrees(atan2(dot(cross(start, end), axis), dot(start, end)))
