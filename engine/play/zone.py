"""A zone: a pad, a bin, a hoop or a chute, in metres and in the world's frame."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt

from ..jit import helper
from ..maths.pose import Pose, unapply
from ..maths.vector import Vector, add
from ..sim.stage import Shuttle

MAT = 0.4  # blocks: a solid this low on a zone's floor, such as a mat or a belt, is part of the floor


@dataclass(frozen=True)
class Zone:
    name: str
    pose: Pose  # of the centre of its floor, at the start
    half: tuple[float, float]
    wall: float  # height; 0 for a pad
    shuttle: Shuttle | None
    hoop: bool = False
    chute: bool = False
    keep_clear: bool = False
    holds_targets: bool = False  # its blocks are there to be knocked over or off, not built on

    @property
    def passed_through(self) -> bool:
        """A block counts as it goes down through, and need not come to rest."""
        return self.hoop or self.chute

    @property
    def preposition(self) -> str:
        return "through" if self.hoop else "down" if self.chute else "in" if self.wall else "on"

    @property
    def words(self) -> str:
        """Its name, as it stands in a sentence."""
        return f"the {self.name}" if self.name[:1].islower() and not self.name.startswith("the ") else self.name

    def pose_at(self, seconds: float, lags: tuple[float, ...] = ()) -> Pose:
        return (self.pose[0], add(self.pose[1], self.shuttle.offset(seconds, lags))) if self.shuttle else self.pose


def outside(zone: Zone, pose: Pose, point: Vector) -> float:
    """How far a point is from being over the floor of a zone that is at `pose`; 0 if it is."""
    return beyond_edge(zone.half, pose, point)


def zones_under(zones: Iterable[Zone], point: Vector, seconds: float) -> list[Zone]:
    """Those whose floor a point is over, at a moment."""
    poses = ((zone, zone.pose_at(seconds)) for zone in zones)
    return [zone for zone, pose in poses if pose[1][2] < point[2] and not outside(zone, pose, point)]


@helper
def is_over(half: tuple[float, float], pose: Pose, point: Vector) -> bool:
    """Whether a point is above a zone's floor, and within its edges."""
    return point[2] > pose[1][2] and beyond_edge(half, pose, point) == 0.0


@helper
def beyond_edge(half: tuple[float, float], pose: Pose, point: Vector) -> float:
    x, y, _ = unapply(pose, point)
    x, y = max(0.0, abs(x) - half[0]), max(0.0, abs(y) - half[1])
    return sqrt(x * x + y * y)
