"""Which macro was last open in each level, so that the editor opens with it again."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from .. import files, paths
from ..errors import InputError
from ..macros.library import portable_name
from .storage import Storage


class LeftProgram(NamedTuple):
    name: str  # its path, from the player's folder if it is in there
    kept: bool  # the game made the file, to keep unsaved work, and may keep later work in it too

    @property
    def path(self) -> Path:
        return paths.home() / self.name


def left_program(level_name: str) -> LeftProgram | None:
    with suppress(InputError, msgspec.MsgspecError):
        left = msgspec.json.decode(files.read_text(_note(level_name)), type=LeftProgram)
        return left if files.exists(left.path) else None
    return None


def leave_program(storage: Storage, level_name: str, path: Path, kept: bool) -> None:
    if (left := LeftProgram(portable_name(path), kept)) != left_program(level_name):
        note, what = _note(level_name), f"which macro was open in {level_name}"
        storage.write(note, what, lambda: files.write_atomically(note, msgspec.json.encode(left)))


def _note(level_name: str) -> Path:
    return paths.home() / "drafts" / f"{files.safe_name(level_name)}.json"
