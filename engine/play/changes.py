"""What can be done to a run from outside, besides a Command. A replay stores each with its tick."""

from typing import Annotated

from msgspec import Meta, Struct

from .level_tables import MOST_BLOCKS, BlockTable


class Spawn(Struct, frozen=True, tag=True):
    """A new block, in the first free slot."""

    block: BlockTable


class Remove(Struct, frozen=True, tag=True):
    block: Annotated[int, Meta(ge=0, lt=MOST_BLOCKS)]


Change = Spawn | Remove
