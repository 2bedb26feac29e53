"""One record, and the contest that it is compared in."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..play.measures import Measure
from ..play.medals import Medal
from .replays.replay_file import Summary

if TYPE_CHECKING:
    from .replays.replay import Replay


class Contest(NamedTuple):
    """Times are compared only within one of these."""

    key: str
    rules: int
    way: str
    practice: bool = False


@dataclass
class Record:
    summary: Summary
    path: Path  # until it is saved, where it is meant to go
    unsaved: "Replay | None" = field(default=None, compare=False)

    @property
    def ticks(self) -> int:
        return self.summary.won_at or 0

    @property
    def rank(self) -> tuple[int, int]:
        """Lower is better. Of two programs with the same time, the shorter wins."""
        return self.ticks, self.summary.steps

    @property
    def contest(self) -> Contest:
        return Contest(self.summary.key, self.summary.rules, self.summary.way, self.summary.practice)

    def replay(self) -> "Replay":
        """Raises InputError if the file has gone."""
        from .replays.replay import read_replay  # it brings in numba, which menus do without

        return self.unsaved or read_replay(self.path)


class Best(NamedTuple):
    """The best run of a contest."""

    level: str  # its id
    record: Record
    medal: Medal | None  # the best ever earned in the contest
    older: bool  # the level or the rules have changed since


class Outcome(NamedTuple):
    improved: bool
    previous: Record | None
    leaders: dict[Measure, Record] | None = None  # in a puzzle, the records that there were before
