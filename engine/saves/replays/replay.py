"""A replay: a level and a run of it, which can be watched from any moment without simulating anything."""

import zlib
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import ceil
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta

from ...control.actions import NOTHING, Action
from ...errors import InputError
from ...maths.vector import Array
from ...play.changes import Change, Spawn
from ...play.command_log import PAGE_TICKS, unpack_page
from ...play.defaults import from_stored, with_every_field
from ...play.level import Level, build_block, build_blocks, build_level
from ...play.level_file import LevelSource
from ...play.packing import split
from ...sim.command import HELD
from ...sim.snapshot import Event, Snapshot, blend
from ...sim.stage import Block
from . import format_1, replay_file
from .replay_file import MOST_TICKS, UNPACKED_LIMIT, Damaged, Summary, inflate
from .track import Chunk, Group, Layout, command_shape

_ALL_ACTIONS = sum(Action)
_MOST_POSES = 240  # in a chunk


class Header(msgspec.Struct):
    """The second section, which describes the others."""

    level: Any  # a LevelSource, with every field stated
    groups: Sequence[Group]
    events: Sequence[str]  # the kinds, by their numbers in the track
    # For each chunk: how many ticks it covers, and how many there are between its poses.
    chunks: Sequence[tuple[Annotated[int, Meta(ge=0, le=MOST_TICKS)], Annotated[int, Meta(ge=1, le=MOST_TICKS)]]]
    changes: Sequence[tuple[Annotated[int, Meta(ge=0, le=MOST_TICKS)], Any]] = ()  # a Change, after that tick


@dataclass(eq=False)
class Replay:
    summary: Summary
    source: LevelSource
    layout: Layout
    pages: Sequence[bytes]  # of commands, deflated
    chunks: Sequence[bytes]  # of the track, deflated
    spans: Sequence[range]  # for each chunk, the ticks of all its poses but the last, which is at the stop
    programs: Sequence[str] = ()  # each macro that ran, as the text of a file
    origin: str = "replay"
    changes: Sequence[tuple[int, Change]] = ()  # as a Run has them

    def __post_init__(self) -> None:
        layout, pages, chunks, spans = self.layout, self.pages, self.chunks, self.spans
        self.ticks, self._starts, shape = self.summary.ticks, [span.start for span in spans], command_shape(self.source)
        self._page: Callable[[int], Array] = lru_cache(1)(lambda index: unpack_page(pages[index], shape))
        self._chunk: Callable[[int], Chunk] = lru_cache(3)(
            lambda index: layout.unpack(zlib.decompress(chunks[index]), spans[index])
        )
        self._recent: dict[int, Snapshot] = {}

    @cached_property
    def level(self) -> Level:
        return build_level(self.source, self.origin)

    @cached_property
    def commands(self) -> Array:
        """(ticks, arms, columns)"""
        return np.array(list(self.each_command()), np.int32).reshape(-1, *command_shape(self.source))

    @property
    def program(self) -> str:
        """The one macro that ran, or the longest of several. Raises InputError if it holds none."""
        if not self.programs:
            raise InputError(f"{self.origin}: holds no program")
        return max(self.programs, key=len)

    def each_command(self) -> Iterator[Array]:
        for index in range(len(self.pages)):
            yield from self._page(index)

    def snapshot(self, tick: float) -> Snapshot:
        """Any moment, held at the start and the end. It has no events: see `events`."""
        tick = min(max(tick, 0), self.ticks)
        ticks, poses, _ = self._chunk(self._index_at(tick))
        index = bisect_right(ticks, tick) - 1
        before = self._snapshot(ticks[index], poses[index])
        if tick == before.tick:
            return before
        after = self._snapshot(ticks[index + 1], poses[index + 1])
        return blend(before, after, (tick - before.tick) / (after.tick - before.tick))

    def snapshots(self) -> Iterator[Snapshot]:
        """Every stored pose, in order."""
        for chunk in map(self._chunk, range(len(self.chunks))):
            yield from map(self._snapshot, chunk.pose_ticks[:-1], chunk.poses)
        yield self.snapshot(self.ticks)

    def events(self, after: float, until: float) -> tuple[Event, ...]:
        """All that happened later than `after`, up to and including `until`."""
        found: list[Event] = []
        for index in range(self._index_at(after), self._index_at(until) + 1):
            rows = self._chunk(index).events
            found += self.layout.events(rows[(after < rows[:, 0]) & (rows[:, 0] <= until)])
        return tuple(found)

    def held(self, tick: float) -> Action:
        """What the player held as that tick began."""
        if not 0 <= tick < self.ticks:
            return NOTHING
        page, row = divmod(int(tick), PAGE_TICKS)
        return Action(int(np.bitwise_or.reduce(self._page(page)[row, :, HELD])) & _ALL_ACTIONS)

    def to_bytes(self) -> bytes:
        chunks = [(span.stop - span.start, span.step) for span in self.spans]
        level, changes = with_every_field((self.source, self.changes))
        header = Header(level, self.layout.groups, self.layout.kinds, chunks, changes)
        texts = msgspec.json.encode(header), *(program.encode() for program in self.programs)
        return replay_file.encode(self.summary, [*map(zlib.compress, texts), *self.pages, *self.chunks])

    @cached_property
    def _catalogue(self) -> list[Block]:
        """As a Simulation has it."""
        blocks, spawns = build_blocks(self.source), (c.block for _, c in self.changes if isinstance(c, Spawn))
        return blocks + [build_block(table, self.source, number) for number, table in enumerate(spawns, len(blocks))]

    def _snapshot(self, tick: int, row: Array) -> Snapshot:
        """The last two are kept, since many moments in a row may lie between them."""
        recent = self._recent
        if tick not in recent:
            kept = dict(list(recent.items())[-1:])
            recent = self._recent = kept | {tick: self.layout.snapshot(tick, row, self._catalogue)}
        return recent[tick]

    def _index_at(self, tick: float) -> int:
        return max(bisect_right(self._starts, tick) - 1, 0)


