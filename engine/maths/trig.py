"""Trigonometry from + - * / and sqrt alone. The C library's differs between processors, which would break replays."""

from math import factorial, floor, pi, sqrt

from ..jit import helper

# A quarter turn in two parts. The first has 33 bits, so that its multiples are exact.
_QUARTER_HIGH = 1.5707963267341256
_QUARTER_LOW = 6.077100506506192e-11

# Taylor coefficients in x², highest power first, enough for a double within an eighth of a turn.
_SINE = tuple((-1) ** k / factorial(2 * k + 1) for k in reversed(range(8)))
_COSINE = tuple((-1) ** k / factorial(2 * k) for k in reversed(range(9)))
_ARCTANGENT = tuple((-1) ** k / (2 * k + 1) for k in reversed(range(11)))


@helper
def polynomial(coefficients: tuple[float, ...], x: float) -> float:
    """Horner's rule; the highest power comes first."""
    total = 0.0
    for coefficient in coefficients:
        total = total * x + coefficient
    return total


@helper
def sincos(angle: float) -> tuple[float, float]:
    quarters = floor(angle * (2.0 / pi) + 0.5)
    x = angle - quarters * _QUARTER_HIGH - quarters * _QUARTER_LOW
    sine, cosine = x * polynomial(_SINE, x * x), polynomial(_COSINE, x * x)
    if quarters & 1:
        sine, cosine = cosine, -sine
    if quarters & 2:
        sine, cosine = -sine, -cosine
    return sine, cosine


@helper
def atan2(y: float, x: float) -> float:
    short, long = min(abs(x), abs(y)), max(abs(x), abs(y))
    if long == 0.0:
        return 0.0
    tangent = short / long
    for _ in range(2):  # halving the angle twice makes the series short
        tangent /= 1.0 + sqrt(1.0 + tangent * tangent)
    angle = 4.0 * tangent * polynomial(_ARCTANGENT, tangent * tangent)
    if abs(y) > abs(x):
        angle = 0.5 * pi - angle
    if x < 0.0:
        angle = pi - angle
    return -angle if y < 0.0 else angle


@helper
def acos(cosine: float) -> float:
    """The angle in 0..π. A cosine that rounding has put outside ±1 counts as ±1."""
    return atan2(sqrt(max(0.0, (1.0 - cosine) * (1.0 + cosine))), cosine)


@helper
def wrap(angle: float, period: float = 2.0 * pi) -> float:
    """The equal angle within half a period of zero."""
    return angle - period * floor(angle / period + 0.5)
