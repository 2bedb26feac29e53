"""What a run is raced against: a ghost, or the splits of a whole set."""

from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from ... import files
from ...errors import InputError
from ...play.catalogue import EASY_RUN, Entry, LevelSet, is_own
from ...play.medals import reaches
from ...saves.progress import way_of
from ...saves.replays.replay import Replay, read_replay
from ...saves.replays.replay_file import Way
from ...saves.replays.track import groups_of
from ...saves.set_runs import SetRuns
from ...sim.clock import seconds
from ...view.overlay import Ghost
from ..shell.screen import Shell


def lag(time: int, other: int) -> float:
    """Seconds between two tick counts as their clocks read, so that the three numbers add up for the player."""
    return round(round(seconds(time), 2) - round(seconds(other), 2), 2)


class Rival(NamedTuple):
    name: str
    replay: Replay
    own: bool = False  # it is the player's record

    def ghost(self, tick: float) -> Ghost:
        return Ghost(self.replay.snapshot(tick), outfit=self.replay.summary.outfit)

    def behind(self, splits: list[int]) -> float | None:
        """By how many seconds the latest of `splits` came after this run's own."""
        own = self.replay.summary.splits
        return lag(splits[-1], own[len(splits) - 1]) if 0 < len(splits) <= len(own) else None


def proof_of(entry: Entry, suffix: str = ".replay") -> Replay | None:
    """None if there is none, or if the level has been edited since."""
    with suppress(InputError):
        if files.exists(path := entry.beside(suffix)) and (proof := read_replay(path)).summary.key == entry.key:
            return proof
    return None


def example_for(app: Shell, entry: Entry) -> Rival | None:
    """A level's easy run until the player has gold, and then its proof."""
    if not reaches(app.records.medal(entry, way_of(entry)), "gold") and (easy := proof_of(entry, EASY_RUN)):
        return Rival("An easy run", easy)
    return Rival("The proof", proof) if (proof := proof_of(entry)) else None


def chosen_rival(app: Shell, entry: Entry, way: str = "driven") -> Rival | None:
    """The ghost that the settings ask for, if there is one. In a friend's pack, the proof stands in for a best."""
    if app.settings.ghost == "proof" and (proof := example_for(app, entry)):
        return proof
    wanted = product((False, True), (app.settings.practice, False)) if app.settings.ghost == "best" else ()
    for older, practice in wanted:
        best = app.records.best(entry, way, practice, older)
        if best and (best.summary.key == entry.key or entry.set_id):  # an author's edit may change a level wholly
            with suppress(InputError):  # another copy of the game may have beaten it and removed it
                if groups_of((replay := best.replay()).source) == groups_of(entry.source):  # as many joints and blocks
                    return Rival("Your older best" if older else "Your best", replay, own=True)
    from_a_friend = app.settings.ghost == "best" and not (entry.set_id or is_own(entry))
    return example_for(app, entry) if from_a_friend else None


@dataclass
class Marathon:
    """A set in one go. Abandoned attempts count, so each level's time is all the time spent playing it."""

    level_set: LevelSet
    best: tuple[int, ...] | None  # to compare with
    times: list[int] = field(default_factory=list)  # of the levels won
    spent: int = 0  # on earlier attempts at the present level
    way: Way = "driven"
    practised: bool = False
    improved: bool = False  # it is over, and is the best so far

    @property
    def total(self) -> int:
        return sum(self.times) + self.spent

    @property
    def remaining(self) -> tuple[Entry, ...]:
        return self.level_set.levels[len(self.times) :]

    def won(self, replay: Replay) -> None:
        self.times.append(self.spent + (replay.summary.won_at or replay.ticks))
        self.spent, self.practised = 0, self.practised or replay.summary.practice
        if self.way != "program":
            self.way = replay.summary.way

    def submit(self, set_runs: SetRuns) -> None:
        """After each win, so that the last is kept whether or not the player goes on to the splits."""
        if not self.remaining and not self.practised:
            self.improved = set_runs.submit(self.level_set, self.times, self.way)

    def behind(self, levels: int) -> float | None:
        """By how many seconds, after that many levels."""
        return lag(sum(self.times[:levels]), sum(self.best[:levels])) if self.best else None
