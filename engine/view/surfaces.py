"""What a block or a solid seems to be made of. The picture, the sound and the tips all go by this."""

from enum import Enum, auto
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # it brings in numba, which the title's sound does not wait for
    from ..sim.stage import Block, Solid

HEAVY = 1.5  # the weight from which a block looks it
_SLIPPERY, _GRIPPY, _BOUNCY = 0.2, 1.0, 0.6  # a third of the usual friction, well over it, and twice the usual bounce


class Surface(Enum):
    PLAIN = auto()
    ICE = auto()
    RUBBER = auto()


def surface_of(thing: "Block | Solid") -> Surface:
    """By its own friction and bounce: the world's make nothing stand out."""
    if thing.friction is not None and thing.friction <= _SLIPPERY:
        return Surface.ICE
    return Surface.RUBBER if (thing.bounce or 0) >= _BOUNCY or (thing.friction or 0) >= _GRIPPY else Surface.PLAIN
