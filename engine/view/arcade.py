"""What a game adds to the picture: orders over the baskets, backboards, a platform's shaft, hoppers and the wind."""

from functools import cache
from math import ceil, tau

import numpy as np

from ..maths.pose import matrix_of
from ..play.arcade.baskets import throwing_line
from ..play.arcade.rows import target_tables
from ..play.arcade.scoreboard import Order, Placing, Scoreboard
from ..play.game_file import BasketTable, TargetTable, TowerTable
from ..play.level import Level
from ..play.zone import Zone
from ..raster.mesh import Instances, Mesh, Style
from ..sim.clock import seconds
from .block_meshes import FINE, appearance, block_mesh
from .flat import band, circle, dashes, filled, gradient, rounded
from .markings import lettering
from .placing import corners_of, cube_onto, scattered, stretch
from .shapes import box, placement, raised, rod
from .strokes import Pen
from .theme import BLACK, BLOCK_LOOKS, CUES, WHITE, Colour, mixed, symbol_outline

# Blocks:
_SIGN, _SIGN_CLEAR = 1.05, 1.7  # an order's radius, and how far its middle is behind a backboard, or over a load
_TOWER_ROOM = 3.0  # over a tower's top, for the piece that is coming
_SHAFT = 0.9  # round a platform
_PAINT = 0.01

_SEGMENTS = 48  # of the ring that counts an order down
_URGENT = 5.0  # seconds left, under which an order turns red and throbs
_THROBS = 2.0  # a second
_STREAKS, _STREAK_CROSSINGS = 46, 0.9  # and how many times a second each crosses the scene
_CHANCE = np.random.default_rng(11).random((_STREAKS, 4))

_DISC = filled(circle(1, 40))
_TURNS = tau * np.arange(_SEGMENTS + 1) / _SEGMENTS


