"""The tables of a level file, in millimetres, degrees and seconds. Each checks its own fields."""

from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta
from msgspec.structs import force_setattr

from ..arms.arm_file import Band, Drag, Friction, Gravity, Name, Number, Positive, Share, Triple
from ..sim.colours import Colour
from ..tables import Table
from .field_types import BodyTable, Duration, Interval, Period, Seconds, Size, Speed
from .game_file import MOST_KINDS, RampedInterval, Side
from .traits import Trait

MOST_SEED = 2**32 - 1

Seed = Annotated[int, Meta(ge=0, le=MOST_SEED)]
Swing = Annotated[float, Meta(ge=-175, le=175)]
Forbidden = Literal["larger-on-smaller", "carrying-two", "touching-others"]

# Each file in goals/ is a kind. They are only listed here, since importing them would bring in numba.
GOAL_KINDS = tuple(module.name for module in iter_modules([str(Path(__file__).with_name("goals"))]))
if TYPE_CHECKING:
    GoalKind = str
else:
    GoalKind = Literal[GOAL_KINDS]

_COUNTED_BY_LAYOUT = "build", "clear", "topple"
OWN_FIELDS = {  # of a goal, each with the only kind that takes it
    "knocked": "toss",
    "order": "stack",
    "height": "stack",
    "shape": "build",
    "parts": "build",
    "reverse": "stack",
}
SHAPE_COUNTS = {"pyramid": (6, 3, 10, 15, 21), "arch": (5, 3, 7, 9, 11), "bridge": (5, 7, 9, 11)}  # the usual one first

MOST_BLOCKS = MOST_SOLIDS = 2000
MOST_PARTS = 60  # of a build, or of a stack in order: the referee keeps a bit for each


class Medals(Table):
    gold: Seconds
    silver: Seconds
    bronze: Seconds
    platinum: Seconds | None = None

    def __post_init__(self) -> None:
        if not self.gold <= self.silver <= self.bronze:
            raise ValueError("the times must not fall from gold to silver to bronze")
        if self.platinum and self.platinum > self.gold:
            raise ValueError("platinum: must not be slower than gold")


class LimitsTable(Table):
    seconds: Seconds | None = None
    grabs: Annotated[int, Meta(ge=0, le=100_000)] | None = None
    throws: Annotated[int, Meta(ge=0, le=100_000)] | None = None


class WorldTable(Table):
    """Each None is the first arm's default."""

    gravity: Gravity | None = None
    bounce: Share | None = None
    friction: Friction | None = None
    drag: Drag | None = None
    throw_share: Annotated[float, Meta(ge=0, le=2)] | None = None
    sleep: bool = True


class CameraTable(Table):
    yaw: Number | None = None  # the direction of the eye from the scene, anticlockwise from +x
    pitch: Annotated[float, Meta(ge=0, le=89)] | None = None
    zoom: Annotated[float, Meta(ge=0.1, le=10)] = 1


class ArmTable(Table):
    model: Annotated[str, Meta(min_length=1)]
    at: Triple | None = None
    yaw: Number = 0
    limits: dict[str, Band] | list[Band] = {}  # by a joint's name or label, or one band for each joint
    start: list[Number] | None = None
    side: Side = 1  # that it plays for, in a game


class HingeTable(Table):
    at: Triple  # a point on the axis
    axis: Triple
    limits: tuple[Swing, Swing] | None = None  # from where the block starts
    spring: Annotated[float, Meta(ge=0, le=10)] = 0  # swings a second about where it starts, were there no gravity

    def __post_init__(self) -> None:
        if not any(self.axis):
            raise ValueError("axis: is zero, so it has no direction")
        if self.limits and not self.limits[0] <= 0 <= self.limits[1]:
            raise ValueError("limits: are measured from where the block starts, so they must be [low, high] round 0")


class _Properties(BodyTable, kw_only=True):
    """Of a block, wherever it is."""

    friction: Friction | None = None  # None: the world's
    bounce: Share | None = None
    grabbable: bool = True
    returns: bool = True
    fragile: bool = False


class ItemTable(_Properties):
    """A block in a dispenser's list."""

    colour: Colour


class BlockTable(_Properties):
    colour: Colour
    at: Triple
    yaw: Number = 0
    pitch: Number = 0  # about its own y axis, after the yaw
    velocity: tuple[Speed, Speed, Speed] = (0, 0, 0)
    hinge: HingeTable | None = None


class SolidTable(Table):
    at: Triple
    size: Size
    yaw: Number = 0
    pitch: Number = 0
    belt: Speed = 0  # of its surface, along its own x axis
    travel: Triple | None = None  # it goes this far and back, once a period
    period: Period = 6
    friction: Friction | None = None
    bounce: Share | None = None
    launch: Annotated[float, Meta(ge=0, le=100_000)] = 0  # a spring pad: the speed at which blocks leave its top
    plate: Name | None = None  # its belt and its spring work, and it travels to the end, while this is pressed

    def __post_init__(self) -> None:
        if self.plate and not (self.belt or self.launch or any(self.travel or ())):
            raise ValueError("plate: has nothing to work; give the solid a `belt`, a `travel` or a `launch`")


class PlateTable(Table):
    name: Name
    at: Triple  # the centre of its face
    size: tuple[Positive, Positive]
    yaw: Number = 0


class FanTable(Table):
    at: Triple  # the centre of its face. It blows along its own x axis
    size: Positive  # across
    reach: Positive
    push: Annotated[float, Meta(gt=0, le=200_000)]  # the acceleration of a plain block at its face
    yaw: Number = 0
    pitch: Number = 0
    plate: Name | None = None


