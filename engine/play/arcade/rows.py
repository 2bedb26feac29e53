"""A game as the arrays that its compiled rules read, and those that they change. Other levels have empty ones."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...arms.geometry import metres
from ...maths.dice import Dice
from ...maths.pose import store_pose, unapply
from ...maths.vector import Array
from ...physics.bodies import ABSENT, BODY, Record, copied, new_bodies
from ...sim.clock import NEVER, ticks
from ...sim.colours import COLOURS
from ...sim.data import SLOT, fill_slot
from ...sim.toys.rows import NONE
from ...words import fold
from ..game_file import BasketTable, GameTable, TargetTable, TowerTable
from ..level import Level
from ..rulebook import breaking_speed

MICROMETRE = 1e-6
CHANCES, CHANCE_RANGE = 1024, 720_720  # numbers that are drawn beforehand, below one that each small count divides

# A ramped value is a pair: at no pressure, and at full pressure. Times are in ticks unless they say otherwise.
SETTINGS = np.dtype(
    [
        ("clock", "i8"),
        ("full", "i8"),
        ("lives", "i8"),  # or 0, for no limit
        ("ramp", "i8"),
        ("multiplier", "i8"),
        ("streak", "i8"),
        ("last_shot", "i8"),
        ("target", "i8"),  # or 0
        ("belts", "f8", 2),
        ("wind", "f8", 3),  # m/s²
        ("wind_after", "f8"),
        ("wind_every", "i8"),
        ("sides", "i8", 8),  # of each arm, from 0
        ("reaches", "f8", 8),  # m
        ("block_size", "f8"),
        ("breaking_speed", "f8"),  # m/s
        ("chances", "i8", CHANCES),
    ],
    align=True,
)

BIN, HOOP, TOWER, TRAY = range(4)

# One for each of the level's zones, in their order.
TARGET = np.dtype(
    [
        ("kind", "i8"),
        ("pose", "f8", (4, 4)),  # of its floor, at the start
        ("half", "f8", 2),
        ("wall", "f8"),
        ("side", "i8"),  # or NONE
        ("rank", "i8"),  # among its side's, so that two sides draw the same orders
        ("points", "i8"),
        ("clean", "i8"),
        ("bought", "f8", 2),  # s
        ("plain", "f8"),
        ("rest", "i8"),
        ("orders", "i8"),  # a bit for each colour
        ("patience", "f8", 2),  # s
        ("penalty", "i8"),
        ("sweep", "f8", 3),
        ("period", "f8"),  # s
        ("retreat", "f8", 3),
        ("shrink", "f8"),
        ("top", "f8"),
        ("standing", "?"),
    ],
    align=True,
)

# A solid that the game works: a belt, or a part of a basket or of a platform.
WORKED = np.dtype(
    [
        ("body", "i8"),
        ("target", "i8"),  # or NONE
        ("at", "f8", 3),  # in the target's frame
        ("half", "f8", 3),
        ("belt", "f8", 3),
        ("net", "?"),  # it is the floor of a hoop
    ],
    align=True,
)

FEEDER = np.dtype(
    [
        ("slots", "i8", 2),  # the start and the stop of its share of the pool
        ("kinds", "i8", 2),  # and of the kinds
        ("every", "f8", 2),  # s
        ("stock", "i8"),
        ("side", "i8"),  # or NONE
    ],
    align=True,
)

KIND = np.dtype([("body", BODY), ("slot", SLOT), ("after", "f8"), ("worth", "f8")], align=True)


def _whole(*names: str) -> np.dtype:
    return np.dtype([(name, "i8") for name in names])


# These four are what a Snapshot shows, so all their fields are whole numbers. Replays store them: change none.
STATUS = _whole("clock", "buzzer", "ended", "ending", "winner")
SIDE = _whole("score", "streak", "best_streak", "lives", "scored", "missed", "shots")
TARGET_STATE = _whole(
    *("order", "left", "patience", "last_order", "posted", "resting"),  # of a basket
    *("sunk", "deepest", "rate", "height"),  # of a tower, in micrometres and ticks
)
FEEDER_STATE = _whole("countdown", "next", "dealt", "given")  # next: a kind. dealt: a bit for each, in this round

OUT_OF_TIME, OUT_OF_LIVES, TARGET_REACHED = range(1, 4)

# What the game knows of the block in each slot.
PIECE = np.dtype(
    [
        ("in_play", "?"),
        ("taken", "?"),  # it has been held, and not put back on a belt
        ("returned", "?"),  # it has been put back on one
        ("ridden", "?"),  # on one, so it has no place of its own
        ("thrown", "?"),
        ("struck", "?"),  # something, since it was let go
        ("late", "?"),  # it was let go too late to count
        ("spent", "?"),  # it has been through a hoop
        ("paid", "?"),  # it has bought its time, in a tower
        ("side", "i8"),  # that answers for it, or NONE
        ("feeder", "i8"),  # or NONE
        ("worth", "f8"),
        ("arm", "i8"),  # that last held it
        ("let_go", "i8"),  # the tick
        ("let_go_at", "f8", 3),
        ("struck_at", "f8", 3),
        ("height", "f8"),  # of its centre, a tick ago
        ("grounded", "i8"),  # ticks since it touched the floor
        ("still", "i8"),  # ticks
        ("borne", "i8"),  # by this tower, in this tick; or NONE
        ("on", "i8"),  # and the body that it lies on there
        ("tower", "i8"),  # of which it is part, or NONE
        ("points", "i8"),  # that it earned there, and for which side
        ("earner", "i8"),
        ("joined", "i8"),  # the tick at which it did
    ],
    align=True,
)


class GameRules(NamedTuple):
    settings: Array  # one SETTINGS; or none, if the level is no game
    targets: Array
    worked: Array
    feeders: Array
    kinds: Array


class GameState(NamedTuple):
    status: Array
    sides: Array
    targets: Array
    feeders: Array
    pieces: Array

    def shown(self) -> tuple[int, ...]:
        """`Snapshot.game`."""
        return tuple([value for rows in self[:-1] for row in rows.tolist() for value in row])


_NO_RULES = GameRules(*(np.zeros(0, row) for row in (SETTINGS, TARGET, WORKED, FEEDER, KIND)))
_NO_STATE = GameState(*(np.zeros(0, row) for row in (STATUS, SIDE, TARGET_STATE, FEEDER_STATE, PIECE)))


def copy_game(state: GameState) -> GameState:
    return GameState._make(map(copied, state)) if len(state.status) else state


def rules_of(level: Level) -> GameRules:
    return _game_rules(level) if level.file.game else _NO_RULES


@lru_cache(maxsize=4)
def _game_rules(level: Level) -> GameRules:
    assert level.file.game
    return GameRules(_settings(level, level.file.game), _targets(level), _worked(level), _feeders(level), _kinds(level))


def new_game(level: Level, rules: GameRules) -> GameState:
    """The start, but for what `opening` adds by chance."""
    if not level.file.game:
        return _NO_STATE
    counts = 1, level.file.sides, len(rules.targets), len(rules.feeders), len(level.stage.pool)
    state = GameState._make(np.zeros(count, rows.dtype) for count, rows in zip(counts, _NO_STATE, strict=True))
    state.status[0] = rules.settings[0]["clock"], NEVER, NEVER, 0, NONE
    state.sides["lives"] = rules.settings[0]["lives"]
    state.targets["order"] = state.targets["last_order"] = state.feeders["next"] = NONE
    state.feeders["countdown"] = [ticks(feeder.delay) for feeder in level.file.feeder]
    state.pieces["tower"] = NONE
    return state


def target_tables(level: Level) -> list[TargetTable | None]:
    """For each zone, the basket or the tower that it is."""
    tables = {fold(table.zone): table for table in (*level.file.basket, *level.file.tower)}
    return [tables.get(fold(zone.name)) for zone in level.zones]


def _ramped(value: float | tuple[float, ...]) -> tuple[float, ...]:
    return value if isinstance(value, tuple) else (value, value)


def _side(side: int | None) -> int:
    return NONE if side is None else side - 1


def _settings(level: Level, game: GameTable) -> Array:
    rows, stage, arms = np.zeros(1, SETTINGS), level.stage, len(level.stage.rigs)
    row, size = rows[0], stage.rigs[0].block_size
    row["clock"], row["full"], row["ramp"] = ticks(game.clock), ticks(game.full or game.clock), ticks(game.ramp)
    row["lives"], row["target"], row["last_shot"] = game.lives or 0, game.target or 0, ticks(game.last_shot)
    row["multiplier"], row["streak"], row["belts"] = game.multiplier, game.streak, _ramped(game.belts)
    if wind := game.wind:
        row["wind"], row["wind_after"], row["wind_every"] = metres(wind.push), wind.after, ticks(wind.every)
    row["sides"][:arms] = [arm.side - 1 for arm in level.file.arm]
    row["reaches"][:arms] = [rig.arm.reach for rig in stage.rigs]
    row["block_size"], row["breaking_speed"] = size, breaking_speed(stage)
    dice = Dice(level.file.seed)
    row["chances"] = [dice.below(CHANCE_RANGE) for _ in range(CHANCES)]
    return rows


def _targets(level: Level) -> Array:
    rows, tables = np.zeros(len(level.zones), TARGET), target_tables(level)
    for index, (row, zone, table) in enumerate(zip(rows, level.zones, tables, strict=True)):
        store_pose(row["pose"], zone.pose)
        row["kind"], row["half"], row["wall"], row["shrink"], row["period"] = TRAY, zone.half, zone.wall, 1.0, 1.0
        if table:
            row["rank"] = sum(bool(other and other.side == table.side) for other in tables[:index])
            _describe(row, table, zone.hoop)
    return rows


def _describe(row: Record, table: TargetTable, hoop: bool) -> None:
    row["side"], row["points"], row["plain"] = _side(table.side), table.points, table.plain
    row["bought"], row["sweep"], row["period"] = _ramped(table.seconds), metres(table.sweep), table.period
    if isinstance(table, BasketTable):
        row["kind"], row["clean"], row["rest"] = HOOP if hoop else BIN, table.clean, ticks(table.rest)
        row["orders"] = sum(1 << COLOURS.index(colour) for colour in set(table.orders))
        row["patience"], row["penalty"] = _ramped(table.patience), ticks(table.penalty)
        row["retreat"], row["shrink"] = metres(table.retreat), table.shrink
    elif isinstance(table, TowerTable):
        row["kind"], row["standing"] = TOWER, table.standing
        row["top"] = table.top / 1000 if table.top else row["pose"][2, 3]


def _worked(level: Level) -> Array:
    rows, tables = [], target_tables(level)
    for body, solid in enumerate(level.stage.solids, len(level.stage.pool)):
        (_, centre), half = solid.box
        if solid.zone is not None and tables[solid.zone]:
            at = unapply(level.zones[solid.zone].pose, centre)
            rows.append((body, solid.zone, at, half, solid.belt, level.zones[solid.zone].hoop and at[2] < 0.0))
        elif any(solid.belt) and solid.plate is None:
            rows.append((body, NONE, centre, half, solid.belt, False))
    return np.array(rows, WORKED)


def _feeders(level: Level) -> Array:
    rows, slot, kind = np.zeros(len(level.file.feeder), FEEDER), len(level.stage.every_block), 0
    for row, table in zip(rows, level.file.feeder, strict=True):
        row["slots"] = slot, (slot := slot + table.slots)
        row["kinds"] = kind, (kind := kind + len(table.blocks))
        row["every"], row["stock"], row["side"] = _ramped(table.every), table.stock or table.slots, _side(table.side)
    return rows


def _kinds(level: Level) -> Array:
    tables = [item for feeder in level.file.feeder for item in feeder.blocks]
    rows = np.zeros(len(tables), KIND)
    rows["body"] = new_bodies(len(rows))
    for row, table, block in zip(rows, tables, level.stage.fed_blocks, strict=True):
        fill_slot(row["body"], row["slot"], block, level.stage.rigs[0].block_size)
        row["body"]["kind"], row["body"]["alive"] = ABSENT, False
        row["after"], row["worth"] = table.after, table.worth
    return rows
