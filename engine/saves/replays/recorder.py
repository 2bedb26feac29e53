"""Making a replay as a run is played."""

import zlib
from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from copy import copy
from pathlib import Path
from typing import Any

from ... import files
from ...arms.outfits import NO_OUTFIT, Outfit
from ...errors import InputError, Refusal
from ...macros.macro_file import Macro
from ...macros.text import as_text, listing_of
from ...play.arcade.medals import score_medal
from ...play.changes import Change
from ...play.command_log import PAGE_TICKS
from ...play.fingerprint import RULES, level_key
from ...play.level import Level
from ...play.medals import Medal, medal, medals_for
from ...play.packing import deflate
from ...play.run import Run
from ...sim.clock import seconds
from ...sim.command import Command
from ...sim.snapshot import Event, Happening, Snapshot
from .replay import Replay
from .replay_file import FILE_LIMIT, MOST_TICKS, SECTION_LIMIT, UNPACKED_LIMIT, Summary
from .track import Layout

_CROWD = 100  # with more blocks than this, poses are kept half as often
# Once this share of a file's room is used, poses are this many ticks apart, so that a long run still fits.
_THINNING = (0.85, 3600), (0.75, 240), (0.6, 24)
_SPARE_SECTIONS = 3  # of room is left over: for the header, and for two chunks whose size is not yet known

_packer = ThreadPoolExecutor(1, "packing")  # with hundreds of blocks in motion, a chunk takes longer than a frame


