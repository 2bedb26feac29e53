"""A macro as tidy text, one step a line, with the comments that a person wrote kept beside their steps."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from .macro_file import LoopEnd, LoopStart, Macro, Step

_TOKENS = re.compile(
    r"""(?P<comment>\#[^\r\n]*)
    |"{3}(?:[^\\]|\\.)*?"{3,5}|'{3}.*?'{3,5}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'
    |(?P<header>^[ \t]*\[\[[^\]\n\#]*\]\])|(?P<open>\{)|(?P<close>\})|(?P<line>\n)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_STEPS_KEY = re.compile(r"""^[ \t]*["']?steps["']?[ \t]*=""", re.IGNORECASE | re.MULTILINE)
_LAST_FIELDS = ("release", "seconds")
_DEEPEST_INDENT = 8


class Row(NamedTuple):
    step: Step
    above: tuple[str, ...] = ()  # comments on lines of their own
    beside: str = ""  # and at the end of the step's


class Listing(NamedTuple):
    """All that a macro's file says."""

    name: str
    rows: tuple[Row, ...] = ()
    about: str = ""
    arms: tuple[str, ...] = ()
    head: tuple[str, ...] = ()  # comments before the steps
    foot: tuple[str, ...] = ()  # and after them

    @property
    def macro(self) -> Macro:
        """Raises ValueError if the loops are wrong."""
        return Macro(format=1, name=self.name, about=self.about, arms=list(self.arms), steps=self.steps)

    @property
    def steps(self) -> list[Step]:
        return [row.step for row in self.rows]


def listing_of(macro: Macro, text: str = "") -> Listing:
    """`text` is the file that the macro was read from."""
    above: list[list[str]] = [[] for _ in range(len(macro.steps) + 1)]
    beside, head, begun, depth, on_step = [""] * len(macro.steps), [], 0, 0, False
    steps_key = _STEPS_KEY.search(text)
    for token in _TOKENS.finditer(text):
        kind = token.lastgroup
        if kind == "comment":
            comment = token[0].rstrip()
            if on_step and not beside[begun - 1]:
                beside[begun - 1] = comment
            elif not begun and not (steps_key and steps_key.start() < token.start()):
                head.append(comment)
            else:
                above[begun - (on_step or depth > 0)].append(comment)
        elif kind == "line":
            on_step = not steps_key and begun > 0 and bool(re.match(r"[ \t]*[^#\s]", text[token.end() :][:200]))
        elif kind in ("header", "open", "close"):
            if (kind == "header" or (kind == "open" and not depth and steps_key)) and begun < len(macro.steps):
                begun += 1
            depth += (kind == "open") - (kind == "close")
            on_step = begun > 0
    rows = tuple(Row(*row) for row in zip(macro.steps, map(tuple, above), beside, strict=False))
    return Listing(macro.name, rows, macro.about, tuple(macro.arms), tuple(head), tuple(above[-1]))


def as_text(listing: Listing) -> str:
    lines = [*listing.head, "format = 1", f"name = {as_value(listing.name)}"]
    lines += [f"{key} = {as_value(value)}" for key in ("about", "arms") if (value := getattr(listing, key))]
    lines.append("steps = [")
    for row, depth in zip(listing.rows, depths(listing.steps), strict=True):
        indent = "  " * (1 + min(depth, _DEEPEST_INDENT))
        lines += [indent + comment for comment in row.above]
        lines.append(f"{indent}{as_value(fields_of(row.step))},  {row.beside}".rstrip())
    return "\n".join([*lines, "]", *listing.foot, ""])


def depths(steps: Sequence[Step]) -> list[int]:
    """How many loops each step is inside."""
    found, depth = [], 0
    for step in steps:
        depth -= isinstance(step, LoopEnd)
        found.append(depth)
        depth += isinstance(step, LoopStart)
    return found


def fields_of(step: Step) -> dict[str, Any]:
    """What a step says, beginning with what it does and ending with how long it takes."""
    fields = msgspec.to_builtins(step)
    return {key: fields[key] for key in sorted(fields, key=_LAST_FIELDS.__contains__)}


def as_value(value: Any) -> str:
    """TOML on one line, which the library's writer does not offer for tables."""
    if isinstance(value, dict):
        keys = (key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else as_value(key) for key in value)
        return (
            "{ " + ", ".join(f"{key} = {as_value(item)}" for key, item in zip(keys, value.values(), strict=True)) + " }"
        )
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_value, value))}]"
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
