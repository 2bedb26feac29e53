"""A place in a running macro, and where each step that steers leads from there."""

from collections.abc import Callable
from typing import NamedTuple

from ..errors import Refusal
from ..words import fold
from .condition import Condition
from .outline import Outline
from .step_kinds import Call, Closer, Else, If, LoopStart, Routine, Step, Timed, condition_of

_DEEPEST_CALLS = 100

Steering = LoopStart | If | Else | Routine | Call | Closer


class Frame(NamedTuple):
    """A loop that is under way, or a call that has not returned."""

    address: int  # of its `loop_start` or `call`
    left: int | None = None  # passes, of a loop that has a count
    arm: int | None = None  # the caller's, which it has again afterwards


class Cursor(NamedTuple):
    address: int  # of the step that is running, or is next
    arm: int  # from 0
    frames: tuple[Frame, ...] = ()

    @property
    def repeating(self) -> bool:
        """Whether it has come back to the start of a loop."""
        return bool(self.frames) and self.frames[-1].address == self.address and self.frames[-1].arm is None

    def next(self) -> "Cursor":
        return self._replace(address=self.address + 1)

    def steered(self, outline: Outline, holds: Callable[[Condition], bool]) -> "Cursor":
        """After the `Steering` step that it is at. Raises Refusal."""
        index, arm, frames = self
        step, whole = outline.steps[index], outline.span(index)
        match step:
            case LoopStart():
                left, outer = (frames[-1].left, frames[:-1]) if self.repeating else (step.count, frames)
                if left == 0 or index in outline.hollow or (step.until and holds(step.until)):
                    return Cursor(whole.stop, arm, outer)
                return Cursor(index + 1, arm, (*outer, Frame(index, left and left - 1)))
            case If():
                branches = ((at, condition_of(outline.steps[at])) for at in outline.frames[index])
                return Cursor(next(at for at, asked in branches if not asked or holds(asked)) + 1, arm, frames)
            case Call():
                if sum(frame.arm is not None for frame in frames) == _DEEPEST_CALLS:
                    raise Refusal(f"it would go on for ever: routines have called each other {_DEEPEST_CALLS} deep")
                return Cursor(outline.routines[fold(step.name)] + 1, arm, (*frames, Frame(index, arm=arm)))
        opener = outline.steps[whole.start] if isinstance(step, Closer) else None
        if isinstance(opener, Routine):
            return Cursor(frames[-1].address + 1, frames[-1].arm or 0, frames[:-1])
        return Cursor(whole.start if isinstance(opener, LoopStart) else whole.stop, arm, frames)

    def following(self, outline: Outline, stop: int) -> Step | None:
        """The timed step that comes after this one and before `stop`, if nothing has to be asked on the way."""
        cursor, steps, passed = self.next(), outline.steps, set[int]()
        while cursor.address not in (stop, len(steps)) and cursor.address not in passed:
            step = steps[cursor.address]
            if isinstance(step, Timed):
                return step
            if not isinstance(step, Steering) or (condition_of(step) and not isinstance(step, Else)):
                return None
            passed.add(cursor.address)
            cursor = cursor.steered(outline, bool)
        return None
