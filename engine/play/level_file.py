"""The level file, in millimetres, degrees and seconds. Reading one needs no kernels, so listing levels is quick."""

from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from msgspec import Meta

from ..arms.arm_file import ArmFile, Band, Drag, Friction, Gravity, Name, Number, Positive, Share, Triple, read_arm
from ..errors import InputError
from ..sim.colours import Colour
from ..tables import Table, read_toml
from ..words import fold, unknown

Palette = Literal["learm", "desk", "six-axis", "long-reach", "helyx", "finals"]
# msgspec crashes the interpreter on a union of a bounded number and a tuple of fixed length, hence this spelling.
Size = Positive | Annotated[tuple[Positive, ...], Meta(min_length=3, max_length=3)]
Seconds = Annotated[float, Meta(gt=0, le=3600)]
Speed = Annotated[float, Meta(ge=-100_000, le=100_000)]
Period = Annotated[float, Meta(ge=0.5, le=3600)]

# Each file in goals/ is a kind. They are only listed here, since importing them would bring in numba.
GOAL_KINDS = tuple(module.name for module in iter_modules([str(Path(__file__).with_name("goals"))]))
if TYPE_CHECKING:
    GoalKind = str
else:
    GoalKind = Literal[GOAL_KINDS]

MOST_BLOCKS = MOST_SOLIDS = 2000


class Medals(Table):
    gold: Seconds
    silver: Seconds
    bronze: Seconds

    def __post_init__(self) -> None:
        if not self.gold <= self.silver <= self.bronze:
            raise ValueError("the times must not fall from gold to silver to bronze")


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


class BlockTable(Table):
    colour: Colour
    at: Triple
    size: Size | None = None  # None: the first arm's block
    yaw: Number = 0
    pitch: Number = 0  # about its own y axis, after the yaw
    velocity: tuple[Speed, Speed, Speed] = (0, 0, 0)
    weight: Annotated[float, Meta(ge=0.1, le=20)] = 1


class SolidTable(Table):
    at: Triple
    size: Size
    yaw: Number = 0
    pitch: Number = 0
    belt: Speed = 0  # of its surface, along its own x axis
    travel: Triple | None = None  # it goes this far and back, once a period
    period: Period = 6


class ZoneTable(Table):
    name: Name
    at: Triple
    size: tuple[Positive, Positive]
    wall: Annotated[float, Meta(ge=0, le=1e6)] = 0
    yaw: Number = 0
    travel: Triple | None = None
    period: Period = 6


class GoalTable(Table):
    kind: GoalKind
    zone: Name
    count: Annotated[int, Meta(ge=1, le=MOST_BLOCKS)] = 1
    colour: Colour | None = None
    upright: bool = False  # only blocks whose own z axis points up count
    knocked: bool = False  # a toss that also counts blocks which no arm has held

    def __post_init__(self) -> None:
        if self.knocked and self.kind != "toss":
            raise ValueError('knocked: goes only with kind = "toss"')


class LevelFile(Table, kw_only=True):
    format: Literal[1]
    name: Name
    brief: Annotated[str, Meta(max_length=1000)] = ""
    medals: Medals | None = None
    arc: Annotated[float, Meta(ge=0.1, le=1)] = 1  # the share of a throw's flight that its preview shows
    palette: Palette | None = None  # None: that of the first arm's look
    camera: CameraTable = CameraTable()
    world: WorldTable = WorldTable()
    arm: Annotated[list[ArmTable], Meta(min_length=1, max_length=8)]
    block: Annotated[list[BlockTable], Meta(max_length=MOST_BLOCKS)] = []
    spare: Annotated[int, Meta(ge=0, le=MOST_BLOCKS)] = 0  # free slots, for blocks that are spawned in play
    solid: Annotated[list[SolidTable], Meta(max_length=MOST_SOLIDS)] = []
    zone: Annotated[list[ZoneTable], Meta(max_length=200)] = []
    goal: Annotated[list[GoalTable], Meta(max_length=200)] = []

    def __post_init__(self) -> None:
        if len(self.block) + self.spare > MOST_BLOCKS:
            raise ValueError(f"spare: with the blocks, that makes more than {MOST_BLOCKS}")
        names = [fold(zone.name) for zone in self.zone]
        for number, zone in enumerate(self.zone, 1):
            if names.index(fold(zone.name)) + 1 != number:
                raise ValueError(f"zone {number}: name: another zone is already called {zone.name!r}")
        for number, goal in enumerate(self.goal, 1):
            if fold(goal.zone) not in names:
                choices = (zone.name for zone in self.zone)
                raise ValueError(f"goal {number}: zone: {unknown('zone', goal.zone, choices)}")


class LevelSource(NamedTuple):
    """All that defines a level: its file, and the file of each of its arms. A replay holds one."""

    file: LevelFile
    arms: tuple[ArmFile, ...]


def read_level(path: Path) -> LevelSource:
    file = read_toml(path, LevelFile)
    arms = []
    for number, arm in enumerate(file.arm, 1):
        try:
            arms.append(read_arm(arm.model, path.parent))
        except InputError as error:
            raise InputError(f"{path}: arm {number}: model: {error}") from None
    return LevelSource(file, tuple(arms))
