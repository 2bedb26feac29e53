"""Exporting levels as one file, with their arms and proofs, and installing such a file."""

import os
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec

from .. import files, paths
from ..arms.arm_file import arm_path, is_shipped
from ..errors import InputError
from ..play.catalogue import Entry, LevelSet, pack_in, user_folder
from ..play.games import arms_for
from ..play.level_file import LevelFile
from ..play.pack_file import ARMS_FOLDER, PACK_FILE, PackFile, is_inside, is_pack_file, read_pack
from ..tables import parse_table, tidied
from ..toml_text import as_file, patched
from ..words import fold
from .archives import COMPANIONS, MOST_BYTES, unzipped, zipped

SUFFIX = ".elbowpack"


def alone(entry: Entry) -> LevelSet:
    """One level, as a pack of its own."""
    return LevelSet(entry.id, entry.name, "", (Entry(entry.path),))


def export(level_set: LevelSet, pack: PackFile | None = None) -> Path:
    """To a new file among the player's exports. Raises InputError."""
    folder, content = paths.home() / "exports", packed(level_set, pack)
    with files.writing(folder):
        return files.write_new(folder, level_set.name, SUFFIX, content)


def packed(level_set: LevelSet, pack: PackFile | None = None) -> bytes:
    """`pack` stands in for its folder's pack file. Raises InputError if a level is broken."""
    arms = {path for entry in level_set.levels if not entry.error for path in _arm_files(entry).values()}
    levels = [entry for entry in level_set.levels if entry.path.resolve() not in arms]
    if not levels:
        raise InputError(f"{level_set.name}: there are no levels to export")
    members, ids = {PACK_FILE: b""}, []
    for entry in levels:
        place = _free_place(members, "", entry.id)
        members[place] = _with_arms_packed(entry, members)
        ids.append(id := place.removesuffix(".toml"))
        members |= {id + ending: content for ending, content in companions(entry.path).items()}
    stated = pack or (read_pack(level_set.folder) if level_set.folder else PackFile(format=1))
    pack = msgspec.structs.replace(stated, name=level_set.name[:200], levels=ids)
    return zipped(members | {PACK_FILE: _as_bytes(pack)})


def waiting() -> list[Path]:
    """The pack files that lie where a player would have saved one, newest first."""
    folders = Path.home() / "Downloads", Path.home() / "Desktop", paths.home(), user_folder()
    found: set[Path] = set()
    for folder in folders:
        with suppress(OSError):
            found |= {path for path in folder.iterdir() if path.suffix.lower() == SUFFIX and path.name[0] != "."}
    return files.newest_first(found)


def install(path: Path) -> LevelSet:
    """Into a folder that is new, and only once all of it is known to be sound. Raises InputError."""
    members, top = unzipped(path), user_folder()
    with files.writing(top):
        top.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".installing-", dir=top) as hidden:
            folder = Path(hidden, "pack")
            members.setdefault(PACK_FILE, _as_bytes(PackFile(format=1)))  # which keeps its levels inside it
            for place, content in members.items():
                files.write_atomically(folder / place, content)
            try:
                name = _checked(folder).name or path.stem
            except InputError as error:
                raise InputError(f"{path}: {str(error).replace(f'{folder}{os.sep}', '')}") from None
            return pack_in(_moved_in(folder, files.safe_name(name), members))


def _checked(folder: Path) -> PackFile:
    if not is_pack_file(folder / PACK_FILE):
        raise InputError(f"{PACK_FILE} is a level, and must be the pack's own file")
    if not (levels := pack_in(folder).levels):
        raise InputError("it holds no levels")
    if error := next((entry.error for entry in levels if entry.error), None):
        raise InputError(error)
    return read_pack(folder)


def _moved_in(folder: Path, name: str, members: dict[str, bytes]) -> Path:
    """Under the first name that is free in any letter case. A pack that is there already is not added twice."""
    there = {fold(path.name): path for path in user_folder().iterdir()} | {ARMS_FOLDER: user_folder() / ARMS_FOLDER}
    for candidate in (name if number == 1 else f"{name} {number}" for number in count(1)):
        if fold(candidate) not in there:
            return folder.rename(user_folder() / candidate)
        if all(_holds(there[fold(candidate)] / place, content) for place, content in members.items()):
            return there[fold(candidate)]
    raise AssertionError


def _holds(path: Path, content: bytes) -> bool:
    try:
        return files.read_bytes(path, len(content)) == content
    except InputError:
        return False


def _as_bytes(pack: PackFile) -> bytes:
    return as_file(msgspec.to_builtins(pack)).encode(errors="replace")


def _arm_files(entry: Entry) -> dict[str, Path]:
    """By `model`: of its arms that are not shipped, and of those that a game offers."""
    file = entry.source.file
    own = (model for model in (*(arm.model for arm in file.arm), *arms_for(entry)) if not is_shipped(model))
    return {model: arm_path(model, entry.path.parent).resolve() for model in own}


def _free_place(members: dict[str, bytes], folder: str, text: str, content: bytes | None = None) -> str:
    """A place for a TOML file that no other has in any letter case, unless that one has the same `content`."""
    name, taken = files.safe_name(text), {fold(place): place for place in members}
    places = (f"{folder}{name}{f' {number}' * (number > 1)}.toml" for number in count(1))
    return next(place for place in places if fold(place) not in taken or members.get(place, b"") == content)


def _with_arms_packed(entry: Entry, members: dict[str, bytes]) -> bytes:
    """A level's own bytes, but for the paths of its arms, whose files are added to `members`."""
    places, text = {}, files.read_verbatim(entry.path)
    for model, path in _arm_files(entry).items():
        content = files.read_bytes(path, files.TOML_LIMIT)
        places[model] = _free_place(members, f"{ARMS_FOLDER}/", files.stem(path), content)
        members[places[model]] = content
    old = tidied(parse_table(text, str(entry.path)), LevelFile)
    new = old | {"arm": [arm | {"model": places.get(arm["model"], arm["model"])} for arm in old["arm"]]}
    if offered := old.get("game", {}).get("arms"):
        new["game"] = old["game"] | {"arms": [places.get(model, model) for model in offered]}
    return patched(text, old, new).encode()


def companions(level: Path) -> dict[str, bytes]:
    """A level's proofs and routes, by what follows its id in their names. A link that leads away is left out."""
    beside, start = sorted(level.parent.iterdir()), f"{level.stem}."
    named = [path for path in beside if path.name.startswith(start) and path != level]
    others = tuple(f"{path.stem}." for path in named if path.suffix == ".toml")  # such as one.two.toml beside one.toml
    own = (path for path in named if path.suffix in COMPANIONS and not path.name.startswith(others))
    return {p.name.removeprefix(level.stem): files.read_bytes(p, MOST_BYTES) for p in own if is_inside(p, level.parent)}
