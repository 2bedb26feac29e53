"""A match: the best of three rounds of a game for two."""

from dataclasses import dataclass, field

from .result import Result

ROUNDS = 3
WINS_NEEDED = ROUNDS // 2 + 1


@dataclass
class Match:
    """Two sides play until one has won twice, and a drawn round is played again. One side keeps its best score."""

    sides: int
    rounds: list[Result] = field(default_factory=list)

    def wins(self, side: int) -> int:
        return sum(result.winner == side for result in self.rounds)

    @property
    def winner(self) -> int | None:
        return next((side for side in range(self.sides) if self.sides > 1 and self.wins(side) == WINS_NEEDED), None)

    @property
    def decided(self) -> int:
        """How many rounds count."""
        return len(self.rounds) if self.sides == 1 else self.wins(0) + self.wins(1)

    @property
    def over(self) -> bool:
        return self.winner is not None or self.decided == ROUNDS

    @property
    def best_score(self) -> int:
        return max((result.score or 0 for result in self.rounds), default=0)
