"""The constant model that a simulation starts from, in metres and radians, in the world's frame."""

from dataclasses import dataclass
from math import pi

from ..arms.rig import Box, Rig
from ..jit import helper
from ..maths.trig import sincos
from ..maths.vector import ZERO, Vector, scale
from ..physics.world import Material


@dataclass(frozen=True)
class Shuttle:
    """A smooth trip from a thing's place to `travel` away and back, once every `period` seconds."""

    travel: Vector
    period: float
    index: int  # among the stage's shuttles

    def offset(self, seconds: float, lags: tuple[float, ...] = ()) -> Vector:
        """Where it is due; or with a snapshot's `lags`, where it is."""
        return scale(self.travel, share_of_travel(seconds, self.period) - (lags[self.index] if lags else 0.0))


@helper
def share_of_travel(seconds: float, period: float) -> float:
    return 0.5 - 0.5 * sincos(2.0 * pi * seconds / period)[1]


@dataclass(frozen=True)
class Block:
    box: Box
    colour: str
    velocity: Vector = ZERO
    weight: float = 1.0  # its density, against a plain block's. A heavy block slows the arm that holds it


@dataclass(frozen=True)
class Solid:
    box: Box
    belt: Vector = ZERO  # the velocity of its surface
    shuttle: Shuttle | None = None
    zone: int | None = None  # the bin that it is a wall or the floor of


@dataclass(frozen=True)
class Stage:
    rigs: tuple[Rig, ...]  # each brings its own stand
    blocks: tuple[Block, ...]
    solids: tuple[Solid, ...]
    material: Material
    throw_share: float  # of the grip's velocity, which a block keeps when it is let go
    shuttles: tuple[Shuttle, ...] = ()  # of the solids, and then of the zones
    spare: int = 0  # free slots, for blocks that are spawned in play

    @property
    def pool(self) -> tuple[Block | None, ...]:
        """What is in each slot at the start."""
        return *self.blocks, *(None,) * self.spare
