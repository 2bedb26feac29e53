"""How many blocks of each colour a level's goals take between them."""

from collections import Counter
from itertools import combinations, product

from ..maths.pose import apply, unapply
from .level import Level
from .zone import Zone

_CORNERS = list(product((-1, 1), repeat=2))


def demands(level: Level, stage: int) -> Counter[str | None]:
    """Of one stage; under None, of all colours. Goals on one zone can share blocks, and zones that lie apart cannot."""
    by_zone: dict[int, Counter[str | None]] = {}
    for goal in (goal for goal in level.goals if goal.stage == stage):
        by_zone[goal.zone] = by_zone.get(goal.zone, Counter()) | in_all(goal.demands())
    for needs in by_zone.values():
        needs[None] = max(needs[None], needs.total() - needs[None])
    zones = [level.zones[index] for index in by_zone]
    reused = any(zone.hoop for zone in zones) or any(goal.targets for goal in level.goals)  # they count, and move on
    apart = not reused and all(_apart(one, other) for one, other in combinations(zones, 2))
    together: Counter[str | None] = Counter()
    for needs in by_zone.values():
        together = together + needs if apart else together | needs
    return together


def in_all(needs: Counter[str | None]) -> Counter[str | None]:
    """A goal's own demands, with their total under None."""
    return needs | Counter[str | None]({None: needs.total()})


def _apart(one: Zone, other: Zone) -> bool:
    def beside(a: Zone, b: Zone) -> bool:
        corners = [unapply(a.pose, apply(b.pose, (x * b.half[0], y * b.half[1], 0.0))) for x, y in _CORNERS]
        return any(all(side * c[k] >= a.half[k] for c in corners) for k, side in product((0, 1), (-1, 1)))

    return not (one.shuttle or other.shuttle) and (beside(one, other) or beside(other, one))
