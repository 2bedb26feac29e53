"""A level, ready to play: its stage, zones and goals in metres and radians."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from math import radians
from pathlib import Path

from msgspec.structs import asdict

from ..arms.geometry import metres
from ..arms.rig import Box, Rig, place_arm
from ..errors import InputError
from ..maths.dice import Dice
from ..maths.pose import Pose, apply
from ..maths.rotation import about_z, from_vector, multiply
from ..maths.vector import ZERO, Vector, scale, unit
from ..physics.world import Material
from ..sim.stage import Block, Dispenser, Fan, Hinge, Patch, Shuttle, Solid, Stage
from ..words import fold
from .goal import Goal
from .goals import KINDS
from .level_file import LevelFile, LevelSource, read_level
from .level_tables import (
    BlockTable,
    DispenserTable,
    FanTable,
    FeederTable,
    HingeTable,
    ItemTable,
    PlateTable,
    Size,
    SolidTable,
    ZoneTable,
)
from .zone import Zone

_BOARD_WIDTH = 1.4  # times its basket's
_NET_DEPTH = 2.5  # thicknesses of a wall: a block that lay there would have its centre about level with the hoop


@dataclass(frozen=True, eq=False)
class Level:
    source: LevelSource
    stage: Stage
    zones: tuple[Zone, ...]
    goals: tuple[Goal, ...]

    @property
    def file(self) -> LevelFile:
        """The name, brief, medals, camera and so on, as the author wrote them."""
        return self.source.file

    def open_stage(self, progress: tuple[int, ...]) -> int:
        """The first stage of its goals that a snapshot's `progress` does not meet, or else the last."""
        unmet = (goal.stage for goal, done in zip(self.goals, progress, strict=False) if done < goal.count)
        return min(unmet, default=max((goal.stage for goal in self.goals), default=1))


def load_level(path: Path) -> Level:
    return build_level(read_level(path), str(path))


def build_level(source: LevelSource, origin: str = "level", rigs: tuple[Rig, ...] = ()) -> Level:
    """Errors begin with `origin`. `rigs` are those of a level with the same arms, which saves placing them again."""
    file, defaults, rigs = source.file, source.arms[0].play, rigs or tuple(_rigs(source, origin))

    def setting(name: str) -> float:
        chosen = getattr(file.world, name)
        return float(getattr(defaults, name) if chosen is None else chosen)

    material = Material(
        setting("gravity") / 1000, setting("bounce"), setting("friction"), setting("drag"), file.world.sleep
    )
    coming = iter(build_blocks(source))
    blocks, plates = tuple(islice(coming, len(file.block))), [fold(table.name) for table in file.plate]

    def plate(table: SolidTable | FanTable | DispenserTable) -> int | None:
        return plates.index(fold(table.plate)) if table.plate else None

    shuttles: list[Shuttle] = []
    solids = [_solid(table, shuttles, plate(table)) for table in file.solid]
    thickness = 0.16 * defaults.block / 1000  # of a zone's walls
    zones = [_zone(table, shuttles, thickness) for table in file.zone]
    for index, zone in enumerate(zones):
        solids += _bin(zone, index, thickness) + _fittings(file, zone, index, thickness)
    stage = Stage(
        rigs,
        blocks,
        tuple(solids),
        material,
        setting("throw_share"),
        tuple(shuttles),
        file.free_slots,
        tuple(Patch(table.name, *_rectangle(table)) for table in file.plate),
        tuple(Fan(_pose(t), t.size / 2000, t.reach / 1000, t.push / 1000, plate(t)) for t in file.fan),
        tuple(Dispenser(tuple(islice(coming, t.total)), t.every, t.delay, plate(t)) for t in file.dispenser),
        tuple(Patch(z.name, z.pose, z.half, z.shuttle) for z, t in zip(zones, file.zone, strict=True) if t.chute),
        tuple(tuple(islice(coming, len(table.blocks))) for table in file.feeder),
    )
    names = [fold(zone.name) for zone in zones]
    places = [names.index(fold(table.zone)) for table in file.goal]
    goals = [KINDS[g.kind].of(g, place, zones[place], stage) for g, place in zip(file.goal, places, strict=True)]
    pelted = [names.index(fold(tower.zone)) for tower in file.tower if tower.standing]
    for place in (*pelted, *(goal.zone for goal in goals if goal.targets)):
        zones[place] = replace(zones[place], holds_targets=True)
    return Level(source, stage, tuple(zones), tuple(goals))


def _rigs(source: LevelSource, origin: str) -> Iterator[Rig]:
    for number, (table, arm_file) in enumerate(zip(source.file.arm, source.arms, strict=True), 1):
        try:
            yield place_arm(arm_file, table.at, table.yaw, table.limits, table.start)
        except InputError as error:
            raise InputError(f"{origin}: arm {number}: {error}") from None


def build_blocks(source: LevelSource) -> list[Block]:
    """`Stage.every_block`, and then `Stage.fed_blocks`."""
    tables, seed = list(source.file.block), source.file.seed
    for dispenser in source.file.dispenser:
        place = {"at": dispenser.at, "yaw": dispenser.yaw, "velocity": dispenser.velocity}
        tables += [BlockTable(**asdict(item), **place) for item in _dealt(dispenser, seed)]  # type: ignore[arg-type]
    tables += [_fed(feeder, item) for feeder in source.file.feeder for item in feeder.blocks]
    return [build_block(table, source, number) for number, table in enumerate(tables)]


