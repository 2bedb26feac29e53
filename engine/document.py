"""A file while it is being edited: undo and redo, and saving that never writes over another's work."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Hashable
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from . import files, paths
from .errors import InputError

Content = TypeVar("Content")  # never changed in place, so that the history can share it
Cursor = TypeVar("Cursor")  # what is selected, which an undo also brings back

_MOST_UNDOS = 500


class Document(ABC, Generic[Content, Cursor]):
    """A subclass says how its kind of file is read and written, and makes every edit through `commit`."""

    noun: ClassVar[str]  # what messages call it
    copy_suffix: ClassVar[str]  # of the copies that keep its unsaved changes

    def __init__(self, path: Path | None, blank: Content | None = None) -> None:
        """The file at `path`, or else `blank`. Raises InputError if the file cannot be read."""
        self.path, self._text = path, files.read_verbatim(path) if path else ""
        self.checksum = _checksum(self._text)  # of the file, as it was last read or written
        self.content = self._saved = blank if blank is not None and not path else self.parsed(self._text, str(path))
        self.cursor = self.first_cursor(self.content)
        self._past: list[tuple[Content, Cursor]] = []
        self._future: list[tuple[Content, Cursor]] = []
        self._last_edit: Hashable = None

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    def is_blank(self) -> bool:
        """It holds nothing worth keeping."""
        return False

    @abstractmethod
    def parsed(self, text: str, origin: str) -> Content:
        """`text` is verbatim. Raises InputError, which begins with `origin`."""

    @abstractmethod
    def written(self) -> str:
        """The content, as the text of a file."""

    @abstractmethod
    def first_cursor(self, content: Content) -> Cursor: ...

    @abstractmethod
    def new_file(self, content: bytes) -> Path:
        """Saves where no file is yet. Raises OSError."""

    @property
    def unsaved(self) -> bool:
        return self.content is not self._saved

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def commit(self, content: Content, cursor: Cursor, edit: Hashable = None) -> None:
        """A run of commits with the same `edit`, such as the frames of a drag, is undone at once."""
        if not edit or edit != self._last_edit:
            self._past = [*self._past[-_MOST_UNDOS:], (self.content, self.cursor)]
        self.content, self.cursor, self._future, self._last_edit = content, cursor, [], edit

    def restore(self, content: Content) -> None:
        """Replaces all of it, as one edit."""
        self.commit(content, self.first_cursor(content))

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def revert(self) -> None:
        """Back to what was last saved, as one edit."""
        self.restore(self._saved)

    @property
    def is_shipped(self) -> bool:
        return bool(self.path and {paths.ASSETS, paths.LEVELS} & set(self.path.resolve().parents))

    def changed_outside(self) -> bool:
        """Whether its file now says something else. One that has gone, or cannot be read, does not."""
        return self._checksum_now() not in (None, self.checksum)

    def reload(self) -> None:
        """Takes what its file now says, as one edit. Raises InputError."""
        assert self.path
        text = files.read_verbatim(self.path)
        self.restore(self.parsed(text, str(self.path)))
        self._saved, self._text, self.checksum = self.content, text, _checksum(text)

    def overrule(self) -> None:
        """Lets the next save write over what something else has put in its file."""
        self.checksum = self._checksum_now() or self.checksum

    def save(self, as_new: bool = False) -> Path:
        """Over its own file, unless that is shipped or has since been changed by something else. Raises OSError."""
        text = self.written() if self.unsaved or not self._text else self._text
        if len(text.encode()) > files.TOML_LIMIT:
            raise InputError(f"the {self.noun} is too long to save: the limit is 5 MB")
        if as_new or not self.path or self.is_shipped or self._checksum_now() != self.checksum:
            self.path = self.new_file(text.encode())
        elif self.unsaved or _checksum(text) != self.checksum:
            files.write_atomically(self.path, text.encode())
        self._saved, self._text, self.checksum, self._last_edit = self.content, text, _checksum(text), None
        return self.path

    def _checksum_now(self) -> int | None:
        try:
            return _checksum(files.read_verbatim(self.path)) if self.path else None
        except InputError:
            return None

    def _travel(self, source: list[tuple[Content, Cursor]], sink: list[tuple[Content, Cursor]]) -> None:
        if source:
            sink.append((self.content, self.cursor))
            (self.content, self.cursor), self._last_edit = source.pop(), None


def _checksum(text: str) -> int:
    return zlib.crc32(files.plain_text(text).encode())
