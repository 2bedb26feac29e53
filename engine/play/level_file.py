"""The level file, in millimetres, degrees and seconds. Reading one needs no kernels, so listing levels is quick."""

from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, ValidationError, convert
from msgspec.structs import asdict, replace

from .. import tables
from ..arms.arm_file import ArmFile, Name, read_arm
from ..errors import InputError
from ..files import read_verbatim
from ..tables import Table, parse_table
from ..words import fold, unknown
from .game_file import MOST_TARGETS, BasketTable, GameTable, TowerTable
from .level_tables import (
    MOST_BLOCKS,
    MOST_SOLIDS,
    ArmTable,
    BlockTable,
    CameraTable,
    ChallengeTable,
    DispenserTable,
    FanTable,
    FeederTable,
    Forbidden,
    GoalTable,
    LimitsTable,
    Medals,
    PlateTable,
    Seed,
    SolidTable,
    WorldTable,
    ZoneTable,
)
from .pack_file import refuse_if_outside_pack
from .puzzle_file import Par, PuzzleTable, deal

Palette = Literal["learm", "desk", "six-axis", "long-reach", "helyx", "finals"]

_DELIVERIES = "pick", "toss", "catch"  # the kinds that a block can meet by passing through a zone
_SPOILABLE = "catch", "topple"  # the kinds for which a block can come to be of no use for good
_LONGEST_NAME = 200  # as in `Name`
MOST_TOYS = 32  # of each of plates, fans and dispensers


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
        names = _distinct_names("plate", self.plate)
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
        names = _distinct_names("zone", self.zone)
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


def _distinct_names(kind: str, tables: list[PlateTable] | list[ZoneTable]) -> list[str]:
    """Their folded names. Raises a ValueError if two are alike."""
    names = [fold(table.name) for table in tables]
    for index, name in enumerate(names):
        if names.index(name) != index:
            raise ValueError(f"{kind} {index + 1}: name: another {kind} is already called {tables[index].name!r}")
    return names


class LevelSource(NamedTuple):
    """All that defines a level: its file, and the file of each of its arms. A replay holds one."""

    file: LevelFile
    arms: tuple[ArmFile, ...]

    @property
    def block(self) -> float:
        """The side of a plain block, in millimetres."""
        return self.arms[0].play.block

    def dealt(self) -> "LevelSource":
        """A puzzle, with the blocks, dispensers and periods of its seed in the place of any that it had."""
        if not (file := self.file).puzzle:
            return self
        blocks, dispensers, period = deal(file.puzzle, file.seed, self.block)
        if file.puzzle.supply:
            try:
                file = replace(file, block=convert(blocks, list[BlockTable]))
                file = replace(file, dispenser=convert(dispensers, list[DispenserTable]))
            except ValidationError as error:
                raise InputError(f"puzzle: supply: seed {file.seed} deals a block too far away: {error}") from None
        solids = [replace(solid, period=period) if period and solid.travel else solid for solid in file.solid]
        return self._replace(file=replace(file, solid=solids))


def read_level(path: Path) -> LevelSource:
    return source_of(_parsed(read_verbatim(path), str(path)), path.parent, str(path))


@lru_cache(1024)
def _parsed(text: str, origin: str) -> LevelFile:
    """Menus read the player's levels afresh each time, and parsing is most of that."""
    return tables.convert(parse_table(text, origin), LevelFile, origin)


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
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None
