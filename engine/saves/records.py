"""Best times and medals. A record is simply its replay, and a medal an empty file; neither is ever written twice.

So there is no index to damage, and two copies of the game need no lock: each adds files, and removes only records that
it has seen beaten twice. The runner-up stays, to stand in if the best is ever damaged.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from .. import files, paths
from ..play.catalogue import Entry, LevelSet, sets, user_levels
from ..play.fingerprint import RULES
from ..play.measures import MEASURES, Measure
from ..play.medals import MEDALS, Medal, best_medal, medal, medals_for
from ..words import fold
from . import first_release
from .places import place_of
from .record import Best, Contest, Outcome, Record
from .replays.replay_file import read_summary
from .scores import Scores
from .set_runs import SetRuns
from .storage import Storage

if TYPE_CHECKING:
    from .replays.replay import Replay

OPEN_AHEAD = 2  # this many unfinished levels of a set are open, so that no one level blocks the way

_KEPT = 2
_MEDAL_NAME = re.compile(r"(\w+)-(\w+)-([0-9a-f]+)-([0-9]+)")  # medal, way, key, rules


class Records:
    def __init__(self, storage: Storage | None = None) -> None:
        self.storage, self.folder = storage or Storage(), paths.home() / "records"
        self.set_runs = SetRuns(self.storage, self.folder / "sets")
        self.scores = Scores(self.storage)
        self._records: list[Record] = []  # best first
        self._medals: set[tuple[Path, Contest, Medal]] = set()  # with the folder that holds each
        self._bests: dict[object, list[Best]] = {}  # a cache, since menus ask in every frame
        self._kept: dict[tuple[Path, str], Medal | None] = {}  # likewise, by folder and way
        self._folders: dict[Entry, Path] = {}  # likewise
        self._scan(self.folder)

    def bests(self, entry: Entry) -> list[Best]:
        """One for each contest that has been won in this level: current ones first, and practice last."""
        version = entry, entry.key, None if entry.error else (entry.source.file.medals, entry.source.file.par)
        if version not in self._bests:
            own, first = self._own_records(entry), dict[Contest, Record]()
            for record in self._records:
                if record.summary.key == entry.key or id(record) in own:
                    first.setdefault(record.contest, record)
            found = [
                Best(entry.id, record, self._earned(entry, record, own), contest[:2] != (entry.key, RULES))
                for contest, record in first.items()
            ]
            found.sort(key=lambda best: (best.older, best.record.summary.practice, best.record.summary.way))
            self._bests[version] = found
        return self._bests[version]

    def all_bests(self, entries: Iterable[Entry]) -> Iterator[Best]:
        """Those of these levels, and then those of levels that are elsewhere or have gone."""
        listed = set()
        for best in (best for entry in entries for best in self.bests(entry)):
            listed.add(best.record.contest)
            yield best
        for record in sorted(self._records, key=lambda record: record.path.parent):
            if (contest := record.contest) not in listed:
                listed.add(contest)
                earned = [name for _, other, name in self._medals if other == contest]
                earned += [] if contest.practice else filter(None, [record.summary.medal])
                level = record.path.parent.name.removeprefix("yours-")
                yield Best(level, record, best_medal(earned), contest.rules != RULES)

    def best(self, entry: Entry, way: str = "driven", practice: bool = False, older: bool = False) -> Record | None:
        """With `older`, the best from before the level or the rules changed: if it can be, one of this very level."""
        found = [best.record for best in self.bests(entry) if best.older == older]
        found = [record for record in found if (record.summary.way, record.summary.practice) == (way, practice)]
        return min(found, key=lambda r: (r.summary.key != entry.key, -r.summary.rules, r.rank), default=None)

    def leaders(self, entry: Entry) -> dict[Measure, Record]:
        """A puzzle's record for each measure, once it is solved."""
        return _leaders([record for record in self._records if record.contest == (entry.key, RULES, "program", False)])

    def programs(self, key: str) -> list[Record]:
        """The program records of a level with this key that hold their programs, best first."""
        return [record for record in self._records if record.summary.key == key and record.summary.programs]

    def medal(self, entry: Entry, way: str = "driven") -> Medal | None:
        """The best ever earned in this level, under any rules and any medal times."""
        folder = self._folder_of(entry)
        earned = [best.medal for best in self.bests(entry) if best.record.summary.way == way]
        return best_medal(earned + [name for at, contest, name in self._medals if contest.way == way and at == folder])

    def kept_medal(self, entry: Entry, way: str = "driven") -> Medal | None:
        """`medal`, without reading the level: it leaves out any that today's times would give an old run."""
        if not self._kept:
            found: list[tuple[Path, str, Medal | None]] = [(at, c.way, name) for at, c, name in self._medals]
            found += [(r.path.parent, r.summary.way, r.summary.medal) for r in self._records if not r.summary.practice]
            for at, how, name in found:
                self._kept[at, how] = best_medal([name, self._kept.get((at, how))])
        return self._kept.get((self._folder_of(entry), way)) if self._kept else None

    def is_finished(self, entry: Entry) -> bool:
        """In any way, at any speed, in any version."""
        return bool(self.bests(entry) or self.medal(entry))

    def is_open(self, entry: Entry) -> bool:
        """A challenge opens when its level is won. With another arm, which is ranked apart, every level is open."""
        if entry.variant.arm:
            return True
        if entry.is_challenge:
            return self.is_finished(entry.unchallenged) or self.is_finished(entry)
        level_set = next((level_set for level_set in sets() if level_set.id == entry.set_id), None)
        if not level_set:
            return True
        unfinished = [level.id for level in level_set.levels if not self.is_finished(level)]
        return entry.id not in unfinished[OPEN_AHEAD:] or self._was_open(entry)

    def _was_open(self, entry: Entry) -> bool:
        """In the first release, to a player who won anything in it."""
        won = {record.path.parent.name for record in self._records if record.summary.rules == first_release.RULES}
        unfinished = [id for id in first_release.SETS.get(entry.set_id or "", ()) if f"{entry.set_id}-{id}" not in won]
        return bool(won) and entry.id in unfinished[:OPEN_AHEAD]

    def set_total(self, level_set: LevelSet, way: str = "driven") -> tuple[int, bool] | None:
        """The sum of the best times, once every level has one, and whether any of them is older."""
        current = [self.best(entry, way) for entry in level_set.levels]
        found = [best or self.best(e, way, older=True) for best, e in zip(current, level_set.levels, strict=True)]
        return (sum(best.ticks for best in found if best), not all(current)) if found and all(found) else None

    def submit(self, entry: Entry, replay: "Replay") -> Outcome:
        """Keeps a win unless a saved run is as good. One that cannot be written stands, and waits to be."""
        summary, folder = replay.summary, self._folder_of(entry)
        name = f"{summary.way}{'-practice' * summary.practice}-{summary.key[:8]}-{summary.won_at}"
        record = Record(summary, folder / f"{name}.replay", replay)
        self._scan(folder)  # another copy of the game may have been playing
        rivals = [other for other in self._records if other.contest == record.contest]
        previous = next(iter(rivals), None)
        if summary.won_at is None or (replay.source.file.puzzle and not summary.measures):
            return Outcome(False, previous)
        saved, before = [other for other in rivals if not other.unsaved], _leaders(rivals)

        def write() -> None:
            record.path, record.unsaved = files.write_new(folder, name, ".replay", replay.to_bytes()), None
            self._prune(entry, record.contest)

        leads = any(leader is record for leader in _leaders([*saved, record]).values())
        if leads or not any(other.rank <= record.rank for other in saved):
            self._add([record])
            self.storage.write(id(record), f"your record in {summary.name}", write)
        if not summary.practice:
            self._keep_medal(entry, record.contest, summary.medal)
        return Outcome(not previous or record.rank < previous.rank, previous, before)

    def _folder_of(self, entry: Entry) -> Path:
        if entry not in self._folders:
            self._folders[entry] = self.folder / place_of(entry)
        return self._folders[entry]

    def _own_records(self, entry: Entry) -> set[int]:
        """The ids of the records that were set in this level, whatever it held then."""
        folder = self._folder_of(entry)
        own = [record for record in self._records if record.path.parent == folder]
        # The first release had one folder for all of the player's levels with the same file name.
        shared = None if entry.set_id or entry.variant.arm else files.safe_name(f"yours-{fold(entry.id)}")
        if claimed := [r for r in self._records if shared and fold(r.path.parent.name) == shared]:
            namesakes = [entry, *(other for other in user_levels() if fold(other.id) == fold(entry.id))]
            own += [r for r in claimed if _likeness(entry, r) == max(_likeness(other, r) for other in namesakes)]
        return set(map(id, own))

    def _earned(self, entry: Entry, best: Record, own: set[int]) -> Medal | None:
        """The best medal of a contest. One that only today's medal times give is kept, as those may change."""
        contest, folder = best.contest, self._folder_of(entry)
        if contest.practice:
            return None
        # A copy of a shipped level shares its records, but its medal times are whatever the player made them.
        records = [r for r in self._records if r.contest == contest and (id(r) in own or not entry.set_id)]
        kept = [name for at, other, name in self._medals if other == contest and (at == folder or not entry.set_id)]
        earned = best_medal([*kept, *(record.summary.medal for record in records)])
        # A shipped level's times are set afresh for new rules, so they say nothing of an older run.
        if contest.key == entry.key and (contest.rules == RULES or not entry.set_id):
            today = best_medal([earned, medal(medals_for(entry.source.file, contest.way), best.ticks)])
            if today != earned or not any(id(record) in own for record in records):
                self._keep_medal(entry, contest, earned := today)
        return earned

    def _keep_medal(self, entry: Entry, contest: Contest, name: Medal | None) -> None:
        folder = self._folder_of(entry)
        if name and (folder, contest, name) not in self._medals:
            self._medals.add((folder, contest, name))
            self._forget()
            path = folder / f"{name}-{contest.way}-{contest.key}-{contest.rules}.medal"
            self.storage.write(path, f"your record in {entry.name}", lambda: files.write_atomically(path, b""))

    def _scan(self, folder: Path) -> None:
        known, found = {record.path for record in self._records if not record.unsaved}, []
        for path in files.listing(folder, "*"):
            if path.suffix == ".medal" and (parts := _MEDAL_NAME.fullmatch(path.stem)):
                contest = Contest(parts[3], int(parts[4]), parts[2])
                self._medals.update((path.parent, contest, name) for name in MEDALS if name == parts[1])
            elif path.suffix.lower() == ".replay" and path not in known:
                summary = self.storage.read(path, read_summary)
                found += [Record(summary, path)] if summary and summary.won_at is not None else []
        self._add(found)

    def _add(self, records: list[Record]) -> None:
        self._records = sorted([*self._records, *records], key=lambda record: record.rank)
        self._forget()

    def _forget(self) -> None:
        self._bests.clear()
        self._kept.clear()
        self._folders.clear()

    def _prune(self, entry: Entry, contest: Contest) -> None:
        """Removes the records that have been beaten twice, but not one that holds the best medal or a measure."""
        folder = self._folder_of(entry)
        saved = [r for r in self._records if r.contest == contest and r.path.parent == folder and not r.unsaved]
        top = best_medal(record.summary.medal for record in saved)
        holder = next(record for record in saved if record.summary.medal == top)
        for beaten in saved[_KEPT:]:
            if not any(beaten is kept for kept in (holder, *_leaders(saved).values())):
                self._records = [record for record in self._records if record is not beaten]
                with suppress(OSError):
                    beaten.path.unlink()


def _leaders(records: list[Record]) -> dict[Measure, Record]:
    """Of equals, the first."""
    measured = [(record, measures) for record in records if (measures := record.summary.measures)]
    return {name: min(measured, key=lambda pair: pair[1].rank(name))[0] for name in MEASURES if measured}


def _likeness(entry: Entry, record: Record) -> tuple[bool, bool]:
    return entry.key == record.summary.key, entry.name == record.summary.name
