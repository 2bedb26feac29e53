"""The folder that holds a level's records, or a game's scores."""

import zlib
from pathlib import Path

from .. import files
from ..play.catalogue import Entry, user_folder
from ..words import fold
from .dailies import dailies_folder


def place_of(entry: Entry) -> Path:
    """Named after a shipped level's id, or after where a level's file is; and after the arm, if it is another."""
    name = entry.id if entry.variant.arm is None else f"{entry.id} with {files.stem(Path(entry.variant.arm))}"
    if entry.set_id:
        return Path(files.safe_name(f"{entry.set_id}-{fold(name)}"))
    return Path(*(files.safe_name(fold(part)) for part in (*_place_of_folder(entry.path.parent), name)))


def _place_of_folder(parent: Path) -> tuple[str, ...]:
    """Where a folder of the player's levels is, in a form that survives moving their folder to another computer."""
    parent, own = parent.resolve(), user_folder().resolve()
    if parent.is_relative_to(own):
        return "yours", *parent.relative_to(own).parts
    if parent == dailies_folder().resolve():
        return ("daily",)
    return "elsewhere", f"{zlib.crc32(bytes(parent)):08x}"
