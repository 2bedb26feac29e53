"""Noticing that an author has saved a level, or one of its arm files."""

from contextlib import suppress

from ...play.catalogue import Entry

_INTERVAL = 0.2  # seconds


class LevelWatcher:
    def __init__(self, entry: Entry) -> None:
        arms = [] if entry.error else entry.source.file.arm
        self._files = [entry.path, *(entry.path.parent / arm.model for arm in arms)]
        self._known = self._latest = self._stamps()
        self._waited = 0.0

    def saved(self, seconds: float) -> bool:
        """True once a change has stood for one look, so that a file is never read half written."""
        self._waited += seconds
        if self._waited < _INTERVAL:
            return False
        self._waited, previous, self._latest = 0.0, self._latest, self._stamps()
        return self._known != self._latest == previous

    def _stamps(self) -> list[tuple[int, int]]:
        stamps = []
        for path in self._files:
            with suppress(OSError, ValueError):
                status = path.stat()
                stamps.append((status.st_mtime_ns, status.st_size))
        return stamps
