"""Writing what a command has measured into a level's file, and into the files beside it."""

from collections.abc import Mapping
from typing import Any

from .. import files
from ..errors import Refusal
from ..files import writing
from ..play.catalogue import Entry
from ..toml_text import edited


def write_beside(entry: Entry, fields: Mapping[str, Any], contents: Mapping[str, bytes | None]) -> None:
    """`contents` are by their files' suffixes; None removes one. Raises Refusal if the level has been edited."""
    before = files.read_bytes(entry.path, files.TOML_LIMIT)
    _refuse_if_edited(entry, before)
    after = edited(before, fields, inline=True)
    _refuse_if_edited(entry, before)  # the edit of a large file takes a while
    with writing(entry.path):
        for suffix, content in contents.items():
            if content is None:
                entry.beside(suffix).unlink(missing_ok=True)
            else:
                files.write_atomically(entry.beside(suffix), content)
        files.write_atomically(entry.path, after)


def _refuse_if_edited(entry: Entry, content: bytes) -> None:
    now = entry.afresh()
    if now.error or now.source != entry.source or files.read_bytes(entry.path, files.TOML_LIMIT) != content:
        raise Refusal(f"{entry.path}: it or its arm was edited while it was being proved, so nothing is written")
