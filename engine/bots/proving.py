"""Proving a level: find routes, play them with each style's errors, and set the medals from the times."""

import zlib
from collections.abc import Generator
from math import ceil
from typing import Any, NamedTuple

import msgspec

from ..macros.macro_file import Macro
from ..play.fingerprint import level_key
from ..play.level import Level
from ..play.level_file import LevelSource
from ..play.level_tables import Medals
from ..sim.clock import ticks
from . import route_edits
from .budget import Budget
from .demonstration import by_macro, by_planner
from .key_presser import CAREFUL, CLEAN, EXPERT, Style
from .key_route import KeyRoute, Routes, throws_in
from .pairs import pair_trials
from .route_search import RouteSearch
from .trials import Trial, Trials, following, medals_from, playing_by_keys, won

TRIES = 6  # in each style
EXPERT_TRIES = 20  # the best of these is the time that it makes about one try in twenty

_SEARCH = 1.2  # seconds for each of the tries, in a level that has no stored routes
_PLANNING, _PLANNING_BESIDE_A_MACRO = 6.0, 0.6  # seconds
_PLAIN_SHARE, _OTHER_SHARE = 0.3, 0.25  # of a search: for the easy route, and for the expert's second best
_RIVAL = 1.3  # times the easy route: one that is slower is not worth an expert's moves
_EASY_ODDS, _EXPERT_ODDS = 1, 3  # a change must win one try in so many
_EASY_WINS, _EXPERT_WINS = (3, 4), (2, 10)  # and a whole search's route, so many of so many
_REPAIRS, _WANDERS = 25, 5  # tries at random: to make a route win at all, and for each second of a search
_PATIENCE, _TO_MEND = 3, ticks(30)  # a try is given up after so many times the expert's, and this much more


class Proven(NamedTuple):
    routes: Routes | None  # None if the player had to plan as it went
    trials: Trials
    medals: Medals | None  # None if no run won

    @property
    def best(self) -> Trial | None:
        return self.trials.best


def routes_key(source: LevelSource, macro: Macro | None) -> str:
    """Routes are searched for again when this changes."""
    return level_key(source) + (f"-{zlib.crc32(msgspec.json.encode(macro.steps)):08x}" if macro else "")


def proving(
    level: Level,
    yaw: float,
    macro: Macro | None = None,
    tries: int = TRIES,
    stored: Routes | None = None,
    search: float | None = None,
) -> Generator[None, None, Proven]:
    """A little at a time. `yaw` is the camera's. Raises a Refusal if the macro does not win.

    It searches for `search` seconds, and by default only if the `stored` routes are not this level's.
    """
    if level.file.players == 2:  # each plays its own track of the macro
        trials = yield from pair_trials(level, yaw, macro, tries, _expert_tries(tries))
        return Proven(None, trials, medals_from(trials))
    key, routes = routes_key(level.source, macro), stored
    if search or not stored or stored.key != key:
        starts = [stored.easy, stored.other] if stored and stored.key == key else _demonstrations(level, macro, stored)
        routes = yield from _searching(level, yaw, starts, stored, search or _SEARCH * tries, key)
    trials = (yield from _trying(level, yaw, routes, tries)) if routes else Trials([], [], [], [])
    if not trials.best:
        routes, trials = None, (yield from _improvising(level, yaw, tries))
    return Proven(routes, trials, medals_from(trials))


def _expert_tries(tries: int) -> int:
    return ceil(EXPERT_TRIES * tries / TRIES)


def _demonstrations(level: Level, macro: Macro | None, stale: Routes | None) -> list[KeyRoute]:
    found, seconds = [by_macro(level, macro)] if macro else [], _PLANNING_BESIDE_A_MACRO if macro else _PLANNING
    destinations = [goal.destination(()) for goal in level.goals]
    if planned := by_planner(level, 0.0, Budget(seconds)):
        choice = any(not (destination.placed or destination.thrown) for destination in destinations)
        found += [planned, by_planner(level, 1.0, Budget(seconds))] if choice else [planned]
    return found + ([stale.easy] if stale and _fits(level, stale.easy) else [])


def _fits(level: Level, route: KeyRoute) -> bool:
    rigs = level.stage.rigs
    return all(
        leg.arm <= len(rigs) and all(len(point.joints) == len(rigs[leg.arm - 1].start) for point in leg.via)
        for leg in route
    )


