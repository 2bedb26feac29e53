"""`levels`."""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import msgspec

from ..macros.macro_file import read_macro
from ..play.catalogue import Entry, sets, shipped_levels
from .output import answer


def levels(arguments: Namespace) -> None:
    answer(arguments, [_facts(entry) for entry in shipped_levels()], _table())


def _facts(entry: Entry) -> dict[str, Any]:
    file = entry.source.file
    return {
        "id": entry.id,
        "name": file.name,
        "set": entry.set_id,
        "file": str(entry.path),
        "arms": [arm.model for arm in file.arm],
        "goals": [goal.kind for goal in file.goal],
        "played": file.played,
        "can_fail": file.can_fail,
        "blocks": file.slots - file.spare,
        "medals": msgspec.to_builtins(file.medals),
        "proof": entry.proof and str(entry.proof),
        "challenge": entry.challenge and entry.challenge.id,
        "par": msgspec.to_builtins(file.par),
        "program": _program(entry),
    }


def _program(entry: Entry) -> dict[str, Any] | None:
    """The fastest that is known."""
    path, par = entry.program(), entry.source.file.par
    return {"file": str(path), "seconds": par.seconds, "steps": len(read_macro(path).steps)} if path and par else None


def _table() -> Iterator[str]:
    ids = max(len(entry.id) for entry in shipped_levels())
    names = max(len(entry.name) for entry in shipped_levels())
    for level_set in sets():
        yield f"{level_set.name}: {level_set.about}"
        for entry in level_set.levels:
            file = entry.source.file
            goals = ", ".join(dict.fromkeys(goal.kind for goal in file.goal))
            gold = f"gold in {file.medals.gold:g} s" if file.medals else ""
            yield f"  {entry.id:{ids}}  {entry.name:{names}}  {goals:17}  {gold}".rstrip()
