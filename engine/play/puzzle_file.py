"""The tables of a level file that make it a puzzle, which only a program plays; and the blocks that a seed deals."""

from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta
from msgspec.structs import asdict

from ..arms.arm_file import Triple
from ..maths.dice import Dice
from ..sim.colours import Colour
from ..tables import Table
from .field_types import BodyTable, Duration, Period, Seconds

# A loop's end, `else` and `end` go with the steps that open them.
StepKind = Literal[
    "open", "close", "move", "line", "angles", "home", "wait", "grab", "place", "throw",
    "loop_start", "if", "routine", "call", "count", "track", "meet",
]  # fmt: skip
TargetKind = Literal["at", "per", "by", "point", "zone", "block", "nearest", "next", "goal", "back", "afar"]

Many = Annotated[int, Meta(ge=0, le=60)]
Ordered = TypeVar("Ordered", int, float)

_CLEARANCE = 1.0  # mm, under a block that a dispenser gives
_SHADES = 1000  # into which a range of times is divided


class Par(Table):
    """The measures of the best known programs."""

    seconds: Seconds
    steps: Annotated[int, Meta(ge=1, le=100_000)] | None = None
    degrees: Annotated[int, Meta(ge=0, le=10**9)] | None = None  # of joint travel


class PieceTable(BodyTable):
    """A kind of block in a supply's list."""

    colour: Colour


class SupplyTable(Table):
    """Blocks that differ from case to case: a tower, a row, or those of a dispenser. Each range is [least, most]."""

    at: Triple  # the point that the first stands on
    blocks: Annotated[list[PieceTable], Meta(min_length=1, max_length=60)]
    count: tuple[Many, Many] | None = None  # None: as many as are listed
    shuffled: bool = True
    apart: Triple | None = None  # they stand in a row
    every: tuple[Period, Period] | None = None  # a dispenser gives them
    delay: tuple[Duration, Duration] = (0, 0)

    def __post_init__(self) -> None:
        for name in ("count", "every", "delay"):
            _check_range(name, getattr(self, name))
        if self.apart and self.every:
            raise ValueError("give only one of `apart` and `every`")
        if any(self.delay) and not self.every:
            raise ValueError("delay: goes only with `every`")


class PuzzleTable(Table, kw_only=True):
    lesson: Annotated[str, Meta(max_length=2000)] = ""  # what a player needs to know that is new
    cases: Annotated[int, Meta(ge=1, le=20)] = 5
    steps: Annotated[list[StepKind], Meta(min_length=1, max_length=50)]
    targets: Annotated[list[TargetKind], Meta(max_length=50)]
    period: tuple[Period, Period] | None = None  # of each solid that travels
    supply: Annotated[list[SupplyTable], Meta(max_length=16)] = []

    def __post_init__(self) -> None:
        _check_range("period", self.period)


def deal(
    puzzle: PuzzleTable, seed: int, block: float
) -> tuple[list[dict[str, Any]], list[dict[str, Any]], float | None]:
    """A case's blocks and dispensers as a file would have them, and its period. `block` is a plain one's size."""
    dice, blocks, dispensers = Dice(seed), list[dict[str, Any]](), list[dict[str, Any]]()
    for number, supply in enumerate(puzzle.supply):
        pieces, (x, y, z) = _pieces(supply, seed + number, dice), supply.at
        heights = [piece.size[2] if isinstance(piece.size, tuple) else piece.size or block for piece in pieces]
        if supply.every and pieces:
            times = {"every": _drawn(supply.every, dice), "delay": _drawn(supply.delay, dice)}
            dispensers.append(
                {"at": (x, y, z + max(heights) / 2 + _CLEARANCE), "blocks": [*map(asdict, pieces)], **times}
            )
            continue
        for piece, height in zip(pieces, heights, strict=True):
            blocks.append(asdict(piece) | {"at": (x, y, z + height / 2)})
            along = supply.apart or (0.0, 0.0, height)
            x, y, z = x + along[0], y + along[1], z + along[2]
    return blocks, dispensers, puzzle.period and _drawn(puzzle.period, dice)


def _pieces(supply: SupplyTable, turn: int, dice: Dice) -> list[PieceTable]:
    """The count goes up by one with each seed, and round, so that a few cases in a row have every count."""
    kinds = supply.blocks
    least, most = supply.count or (len(kinds), len(kinds))
    count = least + turn % (most - least + 1)
    if not supply.shuffled:
        return [kinds[place % len(kinds)] for place in range(count)]
    extras = [kinds[dice.below(len(kinds))] for _ in range(count - len(kinds))]
    return dice.shuffled([*kinds, *extras])[:count]


def _drawn(between: tuple[float, float], dice: Dice) -> float:
    return round(between[0] + (between[1] - between[0]) * dice.below(_SHADES + 1) / _SHADES, 3)


def _check_range(name: str, between: tuple[Ordered, Ordered] | None) -> None:
    if between and between[0] > between[1]:
        raise ValueError(f"{name}: is [least, most], so the first cannot be the greater")
