"""The best moments of a player's records, for the ending."""

from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import NamedTuple

from ..errors import InputError
from ..maths.vector import Vector
from ..play.catalogue import Entry
from ..play.feats import Feat, FeatJudge
from ..play.medals import MEDALS, Medal
from ..sim.clock import ticks
from ..sim.snapshot import Happening
from .records import Records
from .replays.replay import Replay

MOST = 8

_LOOK_EVERY = ticks(0.1)
_BEFORE, _AFTER = ticks(2.6), ticks(0.7)  # the moment itself
_CRASH_LASTS, _CRASH_BLOCKS = ticks(1.5), 12  # so many blocks knocked in that time are a crash
# What each is worth. A medal adds its rank, and a kind that has been shown loses some.
_FEATS = {Feat.CATCH: 5.0, Feat.BANK_SHOT: 5.0, Feat.LONG_SHOT: 4.0, Feat.CLEAN_DROP: 2.0}
_CRASH, _FINISH, _MEDAL_RANK, _SEEN = 6.0, 1.0, 0.6, 1.5


class Highlight(NamedTuple):
    replay: Replay
    medal: Medal | None
    caption: str
    start: int  # ticks
    stop: int
    at: Vector
    worth: float


def highlights(records: Records, entries: list[Entry]) -> Generator[float, None, list[Highlight]]:
    """At most one from each set, in order, and as varied as may be. It yields its progress."""
    by_set: dict[str | None, list[Highlight]] = {}
    for done, entry in enumerate(entries):
        yield done / len(entries)
        best = next((best for best in records.bests(entry) if best.record.summary.way == "driven"), None)
        with suppress(InputError):  # the file has gone
            by_set.setdefault(entry.set_id, []).extend(_moments(best.record.replay(), best.medal) if best else ())
    chosen, shown = list[Highlight](), Counter[str]()
    for moments in filter(None, by_set.values()):
        chosen.append(max(moments, key=lambda moment: moment.worth - _SEEN * shown[moment.caption]))
        shown[chosen[-1].caption] += 1
    least = sorted((moment.worth for moment in chosen), reverse=True)[:MOST]
    return [moment for moment in chosen if moment.worth >= least[-1]][:MOST]


def _moments(replay: Replay, medal: Medal | None) -> Iterator[Highlight]:
    bonus = _MEDAL_RANK * (len(MEDALS) - MEDALS.index(medal)) if medal else 0.0

    def moment(caption: str, tick: int, at: Vector, worth: float) -> Highlight:
        return Highlight(replay, medal, caption, max(0, tick - _BEFORE), tick + _AFTER, at, worth + bonus)

    judge, knocks, crashed = FeatJudge(replay.level), dict[int, int](), False
    for tick in range(_LOOK_EVERY, replay.ticks + _LOOK_EVERY, _LOOK_EVERY):
        if not (events := replay.events(tick - _LOOK_EVERY, tick)):
            continue
        for feat in judge.observe(replay.snapshot(tick)._replace(events=events)):
            yield moment(feat.feat.value, tick, feat.at, _FEATS.get(feat.feat, _FINISH))
        knocks |= {event.block: tick for event in events if event.kind is Happening.IMPACT}
        knocked = sum(tick - at < _CRASH_LASTS for at in knocks.values())
        if not crashed and tick > _CRASH_LASTS and knocked > _CRASH_BLOCKS:
            crashed = True
            yield moment("Down it comes", tick + _CRASH_LASTS, events[-1].at, _CRASH)
        yield from (moment("The finish", tick, e.at, _FINISH) for e in events if e.kind is Happening.WIN)
