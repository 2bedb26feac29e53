"""A replay: a level and a run of it, which can be watched from any moment without simulating anything."""

import zlib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path

import msgspec
import numpy as np

from ...control.actions import NOTHING, Action
from ...errors import InputError
from ...maths.vector import Array
from ...play.level import Level, build_level
from ...play.level_file import LevelSource
from ...sim.command import HELD
from ...sim.snapshot import Event, Snapshot, blend
from . import replay_file
from .replay_file import UNPACKED_LIMIT, Damaged, Summary, inflate
from .track import CHUNK_TICKS, Chunk, Layout, spans

_ALL_ACTIONS = sum(Action)


class Replay:
    def __init__(self, summary: Summary, source: LevelSource, chunks: Sequence[bytes], origin: str = "replay") -> None:
        self.summary, self.source, self.origin = summary, source, origin
        self.chunks = chunks  # deflated
        self.ticks = summary.ticks
        self._layout, self._spans = Layout(source), spans(summary.ticks)
        self._chunk = lru_cache(maxsize=3)(partial(_unpack, self._layout, chunks, self._spans))

    @cached_property
    def level(self) -> Level:
        return build_level(self.source, self.origin)

    @cached_property
    def commands(self) -> Array:
        """(ticks, arms, columns)"""
        return np.concatenate([chunk.commands for chunk in self.unpacked()])

    def snapshot(self, tick: float) -> Snapshot:
        """Any moment, held at the start and the end. It has no events: see `events`."""
        tick = min(max(tick, 0), self.ticks)
        _, ticks, poses, _ = self._chunk_at(tick)
        index = bisect_right(ticks, tick) - 1
        before = self._layout.snapshot(ticks[index], poses[index])
        if tick == before.tick:
            return before
        after = self._layout.snapshot(ticks[index + 1], poses[index + 1])
        return blend(before, after, (tick - before.tick) / (after.tick - before.tick))

    def events(self, after: float, until: float) -> tuple[Event, ...]:
        """All that happened later than `after`, up to and including `until`."""
        found: list[Event] = []
        for index in range(self._index_at(after), self._index_at(until) + 1):
            rows = self._chunk(index).events
            found += self._layout.events(rows[(after < rows[:, 0]) & (rows[:, 0] <= until)])
        return tuple(found)

    def held(self, tick: float) -> Action:
        """What the player held as that tick began."""
        if not 0 <= tick < self.ticks:
            return NOTHING
        bits = self._chunk_at(tick).commands[int(tick) % CHUNK_TICKS, :, HELD]
        return Action(int(np.bitwise_or.reduce(bits)) & _ALL_ACTIONS)

    def snapshots(self) -> Iterator[Snapshot]:
        """Every stored pose, in order."""
        for chunk in self.unpacked():
            yield from map(self._layout.snapshot, chunk.pose_ticks[:-1], chunk.poses)
        yield self.snapshot(self.ticks)

    def unpacked(self) -> Iterator[Chunk]:
        return map(self._chunk, range(len(self.chunks)))

    def to_bytes(self) -> bytes:
        return replay_file.encode(self.summary, [zlib.compress(msgspec.json.encode(self.source)), *self.chunks])

    def _index_at(self, tick: float) -> int:
        return min(max(int(tick) // CHUNK_TICKS, 0), len(self.chunks) - 1)

    def _chunk_at(self, tick: float) -> Chunk:
        return self._chunk(self._index_at(tick))


def read_replay(path: Path) -> Replay:
    """Every part is checked here, so that watching cannot fail half-way. No other file is opened."""
    summary, sections = replay_file.read_sections(path)
    if len(sections) != 1 + len(spans(summary.ticks)):
        raise Damaged(path, "its track is not as long as it claims")
    source = replay_file.decode_json(inflate(sections[0], path), LevelSource, path)
    if len(source.arms) != len(source.file.arm):
        raise Damaged(path, "it does not hold one model for each arm")
    layout, unpacked = Layout(source), 0
    for chunk, span in zip(sections[1:], spans(summary.ticks), strict=True):
        content = inflate(chunk, path)
        unpacked += len(content)
        if unpacked > UNPACKED_LIMIT:
            raise InputError(f"{path}: unpacks to more than the limit of {UNPACKED_LIMIT / 1e6:g} MB")
        try:
            layout.split(content, span)
        except ValueError as error:
            raise Damaged(path, error) from None
    return Replay(summary, source, sections[1:], str(path))


def _unpack(layout: Layout, chunks: Sequence[bytes], chunk_spans: Sequence[range], index: int) -> Chunk:
    return layout.unpack(zlib.decompress(chunks[index]), chunk_spans[index])
