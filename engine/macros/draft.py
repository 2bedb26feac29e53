"""A macro while it is being edited. Every edit leaves it valid, and can be undone."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from .. import files
from ..document import Document
from ..errors import InputError
from ..words import fold
from .library import folder
from .macro_file import parse_macro
from .outline import Outline
from .step_kinds import Action, Call, Closer, Else, End, LoopEnd, LoopStart, Opener, Routine, Step, Timed, Track, Wait
from .text import Listing, Row, as_text, listing_of, rows_as_text, rows_from_text

UNTITLED = "My macro"


class Draft(Document[Listing, int]):
    """Its `cursor` is the chosen row, which new steps follow; -1 is the start."""

    noun, copy_suffix = "macro", ".toml"

    def __init__(self, path: Path | None = None, name: str = UNTITLED) -> None:
        """Raises InputError if the file cannot be read."""
        super().__init__(path, Listing(name))
        self._anchor: tuple[Listing, int] | None = None  # the selection's other end, which any other edit drops
        self._outlined = self.listing, Outline(self.listing.steps)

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

    @property
    def outline(self) -> Outline:
        if self._outlined[0] is not self.listing:
            self._outlined = self.listing, Outline(self.listing.steps)
        return self._outlined[1]

    @property
    def several(self) -> bool:
        """Whether the selection has been stretched beyond the chosen row."""
        return bool(self._anchor and self._anchor[0] is self.listing and self._anchor[1] != self.cursor)

    @property
    def selection(self) -> range:
        """The selected rows, with the whole of each section that they hold a part of."""
        ends = [self.cursor, self._anchor[1]] if self._anchor and self.several else [self.cursor]
        if max(ends) < 0:
            return range(0)
        spans = [self.outline.span(index) for index in range(max(min(ends), 0), max(ends) + 1)]
        return range(min(span.start for span in spans), max(span.stop for span in spans))

    @property
    def motions(self) -> dict[int, Action]:
        """The selected steps that move an arm, by their rows."""
        steps = ((index, self.rows[index].step) for index in self.selection)
        return {index: step for index, step in steps if isinstance(step, Timed) and not isinstance(step, Wait)}

    def choose(self, index: int, stretch: bool = False) -> None:
        """With `stretch`, the selection runs to there from where it began."""
        anchor = self._anchor[1] if self._anchor and self.several else self.cursor
        self.cursor = min(max(index, -1), len(self.rows) - 1)
        self._anchor = (self.listing, anchor) if stretch and anchor != self.cursor else None

    def select(self, rows: range) -> None:
        self.choose(rows.start)
        self.choose(rows.stop - 1, stretch=True)

    def rename(self, name: str) -> None:
        if name.strip() and name.strip() != self.listing.name:
            self._commit(self.listing._replace(name=name.strip()), self.cursor)

    def add(self, steps: Sequence[Step]) -> None:
        self._insert(self.cursor + 1, [*map(Row, steps)])

    def add_section(self, opener: Opener) -> None:
        """Round the selection if there is one. Or else empty: a routine or a track after all that the cursor is in."""
        at, held = self.cursor + 1, range(0)
        if self.several:
            at, held = self.selection.start, self.selection
        elif isinstance(opener, Routine | Track) and self.cursor >= 0:
            at = self.outline.span([self.cursor, *self.outline.around(self.cursor)][-1]).stop
        self._wrap(opener, range(at, at + len(held)))

    def loop(self, count: int | None = 2) -> None:
        """Repeats the selection; or the chosen step and those after it, as far as the end of its section."""
        if self.several:
            self.add_section(LoopStart(count))
        elif self.rows:
            first, levels = self.outline.span(max(0, self.cursor)).start, self.outline.depths
            end = next((index for index in range(first, len(levels)) if levels[index] < levels[first]), len(levels))
            self._wrap(LoopStart(count), range(first, end))

    def change(self, step: Step, what: object = None) -> None:
        """Puts a step in place of the chosen one. A run of changes to the same `what` is undone at once."""
        if step == (before := self.step):
            return
        rows = list(self.rows)
        rows[self.cursor] = rows[self.cursor]._replace(step=step)
        if isinstance(before, Routine) and isinstance(step, Routine):  # its calls follow its name
            for index, row in enumerate(rows):
                if isinstance(row.step, Call) and fold(row.step.name) == fold(before.name):
                    rows[index] = row._replace(step=Call(step.name))
        self._set_rows(rows, self.cursor, what and (self.cursor, what))

    def retime(self, seconds: float | None) -> None:
        """The chosen step, or every motion among several."""
        if self.several:
            rows, selection = list(self.rows), self.selection
            for index, step in self.motions.items():
                rows[index] = rows[index]._replace(step=replace(step, seconds=seconds))
            self._set_rows(rows, self.cursor, (selection, "seconds"))
            self.select(selection)
        elif isinstance(self.step, Timed):
            self.change(replace(self.step, seconds=seconds), "seconds")

    def delete(self) -> None:
        """The selection. Either end of a section, alone, takes only the other end and any `else` with it."""
        if self.several or isinstance(self.step, Else):
            self._remove(self.selection if self.several else [self.cursor])
        elif self.step:
            self._remove(self.outline.frames.get(self.cursor, [self.cursor]))

    def copied(self) -> str:
        """The selection, as the lines of a macro's file."""
        return rows_as_text(self.rows[self.selection.start : self.selection.stop])

    def cut(self) -> None:
        if self.selection:
            self._remove(self.selection, keep_comments=False)

    def paste(self, text: str) -> None:
        """Lines of a macro's file, or a whole one. Raises InputError."""
        self._insert(self.selection.stop if self.several else self.cursor + 1, rows_from_text(text), select=True)

    def duplicate(self) -> None:
        chosen = self.selection
        rows = self.rows[chosen.start : chosen.stop]
        self._insert(chosen.stop, [row._replace(step=replace(row.step)) for row in rows], select=True)

    def can_shift(self, by: int) -> bool:
        """A section's end does not pass another's, or its own start."""
        if self.several:
            return 0 <= self.selection.start + by <= len(self.rows) - len(self.selection)
        pair = self.cursor, self.cursor + by
        return min(pair) >= 0 and max(pair) < len(self.rows) and not all(i in self.outline.frames for i in pair)

    def shift(self, by: int, edit: object = None) -> None:
        """Moves the selection, or the chosen row, past the row above (-1) or below (1). Raises InputError."""
        if not self.can_shift(by):
            return
        moved, rows = self._moved, list(self.rows)
        passed = rows.pop(moved.start - 1 if by < 0 else moved.stop)
        rows.insert(moved.stop - 1 if by < 0 else moved.start, passed)
        self._set_rows(rows, self.cursor + by, edit)
        self.select(range(moved.start + by, moved.stop + by))

    def shift_to(self, index: int, edit: object = None) -> None:
        """Shifts it until it covers a row, or can go no further."""
        with suppress(InputError):
            while index not in (moved := self._moved) and self.can_shift(by := -1 if index < moved.start else 1):
                self.shift(by, edit)

    def parsed(self, text: str, origin: str) -> Listing:
        text = files.plain_text(text)
        return listing_of(parse_macro(text, origin), text)

    def written(self) -> str:
        return as_text(self.listing)

    def first_cursor(self, content: Listing) -> int:
        return len(content.rows) - 1

    def new_file(self, content: bytes) -> Path:
        return files.write_new(folder(), self.name, ".toml", content)

    @property
    def _moved(self) -> range:
        return self.selection if self.several else range(self.cursor, self.cursor + 1)

    def _insert(self, at: int, rows: Sequence[Row], select: bool = False) -> None:
        if rows:
            if isinstance(track := rows[0].step, Track) and track.arm in (busy := self._arms_before(at)):
                rows = [rows[0]._replace(step=Track(min(set(range(1, len(busy) + 2)) - busy))), *rows[1:]]
            self._set_rows((*self.rows[:at], *rows, *self.rows[at:]), at + len(rows) - 1)
            if select:
                self.select(range(at, at + len(rows)))

    def _arms_before(self, at: int) -> set[int]:
        """Those whose tracks a track at that row would follow, and run beside."""
        arms = set()
        while at and isinstance(self.rows[at - 1].step, Closer):
            at = self.outline.span(at - 1).start
            if not isinstance(track := self.rows[at].step, Track):
                break
            arms.add(track.arm)
        return arms

    def _wrap(self, opener: Opener, held: range) -> None:
        rows, closer = self.rows, Row(LoopEnd() if isinstance(opener, LoopStart) else End())
        self._set_rows(
            (*rows[: held.start], Row(opener), *rows[held.start : held.stop], closer, *rows[held.stop :]), held.start
        )

    def _remove(self, gone: Sequence[int], keep_comments: bool = True) -> None:
        """Comments stay, above the next step."""
        rows, orphans = [], list[str]()
        for index, row in enumerate(self.rows):
            if index not in gone:
                rows.append(row._replace(above=(*orphans, *row.above)))
                orphans = []
            elif keep_comments:
                orphans += [*row.above, *filter(None, [row.beside])]
        listing = self.listing._replace(rows=tuple(rows), foot=(*orphans, *self.listing.foot))
        cursor = min(gone)
        was_last = cursor == len(rows) or isinstance(rows[cursor].step, Closer | Else)  # new steps stay in its section
        self._commit(listing, cursor - was_last)

    def _set_rows(self, rows: Iterable[Row], cursor: int, edit: object = None) -> None:
        self._commit(self.listing._replace(rows=tuple(rows)), cursor, edit)

    def _commit(self, listing: Listing, cursor: int, edit: object = None) -> None:
        try:
            listing.macro  # noqa: B018
        except ValueError as error:
            raise InputError(str(error)) from None
        self.commit(listing, cursor, edit)
        self._anchor = None