def _searching(
    level: Level, yaw: float, starts: list[KeyRoute], stored: Routes | None, seconds: float, key: str
) -> Generator[None, None, Routes | None]:
    starts = [route for index, route in enumerate(starts) if route and route not in starts[:index]]
    seed, plain = zlib.crc32(msgspec.json.encode(stored)), []
    belts = any(any(solid.belt) for solid in level.stage.solids)
    for start in starts:
        search = RouteSearch(level, yaw, CLEAN, _EASY_ODDS, Budget(_PLAIN_SHARE * seconds / len(starts)), seed)
        yield from search.consider(start)
        yield from search.apply(route_edits.REPAIRS, until_won=True)
        yield from search.apply(route_edits.FOR_BELTS * belts + route_edits.PLAIN)
        yield from search.wander(_REPAIRS, until_won=True)
        sure = yield from search.settle(*_EASY_WINS)
        plain.append((not sure, search))
    if not plain:
        return None
    easy, *rest = (search for _, search in sorted(plain, key=lambda each: (each[0], each[1].cost)))
    other = next((each.route for each in rest if each.wins and throws_in(each.route) != throws_in(easy.route)), [])
    best = stored.expert if stored and _fits(level, stored.expert) else []
    rival = other if rest and rest[0].cost.ticks < _RIVAL * easy.cost.ticks and not best else []
    share, found = 1.0 - _PLAIN_SHARE - _OTHER_SHARE * bool(rival), []
    for routes, time in (([best, easy.route], share * seconds), ([rival], _OTHER_SHARE * seconds)):
        search = RouteSearch(level, yaw, EXPERT, _EXPERT_ODDS, Budget(time), seed)
        for route in routes:
            yield from search.consider(route)
        for route in starts if routes[-1] and not search.wins else ():  # tidied for a slower hand, it may not suit
            yield from search.consider(route)
        yield from search.apply(route_edits.REPAIRS, until_won=True)
        yield from search.apply(route_edits.EXPERT + route_edits.FOR_BELTS * belts)
        before = None
        while search.cost != before:  # until the budget is spent, or a whole round gains nothing
            before = search.cost
            yield from search.reorder()
            yield from search.wander(round(_WANDERS * time))
            yield from search.apply(route_edits.EXPERT)
        sure = yield from search.settle(*_EXPERT_WINS)
        found.append((not sure, search))
    _, expert = min(found, key=lambda each: (each[0], each[1].cost))
    return Routes(key=key, easy=easy.route, expert=expert.route if expert.wins else easy.route, other=other)


def _trying(level: Level, yaw: float, routes: Routes, tries: int) -> Generator[None, None, Trials]:
    def runs(style: Style, route: KeyRoute, count: int, **options: Any) -> Generator[None, None, list[Trial]]:
        found = []
        for seed in range(count if route else 0):
            found.append((yield from following(level, yaw, style, seed, route, **options)))
        return found

    count = _expert_tries(tries)
    expert = yield from runs(EXPERT, routes.expert, count)
    if not won(expert):
        expert = yield from runs(EXPERT, routes.easy, count)
    expert += yield from runs(EXPERT, routes.other, 1)
    last = _PATIENCE * max(trial.run.tick for trial in expert) + _TO_MEND
    clean = yield from runs(CLEAN, routes.easy, tries, last=last, mends=True)
    careful = yield from runs(CAREFUL, routes.easy, -(-tries // 2), last=last, mends=True, rough=True)
    needed = min(throws_in(route) for route in (routes.easy, routes.expert, routes.other) if route)
    carrying = [trial for trial in expert if trial.chosen_throws == needed]
    return Trials(careful, clean, carrying, [trial for trial in expert if trial.chosen_throws > needed])


def _improvising(level: Level, yaw: float, tries: int) -> Generator[None, None, Trials]:
    """With no route, each try plans as it goes. If the expert cannot win, its refusal says why."""
    trials = Trials([], [], [], [])
    for style, found in ((EXPERT, trials.carrying), (CLEAN, trials.clean), (CAREFUL, trials.careful)):
        for seed in range(tries if style is EXPERT or trials.best else 0):
            found.append((yield from playing_by_keys(level, yaw, style, seed, budget=Budget(_PLANNING))))
    return trials
