"""A typed move: `J, x, y, z, rx, ry, rz, duration` or `L, x, y, z, rx, ry, rz, velocity, acceleration`.

The position is the tool's, in millimetres in the world. Its orientation is a rotation vector in radians.
"""

import re
from typing import NamedTuple

from ..errors import InputError
from ..maths.pose import Pose
from ..maths.rotation import from_vector, to_vector, turn_between
from ..maths.vector import length

_POSE = "x", "y", "z", "rx", "ry", "rz"
FORMS = {"J": (*_POSE, "duration"), "L": (*_POSE, "velocity", "acceleration")}

# The least, the most and the unit.
_RANGES = {
    **dict.fromkeys(_POSE[:3], (-1e6, 1e6, "mm")),
    **dict.fromkeys(_POSE[3:], (-7.0, 7.0, "radians")),
    "duration": (0.01, 600.0, "seconds"),
    "velocity": (0.1, 1e6, "mm/s"),
    "acceleration": (0.1, 1e7, "mm/s²"),
}
POSITION_ROUNDING, TURN_ROUNDING = 1e-4, 1e-3  # m and rad: the last digits that `line_to` writes
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)


class MoveLine(NamedTuple):
    """In metres and seconds."""

    straight: bool
    pose: Pose
    seconds: float = 0.0
    speed: float | None = None
    acceleration: float | None = None


def form(letter: str) -> str:
    return ", ".join((letter, *FORMS[letter]))


def parse(line: str) -> MoveLine:
    """Raises an InputError that names the value at fault. Spaces alone may part the values."""
    tidy = re.sub(r"(?<=[+-])\s+", "", line.replace("−", "-").strip().removesuffix(",").strip())
    letter, *words = re.split(r"\s*,\s*|\s+", tidy)
    if (letter := letter.upper()) not in FORMS:
        raise InputError(f"begin with J for a joint move or L for a straight line, not {letter[:20]!r}")
    names = FORMS[letter]
    values = [_number(name, word) for name, word in zip(names, words, strict=False)]
    if len(words) < len(names):
        raise InputError(f"{names[len(words)]}: is missing. The form is {form(letter)}")
    if len(words) > len(names):
        raise InputError(f"{words[len(names)][:20]!r} is one value too many. The form is {form(letter)}")
    x, y, z, rx, ry, rz, *timing = values
    pose = from_vector((rx, ry, rz)), (x / 1000, y / 1000, z / 1000)
    if letter == "J":
        return MoveLine(False, pose, timing[0])
    return MoveLine(True, pose, 0.0, timing[0] / 1000, timing[1] / 1000)


def line_to(pose: Pose) -> str:
    """A joint move to a pose, as it would be typed."""
    position = (f"{value * 1000:z.1f}" for value in pose[1])
    return ", ".join(("J", *position, *(f"{value:z.3f}" for value in to_vector(pose[0])), "2"))


def unrounded(typed: Pose, present: Pose) -> Pose:
    """A typed pose, with the present pose's exact values wherever it only repeats them as `line_to` rounds them."""
    near = 0.501 * POSITION_ROUNDING
    x, y, z = (now if abs(now - value) < near else value for value, now in zip(typed[1], present[1], strict=True))
    return present[0] if length(turn_between(typed[0], present[0])) < TURN_ROUNDING else typed[0], (x, y, z)


def _number(name: str, word: str) -> float:
    least, most, unit = _RANGES[name]
    if not word:
        raise InputError(f"{name}: is empty; give a number of {unit}")
    if not _NUMBER.fullmatch(word):
        raise InputError(f"{name}: {word[:20]!r} is not a number; give it in {unit}, with no unit")
    if not least <= (value := float(word)) <= most:
        raise InputError(f"{name}: {word[:20]} is outside {least:,.10g} to {most:,.10g} {unit}")
    return value
