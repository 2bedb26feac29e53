"""The track: a run's commands, poses and events, in chunks of two seconds that each stand alone.

Every constant here is part of the replay format.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...maths.vector import Array
from ...play.level_file import LevelSource
from ...play.packing import Packed, pack, split
from ...sim.command import TARGETS, Command
from ...sim.snapshot import NO_BLOCK, ArmState, Event, Happening, Snapshot

CHUNK_TICKS = 240
EVENTS_PER_TICK = 8  # the rest, always the softest impacts, would be neither seen nor heard

# Steps to the unit, as poses are rounded.
_PER_RADIAN = 2**14
_PER_METRE_OF_BEND = 2**19
_PER_METRE = 50_000
_PER_QUATERNION = 2**13
_PER_OPENING = 256
_PER_SPEED = 1000

_KINDS = "GRAB", "MISS", "RELEASE", "IMPACT", "RETURN", "SCORE", "WIN"  # only append
_EVENT_COLUMNS = 7  # tick, kind, block, x, y, z, speed
_CROWD = 100  # with more blocks than this, poses are kept half as often


class Chunk(NamedTuple):
    commands: Array  # (ticks, arms, columns)
    pose_ticks: list[int]  # from the tick before its first command to that after its last
    poses: Array  # (len(pose_ticks), columns)
    events: Array  # (events, columns)


class Layout:
    """The columns of a level's track. A pose is each arm's joints, opening and block; progress; then the blocks."""

    def __init__(self, source: LevelSource) -> None:
        self.blocks, self.goals = len(source.file.block), len(source.file.goal)
        self.stride = 2 if self.blocks <= _CROWD else 4  # ticks between poses
        joints = [[_PER_RADIAN] * len(arm.joint) + [_PER_METRE_OF_BEND] * 3 * len(arm.segment) for arm in source.arms]
        self.joint_counts = [len(arm) for arm in joints]
        self.command_shape = len(joints), TARGETS + max(self.joint_counts)
        arms = [steps for arm in joints for steps in (*arm, _PER_OPENING, 1)]
        blocks = [_PER_METRE] * 3 * self.blocks + [_PER_QUATERNION] * 4 * self.blocks
        self.steps = np.array(arms + [1] * self.goals + blocks, float)

    def pose_row(self, snapshot: Snapshot) -> Array:
        arms = [part for arm in snapshot.arms for part in (arm.q, (arm.opening, arm.holding))]
        progress = snapshot.progress or (0,) * self.goals
        return np.concatenate((*arms, progress, snapshot.positions.ravel(), snapshot.orientations.ravel()))

    def snapshot(self, tick: int, row: Array) -> Snapshot:
        """Whatever the row holds, its indices are those of real blocks and its rotations are rotations."""
        values, arms, place = row / self.steps, [], 0
        for count in self.joint_counts:
            opening, holding = values[place + count : place + count + 2].tolist()
            arms.append(ArmState(values[place : place + count], min(max(opening, 0.0), 1.0), self._block(holding)))
            place += count + 2
        progress = tuple(min(max(int(count), 0), self.blocks) for count in values[place : place + self.goals])
        blocks = values[place + self.goals :]
        positions, orientations = blocks[: 3 * self.blocks].reshape(-1, 3), blocks[3 * self.blocks :].reshape(-1, 4)
        orientations[~orientations.any(axis=1), 0] = 1.0
        orientations /= np.linalg.norm(orientations, axis=1, keepdims=True)
        return Snapshot(tick, tuple(arms), positions, orientations, progress=progress)

    def events(self, rows: Array) -> list[Event]:
        return [
            Event(
                Happening[_KINDS[kind]],
                (x / _PER_METRE, y / _PER_METRE, z / _PER_METRE),
                self._block(block),
                abs(speed) / _PER_SPEED,
            )
            for _, kind, block, x, y, z, speed in rows.tolist()
            if 0 <= kind < len(_KINDS)
        ]

    def pack(self, commands: Sequence[Command], poses: Sequence[Array], events: Sequence[Sequence[float]]) -> bytes:
        arms, columns = self.command_shape
        tables = (
            np.array(commands, np.int32).reshape(-1, arms * columns),
            _rounded(np.array(poses) * self.steps),
            _rounded(np.array(events, float).reshape(-1, _EVENT_COLUMNS)),
        )
        return b"".join(map(pack, tables))

    def split(self, content: bytes, span: range) -> list[Packed]:
        """The tables of the chunk that holds the commands `span`. Raises ValueError if they do not fit."""
        (arms, columns), ticks, poses = self.command_shape, len(span), len(span[:: self.stride]) + 1
        shapes = (
            (range(ticks, ticks + 1), arms * columns),
            (range(poses, poses + 1), len(self.steps)),
            (range(ticks * EVENTS_PER_TICK + 1), _EVENT_COLUMNS),
        )
        return split(content, shapes)

    def unpack(self, content: bytes, span: range) -> Chunk:
        commands, poses, events = (table.unpacked() for table in self.split(content, span))
        return Chunk(commands.reshape(-1, *self.command_shape), [*span[:: self.stride], span.stop], poses, events)

    def _block(self, index: float) -> int:
        return int(index) if 0 <= index < self.blocks else NO_BLOCK


def spans(ticks: int) -> list[range]:
    """The commands in each chunk. Even a run of no ticks has one, for its first pose."""
    return [range(start, min(start + CHUNK_TICKS, ticks)) for start in range(0, max(ticks, 1), CHUNK_TICKS)]


def event_rows(tick: int, events: Sequence[Event]) -> list[tuple[float, ...]]:
    if len(events) > EVENTS_PER_TICK:
        events = sorted(events, key=lambda event: (event.kind is Happening.IMPACT, -event.speed))[:EVENTS_PER_TICK]
    return [
        (tick, _KINDS.index(kind.name), block, x * _PER_METRE, y * _PER_METRE, z * _PER_METRE, speed * _PER_SPEED)
        for kind, (x, y, z), block, speed in events
    ]


def _rounded(values: Array) -> Array:
    # Unlike clip, fmin and fmax also turn a NaN into a number.
    return np.rint(np.fmax(np.fmin(values, 2e9), -2e9)).astype(np.int32)
