"""The level's fixed boxes, belts, spring pads and moving solids. A bin's walls are drawn with its zone."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np

from ..arms.rig import Box
from ..maths.pose import matrix_of
from ..maths.vector import ZERO, Vector, dot, length
from ..raster.mesh import Instances, Mesh, Style
from ..sim.clock import seconds
from ..sim.snapshot import Snapshot
from ..sim.stage import Shuttle, Solid
from .block_meshes import glints, pimples
from .boxes import fading, grouped, proportions
from .flat import circle, dashes, filled, rounded, skirt
from .placing import IDENTITY, cube_onto, scattered, stretch
from .shapes import box, coil, cylinder, placement
from .surfaces import Surface, surface_of
from .theme import BLACK, CUES, WHITE, Colour, Palette, mixed

_CROWD = 100  # more solids than this go without shade at their feet and share one plain mesh
_PLAIN = (0.25, 0.25, 0.25)  # too small for panels
_SLATE = (0.3, 0.24, 0.3)
_PAINT = 0.002  # the thickness of a marking, in blocks

Decoration = Callable[[tuple[float, float]], Mesh]  # from half the size of a face

_CHEVRON = Mesh.of(
    [(0.5, 0, 0), (0.05, 0, 0), (-0.05, 1, 0), (-0.5, 1, 0), (-0.05, -1, 0), (-0.5, -1, 0)],
    (0, 0, 1),
    [(0, 2, 1), (1, 2, 3), (0, 1, 4), (1, 5, 4)],
)


class Solids:
    def __init__(self, solids: Sequence[Solid], palette: Palette, unit: float) -> None:
        """`unit` is the side of a block, which sets the size of details."""
        loose = [solid for solid in solids if solid.zone is None]
        few = len(loose) <= _CROWD
        order, runs = grouped(
            (_kind(s), surface_of(s), proportions(s.box.half, unit) if few else _PLAIN) for s in loose
        )
        loose = [loose[index] for index in order]
        self._unit = unit
        self._runs = [(_solid_mesh(*key, palette.solid), run) for key, run in runs.items()]
        self._cubes = np.array([cube_onto(solid.box) for solid in loose]).reshape(-1, 4, 4)
        self._moving = [(row, solid.shuttle) for row, solid in enumerate(loose) if solid.shuttle]
        self._belts = [(row, solid) for row, solid in enumerate(loose) if solid.belt != ZERO]
        marks = [_foot_shade(solid.box, unit) for solid in loose if few and not solid.shuttle]
        marks += [track(solid.box.pose[1], solid.shuttle, unit) for solid in loose if few and solid.shuttle]
        self._marks = Instances(Mesh.join(marks), IDENTITY, style=Style.DECAL)

    def instances(self, snapshot: Snapshot, sights: np.ndarray, belt_ticks: float | None = None) -> list[Instances]:
        """`belt_ticks` is the clock of belts whose speed changes."""
        cubes = self._cubes.copy() if self._moving else self._cubes
        for row, shuttle in self._moving:
            cubes[row, :3, 3] += shuttle.offset(seconds(snapshot.tick), snapshot.lags)
        tints = fading(cubes, sights, self._unit)
        bodies = [Instances(mesh, cubes[run], tints[run]) for mesh, run in self._runs]
        belts = snapshot if belt_ticks is None else snapshot._replace(tick=belt_ticks)
        return [*bodies, self._marks, *(self._arrows(cubes[row], solid, belts) for row, solid in self._belts)]

    def _arrows(self, cube: np.ndarray, belt: Solid, snapshot: Snapshot) -> Instances:
        """Chevrons that travel with a belt's surface, and fade in and out at its ends."""
        half = belt.box.half[0]
        speed = dot(belt.belt, belt.box.pose[0][0])
        count = min(max(round(2 * half / (1.1 * self._unit)), 2), 100)
        along = (np.arange(count) * 2 / count + speed * running_time(snapshot, belt.plate) / half) % 2 - 1
        places = np.column_stack((along, np.zeros(count), np.ones(count)))
        tints = np.tile((*CUES.aim, 0.0), (count, 1))
        tints[:, 3] = 0.85 * np.clip((1 - np.abs(along)) * count - 0.6, 0, 1)
        shape = np.diag((np.copysign(1.1 / count, speed), 0.55, 1))
        return Instances(_CHEVRON, cube @ scattered(places, shape), tints, style=Style.DECAL)


def running_time(snapshot: Snapshot, plate: int | None) -> float:
    """The seconds for which a belt or a fan has run, given the plate that works it."""
    if plate is None:
        return seconds(snapshot.tick)
    return seconds(snapshot.pressed_ticks[plate]) if snapshot.pressed_ticks else 0.0


def track(start: Vector, shuttle: Shuttle, unit: float) -> Mesh:
    """A dashed line on the floor, under the way that a thing travels."""
    if length((*shuttle.travel[:2], 0.0)) < 0.1 * unit:
        return Mesh.join(())
    ends = np.array(start[:2]) + np.outer((0, 1), shuttle.travel[:2])
    return dashes(ends, 0.25 * unit, 0.09 * unit, (*CUES.aim, 0.7))


def _kind(solid: Solid) -> str:
    return "spring" if solid.launch else "belt" if solid.belt != ZERO else "moving" if solid.shuttle else "fixed"


@lru_cache(maxsize=4 * _CROWD)  # the editor builds the scene again after each edit
def _foot_shade(place: Box, unit: float) -> Mesh:
    shade = skirt(place.half, 0.1 * unit, min(0.45 * unit, 3 * place.half[2]), 0.4)
    return shade.moved(z=-place.half[2]).transformed(matrix_of(place.pose))


