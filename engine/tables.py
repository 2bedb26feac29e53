"""Reading users' TOML files against a schema: forgiving of spelling, and exact about what is wrong."""

import math
import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from .errors import InputError
from .files import plain_text, read_verbatim
from .words import fold, unknown

Schema = TypeVar("Schema")

# tomllib takes time and memory in the square of a dotted key's length. Comments and strings match first, to be skipped.
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_ENDLESS_KEY = re.compile(
    r"""#.*+|"{3}(?s:[^\\]|\\.)*?(?:"{3,5}|\Z)|'{3}(?s:.)*?(?:'{3,5}|\Z)"""
    rf"""|(?P<key>(?:\.[ \t]*+(?:[\w-]++|{_STRING})[ \t]*+){{40}})|{_STRING}|["'].*+"""
)
_SLIPS = {
    r"= *-?\d+,\d": "write decimals with a point, not a comma",
    r"[“”„‘’«»]": "use straight quotes",
    r"[\u00a0\u202f\u200b\ufeff]": "the line holds an invisible character: type it again",
    r"[−–]\d": "use a plain hyphen for a minus sign",
    r'"[^"]*\\': "write a path with /, not \\",
    r"\d ?(mm|cm|deg|°|s)(\W|$)": "write numbers without units: they are millimetres, degrees and seconds",
    r"= *(True|False|TRUE|FALSE)": "write true and false in small letters",
    r"= *[^\W\d]": "put text in quotes",
    r"[ \[=-]\.\d": "write a digit before the point",
}
_PLAIN_WORDS = {
    "Object missing required field": "missing the field",
    "Expected": "expected",
    "`float`": "a number",
    "`int`": "a whole number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a table",
}
# Passed as a dict, since type checkers do not know that msgspec hands `frozen` down to subclasses.
_TABLE_OPTIONS: dict[str, Any] = {"frozen": True, "forbid_unknown_fields": True, "omit_defaults": True}

describe: Callable[[Any], inspect.Type] = cache(inspect.type_info)


class Table(msgspec.Struct, **_TABLE_OPTIONS):
    """The base of every table in a file."""


class TooNew(InputError):
    """A later version of the game wrote the file."""

    def __init__(self, source: object, version: float, newest: int) -> None:
        super().__init__(f"{source}: format: {version} needs a newer Elbow Room; this one reads format {newest}")


def read_toml(path: Path, schema: type[Schema]) -> Schema:
    return convert(read_table(path), schema, str(path))


def read_table(path: Path) -> dict[str, Any]:
    """A TOML file's content, unchecked."""
    return parse_table(read_verbatim(path), str(path))


def parse_table(text: str, source: str) -> dict[str, Any]:
    """Errors begin with `source`."""
    text = plain_text(text)
    if not text.strip():
        raise InputError(f"{source}: is empty")
    if key := next((found for found in _ENDLESS_KEY.finditer(text) if found["key"]), None):
        line_number = text.count("\n", 0, key.start()) + 1
        raise InputError(f"{source}: line {line_number}: a key has more than 40 dotted parts")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip() if place else ""
        hint = next((f"; {advice}" for sign, advice in _SLIPS.items() if re.search(sign, line)), "")
        raise InputError(f"{source}: is not valid TOML: {error}{f': {line:.100}' if line else ''}{hint}") from None


