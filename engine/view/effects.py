"""Dust, trails, pulses and confetti. Their clock is the snapshots' tick, so a replay shows the same ones every time."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..maths.rotation import from_quaternion
from ..maths.vector import DOWN, Vector, add_scaled
from ..play.feats import Feat, FeatEvent
from ..play.level import Level
from ..raster.mesh import Instances, Mesh, Style
from ..sim.clock import seconds
from ..sim.snapshot import NO_BLOCK, Event, Happening, Snapshot
from .block_meshes import appearance, block_mesh
from .flat import band, circle, filled, resampled
from .placing import scattered, stretch
from .shapes import sphere
from .strokes import Pen
from .theme import BLOCK_COLOURS, CUES, WHITE, Colour, mixed, star

FEAT_COLOURS: dict[Feat, Colour] = {
    Feat.CATCH: (1.0, 0.62, 0.85),
    Feat.BANK_SHOT: (0.46, 0.8, 1.0),
    Feat.LONG_SHOT: (1.0, 0.8, 0.24),
    Feat.CLEAN_DROP: (0.45, 0.92, 0.62),
    Feat.NEAT: (0.45, 0.92, 0.62),
}

_MOST_BURSTS = 10  # at once; a heap of blocks lands in hundreds of places
_MOST_TRAILS = 8  # of blocks that a spring pad has thrown; it can throw a whole castle
_TRAIL_TICKS, _TRAIL_DISCS = 36, 110
_LIVELY = 3.0  # blocks a second: anything slower raises no dust and leaves no trail
_CONFETTI = 140

_PUFF = sphere(1, 10).painted(WHITE, 0)
_RING = band(circle(1), circle(0.88))
_SPARK = filled(star(4, 1, 0.33))
_STAR = filled(star(5, 1, 0.48))
_PAPER = filled(np.array([(1, 0.55), (-1, 0.55), (-1, -0.55), (1, -0.55)]))
_CHANCE = np.random.default_rng(7).random((_CONFETTI, 6))


class _Burst(NamedTuple):
    draw: Callable[["_Burst", float, Pen], list[Instances]]  # given how much of its life has passed
    born: float  # tick
    life: float  # seconds
    at: Vector
    size: float
    colour: Colour = WHITE
    path: np.ndarray = np.zeros((0, 3))  # (n, 3), for one that retraces a flight


class Effects:
    """Show it every tick's snapshot with `observe`. With `enabled` off it draws nothing."""

    def __init__(self, level: Level, enabled: bool = True) -> None:
        self.enabled = enabled
        self._level, self._unit = level, level.stage.rigs[0].block_size
        self._bursts: list[_Burst] = []
        self._trails: dict[int, deque[tuple[float, ...]]] = {}  # by block: tick, x, y, z
        self._flying: set[int] = set()
        self._tick = -1.0
        self._last: Snapshot | None = None

    def clear(self) -> None:
        self._bursts, self._trails, self._flying, self._tick = [], {}, set(), -1.0

    def observe(self, snapshot: Snapshot) -> None:
        if snapshot.tick == self._tick:
            return
        if snapshot.tick < self._tick or not self.enabled:  # a restart or a seek
            self.clear()
        self._tick = snapshot.tick
        if not self.enabled:
            return
        self._bursts = [burst for burst in self._bursts if seconds(self._tick - burst.born) < burst.life]
        for event in snapshot.events:
            self._answer(event)
        self._last = snapshot
        for block in self._flying:
            self._trails[block].append((snapshot.tick, *snapshot.positions[block].tolist()))
        fresh_after = self._tick - _TRAIL_TICKS  # a block that struck something as it was let go has no path at all
        self._trails = {block: path for block, path in self._trails.items() if path and path[-1][0] > fresh_after}

    def celebrate(self) -> None:
        """Confetti from the zones of the level's goals, unless it is already in the air."""
        if self.enabled and not any(burst.draw is _confetti for burst in self._bursts):
            zones = [self._level.zones[index] for index in sorted({goal.zone for goal in self._level.goals})[:3]]
            places = [zone.pose_at(seconds(self._tick))[1] for zone in zones] or [self._level.stage.rigs[0].base[1]]
            self._bursts += [_Burst(_confetti, max(self._tick, 0), 2.6, at, self._unit) for at in places]

    def flourish(self, feats: list[FeatEvent]) -> None:
        """Rings rise from a clean drop, stars burst from a catch, and stars retrace a long shot or a rebound."""
        for feat in feats if self.enabled else ():
            burst = _Burst(_starburst, self._tick, 0.9, feat.at, self._unit, FEAT_COLOURS[feat.feat])
            if feat.feat in (Feat.CLEAN_DROP, Feat.NEAT):
                burst = burst._replace(draw=_rising_rings)
            elif feat.feat is Feat.LONG_SHOT:
                burst = burst._replace(draw=_star_trail, life=1.2, path=_hop(feat.released, feat.struck))
            elif feat.feat is Feat.BANK_SHOT:
                self._bursts.append(burst._replace(at=feat.struck))
                burst = burst._replace(draw=_star_trail, life=1.2, path=_hop(feat.struck, feat.at)[::2])
            self._bursts.append(burst)

    def instances(self, snapshot: Snapshot, pen: Pen) -> list[Instances]:
        if not self.enabled:
            return []
        drawn = [part for block in self._trails for part in self._trail(block, snapshot, pen)]
        for burst in self._bursts:
            age = seconds(snapshot.tick - burst.born) / burst.life
            if 0 <= age < 1:
                drawn += burst.draw(burst, age, pen)
        return drawn

    def _answer(self, event: Event) -> None:
        unit, lively = self._unit, event.speed / self._unit / _LIVELY
        launched = event.kind is Happening.LAUNCH and len(self._trails) < _MOST_TRAILS
        if (launched or event.kind is Happening.RELEASE) and lively > 1 and event.block != NO_BLOCK:
            self._flying.add(event.block)
            self._trails[event.block] = deque(maxlen=_TRAIL_TICKS)
        elif event.kind is not Happening.SCORE:
            self._flying.discard(event.block)
        match event.kind:
            case Happening.WIN:
                self.celebrate()
            case Happening.IMPACT if lively > 1 and len(self._bursts) < _MOST_BURSTS:
                foot = event._replace(at=add_scaled(event.at, DOWN, 0.5 * unit))
                self._add(_dust, 0.45, foot, min(0.7 + 0.08 * lively, 1.3), CUES.dust)
            case Happening.FAIL:
                self._add(_sparkle, 1.0, event, 1.6, CUES.danger)
            case Happening.GRAB:
                self._add(_pulse, 0.3, event, 1.35, WHITE)
            case Happening.MISS:
                self._add(_pulse, 0.22, event, 0.6, CUES.steel)
            case Happening.SCORE:
                self._add(_sparkle, 0.7, event, 1.0, CUES.done)
            case Happening.LAUNCH if len(self._bursts) < _MOST_BURSTS // 2:
                self._add(_rising_rings, 0.45, event, 0.9, CUES.spring)
            case Happening.PRESS | Happening.UNPRESS:
                self._add(_pulse, 0.35, event, 1.5 if event.kind is Happening.PRESS else 0.9, WHITE)
            case Happening.REMOVE if self._last and (block := self._last.block(self._level.stage, event.block)):
                axes = np.transpose(from_quaternion(tuple(self._last.orientations[event.block]))) * block.box.half
                self._add(partial(_sinking, block_mesh(appearance(block)), axes), 0.4, event, 1.0, WHITE)
            case Happening.RETURN | Happening.SPAWN | Happening.REMOVE:
                self._add(_sparkle, 0.6, event, 0.8, WHITE)

    def _add(
        self, draw: Callable[..., list[Instances]], life: float, event: Event, size: float, colour: Colour
    ) -> None:
        if len(self._bursts) < 2 * _MOST_BURSTS:
            self._bursts.append(_Burst(draw, self._tick, life, event.at, size * self._unit, colour))

    def _trail(self, slot: int, snapshot: Snapshot, pen: Pen) -> list[Instances]:
        """Discs that overlap into a comet's tail. As a ghost they blend in only once."""
        path, tick, block = np.array(self._trails[slot]), snapshot.tick, snapshot.block(self._level.stage, slot)
        path = path[(path[:, 0] <= tick) & (path[:, 0] > tick - _TRAIL_TICKS)]
        if len(path) < 2 or not block:
            return []
        places = resampled(path[:, 1:], 0.07 * self._unit)[-_TRAIL_DISCS:]
        fresh = np.linspace(0, 1 - (tick - path[-1, 0]) / _TRAIL_TICKS, len(places))
        colour = np.array(mixed(BLOCK_COLOURS[block.colour], WHITE, 0.4)) * 1.45
        radii = self._unit * (0.05 + 0.25 * fresh) / pen.pixel_at(places)
        return [pen.dots(places, _fading(colour, 0.9 * np.sqrt(fresh)), radii, Style.GHOST)]


