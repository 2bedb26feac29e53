"""A person's fingers on digital keys: late, a little off, and never on more than two keys."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from ...control.actions import NOTHING, Action, Input
from ...control.hand import Script
from ...sim.clock import seconds, ticks
from .operator import Attempt, Operator

MOST_KEYS = 2

_TAP = ticks(0.05)  # the shortest press
_BRAKING = 0.03  # seconds of travel that a released key still brings
_SIDE_SHARE = 0.35  # of the largest gap: a smaller one is not yet worth a second key
_STUCK = ticks(0.5)
_MOST_CORRECTIONS = 8


class Style(NamedTuple):
    name: str
    reaction: float  # seconds from seeing something to acting on it
    thought: float  # seconds spent looking before each move
    glance: float  # seconds between decisions to press another key while moving
    timing: float  # seconds: the standard deviation of the moment at which a key is let go
    eye: float  # blocks: the standard deviation of where it takes a target to be


CAREFUL = Style("careful", reaction=0.35, thought=0.7, glance=0.3, timing=0.07, eye=0.12)
CLEAN = Style("clean", reaction=0.25, thought=0.1, glance=0.17, timing=0.04, eye=0.08)
EXPERT = Style("expert", reaction=0.17, thought=0.0, glance=0.1, timing=0.02, eye=0.05)


class Gap(NamedTuple):
    """How far there is to go along whatever one pair of keys moves."""

    keys: tuple[Action, Action]  # that add to it, and take from it
    size: float
    speed: float  # at full tilt
    slack: float  # this near is near enough


class Fingers:
    def __init__(self, operator: Operator, style: Style, yaw: float, dice: Random) -> None:
        self.operator, self.style, self.yaw, self.dice = operator, style, yaw, dice

    def scatter(self, deviation: float) -> float:
        """Nearly normal. A sum of uniform numbers is the same on every machine, which a logarithm is not."""
        return 2.0 * deviation * (self.dice.random() + self.dice.random() + self.dice.random() - 1.5)

    def hold(self, keys: Action, duration: int) -> Script:
        self.operator.input = Input(keys, self.yaw)
        for _ in range(duration):
            yield

    def tap(self, key: Action, also: Action = NOTHING) -> Script:
        yield from self.hold(key | also, _TAP)
        yield from self.hold(also, 1)

    def pause(self, usual: float, also: Action = NOTHING) -> Script:
        yield from self.hold(also, ticks(usual * (1.0 + self.scatter(0.15))))

    def close(self, gaps: Callable[[], Sequence[Gap]], also: Action = NOTHING) -> Attempt:
        """Press keys until every gap is within its slack. Each correction comes a reaction time late."""
        for correction in range(_MOST_CORRECTIONS):
            if all(abs(gap.size) <= gap.slack for gap in gaps()):
                return True
            if correction:
                yield from self.pause(self.style.reaction, also)
            if not (yield from self._stroke(gaps, also)):
                break
        return all(abs(gap.size) <= 1.5 * gap.slack for gap in gaps())

    def _stroke(self, gaps: Callable[[], Sequence[Gap]], also: Action) -> Attempt:
        """One burst of keys, until the last is let go. False if they stopped having any effect."""
        down: dict[int, tuple[Action, int, float]] = {}  # for a gap: its key, since when, and how early it goes up
        marks, glance = [gap.size for gap in gaps()], ticks(self.style.glance)
        for tick in range(ticks(20)):
            now = gaps()
            for index, (key, since, early) in list(down.items()):
                gap, ramp = now[index], min(1.0, 0.25 + 3.0 * seconds(tick - since))
                ahead = gap.size if key == gap.keys[0] else -gap.size
                if tick - since >= _TAP and ahead < ramp * gap.speed * early:
                    del down[index]
            if tick % glance == 0:
                self._choose(now, down, tick, MOST_KEYS - also.bit_count())
            stuck = tick % _STUCK == _STUCK - 1 and all(
                abs(gap.size - mark) < 0.02 * gap.slack for gap, mark in zip(now, marks, strict=True)
            )
            if stuck or not down:
                yield from self.hold(also, ticks(2 * _BRAKING))
                return not stuck
            marks = [gap.size for gap in now] if tick % _STUCK == _STUCK // 2 else marks
            yield from self.hold(Action(sum(key for key, _, _ in down.values())) | also, 1)
        yield from self.hold(also, 1)
        return False

    def _choose(self, gaps: Sequence[Gap], down: dict[int, tuple[Action, int, float]], tick: int, most: int) -> None:
        needs = [abs(gap.size) / gap.speed if abs(gap.size) > 0.7 * gap.slack else 0.0 for gap in gaps]
        wanted = sorted(range(len(gaps)), key=lambda index: -needs[index])[:most]
        for index in wanted:
            if index not in down and needs[index] > _SIDE_SHARE * max(needs):
                if len(down) == most:
                    del down[next(other for other in down if other not in wanted)]
                early = _BRAKING + self.scatter(self.style.timing)
                down[index] = gaps[index].keys[int(gaps[index].size < 0.0)], tick, early