def read_replay(path: Path) -> Replay:
    """Every part is checked here, so that watching cannot fail half-way. No other file is opened."""
    version, summary, sections = replay_file.read_sections(path)
    try:
        replay = (_format_1 if version == 1 else _format_2)(path, summary, sections)
        _check_tables(path, replay)
    except InputError:
        raise
    except (ValueError, msgspec.MsgspecError, RecursionError) as error:
        raise Damaged(path, error) from None
    return replay


def _format_1(path: Path, summary: Summary, sections: list[bytes]) -> Replay:
    contents = _inflated(path, sections)
    source = _source(msgspec.json.decode(next(contents, b"")))
    parts, spans = list(format_1.pages_and_chunks(contents)), format_1.spans(source, summary.ticks)
    pages, chunks = [page for page, _ in parts if summary.ticks], [chunk for _, chunk in parts]
    return Replay(summary, source, format_1.layout(source), pages, chunks, spans, origin=str(path))


def _format_2(path: Path, summary: Summary, sections: list[bytes]) -> Replay:
    contents = _inflated(path, sections)
    header = msgspec.json.decode(next(contents, b""), type=Header)
    programs = [content.decode() for _, content in zip(range(summary.programs), contents, strict=False)]
    source, spans, start = _source(header.level), [], 0
    for ticks, stride in header.chunks:
        spans.append(range(start, start := start + ticks, stride))
    tables, count = sections[1 + summary.programs :], ceil(summary.ticks / PAGE_TICKS)
    layout = Layout(source, header.groups, header.events)
    changes = [(tick, from_stored(change, Change)) for tick, change in header.changes]
    return Replay(summary, source, layout, tables[:count], tables[count:], spans, programs, str(path), changes)


def _source(data: Any) -> LevelSource:
    source: LevelSource = from_stored(data, LevelSource)
    if len(source.arms) != len(source.file.arm):
        raise ValueError("it does not hold one model for each arm")
    return source


def _check_tables(path: Path, replay: Replay) -> None:
    spans, starts, (arms, columns) = replay.spans, range(0, replay.ticks, PAGE_TICKS), command_shape(replay.source)
    whole = spans and (spans[-1].stop, len(spans), len(starts)) == (replay.ticks, len(replay.chunks), len(replay.pages))
    if not whole or max(map(len, spans)) > _MOST_POSES:
        raise ValueError("its track is not as long as it claims")
    contents = _inflated(path, (*replay.pages, *replay.chunks))
    for start, content in zip(starts, contents, strict=False):
        rows = min(PAGE_TICKS, replay.ticks - start)
        split(content, [(range(rows, rows + 1), arms * columns)])
    for span, content in zip(spans, contents, strict=True):
        replay.layout.split(content, span)


def _inflated(path: Path, sections: Iterable[bytes]) -> Iterator[bytes]:
    """One section at a time, up to the limit for them all."""
    total = 0
    for section in sections:
        total += len(content := inflate(section, path))
        if total > UNPACKED_LIMIT:
            raise InputError(f"{path}: unpacks to more than the limit of {UNPACKED_LIMIT / 1e6:g} MB")
        yield content
