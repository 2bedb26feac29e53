"""Pads, bins and hoops. Each shows what it wants, as one symbol for each block, and lights up as it gets them."""

from functools import cache
from itertools import pairwise, product
from math import ceil, dist, sqrt

import numpy as np

from ..maths.pose import matrix_of
from ..play.level import Level
from ..raster.mesh import Instances, Mesh, Style
from ..sim.clock import seconds
from ..sim.snapshot import Snapshot
from ..sim.stage import Block
from .boxes import fading
from .flat import band, dashes, filled, gradient, rounded, skirt
from .markings import lettering, stripes
from .placing import cube_onto, scattered, stretch, turned
from .shapes import box, placement, raised, skin
from .solids import track
from .theme import BLACK, CUES, WHITE, Colour, mixed, palette, symbol_outline
from .wanted import Wanted, colour_of, usual_half

_MOST_SYMBOLS = 12  # for one goal; beyond that each stands for several blocks
_NAME_SIZE = 0.45, 0.7, 1.0  # blocks. Letters are tall, as on a road, since they are seen at a slant
_SIGN_SIZE, _SIGN_DROP = 0.45, 0.2  # blocks: upright letters, and how far under their zone they begin
_WIDE = 6  # blocks from its middle: stripes over more floor than this are paler
_PALE = 0.65  # ground that is lighter than this takes dark letters
_NET = 0.9  # blocks deep
_PAINT = 0.005  # blocks: thick enough to cover the panel on a solid's top


