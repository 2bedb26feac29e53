"""What every kind of goal has in common. Each kind is one file in `goals/`, with a subclass of `Goal`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from ..jit import helper
from ..maths.rotation import Rotation
from ..maths.vector import Array
from ..physics.bodies import Record
from ..physics.boxes import Box
from ..sim.snapshot import NO_BLOCK
from ..sim.stage import Block
from .survey import Access, Finding, Survey
from .zone import Zone

# Verdicts on a block. A kind numbers its own from OWN_VERDICTS up.
COUNTS, MOVING, OUTSIDE, ABOVE, WRONG_COLOUR, NOT_UPRIGHT, OWN_VERDICTS = range(7)

ANY_COLOUR = -1
_UPRIGHT = 0.95  # the cosine of 18°

# A goal and its zone, as the compiled rules read them.
GOAL = np.dtype(
    [
        ("kind", "i8"),
        ("count", "i8"),
        ("colour", "i8"),
        ("upright", "?"),
        ("knocked", "?"),
        ("spares", "?"),
        ("pose", "f8", (4, 4)),  # of the zone's floor, at the start
        ("half", "f8", 2),
        ("wall", "f8"),
        ("mat", "f8"),  # m: how high a solid may lie on that floor and be part of it
        ("frame", "i8"),  # in which the zone is still: see `rest.py`
    ],
    align=True,
)

# How one block stands with one goal.
STANDING = np.dtype(
    [
        ("verdict", "i8"),
        ("let_go_outside", "f8"),  # m outside the zone, when it was last let go
        ("rank", "i8"),  # the blocks that count are listed in this order
        ("below", "i8"),  # for a kind's own use
    ],
    align=True,
)


class Candidate(NamedTuple):
    """A block that is at rest in a goal's zone, or that might be."""

    box: Box
    footing: float  # the height of the lowest point of the block, or of those that it bears on
    was_held: bool
    let_go_outside: float  # m
    touched: bool  # by an arm, since it was let go


class Destination(NamedTuple):
    """Where in its zone the next block should go."""

    thrown: bool = False  # it has to be thrown
    placed: bool = False  # it has to be set down
    on: int = NO_BLOCK  # on this block, and otherwise anywhere free
    layers: int = 1  # of blocks that will stand there in the end


@helper
def stands_upright(axes: Rotation) -> bool:
    return axes[2][2] > _UPRIGHT


@dataclass(frozen=True)
class Goal:
    """The defaults are those of a goal that any block in its zone meets."""

    kind: ClassVar[str]  # the name of its file
    verb: ClassVar[str]
    spares: ClassVar[bool] = True  # with more blocks than it needs, it can lose any one of them
    objections: ClassVar[dict[int, str]] = {}  # words for its own verdicts; {zone} is filled in

    zone: int
    count: int
    colour: str | None
    upright: bool
    knocked: bool

    @staticmethod
    @helper
    def judge(goal: Record, block: Candidate) -> int:
        """Compiled: the verdict on a block of the right colour and way up that is at rest in the zone."""
        return COUNTS

    @staticmethod
    @helper
    def select(goal: Record, floor: float, bodies: Array, pairs: Array, standings: Array) -> None:
        """Compiled: for a rule about several blocks together, change the verdicts that `judge` has given."""

    def judge_support(self, counted: Sequence[int], on: int) -> int:
        """What `select` would say of one more block, set on the block `on` or on NO_BLOCK."""
        return COUNTS

    def destination(self, counted: Sequence[int]) -> Destination:
        """`counted` are the blocks that count so far."""
        return Destination(placed=self.upright)

    def throwing_line(self, width: float) -> float:
        """How far outside the zone a block this wide must be let go, in metres."""
        return 0.0

    def obstacles(self, zone: Zone, survey: Survey) -> Iterator[Finding]:
        """What makes it impossible, or doubtful, besides a lack of blocks."""
        if self.needs_grabbing:
            yield from survey.obstacles_to_grabbing(self.suits, self.count)
        yield from survey.obstacles_to_zone(zone, self.needs_grabbing, self.destination(()).thrown)

    @property
    def needs_grabbing(self) -> bool:
        """Whether only blocks that an arm has held can count."""
        return False

    def might_take_from_afar(self, zone: Zone, block: Block, survey: Survey) -> bool:
        """Whether a block that no arm can reach might count all the same."""
        knockable = self.knocked and Access.IN_REACH in survey.access
        return self.suits(block) and not self.needs_grabbing and (knockable or survey.starts_in(zone, block))

    def suits(self, block: Block) -> bool:
        return self.colour in (None, block.colour)

    def words(self, zone: Zone) -> str:
        """What it asks for, such as "Put red in the bin"."""
        place = ("into" if self.destination(()).thrown else "in") if zone.wall else "on"
        verb = "Knock" if self.knocked else self.verb
        return " ".join(filter(None, (verb, self.colour, "upright" * self.upright, place, zone.words)))

    def objection(self, verdict: int, zone: Zone) -> str:
        """Why a block with this verdict does not count; empty if there is nothing to say."""
        place = "in" if zone.wall else "on"
        words = {
            ABOVE: f"It is above {{zone}}, not {place} it.",
            WRONG_COLOUR: f"Only {self.colour} blocks count {place} {{zone}}.",
            NOT_UPRIGHT: "It counts only with its white lid on top.",
        }
        return (words | self.objections).get(verdict, "").format(zone=zone.words)
