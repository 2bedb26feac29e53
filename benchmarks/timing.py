"""Times several callables side by side, and prints the results as Markdown tables.

The callables take turns, so that a change in the machine's speed falls on them all alike, and ratios are taken
round by round.
"""

import gc
import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat

Clock = Callable[[], float]


@dataclass(frozen=True)
class Timing:
    """Seconds a job, one value for each round."""

    rounds: tuple[float, ...]

    @property
    def best(self) -> float:
        return min(self.rounds)

    @property
    def median(self) -> float:
        return statistics.median(self.rounds)

    def __str__(self) -> str:
        return duration(self.median)


@dataclass(frozen=True)
class Ratio:
    """How many times faster: the median of the rounds, and their range."""

    median: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{figure(self.median)}x ({figure(self.low)}-{figure(self.high)})"


def side_by_side(
    callables: Mapping[str, Callable[[], object]],
    repeats: int = 7,
    jobs: float = 1,
    least: float = 0.02,
    clock: Clock = time.process_time,
) -> dict[str, Timing]:
    """Times each callable, which does `jobs` jobs a call, in `repeats` rounds of at least `least` seconds.

    Each is first called once untimed, to compile. The clock is CPU time: pass `time.perf_counter` for threaded work.
    """
    calls = {}
    for name, call in callables.items():
        call()
        calls[name] = 1
        while least and _seconds(call, calls[name], clock) < least:
            calls[name] *= 2
    rounds: dict[str, list[float]] = {name: [] for name in callables}
    for _ in range(repeats):
        for name, call in callables.items():
            rounds[name].append(_seconds(call, calls[name], clock) / calls[name] / jobs)
    return {name: Timing(tuple(seconds)) for name, seconds in rounds.items()}


def speed_up(ours: Timing, peer: Timing) -> Ratio:
    ratios = [theirs / mine for mine, theirs in zip(ours.rounds, peer.rounds, strict=True)]
    return Ratio(statistics.median(ratios), min(ratios), max(ratios))


def figure(value: float) -> str:
    """Three significant figures, never with an exponent for a large number."""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def duration(seconds: float) -> str:
    for size, unit in ((1.0, "s"), (1e-3, "ms")):
        if seconds >= size:
            return f"{figure(seconds / size)} {unit}"
    return f"{figure(seconds * 1e6)} µs"


def print_table(title: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A cell may be a Timing, a Ratio, or anything else that prints."""
    print(f"\n### {title}\n\n| {' | '.join(heads)} |\n|{'---|' * len(heads)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def _seconds(call: Callable[[], object], count: int, clock: Clock) -> float:
    gc.disable()
    try:
        start = clock()
        for _ in repeat(None, count):
            call()
        return clock() - start
    finally:
        gc.enable()
