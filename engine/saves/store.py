"""Keeping the user's data so that no failure loses it or stops the game."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
import tomli_w

from .. import files
from ..errors import InputError
from ..tables import TooNew, read_toml

Content = TypeVar("Content")
Value = TypeVar("Value", bound=msgspec.Struct)


class Keeper:
    """Reads and writes without raising. What went wrong waits, in words for the user, in `take_problems`."""

    def __init__(self) -> None:
        self._problems: list[str] = []
        self._reported: set[str] = set()

    def take_problems(self) -> list[str]:
        problems, self._problems = self._problems, []
        return problems

    def _report(self, problem: str) -> None:
        if problem not in self._reported:
            self._reported.add(problem)
            self._problems.append(problem)

    def _read(self, path: Path, reader: Callable[[Path], Content]) -> Content | None:
        """A damaged file is moved out of the way. Any other that gives None is still there, and must be left alone."""
        try:
            return reader(path)
        except (TooNew, files.Unreadable) as error:
            if files.exists(path):
                self._report(f"{error}. It is left as it is.")
        except InputError as error:
            try:
                self._report(f"{error}. It is set aside as {files.set_aside(path).name}.")
            except OSError:
                self._report(f"{error}. It is left as it is.")
        return None

    def _write(self, writer: Callable[[], Content], where: Path) -> Content | None:
        try:
            return writer()
        except OSError as error:
            self._problems.append(f"{where}: cannot be saved: {files.reason(error)}.")
            return None


class Store(Keeper, Generic[Value]):
    """One TOML file, such as the settings. Its schema has `format` and a default for every field."""

    def __init__(self, path: Path, schema: type[Value]) -> None:
        super().__init__()
        self.path, self._schema = path, schema
        self._defaults = schema()
        self.value = self._load() or schema()
        self._known = _fields(self.value)  # a copy, in case the caller edits `value` in place

    def save(self, value: Value) -> bool:
        """Writes the fields that have changed here over what the file holds now, keeping another copy's changes."""
        self.value, fields = value, _fields(value)
        stored = self._load()
        if stored is None and files.exists(self.path):
            return False
        changes = {name: field for name, field in fields.items() if stored is None or field != self._known[name]}
        merged, defaults = _fields(stored or value) | changes, _fields(self._defaults)
        table = {name: field for name, field in merged.items() if name == "format" or field != defaults[name]}
        content = tomli_w.dumps(table).encode(errors="replace")
        saved = self._write(lambda: files.write_atomically(self.path, content), self.path) is not None
        if saved:
            self._known = fields
        return saved

    def _load(self) -> Value | None:
        newest = _fields(self._defaults)["format"]
        return self._read(self.path, lambda path: read_toml(path, self._schema, newest))


def _fields(value: msgspec.Struct) -> dict[str, Any]:
    return {name: msgspec.to_builtins(field) for name, field in msgspec.structs.asdict(value).items()}
