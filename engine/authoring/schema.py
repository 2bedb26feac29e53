"""A level's schema as the rows of a form. Nothing here knows one field from another, so a new one needs no code."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from math import inf
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect

from ..play.level_file import LevelFile
from ..play.units import SECONDS, UNITS
from ..tables import describe
from .table_paths import Place, Table, tidy_number, value_at

_OPEN_BOUND = 0.01  # how far inside a bound that a value must not equal is the nearest one offered
_SAMPLE_SECONDS, _SAMPLE_BLOCKS = 10, 2


class Shape(Enum):
    """The kind of widget that a value takes."""

    NUMBER = auto()
    NUMBERS = auto()  # two or three, side by side
    FLAG = auto()
    CHOICE = auto()
    TEXT = auto()
    TABLE = auto()  # these four are headings, over rows of their own
    SEQUENCE = auto()  # of a fixed length
    LIST = auto()
    MAPPING = auto()


_SHAPES: dict[type, Shape] = {
    **dict.fromkeys((inspect.FloatType, inspect.IntType), Shape.NUMBER),
    inspect.BoolType: Shape.FLAG,
    inspect.LiteralType: Shape.CHOICE,
    inspect.StrType: Shape.TEXT,
    inspect.StructType: Shape.TABLE,
    **dict.fromkeys((inspect.ListType, inspect.VarTupleType, inspect.SetType, inspect.FrozenSetType), Shape.LIST),
    inspect.DictType: Shape.MAPPING,
}


class Row(NamedTuple):
    place: Place
    options: tuple[inspect.Type, ...]  # the ways in which it can be written
    value: Any  # None if the file does not give it
    default: Any = None
    removable: bool = False
    depth: int = 0
    keyed: bool = False  # it is an entry of a mapping, so the author chooses its name

    @property
    def type(self) -> Any:
        """The option that it is written in."""
        if len(self.options) == 1:
            return self.options[0]
        shown = self.default if self.value is None else self.value
        return next((option for option in self.options if fits(option, shown)), self.options[0])

    @property
    def shape(self) -> Shape:
        return shape_of(self.type)

    @property
    def is_heading(self) -> bool:
        return self.shape in (Shape.TABLE, Shape.SEQUENCE, Shape.LIST, Shape.MAPPING)

    @property
    def name(self) -> str:
        """Of the field that it is, or is an item of."""
        return next(step for step in reversed(self.place) if isinstance(step, str))

    @property
    def unit(self) -> str:
        if self.place[0] == "medals":  # a game's have the same names, and are scores
            return SECONDS.symbol
        return UNITS[self.name].symbol if self.name in UNITS else ""


def options_of(kind: inspect.Type) -> tuple[inspect.Type, ...]:
    if isinstance(kind, inspect.Metadata):
        return options_of(kind.type)
    if isinstance(kind, inspect.UnionType):
        return tuple(option for member in kind.types for option in options_of(member))
    return () if isinstance(kind, inspect.NoneType) else (kind,)


def members_of(kind: Any) -> tuple[inspect.Type, ...]:
    """The type of each item of a list whose length is fixed; or none."""
    if isinstance(kind, inspect.TupleType):
        return kind.item_types
    fixed = isinstance(kind, inspect.CollectionType) and kind.min_length and kind.min_length == kind.max_length
    return (kind.item_type,) * kind.min_length if fixed else ()


def shape_of(kind: inspect.Type) -> Shape:
    if members := members_of(kind):
        numbers = len(members) <= 3 and all(isinstance(m, inspect.FloatType | inspect.IntType) for m in members)
        return Shape.NUMBERS if numbers else Shape.SEQUENCE
    return _SHAPES[type(kind)]


def fits(kind: Any, value: Any) -> bool:
    """Whether a value is written in this option of a union."""
    match shape_of(kind):
        case Shape.NUMBER:
            return isinstance(value, int | float) and not isinstance(value, bool)
        case Shape.FLAG:
            return isinstance(value, bool)
        case Shape.CHOICE:
            return value in kind.values
        case Shape.TEXT:
            return isinstance(value, str)
        case Shape.TABLE if kind.tag_field:
            return isinstance(value, dict) and value.get(kind.tag_field) == kind.tag
        case Shape.TABLE | Shape.MAPPING:
            return isinstance(value, dict)
    return isinstance(value, list | tuple)


def within(kind: Any, value: float) -> float:
    """The nearest number that a type allows."""
    whole = isinstance(kind, inspect.IntType)
    margin = 1 if whole else _OPEN_BOUND
    low = kind.ge if kind.ge is not None else -inf if kind.gt is None else kind.gt + margin
    high = kind.le if kind.le is not None else inf if kind.lt is None else kind.lt - margin
    value = min(max(value, low), high)
    return round(value) if whole else tidy_number(value)


def sample(kind: Any, name: str, block: float) -> Any:
    """A value to begin a field with. `block` is the side of a block, in mm."""
    match shape_of(kind):
        case Shape.NUMBER:
            unit = UNITS.get(name)
            usual = _SAMPLE_BLOCKS * block if unit and unit.length else _SAMPLE_SECONDS if unit and unit.time else 1
            return within(kind, usual)
        case Shape.NUMBERS:  # three that may be negative are a direction; two are a range
            values = [sample(member, name, block) for member in members_of(kind)]
            signs = {3: (0, 1, 0), 2: (-1, 1)}.get(len(values), (1,))
            signed = within(members_of(kind)[0], -1) < 0
            return [value * sign for value, sign in zip(values, signs, strict=True)] if signed else values
        case Shape.FLAG:
            return True
        case Shape.CHOICE:
            return kind.values[0]
        case Shape.TEXT:
            return name
        case Shape.TABLE:
            fields = (field for field in kind.fields if field.required)
            table = {field.encode_name: sample(options_of(field.type)[0], field.name, block) for field in fields}
            return ({kind.tag_field: kind.tag} if kind.tag_field else {}) | table
        case Shape.SEQUENCE:
            return [sample(options_of(member)[0], name, block) for member in members_of(kind)]
        case Shape.LIST:
            return [sample(options_of(kind.item_type)[0], name, block) for _ in range(kind.min_length or 1)]
    return {name: sample(options_of(kind.value_type)[0], name, block)}


@cache
def _default_of(table: type, name: str) -> Any:
    field = next(field for field in msgspec.structs.fields(table) if field.encode_name == name)
    if field.default_factory is not msgspec.NODEFAULT:
        return msgspec.to_builtins(field.default_factory())
    return None if field.required else msgspec.to_builtins(field.default)


def children(row: Row) -> list[Row]:
    """The rows directly under a heading. A table that is optional has none until it is given."""
    kind, depth = row.type, row.depth + 1
    value = row.default if row.value is None else row.value
    if value is None:
        return []
    match row.shape:
        case Shape.TABLE:
            fields = ((field.encode_name, options_of(field.type), field.required) for field in kind.fields)
            return [
                Row((*row.place, name), options, value.get(name), _default_of(kind.cls, name), not required, depth)
                for name, options, required in fields
                if not (required and isinstance(options[0], inspect.LiteralType) and len(options[0].values) == 1)
            ]
        case Shape.SEQUENCE:
            members = enumerate(members_of(kind))
            return [Row((*row.place, i), options_of(member), value[i], depth=depth) for i, member in members]
        case Shape.LIST:
            spare = len(value) > (kind.min_length or 0) or (row.removable and len(value) == 1)
            options = options_of(kind.item_type)
            return [Row((*row.place, i), options, item, None, spare, depth) for i, item in enumerate(value)]
        case Shape.MAPPING:
            options = options_of(kind.value_type)
            return [Row((*row.place, key), options, item, None, True, depth, True) for key, item in value.items()]
    return []


def rows_under(row: Row) -> Iterator[Row]:
    for child in children(row):
        yield child
        yield from rows_under(child)


def row_at(table: Table, place: Place, schema: type = LevelFile) -> Row:
    """With its depth counted from itself, so that its children are at the margin."""
    row = Row((), options_of(describe(schema)), table, depth=-1)
    for step in place:
        if row.shape is Shape.LIST:  # it may be long
            spare = len(row.value or ()) > (row.type.min_length or 0)
            row = Row((*row.place, step), options_of(row.type.item_type), value_at(row.value, (step,)), None, spare)
        else:
            row = next(child for child in children(row) if child.place[-1] == step)
    return row._replace(depth=-1)


@cache
def fields_of_kinds() -> dict[str, frozenset[str]]:
    """The top level's lists whose tables have a place in the scene, and the names of the fields of each."""
    found = {}
    for row in children(row_at({}, ())):
        item = options_of(row.type.item_type)[0] if row.shape is Shape.LIST else None
        if isinstance(item, inspect.StructType) and "at" in (names := frozenset(f.encode_name for f in item.fields)):
            found[row.name] = names
    return found
