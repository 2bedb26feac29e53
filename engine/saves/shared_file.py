"""A TOML file, such as the settings, that the player and several copies of the game may all be changing."""

from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from .. import files
from ..errors import InputError
from ..tables import read_toml
from ..toml_text import edited
from .storage import Storage

Value = TypeVar("Value", bound=msgspec.Struct)


class SharedFile(Generic[Value]):
    """Its schema has `format`, and a default for every field. Change `value` in place, then `save`."""

    def __init__(self, storage: Storage, path: Path, schema: type[Value], what: str) -> None:
        self._storage, self._path, self._schema, self._what = storage, path, schema, what
        self.value = self._load() or schema()
        self._known = _fields(self.value)  # as last read or written

    def save(self) -> bool:
        """Writes only what has changed here, down to one item of a list or a table, over what the file holds now."""
        return self._storage.write(self._path, self._what, self._write)

    def _write(self) -> None:
        stored, fields, defaults = self._load(), _fields(self.value), _fields(self._schema())
        if stored is None and files.exists(self._path):
            raise InputError(f"{self._path.name} cannot be read, so it is left as it is")
        before = _fields(stored) if stored else defaults
        merged = _merged(before, self._known, fields) if stored else fields
        changes = {"format": defaults["format"]} | _changes(before, merged, defaults)
        content = files.read_bytes(self._path, files.TOML_LIMIT) if stored else b""
        files.write_atomically(self._path, edited(content, changes))
        self._known = fields

    def _load(self) -> Value | None:
        return self._storage.read(self._path, lambda path: read_toml(path, self._schema))


def _fields(value: msgspec.Struct) -> dict[str, Any]:
    return {name: msgspec.to_builtins(field) for name, field in msgspec.structs.asdict(value).items()}


def _merged(theirs: Any, known: Any, ours: Any) -> Any:
    """`theirs`, with the changes from `known` to `ours`. None stands for a field that is absent."""
    if ours == known:
        return theirs
    if isinstance(ours, dict):
        return {name: _merged(theirs.get(name), known.get(name), ours.get(name)) for name in theirs | known | ours}
    if isinstance(ours, list) and len(theirs) == len(known) == len(ours):
        return list(map(_merged, theirs, known, ours))
    return ours


def _changes(before: dict[str, Any], after: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """As `edited` takes them. A field that goes back to its default is removed."""
    changed = {name: field for name, field in after.items() if field != before[name]}
    return {name: None if field == defaults[name] else field for name, field in changed.items()}