def convert(table: dict[str, Any], schema: type[Schema], source: str) -> Schema:
    """`table` as a `schema`. Errors begin with `source`.

    A schema states only its newest `format`, and reads the earlier ones as that: a new format adds to the last.
    """
    key, newest = next((key for key in table if fold(key) == "format"), "format"), _newest_format(schema)
    if newest and isinstance(version := table.get(key), int | float):
        if version > newest:
            raise TooNew(source, version, newest)
        if version in range(1, newest):
            table = table | {key: newest}
    try:
        return msgspec.convert(_tidy(table, describe(schema), "$"), schema)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$")
        # People count tables from 1: `$.block[0].at` becomes `block 1: at`.
        field = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", place.strip(".`")).replace(".", ": ")
        raise InputError(": ".join(filter(None, (source, field, _plain(cause))))) from None


def tidied(table: dict[str, Any], schema: type) -> dict[str, Any]:
    """A table that `convert` accepts, with its keys and choices spelt as the schema spells them."""
    tidy: dict[str, Any] = _tidy(table, describe(schema), "$")
    return tidy


@lru_cache(maxsize=1024)
def spelling(name: str) -> str:
    """A key or a choice as it is compared."""
    return fold(name).replace("color", "colour").replace("center", "centre")


def _newest_format(schema: Any) -> int:
    """0 if it has no `format`."""
    fields = getattr(describe(schema), "fields", ())
    return next((max(field.type.values) for field in fields if field.name == "format"), 0)


def _plain(cause: str) -> str:
    cause = re.sub(r"`([a-z]+(?: \| [a-z]+)+)`", lambda kinds: f"`{kinds[1]}`".replace(" | ", "` or `"), cause)
    for jargon, words in _PLAIN_WORDS.items():
        cause = cause.replace(jargon, words)
    return cause.replace(" or `null`", "")


def _fault(cause: str, place: str) -> msgspec.ValidationError:
    return msgspec.ValidationError(f"{cause} - at `{place}`")


def _choose(kind: str, name: object, choices: Iterable[Any], place: str) -> Any:
    """The choice that `name` spells."""
    by_spelling = {fold(str(choice)): choice for choice in choices}
    if spelling(str(name)) not in by_spelling:
        raise _fault(unknown(kind, name, map(str, by_spelling.values())), place)
    return by_spelling[spelling(str(name))]


def _tidy(value: Any, wanted: inspect.Type, place: str) -> Any:
    """`value` with its keys and choices spelt as the schema spells them. msgspec then checks types and ranges."""
    options = wanted.types if isinstance(wanted, inspect.UnionType) else (wanted,)
    if isinstance(value, int) and value.bit_length() > 1000:  # msgspec 0.19 fails on one that no float can hold
        raise _fault("the number is too large", place)
    if isinstance(value, float):
        if not math.isfinite(value):
            raise _fault(f"{value} is not a finite number", place)
        if value.is_integer() and not any(isinstance(option, inspect.FloatType) for option in options):
            value = int(value)
    tables = [option for option in options if isinstance(option, inspect.StructType)]
    if tables and isinstance(value, dict):
        return _tidy_table(value, tables, place)
    for option in options:
        match option, value:
            case inspect.LiteralType(), str() | int():
                return _choose("value", value, option.values, place)
            case inspect.StrType(), str():
                return unicodedata.normalize("NFC", value).strip()
            case inspect.DictType(), dict():
                return {key: _tidy(item, option.value_type, f"{place}.{key}") for key, item in value.items()}
            case inspect.CollectionType(item_type=inspect.StructType()), dict():
                raise _fault(f"expected a list of tables: begin each with [[{place.rpartition('.')[2]}]]", place)
            case inspect.CollectionType(), list() | tuple():
                if option.max_length is not None and len(value) > option.max_length:
                    raise _fault(f"there are {len(value):,}, and the limit is {option.max_length:,}", place)
                return [_tidy(item, option.item_type, f"{place}[{i}]") for i, item in enumerate(value)]
            case inspect.TupleType(), list() | tuple():
                if len(value) != len(option.item_types):
                    hint = " (write decimals with a point, not a comma)" if len(value) > len(option.item_types) else ""
                    raise _fault(f"expected {len(option.item_types)} values, got {len(value)}{hint}", place)
                return [_tidy(item, kind, place) for item, kind in zip(value, option.item_types, strict=True)]
    return value


def _tidy_table(table: dict[str, Any], kinds: list[inspect.StructType], place: str) -> dict[str, Any]:
    kind, tidy = kinds[0], {}
    if tag_field := kind.tag_field:
        by_tag = {kind.tag: kind for kind in kinds}
        key = next((key for key in table if fold(key) == tag_field), None)
        if key is None:
            raise _fault(f"missing the field `{tag_field}`; the choices are: {', '.join(map(str, by_tag))}", place)
        tidy[tag_field] = _choose("value", table[key], by_tag, f"{place}.{tag_field}")
        kind = by_tag[tidy[tag_field]]
        table = {other: value for other, value in table.items() if other != key}
    fields = {field.encode_name: field.type for field in kind.fields}
    for key, value in table.items():
        name = key if key in fields else _choose("field", key, fields, place)
        if name in tidy:
            raise _fault(f"`{name}` is given twice", place)
        tidy[name] = _tidy(value, fields[name], f"{place}.{name}")
    return tidy
