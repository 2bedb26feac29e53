"""The unit of each measured field of a level, by the field's name, which means the same in every table."""

from typing import NamedTuple


class Unit(NamedTuple):
    symbol: str
    length: int = 0  # the powers of length and of time in it
    time: int = 0


MILLIMETRES = Unit("mm", length=1)
SECONDS = Unit("s", time=1)
DEGREES = Unit("°")
SPEED = Unit("mm/s", length=1, time=-1)
ACCELERATION = Unit("mm/s²", length=1, time=-2)
RATE = Unit("/s", time=-1)

UNITS: dict[str, Unit] = {
    **dict.fromkeys(
        ("at", "size", "travel", "reach", "wall", "height", "top", "board", "sweep", "retreat", "apart"), MILLIMETRES
    ),
    **dict.fromkeys(("seconds", "period", "every", "delay"), SECONDS),
    **dict.fromkeys(("clock", "full", "ramp", "last_shot", "rest", "patience", "penalty"), SECONDS),
    **dict.fromkeys(("yaw", "pitch"), DEGREES),
    **dict.fromkeys(("velocity", "belt", "launch"), SPEED),
    **dict.fromkeys(("gravity", "push"), ACCELERATION),
    **dict.fromkeys(("drag", "spring"), RATE),
}
