"""The shape of a throwing stroke: each family's manner, and the joint-space curve through a release."""

from math import radians
from typing import NamedTuple

import numpy as np

from ..arms.rig import Rig
from ..maths.vector import Array, clamp
from ..sim.clock import ticks


class Extreme(NamedTuple):
    """One end of a full-size stroke, from the release: in blocks, and radians of the gripper."""

    ahead: float
    up: float
    aside: float  # on the side away from the base
    tilt: float  # towards the aim


class Manner(NamedTuple):
    name: str
    wind_up: Extreme
    finish: Extreme
    ticks: int  # from the wind-up to the release
    run_up: float  # blocks before the release, in which it gathers speed along the block's flight
    lag: float  # the share of the stroke by which the last joint starts later than the first


FLICK = Manner("flick", Extreme(-1.3, 0.8, 0.0, -0.9), Extreme(1.8, 1.4, 0.0, 1.2), ticks(0.22), 1.0, 0.45)
SLING = Manner("sling", Extreme(-3.0, 0.6, 1.5, -0.8), Extreme(2.2, 1.6, -0.8, 0.6), ticks(0.25), 2.0, 0.2)
HEAVE = Manner("heave", Extreme(-2.0, -0.8, 0.0, -0.3), Extreme(1.2, 1.3, 0.0, 0.2), ticks(0.3), 2.0, 0.0)
WHIP = Manner("whip", Extreme(-6.0, 3.0, 0.0, -1.7), Extreme(4.0, 4.0, 0.0, 1.3), ticks(0.3), 2.0, 0.15)

FOLLOW_THROUGH_TICKS = ticks(0.17)
_PONDEROUS = radians(200.0)  # a second: servos slower than this need the whole stroke to gather speed


def manner_of(rig: Rig) -> Manner:
    if rig.soft:
        return WHIP
    if rig.servo_speed < _PONDEROUS:
        return HEAVE
    return SLING if rig.free_wrist else FLICK


class Curve(NamedTuple):
    """Joint values that leave a release at a rate, and come to rest at another pose."""

    poses: Array  # (ticks + 1, n), beginning with the release
    arrives: bool  # the servos are fast enough to get all the way to the other pose


def curve(release: Array, rate: Array, end: Array | None, count: int, slowing: int, lag: float, most: Array) -> Curve:
    """The sum of two motions: `rate` slows evenly to nothing in `slowing` ticks, and a smooth bend makes up the rest.

    The bend leaves the first tick alone, so that the release is exact. No joint moves by more than `most` in a tick.
    """
    count = count if end is not None else slowing
    gone = np.append(0.0, np.cumsum(np.maximum(0.0, 1.0 - np.arange(count) / slowing)))
    straight = release + np.outer(gone, rate)
    if end is None:
        return Curve(straight, True)
    # Played backwards as a stroke, the joints nearest the base are the first to start and to finish.
    delays = lag * (1.0 - np.arange(len(release)) / max(1, len(release) - 1))
    times = np.clip(((np.arange(count + 1)[:, None] - 1.0) / (count - 1) - delays) / (1.0 - lag), 0.0, 1.0)
    bend = times * times * (3.0 - 2.0 * times) * (end - straight[-1])
    steps, extra = np.diff(straight, axis=0), np.diff(bend, axis=0)
    share = clamp(float(((most - np.sign(extra) * steps) / np.maximum(np.abs(extra), 1e-12)).min()), 0.0, 1.0)
    return Curve(straight + share * bend, share == 1.0)
