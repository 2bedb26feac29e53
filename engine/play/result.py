"""How a run ended."""

from typing import NamedTuple


class Result(NamedTuple):
    """A win, unless it has a `failure` or a `score`. The first that a run comes to stands, though the run may go on."""

    tick: int  # for a win, the one at which the winning stillness began
    failure: str | None = None  # why the level was lost
    score: int | None = None  # of a game that is played for points: its best side's
    winner: int | None = None  # of a game's two sides, 0 or 1, unless it is a draw

    @property
    def won(self) -> bool:
        return self.failure is None and self.score is None