@lru_cache(maxsize=512)
def _solid_mesh(kind: str, surface: Surface, half: Vector, colour: Colour) -> Mesh:
    """Built with a block's side as 1, then squeezed into the cube from -1 to 1."""
    size, bevel = 2 * np.array(half), min(0.09, 0.25 * min(half))
    if kind == "belt":
        parts = _belt(half, bevel)
    elif kind == "spring":
        parts = _spring_pad(half)
    elif surface is not Surface.PLAIN:
        parts = _coated(surface, half, bevel) + (_on_sides(half, _hazard_stripes, bevel) if kind == "moving" else [])
    elif kind == "moving":
        parts = [box(size, bevel).painted(CUES.aim, 0.4), *_on_sides(half, _hazard_stripes, bevel)]
    else:
        parts = [
            box(size, bevel).painted(colour, 0.3),
            *_on_sides(half, partial(_panel, mixed(colour, _SLATE, 0.2)), bevel),
        ]
        parts.append(_panel(mixed(colour, WHITE, 0.22), (half[0] - bevel, half[1] - bevel)).moved(z=half[2] + _PAINT))
    return Mesh.join(parts).transformed(stretch(1 / np.array(half)))


def _on_sides(half: Vector, decorate: Decoration, margin: float) -> list[Mesh]:
    parts = []
    for axis in (0, 1):
        face = decorate((half[1 - axis] - margin, half[2] - margin))
        for normal in (np.eye(3)[axis], -np.eye(3)[axis]):
            parts.append(
                face.transformed(placement(normal * half + normal * _PAINT, normal, np.cross((0, 0, 1), normal)))
            )
    return parts


def _panel(colour: Colour, half: tuple[float, float]) -> Mesh:
    """An inlaid board, with a screw at each corner if it is large enough."""
    if min(half) < 0.22:
        return Mesh.join(())
    board = filled(rounded(half, 0.18, grow=-0.09, steps=3), colour)
    screw = filled(circle(0.055, 8), mixed(colour, _SLATE, 0.45), _PAINT, gloss=0.8)
    corners = [(x * (half[0] - 0.25), y * (half[1] - 0.25)) for x in (-1, 1) for y in (-1, 1) if min(half) > 0.5]
    return Mesh.join((*(screw.moved(*corner) for corner in corners), board))


def _hazard_stripes(half: tuple[float, float]) -> Mesh:
    height = min(half[1], 0.22)
    count = min(max(round(half[0] / 0.3), 1), 40)
    step = 2 * half[0] / (count + 0.5)
    stripe = np.array([(0, -height), (step / 2, -height), (step, height), (step / 2, height)])
    return Mesh.join(filled(stripe, CUES.iron).moved(i * step - half[0], half[1] - height) for i in range(count))


def _coated(surface: Surface, half: Vector, bevel: float) -> list[Mesh]:
    """Ice with glints, or studded rubber."""

    def marks(face: tuple[float, float]) -> Mesh:
        if surface is Surface.ICE:
            return Mesh.join(glints(face, min(*face, 1.0)))
        inside = face[0] - 0.12, face[1] - 0.12
        return Mesh.join(pimples(inside, 0.35, mixed(CUES.rubber, BLACK, 0.4)) if min(inside) > 0 else ())

    body = box(2 * np.array(half), bevel).painted(*((CUES.ice, 1) if surface is Surface.ICE else (CUES.rubber, 0)))
    top = marks((half[0] - bevel, half[1] - bevel)).moved(z=half[2] + _PAINT)
    return [body, top, *_on_sides(half, marks, bevel)]


def _spring_pad(half: Vector) -> list[Mesh]:
    """A deck with a bullseye, on a spring at each corner."""
    x, y, z = half
    deck, least = min(0.12, 0.5 * z), min(x, y)
    slab = box((2 * x, 2 * y, deck), 0.4 * deck)
    parts = [slab.painted(CUES.spring, 0.5).moved(z=z - deck / 2), slab.painted(CUES.iron).moved(z=deck / 2 - z)]
    for ring, share in enumerate((0.84, 0.62, 0.4, 0.2), 1):
        parts.append(filled(circle(share * least, 24), WHITE if ring % 2 else CUES.spring, z + ring * _PAINT))
    radius, height = min(0.3 * least, 0.3), 2 * z - deck
    spring = coil(radius, height, min(max(round(height / 0.13), 2), 8), 0.04).painted(CUES.steel, 0.9)
    inside = x - 1.3 * radius, y - 1.3 * radius
    return parts + [spring.moved(i * inside[0], j * inside[1], deck / 2 - z) for i in (-1, 1) for j in (-1, 1)]


def _belt(half: Vector, bevel: float) -> list[Mesh]:
    """Rubber between two steel rails, with the ends of its rollers showing."""
    x, y, z = half
    rail = min(0.12, 0.15 * y)
    parts = [box((2 * x - 0.02, 2 * y - rail, 2 * z), bevel).painted(CUES.iron, 0.15)]
    radius = min(0.55 * z, 0.2, 0.5 * x)
    roller = cylinder(radius, 0.04, 0.015, sides=10).painted(CUES.iron, 0.7)
    for side in (-1, 1):
        parts.append(
            box((2 * x, rail, 2 * z + _PAINT), bevel / 2).painted(CUES.steel, 0.6).moved(y=side * (y - rail / 2))
        )
        for along in np.linspace(1.8 * radius - x, x - 1.8 * radius, min(2 + int(x), 16)):
            parts.append(roller.transformed(placement((along, side * y, z - 1.8 * radius), (0, 1, 0))))
    return parts
