"""A route for the modelled player: what to do with each block, and by which way. It is in millimetres and seconds."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from ..arms.arm_file import Number, Triple
from ..maths.vector import Vector
from ..play.field_types import Duration, Ordinal
from ..tables import Table, read_toml
from ..toml_text import as_lines, as_value

Blocks = Annotated[float, Meta(gt=0, le=100)]

TAKES, RELEASES = ("grab", "catch"), ("put", "drop", "fling", "throw")


class Point(Table):
    at: Triple  # of the grip
    joints: list[Number]  # in SI. They give the gripper's attitude, and the arm's branch
    swing: bool = False  # it gets here in joint mode, which is quicker round the base


class Leg(Table, kw_only=True):
    """A move, and what the grip key or the throw key does at its end.

    A block is `put` down by the assist, dropped from a height, let go on the move (`fling`), or thrown.
    `close` shuts empty fingers, to push with.
    """

    do: Literal["move", "close", "grab", "catch", "put", "drop", "fling", "throw"]
    arm: Ordinal = 1
    block: Ordinal | None = None  # that is taken
    at: Triple | None = None  # where that is met, or where a block should land
    on: Ordinal | None = None  # `at` is measured from this block
    zone: Ordinal | None = None  # or moves with this zone
    after: Duration | None = None  # it ends no sooner than this after the last grab or release
    due: Duration | None = None  # nor than this; or where things shuttle, at the same moment of a later trip
    cut: Blocks | None = None  # how near it must come to a corner
    slack: Blocks | None = None  # and to its end, or its aim
    roll: bool = True  # it turns the gripper as the points have it
    haste: bool = False  # it presses the key without stopping, or throws as the mark first crosses the aim
    snatch: bool = False
    chase: bool = False  # it goes after a moving block, instead of waiting at `at`
    loft: Annotated[float, Meta(ge=0, le=1)] | None = None
    hold: Duration | None = None  # the throw key, for this long and with no aiming
    via: list[Point] = []


KeyRoute = list[Leg]


class Routes(Table, kw_only=True):
    """The file `<id>.route`: the best that are known for a level."""

    format: Literal[1] = 1
    key: str  # of the level and the macro that they were found for
    easy: KeyRoute  # with no expert move
    expert: KeyRoute
    other: KeyRoute = []  # one that throws where `easy` carries, or the other way round


def to_mm(point: Vector) -> Triple:
    x, y, z = (round(1000.0 * part, 1) for part in point)
    return x, y, z


def throws_in(route: KeyRoute) -> int:
    return sum(leg.do in ("throw", "fling") for leg in route)


def read_routes(path: Path) -> Routes:
    return read_toml(path, Routes)


def routes_text(routes: Routes) -> str:
    lines = ["# Written by `prove`.", "format = 1", f"key = {as_value(routes.key)}"]
    for name in ("easy", "expert", "other"):
        lines += as_lines(name, msgspec.to_builtins(getattr(routes, name)))
    return "\n".join([*lines, ""])
