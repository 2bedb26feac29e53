"""A level that is played from the editor: it keeps no records, and leads straight back there."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from ...play.catalogue import Entry
from ...play.level import Level
from ...saves.replays.replay import Replay


@dataclass(frozen=True, kw_only=True)
class PlaytestEntry(Entry):
    level: Level = field(compare=False)  # as the editor built it, so that its arms' meshes are not made again
    ended: Callable[[Replay], None] = field(compare=False)  # is given a win, or a game that has run its course

    @cached_property
    def key(self) -> str:
        """No record has it."""
        return "playtest"
