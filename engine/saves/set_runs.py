"""Sets played in one go. Like a record, each best run is a file that is never written twice."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from .. import files
from ..play.catalogue import LevelSet
from ..play.fingerprint import RULES
from ..play.level_tables import Medals
from ..play.medals import MEDALS, Medal, best_medal, medal
from ..tables import Table, read_toml
from ..toml_text import edited
from .replays.replay_file import Ticks, Way
from .storage import Storage


class SetRun(Table):
    format: Literal[1]
    set: str
    way: Way
    rules: int
    keys: tuple[str, ...]
    ticks: Annotated[tuple[Ticks, ...], Meta(min_length=1)]  # of each level
    medal: Medal | None = None  # by the times that the set had then


class SetRuns:
    def __init__(self, storage: Storage, folder: Path) -> None:
        self._storage, self._folder = storage, folder
        found = (storage.read(path, lambda path: read_toml(path, SetRun)) for path in files.listing(folder, "*.toml"))
        self._runs = [run for run in found if run]

    def best(self, level_set: LevelSet, way: str = "driven", older: bool = False) -> tuple[int, ...] | None:
        """Each level's ticks. With `older`, of the best run from before the levels or the rules changed."""
        now = _keys(level_set), RULES
        runs = [run for run in self._runs if (run.set, run.way) == (level_set.id, way)]
        return min((run.ticks for run in runs if ((run.keys, run.rules) != now) == older), key=sum, default=None)

    def kept_medal(self, level_set: LevelSet, way: str = "driven") -> Medal | None:
        """The best ever earned, whatever has changed since."""
        return best_medal(run.medal for run in self._runs if (run.set, run.way) == (level_set.id, way))

    def submit(self, level_set: LevelSet, times: Sequence[int], way: Way = "driven") -> bool:
        """Whether it is the best so far."""
        previous = self.best(level_set, way)
        if previous and sum(previous) <= sum(times):
            return False
        earned = None if way == "program" else medal(set_medals(level_set), sum(times))
        self._runs.append(run := SetRun(1, level_set.id, way, RULES, _keys(level_set), tuple(times), earned))
        name, content = f"{run.set}-{way}-{sum(times)}", edited(b"", msgspec.to_builtins(run))
        what = f"your run of the {level_set.name} set"
        self._storage.write(run, what, lambda: files.write_new(self._folder, name, ".toml", content))
        return True


def set_medals(level_set: LevelSet) -> Medals | None:
    """The sums of its levels' times. Nobody makes every platinum in one go, so that is half-way to gold."""
    each = [entry.source.file.medals for entry in level_set.levels if not entry.error and entry.source.file.medals]
    if not each or len(each) < len(level_set.levels):
        return None
    gold, silver, bronze = (round(sum(getattr(medals, name) for medals in each), 2) for name in MEDALS[1:])
    platinums = [medals.platinum for medals in each if medals.platinum]
    return Medals(gold, silver, bronze, round((sum(platinums) + gold) / 2, 2) if len(platinums) == len(each) else None)


def _keys(level_set: LevelSet) -> tuple[str, ...]:
    return tuple(entry.key for entry in level_set.levels)
