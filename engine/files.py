"""Reading users' TOML files against a schema, and writing files so that a failure loses nothing."""

import difflib
import io
import math
import os
import re
import stat
import time
import tomllib
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import msgspec
from msgspec import inspect

from .errors import InputError

Schema = TypeVar("Schema")

TOML_LIMIT = 5_000_000  # bytes

_NAME_BYTES = 120
_BUSY_PAUSES = 0.01, 0.04, 0.15  # seconds. Windows replaces no file while a virus scanner or another copy is reading it
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)
# tomllib takes time and memory in the square of a dotted key's length.
_ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){40}""")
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


class Unreadable(InputError):
    """The system would not hand a file over. Its content may be sound."""


class TooNew(InputError):
    """A later version of the game wrote the file."""

    def __init__(self, source: object, version: float, newest: int) -> None:
        super().__init__(f"{source}: format: {version} needs a newer Elbow Room; this one reads format {newest}")


# Passed as a dict, since type checkers do not know that msgspec hands `frozen` down to subclasses.
_TABLE_OPTIONS: dict[str, Any] = {"frozen": True, "forbid_unknown_fields": True, "omit_defaults": True}


class Table(msgspec.Struct, **_TABLE_OPTIONS):
    """The base of every table in a file."""


def fold(name: str) -> str:
    """A name as it is compared: without letter case, stray spaces or a choice of how letters are encoded."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def unknown(kind: str, name: object, choices: Iterable[str]) -> str:
    """Words for a name that is not among the choices."""
    valid = list(choices)
    close = difflib.get_close_matches(str(name)[:80], valid, n=1)
    hint = f" (did you mean {close[0]!r}?)" if close else ""
    return f"unknown {kind} {name!r:.80}{hint}; the choices are: {', '.join(valid[:60]) or 'none'}"


def exists(path: Path) -> bool:
    """Unlike `Path.exists`, this is false for a name that the system refuses, such as a very long one."""
    return os.path.exists(path)  # noqa: PTH110


def same(one: Path, other: Path) -> bool:
    return exists(one) and exists(other) and one.samefile(other)


def reason(error: Exception) -> str:
    """The system's words for a failure, without its number."""
    return getattr(error, "strerror", None) or str(error)


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # a pipe or a device might never answer
            raise ValueError("it is not an ordinary file")
        with path.open("rb") as file:
            yield file
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise Unreadable(f"{path}: cannot be read: {reason(error)}") from None


def read_bytes(path: Path, limit: int) -> bytes:
    with reading(path) as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise InputError(f"{path}: is larger than the limit of {limit / 1e6:g} MB")
    return content


def read_text(path: Path) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path, TOML_LIMIT)), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise InputError(f"{path}: is not UTF-8 text; save it as UTF-8") from None


def read_table(path: Path) -> dict[str, Any]:
    """A TOML file's content, unchecked."""
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path}: is empty")
    if key := _ENDLESS_KEY.search(text):
        line_number = text.count("\n", 0, key.start()) + 1
        raise InputError(f"{path}: line {line_number}: a key has more than 40 dotted parts")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip() if place else ""
        hint = next((f"; {advice}" for sign, advice in _SLIPS.items() if re.search(sign, line)), "")
        raise InputError(f"{path}: is not valid TOML: {error}{f': {line:.100}' if line else ''}{hint}") from None


def read_toml(path: Path, schema: type[Schema], newest: int = 1) -> Schema:
    return convert(read_table(path), schema, str(path), newest)


