"""Writing TOML: values on one line, and edits to a file that keep its comments and layout."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, NamedTuple

from .files import plain_text
from .tables import spelling
from .toml_spans import Form, Node, Span, outline

_Table = dict[str, Any]
_Edit = tuple[int, int, str]  # a span of the text, and what takes its place


def as_value(value: Any) -> str:
    """On one line, spaced as the shipped files are."""
    if isinstance(value, dict):
        fields = ", ".join(f"{_as_key(key)} = {as_value(item)}" for key, item in value.items())
        return f"{{ {fields} }}" if fields else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_value, value))}]"
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def as_lines(name: str, items: Iterable[Any]) -> list[str]:
    """A list, with a line for each item."""
    return [f"{name} = [", *(f"  {as_value(item)}," for item in items), "]"]


def as_file(table: _Table) -> str:
    """A line for each field, and a `[[header]]` for each table of a list."""
    return patched("", {}, table).lstrip()


def edited(content: bytes, changes: Mapping[str, Any], inline: bool = False) -> bytes:
    """A valid file with these fields set, or removed where the value is None. All else stays as it was written.

    A dict changes fields of the table of that name. A table that is new gets a header, unless it is to be `inline`.
    """

    def changed(table: dict[str, Any], fields: Mapping[str, Any]) -> dict[str, Any]:
        table = dict(table)
        for name, value in fields.items():
            key = next((key for key in table if spelling(key) == spelling(name)), name)
            table[key] = changed(table.get(key, {}), value) if isinstance(value, dict) else value
        return {key: value for key, value in table.items() if value is not None}

    old = tomllib.loads(plain_text(content.decode()))
    return patched(content.decode(), old, changed(old, changes), inline).encode(errors="replace")


def patched(text: str, old: dict[str, Any], new: dict[str, Any], inline: bool = True) -> str:
    """`text`, which says `old`, rewritten only where `new` differs from that.

    Where a list changes length, the tables that both share, as the same objects, keep their lines and comments.
    """
    newline = re.search(r"\r\n?|\n", text + "\n")
    assert newline
    unended = bool(text.removeprefix("\ufeff")) and text[-1] not in "\r\n"
    patch = _Patch(text + newline[0] * unended, newline[0], inline)
    root = outline(patch.text)
    result = patch.applied(patch.lines(root, old, new, root, ""), (0, len(patch.text)))
    return result.removesuffix(newline[0]) if unended else result


class _Patch:
    """Each method gives the edits that make a node, which says `old`, say `new`."""

    def __init__(self, text: str, newline: str, inline: bool) -> None:
        self.text, self.newline, self.inline = text, newline, inline

    def applied(self, edits: Iterable[_Edit], span: Span) -> str:
        pieces, at = list[str](), span[0]
        for start, end, words in sorted(edits, key=lambda edit: edit[:2]):
            pieces += self.text[at:start], words
            at = max(at, end)
        return "".join((*pieces, self.text[at : span[1]]))

    def lines(self, node: Node, old: _Table, new: _Table, section: Node, dotted: str) -> Iterator[_Edit]:
        """For a table whose pairs have lines of their own, in `section`, with keys that begin with `dotted`."""
        for key in old.keys() - new.keys():
            yield from self._removed(node.fields[spelling(key)])
        sections = []
        for key, value in new.items():
            child = node.fields.get(spelling(key)) if key in old else None
            if child and (old[key] is value or old[key] == value):
                continue
            if child and child.form is Form.SECTION and isinstance(value, dict):
                yield from self.lines(child, old[key], value, child, "")
            elif child and child.form is Form.IMPLIED and isinstance(value, dict) and value:
                yield from self.lines(child, old[key], value, section, f"{dotted}{child.key}.")
            elif child and child.form is Form.SECTIONS and _is_tables(value):
                yield from self._sections(child, old[key], value)
            elif child and child.form in (Form.SCALAR, Form.ARRAY, Form.INLINE):
                yield from self._value(child, old[key], value)
            else:
                yield from self._removed(child) if child else ()
                top = not (node.key or dotted)
                if top and _is_tables(value):
                    sections += [self._section(f"[[{_as_key(key)}]]", table) for table in value]
                elif top and isinstance(value, dict) and not self.inline:
                    sections.append(self._section(f"[{_as_key(key)}]", value))
                else:
                    yield self._inserted(section.span[1], f"{dotted}{_as_key(key)} = {as_value(value)}\n")
        if sections:  # after all else that is added at the end
            yield len(self.text), len(self.text) + 1, "".join(sections).replace("\n", self.newline)

    def _inserted(self, at: int, words: str) -> _Edit:
        return at, at, words.replace("\n", self.newline)

    def _section(self, header: str, table: dict[str, Any]) -> str:
        return f"\n{header}\n" + "".join(f"{_as_key(key)} = {as_value(value)}\n" for key, value in table.items())

    def _removed(self, node: Node) -> Iterator[_Edit]:
        """A section takes the empty line above it too. A comment up there may be about others, so it stays."""
        for start, end in node.spans():
            spaced = self.text.endswith(2 * self.newline, 0, start) and self.text[start:end].lstrip()[:1] == "["
            yield start - len(self.newline) * spaced, end, ""

    def _sections(self, node: Node, old: list[Any], new: list[Any]) -> Iterator[_Edit]:
        first = self.text[slice(*node.items[0].span)]
        header, at = first[: first.index("]]") + 2].strip(), node.items[0].span[0]
        for before, after in _aligned(old, new):
            if before is None:
                words = self._section(header, after)
                yield self._inserted(at, words if at > node.items[0].span[0] else words[1:] + "\n")
                continue
            item = node.items[before]
            at = max(end for _, end in item.spans())
            if after is None:
                yield from self._removed(item)
            elif after is not old[before]:
                yield from self.lines(item, old[before], after, item, "")

    def _value(self, node: Node, old: Any, new: Any) -> Iterator[_Edit]:
        if old is new or old == new:
            return
        if node.form is Form.ARRAY and isinstance(new, list | tuple) and len(old) == len(new):
            for item, before, after in zip(node.items, old, new, strict=True):
                yield from self._value(item, before, after)
        elif node.form is Form.ARRAY and isinstance(new, list | tuple) and old and new:
            members = [(None if i is None else node.items[i], i, after) for i, after in _aligned(old, new)]
            yield from self._members(node, old, members)
        elif node.form is Form.INLINE and isinstance(new, dict) and old and new and _is_undotted(node):
            kept = [(node.fields[spelling(key)], key, new.get(key)) for key in old]
            yield from self._members(node, old, [*kept, *((None, key, new[key]) for key in new if key not in old)])
        else:
            yield *node.span, as_value(new)

    def _members(self, node: Node, old: Any, members: list[tuple[Node | None, Any, Any]]) -> Iterator[_Edit]:
        """Of a list or an inline table. Each has its node unless it is new, its key, and its value unless it goes."""
        text, spans = self.text, [item.whole or item.span for item in node.items]
        ends = [*(start for start, _ in spans[1:]), node.span[1] - 1]
        tails = {start: _Tail.of(text[end:limit]) for (start, end), limit in zip(spans, ends, strict=True)}
        lead = text[spans[-2][1] if spans[1:] else node.span[0] : spans[-1][0]]
        gap = re.sub(r"(?s).*[\r\n]", self.newline, lead) if re.search(r"[\r\n][ \t]*\Z", lead) else " "
        last = tails[spans[-1][0]]
        tails[spans[-1][0]] = last._replace(space=gap)
        rows: list[tuple[str, _Tail]] = []
        for item, key, value in members:
            if item is None:
                rows.append((f"{_as_key(key)} = {as_value(value)}" if key else as_value(value), _Tail(True, "", gap)))
                continue
            span = item.whole or item.span
            tail = tails[span[0]]
            if value is not None:
                rows.append((self.applied(self._value(item, old[key], value), span), tail))
            elif below := re.sub(r"\A[^\r\n]*", "", tail.comments).strip():  # comments on lines of their own stay
                rows.append(("", tail._replace(comments=below)))
        final, pieces = max(index for index, (words, _) in enumerate(rows) if words), list[str]()
        for index, (words, tail) in enumerate(rows):
            space = last.space if index == len(rows) - 1 else tail.space
            ended = not tail.comments or re.search(r"[\r\n]", space)
            pieces += words, "," * (last.comma if index == final else bool(words)), tail.comments
            pieces.append(space if ended else self.newline + space)
        yield spans[0][0], node.span[1] - 1, "".join(pieces)


class _Tail(NamedTuple):
    """What follows a member of a list."""

    comma: bool
    comments: str
    space: str

    @classmethod
    def of(cls, text: str) -> "_Tail":
        comma = re.match(r"((?:\s|#[^\r\n]*+)*+),", text)
        rest = comma[1].strip(" \t") + text[comma.end() :] if comma else text
        return cls(bool(comma), rest.rstrip(), rest[len(rest.rstrip()) :])


def _aligned(old: Sequence[Any], new: Sequence[Any]) -> Iterator[tuple[int | None, Any]]:
    """In order: the index of each old item with what it becomes, or None; and None with each item that is new."""
    if len(old) == len(new):
        yield from enumerate(new)
        return
    before, after = ([id(item) if isinstance(item, dict) else repr(item) for item in items] for items in (old, new))
    for _, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        yield from zip_longest(range(start, end), new[new_start:new_end])


def _is_tables(value: Any) -> bool:
    return isinstance(value, list | tuple) and bool(value) and all(isinstance(item, dict) for item in value)


def _is_undotted(node: Node) -> bool:
    return all(child.form is not Form.IMPLIED for child in node.fields.values())


def _as_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else as_value(key)
