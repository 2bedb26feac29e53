"""An overlay's guides, lines and shapes as instances."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..maths.pose import matrix_of, pose_of
from ..maths.vector import Vector
from ..raster.mesh import Instances, Mesh, Style
from ..sim.stage import Block
from .blocks import PLAIN_BALL, PLAIN_BLOCK
from .flat import band, circle, dashes, filled, paced, rounded
from .overlay import Overlay, PlayerCues, Polyline, Triad
from .placing import IDENTITY, scattered, stretch, turned
from .shapes import box, raised, sphere
from .strokes import Pen
from .theme import CUES, WHITE, Colour

_AXIS_COLOURS = np.array([(0.96, 0.26, 0.24, 1), (0.27, 0.82, 0.32, 1), (0.24, 0.52, 1.0, 1)])
_INK = (0.1, 0.12, 0.2)  # under pale cues, so that they show on pale things too

_BALL = sphere(1, sides=28).painted(WHITE, 0.8)
_SPOT = Mesh.join(
    (
        band(circle(1.14), circle(0.66), (*_INK, 0.3)),
        band(circle(1), circle(0.8)),
        filled(circle(0.36, 12), (*_INK, 0.3)),
        filled(circle(0.24, 12)),
    )
)
_TICK = filled(np.array([(0.72, 0), (1.3, -0.2), (1.3, 0.2)]))
_AIM_RING = Mesh.join(
    (filled(circle(1), (*WHITE, 0.25)), _SPOT, *(_TICK.transformed(turned(90 * quarter)) for quarter in range(4)))
)
_FOOTPRINT = Mesh.join(
    (
        filled(rounded((1, 1), 0.16, 0.06), (*_INK, 0.22)),
        band(rounded((1, 1), 0.16), rounded((1, 1), 0.16, -0.12)),
    )
)
_BALL_PRINT = Mesh.join((filled(circle(1.06), (*_INK, 0.22)), band(circle(1), circle(0.88))))


def _brackets() -> Mesh:
    """The eight corners of a cube."""
    bars = [box(np.roll((0.56, 0.1, 0.1), axis)).moved(*np.roll((0.77, 1, 1), axis)) for axis in range(3)]
    corner = Mesh.join(bars)
    return Mesh.join(corner.transformed(stretch((x, y, z))) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1))


_BRACKETS = _brackets()
_MARK = filled(circle(1, 8))


def guide_instances(
    player: PlayerCues,
    pen: Pen,
    unit: float,
    target: np.ndarray | None,
    held: Block | None,
    pulse: float,
    hoops: bool = False,
) -> list[Instances]:
    """`target` is the lit block's cube, and `held` the block in the grip. With `hoops`, a throw may end in mid-air."""
    guides, on_target, own, drawn = player.guides, player.on_target, player.colour or CUES.guide, []
    if guides.drop:
        top, foot = np.array(guides.drop)
        pixel = float(pen.pixel_at(foot))
        drawn += _beads(paced(np.array((foot, top)), 11 * pixel), pen, own, 2.3)
        drawn.append(Instances(_SPOT, stretch(max(0.26 * unit, 11 * pixel), foot), (*own, 0.95), style=Style.DECAL))
    if target is not None:
        grown = target @ stretch((1.1 + 0.03 * pulse, 1.1 + 0.03 * pulse, 1.06))
        drawn.append(Instances(_BRACKETS, grown, (*own, 1), style=Style.GLOW))
    if guides.footprint and held:
        cube = (stretch(1, guides.footprint[1]) if held.ball else matrix_of(guides.footprint)) * (*held.box.half, 1)
        upright = int(np.abs(cube[2, :3] / held.box.half).argmax())
        foot = cube[:, [(upright + 1) % 3, (upright + 2) % 3, upright, 3]]
        foot[:, 3] -= foot[:, 2] * np.sign(foot[2, 2])
        edge, body = ((*CUES.done, 1), (*CUES.done, 0.6)) if on_target else ((*own, 0.95), (1.2, 1.2, 1.2, 0.22))
        drawn.append(Instances(_BALL_PRINT if held.ball else _FOOTPRINT, foot, edge, style=Style.DECAL))
        drawn.append(Instances(PLAIN_BALL if held.ball else PLAIN_BLOCK, cube @ stretch(0.98), body, style=Style.GHOST))
    colour, size = CUES.done if on_target else player.colour or CUES.aim, unit * (0.72 + 0.04 * pulse)
    if guides.arc is not None and len(guides.arc) > 1:
        drawn += _arc(
            np.asarray(guides.arc, float), pen, unit, player.colour or colour, whole=guides.landing is not None
        )
    if guides.landing and guides.glancing and guides.arc is not None:  # a level ring would be buried: face the eye
        facing = pen.facing * size
        drawn.append(Instances(_AIM_RING, scattered(guides.arc[-1:], facing), (*colour, 1), style=Style.ON_TOP))
    elif guides.landing:
        style = Style.ON_TOP if hoops else Style.DECAL
        drawn.append(Instances(_AIM_RING, stretch(size, guides.landing), (*colour, 1), style=style))
    if guides.aim and guides.spread:
        drawn += _sway(guides.aim, guides.spread + size, pen, own)
    return drawn


