"""Making a replay as a run is played, and checking one by playing it again."""

import zlib
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from ...maths.vector import Array
from ...play.fingerprint import RULES, level_key
from ...play.level import Level
from ...play.packing import deflate
from ...play.run import Run
from ...sim.clock import seconds
from ...sim.command import Command
from ...sim.snapshot import Snapshot
from .replay import Replay
from .replay_file import FILE_LIMIT, MOST_TICKS, SECTION_LIMIT, UNPACKED_LIMIT, Summary
from .track import CHUNK_TICKS, Layout, event_rows


class _Result(NamedTuple):
    ticks: int
    won_at: int | None
    splits: tuple[int, ...]
    hash: str


class Recorder:
    """Steps a fresh run and packs its track a chunk at a time, so that a replay is ready the moment it is wanted."""

    def __init__(self, run: Run) -> None:
        assert run.tick == 0, "a replay starts at the start"
        self.run = run
        self._layout = Layout(run.level.source)
        self._chunks: list[bytes] = []
        self._packed = self._unpacked = 0  # bytes
        self._packing: Future[tuple[bytes, int]] | None = None  # the chunk that was closed last
        self._result_when_full: _Result | None = None
        self._commands: list[Command] = []
        self._poses: list[Array] = [self._layout.pose_row(run.snapshot)]
        self._events: list[tuple[float, ...]] = []

    @property
    def full(self) -> bool:
        """The replay has reached a limit of its file. The run may go on, unrecorded."""
        return self._result_when_full is not None

    def step(self, command: Command) -> Snapshot:
        snapshot = self.run.step(command)
        if self._result_when_full is None:
            self._commands.append(command.copy())
            if snapshot.events:
                self._events += event_rows(self.run.tick, snapshot.events)
            if len(self._commands) % self._layout.stride == 0:
                self._poses.append(self._layout.pose_row(snapshot))
                if len(self._commands) == CHUNK_TICKS:
                    self._close_chunk()
        return snapshot

    def replay(self, steps: int = 0, practice: bool = False) -> Replay:
        """The run so far. `steps` is the length of the program, if it was one."""
        self._take_packed()
        source, chunks = self.run.level.source, list(self._chunks)
        if self._commands or not chunks:
            last = [self._layout.pose_row(self.run.snapshot)] if len(self._commands) % self._layout.stride else []
            chunks.append(self._pack(self._commands, self._poses + last, self._events)[0])
        summary = Summary(
            name=source.file.name,
            key=level_key(source),
            rules=RULES,
            way="program" if self.run.programmed else "driven",
            practice=practice,
            steps=steps,
            **(self._result_when_full or self._result())._asdict(),
        )
        replay = Replay(summary, source, chunks)
        replay.level = self.run.level
        return replay

    def _result(self) -> _Result:
        run = self.run
        return _Result(run.tick, run.won_at, tuple(run.splits), run.hash())

    def _close_chunk(self) -> None:
        """Packs it on another thread: with hundreds of blocks in motion, that takes longer than a frame."""
        self._take_packed()
        packer = ThreadPoolExecutor(1, "packing")
        self._packing = packer.submit(self._pack, self._commands, self._poses, self._events)
        packer.shutdown(wait=False)
        self._commands, self._poses, self._events = [], self._poses[-1:], []
        if self._room() < 3 * SECTION_LIMIT:  # this chunk's size may decide whether the replay is full
            self._take_packed()
        if self.run.tick >= MOST_TICKS or self._room() < 2 * SECTION_LIMIT:
            self._result_when_full = self._result()

    def _pack(self, commands: list[Command], poses: list[Array], events: list[tuple[float, ...]]) -> tuple[bytes, int]:
        """The chunk, and its size unpacked."""
        content = self._layout.pack(commands, poses, events)
        return deflate(content), len(content)

    def _take_packed(self) -> None:
        if self._packing:
            (chunk, size), self._packing = self._packing.result(), None
            self._chunks.append(chunk)
            self._packed += len(chunk)
            self._unpacked += size

    def _room(self) -> int:
        return min(FILE_LIMIT - self._packed, UNPACKED_LIMIT - self._unpacked)


def replay_of(run: Run, steps: int = 0) -> Replay:
    """The replay of a run that had no Recorder, made by playing its commands again."""
    recorder = recorded(run.level, run.commands)
    recorder.run.programmed = run.programmed
    return recorder.replay(steps)


class Verdict(NamedTuple):
    problem: str | None  # how the replay differs from what its commands really do
    run: Run  # what they really do

    @property
    def ok(self) -> bool:
        return self.problem is None


def verify(replay: Replay) -> Verdict:
    recorder = recorded(replay.level, (command for chunk in replay.unpacked() for command in chunk.commands))
    problem = _difference(replay, recorder.replay())
    if problem and replay.summary.rules != RULES:
        problem += f"; it was made under version {replay.summary.rules} of the rules, and these are version {RULES}"
    return Verdict(problem, recorder.run)


def recorded(level: Level, commands: Iterable[Command]) -> Recorder:
    """A new run of a level, played by these commands."""
    recorder = Recorder(Run(level))
    for command in commands:
        recorder.step(command)
    return recorder


def _difference(claimed: Replay, true: Replay) -> str | None:
    said, found = claimed.summary, true.summary
    if said.won_at != found.won_at:
        return f"it claims {_outcome(said)}, but its commands give {_outcome(found)}"
    if (said.name, said.key) != (found.name, found.key):
        return "it does not hold the level that it claims"
    for index, (one, other) in enumerate(zip(claimed.chunks, true.chunks, strict=False)):
        if one != other and zlib.decompress(one) != zlib.decompress(other):  # builds of zlib deflate differently
            start = seconds(index * CHUNK_TICKS)
            return (
                f"its poses part from what its commands give, between {start:g} and {start + seconds(CHUNK_TICKS):g} s"
            )
    if said.splits != found.splits:
        return "its splits are not those that its commands give"
    if (said.ticks, said.hash) != (found.ticks, found.hash):
        return "its final state is not the one that its commands give"
    return None


def _outcome(summary: Summary) -> str:
    return "no win" if summary.won_at is None else f"a win in {seconds(summary.won_at):.3f} s"
