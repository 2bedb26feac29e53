"""The kinds of value that levels, macros and routes have in common, each with its range."""

from typing import Annotated, Literal

from msgspec import Meta

from ..arms.arm_file import Positive
from ..tables import Table

LONGEST = 3600  # seconds: no file states a longer time

Duration = Annotated[float, Meta(ge=0, le=LONGEST)]
Seconds = Annotated[float, Meta(gt=0, le=LONGEST)]
Interval = Annotated[float, Meta(ge=0.1, le=LONGEST)]
Period = Annotated[float, Meta(ge=0.5, le=LONGEST)]
Ordinal = Annotated[int, Meta(ge=1)]
Speed = Annotated[float, Meta(ge=-100_000, le=100_000)]
# msgspec crashes the interpreter on a union of a bounded number and a tuple of fixed length, hence this spelling.
Size = Positive | Annotated[tuple[Positive, ...], Meta(min_length=3, max_length=3)]


class BodyTable(Table, kw_only=True):
    """What every table that describes a block begins with."""

    shape: Literal["box", "ball"] = "box"
    size: Size | None = None  # None: the first arm's block
    weight: Annotated[float, Meta(ge=0.1, le=20)] = 1

    def __post_init__(self) -> None:
        if self.shape == "ball" and isinstance(self.size, tuple):
            raise ValueError("size: a ball's is one number, its diameter")
