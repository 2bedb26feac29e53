"""The arms on offer: the shipped ones, and those in the user's folder."""

from pathlib import Path
from typing import NamedTuple

from .. import files, paths
from ..errors import InputError
from ..tables import read_table
from ..words import fold
from .arm_file import ArmFile, is_shipped, read_arm, shipped_arms

FIRST_ARM = "learm"


class Listed(NamedTuple):
    model: str  # a shipped arm's id, or the path of an arm file
    file: ArmFile | None  # None if it is broken
    error: str = ""

    @property
    def name(self) -> str:
        return self.file.name if self.file else files.stem(Path(self.model))


def arms_folder() -> Path:
    """It is among the user's levels, so that they can name an arm as `arms/mine.toml`."""
    return paths.home() / "levels" / "arms"


def listed(model: str) -> Listed:
    try:
        return Listed(model, read_arm(model))
    except InputError as error:
        return Listed(model, None, str(error))


def arm_name(model: str) -> str:
    """A shipped arm's name as players know it. Any other `model` is left as it is."""
    return read_arm(model).name if is_shipped(model) else model


def shipped() -> list[Listed]:
    """The first arm that a player meets, the other rigid ones, and then the soft ones."""
    return sorted(
        map(listed, shipped_arms()), key=lambda arm: (bool(arm.file and arm.file.segment), arm.model != FIRST_ARM)
    )


def yours() -> list[Listed]:
    return [listed(str(path)) for path in files.toml_files(arms_folder())]


def is_arm_file(path: Path) -> bool:
    """Told by its content, sound or not."""
    try:
        return path.name.lower().endswith((".toml", ".toml.txt")) and "gripper" in map(fold, read_table(path))
    except InputError:
        return False


def keep(name: str, content: bytes, folder: Path | None = None) -> Path:
    """Adds an arm file to a folder, or to the user's, unless it is there already. It replaces none. Raises OSError."""
    folder = folder or arms_folder()
    for path in files.toml_files(folder):
        if path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content:
            return path
    return files.write_new(folder, name, ".toml", content)
