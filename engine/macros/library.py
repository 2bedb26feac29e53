"""Finding macros: the shipped gestures, and the user's own files."""

from functools import cache
from pathlib import Path

from .. import files, paths
from ..arms.arm_file import ArmFile, read_arm
from ..errors import InputError
from ..words import fold, unknown
from .macro_file import Macro, read_macro

GESTURES = ("wave", "bow", "nod", "shake", "spin", "flex", "block-wave", "toss", "stack")


def folder() -> Path:
    """Where the editor saves."""
    return paths.home() / "macros"


def user_macros() -> list[Path]:
    return sorted(files.listing(folder(), "*.toml"), key=lambda path: fold(str(path)))


@cache
def shipped() -> dict[str, list[Path]]:
    """Each gesture's files by its id: the main one, then those that stand in for it on other arms."""
    found: dict[str, list[Path]] = {id: [] for id in GESTURES}
    for path in sorted(files.listing(paths.ASSETS / "gestures", "*.toml"), key=lambda path: (len(path.parts), path)):
        found.setdefault(path.stem, []).append(path)
    return found


def is_for(macro: Macro, arm: ArmFile) -> bool:
    """Whether the macro's poses are for this arm. A copy of a model counts if it keeps its name or its links."""
    models = map(read_arm, macro.arms)
    links = arm.joint, arm.segment
    return not macro.arms or any(model.name == arm.name or (model.joint, model.segment) == links for model in models)


def gesture_for(id: str, arm: ArmFile) -> Path | None:
    return next((path for path in shipped().get(id, ()) if is_for(read_macro(path), arm)), None)


def gestures_for(arm: ArmFile) -> dict[str, Path]:
    return {id: path for id in shipped() if (path := gesture_for(id, arm))}


def find_macro(name: str, arm: ArmFile) -> Path:
    """The file of a shipped id, in its version for `arm`; or a path; or the name of a file that the editor saved."""
    if (id := fold(name)) in shipped():
        return gesture_for(id, arm) or shipped()[id][0]
    path, saved = Path(name), folder() / f"{files.safe_name(name)}.toml"
    if files.exists(path):
        return path
    if files.exists(saved):
        return saved
    if path.suffix:
        return path
    raise InputError(unknown("macro", name, shipped()) + ", or the path of a macro file")
