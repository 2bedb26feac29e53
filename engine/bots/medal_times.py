"""The medal times that follow from the modelled player's runs."""

from math import ceil, floor

from ..play.level_tables import Medals

SILVER_RANGE = 1.2, 2.1  # times gold

_HEADROOM = {"gold": (1.04, 0.1), "silver": (1.3, 1.0), "bronze": (1.8, 6.0)}  # a factor, and then seconds more
_GOLD_STEP, _STEP_UP = 1.12, 1.25  # the least ratio of gold to platinum, and of a later medal to the last
_CLEAN_SLOWER, _CAREFUL_SLOWER = 1.4, 2.0  # than the best run, and than the clean style, as a rule
_HALF_SECOND = 0.5
_LEAST_BRONZE = 25.0  # seconds: time to read the prompts


def medals_from_time(seconds: float) -> Medals:
    """For a level that only its author has won. That time is platinum."""
    return medals_from_runs(seconds, _GOLD_STEP * seconds, None, None)


def medals_from_runs(best: float, easy: float | None, clean: float | None, careful: float | None) -> Medals:
    """From the best run, the best with no expert move, and two styles' medians.

    A style that never won is taken to be as much slower as it usually is.
    """
    clean = clean or _CLEAN_SLOWER * best
    platinum = max(0.01, ceil(100.0 * best - 1e-6) / 100.0)
    gold = _allowed("gold", easy or clean, max(_GOLD_STEP * platinum, clean / SILVER_RANGE[1]))
    most = SILVER_RANGE[1] * gold - 1e-6
    silver = min(_allowed("silver", clean, _STEP_UP * gold), floor(most / _step(most)) * _step(most))
    careful = min(careful or _CAREFUL_SLOWER * clean, _CAREFUL_SLOWER * clean)  # any more is time spent mending
    bronze = _allowed("bronze", careful, max(_STEP_UP * silver, _LEAST_BRONZE))
    return Medals(*(min(time, 3600.0) for time in (gold, silver, bronze, platinum)))


def within_limit(medals: Medals, limit: float | None) -> Medals:
    """In a level that fails at a time, any win earns bronze. Silver makes room for that, as far as gold lets it."""
    if limit is None or medals.bronze <= limit:
        return medals
    room = max((medals.gold + limit) / 2.0, SILVER_RANGE[0] * medals.gold + 1e-6)
    silver = min(medals.silver, ceil(room / _HALF_SECOND) * _HALF_SECOND)
    return Medals(medals.gold, silver, max(silver, limit), medals.platinum)


def _allowed(medal: str, time: float, least: float) -> float:
    """A time with its headroom, rounded up to a friendly number."""
    factor, more = _HEADROOM[medal]
    time = max(factor * time + more, least)
    step = 5.0 if medal == "bronze" else _step(time)
    return ceil(time / step - 1e-9) * step


def _step(time: float) -> float:
    return 5.0 if time > 60 else 0.5 if time < 10 else 1.0
