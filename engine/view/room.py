"""The workshop round a level: its lights, its mat, and four walls, of which those nearest the eye are left out."""

from functools import cache
from math import cos, radians, sin

import numpy as np

from ..maths.vector import Vector
from ..play.level import Level
from ..raster.mesh import Instances, Mesh, Style
from ..raster.setting import Setting
from .camera import direction
from .extent import landmarks
from .flat import circle, filled, gradient, raised, rounded
from .placing import stretch, turned
from .props import hanging_tool, prop
from .shapes import box, placement
from .theme import BLACK, Palette, mixed, palette

# A wall is modelled along x, facing -y, with the height of a prop as its unit. It is made of bays.
_BAY = 4.4
_HEIGHT = 14.0
_SHADE = (0.1, 0.08, 0.2)


class Room:
    def __init__(self, level: Level) -> None:
        colours, points, unit = palette(level), landmarks(level), level.stage.rigs[0].block
        low, high = points.min(axis=0), points.max(axis=0)
        grid, span = unit / 2, float(np.linalg.norm(high - low))
        centre = np.round((low + high)[:2] / 2 / grid) * grid
        mat = (np.ceil(np.maximum((high - low)[:2] / 2 + 0.12 * span, 0.36 * span) / grid) + 0.5) * grid
        yaw = direction(level)[0]
        self.setting = Setting(
            centre=(centre[0], centre[1]),
            radius=1.15 * mat.max() + 0.35 * high[2],
            fade=5.5 * span,
            mat=(mat[0], mat[1]),
            grid=grid,
            contact=0.45 * unit,
            towards_key=_towards(yaw - radians(58), radians(56)),
            towards_fill=_towards(yaw + radians(65), radians(15)),
            mat_colour=colours.mat,
            line_colour=colours.lines,
            tile_colour=colours.tiles[0],
            other_tile_colour=colours.tiles[1],
            backdrop_top=colours.backdrop[0],
            backdrop_bottom=colours.backdrop[1],
        )
        size = 0.17 * span
        half = mat + 2.1 * size
        self._walls = []
        for side in range(4):
            distance, length = (half[1], half[0]) if side % 2 == 0 else (half[0], half[1])
            frame = stretch(1, (*centre, 0)) @ turned(90 * side) @ stretch(size, (0, distance, 0))
            self._walls.append((np.linalg.inv(frame)[1], _wall(colours, frame, length / size, side)))

    def instances(self, eye: Vector) -> list[Instances]:
        return [part for depth, parts in self._walls if depth @ (*eye, 1) < -1.5 for part in parts]


def _towards(yaw: float, pitch: float) -> Vector:
    return cos(yaw) * cos(pitch), sin(yaw) * cos(pitch), sin(pitch)


def _wall(colours: Palette, frame: np.ndarray, half: float, side: int) -> list[Instances]:
    """One wall and what stands along it. `half` is half its length."""
    panel, shade = _panel(colours)
    stretched = frame @ stretch((half, 1, 1))
    drawn = [Instances(panel, stretched, style=Style.SCENERY), Instances(shade, stretched, style=Style.DECAL)]
    bays = min(max(int(2 * half / _BAY), 1), 4)
    for bay in range(bays):
        board = frame @ stretch(1, ((bay + 0.5) * 2 * half / bays - half, 0, 0))
        drawn.append(Instances(_pegboard(colours, (bay + 2 * side) % 3), board, style=Style.SCENERY))
    count = min(max(int(2 * half / 1.9), 1), 8)
    chance = np.random.default_rng(side).uniform(-1, 1, (count, 3))
    feet = []
    for number, (along, out, turn) in enumerate(chance):
        index, first = (number + 3 * side) % len(colours.props), (number + side) % len(colours.accents)
        at = ((number + 0.5 + 0.2 * along) * 2 / count - 1) * (half - 0.8), -0.7 + 0.12 * out, 0
        mesh = prop(colours.props[index], colours.accents[first:] + colours.accents[:first])
        drawn.append(Instances(mesh, frame @ stretch(1, at) @ turned(20 * turn), style=Style.SCENERY))
        feet.append(
            frame @ stretch((*(1.5 * np.abs(mesh.vertices[mesh.vertices[:, 2] < 0.3, :2]).max(axis=0) + 0.08), 1), at)
        )
    return [*drawn, Instances(_BLOB, np.array(feet), style=Style.DECAL)]


_BLOB = gradient([raised(circle(r, 14)) for r in (1, 0.8, 0.5, 0)], [(*_SHADE, a) for a in (0, 0.1, 0.35, 0.4)])
_UPRIGHT = placement(z_axis=(0, -1, 0))


@cache
def _panel(colours: Palette) -> tuple[Mesh, Mesh]:
    """A wall from x = -1 to 1 with its skirting board, and the shade along its foot."""
    sheet = np.array([(-1, 0), (1, 0), (1, _HEIGHT), (-1, _HEIGHT)])
    skirting = box((200, 0.16, 0.5), 0.04).transformed(stretch((0.01, 1, 1))).painted(colours.trim, 0.2)
    wall = Mesh.join((filled(sheet, colours.wall, gloss=0).transformed(_UPRIGHT), skirting))
    corners = [(-1, -0.7, 0), (1, -0.7, 0), (1, 0, 0), (-1, 0, 0)]
    return wall, Mesh.of(corners, (0, 0, 1), [(0, 1, 2), (0, 2, 3)], [(*_SHADE, a) for a in (0, 0, 0.2, 0.2)])


@cache
def _pegboard(colours: Palette, variant: int) -> Mesh:
    board = mixed(colours.wall, colours.trim, 0.6)
    hole = filled(circle(0.028, 5), mixed(colours.wall, BLACK, 0.2), 0.045)
    parts = [
        filled(np.add(rounded((1.85, 0.85), 0.12), (0.03, -0.05)), mixed(colours.wall, BLACK, 0.14), 0.01, gloss=0),
        filled(rounded((1.85, 0.85), 0.12), board, 0.04, gloss=0),
        *(hole.moved(x, y) for x in np.linspace(-1.65, 1.65, 12) for y in np.linspace(-0.6, 0.6, 5)),
    ]
    for number, x in enumerate(np.linspace(-1.3, 1.3, 4)):
        tool = hanging_tool(number + 2 * variant, colours.accents[(number + variant) % len(colours.accents)])
        parts.append(tool.transformed(stretch(1.15, (x, 0, 0.12))))
        shadow = tool.transformed(stretch((1.15, 1.15, 0.001), (x + 0.04, -0.06, 0.05)))
        parts.append(Mesh.of(shadow.vertices, (0, 0, 1), shadow.triangles, mixed(board, _SHADE, 0.16), 0))
    return Mesh.join(parts).moved(y=1.65).transformed(_UPRIGHT)
