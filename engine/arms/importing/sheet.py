"""A DH table as a spreadsheet saves it: its heading row found, its columns named, and its cells in SI."""

import csv
import io
import re
from itertools import zip_longest
from math import tau
from pathlib import Path

from ... import files
from ...errors import InputError
from .cells import ANGLES, LENGTHS, UNIT, Cell, plain, read_cell, units_in

# What each column may be called, once units, indices and punctuation are taken away.
_NAMES = {
    "a": "a|r|(link)?lengtha?",
    "alpha": "(link)?(twist)?(alpha|alfa|α)|(link)?twist",
    "d": "d|linkoffsetd?|offsetd|doffset",
    "theta": "(joint)?(angle)?(theta|θ)(offset)?|q|(joint)?angle(offset)?",
    "offset": "(joint)?offset",
    "type": "(joint)?(type|kind)|sigma|σ",
    "min": "(q|θ|theta|joint|limit)?(min(imum)?|low(er)?)(limit|angle)?",
    "max": "(q|θ|theta|joint|limit)?(max(imum)?|high|upper)(limit|angle)?",
    "speed": "(max(imum)?|joint)?(speed|vel(ocity)?)(max|limit)?|vmax",
    "name": "(joint|link)?(name|label)|joint|link|axis|frame|kinematics|[ij#]|no",
    "convention": "convention|dh",
}
_PREVIOUS = re.compile(r"(?<![a-z])[ijkn](?: ?- ?|[ _])1|(?<=a)[ijkn]-1")  # the index i - 1
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,250 might be a thousand and more, or one and a quarter
_EMPTY = "", "-", "n/a", "none", "inf", "-inf", "+inf"
_LARGEST_IN_METRES = 10.0  # no arm has a longer link, and none in millimetres has all its links shorter
_LARGEST_IN_RADIANS = tau + 0.01


