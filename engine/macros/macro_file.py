"""The macro file. Reading one needs no kernels."""

from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from ..arms.arm_file import Name, is_shipped, shipped_arms
from ..tables import Table, convert, parse_table, read_toml
from ..words import unknown
from .outline import MOST_STEPS, Outline
from .step_kinds import Step


class Macro(Table, kw_only=True):
    format: Literal[1]
    name: Name
    about: Annotated[str, Meta(max_length=1000)] = ""
    arms: list[str] = []  # the shipped models that its poses are for; none: any arm
    steps: Annotated[list[Step], Meta(max_length=MOST_STEPS)]

    def __post_init__(self) -> None:
        for model in self.arms:
            if not is_shipped(model):
                raise ValueError(f"arms: {unknown('arm', model, shipped_arms())}")
        Outline(self.steps)


def read_macro(path: Path) -> Macro:
    return read_toml(path, Macro)


def parse_macro(text: str, source: str = "macro") -> Macro:
    return as_macro(parse_table(text, source), source)


def as_macro(table: dict[str, Any], source: str = "macro") -> Macro:
    """A macro from the table that its file would hold."""
    return convert(table, Macro, source)
