"""Feats: throws and catches that deserve praise. They are judged from events alone, so a replay shows them too."""

from dataclasses import dataclass
from enum import Enum
from math import hypot, sqrt
from typing import NamedTuple

from ..jit import helper
from ..maths.pose import Pose
from ..maths.vector import Vector
from ..sim.clock import seconds
from ..sim.snapshot import Event, Happening, Snapshot
from .level import Level
from .zone import beyond_edge, outside

# In blocks.
_SHORTEST_THROW = 2.5  # over the ground; less is a drop
_CLEAN_HEIGHT, _CLEAN_ROLL = 0.45, 1.5  # the first touch is this near the height and the place where the block rests
_CLEAR_OF_RIM = 1.0  # a block that strikes this far above or beside a bin cannot have struck its rim
_LONG_BLOCKS = 15.0

_MIDDLE = 0.4  # of a zone's length and width: where a clean drop lands
_LONG_REACHES = 1.3  # a long shot goes this many of the arm's reaches, or _LONG_BLOCKS if that is less
_IN_A_VACUUM = 0.8  # of a flight's time, at the least: drag slows the fall
_ENDINGS = Happening.GRAB, Happening.SCORE, Happening.RETURN, Happening.REMOVE
_SHORTEST_CATCH = 0.2  # seconds in the air; less is a fumble


class Feat(Enum):
    """The values are the words that the player sees. The finest comes first."""

    CATCH = "Catch"
    BANK_SHOT = "Bank shot"
    LONG_SHOT = "Long shot"
    CLEAN_DROP = "Clean drop"
    NEAT = "Neat"


_OF_A_GAME = {
    Happening.BANK_SHOT: Feat.BANK_SHOT,
    Happening.LONG_SHOT: Feat.LONG_SHOT,
    Happening.CLEAN_DROP: Feat.CLEAN_DROP,
    Happening.NEAT: Feat.NEAT,
}


@helper
def long_shot(reach: float, block_size: float) -> float:
    """The least distance of one, over the ground."""
    return min(_LONG_REACHES * reach, _LONG_BLOCKS * block_size)


class FeatEvent(NamedTuple):
    feat: Feat
    block: int
    at: Vector  # where the block was caught, or came to rest
    released: Vector
    struck: Vector  # where it first touched something


@dataclass
class _Flight:
    release: Event
    tick: float
    reach: float  # of the arm that let go
    struck: Vector | None = None
    zones_then: tuple[Pose, ...] = ()  # where each zone stood as it did


class FeatJudge:
    """For one run. Show it the snapshots in order; one may hold the events of several ticks."""

    def __init__(self, level: Level) -> None:
        self._level, self._size = level, level.stage.rigs[0].block_size
        self._flights: dict[int, _Flight] = {}  # by block, from its release until it scores or is grabbed

    def observe(self, snapshot: Snapshot) -> list[FeatEvent]:
        found = []
        for event in snapshot.events:
            flight = self._flights.get(event.block)
            if event.kind in (Happening.RELEASE, Happening.SPAWN):  # one that a dispenser drops can be caught
                rig = min(self._level.stage.rigs, key=lambda rig: _over_ground(rig.base[1], event.at))
                self._flights[event.block] = _Flight(event, snapshot.tick, rig.arm.reach)
            elif flight and event.kind is Happening.IMPACT:
                if not flight.struck:
                    flight.struck = event.at
                    flight.zones_then = self._zone_poses(snapshot)
            elif flight and event.kind in _OF_A_GAME:  # its rules have judged it, since it earns something
                found.append(FeatEvent(_OF_A_GAME[event.kind], event.block, *_places(flight, event)))
            elif flight and event.kind in _ENDINGS:
                del self._flights[event.block]
                places = _places(flight, event)
                found += [FeatEvent(feat, event.block, *places) for feat in self._feats(flight, event, snapshot)]
        return found

    def _feats(self, flight: _Flight, end: Event, snapshot: Snapshot) -> list[Feat]:
        if end.kind is Happening.GRAB:
            return [Feat.CATCH] * self._is_airborne(flight, end.at, snapshot.tick)
        size, struck = self._size, flight.struck
        if end.kind is not Happening.SCORE or self._level.file.game or not struck or flight.release.speed < size:
            return []
        if (carry := _over_ground(flight.release.at, struck)) < _SHORTEST_THROW * size:
            return []
        zones, poses = self._level.zones, self._zone_poses(snapshot)
        index = min((goal.zone for goal in self._level.goals), key=lambda i: outside(zones[i], poses[i], end.at))
        zone, pose, drop = zones[index], flight.zones_then[index], struck[2] - end.at[2]
        wide = outside(zone, pose, struck)
        central = not beyond_edge((_MIDDLE * zone.half[0], _MIDDLE * zone.half[1]), pose, struck)
        above_rim = struck[2] - max(pose[1][2] + zone.wall, end.at[2])
        rebounded = wide > _CLEAR_OF_RIM * size and (zone.wall > 0 or drop > _CLEAR_OF_RIM * size)
        settled = bool(zone.wall) or _over_ground(struck, end.at) < _CLEAN_ROLL * size
        earned = {
            Feat.BANK_SHOT: rebounded or above_rim > _CLEAR_OF_RIM * size,
            Feat.LONG_SHOT: carry > long_shot(flight.reach, size),
            Feat.CLEAN_DROP: central and abs(drop) < _CLEAN_HEIGHT * size and settled,
        }
        return [feat for feat, done in earned.items() if done]

    def _zone_poses(self, snapshot: Snapshot) -> tuple[Pose, ...]:
        return tuple(zone.pose_at(seconds(snapshot.tick), snapshot.lags) for zone in self._level.zones)

    def _is_airborne(self, flight: _Flight, at: Vector, tick: float) -> bool:
        """It has touched nothing, and has flown no longer than a throw straight up would take to come down there."""
        speed, gravity, flown = flight.release.speed, self._level.stage.material.gravity, seconds(tick - flight.tick)
        falling = sqrt(max(speed * speed + 2 * gravity * (flight.release.at[2] - at[2]), 0.0))
        return not flight.struck and flown >= _SHORTEST_CATCH and _IN_A_VACUUM * flown * gravity <= speed + falling


def _places(flight: _Flight, end: Event) -> tuple[Vector, Vector, Vector]:
    return end.at, flight.release.at, flight.struck or end.at


def _over_ground(start: Vector, end: Vector) -> float:
    return hypot(end[0] - start[0], end[1] - start[1])
