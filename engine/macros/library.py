"""Finding macros: the shipped gestures, and the user's own files."""

import re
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
    return files.toml_files(folder())


@cache
def shipped() -> dict[str, list[Path]]:
    """Each gesture's files by its id: the main one, then those of other models, and last the one for any arm."""
    found: dict[str, list[Path]] = {id: [] for id in GESTURES}
    listed = files.listing(paths.ASSETS / "gestures", "*.toml")
    for path in sorted(listed, key=lambda path: (len(path.parts), path.parent.name == "other-arms", path)):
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


def portable_name(path: Path) -> str:
    """A macro's path from the player's folder if it is in there, so that it survives moving that folder."""
    path, home = path.absolute(), paths.home().absolute()
    return path.relative_to(home).as_posix() if path.is_relative_to(home) else str(path)


def slot_name(name: str) -> str:
    """What a key's slot should hold for a macro: a gesture's id, or a path from the player's folder, if it can be.

    The first release stored full paths, which may be those of another computer or another copy of the game.
    """
    place = name.replace("\\", "/")
    if (gesture := re.fullmatch(r".*/assets/gestures/(?:.*/)?(.*)\.toml", place)) and gesture[1] in shipped():
        return gesture[1]
    for found in re.finditer(r"/(?=macros/)", place):
        home, inside = Path(place[: found.start()]), place[found.end() :]
        moved = not files.exists(Path(place)) or files.exists(home / "settings.toml") or files.same(home, paths.home())
        if moved and files.exists(paths.home() / inside):
            return inside
    return name


def find_macro(name: str, arm: ArmFile) -> Path:
    """The file of a shipped id, in its version for `arm`; or a path; or a name or a path in the player's folder."""
    if (id := fold(name)) in shipped():
        return gesture_for(id, arm) or shipped()[id][0]
    path = Path(name)
    saved = (macro for macro in user_macros() if fold(files.stem(macro)) == fold(files.safe_name(name)))
    for found in (path, paths.home() / path, *sorted(saved, key=lambda macro: len(macro.parts))):
        if files.exists(found):
            return found
    if path.suffix:
        return path
    raise InputError(unknown("macro", name, shipped()) + ", or the path of a macro file")
