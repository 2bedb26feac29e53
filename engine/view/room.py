"""The workshop round a level: its lights, its mat, and four walls.

The walls are only scenery. Those nearest the eye are left out, and each stands back from a block that comes its way.
"""

from functools import cache
from math import ceil, exp, radians
from typing import NamedTuple

import numpy as np

from ..maths.vector import Vector
from ..play.level import Level
from ..raster.mesh import Instances, Mesh, Style
from ..raster.setting import Setting
from .backboard import backboard
from .camera import bearing, direction
from .extent import landmarks
from .flat import band, circle, filled, gradient, rounded
from .placing import stretch, turned
from .props import hanging_tool, prop
from .shapes import box, placement, raised, tube
from .theme import Colour, Palette, mixed, palette

# A wall is modelled along x, facing -y, with the height of a prop as its unit. It is made of bays.
_BAY = 4.8
_HEIGHT = 14.0
_FLATTENS = 1.5  # from this near
_MARGIN = 2.0  # from the mat to a wall
_CLEAR = 0.5  # of that, the floor that no prop reaches
_CUT = 6.0  # with reduced motion a wall stands back this far at a time
_HOMING = 2.5  # per second: how fast a wall's distance from home decays
_OUTWARD = np.array([(0, 1), (-1, 0), (0, -1), (1, 0)], float)  # the way to each wall
_SHADE = (0.1, 0.08, 0.2)

_BLOB = gradient([raised(circle(r, 10)) for r in (1, 0.68, 0)], [(*_SHADE, alpha) for alpha in (0, 0.17, 0.36)])
_FOOT_OF_WALL = Mesh.of(
    [(-1, -0.45, 0), (1, -0.45, 0), (1, 0, 0), (-1, 0, 0)],
    (0, 0, 1),
    [(0, 1, 2), (0, 2, 3)],
    [(*_SHADE, alpha) for alpha in (0, 0, 0.16, 0.16)],
)


class _Wall(NamedTuple):
    depth: np.ndarray  # times (x, y, z, 1), how far a point is behind it
    half: float  # of its length
    furniture: list[Instances]
    structure: list[Instances]  # which stretches to meet a neighbour that has stood back


