"""Pressing keys as a person does: late, a little off, and on only a few keys at once."""

from collections.abc import Callable, Generator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from ..control.actions import MOVES, NOTHING, Action, Input
from ..maths.vector import Array, scale
from ..planning.scripts import Attempt, Script, Stall, wait
from ..sim.clock import seconds, ticks
from .operator import Operator

FRAME = 2  # ticks between two looks at the screen
USUALLY_LATE = 0.8  # of its timing error: the mean delay of a press on the move

_TAP = ticks(0.05)  # the shortest press
_BRAKING = 0.03  # seconds of travel that a released key still brings
_SIDE_SHARE = 0.35  # of the largest gap: a smaller one is not yet worth a second key
_SMALL, _FAR = 0.1, 0.22  # seconds at full speed: a gap that is only a correction, and one that is as urgent as any
_STUCK, _LONGEST_STROKE = ticks(0.5), ticks(12)
_BUDGE = 0.06  # blocks or radians: keys that move things less in that time have no effect
_MOST_CORRECTIONS = 8
_PAUSE_ERROR = 0.15  # of its length
_AIM_WITHIN, _SETTLE_FOR = 0.7, 1.5  # of a gap's slack: what it tries for, and what will do when it gives up
_FIRST_SPEED, _RAMP = 0.25, 3.0  # the share of full speed that it expects at first, and how much more each second


class Style(NamedTuple):
    name: str
    reaction: float  # seconds from seeing something to acting on it
    thought: float  # seconds spent looking before each move
    glance: float  # seconds between decisions to press another key while moving
    timing: float  # seconds: the standard deviation of the moment at which a key is let go
    eye: float  # blocks: the standard deviation of where it takes a target to be
    nerve: float  # it times a swaying throw once the deviation of its landing is this many times the room for error
    lag: float = 0.25  # seconds from one move to the next, on a route that it knows
    fingers: int = 2  # the most keys that it holds


CAREFUL = Style("careful", 0.35, thought=0.7, glance=0.3, timing=0.07, eye=0.12, nerve=0.0, lag=0.35)
CLEAN = Style("clean", 0.25, thought=0.1, glance=0.17, timing=0.04, eye=0.08, nerve=0.5, lag=0.12)
EXPERT = Style("expert", 0.17, thought=0.0, glance=0.1, timing=0.02, eye=0.05, nerve=2.0, lag=0.03, fingers=3)


class Gap(NamedTuple):
    """How far there is to go along whatever one pair of keys moves."""

    keys: tuple[Action, Action]  # that add to it, and take from it
    size: float
    speed: float  # with the key held
    slack: float  # this near is near enough
    last: bool = True  # it is to the end of the way, not to a point in passing


Gaps = Callable[[], Sequence[Gap]]


class _Press(NamedTuple):
    key: Action
    since: int  # tick
    early: float  # seconds before its gap closes that it will be let go


