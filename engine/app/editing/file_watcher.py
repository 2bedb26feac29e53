"""Noticing that a file has been saved by another program."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ...arms.arm_file import arm_path
from ...play.catalogue import Entry

_INTERVAL = 0.2  # seconds


class FileWatcher:
    def __init__(self, files: Iterable[Path]) -> None:
        self.files = list(files)
        self._known = self._latest = self._stamps()
        self._waited = 0.0

    @classmethod
    def of_level(cls, entry: Entry) -> "FileWatcher":
        """Of its file, and of its arms' files. A level that is held has none, and may be from a stranger's replay."""
        if entry.held:
            return cls(())
        arms = [] if entry.error else entry.source.file.arm
        return cls([entry.path, *(arm_path(arm.model, entry.path.parent) for arm in arms)])

    def saved(self, seconds: float) -> bool:
        """True once for each change, when it has stood for one look, so that a file is never read half written."""
        self._waited += seconds
        if self._waited < _INTERVAL:
            return False
        self._waited, previous, self._latest = 0.0, self._latest, self._stamps()
        if changed := self._known != self._latest == previous:
            self._known = self._latest
        return changed

    def _stamps(self) -> list[tuple[int, int]]:
        stamps = []
        for path in self.files:
            with suppress(OSError, ValueError):
                status = path.stat()
                stamps.append((status.st_mtime_ns, status.st_size))
        return stamps