class GameView:
    def __init__(self, level: Level) -> None:
        self._level, self._unit = level, level.stage.rigs[0].block_size
        self._tables = target_tables(level)
        self._fittings = [self._build_fittings(index) for index in range(len(level.zones))]
        self._lines = [self._build_line(index) for index in range(len(level.zones))]
        self._signs = [
            _sign_point(zone, table, self._unit) for zone, table in zip(level.zones, self._tables, strict=True)
        ]
        for block in level.stage.fed_blocks:  # so that none is built in mid-play
            block_mesh(appearance(block), FINE)
        self._shafts = Mesh.join(
            self._build_shaft(index, table) for index, table in enumerate(self._tables) if isinstance(table, TowerTable)
        )

    def looks(self, board: Scoreboard) -> list[tuple[np.ndarray, Colour | None] | None]:
        """For each zone that is a basket or a tower: its place and its light.

        A basket is lit while it would take a block.
        """
        wanted = {order.zone: BLOCK_LOOKS[order.colour].colour for order in board.orders}
        looks = []
        for index, (table, placing) in enumerate(zip(self._tables, board.zones, strict=True)):
            is_open = isinstance(table, BasketTable) and not (table.orders or placing.resting or board.over)
            looks.append((_place(placing), CUES.done if is_open else wanted.get(index)) if table else None)
        return looks

    def instances(self, board: Scoreboard, pen: Pen, animated: bool) -> list[Instances]:
        drawn = [Instances(self._shafts, np.eye(4), style=Style.DECAL)]
        for index, (table, placing) in enumerate(zip(self._tables, board.zones, strict=True)):
            if isinstance(table, BasketTable):
                drawn += self._basket(index, table, placing, pen)
        for order in board.orders:
            drawn += self._order(order, board, pen, animated)
        return drawn + self._wind(board, pen, animated) if board.wind else drawn

    def _basket(self, index: int, table: BasketTable, placing: Placing, pen: Pen) -> list[Instances]:
        """One with no orders shows its points, and while it rests, a ring that fills until it opens."""
        place, floor = _place(placing), _place(placing)
        floor[2, 3] = 0.0
        drawn = [Instances(self._fittings[index], place), Instances(self._lines[index], floor, style=Style.DECAL)]
        if table.orders:
            return drawn
        colour = CUES.steel if placing.resting else CUES.done
        sign = self._sign(index, placing, pen, 0.8)
        drawn += _dial(sign, mixed(colour, BLACK, 0.6), 1.0 - placing.resting, colour)
        ink = (*WHITE, 0.45 if placing.resting else 1.0)
        return [*drawn, Instances(_number(table.points), sign, ink, style=Style.ON_TOP)]

    def _order(self, order: Order, board: Scoreboard, pen: Pen, animated: bool) -> list[Instances]:
        look, urgent = BLOCK_LOOKS[order.colour], order.seconds_left < _URGENT
        age = order.seconds_left * (1.0 - order.share_left) / max(order.share_left, 1e-3)
        size = min(0.4 + 4.0 * age, 1.0) + 0.08 * urgent * np.sin(tau * _THROBS * order.seconds_left)
        sign = self._sign(order.zone, board.zones[order.zone], pen, size if animated else 1.0)
        drawn = _dial(sign, look.colour, order.share_left, CUES.danger if urgent else WHITE)
        return [*drawn, Instances(_symbol(order.colour), sign, (*look.ink, 1), style=Style.ON_TOP)]

    def _sign(self, index: int, placing: Placing, pen: Pen, size: float) -> np.ndarray:
        """A frame that faces the eye, clear of the basket's opening."""
        at = _place(placing) @ self._signs[index]
        return scattered([at[:3]], pen.facing * _SIGN * self._unit * size)[0]

    def _wind(self, board: Scoreboard, pen: Pen, animated: bool) -> list[Instances]:
        """Streaks across the baskets and towers, which are longer and bolder as it blows harder."""
        assert self._level.file.game and self._level.file.game.wind
        way = np.array(self._level.file.game.wind.push, float) * np.sign(board.wind)
        way /= np.linalg.norm(way) or 1.0
        middle = np.mean([zone.pose[1] for zone in self._level.zones], axis=0)
        along = (_CHANCE[:, 3] + _STREAK_CROSSINGS * seconds(board.tick) * animated) % 1
        starts = middle + ((_CHANCE[:, :3] - (0.5, 0.5, 0.4)) * (6, 6, 7) + np.outer(16 * along - 9, way)) * self._unit
        tints = np.tile((*CUES.wind, 0.0), (_STREAKS, 1))
        tints[:, 3] = np.sin(np.pi * along) * min(2.0 * abs(board.wind) ** 0.5, 0.9)
        return [pen.segments(starts, starts + way * self._unit * (1 + 2.5 * abs(board.wind)), tints, 3.0)]

    def _build_fittings(self, index: int) -> Mesh:
        """In the zone's frame: its backboard, and the post that a hoop stands on."""
        zone, table, unit = self._level.zones[index], self._tables[index], self._unit
        if not isinstance(table, BasketTable):
            return Mesh.join(())
        own = (cube_onto(solid.box) for solid in self._level.stage.solids if solid.zone == index)
        cubes, parts = np.linalg.inv(matrix_of(zone.pose)) @ np.array([*own]).reshape(-1, 4, 4), []
        for cube in cubes[cubes[:, 2, 3] > zone.wall]:
            (x, y, z), at = cube.diagonal()[:3], cube[:3, 3]
            parts.append(
                box((2 * x, 2 * y, 2 * z), 0.04 * unit).painted(mixed(CUES.steel, WHITE, 0.75), 0.6).moved(*at)
            )
            for half, rise in (((y, z), 0.0), ((0.45 * y, 0.45 * z), -0.35 * z)):
                frame = band(rounded(half, 0.1 * unit, -0.08 * unit), rounded(half, 0.1 * unit, -0.2 * unit), CUES.aim)
                face = placement(np.add(at, (-x - _PAINT * unit, 0, rise)), (-1, 0, 0), (0, -1, 0))
                parts.append(frame.transformed(face))
        if zone.hoop:
            x, drop = zone.half[0] + 0.3 * unit, zone.pose[1][2]
            parts.append(
                rod((x, 0, -drop), (x, 0, zone.wall + table.board / 2000), 0.14 * unit).painted(CUES.iron, 0.5)
            )
            parts.append(box((1.2 * unit, 1.8 * unit, 0.2 * unit), 0.06 * unit).painted(CUES.iron).moved(x, 0, -drop))
        return Mesh.join(parts)

    def _build_line(self, index: int) -> Mesh:
        """The dashes that a throw must be let go outside, if an arm can get within them."""
        zone, unit, line = self._level.zones[index], self._unit, throwing_line(self._unit)
        reached = (
            np.hypot(*np.subtract(zone.pose[1], rig.base[1])[:2]) - min(zone.half) - line < 0.8 * rig.arm.reach
            for rig in self._level.stage.rigs
        )
        if not any(reached):
            return Mesh.join(())
        loop = rounded(zone.half, 0, line, steps=9)
        return dashes(np.vstack((loop, loop[:1])), 0.3 * unit, 0.08 * unit, (*CUES.aim, 0.9))

    def _build_shaft(self, index: int, table: TowerTable) -> Mesh:
        """A painted pit, for the tower to go down into."""
        zone, unit = self._level.zones[index], self._unit
        half = np.add(zone.half, np.abs(table.sweep[:2]) / 1000 + _SHAFT * unit)
        outer, inner, deep = (rounded(half.tolist(), 0.4 * unit, -inset * unit) for inset in (0.0, 0.2, 0.75))
        shades = [mixed(CUES.iron, BLACK, 0.3), BLACK]
        pit = gradient([raised(inner), raised(deep)], shades), filled(deep, BLACK), band(outer, inner, CUES.aim)
        return Mesh.join(pit).transformed(matrix_of(zone.pose)).moved(z=-zone.pose[1][2])


