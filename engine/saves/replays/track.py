"""The track: a run's poses and events, for watching, in chunks that each stand alone.

A pose is a row of whole numbers. A replay lists its groups of columns and its kinds of event by name, and a reader
passes over those that it does not know, so a new one needs no new format.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
from msgspec import Meta

from ...maths.vector import Array
from ...play.arcade.scoreboard import shown_columns
from ...play.level_file import LevelSource
from ...play.packing import Packed, pack, split
from ...sim.command import TARGETS
from ...sim.snapshot import NO_BLOCK, ArmState, Event, Happening, Snapshot
from ...sim.stage import Block

# Steps to the unit, as values are rounded. Those of events are part of the format.
_PER_RADIAN = 2**14
_PER_METRE_OF_BEND = 2**19
_PER_METRE = 50_000
_PER_QUATERNION = 2**13
_PER_OPENING = 256
_PER_SPEED = 1000
_PER_LAG = 2**16

_OPTIONAL = {"lags"}  # groups that a snapshot may leave empty, and so may a replay

_EVENT_COLUMNS = 7  # tick, kind, block, x, y, z, speed
_EVENTS_PER_TICK = 8  # the rest, always the softest impacts, would be neither seen nor heard
_EVENTS_PER_CHUNK = 240 * _EVENTS_PER_TICK
_MOST_COLUMNS = 50_000  # in a pose, so that a small file cannot ask for a vast table


class Group(msgspec.Struct, frozen=True):
    """Neighbouring columns of a pose."""

    name: str
    columns: Annotated[int, Meta(ge=0)]
    steps: tuple[Annotated[int, Meta(ge=1, le=2**31)], ...]  # to the unit: one for all its columns, or one for each


class Chunk(NamedTuple):
    pose_ticks: list[int]  # from its span's start to its stop, both included
    poses: Array  # (len(pose_ticks), columns)
    events: Array  # (events, columns)


def groups_of(source: LevelSource) -> tuple[Group, ...]:
    """The groups that a run of this level records. Each is named after its field of the Snapshot."""
    groups, blocks = [], source.file.slots
    changing = blocks > len(source.file.block) or any(zone.chute for zone in source.file.zone)
    plates = len(source.file.plate)
    shuttles = sum(bool(table.travel) for table in source.file.solid) + sum(bool(z.travel) for z in source.file.zone)
    for number, arm in enumerate(source.arms, 1):
        steps = tuple(_PER_METRE if joint.slides else _PER_RADIAN for joint in arm.joint)
        steps += (_PER_METRE_OF_BEND,) * 3 * len(arm.segment)
        groups += [
            Group(f"arm{number}.q", len(steps), steps),
            Group(f"arm{number}.opening", 1, (_PER_OPENING,)),
            Group(f"arm{number}.holding", 1, (1,)),
        ]
    return (
        *groups,
        Group("progress", len(source.file.goal), (1,)),
        Group("positions", 3 * blocks, (_PER_METRE,)),
        Group("orientations", 4 * blocks, (_PER_QUATERNION,)),
        Group("lags", shuttles, (_PER_LAG,)),
        *([Group("pool", blocks, (1,))] if changing else []),  # 1 + the number of each slot's block, or 0
        *([Group("pressed", plates, (1,)), Group("pressed_ticks", plates, (1,))] if plates else []),
        *([Group("dispensed", len(source.file.dispenser), (1,))] if source.file.dispenser else []),
        *([Group("game", shown_columns(source.file), (1,))] if source.file.game else []),
    )


def command_shape(source: LevelSource) -> tuple[int, int]:
    return len(source.arms), TARGETS + max(len(arm.joint) + 3 * len(arm.segment) for arm in source.arms)


class Layout:
    """Converts between snapshots and the rows of a track."""

    def __init__(self, source: LevelSource, groups: Sequence[Group], kinds: Sequence[str]) -> None:
        """Raises ValueError if the groups do not fit the level."""
        self.groups, self.kinds = tuple(groups), tuple(kinds)
        starts = list(accumulate((group.columns for group in groups), initial=0))
        self.columns, self._arms = starts[-1], len(source.arms)
        wanted = {group.name: group.columns for group in groups_of(source)}
        self._known = {g.name: (g, start) for g, start in zip(groups, starts, strict=False) if g.name in wanted}
        found = {name: g.columns for name, (g, _) in self._known.items() if len(g.steps) in (1, g.columns)}
        needed = {name: columns for name, columns in wanted.items() if name in self._known or name not in _OPTIONAL}
        if self.columns > _MOST_COLUMNS or found != needed:
            raise ValueError("its columns do not fit the level")
        self._blocks = wanted["positions"] // 3

    @classmethod
    def of(cls, source: LevelSource) -> "Layout":
        return cls(source, groups_of(source), [kind.name for kind in Happening])

    def pack(self, poses: Sequence[Snapshot], events: Sequence[tuple[int, Sequence[Event]]]) -> bytes:
        """A chunk. `events` has each tick at which something happened, and what."""
        table = np.zeros((len(poses), self.columns))
        for name, (group, start) in self._known.items():
            part, _, field = name.rpartition(".")
            holders = [pose.arms[int(part.removeprefix("arm")) - 1] for pose in poses] if part else poses
            values = [getattr(holder, field) for holder in holders]
            if name == "pool":
                pools = {id(pool): pool for pool in values}  # snapshots share one until a block comes or goes
                cells = {key: np.array([1 + b.number if b else 0 for b in pool]) for key, pool in pools.items()}
                values = [cells[id(pool)] for pool in values]
            elif name in _OPTIONAL:
                values = [value if len(value) else (0,) * group.columns for value in values]
            table[:, start : start + group.columns] = np.array(values).reshape(len(poses), -1) * group.steps
        rows = [row for tick, happened in events for row in self._event_rows(tick, happened)][-_EVENTS_PER_CHUNK:]
        return pack(_rounded(table)) + pack(_rounded(np.array(rows, float).reshape(-1, _EVENT_COLUMNS)))

    def split(self, content: bytes, span: range) -> list[Packed]:
        """The tables of the chunk that has poses at the ticks of `span`. Raises ValueError if they do not fit."""
        poses = len(span) + 1
        return split(content, [(range(poses, poses + 1), self.columns), (range(_EVENTS_PER_CHUNK + 1), _EVENT_COLUMNS)])

    def unpack(self, content: bytes, span: range) -> Chunk:
        return Chunk([*span, span.stop], *(table.unpacked() for table in self.split(content, span)))

    def snapshot(self, tick: int, row: Array, catalogue: Sequence[Block] = ()) -> Snapshot:
        """Whatever the row holds, its indices are those of real blocks and its rotations are rotations."""
        values = {name: row[start : start + g.columns] / g.steps for name, (g, start) in self._known.items()}
        arms, numbers = [], [int(cell) - 1 for cell in values.get("pool", ())]
        pool = tuple(catalogue[number] if 0 <= number < len(catalogue) else None for number in numbers)
        for number in range(1, self._arms + 1):
            q, opening, holding = (values[f"arm{number}.{field}"] for field in ("q", "opening", "holding"))
            held = self._block(holding.item())
            arms.append(ArmState(q, min(max(opening.item(), 0.0), 1.0), NO_BLOCK if pool and not pool[held] else held))
        orientations = values["orientations"].reshape(-1, 4)
        orientations[~orientations.any(axis=1), 0] = 1.0
        orientations /= np.linalg.norm(orientations, axis=1, keepdims=True)
        progress = tuple(min(max(int(count), 0), self._blocks) for count in values["progress"])
        lags = tuple(min(max(float(lag), -1.0), 1.0) for lag in values.get("lags", ()))
        positions = values["positions"].reshape(-1, 3)
        plates = tuple(map(bool, values.get("pressed", ()))), tuple(map(float, values.get("pressed_ticks", ())))
        dispensed = tuple(max(int(count), 0) for count in values.get("dispensed", ()))
        game = tuple(map(int, values.get("game", ())))
        return Snapshot(tick, tuple(arms), positions, orientations, (), progress, lags, pool, *plates, dispensed, game)

    def events(self, rows: Array) -> Iterator[Event]:
        for _, kind, block, x, y, z, speed in rows.tolist():
            if 0 <= kind < len(self.kinds) and self.kinds[kind] in Happening.__members__:
                at = x / _PER_METRE, y / _PER_METRE, z / _PER_METRE
                yield Event(Happening[self.kinds[kind]], at, self._block(block), abs(speed) / _PER_SPEED)

    def _event_rows(self, tick: int, events: Sequence[Event]) -> Iterator[tuple[float, ...]]:
        if len(events) > _EVENTS_PER_TICK:
            events = sorted(events, key=lambda event: (event.kind is Happening.IMPACT, -event.speed))
        for event in events[:_EVENTS_PER_TICK]:
            if event.kind.name in self.kinds:
                at = (_PER_METRE * value for value in event.at)
                yield tick, self.kinds.index(event.kind.name), event.block, *at, event.speed * _PER_SPEED

    def _block(self, index: float) -> int:
        return int(index) if 0 <= index < self._blocks else NO_BLOCK


def _rounded(values: Array) -> Array:
    # Unlike clip, fmin and fmax also turn a NaN into a number.
    return np.rint(np.fmax(np.fmin(values, 2e9), -2e9)).astype(np.int32)