def convert(table: dict[str, Any], schema: type[Schema], source: str, newest: int = 1) -> Schema:
    """`table` as a `schema`, whose `format` may be at most `newest`. Errors begin with `source`."""
    version = next((value for key, value in table.items() if fold(key) == "format"), newest)
    if isinstance(version, int | float) and version > newest:
        raise TooNew(source, version, newest)
    try:
        return msgspec.convert(_tidy(table, _describe(schema), "$"), schema)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$")
        # People count tables from 1: `$.block[0].at` becomes `block 1: at`.
        field = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", place.strip(".`")).replace(".", ": ")
        raise InputError(": ".join(filter(None, (source, field, _plain(cause))))) from None


def write_atomically(path: Path, content: bytes) -> Path:
    """Afterwards `path` holds either all of `content` or all that it held before. Raises OSError."""
    with replacing(path) as file:
        file.write(content)
    return path


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole, and is dropped if anything goes wrong."""
    target = Path(os.path.realpath(path))  # a link stays a link

    def publish(draft: Path) -> None:
        with suppress(OSError):  # and a private file stays private
            draft.chmod(target.stat().st_mode)
        for pause in _BUSY_PAUSES:
            with suppress(PermissionError):
                draft.replace(target)
                return
            time.sleep(pause)
        draft.replace(target)

    with _draft(target.parent, publish) as file:
        yield file


def write_new(folder: Path, text: str, suffix: str, content: bytes) -> Path:
    """Saves under a name made from the user's text, and never over another file. Raises OSError."""
    saved: list[Path] = []
    with _draft(folder, lambda draft: saved.append(_move_to_free_name(draft, safe_name(text), suffix, folder))) as file:
        file.write(content)
    return saved[0]


def set_aside(path: Path) -> Path:
    """Renames a damaged file, so that nothing reads it again or writes over it. Raises OSError."""
    return _move_to_free_name(path, path.name, ".damaged", path.parent)


def free_path(folder: Path, text: str, suffix: str) -> Path:
    """A path, named after the user's text, where there is no file yet."""
    return next(path for path in _numbered(folder, safe_name(text), suffix) if not os.path.lexists(path))


def safe_name(text: str) -> str:
    """The user's text as a file name that Linux, macOS and Windows all accept. Accents and scripts are kept."""
    letters = (c if c.isprintable() and c not in '<>:"/\\|?*' else " " for c in unicodedata.normalize("NFC", text))
    name = " ".join("".join(letters).split()).lstrip(". -").encode()[:_NAME_BYTES].decode(errors="ignore").rstrip(". ")
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name or "untitled"


def listing(folder: Path, pattern: str) -> list[Path]:
    """What matches in a folder and below it, in any letter case, leaving out what is hidden or cannot be read."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if name[0] != "." and fnmatchcase(name.lower(), pattern)]
    return found


@contextmanager
def _draft(folder: Path, publish: Callable[[Path], object]) -> Iterator[BinaryIO]:
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f".writing-{os.urandom(6).hex()}"
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        publish(draft)
    finally:
        with suppress(OSError):
            draft.unlink()


def _numbered(folder: Path, stem: str, suffix: str) -> Iterator[Path]:
    return (folder / (f"{stem} {number}{suffix}" if number > 1 else stem + suffix) for number in count(1))


def _move_to_free_name(file: Path, stem: str, suffix: str, folder: Path) -> Path:
    return next(path for path in _numbered(folder, stem, suffix) if _move_if_free(file, path))


def _move_if_free(file: Path, path: Path) -> bool:
    """Of two copies of the game that want one name, only one gets it."""
    try:
        os.link(file, path)
    except FileExistsError:
        return False
    except OSError:  # a drive with no hard links, such as a memory stick
        if os.path.lexists(path):
            return False
        file.rename(path)
    file.unlink(missing_ok=True)
    return True


_describe: Callable[[Any], inspect.Type] = cache(inspect.type_info)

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
    spelling = fold(str(name)).replace("color", "colour").replace("center", "centre")
    if spelling not in by_spelling:
        raise _fault(unknown(kind, name, map(str, by_spelling.values())), place)
    return by_spelling[spelling]


def _tidy(value: Any, wanted: inspect.Type, place: str) -> Any:
    """`value` with its keys and choices spelt as the schema spells them. msgspec then checks types and ranges."""
    options = wanted.types if isinstance(wanted, inspect.UnionType) else (wanted,)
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
