"""The level file, in millimetres, degrees and seconds. Reading one needs no kernels, so listing levels is quick."""

from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from msgspec import Meta, ValidationError, convert
from msgspec.structs import asdict, force_setattr, replace

from ..arms.arm_file import ArmFile, Band, Drag, Friction, Gravity, Name, Number, Positive, Share, Triple, read_arm
from ..errors import InputError
from ..sim.colours import Colour
from ..tables import Table, read_toml
from ..words import fold, unknown
from .game_file import MOST_KINDS, MOST_TARGETS, BasketTable, GameTable, RampedInterval, Side, TowerTable
from .pack_file import refuse_if_outside_pack
from .puzzle_file import Par, PuzzleTable, deal
from .traits import Trait

MOST_SEED = 2**32 - 1

Seed = Annotated[int, Meta(ge=0, le=MOST_SEED)]
Palette = Literal["learm", "desk", "six-axis", "long-reach", "helyx", "finals"]
# msgspec crashes the interpreter on a union of a bounded number and a tuple of fixed length, hence this spelling.
Size = Positive | Annotated[tuple[Positive, ...], Meta(min_length=3, max_length=3)]
Seconds = Annotated[float, Meta(gt=0, le=3600)]
Speed = Annotated[float, Meta(ge=-100_000, le=100_000)]
Swing = Annotated[float, Meta(ge=-175, le=175)]
Forbidden = Literal["larger-on-smaller", "carrying-two", "touching-others"]
Period = Annotated[float, Meta(ge=0.5, le=3600)]

# Each file in goals/ is a kind. They are only listed here, since importing them would bring in numba.
GOAL_KINDS = tuple(module.name for module in iter_modules([str(Path(__file__).with_name("goals"))]))
if TYPE_CHECKING:
    GoalKind = str
else:
    GoalKind = Literal[GOAL_KINDS]

_DELIVERIES = "pick", "toss", "catch"  # the kinds that a block can meet by passing through a zone
_SPOILABLE = "catch", "topple"  # the kinds for which a block can come to be of no use for good
_COUNTED_BY_LAYOUT = "build", "clear", "topple"
_OWN_FIELDS = {
    "knocked": "toss",
    "order": "stack",
    "height": "stack",
    "shape": "build",
    "parts": "build",
    "reverse": "stack",
}
SHAPE_COUNTS = {"pyramid": (6, 3, 10, 15, 21), "arch": (5, 3, 7, 9, 11), "bridge": (5, 7, 9, 11)}  # the usual one first

_LONGEST_NAME = 200  # as in `Name`
MOST_BLOCKS = MOST_SOLIDS = 2000
MOST_PARTS = 60  # of a build, or of a stack in order: the referee keeps a bit for each
MOST_TOYS = 32  # of each of plates, fans and dispensers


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


class _Properties(Table, kw_only=True):
    """Of a block, wherever it is."""

    shape: Literal["box", "ball"] = "box"
    size: Size | None = None  # None: the first arm's block
    weight: Annotated[float, Meta(ge=0.1, le=20)] = 1
    friction: Friction | None = None  # None: the world's
    bounce: Share | None = None
    grabbable: bool = True
    returns: bool = True
    fragile: bool = False

    def __post_init__(self) -> None:
        if self.shape == "ball" and isinstance(self.size, tuple):
            raise ValueError("size: a ball's is one number, its diameter")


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
    every: Annotated[float, Meta(ge=0.1, le=3600)] = 2
    delay: Annotated[float, Meta(ge=0, le=3600)] = 0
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
    delay: Annotated[float, Meta(ge=0, le=3600)] = 0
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
        for field, kind in _OWN_FIELDS.items():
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


