"""The search for a quick route: try an edit, and keep it if it wins sooner and survives the player's errors."""

from collections.abc import Generator, Sequence
from math import inf
from random import Random
from typing import NamedTuple

from ..play.level import Level
from ..play.rest import STILL_TICKS
from ..sim.clock import MOST_TICKS
from . import route_edits
from .budget import Budget
from .key_presser import Style
from .key_route import KeyRoute
from .route_edits import Edit
from .trials import Trial, following

Work = Generator[None, None, None]

_GAIN = 2  # ticks: less is luck
_SPLIT_WEIGHT, _SPLIT_ROOM = 0.15, 6  # earlier splits count a little, or a wait would hide all gains before it; ticks
_SLOWER, _SLOWEST = 1.3, 2.0  # than its run with no errors: a try that takes longer is no gain, or has gone wrong
_REORDERED = 8  # orders that are tried


class Cost(NamedTuple):
    """Lower is better."""

    unmet: int  # blocks that the goals still want, and one more for not winning
    ticks: float


class RouteSearch:
    """Hill climbing. Its work is counted and seeded, so it finds the same route on every machine."""

    def __init__(self, level: Level, yaw: float, style: Style, odds: int, budget: Budget, seed: int = 0) -> None:
        """A route must win one try in `odds`, with the style's errors. It ends quietly when the `budget` is spent."""
        self.level, self.yaw, self.style, self.odds, self.budget = level, yaw, style, odds, budget
        self.route: KeyRoute = []
        self.cost, self._won_at = Cost(2**31, inf), inf
        self._rng, self._tried = Random(seed), set[str]()
        self._starts: Sequence[int] = ()  # of the best route's legs
        self._kept: list[tuple[KeyRoute, Cost, float]] = []  # each winning route that was the best, in turn
        self._unchanged = False  # the last edit made no difference

    @property
    def wins(self) -> bool:
        return not self.cost.unmet

    def consider(self, route: KeyRoute) -> Generator[None, None, bool]:
        """True if it is now the best."""
        self._unchanged = False
        if not route or (self.route and self._is_spent()) or repr(route) in self._tried:
            return False
        self._tried.add(repr(route))
        changed = [index for index, legs in enumerate(zip(route, self.route, strict=False)) if legs[0] != legs[1]]
        # A change to a grab or a release has shown its worth once the leg after it is over.
        judged = changed[-1] + 2 if changed and self.wins and len(route) == len(self.route) else len(route)
        latest = [start + _SPLIT_ROOM if index >= judged else inf for index, start in enumerate(self._starts)]
        trial = yield from self._try(route, None, self._won_at + _SPLIT_ROOM, latest[: len(route)])
        run = trial.run
        wanted, won_at, splits = sum(goal.count for goal in self.level.goals), run.won_at, run.splits
        cost = Cost(1 + wanted - len(splits), inf)
        if won_at is not None:
            cost = Cost(0, won_at + _SPLIT_WEIGHT * (sum(splits) / len(splits) - won_at))
        self._unchanged = self.wins and cost == self.cost
        if cost >= self.cost._replace(ticks=self.cost.ticks - _GAIN):
            return False
        for attempt in range(self.odds * self.wins):
            if (yield from self._try(route, self._rng.randrange(2**30), _SLOWER * run.tick)).run.won_at is not None:
                break
            if attempt + 1 == self.odds:
                return False
        self.route, self.cost, self._won_at = route, cost, inf if won_at is None else won_at
        self._starts = trial.starts
        self._kept += [(route, cost, self._won_at)] * self.wins
        return True

    def apply(self, edits: list[Edit], until_won: bool = False) -> Work:
        for edit in edits:
            if until_won and self.wins:
                return
            every = list(range(len(self.route)))
            changed = route_edits.edited(self.level, self.route, edit, every)
            yield from self._bisect(edit, [index for index in every if changed[index] != self.route[index]])

    def reorder(self) -> Work:
        for _ in range(_REORDERED):
            if orders := list(route_edits.reorderings(self.route)):
                yield from self.consider(self._rng.choice(orders))

    def wander(self, tries: int, until_won: bool = False) -> Work:
        for _ in range(tries):
            if not self.route or self._is_spent() or (until_won and self.wins):
                return
            yield from self.consider(route_edits.at_random(self.level, self.route, self._rng))

    def settle(self, wins: int, tries: int) -> Generator[None, None, bool]:
        """Go back to a route that wins so many of so many tries, since one may have been kept by luck.

        If none does, it stays at the first that won, and returns False.
        """
        count = len(self._kept)
        indices = {max(0, count - 2**back) for back in range(count.bit_length() + 1) if count}
        for index in sorted(indices, reverse=True):
            self.route, self.cost, self._won_at = self._kept[index]
            won = lost = 0
            while won < wins and lost <= tries - wins:
                run = (yield from self._try(self.route, self._rng.randrange(2**30), _SLOWEST * self._won_at)).run
                won, lost = won + (run.won_at is not None), lost + (run.won_at is None)
            if won == wins:
                return True
        return False

    def _bisect(self, edit: Edit, indices: list[int]) -> Work:
        """An edit that suits most legs costs few tries."""
        if not indices or self._is_spent():
            return
        kept = yield from self.consider(route_edits.edited(self.level, self.route, edit, indices))
        if not kept and not self._unchanged and len(indices) > 1:
            yield from self._bisect(edit, indices[: len(indices) // 2])
            yield from self._bisect(edit, indices[len(indices) // 2 :])

    def _try(
        self, route: KeyRoute, seed: int | None, within: float, latest: Sequence[float] = ()
    ) -> Generator[None, None, Trial]:
        last = int(min(within + STILL_TICKS, MOST_TICKS))
        trial = yield from following(self.level, self.yaw, self.style, seed, route, last, rough=True, latest=latest)
        self.budget.charge(trial.run)
        return trial

    def _is_spent(self) -> bool:
        return self.budget.spent > self.budget.effort
