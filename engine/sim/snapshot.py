"""What one tick leaves behind for the picture and the sound."""

from enum import Enum, auto
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from ..maths.vector import Array, Vector
from .stage import Block, Stage

NO_BLOCK = -1


class Happening(Enum):
    GRAB = auto()
    MISS = auto()  # the gripper closed on nothing
    RELEASE = auto()
    IMPACT = auto()  # a block hit something
    RETURN = auto()  # a block that was out of reach went back to its start
    SCORE = auto()  # a block began to count towards a goal
    WIN = auto()
    FAIL = auto()
    SPAWN = auto()  # from a dispenser, or from outside
    REMOVE = auto()  # down a chute, or from outside
    LAUNCH = auto()  # by a spring pad
    PRESS = auto()  # a plate went down
    UNPRESS = auto()
    # The rest are a game's. There a SCORE's `speed` is its points.
    TIME_GAINED = auto()  # its `speed` is the seconds
    TIME_LOST = auto()
    FUMBLE = auto()  # a block was missed or dropped
    BREAK = auto()
    ORDER = auto()
    EXPIRE = auto()
    LONG_SHOT = auto()  # these four come just before their SCORE
    BANK_SHOT = auto()
    CLEAN_DROP = auto()
    NEAT = auto()
    BUZZER = auto()
    GAME_OVER = auto()


class Event(NamedTuple):
    kind: Happening
    at: Vector
    block: int = NO_BLOCK
    speed: float = 0.0  # m/s: of an impact, or of a block as it is let go


class ArmState(NamedTuple):
    q: Array  # (n,) joint values
    opening: float  # 0 closed (or sucking) to 1 open
    holding: int = NO_BLOCK


class Snapshot(NamedTuple):
    tick: float  # whole, but for a blend. Belts and the schedules of shuttles are functions of it
    arms: tuple[ArmState, ...]
    positions: Array  # (slots, 3)
    orientations: Array  # (slots, 4): w, x, y, z
    events: tuple[Event, ...] = ()  # of this tick alone; a blend has none
    progress: tuple[int, ...] = ()  # for each goal, how many blocks count towards it
    lags: tuple[float, ...] = ()  # for each shuttle, the share of its travel by which it has been held up; or none
    pool: tuple[Block | None, ...] = ()  # the block in each slot, or None; empty means just the level's own blocks
    pressed: tuple[bool, ...] = ()  # for each plate
    pressed_ticks: tuple[
        float, ...
    ] = ()  # for each plate, in all so far: the clock of the belts and fans that it works
    dispensed: tuple[int, ...] = ()  # for each dispenser, how many blocks it has given
    game: tuple[int, ...] = ()  # how a game stands, which `play/arcade/scoreboard.py` reads

    def block(self, stage: Stage, index: int) -> Block | None:
        """What is in a slot, if there is such a slot."""
        pool = self.pool or stage.blocks
        return pool[index] if 0 <= index < len(pool) else None


def blend(before: Snapshot, after: Snapshot, share: float) -> Snapshot:
    """The moment between two snapshots, for a frame that falls between ticks."""
    if before.pool != after.pool:  # a new block must not fly in from wherever its slot was
        before = before._replace(positions=after.positions, orientations=after.orientations)
    arms = tuple(
        ArmState(a.q + (b.q - a.q) * share, a.opening + (b.opening - a.opening) * share, b.holding)
        for a, b in zip(before.arms, after.arms, strict=True)
    )
    # q and -q are the same rotation: blend towards the nearer.
    side = np.copysign(share, (before.orientations * after.orientations).sum(axis=1, keepdims=True))
    orientations = before.orientations * (1.0 - share) + after.orientations * side
    return Snapshot(
        before.tick + (after.tick - before.tick) * share,
        arms,
        before.positions + (after.positions - before.positions) * share,
        orientations / np.linalg.norm(orientations, axis=1, keepdims=True),
        progress=after.progress,
        lags=tuple(a + (b - a) * share for a, b in zip_longest(before.lags, after.lags, fillvalue=0.0)),
        pool=after.pool,
        dispensed=after.dispensed,
        game=after.game,
        pressed=after.pressed,
        pressed_ticks=tuple(
            a + (b - a) * share for a, b in zip(before.pressed_ticks, after.pressed_ticks, strict=False)
        ),
    )