class LevelFile(Table, kw_only=True):
    format: Literal[1]
    name: Name
    brief: Annotated[str, Meta(max_length=1000)] = ""
    medals: Medals | None = None
    seed: Seed = 0  # all of the level's chance comes from it
    arc: Annotated[float, Meta(ge=0.1, le=1)] = 1  # the share of a throw's flight that its preview shows
    palette: Palette | None = None  # None: that of the first arm's look
    camera: CameraTable = CameraTable()
    world: WorldTable = WorldTable()
    players: Literal[1, 2] = 1  # with 2, they are dealt the arms in turn
    arm: Annotated[list[ArmTable], Meta(min_length=1, max_length=8)]
    block: Annotated[list[BlockTable], Meta(max_length=MOST_BLOCKS)] = []
    spare: Annotated[int, Meta(ge=0, le=MOST_BLOCKS)] = 0  # free slots, for blocks that are spawned in play
    solid: Annotated[list[SolidTable], Meta(max_length=MOST_SOLIDS)] = []
    plate: Annotated[list[PlateTable], Meta(max_length=MOST_TOYS)] = []
    fan: Annotated[list[FanTable], Meta(max_length=MOST_TOYS)] = []
    dispenser: Annotated[list[DispenserTable], Meta(max_length=MOST_TOYS)] = []
    zone: Annotated[list[ZoneTable], Meta(max_length=200)] = []
    goal: Annotated[list[GoalTable], Meta(max_length=200)] = []
    limits: LimitsTable = LimitsTable()
    forbid: Annotated[list[Forbidden], Meta(max_length=3)] = []
    challenge: ChallengeTable | None = None
    par: Par | None = None
    puzzle: PuzzleTable | None = None  # only a program plays it
    game: GameTable | None = None  # it is played for points, by these three
    feeder: Annotated[list[FeederTable], Meta(max_length=MOST_TARGETS)] = []
    basket: Annotated[list[BasketTable], Meta(max_length=MOST_TARGETS)] = []
    tower: Annotated[list[TowerTable], Meta(max_length=MOST_TARGETS)] = []

    def challenged(self) -> "LevelFile":
        """Its side challenge, as a level of its own."""
        side = self.challenge
        assert side
        limits = asdict(self.limits) | {name: most for name, most in asdict(side.limits).items() if most is not None}
        added: dict[str, Any] = {
            kind: [*getattr(self, kind), *getattr(side, kind)] for kind in ("block", "solid", "zone")
        }
        changes: dict[str, Any] = {
            "name": f"{self.name}: {side.name}"[:_LONGEST_NAME],
            "brief": side.brief or self.brief,
            "medals": side.medals,
            "limits": LimitsTable(**limits),
            "goal": side.goal or self.goal,
            "forbid": list(dict.fromkeys([*self.forbid, *side.forbid])),
            "challenge": None,
            "par": None,
        }
        return LevelFile(**asdict(self) | added | changes)

    @property
    def can_fail(self) -> bool:
        """Whether any of its rules can end a run with a failure."""
        blocks = [*self.block, *(item for dispenser in self.dispenser for item in dispenser.blocks)]
        losable = any(not block.returns for block in blocks) or any(zone.chute for zone in self.zone)
        return not self.game and (
            self.limits != LimitsTable()
            or bool(self.forbid)
            or any(block.fragile for block in blocks)
            or any(zone.keep_clear for zone in self.zone)
            or any(losable or goal.kind in _SPOILABLE for goal in self.goal)
        )

    @property
    def slots(self) -> int:
        """The size of its pool of blocks."""
        return len(self.block) + sum(dispenser.total for dispenser in self.dispenser) + self.free_slots

    @property
    def free_slots(self) -> int:
        """Those of the pool that no one block has to itself."""
        return self.spare + sum(feeder.slots for feeder in self.feeder)

    @property
    def played(self) -> Literal["keys", "program", "pair"]:
        return "program" if self.puzzle else "pair" if self.players > 1 else "keys"

    @property
    def sides(self) -> int:
        return max(arm.side for arm in self.arm)

    def _check_game(self) -> None:
        if not self.game:
            strays = [kind for kind in ("feeder", "basket", "tower") if getattr(self, kind)]
            if strays or self.sides > 1:
                raise ValueError(f"{[*strays, 'side'][0]}: goes only in a game; add a `[game]` table")
            return
        timed = {"goal": [], "limits": LimitsTable(), "forbid": [], "medals": None, "challenge": None, "spare": 0}
        for field, unused in timed.items():
            if getattr(self, field) != unused:
                raise ValueError(f"{field}: does not go with `[game]`, which is played for points")
        if not (self.basket or self.tower):
            raise ValueError("game: nothing scores; add a `[[basket]]` or a `[[tower]]`")
        if all(arm.side == 2 for arm in self.arm):
            raise ValueError("arm: none is on side 1")
        zones, used = {fold(zone.name): zone for zone in self.zone}, []
        for kind in ("feeder", "basket", "tower"):
            for number, table in enumerate(getattr(self, kind), 1):
                if (table.side or 1) > self.sides:
                    raise ValueError(f"{kind} {number}: side: no arm is on side {table.side}")
                if kind == "feeder":
                    continue
                where, zone = f"{kind} {number}: zone:", zones.get(fold(table.zone))
                if not zone:
                    raise ValueError(f"{where} {unknown('zone', table.zone, (zone.name for zone in self.zone))}")
                if zone in used:
                    raise ValueError(f"{where} {zone.name!r} is already a basket or a tower")
                if zone.chute or zone.travel:
                    raise ValueError(f"{where} {zone.name!r} can have no `chute` or `travel`; `sweep` moves a {kind}")
                if kind == "tower" and (zone.wall or zone.hoop or zone.at[2] <= 0):
                    raise ValueError(f"{where} {zone.name!r} must be a pad above the floor, so that it can sink")
                used.append(zone)
        if any(zone.keep_clear for zone in self.zone):
            raise ValueError("keep_clear: does not go with `[game]`, where a block on the floor is a miss anyway")

    def _check_plates(self) -> None:
        names = [fold(plate.name) for plate in self.plate]
        for number, plate in enumerate(self.plate, 1):
            if names.index(fold(plate.name)) + 1 != number:
                raise ValueError(f"plate {number}: name: another plate is already called {plate.name!r}")
        for kind in ("solid", "fan", "dispenser"):
            for number, table in enumerate(getattr(self, kind), 1):
                if table.plate and fold(table.plate) not in names:
                    choices = (plate.name for plate in self.plate)
                    raise ValueError(f"{kind} {number}: plate: {unknown('plate', table.plate, choices)}")

    def __post_init__(self) -> None:
        if self.slots > MOST_BLOCKS:
            raise ValueError(
                f"it has {self.slots:,} blocks, dispensed and spare ones too; the limit is {MOST_BLOCKS:,}"
            )
        if self.players > len(self.arm):
            raise ValueError("players: each needs an arm, and there is only one")
        if self.puzzle and (self.game or self.challenge or self.players > 1 or not self.goal):
            raise ValueError("puzzle: needs a goal, and does not go with `game`, `challenge` or `players`")
        self._check_plates()
        self._check_game()
        names = [fold(zone.name) for zone in self.zone]
        for number, zone in enumerate(self.zone, 1):
            if names.index(fold(zone.name)) + 1 != number:
                raise ValueError(f"zone {number}: name: another zone is already called {zone.name!r}")
        for number, goal in enumerate(self.goal, 1):
            if fold(goal.zone) not in names:
                choices = (zone.name for zone in self.zone)
                raise ValueError(f"goal {number}: zone: {unknown('zone', goal.zone, choices)}")
            zone = self.zone[names.index(fold(goal.zone))]
            if zone.keep_clear:
                raise ValueError(f"goal {number}: zone: {zone.name!r} is to be kept clear, so it can have no goal")
            if (zone.hoop or zone.chute) and goal.kind not in _DELIVERIES:
                raise ValueError(
                    f"goal {number}: kind: for a hoop or a chute, the choices are: {', '.join(_DELIVERIES)}"
                )
        if self.challenge:
            try:
                self.challenged()
            except ValueError as error:
                raise ValueError(f"challenge: {error}") from None