def _fading(colour: Colour | np.ndarray, opacities: np.ndarray) -> np.ndarray:
    tints = np.empty((len(opacities), 4))
    tints[:, :3], tints[:, 3] = colour, opacities
    return tints


def _eased(age: float) -> float:
    return 1 - (1 - age) ** 3


def _fan(count: int) -> np.ndarray:
    """(count, 3) level directions, roughly evenly spread."""
    angles = (np.arange(count) + _CHANCE[:count, 0]) * 2 * np.pi / count
    return np.column_stack((np.cos(angles), np.sin(angles), np.zeros(count)))


_DUST_WAYS = _fan(10) * (0.8 + 0.5 * _CHANCE[:10, 1:2]) + np.outer(0.12 + 0.2 * _CHANCE[:10, 2], (0, 0, 1))
_SPARK_WAYS = _fan(12) * (0.7 + 0.7 * _CHANCE[:12, 1:2]) + np.outer(0.4 + 1.5 * _CHANCE[:12, 2], (0, 0, 1))
_PAPER_WAYS = _fan(_CONFETTI) * 4.5 * np.sqrt(_CHANCE[:, 1:2]) + np.outer(4 + 5 * _CHANCE[:, 2], (0, 0, 1))
_PAPER_COLOURS = np.resize(np.array([*BLOCK_COLOURS.values(), WHITE]), (_CONFETTI, 3))


