"""What every kind of goal has in common. Each kind is one file in `goals/`, with a subclass of `Goal`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

from ..jit import helper
from ..maths.pose import Pose
from ..maths.rotation import Rotation
from ..maths.vector import Array, Vector
from ..physics.bodies import Record
from ..physics.boxes import Box
from ..sim.snapshot import NO_BLOCK
from ..sim.stage import Block, Stage
from .level_tables import GoalTable
from .survey import Access, Finding, Survey
from .traits import has_trait
from .zone import Zone

# Verdicts on a block. One that is SPOILT can never count. A kind numbers its own from OWN_VERDICTS up.
COUNTS, MOVING, OUTSIDE, ABOVE, WRONG_COLOUR, NOT_UPRIGHT, NOT_OPEN, EARLY, SPOILT, OWN_VERDICTS = range(10)

ANY_COLOUR = -1
FLAT = 0.98  # the cosine of 11°
SAME_SIZE = 0.1  # the share by which an edge may differ from the one that is wanted
_UPRIGHT = 0.95  # the cosine of 18°


class Part(NamedTuple):
    """One block of a build, or of a stack in order, which has only colours."""

    colour: str | None
    at: Vector = (0.0, 0.0, 0.0)  # its centre, in the zone's frame
    half: Vector = (0.0, 0.0, 0.0)  # along the zone's axes
    on: int = 0  # a bit for each earlier part that it bears on


class Site(NamedTuple):
    """All that a compiled rule about several blocks can see. `rulebook.py` describes the records."""

    pose: Pose  # of the zone's floor
    bodies: Array
    pairs: Array
    slots: Array
    histories: Array
    standings: Array  # with this goal
    parts: Array  # of this goal
    block_size: float


class Candidate(NamedTuple):
    """A block that is at rest in a goal's zone, or that might be."""

    box: Box
    ball: bool
    footing: float  # the height of the lowest point of the block, or of those that it bears on
    was_held: bool
    let_go_outside: float  # m
    touched: bool  # by an arm, since it was let go
    caught: bool  # it was first grabbed in the air, before it had touched the floor


class Destination(NamedTuple):
    """Which block a goal wants next, and where in its zone."""

    thrown: bool = False  # it has to be thrown
    placed: bool = False  # it has to be set down
    on: int = NO_BLOCK  # on this block, and otherwise anywhere free
    layers: int = 1  # of blocks that will stand there in the end
    colour: str | None = None
    half: Vector | None = None  # its size, along the zone's axes
    at: Vector | None = None  # exactly where its centre goes, in the zone's frame
    away: bool = False  # it has to leave the zone instead
    caught: bool = False  # it has to be grabbed in flight

    def takes(self, block: Block) -> bool:
        """Whether a block that suits the goal can be the next."""
        edges = zip(sorted(self.half or block.box.half), sorted(block.box.half), strict=True)
        return self.colour in (None, block.colour) and all(abs(own - edge) <= SAME_SIZE * edge for edge, own in edges)


@helper
def stands_upright(axes: Rotation) -> bool:
    return axes[2][2] > _UPRIGHT


@helper
def lies_flat(block: Candidate) -> bool:
    x, y, z = block.box[0]
    return not block.ball and max(abs(x[2]), abs(y[2]), abs(z[2])) >= FLAT


@helper
def count_of(standings: Array, verdict: int) -> int:
    total = 0
    for standing in standings:
        total += standing["verdict"] == verdict
    return total


@dataclass(frozen=True)
class Goal:
    """The defaults are those of a goal that any block in its zone meets."""

    verb: ClassVar[str]
    explanation: ClassVar[str] = ""  # for a player who has not met this kind before
    spares: ClassVar[bool] = True  # with more blocks than it needs, it can lose any one of them
    objections: ClassVar[dict[int, str]] = {}  # words for its own verdicts; {zone} is filled in

    zone: int
    count: int
    colour: str | None
    upright: bool
    knocked: bool  # it can be met by throwing one block at others
    stage: int = 1
    parts: tuple[Part, ...] = ()
    height: float = 0.0  # m
    targets: tuple[int, ...] = ()  # the numbers of the only blocks that can count, for a kind that has such
    only: str | None = None  # the trait of the only blocks that can count
    block_size: float = 0.0  # m: of a plain block, for that

    @classmethod
    def of(cls, table: GoalTable, index: int, zone: Zone, stage: Stage) -> Self:
        """`index` is the zone's, among the level's."""
        goal = cls(index, table.count or 1, table.colour, table.upright, table.knocked, table.stage)
        goal = replace(goal, only=table.only, block_size=stage.rigs[0].block_size) if table.only else goal
        return replace(goal, count=sum(map(goal.suits, stage.every_block)) or 1) if table.all else goal

    @property
    def kind(self) -> str:
        """The name of its file."""
        return type(self).__module__.rpartition(".")[2]

    @staticmethod
    @helper
    def judge(goal: Record, block: Candidate) -> int:
        """Compiled: the verdict on a block of the right colour and way up that is at rest in the zone."""
        return COUNTS

    @staticmethod
    @helper
    def select(goal: Record, site: Site) -> int:
        """Compiled: the goal's progress. A rule about several blocks first changes the verdicts that `judge` gave."""
        return count_of(site.standings, COUNTS)

    def judge_support(self, counted: Sequence[int], on: int) -> int:
        """What `select` would say of one more block, set on the block `on` or on NO_BLOCK."""
        return COUNTS

    def admits(self, block: Block, pose: Pose, places: Sequence[Vector], block_size: float) -> bool:
        """Whether `select` would keep one more block at a pose in the zone's frame, given what bears it."""
        return True

    def destination(self, counted: Sequence[int], places: Sequence[Vector] = ()) -> Destination:
        """`counted` are the blocks that count so far, and `places` their centres in the zone's frame."""
        return Destination(placed=self.upright)

    def demands(self) -> Counter[str | None]:
        """The fewest blocks that it takes, by their colour; under None, of any colour."""
        return Counter(part.colour for part in self.parts) or Counter({self.colour: self.count})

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
        """Whether a block could count at some point."""
        if self.only and not has_trait(block, self.only, self.block_size):
            return False
        return self.colour in (None, block.colour) and (block.grabbable or not self.needs_grabbing)

    def words(self, zone: Zone) -> str:
        """What it asks for, such as "Put red in the bin"."""
        place = "into" if zone.preposition == "in" and self.destination(()).thrown else zone.preposition
        verb = self.verb if not self.knocked else "Send" if zone.chute else "Knock"
        return " ".join(filter(None, (verb, self._kind_of_block, "upright" * self.upright, place, zone.words)))

    @property
    def _kind_of_block(self) -> str:
        return " ".join(filter(None, (self.only, self.colour)))

    def objection(self, verdict: int, zone: Zone) -> str:
        """Why a block with this verdict does not count; empty if there is nothing to say."""
        place = zone.preposition
        words = {
            ABOVE: f"It is above {{zone}}, not {place} it.",
            WRONG_COLOUR: f"Only {self._kind_of_block} blocks count {place} {{zone}}.",
            NOT_UPRIGHT: "It counts only with its white lid on top.",
            NOT_OPEN: "That comes later. Finish this stage first.",
            EARLY: "It got there before its stage began, so it has to arrive again.",
        }
        return (words | self.objections).get(verdict, "").format(zone=zone.words)
