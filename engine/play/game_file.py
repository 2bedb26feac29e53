"""The tables of a level file that make it a game for points. `arcade/` has their rules."""

from typing import Annotated, Literal

from msgspec import Meta

from ..arms.arm_file import Name, Positive, Share, Triple
from ..sim.colours import Colour
from ..tables import Table
from .field_types import Duration, Interval, Period

Side = Literal[1, 2]
Points = Annotated[int, Meta(ge=0, le=10_000)]
Score = Annotated[int, Meta(ge=1, le=10**9)]
Factor = Annotated[float, Meta(ge=0, le=20)]
Push = Annotated[float, Meta(ge=-200_000, le=200_000)]

# A ramped field is one number, or its values at no pressure and at full pressure.
_PAIR = Meta(min_length=2, max_length=2)
RampedDuration = Duration | Annotated[tuple[Duration, ...], _PAIR]
RampedInterval = Interval | Annotated[tuple[Interval, ...], _PAIR]
RampedFactor = Factor | Annotated[tuple[Factor, ...], _PAIR]

MOST_TARGETS = 16  # of each of baskets and towers
MOST_KINDS = 30  # in a feeder's list: it keeps a bit for each, and a replay has 31


class ScoreMedals(Table):
    """The least score that earns each."""

    platinum: Score
    gold: Score
    silver: Score
    bronze: Score

    def __post_init__(self) -> None:
        if not self.platinum >= self.gold >= self.silver >= self.bronze:
            raise ValueError("the scores must not rise from platinum to gold to silver to bronze")


class WindTable(Table):
    push: tuple[Push, Push, Push]  # on a plain block, at the peak of a gust at full pressure
    after: Share = 0  # the pressure at which it begins
    every: Interval = 10


class GameTable(Table):
    clock: Interval = 60  # at the start
    full: Interval | None = None  # the most that the clock holds. None: as at the start
    lives: Annotated[int, Meta(ge=1, le=99)] | None = None
    ramp: Interval = 300  # until the pressure is full
    belts: RampedFactor = 1
    wind: WindTable | None = None
    multiplier: Annotated[int, Meta(ge=1, le=99)] = 1  # the highest
    streak: Annotated[int, Meta(ge=1, le=99)] = 1  # steps that raise it by one
    last_shot: Duration = 0
    target: Score | None = None
    medals: ScoreMedals | None = None
    arms: Annotated[list[Name], Meta(max_length=32)] = []  # the models that suit it

    def __post_init__(self) -> None:
        if self.full and self.full < self.clock:
            raise ValueError("full: is the most that the clock holds, so it cannot be less than `clock`")


class TargetTable(Table, kw_only=True):
    """What a basket and a tower have in common."""

    zone: Name
    side: Side | None = None  # None: whichever last held the block
    points: Points = 100
    seconds: RampedDuration = 0  # that a score buys
    plain: Share = 1  # of both, for a block that was carried or is not neat
    sweep: Triple = (0, 0, 0)  # this far each way, at full pressure
    period: Period = 6


class BasketTable(TargetTable):
    clean: Points = 0  # more, for a throw that touches nothing
    rest: Duration = 0  # for which it is shut after a score
    orders: Annotated[list[Colour], Meta(max_length=6)] = []
    patience: RampedInterval = 20
    penalty: Duration = 0
    board: Annotated[float, Meta(ge=0, le=1e6)] = 0  # the height of a backboard, over its +x wall
    retreat: Triple = (0, 0, 0)  # by full pressure
    shrink: Annotated[float, Meta(ge=0.2, le=1)] = 1  # to this share of its size


class TowerTable(TargetTable):
    top: Positive | None = None  # the height at which the tower's top is kept. None: the zone's
    standing: bool = False  # a piece's points go when it leaves the tower