def _dust(burst: _Burst, age: float, pen: Pen) -> list[Instances]:
    """Puffs that roll out from under a block, swell and shrink away."""
    places = burst.at + _DUST_WAYS * burst.size * (0.5 + 0.55 * _eased(age))
    sizes = burst.size * (0.1 + 0.13 * _CHANCE[:10, 3]) * min(0.5 + 5 * age, 1.2 * (1 - age * age))
    puffs = scattered(places, np.eye(3) * sizes[:, None, None])
    return [Instances(_PUFF, puffs, (*np.multiply(burst.colour, 1.5), 0.85 - 0.5 * age), style=Style.GHOST)]


def _sinking(mesh: Mesh, axes: np.ndarray, burst: _Burst, age: float, pen: Pen) -> list[Instances]:
    """A block that has been taken away dwindles and darkens, as if it fell down a shaft."""
    place = add_scaled(burst.at, DOWN, age * np.abs(axes[2]).sum())
    return [Instances(mesh, scattered([place], axes * (1 - age)), wash=(0, 0, 0, 0.8 * age))]


def _pulse(burst: _Burst, age: float, pen: Pen) -> list[Instances]:
    ring = scattered([burst.at], pen.facing * burst.size * (0.45 + 0.55 * _eased(age)))
    return [Instances(_RING, ring, (*burst.colour, 0.9 * (1 - age)), style=Style.ON_TOP)]


