"""A copy on disk of a document's unsaved changes, from which they come back after a kill.

The copy is in `drafts/`. It is the document's text, under a first line that says which file it is a change to.
"""

import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

from .. import files, paths
from ..document import Document
from ..errors import InputError
from ..macros.draft import Draft
from ..macros.library import portable_name
from ..tables import parse_table
from .record import Record
from .storage import Storage

Kind = TypeVar("Kind", bound=Document[Any, Any])

_FIRST_LINE = re.compile(r"# Unsaved changes to: (.*)\n")


def left_behind(kind: type[Document[Any, Any]], level_name: str | None = None) -> list[Path]:
    """The copies of one kind of document that were made in one level, or in any, newest first."""
    found = files.newest_first(files.listing(_folder(), f"*{kind.copy_suffix}"))
    return [path for path in found if level_name is None or level_of(path) == files.safe_name(level_name)]


def level_of(copy: Path) -> str:
    return re.sub(r" [0-9a-f]{8}$", "", copy.stem)


def original_of(copy: Path) -> Path | None:
    """The file that a copy is a change to."""
    with suppress(InputError):
        return _read_copy(copy)[0]
    return None


def name_in(copy: Path) -> str:
    """That the document had when it was last copied."""
    with suppress(InputError):
        return str(parse_table(_read_copy(copy)[2], str(copy)).get("name", level_of(copy)))
    return level_of(copy)


def draft_of(record: Record) -> Draft:
    """A new draft of the program that set a record. Raises InputError."""
    draft, replay = Draft(), record.replay()
    draft.restore(draft.parsed(replay.program, replay.origin))
    return draft


class Autosave(Generic[Kind]):
    def __init__(self, storage: Storage, draft: Kind, level_name: str) -> None:
        self.draft, self._storage = draft, storage
        self.copy = _folder() / f"{files.safe_name(level_name)} {os.urandom(4).hex()}{draft.copy_suffix}"
        self._seen: object = None  # None: there is nothing to copy
        self._taken_over: Path | None = None  # the copy that the draft came back from

    @staticmethod
    def recover(storage: Storage, copy: Path, level_name: str, kind: Callable[[Path | None], Kind]) -> "Autosave[Kind]":
        """Raises InputError if the copy cannot be read. If the original has changed since, the draft knows it."""
        (original, checksum, text), draft = _read_copy(copy), kind(None)
        with suppress(InputError):  # its file has gone
            draft = kind(original)
            draft.checksum = checksum
        draft.restore(draft.parsed(text, str(copy)))
        autosave = Autosave(storage, draft, level_name)
        autosave._taken_over = copy
        autosave.update()
        return autosave

    def update(self) -> None:
        """Brings the copy up to date. It costs nothing if the draft has not changed."""
        if (wanted := self.draft.content if self._unsaved else None) is not self._seen:
            self._seen = wanted
            self._storage.write(self.copy, self._what, self._write_copy)

    def save(self, as_new: bool = False, then: Callable[[], object] = lambda: None) -> bool:
        """Saves the draft itself: see `Document.save`; and `then` what goes with it. A failure is tried again later."""

        def write() -> None:
            self.draft.save(as_new)
            self.update()
            then()

        self.update()
        return self._storage.write(self.draft, self._what, write)

    def close(self) -> bool:
        """Keeps any unsaved work as a file of its own. True if it has just done so."""
        self.update()
        return self._unsaved and self.save(as_new=True)

    @property
    def _what(self) -> str:
        return f"your {self.draft.noun} {self.draft.name}"

    @property
    def _unsaved(self) -> bool:
        return self.draft.unsaved and not self.draft.is_blank

    def _write_copy(self) -> None:
        if self._unsaved:
            origin = json.dumps([self.draft.path and portable_name(self.draft.path), self.draft.checksum])
            files.write_atomically(self.copy, f"# Unsaved changes to: {origin}\n{self.draft.written()}".encode())
        for spent in filter(None, (self._taken_over, None if self._unsaved else self.copy)):
            with suppress(OSError):
                spent.unlink()
        self._taken_over = None


def _read_copy(copy: Path) -> tuple[Path | None, int, str]:
    """Its original, unless it was new; the checksum that this had; and the text."""
    text = files.read_verbatim(copy)
    if first := _FIRST_LINE.match(text):
        text = text[first.end() :]
        with suppress(ValueError, TypeError):
            name, checksum = json.loads(first[1])
            return paths.home() / name, checksum, text
    return None, 0, text


def _folder() -> Path:
    return paths.home() / "drafts"