class Room:
    def __init__(self, level: Level, points: np.ndarray | None = None, walls: bool = True) -> None:
        """The mat lies under (n, 3) `points`, or else under the level's landmarks."""
        colours, unit = palette(level), level.stage.rigs[0].block_size
        points = landmarks(level) if points is None else points
        low, high = points.min(axis=0), points.max(axis=0)
        grid, span = unit / 2, float(np.linalg.norm(high - low))
        centre = np.round((low + high)[:2] / 2 / grid) * grid
        mat = (np.ceil(np.maximum((high - low)[:2] / 2 + 0.12 * span, 0.46 * span) / grid) + 0.5) * grid
        yaw = direction(level)[0]
        self.setting = Setting(
            centre=(centre[0], centre[1]),
            radius=1.15 * mat.max() + 0.35 * high[2],
            fade=5.5 * span,
            mat=(mat[0], mat[1]),
            grid=grid,
            contact=0.45 * unit,
            towards_key=bearing(yaw - radians(46), radians(57)),
            towards_fill=bearing(yaw + radians(65), radians(15)),
            mat_colour=colours.mat,
            line_colour=colours.lines,
            tile_colour=colours.tiles[0],
            other_tile_colour=colours.tiles[1],
            backdrop_top=colours.backdrop[0],
            backdrop_bottom=colours.backdrop[1],
        )
        self._size = size = 0.16 * span
        half = mat + _MARGIN * size
        self._edges = _OUTWARD @ centre + np.abs(_OUTWARD) @ mat  # of the mat, towards each wall
        self._walls, self._backboard = [], backboard(level)
        for side in range(4 * walls):
            distance, length = (half[1], half[0]) if side % 2 == 0 else (half[0], half[1])
            frame = stretch(1, (*centre, 0)) @ turned(90 * side) @ stretch(size, (0, distance, 0))
            light = self.setting.towards_key @ turned(90 * side)[:3, :3]
            parts = _wall(colours, frame, length / size, side, light)
            self._walls.append(_Wall(np.linalg.inv(frame)[1], length / size, *parts))
        self._backs, self._seconds = [0.0] * 4, 0.0  # how far each wall stood back in the last picture, and when

    def make_way(self, centres: np.ndarray, radii: np.ndarray, seconds: float, glide: bool) -> None:
        """Stands each wall back from these spheres. It comes home when they have gone: gliding, or else in cuts."""
        if not self._walls:
            return
        furthest = (_OUTWARD @ centres[:, :2].T + radii).max(axis=1, initial=-np.inf)
        elapsed, self._seconds = seconds - self._seconds, seconds
        for side, beyond in enumerate(((furthest - self._edges) / self._size).tolist()):
            if glide:  # it gathers speed until it keeps pace with the block
                wanted = max(beyond, 0.0) ** 2 / (4 * _CLEAR) if beyond < 2 * _CLEAR else beyond - _CLEAR
                homing = (self._backs[side] + 1) * exp(-_HOMING * elapsed) - 1 if elapsed >= 0 else 0.0
                self._backs[side] = max(wanted, homing)
            else:
                self._backs[side] = _CUT * ceil(max(beyond - _CLEAR, 0.0) / _CUT)

    def instances(self, eye: Vector) -> list[Instances]:
        """A wall and its props flatten as the eye nears its plane, so that it leaves edge on and is not missed."""
        drawn = list(self._backboard)
        for side, wall in enumerate(self._walls):
            right, back, left = (self._backs[(side + turn) % 4] for turn in (-1, 0, 1))
            thickness = min((back - wall.depth @ (*eye, 1)) / _FLATTENS, 1.0)
            if thickness == 1 and not (left or back or right):
                drawn += wall.furniture + wall.structure
            elif thickness > 0:
                moved = stretch((1, thickness, 1), (0, back, 0))
                longer = moved @ stretch((1 + (left + right) / (2 * wall.half), 1, 1), ((right - left) / 2, 0, 0))
                drawn += [part._replace(transforms=part.transforms @ moved) for part in wall.furniture]
                drawn += [part._replace(transforms=part.transforms @ longer) for part in wall.structure]
        return drawn


def _wall(
    colours: Palette, frame: np.ndarray, half: float, side: int, light: np.ndarray
) -> tuple[list[Instances], list[Instances]]:
    """One wall's furniture and its structure. `half` is half its length, and `light` the way to the key light."""
    count = min(max(int(2 * half / 2.1), 1), 8)
    things, shades = [], []
    for number, (along, out, turn) in enumerate(np.random.default_rng(side).uniform(-1, 1, (count, 3))):
        index, first = (number + 3 * side) % len(colours.props), (number + side) % len(colours.accents)
        place = stretch(1, (((number + 0.5 + 0.2 * along) * 2 / count - 1) * (half - 0.9), -0.7 + 0.12 * out, 0))
        mesh = prop(colours.props[index], colours.accents[first:] + colours.accents[:first])
        things.append(mesh.transformed(place @ turned(20 * turn)))
        foot = mesh.vertices[mesh.vertices[:, 2] < 0.25, :2]
        size, middle = 0.78 * np.ptp(foot, axis=0) + 0.1, (foot.min(axis=0) + foot.max(axis=0)) / 2 - 0.12 * light[:2]
        shades.append(_BLOB.transformed(place @ turned(20 * turn) @ stretch((*size, 1), (*middle, 0))))
    skirting = box((2 * half, 0.16, 0.5), 0.04).painted(colours.trim)

    bays = min(max(int(2 * half / _BAY), 1), 4)
    boards = [
        _pegboard(colours, (bay + 2 * side) % 3).moved((bay + 0.5) * 2 * half / bays - half) for bay in range(bays)
    ]
    haze = mixed(colours.wall, colours.tiles[0], 0.5)
    facing = 0.96 + 0.05 * (-light[1]) + 0.02 * (side % 2)  # so that two walls differ where they meet
    tint = facing, facing, facing, 1
    furniture = [
        Instances(_sunlit(Mesh.join(things), light, haze, 0.22), frame, style=Style.SCENERY),
        Instances(Mesh.join((*boards, _bunting(colours, half))), frame, tint, style=Style.SCENERY),
        Instances(Mesh.join(shades), frame, style=Style.DECAL),
    ]
    return furniture, [
        Instances(_sunlit(skirting, light, haze, 0.22), frame, style=Style.SCENERY),
        Instances(_sheet(colours, half), frame, tint, style=Style.SCENERY),
        Instances(_FOOT_OF_WALL, frame @ stretch((half, 1, 1)), style=Style.DECAL),
    ]