def _sparkle(burst: _Burst, age: float, pen: Pen) -> list[Instances]:
    places = burst.at + _SPARK_WAYS * burst.size * (0.3 + 0.9 * _eased(age))
    sizes = burst.size * (0.14 + 0.16 * _CHANCE[:12, 3]) * min(8 * age, 1 - age * age)
    ring = stretch(burst.size * (0.7 + 1.1 * _eased(age)), burst.at)
    return [
        Instances(_RING, ring, (*burst.colour, 0.9 * (1 - age) ** 2), style=Style.GLOW),
        Instances(
            _SPARK,
            scattered(places, pen.facing * sizes[:, None, None]),
            (*mixed(burst.colour, WHITE, 0.6), 1),
            style=Style.GLOW,
        ),
    ]


def _hop(start: Vector, end: Vector) -> np.ndarray:
    """(n, 3) points along a lob."""
    share, way = np.linspace(0, 1, 19)[:, None], np.subtract(end, start)
    return start + way * share + np.outer(share * (1 - share), np.array((0, 0, np.linalg.norm(way))))


def _stars(places: np.ndarray, pixels: np.ndarray, colour: Colour, pen: Pen) -> list[Instances]:
    """Outlined, and over everything, so that they show on any background."""
    sizes = (pen.pixel_at(places) * pixels)[:, None, None]
    return [
        Instances(_STAR, scattered(places, pen.facing * sizes * grown), (*tint, 1), style=Style.ON_TOP)
        for grown, tint in ((1.35, mixed(colour, (0, 0, 0.1), 0.65)), (1.0, colour))
    ]


def _starburst(burst: _Burst, age: float, pen: Pen) -> list[Instances]:
    ways = circle(1, 8) @ pen.facing[:, :2].T * float(pen.pixel_at(np.array(burst.at)))
    pixels = np.resize((15.0, 10.0), len(ways)) * min(8 * age, 1 - age * age)
    return _stars(burst.at + ways * (20 + 60 * _eased(age)), pixels, burst.colour, pen)


def _star_trail(burst: _Burst, age: float, pen: Pen) -> list[Instances]:
    """Stars light up one after another along the path, and go out in the same order."""
    ages = (1.6 * age - np.linspace(0, 0.6, len(burst.path))).clip(0, 1)
    return _stars(burst.path, 13 * np.minimum(10 * ages, 1 - ages * ages), burst.colour, pen)


def _rising_rings(burst: _Burst, age: float, pen: Pen) -> list[Instances]:
    ages = (1.4 * age - np.array((0.0, 0.2, 0.4))).clip(0, 1)
    rises = 1 - (1 - ages) ** 3
    places = burst.at + np.outer(rises, (0, 0, 2.2 * burst.size))
    rings = scattered(places, np.eye(3) * (burst.size * (0.8 + 0.6 * rises))[:, None, None])
    opacities = np.minimum(10 * ages, 1.6 * (1 - ages)).clip(0, 1)
    return [Instances(_RING, rings, _fading(burst.colour, opacities), style=Style.ON_TOP)]


def _confetti(burst: _Burst, age: float, pen: Pen) -> list[Instances]:
    """Paper is thrown up, stopped by the air, and flutters down."""
    time = age * burst.life
    spin = _CHANCE[:, 3] * 7 + time * (5 + 8 * _CHANCE[:, 4])
    places = _PAPER_WAYS * (1 - np.exp(-5 * time))
    places[:, 0] += 0.15 * np.sin(spin / 2)
    places[:, 2] -= time * (2 + 1.2 * _CHANCE[:, 5])
    cosine, sine, heading = np.cos(spin), np.sin(spin), _CHANCE[:, 0] * 7 + time * 2
    axes = np.zeros((_CONFETTI, 3, 3))
    axes[:, 0, 0], axes[:, 1, 0] = np.cos(heading), np.sin(heading)
    axes[:, 0, 1], axes[:, 1, 1], axes[:, 2, 1] = -axes[:, 1, 0] * cosine, axes[:, 0, 0] * cosine, sine
    papers = scattered(burst.at + places * burst.size, axes * 0.12 * burst.size * min(5 * (1 - age), 1))
    return [
        Instances(
            _PAPER,
            papers,
            _fading(_PAPER_COLOURS * (0.9 + 0.15 * cosine[:, None]), np.ones(_CONFETTI)),
            style=Style.GLOW,
        )
    ]