def swing_instances(block: np.ndarray, release: np.ndarray, pen: Pen) -> list[Instances]:
    """Small beads that join a wound-up block to where its arc begins."""
    return _beads(paced(np.array((release, block)), 12 * float(pen.pixel_at(release))), pen, CUES.guide, 2.6)


def _sway(aim: Vector, radius: float, pen: Pen, colour: Colour) -> list[Instances]:
    """The point that the keys steer, in a ring that closes on the landing mark as the sway dies down."""
    ring = raised(circle(radius, 40)[np.arange(41) % 40]) + aim
    lines = Polyline(ring, _INK, 4.5, 0.45, on_top=True), Polyline(ring, colour, 2.2, on_top=True)
    dots = pen.dots((aim, aim), ((*_INK, 0.6), (*WHITE, 1)), np.array((5.5, 4.0)), Style.ON_TOP)
    return [*map(pen.polyline, lines), dots]


def _arc(points: np.ndarray, pen: Pen, unit: float, colour: Colour, whole: bool) -> list[Instances]:
    """Beads along the flight, which dwindle if it is cut short, and the line that they make on the floor."""
    beads = paced(points, 19 * float(pen.pixel_at(points[0])))
    marks = Instances(_MARK, scattered(beads * (1, 1, 0), np.eye(3) * 0.07 * unit), (*_INK, 0.4), style=Style.DECAL)
    radii = np.linspace(4.6, 4.6 if whole else 2.8, len(beads))
    showing_through = pen.dots(beads, (*colour, 0.5), 0.7 * radii, Style.ON_TOP)  # where the arm or a wall hides it
    return [*_beads(beads, pen, colour, radii), showing_through, marks]


def _beads(points: np.ndarray, pen: Pen, colour: Colour, radius: float | np.ndarray) -> list[Instances]:
    return [pen.dots(points, (*_INK, 0.55), radius + 1.3), pen.dots(points, (*colour, 1), radius)]


def reach_instances(lines: Sequence[np.ndarray], pen: Pen, unit: float, colour: Colour = CUES.guide) -> list[Instances]:
    """Dashes on the floor; or in the air, for an arm that works in an upright plane."""
    drawn = []
    for line in (np.asarray(line, float) for line in lines if len(line) > 1):
        if np.ptp(line[:, 2]) > 0.5 * unit:
            drawn.append(pen.polyline(Polyline(line, colour, 2.2, 0.7, dashed=True)))
        else:
            drawn.append(
                Instances(_floor_dashes(line[:, :2].tobytes(), unit), IDENTITY, (*colour, 1), style=Style.DECAL)
            )
    return drawn


@lru_cache(maxsize=32)
def _floor_dashes(points: bytes, unit: float) -> Mesh:
    path = np.frombuffer(points).reshape(-1, 2)
    width = max(0.055 * unit, 0.005 * np.ptp(path, axis=0).max())
    return dashes(path, 4 * width, width, (*WHITE, 0.6))


def overlay_instances(overlay: Overlay, pen: Pen) -> list[Instances]:
    """All but the guides and the ghosts, which need the level."""
    drawn = [pen.polyline(line) for line in overlay.lines]
    for marker in overlay.markers:
        style = Style.ON_TOP if marker.on_top else Style.GLOW
        tints, radii = np.array([(*_INK, 0.6), (*marker.colour, 1)]), np.array((marker.radius + 1.5, marker.radius))
        drawn.append(pen.dots((marker.at, marker.at), tints, radii, style))
    for centre, axes, colour, opacity in overlay.ellipsoids:
        matrix = scattered([centre], np.asarray(axes, float))
        matrix[0, :3, 0] *= -1 if np.linalg.det(matrix[0]) < 0 else 1  # a mirror image would be inside out
        drawn.append(Instances(_BALL, matrix, (*colour, opacity), style=Style.GHOST))
    for triad in overlay.triads:
        drawn += _triad(triad, pen)
    return drawn


def _triad(triad: Triad, pen: Pen) -> list[Instances]:
    axes, origin = pose_of(triad.pose) if isinstance(triad.pose, np.ndarray) else triad.pose
    starts = np.tile(np.array(origin, float), (3, 1))
    ends = starts + np.array(axes) * triad.length
    return [
        pen.segments(starts, ends, _AXIS_COLOURS, 3.5, Style.ON_TOP),
        pen.dots(ends, _AXIS_COLOURS, 4, Style.ON_TOP),
    ]
