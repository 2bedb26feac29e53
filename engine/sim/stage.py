"""The constant model that a simulation starts from, in metres and radians, in the world's frame."""

from dataclasses import dataclass
from functools import cached_property
from math import pi

from ..arms.rig import Box, Rig
from ..jit import helper
from ..maths.pose import Pose
from ..maths.trig import sincos
from ..maths.vector import ZERO, Vector, scale
from ..physics.world import Material


@dataclass(frozen=True)
class Shuttle:
    """A smooth trip from a thing's place to `travel` away and back, once every `period` seconds.

    One that a plate works has no schedule: it is always due at its start, and its lag says how far it has gone.
    """

    travel: Vector
    period: float
    index: int  # among the stage's shuttles
    plate: int | None = None

    def offset(self, seconds: float, lags: tuple[float, ...] = ()) -> Vector:
        """Where it is due; or with a snapshot's `lags`, where it is."""
        due = share_of_travel(seconds, self.period) if self.plate is None else 0.0
        return scale(self.travel, due - (lags[self.index] if lags else 0.0))


@helper
def share_of_travel(seconds: float, period: float) -> float:
    return 0.5 - 0.5 * sincos(2.0 * pi * seconds / period)[1]


@dataclass(frozen=True)
class Hinge:
    """A line, fixed in the world, that a block turns about."""

    at: Vector
    axis: Vector  # unit
    limits: tuple[float, float] | None = None  # from the block's start
    spring: float = 0.0  # Hz: how fast it would swing about its start with no gravity


@dataclass(frozen=True)
class Block:
    box: Box
    colour: str
    velocity: Vector = ZERO
    weight: float = 1.0  # its density, against a plain block's. A heavy block slows the arm that holds it
    ball: bool = False  # the sphere that fills its box
    hinge: Hinge | None = None
    friction: float | None = None  # None: the material's
    bounce: float | None = None
    grabbable: bool = True  # a hinged block never is
    returns: bool = True  # to its start, from where no arm can fetch it
    fragile: bool = False
    number: int = 0  # in the order of `Stage.every_block`, and then of spawning


@dataclass(frozen=True)
class Solid:
    box: Box
    belt: Vector = ZERO  # the velocity of its surface
    shuttle: Shuttle | None = None
    zone: int | None = None  # the bin that it is a wall or the floor of
    friction: float | None = None  # None: the material's
    bounce: float | None = None
    launch: float = 0.0  # m/s: it is a spring pad, and blocks leave its top at this speed
    plate: int | None = None  # its belt runs only while this is pressed


@dataclass(frozen=True)
class Patch:
    """A level rectangle: a plate, which is pressed while a block lies on it, or a chute, which takes that block."""

    name: str
    pose: Pose  # of its centre
    half: tuple[float, float]
    shuttle: Shuttle | None = None


@dataclass(frozen=True)
class Fan:
    pose: Pose  # of the centre of its face. It blows along its x axis
    radius: float
    reach: float
    push: float  # m/s²: of a plain block at its face, falling to nothing at its reach
    plate: int | None = None  # it blows only while this is pressed


@dataclass(frozen=True)
class Dispenser:
    blocks: tuple[Block, ...]  # in the order that they come, each posed where it appears
    every: float  # s
    delay: float  # s, before the first
    plate: int | None = None  # its clock runs only while this is pressed


@dataclass(frozen=True)
class Stage:
    rigs: tuple[Rig, ...]  # each brings its own stand
    blocks: tuple[Block, ...]
    solids: tuple[Solid, ...]
    material: Material
    throw_share: float  # of the grip's velocity, which a block keeps when it is let go
    shuttles: tuple[Shuttle, ...] = ()  # of the solids, and then of the zones
    spare: int = 0  # free slots, for blocks that are spawned in play
    plates: tuple[Patch, ...] = ()
    fans: tuple[Fan, ...] = ()
    dispensers: tuple[Dispenser, ...] = ()
    chutes: tuple[Patch, ...] = ()  # each has the name of its zone
    feeders: tuple[tuple[Block, ...], ...] = ()  # a game's: the kinds that each gives, over and over, into spare slots

    @cached_property
    def fed_blocks(self) -> tuple[Block, ...]:
        """They are numbered after `every_block`."""
        return tuple(block for feeder in self.feeders for block in feeder)

    @cached_property
    def every_block(self) -> tuple[Block, ...]:
        """Those that are there at the start, then each dispenser's. Each has the slot of its place here."""
        return *self.blocks, *(block for dispenser in self.dispensers for block in dispenser.blocks)

    @property
    def pool(self) -> tuple[Block | None, ...]:
        """What is in each slot at the start."""
        return *self.blocks, *(None,) * (len(self.every_block) - len(self.blocks) + self.spare)
