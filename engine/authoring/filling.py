"""Filling in a level's forms: what an empty field stands for, the names on offer, and edits that keep it sound."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from ..play.level_file import LevelFile
from ..words import fold
from .draft import LevelDraft
from .schema import Row, Shape, children, fields_of_kinds, options_of, row_at, sample
from .table_paths import Place, Table, tidy_number, value_at, with_value

_MOST_REPAIRS, _MOST_TRIES = 3, 60  # other fields that one edit may change, and tables tried for it


def implied(draft: LevelDraft, row: Row) -> Any:
    """What a field that is not given stands for, where the arm or the level decides. Otherwise its default."""
    source, stage = draft.content.source, draft.level.stage
    match row.place:
        case ("world", name) if row.default is None:
            return getattr(source.arms[0].play, name, None)
        case ("arm", index, "at") if index < len(stage.rigs):
            return [tidy_number(1000 * part) for part in stage.rigs[index].base[1]]
        case ("goal", index, "count") if index < len(draft.level.goals):
            return draft.level.goals[index].count
        case (*_, "size") if row.default is None:
            return draft.block
    return row.default


def names_for(table: Table, row: Row) -> list[str] | None:
    """The choices for a field that names another thing, such as a goal's `zone`. None for any other text."""
    kind = row.name if row.name in fields_of_kinds() else row.name.removesuffix("s")
    if "name" not in fields_of_kinds().get(kind, ()):
        return None
    nested = value_at(table, (row.place[0], kind)) if isinstance(table.get(row.place[0]), dict) else None
    return [thing["name"] for thing in (*table.get(kind, ()), *(nested or ())) if isinstance(thing, dict)]


def first_value(draft: LevelDraft, row: Row, option: Any = None) -> Any:
    """What to begin a field with, written in one `option` of its type."""
    option, was = option or row.type, implied(draft, row) if row.value is None else row.value
    fresh = row._replace(options=(option,), value=sample(option, row.name, draft.block))
    match row.place, fresh.shape:
        case ("arm", index, "start" | "limits" as name), Shape.LIST | Shape.MAPPING:
            return _of_joints(draft, index, name, fresh.shape)
        case _, Shape.NUMBERS if isinstance(was, int | float):
            return [was] * len(fresh.value)
        case _, Shape.NUMBER if isinstance(was, list) and was and isinstance(was[0], int | float):
            return was[0]
        case (kind, int(index), _, "at"), _ if at := value_at(draft.table, (kind, index, "at")):
            return at
        case _, Shape.TEXT if names := names_for(draft.table, row):
            return names[-1]
        case _, Shape.TABLE:
            return fresh.value | {c.name: first_value(draft, c._replace(value=None)) for c in _given(fresh)}
        case _, Shape.LIST:
            return [first_value(draft, item._replace(value=None)) for item in children(fresh)]
    return fresh.value


def with_item(draft: LevelDraft, row: Row) -> Any:
    """A list or a mapping, with one more in it."""
    if not row.value:
        return first_value(draft, row)
    if row.shape is Shape.MAPPING:
        key = next(key for number in range(1, 1000) if (key := f"{row.name} {number}") not in row.value)
        return row.value | {key: next(reversed(row.value.values()))}
    item = Row((*row.place, len(row.value)), options_of(row.type.item_type), None)
    unused = (value for value in item.type.values if value not in row.value) if item.shape is Shape.CHOICE else iter(())
    return [*row.value, next(unused, None) or first_value(draft, item)]


def filled_in(draft: LevelDraft, table: Table, row: Row, value: Any) -> Table:
    """With a field set. A name takes its uses with it, and fields that no longer go with the new value give way."""
    old = value_at(table, row.place)
    if value == row.default and old is None:
        return table
    table = with_value(table, row.place, value)
    parent = row.place[:-1]
    if value is None and parent and not value_at(table, parent) and isinstance(parent[-1], str):
        table = with_value(table, parent, None)
    if len(row.place) == 3 and row.place[2] == "name" and old and value:
        table = renamed(table, row.place[0], old, value)
    return _repaired(draft, table, row.place)


def renamed(value: Any, kind: str, old: str, new: str) -> Any:
    """With every mention of a zone or a plate changed. What has none is the same object."""
    if isinstance(value, list):
        items = [renamed(item, kind, old, new) for item in value]
        return value if items == value else items
    if isinstance(value, dict):
        fields = {key: renamed(item, kind, old, new) for key, item in value.items()}
        fields |= {kind: new} if isinstance(value.get(kind), str) and fold(value[kind]) == fold(old) else {}
        return value if fields == value else fields
    return value


def _given(row: Row) -> Iterator[Row]:
    return (child for child in children(row) if child.value is not None)


def _of_joints(draft: LevelDraft, index: int, name: str, shape: Shape) -> Any:
    """An arm's start or limits as they now are."""
    rig = draft.level.stage.rigs[min(index, len(draft.level.stage.rigs) - 1)]
    if name == "start":
        return [round(value, 1) for value in (rig.start / rig.arm.units).tolist()]
    bands = (rig.arm.limits / rig.arm.units[:, None]).clip(-360, 360).round(1).tolist()
    return bands if shape is Shape.LIST else dict(zip(rig.arm.names, bands, strict=True))


def complaint_about(table: Table) -> str:
    """The schema's, without its place; or nothing."""
    try:
        msgspec.convert(table, LevelFile)
    except msgspec.ValidationError as error:
        return str(error).partition(" - at ")[0]
    return ""


def _repaired(draft: LevelDraft, table: Table, place: Place) -> Table:
    """A breadth-first search over the fields beside `place` that the schema's complaint names. `table` if it fails."""
    while place and not isinstance(place[-1], str):
        place = place[:-1]
    queue = [(table, frozenset([place[-1]]))]
    for tried, changed in queue:
        if not (complaint := complaint_about(tried)):
            return tried
        if len(changed) > _MOST_REPAIRS or len(queue) > _MOST_TRIES or len(place) < 2:
            continue
        named = set(re.findall(r"\w+", complaint)) - changed
        for row in (row for row in children(row_at(tried, place[:-1])) if row.name in named):
            queue += [(with_value(tried, row.place, v), changed | {row.name}) for v in _instead(draft, row)]
    return table


def _instead(draft: LevelDraft, row: Row) -> list[Any]:
    """Other values that a field might take. None removes it."""
    if row.value is None:
        return [first_value(draft, row)]
    if row.removable:
        return [None]
    return [value for value in row.type.values if value != row.value] if row.shape is Shape.CHOICE else []
