"""A level while it is being laid out. Lengths are in blocks and speeds in blocks a second, so a recipe suits any arm.

The arm faces +x. A bearing is in degrees anticlockwise from there, and a depth runs from 0, the nearest that the arm
can work, to 1, the furthest.
"""

from collections.abc import Sequence
from functools import cache
from math import radians, sqrt
from typing import Any, NamedTuple, TypeVar

from ..arms.arm_file import read_arm
from ..errors import Refusal
from ..maths.dice import Dice
from ..maths.trig import sincos
from ..play.units import UNITS
from ..sim.colours import COLOURS

Item = TypeVar("Item")
Fields = dict[str, Any]  # a table of the level file
Point = tuple[float, float]


class Ranges(NamedTuple):
    """Where an arm works with ease, in millimetres."""

    block: float  # the side of the cubes that it is given
    stand: float  # half the width of what it stands on
    nearest: float  # from its base, along the floor
    furthest: float
    throw: float


RANGES = {
    "learm": Ranges(36, 45, 118, 172, 440),
    "desk": Ranges(20, 0, 0, 160, 300),
    "six-axis": Ranges(60, 110, 250, 580, 1150),
    "long-reach": Ranges(200, 380, 800, 1600, 3300),
    "helyx-side": Ranges(45, 100, 200, 430, 780),
    "helyx-hanging": Ranges(60, 40, 190, 520, 950),
    "helyx-twin": Ranges(50, 70, 230, 500, 880),
}

_GRID = 0.25  # blocks between the places that are tried
_FINGER_ROOM = 0.6  # blocks between two things, for a gripper's fingers
_MOST_STRAY = 4.0  # blocks by which a thing may be moved from where it is wanted
_FURTHEST_BACK = -1.0  # blocks behind the base: beyond that, the arm hides a thing
_SCATTER = 10  # degrees by which a bearing varies
_MIRRORED = "at", "travel", "velocity"


class Plot(NamedTuple):
    """A rectangle of floor, along the axes."""

    x: float
    y: float
    length: float  # along x
    width: float

    def at(self, z: float = 0.0, dx: float = 0.0, dy: float = 0.0) -> list[float]:
        return [self.x + dx, self.y + dy, z]

    def crowds(self, other: "Plot") -> bool:
        along, across = (self.length + other.length) / 2, (self.width + other.width) / 2
        return abs(self.x - other.x) < along + _FINGER_ROOM and abs(self.y - other.y) < across + _FINGER_ROOM


class Station(NamedTuple):
    """An arm in its place."""

    x: float
    y: float
    nearest: float
    furthest: float

    def reaches(self, x: float, y: float) -> bool:
        x, y = x - self.x, y - self.y
        return x >= _FURTHEST_BACK and self.nearest <= sqrt(x * x + y * y) <= self.furthest


