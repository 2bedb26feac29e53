"""Markdown, set as a sheet of placed words: headings, paragraphs, lists, tables and code. HTML stays plain text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from . import style
from .area import Area
from .canvas import Canvas

_HEADINGS = {"h1": 28, "h2": 22}
_SIZE = 16
_SPACE = 12  # between blocks
_INDENT = 24
_CELL_PADDING = 8


class TextStyle(NamedTuple):
    size: float = _SIZE
    colour: style.Colour = (214, 221, 238)
    bold: bool = False
    mono: bool = False


class Sheet:
    def __init__(self, canvas: Canvas, markdown: str, width: float, size: float = _SIZE) -> None:
        """`size` is that of its paragraphs."""
        self._canvas, self._size = canvas, size
        self._words: list[tuple[Area, str, TextStyle]] = []
        self._boxes: list[Area] = []
        document = SyntaxTreeNode(MarkdownIt("commonmark", {"html": False}).enable("table").parse(markdown))
        self.height = self._blocks(document, 0.0, 0.0, width)

    def draw(self, place: Area, visible: Area) -> None:
        for area in self._boxes:
            if visible.colliderect(area := area.move(place.topleft)):
                self._canvas.box(area, (255, 255, 255, 14), 6)
        for area, text, look in self._words:
            if visible.colliderect(area := area.move(place.topleft)):
                self._canvas.text(area, text, look.size, look.colour, bold=look.bold, mono=look.mono)

    def _blocks(self, parent: SyntaxTreeNode, x: float, y: float, width: float) -> float:
        """Sets the children of `parent` from height `y`, and returns the height that they end at."""
        for node in parent.children:
            if node.type == "heading":
                look = TextStyle(
                    _HEADINGS.get(node.tag, 18), style.TEXT if node.tag == "h1" else style.ACCENT, bold=True
                )
                y = self._flow(_spans(node, look), x, y + (_SPACE if y else 0), width) + _SPACE / 2
            elif node.type in ("bullet_list", "ordered_list"):
                for number, item in enumerate(node.children, 1):
                    mark = "•" if node.type == "bullet_list" else f"{number}."
                    self._flow(iter([(mark, TextStyle(self._size, colour=style.ACCENT, bold=True))]), x + 4, y, _INDENT)
                    y = self._blocks(item, x + _INDENT, y, width - _INDENT) - _SPACE * 0.7
                y += _SPACE * 0.7
            elif node.type in ("fence", "code_block"):
                y = self._code(node.content, x, y, width) + _SPACE
            elif node.type == "table":
                y = self._table([row for part in node.children for row in part.children], x, y, width) + _SPACE
            elif node.type == "blockquote":
                y = self._blocks(node, x + _INDENT, y, width - _INDENT)
            elif (end := self._flow(_spans(node, TextStyle(self._size)), x, y, width)) > y:
                y = end + _SPACE
        return y

    def _flow(self, spans: Iterator[tuple[str, TextStyle]], x: float, y: float, width: float) -> float:
        used = step = 0.0
        for text, look in spans:
            step, line = max(step, look.size * 1.5), ""
            whole = look.mono and self._width(text, look) <= width  # code is not broken unless it has to be
            for word in [text] if whole else re.findall(r"\S+\s*|\s+", text):
                if (used or line) and used + self._width(line + word.rstrip(), look) > width:
                    self._words.append((Area(x + used, y, width - used, step), line.rstrip(), look))
                    y, used, line = y + step, 0.0, ""
                line += word
            self._words.append((Area(x + used, y, max(width - used, 0), step), line.rstrip(), look))
            used += self._width(line, look) - 1 / self._canvas.scale
        return y + step

    def _code(self, code: str, x: float, y: float, width: float) -> float:
        look, end = TextStyle(13, style.TEXT, mono=True), y + _CELL_PADDING
        for line in code.splitlines():
            end = self._flow(iter([(line or " ", look)]), x + 12, end, width - 24)
        self._boxes.append(Area(x, y, width, end + _CELL_PADDING - y))
        return end + _CELL_PADDING

    def _table(self, rows: list[SyntaxTreeNode], x: float, y: float, width: float) -> float:
        looks = [TextStyle(15, style.TEXT, bold=True), *[TextStyle(15)] * (len(rows) - 1)]
        cells = [[list(_spans(cell, look)) for cell in row.children] for row, look in zip(rows, looks, strict=True)]
        natural = [
            max(sum(self._width(*span) for span in cell) for cell in column) + 2 * _CELL_PADDING + 2
            for column in zip(*cells, strict=True)
        ]
        widths = _share_out(width, natural)
        for index, row in enumerate(cells):
            left, end = x, y + 4
            for cell, room in zip(row, widths, strict=True):
                end = max(end, self._flow(iter(cell), left + _CELL_PADDING, y + 4, room - 2 * _CELL_PADDING))
                left += room
            if index % 2:
                self._boxes.append(Area(x, y, width, end + 4 - y))
            y = end + 4
        return y

    def _width(self, text: str, look: TextStyle) -> float:
        return self._canvas.width(text, look.size, look.bold, look.mono)


def _spans(node: SyntaxTreeNode, look: TextStyle) -> Iterator[tuple[str, TextStyle]]:
    for child in node.children:
        if child.type == "text":
            yield child.content, look
        elif child.type == "code_inline":
            yield child.content, look._replace(size=look.size - 1.5, colour=style.COOL, mono=True)
        elif child.type in ("softbreak", "hardbreak"):
            yield " ", look
        elif child.type in ("strong", "em"):
            yield from _spans(child, look._replace(colour=style.TEXT, bold=True))
        elif child.type != "image":
            yield from _spans(child, look)


def _share_out(total: float, wanted: list[float]) -> list[float]:
    """Narrow columns get what they want, and the wide ones share the rest."""
    given, left = list(wanted), total
    for place, column in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        given[column] = min(wanted[column], left / (len(wanted) - place))
        left -= given[column]
    return [width + left / len(given) for width in given]
