"""What blocks are made of, and every tolerance of the simulation, derived from their size and from gravity."""

from math import ceil, inf, sqrt
from typing import NamedTuple

from ..jit import helper
from .bodies import Record

USUAL_SIZE = 0.05  # m: the block that a world with none is tuned for
MOST_MASS_RATIO = 10_000  # of the heaviest block to the lightest. Beyond it, one may sink into the other


class Material(NamedTuple):
    gravity: float = 9.81  # m/s²
    bounce: float = 0.0  # the share of its approach speed with which a block rebounds
    friction: float = 0.6
    drag: float = 0.0  # per second
    sleep: bool = True


# The fields that `tune` reads, and those that it derives.
TUNING = [
    *((name, "?" if name == "sleep" else "f8") for name in Material._fields),
    ("tick", "f8"),  # s
    ("size", "f8"),  # the shortest edge of any loose body, m
    ("substeps", "i8"),  # in a tick
    ("substep", "f8"),  # s
    ("sleep_after", "f8"),  # s of stillness
    # Lengths, m.
    ("touch", "f8"),  # a narrower gap counts as closed
    ("allowance", "f8"),  # overlap that is left alone, so that resting contacts stay closed
    ("driven_allowance", "f8"),  # more than an arm keeps when it leans on a block
    ("graze", "f8"),  # boxes that share a thinner strip slide past each other
    ("drift", "f8"),  # a body keeps its contacts until it has moved this far
    ("crowd_drift", "f8"),  # the same in a crowd, for a few ticks
    ("margin", "f8"),  # contacts are made this early
    ("stray", "f8"),  # a body this far off its expected path calls for new contacts within the tick
    # Speeds, m/s.
    ("impact_speed", "f8"),  # a slower meeting is no impact, and does not bounce
    ("parting_speed", "f8"),  # the fastest that overlap is undone
    ("impact_tolerance", "f8"),  # an impact is solved once no contact's velocity is further out
    ("load_tolerance", "f8"),  # the same for a load, which must not creep
    # Rates, per second.
    ("parting_rate", "f8"),  # at which overlap is undone
    ("sway_damping", "f8"),  # so that a stack comes to rest
    # How hard a moving body may accelerate a block, m/s².
    ("strength", "f8"),  # one that gives way
    ("stalled_strength", "f8"),  # one that is trapped
]


@helper
def tune(tuning: Record, size: float) -> None:
    """Derive the tolerances for blocks whose shortest edge is `size`."""
    tuning["size"], size, tick = size, max(size, 0.001), tuning["tick"]
    gravity = max(tuning["gravity"], 1.0)  # weightless blocks still need a scale of time
    fall_time = sqrt(size / gravity)  # s: the time scale of falling and toppling
    tuning["substeps"] = min(max(ceil(150.0 * tick / fall_time), 8), 64)  # enough to hold up a tower of twenty
    tuning["substep"] = tick / tuning["substeps"]
    tuning["sleep_after"] = max(0.3, 3.0 * fall_time) if tuning["sleep"] else inf
    tuning["touch"] = 0.0004 * size
    tuning["allowance"] = tuning["drift"] = 0.004 * size
    tuning["crowd_drift"] = 0.03 * size
    tuning["driven_allowance"] = max(0.015 * size, 0.00075)
    tuning["graze"] = 0.005 * size
    tuning["margin"] = 0.01 * size + 0.5 * gravity * tick * tick
    tuning["stray"] = 0.08 * size
    tuning["impact_speed"] = 0.067 * size / fall_time
    tuning["parting_speed"] = 0.4 * size / fall_time
    tuning["impact_tolerance"] = 0.004 * size / fall_time
    tuning["load_tolerance"] = 0.000005 * size / fall_time
    tuning["parting_rate"] = 30.0
    tuning["sway_damping"] = 0.4 / fall_time
    tuning["strength"] = max(25.0 * gravity, 100.0)
    tuning["stalled_strength"] = 4.0 * gravity
