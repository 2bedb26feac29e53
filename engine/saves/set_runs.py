"""Sets played in one go. Like a record, each best run is a file that is never written twice."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from .. import files
from ..play.catalogue import LevelSet
from ..play.fingerprint import RULES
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

    def submit(self, level_set: LevelSet, times: Sequence[int], way: Way = "driven") -> bool:
        """Whether it is the best so far."""
        previous = self.best(level_set, way)
        if previous and sum(previous) <= sum(times):
            return False
        self._runs.append(run := SetRun(1, level_set.id, way, RULES, _keys(level_set), tuple(times)))
        name, content = f"{run.set}-{way}-{sum(times)}", edited(b"", msgspec.to_builtins(run))
        what = f"your run of the {level_set.name} set"
        self._storage.write(run, what, lambda: files.write_new(self._folder, name, ".toml", content))
        return True


def _keys(level_set: LevelSet) -> tuple[str, ...]:
    return tuple(entry.key for entry in level_set.levels)
