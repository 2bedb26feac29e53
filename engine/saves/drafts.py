"""A copy on disk of a macro's unsaved changes, from which they come back after a kill.

The copy is a macro file in `drafts/`, under a first line that says which file it is a change to.
"""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from .. import files, paths
from ..errors import InputError
from ..macros.draft import Draft
from ..macros.library import portable_name
from ..macros.macro_file import as_macro
from ..macros.text import Listing, as_text, listing_of
from ..tables import parse_table
from .records import Record
from .storage import Storage

_FIRST_LINE = "# Unsaved changes to: "


def left_behind(level_name: str | None = None) -> list[Path]:
    """The copies made in one level, or in any, newest first."""
    found = files.newest_first(files.listing(_folder(), "*.toml"))
    return [path for path in found if level_name is None or level_of(path) == files.safe_name(level_name)]


def level_of(copy: Path) -> str:
    return re.sub(r" [0-9a-f]{8}$", "", copy.stem)


def draft_of(record: Record) -> Draft:
    """A new draft of the program that set a record. Raises InputError."""
    draft, replay = Draft(), record.replay()
    draft.restore(listing_of(as_macro(parse_table(replay.program, replay.origin), replay.origin)))
    return draft


class Autosave:
    def __init__(self, storage: Storage, draft: Draft, level_name: str) -> None:
        self.draft, self._storage = draft, storage
        self.copy = _folder() / f"{files.safe_name(level_name)} {os.urandom(4).hex()}.toml"
        self._seen: Listing | None = None  # None: there is nothing to copy
        self._taken_over: Path | None = None  # the copy that the draft came back from

    @classmethod
    def recover(cls, storage: Storage, copy: Path, level_name: str) -> "Autosave":
        """Raises InputError if the copy cannot be read."""
        listing, draft = Draft(copy).listing, Draft()
        if listing.head and listing.head[0].startswith(_FIRST_LINE):
            first, listing = listing.head[0].removeprefix(_FIRST_LINE), listing._replace(head=listing.head[1:])
            with suppress(InputError, ValueError, TypeError):  # it was new, or its file has gone
                name, checksum = json.loads(first)
                if (original := Draft(paths.home() / name)).checksum == checksum:
                    draft = original
        draft.restore(listing)
        autosave = cls(storage, draft, level_name)
        autosave._taken_over = copy
        autosave.update()
        return autosave

    def update(self) -> None:
        """Brings the copy up to date. It costs nothing if the draft has not changed."""
        if (wanted := self._unsaved()) is not self._seen:
            self._seen = wanted
            self._storage.write(self.copy, self._what, self._write_copy)

    def save(self, as_new: bool = False) -> bool:
        """Saves the draft itself: see `Draft.save`. If that fails, it is tried again later."""

        def write() -> None:
            self.draft.save(as_new)
            self.update()

        self.update()
        return self._storage.write(self.draft, self._what, write)

    def close(self) -> bool:
        """Keeps any unsaved work as a macro of its own. True if it has just done so."""
        self.update()
        return self._unsaved() is not None and self.save(as_new=True)

    @property
    def _what(self) -> str:
        return f"your macro {self.draft.listing.name}"

    def _unsaved(self) -> Listing | None:
        return self.draft.listing if self.draft.unsaved and self.draft.rows else None

    def _write_copy(self) -> None:
        if listing := self._unsaved():
            origin = json.dumps([self.draft.path and portable_name(self.draft.path), self.draft.checksum])
            files.write_atomically(self.copy, f"{_FIRST_LINE}{origin}\n{as_text(listing)}".encode())
        for spent in filter(None, (self._taken_over, None if listing else self.copy)):
            with suppress(OSError):
                spent.unlink()
        self._taken_over = None


def _folder() -> Path:
    return paths.home() / "drafts"
