"""Reading and changing a value deep in a file's table. A change makes a new table, which shares all else."""

from typing import Any

Table = dict[str, Any]
Place = tuple[Any, ...]  # keys and indices, from the top level down


def value_at(table: Any, place: Place) -> Any:
    """None if it is not given."""
    for step in place:
        if table is None or (isinstance(step, int) and step >= len(table)):
            return None
        table = table[step] if isinstance(step, int) else table.get(step)
    return table


def with_value(table: Any, place: Place, value: Any) -> Any:
    """A value of None removes it, and its list too if that is then empty. An index one past the end appends."""
    if not place:
        return value
    step, rest = place[0], place[1:]
    inner = with_value(value_at(table, (step,)), rest, value)
    if isinstance(step, int):
        items = table or []
        return [*items[:step], *([] if inner is None else [inner]), *items[step + 1 :]] or None
    if inner is None:
        return {key: item for key, item in (table or {}).items() if key != step}
    return (table or {}) | {step: inner}


def tidy_number(value: float) -> float:
    """As a person would write it in a file."""
    value = round(float(value), 3)
    return int(value) if value == int(value) else value