def _sunlit(mesh: Mesh, light: np.ndarray, haze: Colour, thickness: float) -> Mesh:
    """Scenery never moves, so its light is painted on once: softly, and in a haze that keeps it behind the game."""
    sun = np.clip(mesh.normals @ light * 0.85 + 0.25, 0, 1)[:, None]
    lit = mesh.colours[:, :3] * ((0.64, 0.66, 0.77) + sun * (0.48, 0.44, 0.29))
    return mesh.painted(lit + (np.array(haze) - lit) * thickness)


def _sheet(colours: Palette, half: float) -> Mesh:
    """The wall itself, which pales into the backdrop as it rises."""
    rows = (
        (0, mixed(colours.wall, _SHADE, 0.06)),
        (1.2, colours.wall),
        (5, colours.backdrop[0]),
        (_HEIGHT, colours.backdrop[0]),
    )
    corners = [(x, 0, z) for z, _ in rows for x in (-half, half)]
    triangles = 2 * np.arange(len(rows) - 1)[:, None] + (0, 1, 3, 0, 3, 2)
    return Mesh.of(corners, (0, -1, 0), triangles, [colour for _, colour in rows for _ in range(2)])


def _bunting(colours: Palette, half: float) -> Mesh:
    swags = max(round(half / 1.7), 1)
    along = np.linspace(0, swags, 7 * swags + 1)
    string = np.column_stack(
        ((2 * along / swags - 1) * half, np.full_like(along, -0.03), 3.75 - 1.6 * (along % 1) * (1 - along % 1))
    )
    left, right = string[:-1], string[1:]
    points = (left + right) / 2 + np.cross((0, 1, 0), right - left) * 0.85
    flags = np.stack((0.9 * left + 0.1 * right, points, 0.1 * left + 0.9 * right), axis=1)
    cloth = np.resize(
        [mixed(colour, colours.wall, 0.3) for colour in (*colours.accents, colours.trim)], (len(flags), 3)
    )
    cord = tube(string, 0.014, sides=3).painted(colours.trim)
    return Mesh.join((cord, Mesh.of(flags, (0, -1, 0), np.arange(3 * len(flags)), cloth.repeat(3, axis=0))))


@cache
def _pegboard(colours: Palette, variant: int) -> Mesh:
    """Its layers are listed from the front, so that little is painted twice."""
    board = mixed(colours.wall, colours.trim, 0.55 if sum(colours.wall) > 1.5 else 0.1)
    tools, shadows = [], []
    for number, x in enumerate(np.linspace(-1.3, 1.3, 4)):
        tool = hanging_tool(number + 2 * variant, colours.accents[(number + variant) % len(colours.accents)])
        tools.append(_sunlit(tool.transformed(stretch(1.15, (x, 0, 0.12))), np.array((-0.4, 0.6, 0.7)), board, 0.38))
        front = tool.triangles[(tool.normals[tool.triangles, 2] > 0.9).all(axis=1)]
        shadow = tool.vertices * (1.15, 1.15, 0) + (x + 0.04, -0.07, 0.05)
        shadows.append(Mesh.of(shadow, (0, 0, 1), front, mixed(board, _SHADE, 0.13)))
    hole = filled(circle(0.03, 4), mixed(board, _SHADE, 0.2), 0.045)
    holes = [hole.moved(x, y) for x in np.linspace(-1.65, 1.65, 12) for y in np.linspace(-0.6, 0.6, 5)]
    outline = rounded((1.85, 0.85), 0.12, steps=3)
    backing = (
        filled(outline, board, 0.04),
        band(outline - (0, 0.06), outline * 0.9, mixed(colours.wall, _SHADE, 0.15), 0.01),
    )
    return Mesh.join((*tools, *shadows, *holes, *backing)).moved(y=1.6).transformed(placement(z_axis=(0, -1, 0)))