def _fed(feeder: FeederTable, item: ItemTable) -> BlockTable:
    properties = {name: getattr(item, name) for name in ItemTable.__struct_fields__}
    return BlockTable(**properties, at=feeder.at, yaw=feeder.yaw, velocity=feeder.velocity)


def build_block(table: BlockTable, source: LevelSource, number: int) -> Block:
    hinge = _hinge(table.hinge) if table.hinge else None
    return Block(
        _box(table, table.size or source.block),
        table.colour,
        metres(table.velocity),
        table.weight,
        table.shape == "ball",
        hinge,
        table.friction,
        table.bounce,
        table.grabbable and not hinge,
        table.returns and not hinge,
        table.fragile,
        number,
    )


def _dealt(table: DispenserTable, level_seed: int) -> list[ItemTable]:
    """The list over and over; with a seed, shuffled each time, so that chance never withholds a kind for long."""
    items: list[ItemTable] = []
    dice = Dice(level_seed << 32 | (table.seed or 0))
    while len(items) < table.total:
        items += table.blocks if table.seed is None else dice.shuffled(table.blocks)
    return items[: table.total]


def _hinge(table: HingeTable) -> Hinge:
    limits = table.limits and (radians(table.limits[0]), radians(table.limits[1]))
    largest = max(map(abs, table.axis))  # so that an axis of tiny numbers does not vanish when squared
    x, y, z = (part / largest for part in table.axis)
    return Hinge(metres(table.at), unit((x, y, z)), limits, table.spring)


def _pose(table: BlockTable | SolidTable | FanTable) -> Pose:
    return multiply(about_z(radians(table.yaw)), from_vector((0.0, radians(table.pitch), 0.0))), metres(table.at)


def _box(table: BlockTable | SolidTable, size: Size) -> Box:
    return Box(_pose(table), scale(metres(size if isinstance(size, tuple) else (size,) * 3), 0.5))


def _shuttle(table: SolidTable | ZoneTable, shuttles: list[Shuttle], plate: int | None = None) -> Shuttle | None:
    """Adds it to `shuttles`."""
    if not table.travel or not any(table.travel):
        return None
    shuttles.append(Shuttle(metres(table.travel), table.period, len(shuttles), plate))
    return shuttles[-1]


def _solid(table: SolidTable, shuttles: list[Shuttle], plate: int | None) -> Solid:
    box, shuttle = _box(table, table.size), _shuttle(table, shuttles, plate)
    belt = scale(box.pose[0][0], table.belt / 1000)
    return Solid(box, belt, shuttle, None, table.friction, table.bounce, table.launch / 1000, plate)


def _rectangle(table: ZoneTable | PlateTable) -> tuple[Pose, tuple[float, float]]:
    return (about_z(radians(table.yaw)), metres(table.at)), (table.size[0] / 2000, table.size[1] / 2000)


def _zone(table: ZoneTable, shuttles: list[Shuttle], thickness: float) -> Zone:
    wall, shuttle = table.wall / 1000 or thickness * table.hoop, _shuttle(table, shuttles)
    return Zone(table.name, *_rectangle(table), wall, shuttle, table.hoop, table.chute, table.keep_clear)


def _fittings(file: LevelFile, zone: Zone, index: int, thickness: float) -> list[Solid]:
    """A tower's pillar, or a basket's backboard and the floor of its net: see `open_nets`."""
    (x, y), name, t = zone.half, fold(zone.name), thickness / 2
    pillars = [zone.pose[1][2] / 2 for tower in file.tower if fold(tower.zone) == name]
    boards = [basket.board / 2000 for basket in file.basket if fold(basket.zone) == name and basket.board]
    parts = [((0.0, 0.0, -z), (x, y, z)) for z in pillars]
    parts += [((x + t, 0.0, zone.wall + z), (t, _BOARD_WIDTH * y, z)) for z in boards]
    if zone.hoop and any(fold(basket.zone) == name for basket in file.basket):
        parts.append(((0.0, 0.0, -_NET_DEPTH * thickness - t), (x, y, t)))
    return [Solid(Box((zone.pose[0], apply(zone.pose, at)), half), zone=index) for at, half in parts]


def _bin(zone: Zone, index: int, thickness: float) -> list[Solid]:
    """Walls just outside the zone's floor. A zone that moves, or a bin off the ground, also brings its floor."""
    (x, y), z, t = zone.half, zone.wall / 2, thickness / 2
    parts: list[tuple[Vector, Vector]] = []
    if zone.wall:
        for side in (-1.0, 1.0):
            parts += [((side * (x + t), 0.0, z), (t, y + 2 * t, z)), ((0.0, side * (y + t), z), (x, t, z))]
    if zone.pose[1][2] > 0.0 and (zone.shuttle or zone.wall) and not zone.hoop:
        rim = 2 * t if zone.wall else 0.0
        parts.append(((0.0, 0.0, -t), (x + rim, y + rim, t)))
    return [Solid(Box((zone.pose[0], apply(zone.pose, at)), half), ZERO, zone.shuttle, index) for at, half in parts]
