"""The paints and hats that medals earn, from `assets/outfits.toml`. They have no effect on play."""

from functools import cache
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from .. import paths
from ..tables import Table, read_toml
from .arm_file import Name
from .look_file import Paint, Part

HEAD = 100.0  # the radius that hats are modelled for

Id = Annotated[str, Meta(max_length=100)]


class Outfit(NamedTuple):
    """Ids. One that is empty or unknown leaves the arm as it is."""

    paint: Id = ""
    hat: Id = ""


NO_OUTFIT = Outfit()


class Price(Table):
    """So many medals, each at least this good."""

    count: int
    medal: Literal["platinum", "gold", "silver", "bronze"] = "bronze"
    of: Literal["levels", "challenges", "programs", "pairs"] = "levels"


class Item(Table, kw_only=True):
    name: Name
    price: Price


class PaintJob(Item):
    body: Paint
    accent: Paint


class Hat(Item):
    parts: list[Part]
    spinning: list[Part] = []  # these turn about z as the arm moves


class OutfitsFile(Table):
    format: Literal[1]
    colours: dict[str, Paint]  # of the hats' parts
    paint: dict[str, PaintJob]
    hat: dict[str, Hat]


@cache
def outfits() -> OutfitsFile:
    return read_toml(paths.ASSETS / "outfits.toml", OutfitsFile)
