"""Best times. Each record is simply its replay, in a file of its own that is never written twice.

So there is no index to damage, and two copies of the game need no lock: each adds files, and removes only those
that it has seen beaten twice. The runner-up stays, to stand in if the best is ever damaged.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

import msgspec
import tomli_w
from msgspec import Meta

from .. import files, paths
from ..play.catalogue import Entry, LevelSet, sets
from ..play.fingerprint import RULES
from ..play.medals import medal
from ..tables import Table, read_toml
from ..words import fold
from .replays.replay_file import Summary, Ticks, Way, read_summary
from .store import Keeper

if TYPE_CHECKING:
    from .replays.replay import Replay

OPEN_AHEAD = 2  # this many unfinished levels of a set are open, so that no one level blocks the way
_KEPT = 2


@dataclass(frozen=True)
class Record:
    summary: Summary
    path: Path
    unsaved: "Replay | None" = field(default=None, compare=False)  # if it could not be written to `path`

    @property
    def ticks(self) -> int:
        return self.summary.won_at or 0

    @property
    def rank(self) -> tuple[int, int]:
        """Lower is better. Of two programs with the same time, the shorter wins."""
        return self.ticks, self.summary.steps

    def replay(self) -> "Replay":
        """Raises InputError if the file has gone."""
        from .replays.replay import read_replay  # it brings in numba, which menus do without

        return self.unsaved or read_replay(self.path)


class Outcome(NamedTuple):
    improved: bool
    previous: Record | None


class SetRun(Table):
    """A set played in one go."""

    format: Literal[1]
    set: str
    way: Way
    rules: int
    keys: tuple[str, ...]
    ticks: Annotated[tuple[Ticks, ...], Meta(min_length=1)]  # of each level


class _Contest(NamedTuple):
    """Times are compared only within one of these."""

    key: str
    rules: int
    way: str
    practice: bool


class Records(Keeper):
    def __init__(self) -> None:
        super().__init__()
        self.folder = paths.home() / "records"
        self._contests: dict[_Contest, list[Record]] = defaultdict(list)  # best first
        self._by_folder: dict[str, set[_Contest]] = defaultdict(set)
        self._seen: set[Path] = set()
        self._scan(self.folder)
        found = (self._read(path, _read_set_run) for path in files.listing(self.folder / "sets", "*.toml"))
        self._set_runs = [run for run in found if run]

    def best(self, entry: Entry, way: str = "driven", practice: bool = False) -> Record | None:
        return next(iter(self._contests.get(_Contest(entry.key, RULES, way, practice), ())), None)

    def older(self, entry: Entry) -> list[Record]:
        """The best times set before this level was edited or the rules changed, fastest first."""
        contests = self._by_folder.get(self._folder_of(entry).name, ())
        found = [self._contests[c][0] for c in contests if (c.key, c.rules) != (entry.key, RULES)]
        return sorted(found, key=lambda record: (record.rank, record.path))

    def medal(self, entry: Entry, way: str = "driven") -> str | None:
        best = self.best(entry, way)
        return medal(entry.source.file.medals, best.ticks) if best else None

    def is_finished(self, entry: Entry) -> bool:
        """In any way, at any speed, in any version."""
        ways = (self.best(entry, way, practice) for way in ("driven", "program") for practice in (False, True))
        return self._folder_of(entry).name in self._by_folder or any(ways)

    def is_open(self, entry: Entry) -> bool:
        levels = next((level_set.levels for level_set in sets() if level_set.id == entry.set_id), ())
        unfinished = [level.id for level in levels if not self.is_finished(level)]
        return entry.id not in unfinished[OPEN_AHEAD:]

    def submit(self, entry: Entry, replay: "Replay") -> Outcome:
        """Keeps the run if it is the best of its kind. One that cannot be written still stands until the game ends."""
        summary, folder = replay.summary, self._folder_of(entry)
        self._scan(folder)  # another copy of the game may have been playing
        previous = next(iter(self._contests.get(_contest(summary), ())), None)
        record = Record(summary, folder, replay)
        if summary.won_at is None or (previous and previous.rank <= record.rank):
            return Outcome(False, previous)
        name = f"{summary.way}{'-practice' * summary.practice}-{summary.key[:8]}-{summary.won_at}"
        if path := self._write(lambda: files.write_new(folder, name, ".replay", replay.to_bytes()), folder):
            record = Record(summary, path)
            self._seen.add(path)
        self._add(record, folder)
        if path:
            self._prune(_contest(summary))
        return Outcome(True, previous)

    def set_total(self, level_set: LevelSet, way: str = "driven") -> int | None:
        """The sum of the best times, once every level has one."""
        found = [best.ticks for entry in level_set.levels if (best := self.best(entry, way))]
        return sum(found) if found and len(found) == len(level_set.levels) else None

    def best_set_run(self, level_set: LevelSet, way: str = "driven") -> tuple[int, ...] | None:
        """Each level's ticks, in the best run of the whole set in one go."""
        wanted = _keys(level_set), RULES, way
        return min((r.ticks for r in self._set_runs if (r.keys, r.rules, r.way) == wanted), key=sum, default=None)

    def submit_set_run(self, level_set: LevelSet, times: Sequence[int], way: Way = "driven") -> bool:
        """Whether it is the best so far."""
        previous = self.best_set_run(level_set, way)
        if previous and sum(previous) <= sum(times):
            return False
        run = SetRun(1, level_set.id, way, RULES, _keys(level_set), tuple(times))
        self._set_runs.append(run)
        folder, content = self.folder / "sets", tomli_w.dumps(msgspec.to_builtins(run)).encode()
        self._write(lambda: files.write_new(folder, f"{run.set}-{way}-{sum(times)}", ".toml", content), folder)
        return True

    def _folder_of(self, entry: Entry) -> Path:
        return self.folder / files.safe_name(f"{entry.set_id or 'yours'}-{fold(entry.id)}")

    def _scan(self, folder: Path) -> None:
        for path in files.listing(folder, "*.replay"):
            if path not in self._seen and (summary := self._read(path, read_summary)):
                self._seen.add(path)
                if summary.won_at is not None:
                    self._add(Record(summary, path), path.parent)

    def _add(self, record: Record, folder: Path) -> None:
        contest = _contest(record.summary)
        self._contests[contest] = sorted([*self._contests[contest], record], key=lambda record: record.rank)
        self._by_folder[fold(folder.name)].add(contest)

    def _prune(self, contest: _Contest) -> None:
        saved = [record for record in self._contests[contest] if not record.unsaved]
        self._contests[contest] = saved[:_KEPT]
        for beaten in saved[_KEPT:]:
            with suppress(OSError):
                beaten.path.unlink()


def _contest(summary: Summary) -> _Contest:
    return _Contest(summary.key, summary.rules, summary.way, summary.practice)


def _keys(level_set: LevelSet) -> tuple[str, ...]:
    return tuple(entry.key for entry in level_set.levels)


def _read_set_run(path: Path) -> SetRun:
    return read_toml(path, SetRun)