class KeyPresser:
    def __init__(self, operator: Operator, style: Style, yaw: float, rng: Random) -> None:
        self.operator, self.style, self.yaw, self.rng = operator, style, yaw, rng
        self.begun = False  # it has pressed a key
        self.errs = True  # if not, each error is its usual size, which is none
        self._moving_for = 0  # ticks

    def scatter(self, deviation: float) -> float:
        """Nearly normal. A sum of uniform numbers is the same on every machine, which a logarithm is not."""
        return self.errs * 2.0 * deviation * (self.rng.random() + self.rng.random() + self.rng.random() - 1.5)

    def hold(self, keys: Action, duration: int) -> Script:
        self.operator.input, self.begun = Input(keys, self.yaw), self.begun or bool(keys)
        self._moving_for = self._moving_for + duration if keys & MOVES else 0
        yield from wait(duration)

    def press(self, key: Action, keeping: bool = False) -> Script:
        """A quick press. If it is `keeping` the move keys down, it lifts one when it has no finger to spare."""
        kept = list(self.operator.input.held & MOVES)[: self.style.fingers - 1] if keeping else []
        yield from self.hold(Action(sum(kept)) | key, FRAME)

    def tap(self, key: Action, also: Action = NOTHING) -> Script:
        yield from self.hold(key | also, _TAP)
        yield from self.hold(also, 1)

    def pause(self, usual: float, also: Action = NOTHING) -> Script:
        yield from self.hold(also, ticks(usual * (1.0 + self.scatter(_PAUSE_ERROR))))

    def close(self, gaps: Gaps, also: Action = NOTHING, until: Callable[[], bool] | None = None) -> Attempt:
        """Press keys until every gap is within its slack. Each correction comes a reaction time late.

        If `until` comes true on the way, it ends a little later, with the keys still down.
        """
        for correction in range(_MOST_CORRECTIONS):
            if all(gap.last and abs(gap.size) <= gap.slack for gap in gaps()):
                yield from self.hold(also, 0)
                return True
            if correction:
                yield from self.pause(self.style.reaction, also)
            if (stopped := (yield from self._stroke(gaps, also, until))) is None:
                late = abs(self.scatter(self.style.timing)) if self.errs else USUALLY_LATE * self.style.timing
                yield from wait(ticks(late))
                return True
            if not stopped:
                break
        return all(abs(gap.size) <= _SETTLE_FOR * gap.slack for gap in gaps())

    def _stroke(self, gaps: Gaps, also: Action, until: Callable[[], bool] | None) -> Generator[None, None, bool | None]:
        """One burst of keys, up to the first stop at the end of the way.

        False if they ceased to have any effect, and None if `until` came true.
        """
        down: dict[int, _Press] = {}  # by the index of its gap
        glance = ticks(self.style.glance)
        stall, looked = Stall(_STUCK // glance + 1, _BUDGE), -glance
        for tick in range(0, _LONGEST_STROKE, FRAME):
            now, ramp = gaps(), min(1.0, _FIRST_SPEED + _RAMP * seconds(self._moving_for))
            if until and until():
                return None
            for index, press in list(down.items()):
                ahead = now[index].size if press.key == now[index].keys[0] else -now[index].size
                if tick - press.since >= _TAP and ahead < ramp * now[index].speed * press.early:
                    del down[index]
            if (glances := tick - looked >= glance) or not (down or now[0].last):  # it does not stop at a corner
                self._choose(now, down, tick, self.style.fingers - also.bit_count())
            if not down and all(gap.last for gap in now):
                yield from self.hold(also, ticks(2 * _BRAKING))
                return True
            if glances and stall.not_moving(self._whereabouts()):
                break
            looked = tick if glances else looked
            yield from self.hold(Action(sum([int(also), *(int(press.key) for press in down.values())])), FRAME)
        yield from self.hold(also, ticks(2 * _BRAKING))
        return False

    def _choose(self, gaps: Sequence[Gap], down: dict[int, _Press], tick: int, most: int) -> None:
        needs = [abs(gap.size) / gap.speed if abs(gap.size) > _AIM_WITHIN * gap.slack else 0.0 for gap in gaps]
        needs = [min(need, _FAR) for need in needs]
        wanted = sorted(range(len(gaps)), key=lambda index: -needs[index])[:most]
        for index in wanted:
            # A small last correction waits for a stop: made at speed, it would overshoot and circle the mark.
            small = tick and gaps[index].last and needs[index] < _SMALL
            if index not in down and not small and needs[index] > _SIDE_SHARE * max(needs):
                if len(down) == most:
                    del down[next(other for other in down if other not in wanted)]
                early = _BRAKING + seconds(FRAME - 1) / 2 + self.scatter(self.style.timing)
                down[index] = _Press(gaps[index].keys[int(gaps[index].size < 0.0)], tick, early)

    def _whereabouts(self) -> Array:
        """In blocks and radians: all that the keys move."""
        controller, aim = self.operator.controller, self.operator.command_source.arm_keys.aim
        axes = controller.arm.grip[0]
        return np.array([scale(aim.point if aim else controller.at, 1.0 / controller.block_size), axes[0], axes[2]])
