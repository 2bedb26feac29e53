"""What depends on the time alone: the pressure, how baskets move, and the wind. The picture and the bots ask too."""

from math import pi, sqrt

from ...jit import helper
from ...maths.pose import Pose, load_pose
from ...maths.trig import sincos
from ...maths.vector import UP, Array, add_scaled, clamp, load
from ...physics.bodies import Record
from ...sim.clock import TICK
from .rows import CHANCES, MICROMETRE

_GUST = 0.45  # of the time from one gust to the next
_FIRST_GUST = 0.4  # of the wind's full strength
_STREAM = 61  # chances between the starts of two streams of them
FEEDING, GUSTS, ORDERS = range(3)  # the streams. Each basket's orders have their own, from ORDERS up


@helper
def chance(settings: Record, stream: int, draw: int, count: int) -> int:
    """A whole number below `count`. What the player does can change which draw is next, but never a draw."""
    return int(settings["chances"][(stream * _STREAM + draw) % CHANCES] % count)


@helper
def pressure(settings: Record, tick: float) -> float:
    return float(min(tick / settings["ramp"], 1.0))


@helper
def ramped(ends: Array, share: float) -> float:
    return float(ends[0] + (ends[1] - ends[0]) * share)


@helper
def exchange_rate(settings: Record, tick: float) -> float:
    """The share of its time that a score buys. It falls to nothing at twice the ramp, so that every game ends."""
    return clamp(2.0 - tick / settings["ramp"], 0.0, 1.0)


@helper
def target_pose(settings: Record, target: Record, tick: float, sunk: int) -> Pose:
    """The sweep grows as the root of the pressure, so that it shows within the first minute."""
    (axes, centre), share = load_pose(target["pose"]), pressure(settings, tick)
    swing = sqrt(share) * sincos(2.0 * pi * tick * TICK / target["period"])[0]
    centre = add_scaled(add_scaled(centre, load(target["retreat"]), share), load(target["sweep"]), swing)
    return axes, add_scaled(centre, UP, -sunk * MICROMETRE)


@helper
def target_scale(settings: Record, target: Record, tick: float) -> float:
    return float(1.0 + (target["shrink"] - 1.0) * pressure(settings, tick))


@helper
def target_half(settings: Record, target: Record, tick: float) -> tuple[float, float]:
    scale = target_scale(settings, target, tick)
    return float(scale * target["half"][0]), float(scale * target["half"][1])


@helper
def gust(settings: Record, tick: float) -> float:
    """The wind as a share of its `push`, from -1 to 1. Each gust swells and dies, and blows one way or the other."""
    since = tick - settings["wind_after"] * settings["ramp"]
    if not settings["wind_every"] or since < 0.0:
        return 0.0
    number = int(since / settings["wind_every"])
    share = (since / settings["wind_every"] - number) / _GUST
    if share >= 1.0:
        return 0.0
    grown = min(since / max(settings["ramp"] * (1.0 - settings["wind_after"]), 1.0), 1.0)
    swell, way = sincos(pi * share)[0], 2 * chance(settings, GUSTS, number, 2) - 1
    return float(way * swell * swell * (_FIRST_GUST + (1.0 - _FIRST_GUST) * grown))


def belt_ticks(settings: Record, tick: float) -> float:
    """For how long the belts would have had to run at their plain speed to go as far."""
    rising = min(tick, settings["ramp"])
    mean = ramped(settings["belts"], pressure(settings, tick) / 2)
    return float(rising * mean + (tick - rising) * settings["belts"][1])
