"""A macro as tidy text, one step a line, with the comments that a person wrote kept beside their steps."""

from typing import Any, NamedTuple

import msgspec

from ..toml_text import as_value, comments
from .macro_file import Macro
from .outline import Outline
from .step_kinds import Step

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


def listing_of(macro: Macro, text: str = "") -> Listing:
    """`text` is the file that the macro was read from."""
    above: list[list[str]] = [[] for _ in range(len(macro.steps) + 1)]
    beside, head = [""] * len(macro.steps), list[str]()
    for words, place, within in comments(text, "steps"):
        place = min(place, len(macro.steps))
        if within and not beside[place - 1]:
            beside[place - 1] = words
        else:
            (head if place < 0 else above[place - within]).append(words)
    rows = tuple(Row(*row) for row in zip(macro.steps, map(tuple, above), beside, strict=False))
    return Listing(macro.name, rows, macro.about, tuple(macro.arms), tuple(head), tuple(above[-1]))


def as_text(listing: Listing) -> str:
    lines = [*listing.head, "format = 1", f"name = {as_value(listing.name)}"]
    lines += [f"{key} = {as_value(value)}" for key in ("about", "arms") if (value := getattr(listing, key))]
    lines.append("steps = [")
    for row, depth in zip(listing.rows, Outline(listing.steps).depths, strict=True):
        indent = "  " * (1 + min(depth, _DEEPEST_INDENT))
        lines += [indent + comment for comment in row.above]
        lines.append(f"{indent}{as_value(fields_of(row.step))},  {row.beside}".rstrip())
    return "\n".join([*lines, "]", *listing.foot, ""])


def fields_of(step: Step) -> dict[str, Any]:
    """What a step says, beginning with what it does and ending with how long it takes."""
    fields = msgspec.to_builtins(step)
    return {key: fields[key] for key in sorted(fields, key=_LAST_FIELDS.__contains__)}