class Recorder:
    """Steps a fresh run and packs its track a chunk at a time, so that a replay is ready the moment it is wanted."""

    def __init__(self, run: Run, like: Replay | None = None) -> None:
        """With `like`, it keeps the columns and the moments that that replay has."""
        assert run.tick == 0, "a replay starts at the start"
        self.run, source = run, run.level.source
        self._layout, self._planned = (like.layout, iter(like.spans)) if like else (Layout.of(source), iter(()))
        self._stride = 2 if len(run.sim.pool) <= _CROWD else 4
        self._spans: list[range] = []  # of the closed chunks
        self._chunks: list[bytes] = []
        self._packing: Future[tuple[bytes, int, int]] | None = None  # the chunk that was closed last
        self._packed = self._unpacked = 0  # bytes, with the commands
        self._outcome_when_full: dict[str, Any] | None = None
        self._ticks = 0
        self._open_chunk(run.snapshot)

    def copy(self) -> "Recorder":
        """With a copy of the run. Each goes on by itself, and its replay is that of its own run."""
        twin = copy(self)
        twin.run, twin._poses, twin._events = self.run.copy(), list(self._poses), list(self._events)
        twin._spans, twin._chunks = list(self._spans), list(self._chunks)
        return twin

    @property
    def full(self) -> bool:
        """The replay has reached a limit of its file. The run may go on, and only its result is recorded."""
        return self._outcome_when_full is not None

    def step(self, command: Command) -> Snapshot:
        snapshot = self.run.step(command)
        if self._outcome_when_full is None:
            span, tick = self._span, self._ticks + 1
            self._ticks = tick
            if snapshot.events:
                self._events.append((tick, snapshot.events))
            if (tick - span.start) % span.step == 0:
                self._poses.append(snapshot)
                if tick == span.stop:
                    self._close_chunk()
        return snapshot

    def replay(self, programs: Sequence[Macro] = (), practice: bool = False, outfit: Outfit = NO_OUTFIT) -> Replay:
        """The run so far. `programs` has a macro for each time that one was started."""
        self._take_packed()
        run, source, chunks, spans = self.run, self.run.level.source, list(self._chunks), list(self._spans)
        if self._ticks > self._span.start or not chunks:
            spans.append(span := range(self._span.start, self._ticks, self._span.step))
            chunks.append(self._pack(span, [*self._poses, run.snapshot][: len(span) + 1], self._events)[0])
        outcome = self._outcome()
        if (kept := self._outcome_when_full) is not None:
            cut = any(outcome[field] != kept[field] for field in ("won_at", "failed", "score"))
            outcome = outcome | {"hash": kept["hash"], "cut": True} if cut else kept
        texts = dict.fromkeys(as_text(listing_of(macro)) for macro in programs)
        fitting = [text for text in texts if len(text.encode()) < SECTION_LIMIT]
        summary = Summary(
            name=source.file.name,
            key=level_key(source),
            rules=RULES,
            way=run.way,
            practice=practice,
            outfit=outfit,
            steps=sum(len(macro.steps) for macro in programs),
            programs=len(fitting),
            ticks=self._ticks,
            **outcome,
        )
        pages = run.log.full_pages[: self._ticks // PAGE_TICKS] if self.full else run.log.pages()
        changes = [(tick, change) for tick, change in run.changes if tick < self._ticks]
        replay = Replay(summary, source, self._layout, pages, chunks, spans, fitting, changes=changes)
        replay.level = run.level
        return replay

    def _outcome(self) -> dict[str, Any]:
        """The summary's fields that the commands decide."""
        run = self.run
        result: dict[str, Any] = {"won_at": run.won_at, "failed": run.result and run.result.failure}
        result["failed_at"] = run.clock if result["failed"] else None
        if run.level.file.puzzle:
            result |= {"cases": run.cases_won, "travel": run.travel if run.solved else None}
        result["score"] = run.result and run.result.score
        return result | {"medal": medal_of(run), "splits": tuple(run.splits), "hash": run.hash()}

    def _open_chunk(self, first: Snapshot) -> None:
        spare = _SPARE_SECTIONS * SECTION_LIMIT
        used = max(self._packed / (FILE_LIMIT - spare), self._unpacked / (UNPACKED_LIMIT - spare))
        stride = next((stride for share, stride in _THINNING if used >= share), self._stride)
        self._span = range(self._ticks, min(self._ticks + max(stride, PAGE_TICKS), MOST_TICKS), stride)
        self._poses = [first]
        self._events: list[tuple[int, Sequence[Event]]] = []
        if planned := next(self._planned, None):
            self._span = planned
        elif used >= 1 or self._ticks >= MOST_TICKS:
            self._outcome_when_full = self._outcome()

    def _close_chunk(self) -> None:
        self._take_packed()
        self._spans.append(span := self._span)
        pages = self.run.log.full_pages[span.start // PAGE_TICKS :]
        self._packing = _packer.submit(self._pack, span, self._poses, self._events, pages)
        self._open_chunk(self._poses[-1])

    def _pack(
        self, span: range, poses: list[Snapshot], events: list[tuple[int, Sequence[Event]]], pages: Sequence[bytes] = ()
    ) -> tuple[bytes, int, int]:
        """A chunk, and the bytes that it and its pages of commands take, packed and unpacked."""
        if span.step > self._stride:  # impacts that cannot be seen need not be heard
            events = [(tick, [e for e in happened if e.kind is not Happening.IMPACT]) for tick, happened in events]
        content = self._layout.pack(poses, events)
        chunk = deflate(content)
        return chunk, sum(map(len, (chunk, *pages))), sum(map(len, (content, *map(zlib.decompress, pages))))

    def _take_packed(self) -> None:
        if self._packing:
            (chunk, packed, unpacked), self._packing = self._packing.result(), None
            self._chunks.append(chunk)
            self._packed += packed
            self._unpacked += unpacked


def medal_of(run: Run) -> Medal | None:
    """By its score; or by its time, against the medals for its way of playing."""
    if run.result and run.result.score is not None:
        return score_medal(run.level.file, run.result.score)
    return medal(medals_for(run.level.file, run.way), run.clock) if run.solved else None


def recorded(
    level: Level, commands: Iterable[Command], like: Replay | None = None, changes: Iterable[tuple[int, Change]] = ()
) -> Recorder:
    """A new run of a level, played by these commands and changes. A change that cannot be made is left out."""
    recorder, due = Recorder(Run(level), like), deque(changes)
    for tick, command in enumerate(commands):
        while due and due[0][0] <= tick:
            with suppress(Refusal):
                recorder.run.apply(due.popleft()[1])
        recorder.step(command)
    return recorder


def replay_of(run: Run, programs: Sequence[Macro] = ()) -> Replay:
    """The replay of a run that had no Recorder, made by playing its commands again."""
    recorder = recorded(run.level, run.commands, changes=run.changes)
    recorder.run.programmed, recorder.run.paired = run.programmed, run.paired
    recorder.run.cases_won = run.cases_won
    return recorder.replay(programs)


def write_replay(path: Path, run: Run, programs: Sequence[Macro] = ()) -> Replay:
    """Of the whole run. Raises InputError if it is too long for a replay, or cannot be written."""
    replay = replay_of(run, programs)
    if replay.ticks < run.tick:
        raise InputError(f"{path}: a replay of this run can hold only {seconds(replay.ticks):g} s")
    files.save(path, replay.to_bytes())
    return replay
