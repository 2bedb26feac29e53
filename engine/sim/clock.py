"""The fixed tick. A score is a count of them."""

TICKS_PER_SECOND = 120
TICK = 1.0 / TICKS_PER_SECOND  # seconds
NEVER = -1  # the tick of what has not happened
MOST_TICKS = 3600 * TICKS_PER_SECOND  # in a run with no player


def ticks(seconds: float) -> int:
    return round(seconds * TICKS_PER_SECOND)


def seconds(ticks: float) -> float:
    return ticks / TICKS_PER_SECOND
