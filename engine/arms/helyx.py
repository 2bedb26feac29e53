"""A Helyx of any number of segments, from their lengths."""

from math import degrees

import numpy as np
from msgspec import to_builtins
from msgspec.structs import replace
from numpy.typing import ArrayLike

from ..errors import InputError
from ..maths.vector import Array
from ..tables import convert
from . import inputs
from .arm_file import ArmFile, Segment, read_arm
from .model import Arm

_BEND = 70 / 30  # radians either way, as the shipped ones have


def build_helyx(
    lengths: ArrayLike,
    radius: ArrayLike = 0.03,
    spool: ArrayLike = 0.003,
    tendons: ArrayLike | None = None,
    masses: ArrayLike | None = None,
    like: str = "helyx-side",
) -> Arm:
    """In metres, radians and kilograms. `radius`, `spool` and `masses` are one value, or one for each segment.

    `tendons` is three angles, or three for each segment. All else, such as the mount, is that of the arm it is `like`.
    """
    model, long = read_arm(like), inputs.finite(inputs.floats(lengths, "lengths"), "lengths")
    if not model.segment or model.joint:
        raise InputError(f"like: {model.name} is not an arm of soft segments alone")
    if long.ndim != 1 or not len(long):
        raise InputError(f"lengths: expected one for each segment, got {lengths!r:.80}")
    count, own = len(long), model.segment
    grams = 1000 * long * own[0].mass / own[0].length if masses is None else 1000 * _each(masses, "masses", count)
    usual = np.radians([own[index % len(own)].tendons for index in range(count)])
    angles = _each(usual if tendons is None else tendons, "tendons", count, 3)
    sizes = 1000 * np.array([long, _each(radius, "radius", count), _each(spool, "spool", count)]).T
    segments = [
        Segment(length, (degrees(a), degrees(b), degrees(c)), across, wound, mass, _BEND * across)
        for (length, across, wound), (a, b, c), mass in zip(
            sizes.tolist(), angles.tolist(), grams.tolist(), strict=True
        )
    ]
    name = f"Helyx {'-'.join(f'{segment.length:g}' for segment in segments)}"[:200]
    file = replace(model, name=name, about="", segment=segments, home=None, start=None)
    return Arm(convert(to_builtins(file), ArmFile, "a Helyx, in millimetres"))


def _each(values: ArrayLike, name: str, *shape: int) -> Array:
    array = inputs.finite(inputs.floats(values, name), name)
    if array.shape not in (shape, shape[1:]):
        raise InputError(
            f"{name}: expected the shape {shape[1:]} for all segments or {shape} for each, got {array.shape}"
        )
    return np.broadcast_to(array, shape)
