"""A macro as tidy text, one step a line, with the comments that a person wrote kept beside their steps."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta

from ..errors import InputError
from ..files import plain_text
from ..tables import Table, convert, parse_table
from ..toml_spans import comments
from ..toml_text import as_value
from .macro_file import Macro
from .outline import MOST_STEPS
from .step_kinds import Closer, Else, Opener, Step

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
        """Raises ValueError if its steps do not make a program."""
        return Macro(format=1, name=self.name, about=self.about, arms=list(self.arms), steps=self.steps)

    @property
    def steps(self) -> list[Step]:
        return [row.step for row in self.rows]


class _Excerpt(Table):
    """Steps that need not make a program by themselves."""

    steps: Annotated[list[Step], Meta(max_length=MOST_STEPS)]


def listing_of(macro: Macro, text: str = "") -> Listing:
    """`text` is the file that the macro was read from."""
    head, rows, foot = _with_comments(macro.steps, text)
    return Listing(macro.name, rows, macro.about, tuple(macro.arms), head, foot)


def _with_comments(steps: Sequence[Step], text: str) -> tuple[tuple[str, ...], tuple[Row, ...], tuple[str, ...]]:
    """The comments before the steps, the rows, and the comments after them."""
    above: list[list[str]] = [[] for _ in range(len(steps) + 1)]
    beside, head = [""] * len(steps), list[str]()
    for words, place, within in comments(text, "steps"):
        place = min(place, len(steps))
        if within and not beside[place - 1]:
            beside[place - 1] = words
        else:
            (head if place < 0 else above[place - within]).append(words)
    rows = tuple(Row(*row) for row in zip(steps, map(tuple, above), beside, strict=False))
    return tuple(head), rows, tuple(above[-1])


def as_text(listing: Listing) -> str:
    lines = [*listing.head, "format = 1", f"name = {as_value(listing.name)}"]
    lines += [f"{key} = {as_value(value)}" for key in ("about", "arms") if (value := getattr(listing, key))]
    return "\n".join([*lines, f"steps = [\n{rows_as_text(listing.rows)}]", *listing.foot, ""])


def rows_as_text(rows: Sequence[Row]) -> str:
    lines, depth = [], 0
    for step, above, beside in rows:
        depth -= isinstance(step, Closer)
        indent = "  " * (1 + min(depth - isinstance(step, Else), _DEEPEST_INDENT))
        lines += [*(indent + comment for comment in above), f"{indent}{as_value(fields_of(step))},  {beside}".rstrip()]
        depth += isinstance(step, Opener)
    return "".join(f"{line}\n" for line in lines)


def rows_from_text(text: str) -> tuple[Row, ...]:
    """The lines of some steps, or a whole macro. Raises InputError."""
    text, origin = plain_text(text), "the clipboard"
    if not re.search(r"^\s*(\{|steps\s*=)", text, re.MULTILINE):
        raise InputError(f"{origin} holds no steps")
    text = text if re.search(r"^\s*steps\s*=", text, re.MULTILINE) else f"steps = [\n{text}\n]"
    return _with_comments(convert({"steps": parse_table(text, origin).get("steps")}, _Excerpt, origin).steps, text)[1]


def fields_of(step: Step) -> dict[str, Any]:
    """What a step says, beginning with what it does and ending with how long it takes."""
    fields = msgspec.to_builtins(step)
    return {key: fields[key] for key in sorted(fields, key=_LAST_FIELDS.__contains__)}
