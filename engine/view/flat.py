"""Meshes made from outlines: (n, 2) points that run anticlockwise round the origin."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..raster.mesh import Mesh
from .shapes import raised, skin
from .theme import WHITE

_UP = (0, 0, 1)
_MOST_STEPS = 500  # along one line


def circle(radius: float, sides: int = 32) -> np.ndarray:
    angles = np.arange(sides) * 2 * np.pi / sides
    return radius * np.column_stack((np.cos(angles), np.sin(angles)))


def rounded(half: Sequence[float], radius: float, grow: float = 0.0, steps: int = 5) -> np.ndarray:
    """A rectangle with round corners, moved outwards by `grow`. Outlines with equal `steps` match point for point."""
    angles = (np.arange(4)[:, None] + np.linspace(0, 1, steps)) * np.pi / 2
    bend = max(radius + grow, 0.0)
    centres = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * (np.asarray(half[:2]) + grow - bend)
    return (centres[:, None] + bend * np.stack((np.cos(angles), np.sin(angles)), axis=-1)).reshape(-1, 2)


def filled(outline: np.ndarray, colour: ArrayLike = WHITE, height: float = 0.0, gloss: float = 0.15) -> Mesh:
    """The inside of an outline, all of which can be seen from its mean point."""
    rim = np.arange(len(outline))
    fan = np.column_stack((np.full_like(rim, len(rim)), rim, np.roll(rim, -1)))
    return Mesh.of(raised(np.vstack((outline, outline.mean(axis=0))), height), _UP, fan, colour, gloss)


def gradient(rings: Sequence[np.ndarray], colours: ArrayLike) -> Mesh:
    """A skin over (n, 3) rings, from the outside inwards or from the bottom up, with a colour for each ring."""
    points = np.array(rings)
    return skin(points, np.broadcast_to(_UP, points.shape)).painted(np.repeat(colours, len(rings[0]), axis=0), 0.15)


def band(outer: np.ndarray, inner: np.ndarray, colour: ArrayLike = WHITE, height: float = 0.0) -> Mesh:
    return gradient((raised(outer, height), raised(inner, height)), np.array([colour, colour]))


def stripe(half: Sequence[float], at: float, width: float, colour: ArrayLike = WHITE) -> Mesh:
    """The part of a rectangle where x - y is within half of `width` of `at`."""
    x, y = half[:2]
    low, high = np.clip((at - width / 2, at + width / 2), -x - y, x + y)
    across = np.unique(np.clip((low, x - y, y - x, high), low, high))  # it bends where it passes a corner
    bottom, top = np.maximum(across - y, -x), np.minimum(across + y, x)
    edges = np.column_stack((bottom, bottom - across)), np.column_stack((top, top - across))[::-1]
    return filled(np.vstack(edges), colour)


def skirt_round(outline: np.ndarray, outward: np.ndarray, width: float, strength: float = 0.5) -> Mesh:
    """The darkness round the foot of a thing, to draw as a decal. `outward` is the outline's normal at each point."""
    tucked_under = outline + 0.15 * (outline.mean(axis=0) - outline)
    rings = outline + outward * width, outline + outward * 0.4 * width, outline, tucked_under
    return gradient(
        [raised(ring) for ring in rings], [(0.05, 0.05, 0.16, strength * dark) for dark in (0, 0.2, 0.7, 1)]
    )


def skirt(half: Sequence[float], radius: float, width: float, strength: float = 0.5) -> Mesh:
    """`skirt_round` for a rectangle with round corners."""
    return skirt_round(rounded(half, radius, steps=3), rounded((1, 1), 1, steps=3), width, strength)


def resampled(points: np.ndarray, spacing: float, multiple: int = 1) -> np.ndarray:
    """Points from end to end of a polyline, about `spacing` apart, with a multiple of `multiple` steps."""
    along = _distances(points)
    steps = multiple * int(np.clip(np.nan_to_num(along[-1] / spacing / multiple), 1, _MOST_STEPS))
    return _stopping_at(np.linspace(0, along[-1], steps + 1), along, points)


def paced(points: np.ndarray, spacing: float) -> np.ndarray:
    """Points exactly `spacing` apart from a polyline's start, so that they hold still as its other end moves."""
    along, stops = _distances(points), np.arange(_MOST_STEPS) * spacing
    return _stopping_at(stops[stops <= along[-1]], along, points)


def _distances(points: np.ndarray) -> np.ndarray:
    return np.concatenate(([0.0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))))


def _stopping_at(stops: np.ndarray, along: np.ndarray, points: np.ndarray) -> np.ndarray:
    return np.column_stack([np.interp(stops, along, axis) for axis in points.T])


def dashes(path: np.ndarray, length: float, width: float, colour: ArrayLike = WHITE) -> Mesh:
    """A dashed line along (n, 2) points."""
    stops = resampled(path, length, multiple=2)
    starts, ends = stops[:-1:2], stops[1::2]
    side = (ends - starts)[:, ::-1] * (-1, 1)
    side *= width / 2 / np.maximum(np.linalg.norm(side, axis=1, keepdims=True), 1e-12)
    corners = np.stack((starts - side, ends - side, ends + side, starts + side), axis=1).reshape(-1, 2)
    return Mesh.of(raised(corners), _UP, 4 * np.arange(len(starts))[:, None] + (0, 1, 2, 0, 2, 3), colour)
