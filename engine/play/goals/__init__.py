"""The kinds of goal: every file here is one, found by its name. `judge` and `select` ask the kind of a goal."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from ...jit import helper
from ..goal import Goal
from ..level_file import GOAL_KINDS

for _name in GOAL_KINDS:
    import_module(f".{_name}", __name__)

KINDS = {kind.kind: kind for kind in Goal.__subclasses__()}


def _by_kind(rule: str, number: int = 0) -> Callable[..., Any]:
    """Compiled code has no virtual methods, so this builds a chain of tests of the goal's kind."""
    own: Callable[..., Any] = getattr(KINDS[GOAL_KINDS[number]], rule)
    if number + 1 == len(GOAL_KINDS):
        return own
    others = _by_kind(rule, number + 1)

    @helper
    def ask(*arguments: Any) -> Any:
        return own(*arguments) if arguments[0]["kind"] == number else others(*arguments)

    return ask


judge, select = _by_kind("judge"), _by_kind("select")
