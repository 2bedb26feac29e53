"""A spreadsheet's cell as a number: `0,425`, `-π/2`, `90°`, `425 mm`, or a joint's variable, as in `θ2 - 90`."""

import ast
import operator
import re
from collections.abc import Callable
from math import pi
from typing import Any, NamedTuple

from ...errors import InputError
from ...words import fold
from .robot import LARGEST

LENGTHS = {"mm": 0.001, "millimet": 0.001, "cm": 0.01, "centimet": 0.01, "in": 0.0254, "inch": 0.0254, "m": 1, "met": 1}
ANGLES = {"°": pi / 180, "deg": pi / 180, "rad": 1.0}
UNIT = re.compile(
    r"(?<![^\W\d_])(mm|cm|in|m|(?:millimet|centimet|met)(?=(?:re|er)s?\b)|inch|deg|rad)(?:res?|ers?|es|rees?|ians?|s)?(?![^\W_])|°"
)

_VARIABLE = re.compile(r"(?:theta|θ|q|d|j)[ _]?\{?\d*\}?\*?(?![^\W\d])|\bvar(?:iable)?\b|^\*$")
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_LONGEST = 100  # characters


class Cell(NamedTuple):
    value: float = 0.0  # with the variable at zero
    unit: str | None = None  # a key of LENGTHS or ANGLES, if it states one. Pi is taken to state radians
    sense: float = 0.0  # the factor of its variable: 1 or -1, or 0 if it has none


def plain(text: str) -> str:
    """Folded, and with one spelling for the signs that have several."""
    return re.sub(r"[−–—]", "-", fold(text.replace("º", "°").replace("˚", "°"))).replace("\\", "").replace("$", "")


def units_in(text: str) -> list[str]:
    return [found[1] or found[0] for found in UNIT.finditer(text)]


def read_cell(text: str) -> Cell:
    """Raises InputError."""
    words = plain(text).lstrip("='").replace("π", "pi").replace("pi()", "pi").replace("×", "*").replace("·", "*")
    units = units_in(words) + ["rad"] * ("pi" in words)
    words = _VARIABLE.sub("x", UNIT.sub("", words).strip()).replace(",", ".")
    words = re.sub(r"(?<![\d.])0+(?=\d)", "", re.sub(r"(?<=\d) ?pi", "*pi", words))
    if re.fullmatch(r"\([\d.]+\)", words):
        raise InputError(
            f"{text.strip()!r} may be an accountant's negative number; write it with or without a minus sign"
        )
    try:
        tree = ast.parse(words if len(words) <= _LONGEST else "", mode="eval").body
        value = _evaluate(tree, 0.0)
        sense = round(_evaluate(tree, 1.0) - value, 6)
    except (SyntaxError, ValueError, LookupError, ArithmeticError):
        value = sense = float("nan")
    if not abs(value) < LARGEST or sense not in (0, 1, -1):
        raise InputError(f"expected a number, such as 90, 0.425 or pi/2, got {text.strip()!r:.80}")
    return Cell(value, units[0] if units else None, sense)


def _evaluate(node: Any, variable: float) -> float:
    """Only the four operations, so that a cell cannot run code."""
    match node:
        case ast.Constant(value=int(number) | float(number)):
            return float(number)
        case ast.Name():
            return {"pi": pi, "x": variable}[node.id]
        case ast.UnaryOp():
            return _OPERATORS[type(node.op)](_evaluate(node.operand, variable))
        case ast.BinOp():
            return _OPERATORS[type(node.op)](_evaluate(node.left, variable), _evaluate(node.right, variable))
    raise ValueError(node)
