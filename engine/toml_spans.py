"""Where each key, value and table lies in the text of a valid TOML file, so that an edit can leave all else alone.

tomlkit is no use for that: it regroups tables that an author has interleaved, and is slow on a large level.
"""

import re
import tomllib
from bisect import bisect
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from .tables import spelling

Span = tuple[int, int]

_STRING = r"""(?:"(?:[^"\\\r\n]|\\.)*+"|'[^'\r\n]*+')"""
_PART = rf"(?:[\w-]++|{_STRING})"
_KEY = rf"[ \t]*+({_PART}(?:[ \t]*+\.[ \t]*+{_PART})*+)[ \t]*+"
_PARTS, _PAIR, _HEADER = re.compile(_PART), re.compile(_KEY + r"=[ \t]*+"), re.compile(rf"[ \t]*+\[(\[?){_KEY}\]\]?")
_ANY_STRING = rf""""{{3}}(?s:[^\\]|\\.)*?"{{3,5}}|'{{3}}(?s:.)*?'{{3,5}}|{_STRING}"""
_SCALAR = re.compile(rf"{_ANY_STRING}|[^\s,\]}}#]++(?: \d\d:[^\s,\]}}#]++)?")
_GAP = re.compile(r"(?:[\s,]|#[^\r\n]*+)*+")
_EMPTY_LINES = re.compile(r"\ufeff?(?:[ \t]*+(?:#[^\r\n]*+)?(?:\r\n?|\n|\Z))*")
_TEXT_OR_COMMENT = re.compile(rf"{_ANY_STRING}|(#[^\r\n]*+)")
_PLAIN_ITEM_LINE = re.compile(r"^[ \t]*\{(?:[^#\n{}]|\{[^#\n{}]*\})*\},[ \t]*$", re.MULTILINE)
_REST_OF_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n|\Z)")


class Form(Enum):
    """How a value is written."""

    SCALAR = auto()
    ARRAY = auto()  # [1, 2]
    INLINE = auto()  # { a = 1 }
    SECTION = auto()  # the lines under a header, or the top level
    SECTIONS = auto()  # each under its own [[header]]
    IMPLIED = auto()  # by a dotted key or header


@dataclass(slots=True)
class Node:
    form: Form
    span: Span = (0, 0)  # of a value; or of a section, from its header to the end of its last line
    whole: Span | None = None  # with its key; and at the start of a line, with all of that line
    key: str = ""  # as it is written
    fields: dict[str, "Node"] = field(default_factory=dict)  # by their `spelling`
    items: list["Node"] = field(default_factory=list)  # of a list; or each pair of an inline table

    def spans(self) -> list[Span]:
        """All the lines that it takes, which for a table need not be together."""
        if self.form not in (Form.SECTION, Form.SECTIONS, Form.IMPLIED):
            return [self.whole or self.span]
        own = [self.span] if self.form is Form.SECTION else []
        spans = [span for node in (*self.fields.values(), *self.items) for span in node.spans()]
        return own + [span for span in spans if not (own and self.span[0] <= span[0] < self.span[1])]


class Comment(NamedTuple):
    text: str  # from its #
    place: int  # -1 before the list, then the number of its items that have begun
    beside: bool  # it is within the last of those items, or ends that item's line


def comments(text: str, name: str) -> list[Comment]:
    """Every comment of a valid file, and where it stands among the items of its top-level list `name`."""
    if "#" not in text:
        return []
    text = _PLAIN_ITEM_LINE.sub("0,", text)  # a long list is mostly lines with no comment, and zeros are quick to read
    node = outline(text).fields[name]
    starts = [item.span[0] for item in node.items]
    first, last = node.span if node.form is Form.ARRAY else (starts[0], max(end for _, end in node.spans()))
    found = []
    for match in _TEXT_OR_COMMENT.finditer(text):
        if match[1]:
            at = match.start()
            place, ends_a_line = bisect(starts, at), text[text.rfind("\n", 0, at) + 1 : at].strip() != ""
            found.append(
                Comment(match[1].rstrip(), place if at > first else -1, place > 0 and ends_a_line and at < last)
            )
    return found


def outline(text: str) -> Node:
    """The top level."""
    at = _end(_EMPTY_LINES, text, 0)
    root = section = Node(Form.SECTION, (at, at))
    while at < len(text):
        if header := _HEADER.match(text, at):
            section = Node(Form.SECTION, (at, _end(_REST_OF_LINE, text, header.end())))
            _add_section(root, header[2], section, listed=bool(header[1]))
        else:
            node = _pair(text, at, section)
            node.whole = at, _end(_REST_OF_LINE, text, node.span[1])
            section.span = section.span[0], node.whole[1]
        at = _end(_EMPTY_LINES, text, section.span[1])
    return root


def _end(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    assert found, "the text is not TOML"
    return found.end()


def _name(part: str) -> str:
    return spelling(tomllib.loads(f"key = {part}")["key"] if part[0] in "\"'" else part)


def _parent(table: Node, key: str) -> tuple[Node, str]:
    """The table that holds the last part of a dotted key, and that part."""
    *path, last = _PARTS.findall(key)
    for part in path:
        table = table.fields.setdefault(_name(part), Node(Form.IMPLIED, key=part))
        table = table.items[-1] if table.form is Form.SECTIONS else table
    return table, last


def _add_section(root: Node, key: str, section: Node, listed: bool) -> None:
    parent, section.key = _parent(root, key)
    name = _name(section.key)
    if listed:
        parent.fields.setdefault(name, Node(Form.SECTIONS, key=section.key)).items.append(section)
    else:
        section.fields = parent.fields[name].fields if name in parent.fields else {}
        parent.fields[name] = section


def _pair(text: str, at: int, table: Node) -> Node:
    pair = _PAIR.match(text, at)
    assert pair, "the text is not TOML"
    node = _value(text, pair.end())
    parent, node.key = _parent(table, pair[1])
    parent.fields[_name(node.key)], node.whole = node, (pair.start(1), node.span[1])
    return node


def _value(text: str, start: int) -> Node:
    if text[start] not in "[{":
        return Node(Form.SCALAR, (start, _end(_SCALAR, text, start)))
    node, at = Node(Form.ARRAY if text[start] == "[" else Form.INLINE), _end(_GAP, text, start + 1)
    while text[at] not in "]}":
        node.items.append(_value(text, at) if node.form is Form.ARRAY else _pair(text, at, node))
        at = _end(_GAP, text, node.items[-1].span[1])
    node.span = start, at + 1
    return node
