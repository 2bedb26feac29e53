"""The ten best runs of each game. As with records, a score is simply its replay, so there is no index to damage.

A run is saved the moment it ends. Its initials are in its file's name, so signing it is one rename.
"""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .. import files, paths
from ..play.arcade.medals import score_medal
from ..play.catalogue import ARCADE, Entry
from ..play.fingerprint import RULES
from ..play.games import arm_label, with_arms_called
from ..play.medals import Medal, best_medal
from .places import place_of
from .replays.replay_file import Summary, Way, read_summary
from .storage import Storage

if TYPE_CHECKING:
    from .replays.replay import Replay

PLACES = 10
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"
UNSIGNED = "---"

_KEPT = PLACES + 1  # the runner-up stands in if one is ever damaged
_NAME = re.compile(r"\d+ ([A-Z0-9-]{3}) seed (\d{1,10}) at (\d{1,20})")  # score, initials, seed, milliseconds


@dataclass(eq=False)
class Score:
    summary: Summary
    path: Path  # until it is saved, where it is meant to go
    initials: str = UNSIGNED
    seed: int | None = None  # None: its file has been renamed, and only the replay knows
    when: int = 0  # milliseconds since 1970
    unsaved: "Replay | None" = None

    @property
    def points(self) -> int:
        return self.summary.score or 0

    @property
    def rank(self) -> tuple[int, int]:
        """Lower is better. Of equal scores, the first to be made stays ahead."""
        return -self.points, self.when

    @property
    def contest(self) -> tuple[str, int, str]:
        return self.summary.key, self.summary.rules, self.summary.way

    @property
    def arm(self) -> str:
        return self.path.parent.name

    def replay(self) -> "Replay":
        """Raises InputError if the file has gone."""
        from .replays.replay import read_replay  # it brings in numba, which menus do without

        return self.unsaved or read_replay(self.path)


class HighScore(NamedTuple):
    """The best run of a table."""

    level: str  # its id
    score: Score
    older: bool  # the game or the rules have changed since


class Scores:
    def __init__(self, storage: Storage) -> None:
        self._storage, self.folder = storage, paths.home() / "scores"

    @cached_property
    def _scores(self) -> list[Score]:
        """Best first. They are not read until they are wanted."""
        return sorted(self._found({}), key=lambda score: score.rank)

    def refresh(self) -> None:
        """Catches up with any other copy of the game."""
        waiting = [score for score in self._scores if score.unsaved]
        found = self._found({score.path: score for score in self._scores if not score.unsaved})
        self._scores[:] = sorted([*waiting, *found], key=lambda score: score.rank)

    def table(self, entry: Entry, way: Way = "driven") -> list[Score]:
        """For this game, with this arm, on any seed."""
        return [score for score in self._scores if score.contest == (entry.key, RULES, way)][:PLACES]

    def has(self, entry: Entry, replay: "Replay") -> bool:
        """Whether its table holds the same score on the same seed."""
        table = self.table(entry, replay.summary.way)
        return any(score.points == replay.summary.score and score.seed == replay.source.file.seed for score in table)

    def of_game(self, entry: Entry, way: Way = "driven") -> list[Score]:
        """With every arm and in every version, best first."""
        folder = self._folder_of(entry)
        own = (score for score in self._scores if score.path.parent.parent == folder or score.summary.key == entry.key)
        return [score for score in own if score.summary.way == way]

    def medal(self, entry: Entry, way: Way = "driven") -> Medal | None:
        """The best ever earned in this game, with any arm."""
        today = [score_medal(entry.source.file, score.points) for score in self.table(entry, way)[:1]]
        return best_medal(today + [score.summary.medal for score in self.of_game(entry, way)])

    def high_scores(self, entries: Iterable[Entry]) -> Iterator[HighScore]:
        """One for each table. `entries` are the games that there are now."""
        games, listed = {self._folder_of(entry): entry for entry in entries} if self._scores else {}, set()
        for score in sorted(self._scores, key=lambda score: score.path.parent):
            if score.contest not in listed:
                listed.add(score.contest)
                entry, name = games.get(score.path.parent.parent), score.path.parent.parent.name
                older = score.summary.rules != RULES or bool(entry and _has_changed(entry, score))
                yield HighScore(entry.id if entry else name.removeprefix(f"{ARCADE}-"), score, older)

    @property
    def last_initials(self) -> str:
        signed = (score for score in self._scores if score.initials != UNSIGNED)
        latest = max(signed, key=lambda score: score.when, default=None)
        return latest.initials if latest else UNSIGNED

    def submit(self, entry: Entry, replay: "Replay") -> Score | None:
        """Keeps a run that makes its table, under the last initials used. One that cannot be written waits to be."""
        self.refresh()
        summary, file = replay.summary, replay.source.file
        folder = self._folder_of(entry) / arm_label(file.arm[0].model)
        when = max([time.time_ns() // 10**6, *(score.when + 1 for score in self._scores)])  # a clock may be put back
        score = Score(summary, folder / "unsaved", self.last_initials, file.seed, when, replay)
        ahead = [other for other in self._scores if other.contest == score.contest and other.rank < score.rank]
        if summary.practice or not score.points or len(ahead) >= PLACES:
            return None

        def write() -> None:
            score.path, score.unsaved = files.write_new(folder, _name(score), ".replay", replay.to_bytes()), None
            self._prune(score)

        self._scores[:] = sorted([*self._scores, score], key=lambda score: score.rank)
        self._storage.write(score, f"your score in {summary.name}", write)
        return score

    def sign(self, score: Score, initials: str) -> None:
        """`initials` are three of LETTERS."""

        def rename() -> None:
            if not score.unsaved and files.exists(score.path) and score.path.stem != _name(score):
                score.path = score.path.rename(files.free_path(score.path.parent, _name(score), ".replay"))

        score.initials = initials
        self._storage.write((score, "initials"), "your initials", rename)

    def _folder_of(self, entry: Entry) -> Path:
        """It has a folder for each arm."""
        return self.folder / place_of(Entry(entry.path, entry.set_id))

    def _found(self, known: dict[Path, Score]) -> Iterator[Score]:
        for path in files.listing(self.folder, "*.replay"):
            if path in known:
                yield known[path]
            elif (summary := self._storage.read(path, read_summary)) and summary.score and not summary.practice:
                parts = _NAME.match(path.stem)
                yield Score(summary, path, parts[1], int(parts[2]), int(parts[3])) if parts else Score(summary, path)

    def _prune(self, new: Score) -> None:
        """Removes the runs that have dropped off the table, but not one that alone holds its best medal."""
        rivals = (score for score in self._scores if score.contest == new.contest and not score.unsaved)
        saved = [score for score in rivals if score.path.parent == new.path.parent]
        top = best_medal(score.summary.medal for score in saved)
        holder = next((score for score in saved if score.summary.medal == top), None)
        for beaten in saved[_KEPT:]:
            if beaten is not holder:
                self._scores.remove(beaten)
                with suppress(OSError):
                    beaten.path.unlink()


def _name(score: Score) -> str:
    return f"{score.points} {score.initials} seed {score.seed} at {score.when}"


def _has_changed(entry: Entry, score: Score) -> bool:
    """Of a run with an arm whose file cannot be found, there is no telling."""
    if entry.error or score.summary.key == entry.key:
        return False
    keys = [game.key for game in with_arms_called(entry, score.arm)]
    return bool(keys) and score.summary.key not in keys