class DispenserTable(Table):
    at: Triple  # where each block's centre appears
    blocks: Annotated[list[ItemTable], Meta(min_length=1, max_length=MOST_BLOCKS)]
    count: Annotated[int, Meta(ge=1, le=MOST_BLOCKS)] | None = None  # None: as many as are listed
    seed: Seed | None = None  # None: they come in order
    every: Interval = 2
    delay: Duration = 0
    yaw: Number = 0
    velocity: tuple[Speed, Speed, Speed] = (0, 0, 0)
    plate: Name | None = None

    @property
    def total(self) -> int:
        return self.count or len(self.blocks)


class FedTable(ItemTable):
    """A kind of block in a feeder's list."""

    after: Share = 0  # the pressure from which it comes
    worth: Annotated[float, Meta(ge=0, le=100)] = 1  # times the points


class FeederTable(Table):
    at: Triple  # where each block's centre appears
    blocks: Annotated[list[FedTable], Meta(min_length=1, max_length=MOST_KINDS)]
    slots: Annotated[int, Meta(ge=1, le=200)] = 16  # the most of its blocks that there can be at once
    stock: Annotated[int, Meta(ge=1, le=200)] | None = None  # and of those that no arm has taken
    every: RampedInterval = 2
    delay: Duration = 0
    yaw: Number = 0
    velocity: tuple[Speed, Speed, Speed] = (0, 0, 0)
    side: Side | None = None  # that loses a life for each of its blocks that is lost, even untouched


class ZoneTable(Table):
    name: Name
    at: Triple
    size: tuple[Positive, Positive]
    wall: Annotated[float, Meta(ge=0, le=1e6)] = 0
    yaw: Number = 0
    travel: Triple | None = None
    period: Period = 6
    chute: bool = False  # it takes away each block that comes down in it
    hoop: bool = False  # it has a rim and no floor
    keep_clear: bool = False

    def __post_init__(self) -> None:
        if self.chute + self.hoop + self.keep_clear > 1:
            raise ValueError("give only one of `chute`, `hoop` and `keep_clear`")


class PartTable(Table):
    """One block of a build."""

    at: Triple  # its centre, in the zone's frame
    size: Size | None = None  # None: the first arm's block
    colour: Colour | None = None


class GoalTable(Table):
    kind: GoalKind
    zone: Name
    count: Annotated[int, Meta(ge=1, le=MOST_BLOCKS)] | None = None  # None: what the rest of it implies, or else 1
    colour: Colour | None = None
    only: Trait | None = None  # only such blocks count
    all: bool = False  # it takes every block that could count
    reverse: bool = False  # a stack of the blocks that begin in the zone, in the opposite order
    upright: bool = False  # only blocks whose own z axis points up count
    knocked: bool = False  # a toss that also counts blocks which no arm has held
    stage: Annotated[int, Meta(ge=1, le=200)] = 1
    order: Annotated[list[Colour], Meta(min_length=1, max_length=MOST_PARTS)] | None = None  # from the floor up
    height: Positive | None = None
    shape: Literal["pyramid", "arch", "bridge"] | None = None
    parts: Annotated[list[PartTable], Meta(min_length=1, max_length=MOST_PARTS)] | None = None

    def __post_init__(self) -> None:
        for field, kind in OWN_FIELDS.items():
            if getattr(self, field) and self.kind != kind:
                raise ValueError(f'{field}: goes only with kind = "{kind}"')
        for one, other in (("order", "colour"), ("order", "height"), ("height", "count"), ("shape", "parts")):
            if getattr(self, one) and getattr(self, other):
                raise ValueError(f"give only one of `{one}` and `{other}`")
        if (self.all or self.only) and self.kind in _COUNTED_BY_LAYOUT:
            raise ValueError(f'{"all" if self.all else "only"}: does not go with kind = "{self.kind}"')
        counts_given = [name for name in ("all", "reverse", "count", "order", "height") if getattr(self, name)]
        if len(counts_given) > 1 and (self.all or self.reverse):
            raise ValueError(f"give only one of `{counts_given[0]}` and `{counts_given[1]}`")
        if self.kind == "build" and not (self.shape or self.parts):
            raise ValueError(f"missing the field `shape`; the choices are: {', '.join(SHAPE_COUNTS)}; or give `parts`")
        if self.upright and self.kind in ("clear", "topple"):
            raise ValueError(f'upright: does not go with kind = "{self.kind}"')
        listed = len(self.order or self.parts or ())
        if counts := sorted(SHAPE_COUNTS[self.shape]) if self.shape else [listed] if listed else []:
            if self.count and self.count not in counts:
                raise ValueError(f"count: {self.count} does not fit; the choices are: {', '.join(map(str, counts))}")
        elif not (counts_given or self.kind in _COUNTED_BY_LAYOUT):
            force_setattr(self, "count", 1)


class ChallengeTable(Table, kw_only=True):
    """A side challenge: what it changes in its level."""

    name: Name
    brief: Annotated[str, Meta(max_length=1000)] = ""
    medals: Medals | None = None
    limits: LimitsTable = LimitsTable()  # each replaces the level's
    goal: Annotated[list[GoalTable], Meta(max_length=200)] = []  # any replace all of the level's
    forbid: Annotated[list[Forbidden], Meta(max_length=3)] = []  # these four are added to the level's
    block: Annotated[list[BlockTable], Meta(max_length=MOST_BLOCKS)] = []
    solid: Annotated[list[SolidTable], Meta(max_length=MOST_SOLIDS)] = []
    zone: Annotated[list[ZoneTable], Meta(max_length=200)] = []

    def __post_init__(self) -> None:
        if self.limits == LimitsTable() and not (self.goal or self.forbid or self.block or self.solid or self.zone):
            raise ValueError("changes nothing; give it `limits`, `forbid`, `goal`, `block`, `solid` or `zone`")
