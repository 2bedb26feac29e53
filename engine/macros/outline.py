"""How a macro's steps nest. They are one flat list, so a step's address is its index, and people count from 1."""

from collections.abc import Iterator, Sequence

from ..words import fold, unknown
from .step_kinds import (
    Aimed,
    Call,
    Closer,
    Count,
    Else,
    Grab,
    If,
    LoopEnd,
    LoopStart,
    Opener,
    Routine,
    Step,
    Timed,
    Track,
    condition_of,
)

MOST_STEPS = 100_000  # with the counted loops unrolled


class Outline:
    """A *section* is a loop, an if, a routine or a track: its opener, any `else` steps, its end, and all between."""

    def __init__(self, steps: Sequence[Step]) -> None:
        """Raises ValueError, naming a step, unless the steps make a program."""
        self.steps = steps
        self.parents: list[int | None] = []  # for each step, the opener of the section round it
        self.depths: list[int] = []  # and how many sections are round it
        self.frames: dict[int, list[int]] = {}  # for each opener, `else` and end: all those of its section
        self.counted: set[int] = set()  # both ends of each loop that has a count, and asks nothing
        self.hollow: set[int] = set()  # the starts of those that hold nothing but other such
        self.routines: dict[str, int] = {}  # by their folded names
        self._nest()
        self._check_names()

    def span(self, index: int) -> range:
        """The whole section that a step opens, divides or ends; for any other step, itself."""
        frame = self.frames.get(index, [index])
        return range(frame[0], frame[-1] + 1)

    def around(self, index: int) -> Iterator[int]:
        """The openers of the sections that a step is in, innermost first."""
        while (parent := self.parents[index]) is not None:
            yield (index := parent)

    def side_by_side(self, index: int) -> list[int]:
        """A track, and those that follow it with nothing between."""
        tracks = []
        while index < len(self.steps) and isinstance(self.steps[index], Track):
            tracks.append(index)
            index = self.span(index).stop
        return tracks

    def _nest(self) -> None:
        unclosed: list[tuple[int, int]] = []  # each opener, with the total before it
        total = 0
        for index, step in enumerate(self.steps):
            if isinstance(step, Else | Closer):
                opener, before = unclosed[-1] if unclosed else (None, 0)
                self._join(index, opener)
                if isinstance(step, Closer):
                    total = self._close(unclosed.pop()[0], before, total)
            else:
                self.parents.append(unclosed[-1][0] if unclosed else None)
                self.depths.append(len(unclosed))
                if isinstance(step, Opener):
                    unclosed.append((index, total))
                    self.frames[index] = [index]
                total += not _count_of(step)
            if total > MOST_STEPS:
                raise _fault(index, "with its loops unrolled, the macro passes the limit of 100,000 steps")
        if unclosed:
            step = self.steps[index := unclosed[-1][0]]
            raise _fault(index, f"{step.do} has no {'loop_end' if isinstance(step, LoopStart) else 'end'} after it")

    def _join(self, index: int, opener: int | None) -> None:
        """Makes an `else` or an end part of the innermost section."""
        step = self.steps[index]
        wanted = "if" if isinstance(step, Else) else "loop_start" if isinstance(step, LoopEnd) else None
        if opener is None:
            raise _fault(index, f"{step.do} has no {wanted or 'if, routine, track or loop_start'} before it")
        if wanted not in (None, self.steps[opener].do):
            raise _fault(index, f"{step.do} stands in the {self.steps[opener].do} of step {opener + 1}; end that first")
        frame = self.frames[opener]
        if isinstance(step, Else) and not condition_of(self.steps[frame[-1]]):
            raise _fault(index, f"else follows the else of step {frame[-1] + 1}, which leaves nothing for it")
        frame.append(index)
        self.frames[index] = frame
        self.parents.append(self.parents[opener])
        self.depths.append(self.depths[opener])

    def _close(self, opener: int, before: int, total: int) -> int:
        """The total of unrolled steps after a section."""
        if not (count := _count_of(self.steps[opener])):
            return total
        self.counted.update(self.frames[opener])
        if total == before:
            self.hollow.add(opener)
        return before + (total - before) * count

    def _check_names(self) -> None:
        for index, step in enumerate(self.steps):
            if isinstance(step, Routine):
                if self.parents[index] is not None:
                    raise _fault(index, "a routine cannot stand inside a loop, an if, a track or another routine")
                if self.routines.setdefault(fold(step.name), index) != index:
                    raise _fault(index, f"name: another routine is already called {step.name!r}")
        counters = dict.fromkeys(fold(step.counter) for step in self.steps if isinstance(step, Count))
        for index, step in enumerate(self.steps):
            if isinstance(step, Call) and fold(step.name) not in self.routines:
                raise _fault(index, f"name: {unknown('routine', step.name, self.routines)}")
            if isinstance(step, Track):
                self._check_track(index, step)
            for name in counters_read(step):
                if fold(name) not in counters:
                    raise _fault(index, f"{unknown('counter', name, counters)}; a `count` step makes one")

    def _check_track(self, index: int, track: Track) -> None:
        if any(not isinstance(self.steps[outer], LoopStart | If) for outer in self.around(index)):
            raise _fault(index, "a track cannot stand inside a routine or another track")
        for inner in self.span(index):
            if isinstance(step := self.steps[inner], Timed) and step.arm not in (None, track.arm):
                raise _fault(inner, f"arm: this track moves only arm {track.arm}")
        for other in self.side_by_side(index)[1:]:
            if self.steps[other] == track:
                raise _fault(other, f"arm: arm {track.arm} already has the track of step {index + 1}")


def _count_of(step: Step) -> int | None:
    """Of a loop that asks nothing."""
    return step.count if isinstance(step, LoopStart) and not step.until else None


def counters_read(step: Step) -> list[str]:
    if (condition := condition_of(step)) and condition.counter:
        return [name for name in (condition.counter, condition.than) if isinstance(name, str)]
    return list(step.per if isinstance(step, Aimed | Grab) else condition.per if condition else ())


def running_order(steps: Sequence[Step]) -> list[int]:
    """The indices of the timed steps as they stand, with counted loops unrolled: all there is to a plain macro."""
    order: list[int] = []
    unclosed: list[tuple[int, int]] = []
    for index, step in enumerate(steps):
        if isinstance(step, Opener):
            unclosed.append((len(order), _count_of(step) or 1))
        elif isinstance(step, Closer):
            start, count = unclosed.pop()
            if count > 1 and start < len(order):
                order += order[start:] * (count - 1)
        elif isinstance(step, Timed):
            order.append(index)
    return order


def _fault(index: int, cause: str) -> ValueError:
    return ValueError(f"step {index + 1}: {cause}")
