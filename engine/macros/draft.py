"""A macro while it is being edited. Every edit leaves it valid, and can be undone."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from .. import files
from ..document import Document
from ..errors import InputError
from ..tables import parse_table
from .library import folder
from .macro_file import as_macro
from .outline import Outline
from .step_kinds import Else, LoopEnd, LoopStart, Step, Timed
from .text import Listing, Row, as_text, listing_of

UNTITLED = "My macro"


class Draft(Document[Listing, int]):
    """Its `cursor` is the chosen row, which new steps follow; -1 is the start."""

    noun, copy_suffix = "macro", ".toml"

    def __init__(self, path: Path | None = None, name: str = UNTITLED) -> None:
        """Raises InputError if the file cannot be read."""
        super().__init__(path, Listing(name))

    @property
    def listing(self) -> Listing:
        return self.content

    @property
    def name(self) -> str:
        return self.listing.name

    @property
    def is_blank(self) -> bool:
        return not self.rows

    @property
    def rows(self) -> tuple[Row, ...]:
        return self.listing.rows

    @property
    def step(self) -> Step | None:
        return self.rows[self.cursor].step if self.cursor >= 0 else None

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

    def parsed(self, text: str, origin: str) -> Listing:
        text = files.plain_text(text)
        return listing_of(as_macro(parse_table(text, origin), origin), text)

    def written(self) -> str:
        return as_text(self.listing)

    def first_cursor(self, content: Listing) -> int:
        return len(content.rows) - 1

    def new_file(self, content: bytes) -> Path:
        return files.write_new(folder(), self.name, ".toml", content)

    def _set_rows(self, rows: Iterable[Row], cursor: int, edit: object = None) -> None:
        self._commit(self.listing._replace(rows=tuple(rows)), cursor, edit)

    def _commit(self, listing: Listing, cursor: int, edit: object = None) -> None:
        try:
            listing.macro  # noqa: B018
        except ValueError as error:
            raise InputError(str(error)) from None
        self.commit(listing, cursor, edit)
