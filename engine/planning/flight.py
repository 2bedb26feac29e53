"""A block in the air: the velocity that takes it to a point, and where a given velocity first lands it."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from ..maths.pose import Pose
from ..maths.rotation import turned
from ..maths.vector import UP, Array, Vector, add_scaled, flat, length, scale, sub
from ..physics.bodies import NOBODY, place
from ..physics.probe import cast_box
from ..physics.world import Material

_CHORDS = 16  # to the expected landing


class Flight(NamedTuple):
    points: list[Vector]  # of the block's centre, ending where it first touches something
    seconds: float


def _fall(drag: float, seconds: float) -> float:
    """The drop under unit gravity: t²/2 less what drag takes, as a series since exp() differs between processors."""
    term = total = seconds * seconds / 2.0
    for order in range(3, 120):
        term *= -drag * seconds / order
        total += term
        if abs(term) < 1e-12:
            break
    return total


def position_after(material: Material, start: Vector, velocity: Vector, seconds: float) -> Vector:
    fall = _fall(material.drag, seconds)
    return add_scaled(add_scaled(start, velocity, seconds - material.drag * fall), UP, -material.gravity * fall)


def launch(material: Material, start: Vector, end: Vector, loft: float) -> tuple[Vector, float]:
    """The velocity and the time from `start` to `end`, rising above both by about `loft` times their distance."""
    way = sub(end, start)
    rise = max(0.0, way[2]) + loft * length(flat(way)) + 1e-4
    seconds = sqrt(2.0 * rise / material.gravity) + sqrt(2.0 * (rise - way[2]) / material.gravity)
    fall = _fall(material.drag, seconds)
    return scale(add_scaled(way, UP, material.gravity * fall), 1.0 / (seconds - material.drag * fall)), seconds


def trace(
    material: Material, obstacles: Sequence[Array], box: Array, start: Pose, motion: tuple[Vector, Vector], due: float
) -> Flight:
    """Fly `box`, an array of one, with a velocity and a spin until it touches something, about `due` seconds on.

    `obstacles` are arrays of bodies.
    """
    (velocity, spin), step = motion, due / _CHORDS
    points = [start[1]]
    for chord in range(4 * _CHORDS):
        place(box[0], (turned(start[0], scale(spin, (chord + 0.5) * step)), points[-1]))
        way = sub(position_after(material, start[1], velocity, (chord + 1) * step), points[-1])
        share, body = min(cast_box(bodies, box, way) for bodies in obstacles)
        points.append(add_scaled(points[-1], way, share))
        if body != NOBODY:
            break
    return Flight(points, (chord + share) * step)
