"""What a level sounds like: snapshots and their events, turned into sounds with a place."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...sim.clock import seconds
from .effects import HARDNESSES, LADDER, Cue, effects, impact, score
from .servo import Servo
from .synth import Wave
from .toys import Grain, ToySounds, toy_waves

# These bring in numba, which the title screen does not wait for.
if TYPE_CHECKING:
    from ...arms.rig import Rig
    from ...maths.vector import Vector
    from ...play.level import Level
    from ...sim.snapshot import Event, Snapshot

LOUDEST_IMPACT = 0.3
_IMPACTS_A_FRAME = 2  # the hardest ones stand for the rest
_HARD_FALL = 5.0  # blocks: a fall from this height makes the loudest impact
_THROWN = 0.3  # of that fall's speed
_WIDTH = 0.75  # the farthest pan: no sound is in one ear alone
_JAW = 25.0  # degrees that the gripper's motor turns from closed to open
_HEAVY_REACH = 1.5  # metres
_JUMP = 0.25  # seconds between snapshots, past which the arm was moved rather than moving


class OneShot(NamedTuple):
    """A sound that plays once, at a loudness and a place between the speakers."""

    wave: Wave
    gain: float = 1.0
    pan: float = 0.0
    is_impact: bool = False


class Soundscape:
    def __init__(self, level: "Level") -> None:
        self._level = level
        self._stage = stage = level.stage
        self.servos = [Servo(rig.arm.reach, soft=rig.soft) for rig in stage.rigs]
        self.speeds = [0.0] * len(stage.rigs)  # of each arm's joints together, in the units of its file, a second
        self._centre = np.mean([rig.base[1] for rig in stage.rigs] + [zone.pose[1] for zone in level.zones], axis=0)
        self._radius = 0.7 * max(rig.arm.reach for rig in stage.rigs)
        self._hard = math.sqrt(2.0 * max(abs(stage.material.gravity), 1.0) * _HARD_FALL * stage.rigs[0].block_size)
        self._last: Snapshot | None = None
        self._events: list[Event] = []
        self._thrower = stage.rigs[0]  # the arm that last let go
        self._toys = ToySounds(stage)
        self._grains: list[Grain] = []

    def observe(self, snapshot: "Snapshot") -> None:
        last, self._last = self._last, snapshot
        self._events += snapshot.events
        elapsed = seconds(snapshot.tick - last.tick) if last else 0.0
        if last is None or not 0.0 < elapsed < _JUMP:
            return
        self._grains = list(self._toys.grains(last, snapshot)) or self._grains
        for arm, (rig, before, after) in enumerate(zip(self._stage.rigs, last.arms, snapshot.arms, strict=True)):
            jaw = 0.0 if rig.suction else _JAW * (after.opening - before.opening)
            self.speeds[arm] = math.hypot(jaw, *((after.q - before.q) / rig.arm.units)) / elapsed
            if before.holding >= 0 > after.holding:
                self._thrower = rig

    def take_grains(self, yaw: float) -> list[OneShot]:
        """The next moment of wind, rolling and creaking."""
        grains, self._grains = self._grains, []
        return [OneShot(wave, gain, self.pan(at, yaw), is_impact=True) for wave, gain, at in grains]

    def take_events(self) -> "list[Event]":
        """Those since the last call that are worth hearing: the hardest impacts, and one of each other kind."""
        events, self._events = self._events, []
        impacts = sorted((e for e in events if e.kind.name == "IMPACT"), key=lambda event: -event.speed)
        others = {event.kind: event for event in events if event.kind.name != "IMPACT"}
        return [*others.values(), *impacts[:_IMPACTS_A_FRAME]]

    def shots(self, event: "Event", yaw: float) -> Iterator[OneShot]:
        pan, force = self.pan(event.at, yaw), min(1.0, event.speed / self._hard)
        match event.kind.name:
            case "IMPACT":
                wave = self._toys.impact(event, self._last) if self._last else None
                if wave is None:
                    wave = impact(self._semitone(event), min(HARDNESSES - 1, int(force * HARDNESSES)))
                yield OneShot(wave, LOUDEST_IMPACT * force**0.8, pan, is_impact=True)
            case "SCORE":
                yield OneShot(score(min(max(self._rung(), 1), len(LADDER)) - 1), pan=pan / 2)
            case "BREAK":
                yield OneShot(effects()[Cue.SHATTER], pan=pan)
            case "GRAB" if self._is_sucked(event.block):
                yield OneShot(effects()[Cue.SUCK], pan=pan)
            case "RELEASE" if force > _THROWN:
                yield OneShot(effects()[Cue.RELEASE], pan=pan)
                yield OneShot(effects()[_throw_of(self._thrower)], 0.5 + 0.5 * force, pan)
            case "FAIL" if self._last and (block := self._last.block(self._stage, event.block)) and block.fragile:
                yield OneShot(effects()[Cue.SHATTER], pan=pan)
                yield OneShot(effects()[Cue.FAIL])
            case "WIN":
                yield OneShot(effects()[Cue.WIN])
            case name if name in Cue.__members__:
                yield OneShot(effects()[Cue[name]], pan=pan)
            case name if name in toy_waves():
                yield OneShot(toy_waves()[name], pan=pan)

    def pan(self, at: "Vector", yaw: float) -> float:
        """For a camera whose eye lies in the direction `yaw` from its target."""
        right = (at[1] - self._centre[1]) * math.cos(yaw) - (at[0] - self._centre[0]) * math.sin(yaw)
        return _WIDTH * math.tanh(right / self._radius)

    def arm_pan(self, arm: int, yaw: float) -> float:
        return self.pan(self._stage.rigs[arm].base[1], yaw) / 2

    def _rung(self) -> int:
        """A score's pitch climbs with the progress, or in a game with the multiplier."""
        if not (self._last and self._level.file.game):
            return sum(self._last.progress) if self._last else 1
        from ...play.arcade.scoreboard import scoreboard

        return max(side.multiplier for side in scoreboard(self._level, self._last).sides)

    def _is_sucked(self, block: int) -> bool:
        arms = zip(self._stage.rigs, self._last.arms if self._last else (), strict=False)
        return any(rig.suction and state.holding == block for rig, state in arms)

    def _semitone(self, event: "Event") -> int:
        """Large blocks are deep, the floor is duller than what stands on it, and neighbours differ a little."""
        block = self._last.block(self._stage, event.block) if self._last else None
        side = 2 * max(block.box.half) if block else self._stage.rigs[0].block_size
        size = round(min(12.0, max(-16.0, -7.0 * math.log2(side / 0.05))))
        return size + (4 if event.at[2] > 0.75 * side else 0) + event.block % 3 - 1


def _throw_of(rig: "Rig") -> Cue:
    if rig.soft:
        return Cue.WHIP
    return Cue.HEAVE if rig.arm.reach > _HEAVY_REACH else Cue.SLING if rig.suction else Cue.FLICK
