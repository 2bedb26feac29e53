"""A line of help for each field of a level. It is read from the manual's tables, so that it is written once."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from .. import paths
from ..words import fold, sentence
from .table_paths import Place

_FIRST_PAGE, _OTHER_FILES = "levels.md", {"arms.md", "looks.md", "controls.md", "macros.md"}
_TOP = "top level"


class _Line(NamedTuple):
    default: str
    meaning: str


def help_for(place: Place, value: object = None) -> str:
    """What the field at a place means; or what its value does, where the manual has a table of those."""
    name = next(step for step in reversed(place) if isinstance(step, str))
    if isinstance(value, str) and (line := _tables().get(f"`{name}`", {}).get(value)):
        return f"{sentence(value)}: {line.meaning}"
    return sentence(_line(place).meaning)


def default_for(place: Place) -> str:
    """What holds when the field is not given, in words."""
    return _line(place).default or "none"


@lru_cache(maxsize=256)
def _line(place: Place) -> _Line:
    """From the table under its own table's heading, or else from any. Failing that, its own table's line."""
    *tables, name = (step for step in place if isinstance(step, str))
    known = _tables()
    headings = [heading for table in reversed(tables) for heading in (table, table.removesuffix("s"))]
    found = (known.get(heading, {}).get(name) for heading in (*headings, _TOP, *known))
    if not (line := next((line for line in found if line and line.meaning), None)):
        return _Line("", _line(tuple(tables)).meaning if tables else "")
    other = re.fullmatch(r"as for an? (\w+)", line.meaning)
    return line._replace(meaning=_line((other[1], name)).meaning) if other and other[1] not in tables else line


@cache
def _tables() -> dict[str, dict[str, _Line]]:
    """The lines of each table of fields, by its heading; and of each table of a field's values, by `field`."""
    pages = sorted(paths.DOCS.glob("*.md"), key=lambda page: (page.name != _FIRST_PAGE, page.name))
    found: dict[str, dict[str, _Line]] = {}
    for page in (page for page in pages if page.name not in _OTHER_FILES):
        heading, header = "", list[str]()
        for line in page.read_text(encoding="utf-8").splitlines():
            cells = [cell.strip() for cell in line.strip("|").split("|")] if line.startswith("|") else []
            heading = fold(line.strip("# ").replace("`", "")) if line.startswith("#") else heading
            if not (cells and header):
                header = cells
            elif header[0] == "Field" or (header[0].startswith("`") and len(header) == 2):
                table = found.setdefault(heading if header[0] == "Field" else header[0], {})
                default = _plain(cells[1]) if "Default" in header else ""
                for name in re.findall(r"`([\w-]+)`", cells[0]):
                    table.setdefault(name, _Line(re.split("[,;]", default)[0], _plain(cells[-1])))
    return found


def _plain(markdown: str) -> str:
    return re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", markdown).replace("`", "")
