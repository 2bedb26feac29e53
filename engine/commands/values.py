"""Reading the values of arguments, as people type them."""

import argparse
import glob
import math
import os
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from typing import Any

from ..errors import InputError

_SIDES = 16, 7680  # pixels


class Files(argparse.Action):
    """A list of files, with `*` and `?` expanded, since the shells of Windows leave that to the program."""

    def __call__(self, parser: Any, arguments: argparse.Namespace, values: Any, option: str | None = None) -> None:
        setattr(arguments, self.dest, [type(value)(name) for value in values for name in _matching(str(value))])


def _matching(word: str) -> list[str]:
    if not {"*", "?"} & set(word.removeprefix("\\\\?\\")) or os.path.lexists(word):
        return [word]
    if names := sorted(glob.glob(word.replace("[", "[[]"))):  # noqa: PTH207 (Path.glob takes no absolute pattern)
        return names
    raise InputError(f"{word}: no file matches")


def number(text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(value := float(text.replace("\N{MINUS SIGN}", "-"))):
            return value
    hint = "; write decimals with a point, and part numbers with spaces" if "," in text else ""
    raise argparse.ArgumentTypeError(f"{text.strip()!r} is not a finite number{hint}")


def seconds(text: str) -> float:
    if not 0 <= (value := number(text)) <= 3600:
        raise argparse.ArgumentTypeError(f"{value:g} is not from 0 to 3600 seconds, the limit of one hour")
    return value


def whole(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not re.fullmatch(r"\s*[0-9]{1,10}\s*", text) or not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"{text.strip()!r} is not a whole number from {low} to {high}")
        return int(text)

    return read


def day(text: str) -> date:
    with suppress(ValueError):
        if parts := re.fullmatch(r"\s*(\d{4})-(\d\d?)-(\d\d?)\s*", text):
            return date(*map(int, parts.groups()))
    raise argparse.ArgumentTypeError(f"{text.strip()!r} is not a date of the form YYYY-MM-DD, such as 2027-03-14")


def setting(text: str) -> tuple[str, str]:
    if not (match := re.fullmatch(r"([^:=]+):?=(.*)", text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=VALUE")
    return match[1], match[2]


def size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)
    if not match or not all(_SIDES[0] <= int(side) <= _SIDES[1] for side in match.groups()):
        raise argparse.ArgumentTypeError(
            f"{text.strip()!r} is not a size such as 1280x720, with sides of {_SIDES[0]} to {_SIDES[1]} pixels"
        )
    return int(match[1]), int(match[2])
