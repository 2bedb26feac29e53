"""What blocks are made of, and every tolerance of the simulation, derived from their size and from gravity."""

from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from ..maths.vector import Array, clamp

USUAL_SIZE = 0.05  # m: the block that a world with none is tuned for


class Material(NamedTuple):
    gravity: float = 9.81  # m/s²
    bounce: float = 0.0  # the share of its approach speed with which a block rebounds
    friction: float = 0.6
    drag: float = 0.0  # per second
    sleep: bool = True


def tune(material: Material, size: float, seconds_per_tick: float) -> Array:
    """One record of settings for blocks whose shortest edge is `size`."""
    size = max(size, 0.005)
    gravity = max(material.gravity, 1.0)  # weightless blocks still need a scale of time
    beat = sqrt(size / gravity)  # s: the time scale of falling and toppling
    substeps = clamp(ceil(170.0 * seconds_per_tick / beat), 8, 64)  # enough to hold up a tower of twenty
    settings = {
        **material._asdict(),
        "substeps": substeps,
        "substep": seconds_per_tick / substeps,
        # Lengths, m.
        "touch": 0.0004 * size,  # a narrower gap counts as closed
        "allowance": 0.004 * size,  # overlap that is left alone, so that resting contacts stay closed
        "driven_allowance": max(0.015 * size, 0.00075),  # more than an arm keeps when it leans on a block
        "graze": 0.005 * size,  # boxes that share a thinner strip slide past each other
        "drift": 0.004 * size,  # a body keeps its contacts until it has moved this far
        "margin": 0.01 * size + 0.5 * gravity * seconds_per_tick * seconds_per_tick,  # contacts are made this early
        "stray": 0.08 * size,  # a body this far off its expected path calls for new contacts within the tick
        # Speeds, m/s.
        "gentle": 0.067 * size / beat,  # a slower meeting is no impact, and does not bounce
        "parting_speed": 0.4 * size / beat,  # the fastest that overlap is undone
        # Rates, per second.
        "parting_rate": 30.0,
        "swat_rate": 1.0 / seconds_per_tick,  # however fast a driven body is, a free block keeps up within a tick
        "calming": 0.4 / beat,  # damps the sway of a stack
        # How hard a driven body may accelerate a block, m/s²: one that gives way, and one that is trapped.
        "strength": max(25.0 * gravity, 100.0),
        "tired_strength": 4.0 * gravity,
        "sleep_after": max(0.3, 3.0 * beat),  # s
    }
    types = {"substeps": "i8", "sleep": "?"}
    layout = np.dtype([(name, types.get(name, "f8")) for name in settings], align=True)
    return np.array([tuple(settings.values())], layout)