def game_points(level: Level) -> np.ndarray:
    """(n, 3): all the room that its baskets and towers will take."""
    points, unit = [np.zeros((0, 3))], level.stage.rigs[0].block_size
    for zone, table in zip(level.zones, target_tables(level), strict=True):
        if isinstance(table, BasketTable):
            sign = corners_of(stretch(_SIGN * unit, (matrix_of(zone.pose) @ _sign_point(zone, table, unit))[:3]))
            own = np.vstack((sign, corners_of(matrix_of(zone.pose) * (*zone.half, 0, 1))))
            points += [own, *(own + np.add(table.retreat, np.multiply(table.sweep, way)) / 1000 for way in (-1, 1))]
        elif isinstance(table, TowerTable):
            top = (table.top / 1000 if table.top else zone.pose[1][2]) + _TOWER_ROOM * unit
            (x, y, _), room = zone.pose[1], np.add(zone.half, np.abs(table.sweep[:2]) / 1000 + _SHAFT * unit)
            points.append(corners_of(stretch((*room, top / 2), (x, y, top / 2))))
    return np.concatenate(points)


def _sign_point(zone: Zone, table: TargetTable | None, unit: float) -> tuple[float, float, float, float]:
    """In the zone's frame."""
    if isinstance(table, BasketTable) and table.board:
        return zone.half[0] + _SIGN_CLEAR * unit, 0.0, zone.wall + table.board / 1000, 1.0
    return 0.0, 0.0, zone.wall + (1.0 + _SIGN_CLEAR) * unit, 1.0


def _place(placing: Placing) -> np.ndarray:
    return matrix_of(placing.pose) * (placing.scale, placing.scale, 1, 1)


def _dial(sign: np.ndarray, face: Colour, share: float, ring: Colour) -> list[Instances]:
    """A disc in a ring, of which a share is lit, clockwise from the top."""
    return [
        Instances(_DISC, sign, (*mixed(CUES.iron, BLACK, 0.5), 0.92), style=Style.ON_TOP),
        Instances(_DISC, sign @ stretch(0.72), (*face, 1), style=Style.ON_TOP),
        Instances(_arc(ceil(share * _SEGMENTS)), sign, (*ring, 1), style=Style.ON_TOP),
    ]


@cache
def _arc(segments: int) -> Mesh:
    rim = np.column_stack((np.sin(_TURNS), np.cos(_TURNS)))
    return Mesh.join(filled(np.vstack((0.94 * rim[[n + 1, n]], 0.78 * rim[[n, n + 1]]))) for n in range(segments))


@cache
def _symbol(colour: str) -> Mesh:
    return filled(0.48 * symbol_outline(colour))


@cache
def _number(points: int) -> Mesh:
    size = min(2.0 / len(str(points)), 0.9)
    return lettering(str(points)).transformed(stretch(size, (0, 0.64 * size, 0)))
