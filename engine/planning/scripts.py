"""Work that is spread over time, as generators: scripts that move an arm, and searches that can be paused."""

from collections.abc import Generator, Iterator
from typing import TypeVar

import numpy as np

from ..maths.vector import Array

Result = TypeVar("Result")

# A script sets an arm's command, and yields to let one tick pass.
Script = Generator[None, None, None]
# A script that says whether it worked.
Attempt = Generator[None, None, bool]
# A search yields the effort of each piece of its work, so that whoever runs it can pause it. No tick need pass.
# Effort is counted in collision checks, not in seconds, so that a search pauses in the same places on every machine.
Search = Generator[int, None, Result]
# A search with many results, which it yields among its efforts.
Candidates = Iterator[int | Result]
# Searching and moving by turns.
Activity = Generator[int | None, None, Result]

EFFORT_A_MILLISECOND = 40  # on a desktop processor


def finish(work: Generator[object, None, Result]) -> Result:
    """Run a generator to its end at once, and give its result."""
    while True:
        try:
            next(work)
        except StopIteration as stop:
            return stop.value


def next_of(candidates: Candidates[Result]) -> Search[Result | None]:
    for candidate in candidates:
        if not isinstance(candidate, int):
            return candidate
        yield candidate
    return None


def wait(ticks: int) -> Script:
    for _ in range(ticks):
        yield


class Stall:
    """Detects that a motion has got nowhere for `patience` ticks. Call one of its methods once a tick."""

    def __init__(self, patience: int, least: float) -> None:
        """`least` is the smallest change that counts as progress."""
        self._patience, self._least = patience, least
        self.reset()

    def reset(self) -> None:
        self._idle, self._nearest = 0, float("inf")
        self._anchor: Array | None = None

    def not_gaining(self, distance: float) -> bool:
        """For a motion with a target, `distance` away."""
        self._idle += 1
        if distance < self._nearest - self._least:
            self._idle, self._nearest = 0, distance
        return self._idle >= self._patience

    def not_moving(self, state: Array) -> bool:
        """For a motion without one."""
        self._idle += 1
        if self._anchor is None or np.abs(state - self._anchor).max() > self._least:
            self._idle, self._anchor = 0, state
        return self._idle >= self._patience
