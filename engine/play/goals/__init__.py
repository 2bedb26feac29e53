"""The kinds of goal: each file here has one, as a class of its name. `judge` and `select` ask the kind of a goal."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from ...jit import helper
from ..goal import Goal
from ..level_tables import GOAL_KINDS

KINDS: dict[str, type[Goal]] = {name: getattr(import_module(f".{name}", __name__), name.title()) for name in GOAL_KINDS}


def _by_kind(rule: str) -> Callable[..., Any]:
    """Compiled code has no virtual methods, so this builds a chain of tests for the kinds that have their own rule."""
    chain: Callable[..., Any] = getattr(Goal, rule)
    for number, kind in enumerate(KINDS.values()):
        if getattr(kind, rule) is not getattr(Goal, rule):
            chain = _either(number, getattr(kind, rule), chain)
    return chain


def _either(number: int, own: Callable[..., Any], others: Callable[..., Any]) -> Callable[..., Any]:
    @helper
    def ask(goal: Any, argument: Any) -> Any:
        return own(goal, argument) if goal["kind"] == number else others(goal, argument)

    return ask


judge, select = _by_kind("judge"), _by_kind("select")
