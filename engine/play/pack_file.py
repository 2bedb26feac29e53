"""A pack is any folder of levels. Its optional file, pack.toml, gives it a name, an author and an order."""

import os
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Annotated, Literal

from msgspec import Meta

from .. import files
from ..arms.arm_file import Name, arm_path, is_shipped
from ..errors import InputError
from ..tables import Table, read_table, read_toml
from ..words import fold

PACK_FILE = "pack.toml"
ARMS_FOLDER = "arms"  # in any folder of levels, this holds arm files


class PackFile(Table, kw_only=True):
    format: Literal[1]
    name: Name | None = None  # None: the folder's
    author: Annotated[str, Meta(max_length=200)] = ""
    about: Annotated[str, Meta(max_length=1000)] = ""
    levels: Annotated[list[Name], Meta(max_length=1000)] = []  # ids, in order. Any others follow by name


def is_level_file(path: Path) -> bool:
    """Told by its content, sound or not."""
    with suppress(InputError):
        return "arm" in map(fold, read_table(path))
    return False


def is_pack_name(name: str) -> bool:
    return name.lower().removesuffix(".txt") == PACK_FILE


def is_pack_file(path: Path) -> bool:
    """A level that happens to be called pack.toml is not one."""
    return is_pack_name(path.name) and files.exists(path) and not is_level_file(path)


def pack_file_in(folder: Path) -> Path | None:
    with suppress(OSError, ValueError):
        return min(filter(is_pack_file, folder.glob("[Pp][Aa][Cc][Kk].*")), default=None)
    return None


def read_pack(folder: Path) -> PackFile:
    """Raises InputError."""
    return read_toml(path, PackFile) if (path := pack_file_in(folder)) else PackFile(format=1)


def is_inside(path: Path, folder: Path) -> bool:
    """With every link followed."""
    return "\0" not in str(path) and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def leads_outside(model: str, folder: Path, pack: Path) -> bool:
    """Whether the `model` of a level in `folder` names a file beyond `pack`, here or on another system."""
    if is_shipped(model):
        return False
    return bool(PureWindowsPath(model).anchor) or not is_inside(arm_path(model, folder), pack)


def refuse_if_outside_pack(model: str, folder: Path) -> None:
    """A folder with a pack file may be a stranger's, so its levels read nothing beyond it."""
    if leads_outside(model, folder, folder) and pack_file_in(folder):
        raise InputError(f"{model!r:.200} is outside the pack; put the arm file in its folder `{ARMS_FOLDER}`")
