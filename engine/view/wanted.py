"""What a goal shows beyond its symbols: the outlines of a tower or a build, a height to reach, or its targets."""

import numpy as np

from ..maths.pose import unapply
from ..play.goal import Goal
from ..play.goals.build import LEEWAY
from ..play.level import Level
from ..raster.mesh import Instances, Mesh, Style
from ..sim.snapshot import Snapshot
from .flat import band, filled, rounded
from .markings import bullseye, ways_out
from .placing import stretch
from .shapes import placement
from .theme import BLOCK_COLOURS, CUES, WHITE, Colour, mixed, symbol_outline

_TALLEST_STACK = 40
_MOST_RINGS = 60


class Wanted:
    """Its meshes are in the zone's own frame."""

    def __init__(self, level: Level, goal: Goal) -> None:
        zone, wants, self._unit = level.zones[goal.zone], goal.destination(()), level.stage.rigs[0].block_size
        self._placed, self._ceiling, self._signs = wants.at is not None, None, None
        self._outlines: list[tuple[str | None, np.ndarray]] = []  # a colour, and what takes the unit cube there
        ink = colour_of(goal.colour)
        if self._placed:
            self._outlines = [(part.colour, stretch(np.multiply(part.half, 0.97), part.at)) for part in goal.parts]
        elif goal.height:
            self._ceiling = _ceiling(zone.half, goal.height, self._unit)
        elif wants.layers > 1:
            top = 0.0
            for colour in ([part.colour for part in goal.parts] or [goal.colour] * goal.count)[:_TALLEST_STACK]:
                half = usual_half(level, goal, colour)
                self._outlines.append((colour, stretch(np.multiply(half, 0.97), (0, 0, top + half[2]))))
                top += 2 * half[2]
        elif wants.away:
            self._signs = ways_out(zone.half, min(0.4 * self._unit, 0.4 * min(zone.half)), ink)
        elif goal.targets:
            boxes = (level.stage.blocks[target].box for target in goal.targets[:_MOST_RINGS])
            rings = ((unapply(zone.pose, box.pose[1]), 2.1 * sorted(box.half)[1]) for box in boxes)
            self._signs = Mesh.join(bullseye(radius, ink).moved(*at[:2]) for at, radius in rings)
        self._ordered, self._half = bool(goal.parts), zone.half

    @property
    def replaces_symbols(self) -> bool:
        return bool(self._signs or self._ordered)

    def instances(self, snapshot: Snapshot, place: np.ndarray, done: int, pulse: float) -> list[Instances]:
        """`place` is the zone's, and `done` the goal's progress."""
        drawn = []
        if self._outlines and not self._placed:
            place = place @ stretch(1, (*self._site(snapshot, place, done), 0))
        for colour, cube in self._lacking(snapshot, place) if self._placed else self._outlines[done:]:
            tint = (*np.multiply(mixed(colour_of(colour), WHITE, 0.15 if colour else 0.85), 1.35), 0.8 + 0.12 * pulse)
            drawn.append(Instances(_OUTLINES[colour if self._ordered else None], place @ cube, tint, style=Style.GHOST))
        if self._ceiling:
            drawn.append(Instances(self._ceiling, place, (*CUES.aim, 0.85 + 0.1 * pulse), style=Style.GLOW))
        if self._signs:
            drawn.append(Instances(self._signs, place @ stretch(1, (0, 0, 0.006 * self._unit)), style=Style.DECAL))
        return drawn

    def _site(self, snapshot: Snapshot, place: np.ndarray, done: int) -> np.ndarray:
        """Where in the zone the tower is: under its top block, or under a held one that could found it."""
        centres = (snapshot.positions - place[:3, 3]) @ place[:3, :3]
        over = (abs(centres[:, :2]) <= self._half).all(axis=1)
        held = np.isin(np.arange(len(centres)), [arm.holding for arm in snapshot.arms])
        centres = centres[over & (~held if done else held)]
        if not len(centres):
            return np.zeros(2)
        top = self._outlines[min(done, len(self._outlines)) - 1][1][2, 3]
        return centres[abs(centres[:, 2] - top).argmin(), :2]

    def _lacking(self, snapshot: Snapshot, place: np.ndarray) -> list[tuple[str | None, np.ndarray]]:
        """The outlines that no block is in."""
        centres = (snapshot.positions - place[:3, 3]) @ place[:3, :3]
        near = LEEWAY * self._unit
        return [(c, cube) for c, cube in self._outlines if not (abs(centres - cube[:3, 3]) < near).all(axis=1).any()]


def colour_of(name: str | None) -> Colour:
    return BLOCK_COLOURS[name] if name else CUES.any_block


def usual_half(level: Level, goal: Goal, colour: str | None = None) -> tuple[float, float, float]:
    """Half the size of a block that would count."""
    halves = (
        block.box.half for block in level.stage.every_block if goal.suits(block) and colour in (None, block.colour)
    )
    half = level.stage.rigs[0].block_size / 2
    return next(halves, (half, half, half))


def _ceiling(half: tuple[float, float], height: float, unit: float) -> Mesh:
    """A pane at the height to reach, on a thin post at each corner."""
    edge, inside = rounded(half, 0, steps=2), rounded(half, 0, -0.1 * unit, steps=2)
    post = filled(rounded((0.025 * unit, height / 2), 0, steps=2), (*WHITE, 0.6))
    corners = ((x * half[0], y * half[1], height / 2) for x in (-1, 1) for y in (-1, 1))
    posts = (post.transformed(placement(at, way, np.cross((0, 0, 1), way))) for at in corners for way in np.eye(3)[:2])
    return Mesh.join((band(edge, inside, WHITE, height), filled(inside, (*WHITE, 0.3), height), *posts))


def _outline(colour: str | None) -> Mesh:
    """Of a block that is still lacking. With a colour it bears that symbol, for players who cannot tell them apart."""
    inside = rounded((1, 1), 0.2, -0.06)
    layers = [band(rounded((1, 1), 0), inside), filled(inside, (*WHITE, 0.45 if colour else 0.24))]
    face = Mesh.join([*layers, filled(0.45 * symbol_outline(colour), WHITE, 0.02)] if colour else layers)
    sides = (placement(way, way, np.cross((0, 0, 1), way)) for way in ((1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)))
    return Mesh.join(map(face.transformed, (*sides, placement((0, 0, 1), (0, 0, 1)))))


_OUTLINES = {colour: _outline(colour) for colour in (None, *BLOCK_COLOURS)}
