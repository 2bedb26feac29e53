"""A macro while it is being edited. Every edit leaves it valid, and can be undone."""

import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from .. import files, paths
from ..errors import InputError
from .library import folder
from .macro_file import read_macro
from .outline import Outline
from .step_kinds import Else, LoopEnd, LoopStart, Step, Timed
from .text import Listing, Row, as_text, listing_of

UNTITLED = "My macro"

_MOST_UNDOS = 500


class Draft:
    def __init__(self, path: Path | None = None, name: str = UNTITLED) -> None:
        """Raises InputError if the file cannot be read."""
        text = files.read_text(path) if path else ""
        self.path, self.checksum = path, _checksum(text)  # of the file, as it was last read or written
        self.listing = self._saved = listing_of(read_macro(path), text) if path else Listing(name)
        self.cursor = len(self.rows) - 1  # the chosen row, which new steps follow; -1 is the start
        self._past: list[tuple[Listing, int]] = []
        self._future: list[tuple[Listing, int]] = []
        self._last_edit: object = None

    @property
    def rows(self) -> tuple[Row, ...]:
        return self.listing.rows

    @property
    def step(self) -> Step | None:
        return self.rows[self.cursor].step if self.cursor >= 0 else None

    @property
    def unsaved(self) -> bool:
        return self.listing is not self._saved

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def restore(self, listing: Listing) -> None:
        """Replaces the whole macro, as one edit."""
        self._commit(listing, len(listing.rows) - 1)

    def rename(self, name: str) -> None:
        if name.strip() and name.strip() != self.listing.name:
            self._commit(self.listing._replace(name=name.strip()), self.cursor)

    def add(self, steps: Sequence[Step]) -> None:
        at = self.cursor + 1
        self._set_rows((*self.rows[:at], *map(Row, steps), *self.rows[at:]), self.cursor + len(steps))

    def change(self, step: Step, what: str = "") -> None:
        """Puts a step in place of the chosen one. A run of changes to the same `what` is undone at once."""
        if step != self.step:
            rows = list(self.rows)
            rows[self.cursor] = rows[self.cursor]._replace(step=step)
            self._set_rows(rows, self.cursor, what and (self.cursor, what))

    def retime(self, seconds: float | None) -> None:
        if isinstance(self.step, Timed):
            self.change(replace(self.step, seconds=seconds), "seconds")

    def delete(self) -> None:
        """Either end of a section takes the other with it, and any `else`. Comments stay, above the next step."""
        if not self.step:
            return
        frame = None if isinstance(self.step, Else) else Outline(self.listing.steps).frames.get(self.cursor)
        gone, rows, orphans = frame or [self.cursor], [], list[str]()
        for index, row in enumerate(self.rows):
            if index in gone:
                orphans += [*row.above, *filter(None, [row.beside])]
            else:
                rows.append(row._replace(above=(*orphans, *row.above)))
                orphans = []
        listing = self.listing._replace(rows=tuple(rows), foot=(*orphans, *self.listing.foot))
        self._commit(listing, min(*gone, len(rows) - 1))

    def can_shift(self, by: int) -> bool:
        """A loop's end does not pass another's, or its own start."""
        pair = self.cursor, self.cursor + by
        return min(pair) >= 0 and max(pair) < len(self.rows) and any(isinstance(self.rows[i].step, Timed) for i in pair)

    def shift(self, by: int) -> None:
        """Swaps the chosen row with the one above (-1) or below (1)."""
        if self.can_shift(by):
            rows, other = list(self.rows), self.cursor + by
            rows[self.cursor], rows[other] = rows[other], rows[self.cursor]
            self._set_rows(rows, other)

    def loop(self, count: int = 2) -> None:
        """Repeats the chosen step and those after it, as far as the end of any loop that it is in."""
        if not self.rows:
            return
        outline = Outline(self.listing.steps)
        first, levels = outline.span(max(0, self.cursor)).start, outline.depths
        end = next((index for index in range(first, len(levels)) if levels[index] < levels[first]), len(levels))
        rows = self.rows
        self._set_rows((*rows[:first], Row(LoopStart(count)), *rows[first:end], Row(LoopEnd()), *rows[end:]), first)

    def save(self, as_new: bool = False) -> Path:
        """Over its own file, unless that is shipped or has since been changed by something else. Raises OSError."""
        text = as_text(self.listing)
        if len(text.encode()) > files.TOML_LIMIT:
            raise InputError("the macro is too long to save: the limit is 5 MB")
        if as_new or not self.path or not self._owns(self.path):
            self.path = files.write_new(folder(), self.listing.name, ".toml", text.encode())
        elif self.unsaved:
            files.write_atomically(self.path, text.encode())
        else:
            return self.path
        self._saved, self.checksum = self.listing, _checksum(text)
        return self.path

    def _owns(self, path: Path) -> bool:
        try:
            shipped = path.resolve().is_relative_to(paths.ASSETS)
            return not shipped and _checksum(files.read_text(path)) == self.checksum
        except InputError:
            return False

    def _set_rows(self, rows: Iterable[Row], cursor: int, edit: object = None) -> None:
        self._commit(self.listing._replace(rows=tuple(rows)), cursor, edit)

    def _commit(self, listing: Listing, cursor: int, edit: object = None) -> None:
        try:
            listing.macro  # noqa: B018
        except ValueError as error:
            raise InputError(str(error)) from None
        if not edit or edit != self._last_edit:
            self._past = [*self._past[-_MOST_UNDOS:], (self.listing, self.cursor)]
        self.listing, self.cursor, self._future, self._last_edit = listing, cursor, [], edit

    def _travel(self, source: list[tuple[Listing, int]], sink: list[tuple[Listing, int]]) -> None:
        if source:
            sink.append((self.listing, self.cursor))
            (self.listing, self.cursor), self._last_edit = source.pop(), None


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())
