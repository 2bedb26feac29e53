"""The order in which right-to-left text is shown: Unicode's bidirectional algorithm (UAX #9), without its controls.

Each character's class is one letter here, so that a rule is a substitution: L and R are the strong directions, A an
Arabic letter, E and N European and Arabic digits, + and , what separates digits, % what ends them, m a mark, and
a dot anything neutral.
"""

import re
import unicodedata
from typing import TypeVar

Piece = TypeVar("Piece")

_CLASSES = {"L": "L", "R": "R", "AL": "A", "EN": "E", "AN": "N", "ES": "+", "CS": ",", "ET": "%", "NSM": "m", "BN": "m"}
_BRACKETS = {")": "(", "]": "[", "}": "{"}


def levels(text: str) -> list[int]:
    """Each character's embedding level. Odd ones run right to left, as the line does if its first letter does."""
    kinds = "".join(_CLASSES.get(unicodedata.bidirectional(letter), ".") for letter in text)
    if not re.search("[RAN]", kinds):
        return [0] * len(text)
    base = "R" if re.match("[^L]*?[RA]", kinds) else "L"
    kinds = _with_numbers_resolved(base + kinds)[1:]
    sides = _with_brackets_resolved(text, re.sub("[EN]", "R", kinds), base)
    # Neutrals between two of one direction take it, and the others take the line's (N1, N2).
    sides = re.sub(r"(?<=([LR]))\.+(?=\1)", lambda run: run[1] * len(run[0]), base + sides + base)[1:-1]
    level = {"L": 2 * (base == "R"), "R": 1, ".": int(base == "R")}
    return [2 if kind in "EN" else level[side] for kind, side in zip(kinds, sides, strict=True)]


def from_the_left(pieces: list[tuple[int, Piece]]) -> list[tuple[int, Piece]]:
    """Pieces of a line, each with its level, in the order in which they are shown (L2)."""
    for least in (2, 1):
        mask = "".join("x" if level >= least else " " for level, _ in pieces)
        for run in re.finditer("x+", mask):
            pieces = pieces[: run.start()] + pieces[run.start() : run.end()][::-1] + pieces[run.end() :]
    return pieces


def _with_numbers_resolved(kinds: str) -> str:
    """Rules W1 to W7, which leave only L, R, E, N and dots."""
    kinds = re.sub("([^m])m+", lambda run: run[1] * len(run[0]), kinds)
    kinds = re.sub("A[^LR]*", lambda run: run[0].replace("E", "N").replace("A", "R"), kinds)
    kinds = re.sub("(?<=N),(?=N)", "N", re.sub("(?<=E)[+,](?=E)", "E", kinds))
    kinds = re.sub("%*E%*", lambda run: "E" * len(run[0]), kinds)
    return re.sub("L[^R]*", lambda run: run[0].replace("E", "L"), re.sub("[+,%]", ".", kinds))


def _with_brackets_resolved(text: str, sides: str, base: str) -> str:
    """Both brackets of a pair take one direction (N0)."""
    opened: list[int] = []
    pairs, resolved = [], list(sides)
    for index, letter in enumerate(text):
        if letter in _BRACKETS.values():
            opened.append(index)
        elif opened and text[opened[-1]] == _BRACKETS.get(letter):
            pairs.append((opened.pop(), index))
    for start, end in sorted(pairs):
        if inside := set(resolved[start + 1 : end]) - {"."}:
            before = (base + "".join(resolved[:start])).rstrip(".")[-1]
            resolved[start] = resolved[end] = base if base in inside else before
    return "".join(resolved)