class Layout:
    """A method that finds no room raises a Refusal, and the next layout is tried."""

    def __init__(self, dice: Dice, model: str) -> None:
        self.dice, self.model, self.unit = dice, model, RANGES[model].block
        self.throw = RANGES[model].throw / self.unit
        self.gravity = read_arm(model).play.gravity / self.unit
        self.colours = dice.shuffled(COLOURS)
        self.title, self.brief = "", ""
        self.settings: Fields = {}  # the level's top-level fields
        self.stations: list[Station] = []
        self._lists: dict[str, list[Fields]] = {}
        self._plots: list[Plot] = []
        self._hand = self.choose(1, -1) if model != "desk" else 1  # -1: a mirror image. The desk arm is lopsided
        self.add_arm(model)
        self.look_from(0, 33)

    def choose(self, *options: Item) -> Item:
        return options[self.dice.below(len(options))]

    def between(self, low: int, high: int) -> int:
        return low + self.dice.below(high - low + 1)

    def describe(self, titles: Sequence[str], brief: str) -> None:
        self.title, self.brief = self.choose(*titles), brief

    def look_from(self, yaw: float, pitch: float) -> None:
        self.settings["camera"] = {"yaw": yaw, "pitch": pitch}

    @property
    def is_roomy(self) -> bool:
        """Whether the arm can work a band of floor that is several blocks deep."""
        return self.stations[0].furthest - self.stations[0].nearest >= 3

    def reach_of(self, model: str) -> float:
        return RANGES[model].furthest / self.unit

    def add(self, kind: str, /, **fields: Any) -> None:
        """A table of the level file. A field that is None is left out."""
        self._lists.setdefault(kind, []).append({name: value for name, value in fields.items() if value is not None})

    def add_arm(self, model: str, y: float = 0.0) -> None:
        space = RANGES[model]
        self.add("arm", model=model, at=[0, y, read_arm(model).mount.at[2] / self.unit] if y else None)
        self.stations.append(Station(0.0, y, space.nearest / self.unit, self.reach_of(model)))
        self._plots.append(Plot(0.0, y, 2 * space.stand / self.unit, 2 * space.stand / self.unit))

    def claim(self, x: float, y: float, length: float, width: float) -> Plot:
        """This very place."""
        plot = Plot(_snapped(x), _snapped(y), length, width)
        if any(map(plot.crowds, self._plots)):
            raise Refusal("there is no room")
        self._plots.append(plot)
        return plot

    def place(
        self, length: float, width: float, bearing: float, depth: float = 0.5, *, whole: bool = False, arm: int = 0
    ) -> Plot:
        """The free place nearest to about there. The arm reaches its middle, or with `whole` a block anywhere on it."""
        station = self.stations[arm]
        across, along = sincos(radians(bearing + self.between(-_SCATTER, _SCATTER)))
        radius = station.nearest + depth * (station.furthest - station.nearest)
        x, y = _snapped(station.x + radius * along), _snapped(station.y + radius * across)
        half_x, half_y = (max(side / 2 - 0.5, 0.0) * whole for side in (length, width))
        ends = [(dx, dy) for dx in (-half_x, 0.0, half_x) for dy in (-half_y, 0.0, half_y)] if whole else [(0.0, 0.0)]
        for step_x, step_y in _steps():
            plot = Plot(x + step_x, y + step_y, length, width)
            in_reach = all(station.reaches(plot.x + dx, plot.y + dy) for dx, dy in ends)
            if in_reach and not any(map(plot.crowds, self._plots)):
                return self.claim(*plot)
        raise Refusal("there is no room")

    def afar(self, length: float, width: float, share: float, y: float = 0.0) -> Plot:
        """A place for throws: from just out of reach at a `share` of 0, to a long throw at 1."""
        nearest = self.stations[0].furthest + length / 2 + 1
        return self.claim(nearest + share * max(self.throw - nearest, 0.0), y, length, width)

    def fields(self) -> Fields:
        """The level file's own, in millimetres."""
        lists = {kind: [self._in_file(table) for table in tables] for kind, tables in self._lists.items()}
        if self.unit != read_arm(self.model).play.block:
            items = [item for table in lists.get("dispenser", ()) for item in table["blocks"]]
            for block in (*lists.get("block", ()), *items):
                block.setdefault("size", self.unit)
        order = "arm", "block", "solid", "fan", "dispenser", "zone", "goal"
        return self._in_file(self.settings) | {kind: lists[kind] for kind in order if kind in lists}

    def _in_file(self, value: Any, name: str = "") -> Any:
        if isinstance(value, dict):
            return {field: self._in_file(part, field) for field, part in value.items()}
        if name in _MIRRORED and isinstance(value, list):
            value = [value[0], self._hand * value[1], value[2]]
        if isinstance(value, list):
            return [self._in_file(part, name) for part in value]
        if name == "yaw":
            return self._hand * value
        return round(value * self.unit, 1) + 0.0 if name in UNITS and UNITS[name].length else value


def _snapped(blocks: float) -> float:
    return round(blocks / _GRID) * _GRID


@cache
def _steps() -> list[Point]:
    """The points of the grid about the origin, nearest first."""
    most = round(_MOST_STRAY / _GRID)
    steps = sorted((x * x + y * y, x, y) for x in range(-most, most + 1) for y in range(-most, most + 1))
    return [(x * _GRID, y * _GRID) for squared, x, y in steps if squared <= most * most]
