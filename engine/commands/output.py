"""What commands print, and the statuses that they end with."""

import json
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import suppress

from ..errors import InputError

DONE, NO, BAD_INPUT, BUG = 0, 1, 2, 3
INTERRUPTED, CLOSED_PIPE = 130, 141  # as a shell reports those signals

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def answer(arguments: Namespace, data: object, lines: Iterable[str]) -> None:
    """`data` for a program that asked for JSON, or else `lines` for a person."""
    if arguments.json:
        print(json.dumps(data))
    else:
        for line in lines:
            print(_as_text(line))


def complain(problem: object, status: int) -> int:
    with suppress(OSError):
        if sys.stderr:
            print(_as_text(str(problem)), file=sys.stderr, flush=True)
    return status


def check_output(arguments: Namespace) -> None:
    """Refuses a bad `-o` before the work is done, not after."""
    path = arguments.output
    if path and os.path.lexists(path):
        if not os.path.isfile(path):  # noqa: PTH113
            raise InputError(f"{path}: is not an ordinary file; give -o a file's name")
        if not arguments.force:
            raise InputError(f"{path}: already exists; choose another name, or add --force to replace it")


def show_progress(shares: Iterable[float]) -> None:
    """Runs through `shares`, with a bar if a person is watching."""
    watched, width = sys.stderr and sys.stderr.isatty(), 30
    try:
        for share in shares:
            if watched:
                print(f"\r[{'#' * round(share * width):{width}}] {share:4.0%}", end="", file=sys.stderr, flush=True)
    finally:
        if watched:
            print(f"\r{'':{width + 8}}\r", end="", file=sys.stderr, flush=True)


def _as_text(line: str) -> str:
    """A name from a stranger's file must not steer the terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], line)
