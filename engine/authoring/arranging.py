"""What can be done to the things of a level. Each edit takes a table and gives a new one; lengths are in mm."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count
from math import cos, radians, remainder, sin
from typing import Any

import msgspec

from ..errors import InputError
from ..maths.vector import Vector, add, sub
from ..play.level import Level
from ..play.level_file import LevelFile
from ..tables import parse_table, tidied
from ..words import fold
from .draft import Selection, Thing
from .filling import renamed
from .schema import fields_of_kinds
from .table_paths import Table, tidy_number, with_value
from .things import is_flat, place_of, sides_of

PATTERNS = "Row", "Wall", "Pyramid"

_DIRECTIONS = "velocity", "travel", "axis"  # fields that turn with their thing, but do not move with it

Mapping3 = Callable[[Vector], Vector]


def changed(table: Table, things: Iterable[Thing], change: Callable[[Thing, Table], Table]) -> Table:
    table, copied = dict(table), set()
    for kind, index in things:
        if kind not in copied:
            table[kind] = list(table[kind])
            copied.add(kind)
        table[kind][index] = change((kind, index), table[kind][index])
    return table


def moved(table: Table, things: Sequence[Thing], level: Level, shift: Vector) -> Table:
    return _mapped(table, things, level, lambda point: add(point, shift), lambda yaw: yaw)


def turned(table: Table, things: Sequence[Thing], level: Level, pivot: Vector, degrees: float) -> Table:
    """About the upright line through `pivot`."""
    c, s = cos(radians(degrees)), sin(radians(degrees))

    def turn(point: Vector) -> Vector:
        x, y, z = sub(point, pivot)
        return add(pivot, (c * x - s * y, s * x + c * y, z))

    return _mapped(table, things, level, turn, lambda yaw: yaw + degrees)


def mirrored(table: Table, things: Sequence[Thing], level: Level, axis: int, at: float = 0.0) -> Table:
    """In the upright plane where x (`axis` 0) or y (1) is `at`."""

    def reflect(point: Vector) -> Vector:
        x, y, z = point
        return (2 * at - x, y, z) if axis == 0 else (x, 2 * at - y, z)

    def reversed_hinge(_: Thing, item: Table) -> Table:
        """A reflection makes a right-handed turn left-handed, so the limits hold only if the axis is reversed."""
        hinge = item.get("hinge")
        return item | {"hinge": hinge | {"axis": [-part for part in hinge["axis"]]}} if hinge else item

    table = _mapped(table, things, level, reflect, lambda yaw: 180 * (axis == 0) - yaw)
    return changed(table, things, reversed_hinge)


def tilted(table: Table, thing: Thing, degrees: float) -> Table:
    return changed(table, [thing], lambda _, item: _with_angle(item, "pitch", item.get("pitch", 0) + degrees))


def resized(table: Table, thing: Thing, block: float, axis: int, outward: Vector, length: float) -> Table:
    """With one face, which looks along `outward`, moved until the thing is `length` long. A ball keeps its foot."""

    def resize(_: Thing, item: Table) -> Table:
        sides, size = list(sides_of(item, block)), tidy_number(length)
        half = (length - sides[axis]) / 2
        if is_flat(item) and axis == 2:
            return item | {"wall": size}
        if item.get("shape") == "ball" or thing[0] == "fan":
            return item | {"size": size, "at": _listed(add(item["at"], (0.0, 0.0, half)))}
        sides[axis] = size
        at = add(item["at"], (outward[0] * half, outward[1] * half, outward[2] * half))
        return item | {"size": _listed(sides[: 2 if is_flat(item) else 3]), "at": _listed(at)}

    return changed(table, [thing], resize)


def removed(table: Table, things: Sequence[Thing]) -> Table:
    """A zone takes all that names it with it, and a plate its wires. Raises InputError for the last arm."""
    gone = set(things)
    names = {(kind, fold(table[kind][index].get("name", ""))) for kind, index in things}

    def mentions(item: Table, kind: str) -> bool:
        return isinstance(item.get(kind), str) and (kind, fold(item[kind])) in names

    left = dict(table)
    kinds = (kind for kind, items in table.items() if isinstance(items, list) and items and isinstance(items[0], dict))
    for kind in kinds:
        items = [item for i, item in enumerate(table[kind]) if (kind, i) not in gone and not mentions(item, "zone")]
        left[kind] = [{k: v for k, v in it.items() if k != "plate"} if mentions(it, "plate") else it for it in items]
    if not left["arm"]:
        raise InputError("A level needs an arm. Add another first, or change this one's model.")
    return {key: value for key, value in left.items() if value != [] or table[key] == []}


def excerpt(table: Table, things: Sequence[Thing]) -> Table:
    """Some things, with the goals of those that are zones."""
    part: Table = {}
    for kind, index in things:
        part.setdefault(kind, []).append(table[kind][index])
    zones = {fold(zone["name"]) for zone in part.get("zone", ())}
    goals = [goal for goal in table.get("goal", ()) if fold(goal["zone"]) in zones]
    return part | ({"goal": goals} if goals else {})


def added(table: Table, part: Table) -> tuple[Table, Selection]:
    """With the lists of an `excerpt` appended, under names of their own. Gives the new things too."""
    for kind in (kind for kind in part if "name" in fields_of_kinds().get(kind, ())):
        for index in range(len(part[kind])):
            name, others = part[kind][index]["name"], (*table.get(kind, ()), *part[kind])
            taken = [fold(other["name"]) for other in others]
            if taken.count(fold(name)) > 1:
                stem = name.rstrip("0123456789 ") or name
                free = next(text for number in count(2) if fold(text := f"{stem} {number}") not in taken)
                part = with_value(renamed(part, kind, name, free), (kind, index, "name"), free)
    things = [(k, len(table.get(k, ())) + i) for k in part if k in fields_of_kinds() for i in range(len(part[k]))]
    return table | {kind: [*table.get(kind, ()), *map(dict, items)] for kind, items in part.items()}, tuple(things)


def repeated(table: Table, things: Selection, level: Level, shifts: Sequence[Vector]) -> tuple[Table, Selection]:
    """With some things moved by the first shift, and a copy of them at each of the others. Gives them all too."""
    whole, every = moved(table, things, level, shifts[0]), list(things)
    for shift in shifts[1:]:
        whole, new = added(whole, excerpt(moved(table, things, level, shift), things))
        every += new
    return whole, tuple(every)


def pattern(name: str, across: int, high: int, step: Vector, rise: float) -> list[Vector]:
    """The shift of each thing in one of `PATTERNS`, from the middle of its lowest layer."""
    layers, tapering = {"Row": 1, "Wall": high, "Pyramid": across}[name], name == "Pyramid"
    counts = [across - layer * tapering for layer in range(layers)]
    places = [(column - (wide - 1) / 2, layer) for layer, wide in enumerate(counts) for column in range(wide)]
    return [(step[0] * along, step[1] * along, rise * layer) for along, layer in places]


def from_text(text: str) -> Table:
    """The things and goals in some TOML. Raises InputError."""
    kinds = {field.name: field.type for field in msgspec.structs.fields(LevelFile)}
    try:
        table = tidied(parse_table(text, "clipboard"), LevelFile)
        part = {kind: items for kind, items in table.items() if kind in (*fields_of_kinds(), "goal") and items}
        for kind, items in part.items():
            msgspec.convert(items, kinds[kind])
    except (InputError, msgspec.ValidationError):
        part = {}
    if not part:
        raise InputError("There is nothing to paste. Select some things and copy them first.")
    return part


def _listed(values: Iterable[float]) -> list[float]:
    return [tidy_number(value) for value in values]


def _with_angle(item: Table, name: str, degrees: float) -> Table:
    angle = tidy_number(remainder(degrees, 360))
    return item if not remainder(angle - item.get(name, 0), 360) else item | {name: angle}


def _mapped(
    table: Table, things: Sequence[Thing], level: Level, move: Mapping3, yaw: Callable[[float], float]
) -> Table:
    """With each thing's points, directions and yaw taken through a rigid motion; those of its hinge too."""
    origin = move((0.0, 0.0, 0.0))

    def carried(name: str, value: Any) -> Any:
        if isinstance(value, dict) and "at" in value:
            return {key: carried(key, inner) for key, inner in value.items()}
        if name == "at":
            return _listed(round(part, 2) for part in move(value))
        return _listed(sub(move(value), origin)) if name in _DIRECTIONS else value

    def change(thing: Thing, item: Table) -> Table:
        item = carried("", item | {"at": place_of(table, thing, level)})
        return _with_angle(item, "yaw", yaw(item.get("yaw", 0))) if "yaw" in fields_of_kinds()[thing[0]] else item

    return changed(table, things, change)