class LevelSource(NamedTuple):
    """All that defines a level: its file, and the file of each of its arms. A replay holds one."""

    file: LevelFile
    arms: tuple[ArmFile, ...]

    def dealt(self) -> "LevelSource":
        """A puzzle, with the blocks, dispensers and periods of its seed in the place of any that it had."""
        if not (file := self.file).puzzle:
            return self
        blocks, dispensers, period = deal(file.puzzle, file.seed, self.arms[0].play.block)
        if file.puzzle.supply:
            file = replace(file, block=convert(blocks, list[BlockTable]))
            file = replace(file, dispenser=convert(dispensers, list[DispenserTable]))
        solids = [replace(solid, period=period) if period and solid.travel else solid for solid in file.solid]
        return self._replace(file=replace(file, solid=solids))


def read_level(path: Path) -> LevelSource:
    return source_of(read_toml(path, LevelFile), path.parent, str(path))


def source_of(file: LevelFile, folder: Path, origin: str) -> LevelSource:
    """A level in `folder`, with its arms read. Errors begin with `origin`."""
    arms = []
    for number, arm in enumerate(file.arm, 1):
        try:
            refuse_if_outside_pack(arm.model, folder)
            arms.append(read_arm(arm.model, folder))
        except InputError as error:
            raise InputError(f"{origin}: arm {number}: model: {error}") from None
    try:
        for model in file.game.arms if file.game else ():  # which are read only if they are chosen
            refuse_if_outside_pack(model, folder)
    except InputError as error:
        raise InputError(f"{origin}: game: arms: {error}") from None
    return source_with(file, tuple(arms), origin)


def source_with(file: LevelFile, arms: tuple[ArmFile, ...], origin: str) -> LevelSource:
    """A level as its file has it, with the first case dealt if it is a puzzle. Errors begin with `origin`."""
    if file.puzzle and file.puzzle.supply and (file.block or file.dispenser):
        raise InputError(
            f"{origin}: puzzle: supply: gives all of the level's blocks, so take out each block and dispenser"
        )
    try:
        return LevelSource(file, arms).dealt()
    except ValidationError as error:
        raise InputError(f"{origin}: puzzle: supply: deals a block too far away: {error}") from None