class Sheet:
    def __init__(self, path: Path) -> None:
        self.path, text = path, files.read_text(path)
        self.notes: list[str] = []
        lines, top = self._split(text)
        below = lines[top + 1][1] if top + 1 < len(lines) else []
        if units_in(plain(" ".join(below))) and not re.search(r"\d|pi|π", "".join(below)):  # a row of units
            headings = [f"{heading} ({unit})" for heading, unit in zip_longest(lines[top][1], below, fillvalue="")]
            lines[top : top + 2] = [(lines[top][0], headings)]
        self.headings = dict(self._columns(lines[top][1]))
        self.rows = [(number, row) for number, row in lines[top + 1 :] if self._is_data(row)]
        data = {number for number, _ in self.rows}
        self.remarks = plain(" ".join(" ".join(row) for number, row in lines if number not in data))
        self.indexed_before = any(_PREVIOUS.search(self.headings[name][1]) for name in ("a", "alpha"))
        self._refuse_mixed_marks()

    def text(self, row: int, name: str) -> str:
        """Empty if there is no such column."""
        return self._text(self.rows[row][1], name)

    def cell(self, row: int, name: str) -> Cell | None:
        try:
            return None if plain(self.text(row, name)) in _EMPTY else read_cell(self.text(row, name))
        except InputError as error:
            raise self.fault(row, f"{name}: {error}") from None

    def fault(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.path}: line {self.rows[row][0]}: {cause}")

    def measured(
        self, places: list[tuple[int, str]], angles: bool, what: str, usual: str = ""
    ) -> tuple[list[float | None], str]:
        """The cells at these rows and columns in SI, and their unit.

        A cell's unit is its own, or its heading's, or the others' or the `usual` one; failing all, their size tells.
        """
        sizes, cells = ANGLES if angles else LENGTHS, [self.cell(*place) for place in places]
        units = [self._unit(place, cell, sizes) for place, cell in zip(places, cells, strict=True)]
        bare = [abs(cell.value) for cell, unit in zip(cells, units, strict=True) if cell and cell.value and not unit]
        stated = {unit for unit in units if unit}
        if angles and bare and max(bare) > _LARGEST_IN_RADIANS and not usual:
            usual = "deg"
        elif len(stated) == 1:
            usual = stated.pop()
        elif bare and not usual:
            usual = "rad" if angles else "m" if max(bare) < _LARGEST_IN_METRES else "mm"
        if bare:
            self.notes.append(f"The table gives no unit for some {what}, which are taken to be in {usual}.")
        pairs = zip(cells, units, strict=True)
        return [cell and cell.value and cell.value * sizes[unit or usual] for cell, unit in pairs], usual

    def _unit(self, place: tuple[int, str], cell: Cell | None, sizes: dict[str, float]) -> str | None:
        if cell and cell.unit and cell.unit not in sizes:
            raise self.fault(
                place[0], f"{place[1]}: {self.text(*place)!r} is not {'an angle' if sizes is ANGLES else 'a length'}"
            )
        heading = units_in(self.headings[place[1]][1]) if place[1] in self.headings else []
        return (cell and cell.unit) or next((unit for unit in heading if unit in sizes), None)

    def _text(self, row: list[str], name: str) -> str:
        return "".join(row[self.headings[name][0] :][:1]).strip() if name in self.headings else ""

    def _is_data(self, row: list[str]) -> bool:
        """Not a blank line, a line of dashes, a comment, a total, or a remark on a line of its own."""
        filled = [plain(cell) for cell in row if cell.strip()]
        is_rule = not "".join(filled).strip("-")
        return len(filled) > 1 and not is_rule and not re.match(r"#(?!\d+$)|(total|sum)\b", filled[0])

    def _split(self, text: str) -> tuple[list[tuple[int, list[str]]], int]:
        """Each row with its line's number, by whichever separator shows the headings; and which row has those."""
        for separator in ",;\t":
            reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
            try:
                lines = [(reader.line_num, row) for row in reader]
            except csv.Error as error:
                raise InputError(f"{self.path}: line {reader.line_num}: is not valid CSV: {error}") from None
            for top, (_, row) in enumerate(lines):
                if {"a", "alpha", "d"} <= {name for name, _ in self._columns(row)}:
                    return self._checked(lines, top), top
        raise InputError(f"{self.path}: is not a DH table: no row has the headings a, alpha, d and theta")

    def _checked(self, lines: list[tuple[int, list[str]]], top: int) -> list[tuple[int, list[str]]]:
        number, headings = lines[top]
        names = [name for name, _ in self._columns(headings) if name != "name"]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"{self.path}: line {number}: two columns are headed {twice[0]}")
        needed = 1 + max(index for name, (index, _) in self._columns(headings) if name in ("a", "alpha", "d"))
        for number, row in lines[top + 1 :]:
            if self._is_data(row) and ("".join(row[len(headings) :]).strip() or len(row) < needed):
                hint = "; part the cells with semicolons if decimals have commas" if len(row) > needed else ""
                raise InputError(
                    f"{self.path}: line {number}: has {len(row)} cells under {len(headings)} headings{hint}"
                )
        return lines

    @staticmethod
    def _columns(row: list[str]) -> list[tuple[str, tuple[int, str]]]:
        """The name of each known column, with its index and its heading."""
        found = []
        for index, heading in enumerate(map(plain, row)):
            bare = re.sub(r"[(\[].*?[)\]]|/s(ec)?\b", " ", UNIT.sub(" ", _PREVIOUS.sub(" ", heading)))
            bare = re.sub(r"[\W_]", "", bare) or heading
            for name, pattern in _NAMES.items():
                if re.fullmatch(f"({pattern})[ijkn]?", bare):
                    found.append((name, (index, heading)))
                    break
        return found

    def _refuse_mixed_marks(self) -> None:
        """In a table whose decimals have one mark, the other may part thousands."""
        places = [(row, name) for row in range(len(self.rows)) for name in self.headings if name != "name"]
        texts = {place: UNIT.sub("", plain(self.text(*place))).strip() for place in places}
        marks = {mark for mark in ".," for text in texts.values() if mark in text and not _GROUPED.fullmatch(text)}
        large = any(re.fullmatch(r"-?\d{2,}", text) for (_, name), text in texts.items() if name in ("a", "d"))
        for (row, name), text in texts.items():
            if _GROUPED.fullmatch(text) and text[-4] not in marks and (marks or (large and name in ("a", "d"))):
                advice = "write it with no mark between thousands"
                raise self.fault(row, f"{name}: {text!r} could be read in two ways; {advice}")
