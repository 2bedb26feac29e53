"""Writing TOML: values on one line, and edits to a file that keep its comments and layout.

tomlkit is imported only when it is needed. Values are read by tomllib (see tables.py), which is ten times as quick.
"""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from .words import fold

_BETWEEN_ITEMS = re.compile(r"(?:[\s,]|#.*)*")
_PLAIN_ITEM_LINE = re.compile(r"^[ \t]*\{(?:[^#\n{}]|\{[^#\n{}]*\})*\},[ \t]*$", re.MULTILINE)


class Comment(NamedTuple):
    text: str  # from its #
    place: int  # -1 before the list, then the number of its items that have begun
    beside: bool  # it is within the last of those items, or ends that item's line


def as_value(value: Any) -> str:
    """On one line, spaced as the shipped files are."""
    if isinstance(value, dict):
        keys = (key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else as_value(key) for key in value)
        fields = (f"{key} = {as_value(item)}" for key, item in zip(keys, value.values(), strict=True))
        return f"{{ {', '.join(fields)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_value, value))}]"
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def edited(content: bytes, changes: Mapping[str, Any], inline: bool = False) -> bytes:
    """A valid file with these fields set, or removed where the value is None. All else stays as it was written.

    A dict changes fields of the table of that name. A table that is new gets a header, unless it is to be `inline`.
    """
    import tomlkit

    def change(table: Any, fields: Mapping[str, Any]) -> None:
        for name, value in fields.items():
            key = next((key for key in table if fold(key) == fold(name)), name)
            if value is None:
                table.pop(key, None)
            elif isinstance(value, dict) and (key in table or not inline):
                change(table.setdefault(key, {}), value)
            else:
                table[key] = tomlkit.value(as_value(value))

    text = content.decode()
    mark, newline = "\ufeff" * text.startswith("\ufeff"), re.search(r"\r\n?|\n", text + "\n")
    document = tomlkit.parse(re.sub(r"\r\n?", "\n", text.removeprefix(mark)))
    change(document, changes)
    return (mark + document.as_string().replace("\n", newline[0] if newline else "\n")).encode(errors="replace")


def comments(text: str, name: str) -> list[Comment]:
    """Every comment of a valid file, and where it stands among the items of the top-level list `name`."""
    if "#" not in text:
        return []
    import tomlkit
    from tomlkit import items

    def walk(item: Any, listed: bool = False) -> Iterator[tuple[str, bool] | None]:
        """Each comment and whether it has a line of its own; and None as each item of a `listed` list begins."""
        if isinstance(item, items.Array):
            source, place = item.as_string(), 1
            members: list[Any] = [tomlkit.item(member) for member in item]
            for member in (*members, None):
                gap = _BETWEEN_ITEMS.match(source, place)
                assert gap
                yield from ((found[0], "\n" in gap[0][: found.start()]) for found in re.finditer("#.*", gap[0]))
                if member is not None:
                    yield from [None] * listed
                    yield from walk(member)
                    place = gap.end() + len(member.as_string())
        elif isinstance(item, items.AoT):
            for table in item.body:
                yield from [None] * listed
                yield from walk(table)
        if not isinstance(item, items.Whitespace | items.AoT) and item.trivia.comment:
            yield item.trivia.comment, isinstance(item, items.Comment) or listed
        for _, member in item.value.body if isinstance(item, items.AbstractTable) else ():
            yield from walk(member)

    found, place = [], -1
    # A long list is mostly lines with no comment. As zeros, they are parsed in a tenth of the time.
    for key, item in tomlkit.parse(_PLAIN_ITEM_LINE.sub("0,", text)).body:
        listed, after = key is not None and fold(key.key) == name, place >= 0
        place = max(place, 0) if listed else place
        for event in walk(item, listed):
            if event is None:
                place += 1
            else:
                found.append(Comment(event[0].rstrip(), place, place > 0 and not (event[1] or after)))
    return found
