"""Zones and goals, in metres and in the world's frame. The tick ignores them: macros and the referee read them."""

from dataclasses import dataclass
from math import sqrt

from ..maths.pose import Pose, unapply
from ..maths.vector import Vector, add
from .stage import Block, Shuttle


@dataclass(frozen=True)
class Zone:
    name: str
    pose: Pose  # of the centre of its floor, at the start
    half: tuple[float, float]
    wall: float  # height; 0 for a pad
    shuttle: Shuttle | None

    def pose_at(self, seconds: float) -> Pose:
        return (self.pose[0], add(self.pose[1], self.shuttle.offset(seconds))) if self.shuttle else self.pose


@dataclass(frozen=True)
class Goal:
    kind: str
    zone: int
    count: int
    colour: str | None
    upright: bool
    knocked: bool

    def suits(self, block: Block) -> bool:
        return self.colour in (None, block.colour)


def outside(zone: Zone, pose: Pose, point: Vector) -> float:
    """How far a point is from being over the floor of a zone that is at `pose`; 0 if it is."""
    x, y, _ = unapply(pose, point)
    x, y = max(0.0, abs(x) - zone.half[0]), max(0.0, abs(y) - zone.half[1])
    return sqrt(x * x + y * y)