class ZoneView:
    """Its meshes are in the zone's own frame."""

    def __init__(self, level: Level, index: int, yaw: float) -> None:
        """`yaw` is the camera's, so that the symbols on the floor are the right way up."""
        self._level = level
        self._zone = zone = level.zones[index]
        self._unit = unit = level.stage.rigs[0].block_size
        self._goals = [(number, goal) for number, goal in enumerate(level.goals) if goal.zone == index]
        goals = [goal for _, goal in self._goals]
        colours = {goal.colour for goal in goals}
        self._colour = colour_of(colours.pop() if len(colours) == 1 else None) if goals else CUES.steel
        self._colour = CUES.danger if zone.keep_clear else self._colour
        self._start = matrix_of(zone.pose)
        # From the side, a name on the floor would be far from its shelf, and too flat to read.
        self._signed = bool(level.stage.rigs[0].upright_plane and zone.pose[1][2] > 0.0)

        solids = [solid.box for solid in level.stage.solids if solid.zone == index]
        self._walls = np.linalg.inv(self._start) @ np.array([cube_onto(part) for part in solids]).reshape(-1, 4, 4)
        self._rim = 2 * min(solids[0].half[:2]) if zone.wall else 0.0
        self._corner = 0.04 * unit if zone.wall else min(0.22 * unit, 0.5 * min(zone.half))
        self._body = self._build_body()
        self._curtain = self._build_curtain()
        self._shade = self._build_shade()
        self._usual_widths = [2 * sorted(usual_half(level, goal))[1] for goal in goals]
        self._dashes: dict[float, Mesh] = {}  # by their distance from the zone
        self._track = track(zone.pose[1], zone.shuttle, unit) if zone.shuttle else None

        self._wanted = [Wanted(level, goal) for goal in goals]
        counts = [
            0 if wanted.replaces_symbols or zone.hoop else min(goal.count // goal.destination(()).layers, _MOST_SYMBOLS)
            for goal, wanted in zip(goals, self._wanted, strict=True)
        ]
        quarters = round((yaw - np.arctan2(self._start[1, 0], self._start[0, 0])) / (np.pi / 2)) + 1
        slots, self._paint = self._slots(sum(counts), quarters), self._build_paint(quarters)
        self._sign = self._build_sign(quarters) if self._signed else None
        self._symbols = [
            (_symbol(goal.colour), places)
            for goal, places in zip(goals, np.split(slots, np.cumsum(counts)), strict=False)
        ]

    def instances(self, snapshot: Snapshot, held: Block | None, sights: np.ndarray, pulse: float) -> list[Instances]:
        """`pulse` swings between -1 and 1. The dashes are those that the `held` block must be let go outside."""
        moving, progress = self._zone.shuttle, snapshot.progress
        place = matrix_of(self._zone.pose_at(seconds(snapshot.tick), snapshot.lags)) if moving else self._start
        got = [min(progress[number], goal.count) if number < len(progress) else 0 for number, goal in self._goals]
        share = sum(got) / sum(goal.count for _, goal in self._goals) if got else 0.0
        light = CUES.done if share == 1 else mixed(self._colour, WHITE, 0.35)
        opacity = fading(place @ self._walls, sights, self._unit)[:, 3].min() if self._zone.wall else 1.0
        drawn = [
            Instances(self._body, place, (1, 1, 1, opacity), (*light, 0.55 if share == 1 else 0.35 * share)),
            Instances(self._shade, place, style=Style.DECAL),
        ]
        drawn.append(Instances(self._paint, place, style=Style.DECAL))
        if self._sign:
            drawn.append(Instances(self._sign, place, style=Style.GLOW))
        stage = self._level.open_stage(progress)
        for (_, goal), have, usual, wanted in zip(self._goals, got, self._usual_widths, self._wanted, strict=True):
            if goal.stage != stage:
                continue
            drawn += wanted.instances(snapshot, place, have, pulse)
            if distance := goal.throwing_line(held.box.width if held and goal.suits(held) else usual):
                drawn.append(Instances(self._throwing_line(distance), place, style=Style.DECAL))
        if any(goal.stage <= stage for _, goal in self._goals):
            drawn.append(Instances(self._curtain, place, (*light, 0.5 + 0.1 * pulse + 0.4 * share), style=Style.GLOW))
        if self._track:
            drawn.append(Instances(self._track, np.eye(4), style=Style.DECAL))
        for (_, goal), have, ((hollow, solid), slots) in zip(self._goals, got, self._symbols, strict=True):
            places, met = place @ slots, len(slots) * have // goal.count
            drawn += (
                Instances(solid, places[:met].reshape(-1, 4, 4)),
                Instances(hollow, places[met:].reshape(-1, 4, 4)),
            )
        return drawn

    def target_instances(
        self, place: np.ndarray, light: Colour | None, sights: np.ndarray, pulse: float
    ) -> list[Instances]:
        """As a game's basket or platform."""
        opacity = fading(place @ self._walls, sights, self._unit)[:, 3].min() if self._zone.wall else 1.0
        wash = (*light, 0.62) if light else (*BLACK, 0.3 * bool(self._zone.wall))
        drawn = [
            Instances(self._body, place, (1, 1, 1, opacity), wash),
            Instances(self._shade, place, style=Style.DECAL),
        ]
        if light:
            drawn.append(
                Instances(self._curtain, place, (*mixed(light, WHITE, 0.3), 0.7 + 0.1 * pulse), style=Style.GLOW)
            )
        return drawn

    def _outline(self, grow: float) -> np.ndarray:
        return rounded(self._zone.half, self._corner, grow)

    def _build_body(self) -> Mesh:
        zone, unit, paint = self._zone, self._unit, _PAINT * self._unit
        border = min(0.1 * unit, 0.2 * min(zone.half))
        if zone.hoop:
            return Mesh.join((self._build_bin(), self._build_net()))
        if zone.keep_clear and not zone.wall:
            return band(self._outline(0), self._outline(-border), self._colour, paint / 2)
        if zone.wall:
            parts = [filled(self._outline(0), mixed(CUES.iron, CUES.steel, 0.2), paint), self._build_bin()]
        else:
            inside = self._outline(-border)
            parts = [
                filled(inside, mixed(self._colour, CUES.pad, 0.85), paint),
                band(self._outline(0), inside, self._colour, paint),
            ]
        for slab in self._walls[self._walls[:, 2, 3] < 0]:
            parts.append(box(2 * slab.diagonal()[:3], 0.03 * unit).painted(CUES.iron).moved(*slab[:3, 3]))
        return Mesh.join(parts)

    def _build_bin(self) -> Mesh:
        """Up the outside, over a rounded rim and down the inside."""
        rim, top = self._rim, self._zone.wall
        lip, bevel = min(1.3 * rim, 0.4 * top), min(0.3 * rim, 0.2 * top)
        side, dark = mixed(self._colour, WHITE, 0.8), mixed(self._colour, BLACK, 0.2)
        section = (  # how far out, how high, the normal's outward and upward parts, and the colour
            (rim, 0, 1, 0, side),
            (rim, top - lip, 1, 0, side),
            (rim, top - lip, 1, 0, self._colour),
            (rim, top - bevel, 1, 0, self._colour),
            (rim - bevel, top, 0, 1, self._colour),
            (bevel, top, 0, 1, self._colour),
            (0, top - bevel, -1, 0, self._colour),
            (0, 0, -1, 0, dark),
        )
        outward = rounded((1, 1), 1)
        rings = np.array([raised(self._outline(out), height) for out, height, *_ in section])
        normals = np.array([raised(outward * out, up) for _, _, out, up, _ in section])
        return skin(rings, normals).painted(np.repeat([row[4] for row in section], len(outward), axis=0), 0.45)

    def _build_net(self) -> Mesh:
        """Cords that cross as they hang from a hoop. They are not solid."""
        (x, y), drop, cords = self._zone.half, min(_NET * self._unit, 0.6 * self._zone.pose[1][2]), []
        corners = np.array([(x, y), (-x, y), (-x, -y), (x, -y), (x, y)])
        knots = np.concatenate([np.linspace(a, b, 4, endpoint=False) for a, b in pairwise(corners)])
        for top, shift in product(range(len(knots)), (-1, 1)):
            start, end = np.append(knots[top], 0), np.append(0.8 * knots[(top + shift) % len(knots)], -drop)
            cord = box((0.025 * self._unit, 0.025 * self._unit, dist(start, end)), 0)
            cords.append(cord.transformed(placement((start + end) / 2, end - start)))
        return Mesh.join(cords).painted(WHITE)

    def _build_paint(self, quarters: int) -> Mesh:
        """Its name, on the side towards the camera; and the stripes of a zone to keep clear."""
        zone, unit = self._zone, self._unit
        front, names = -zone.half[1 - quarters % 2] - self._rim, []
        # Beside it, and on the floor below in case that is in mid-air.
        grounds = {0.0: palette(self._level).solid, -zone.pose[1][2]: palette(self._level).mat}
        for height, ground in () if self._signed else grounds.items():
            ink = mixed(self._colour, BLACK if np.mean(ground) > _PALE else WHITE, 0.7)
            place = turned(90 * quarters) @ stretch(np.multiply(_NAME_SIZE, unit), (0, front, height))
            names.append(lettering(zone.name).painted((*ink, 0.9)).transformed(place))
        name = Mesh.join(names)
        opacity = 0.2 if max(zone.half) > _WIDE * unit else 0.4
        return Mesh.join((name, stripes(zone.half, 0.4 * unit, (*CUES.danger, opacity)))) if zone.keep_clear else name

    def _build_sign(self, quarters: int) -> Mesh:
        """Its name, hanging upright under its front edge."""
        front = -self._zone.half[1 - quarters % 2] - self._rim - _PAINT * self._unit
        place = placement((0, front, -_SIGN_DROP * self._unit), (0, -1, 0), (1, 0, 0)) @ stretch(
            _SIGN_SIZE * self._unit
        )
        name = lettering(self._zone.name).painted((*mixed(self._colour, WHITE, 0.7), 1.0))
        return name.transformed(turned(90 * quarters) @ place)

    def _build_curtain(self) -> Mesh:
        """Light that rises from the zone's edge."""
        edge, base = self._outline(self._rim / 2), self._zone.wall
        fades = ((0.0, 0.9), (0.15, 0.4), (0.55, 0.0))
        return gradient([raised(edge, base + up * self._unit) for up, _ in fades], [(*WHITE, a) for _, a in fades])

    def _build_shade(self) -> Mesh:
        if not self._zone.wall or self._zone.hoop:
            return Mesh.join(())
        return skirt(np.add(self._zone.half, self._rim).tolist(), self._rim, 0.4 * self._unit, 0.4)

    def _throwing_line(self, distance: float) -> Mesh:
        """On the floor, and on whatever the zone stands on."""
        if distance not in self._dashes:
            loop = rounded(self._zone.half, 0, distance, steps=9)
            line = dashes(np.vstack((loop, loop[:1])), 0.3 * self._unit, 0.08 * self._unit, (*CUES.aim, 0.9))
            self._dashes[distance] = Mesh.join(line.moved(z=-drop) for drop in {0.0, self._zone.pose[1][2]})
        return self._dashes[distance]

    def _slots(self, count: int, quarters: int) -> np.ndarray:
        """(count, copies, 4, 4): each symbol's place on the floor and, for a bin, on each wall."""
        (x, y), wall, paint = self._zone.half, self._zone.wall, 1.4 * _PAINT * self._unit
        right = (np.cos(quarters * np.pi / 2), np.sin(quarters * np.pi / 2), 0)
        faces = [(placement((0, 0, paint), x_axis=right), (y, x) if quarters % 2 else (x, y))]
        if wall:
            middle = (wall - min(1.3 * self._rim, 0.4 * wall)) / 2
            for normal in np.array(((1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0))):
                at = normal * (x + self._rim + paint, y + self._rim + paint, 0) + (0, 0, middle)
                faces.append((placement(at, normal, np.cross((0, 0, 1), normal)), (y if normal[0] else x, middle)))
        return np.stack([face @ _grid(count, half, 0.55 * self._unit) for face, half in faces], axis=1)


@cache
def _symbol(colour: str | None) -> tuple[Mesh, Mesh]:
    """Hollow while its block is wanted, and solid once it has come."""
    outline, ink = symbol_outline(colour), colour_of(colour)
    inside = (outline - outline.mean(axis=0)) * 0.62 + outline.mean(axis=0)
    hollow = Mesh.join((band(outline, inside, ink), filled(inside, mixed(ink, WHITE, 0.72))))
    return hollow, filled(outline * 1.1, mixed(CUES.done, BLACK, 0.4))


def _grid(count: int, half: tuple[float, float], largest: float) -> np.ndarray:
    """(count, 4, 4): symbols in centred rows that fill a rectangle."""
    columns = min(max(round(sqrt(count * half[0] / half[1]) + 0.2), 1), max(count, 1))
    rows = max(ceil(count / columns), 1)
    size = min(0.72 * half[0] / columns, 0.74 * half[1] / rows, largest)
    row, column = np.divmod(np.arange(count), columns)
    in_row = np.minimum(count - row * columns, columns)
    places = np.column_stack((column - (in_row - 1) / 2, (rows - 1) / 2 - row, 0 * row)) * 2.45 * size
    return scattered(places, np.eye(3) * size)
