"""The levels on offer: the shipped sets, and those in the user's folder. A level is read when first asked about."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

from .. import files, paths
from ..arms.arm_file import read_arm
from ..errors import InputError
from ..tables import Table, read_toml
from ..words import fold, unknown
from .fingerprint import level_key
from .level_file import LevelSource, read_level
from .pack_file import ARMS_FOLDER, PackFile, is_level_file, is_pack_file, pack_file_in, read_pack
from .variants import Variant

USER_SET, ARCADE = "yours", "arcade"
_FIRST_GAMES = "rush-hour", "sky-high", "hoops", "tower-race", "belt-duel", "rush-relay"
EASY_RUN = ".easy.replay"  # beside a level: a run with no expert move, which earns gold
CHALLENGE = ".challenge"  # after a level's id, it names the level's side challenge


@dataclass(frozen=True)
class Entry:
    path: Path
    set_id: str | None = None  # None unless it is shipped
    held: LevelSource | None = field(default=None, compare=False)  # a replay's level, which has no file
    variant: Variant = Variant()  # noqa: RUF009 (it is immutable)
    is_challenge: bool = False  # it is the side challenge of the level in that file

    def varied(self, variant: Variant) -> "Entry":
        """The same level on that seed and with that arm, to be read afresh. Raises InputError for a bad arm."""
        if variant.arm is not None and not (plain := replace(self, variant=Variant())).error:
            arm = read_arm(variant.arm)
            variant = variant._replace(arm=None) if all(own == arm for own in plain.source.arms) else variant
        return replace(self, variant=variant)

    def afresh(self) -> "Entry":
        return replace(self)

    @property
    def id(self) -> str:
        return files.stem(self.path) + CHALLENGE * self.is_challenge

    @property
    def source(self) -> LevelSource:
        """Raises InputError if the file is broken."""
        if isinstance(self._content, str):
            raise InputError(self._content)
        return self._content

    @property
    def error(self) -> str | None:
        return self._content if isinstance(self._content, str) else None

    @property
    def name(self) -> str:
        return self.id if self.error else self.source.file.name

    @cached_property
    def key(self) -> str:
        """See `level_key`. Empty if the file is broken."""
        return "" if self.error else level_key(self.source)

    @property
    def proof(self) -> Path | None:
        proof = self.beside(".replay")
        return proof if files.exists(proof) and self.variant.arm is None else None

    @cached_property
    def challenge(self) -> "Entry | None":
        """Its side challenge, which is played, recorded and ranked as a level of its own."""
        if self.error or not self.source.file.challenge:
            return None
        return replace(self, is_challenge=True)

    @cached_property
    def unchallenged(self) -> "Entry":
        """The level whose side challenge this is."""
        return replace(self, is_challenge=False)

    def program(self, measure: str = "time") -> Path | None:
        """The best known program by a measure: that for the time, unless another is better."""
        found = (self.beside(f".{name}.macro") for name in (measure, "time") if self.variant.arm is None)
        return next(filter(files.exists, found), None)

    def beside(self, suffix: str) -> Path:
        """Where its proof or its route is kept."""
        return self.path.with_suffix(CHALLENGE * self.is_challenge + suffix)

    @cached_property
    def _content(self) -> LevelSource | str:
        try:
            source = self.held or read_level(self.path)
            if self.is_challenge:
                if not source.file.challenge:
                    return f"{self.path}: it has no challenge"
                source = source._replace(file=source.file.challenged())
            return self.variant.of(source)
        except InputError as error:
            return str(error)


class LevelSet(NamedTuple):
    id: str
    name: str
    about: str
    levels: tuple[Entry, ...]
    folder: Path | None = None  # of a pack; None if it is shipped


class _SetTable(Table):
    id: str
    name: str
    about: str
    levels: list[str]


class _SetsFile(Table):
    format: Literal[1]
    set: list[_SetTable]


@cache
def sets() -> list[LevelSet]:
    """The shipped sets, in order."""
    return [
        LevelSet(s.id, s.name, s.about, tuple(Entry(paths.LEVELS / s.id / f"{id}.toml", s.id) for id in s.levels))
        for s in read_toml(paths.LEVELS / "sets.toml", _SetsFile).set
    ]


def shipped_levels() -> list[Entry]:
    return [entry for level_set in sets() for entry in level_set.levels]


@cache
def arcade_games() -> list[Entry]:
    """The shipped games that are played for points, in order."""
    rank = {id: place for place, id in enumerate(_FIRST_GAMES)}
    found = (Entry(path, ARCADE) for path in files.toml_files(paths.LEVELS / ARCADE))
    return sorted(found, key=lambda entry: (rank.get(entry.id, len(rank)), entry.id))


def user_folder() -> Path:
    return paths.home() / "levels"


def level_files(folder: Path) -> list[Path]:
    """Those in a folder and below it. A folder called `arms` is for arm files, but the player may keep levels there."""

    def is_listed(path: Path) -> bool:
        if ARMS_FOLDER in map(fold, path.relative_to(folder).parts[:-1]):
            return is_level_file(path) and not pack_file_in(path.parent.parent)
        return not is_pack_file(path)

    return list(filter(is_listed, files.toml_files(folder)))


def user_levels() -> list[Entry]:
    """What is in the user's folder now, packs and all."""
    return list(map(Entry, level_files(user_folder())))


def user_sets() -> list[LevelSet]:
    """The levels that lie loose in the user's folder, and then a pack for each folder of levels in it."""
    top = user_folder()
    folders: dict[Path, list[Path]] = {top: []}
    for path in level_files(top):
        folders.setdefault(path.parent, []).append(path)
    return [pack_in(folder, found) for folder, found in folders.items()]


def pack_in(folder: Path, found: list[Path] | None = None) -> LevelSet:
    """The levels of one folder, in the order of its pack file. If that is broken, `about` says how."""
    found = [path for path in level_files(folder) if path.parent == folder] if found is None else found
    try:
        pack = read_pack(folder)
    except InputError as error:
        pack = PackFile(format=1, about=str(error))
    order = {fold(id): place for place, id in reversed(list(enumerate(pack.levels)))}
    levels = tuple(map(Entry, sorted(found, key=lambda path: order.get(fold(files.stem(path)), len(pack.levels)))))
    about = "  ·  ".join(filter(None, (pack.author and f"By {pack.author}", pack.about))) or f"Level files in {folder}"
    if folder == user_folder():
        return LevelSet(USER_SET, pack.name or "Your levels", about, levels, folder)
    place = folder.relative_to(user_folder()).as_posix() if user_folder() in folder.parents else folder.resolve().name
    return LevelSet(f"{USER_SET}/{place}", pack.name or place, about, levels, folder)


def is_own(entry: Entry) -> bool:
    """Whether it is the player's to change: it is neither shipped nor in a pack that has a pack file."""
    return not entry.set_id and not pack_file_in(entry.path.parent)


def every_level() -> list[Entry]:
    return [*shipped_levels(), *user_levels()]


def with_challenges(entries: Iterable[Entry]) -> list[Entry]:
    """Each level, and after it its challenge."""
    return [one for entry in entries for one in (entry, entry.challenge) if one]


def entry_at(path: Path) -> Entry:
    """A level file, to be read afresh."""
    shipped = next((entry for entry in (*shipped_levels(), *arcade_games()) if entry.id == path.stem), None)
    return Entry(path, shipped.set_id if shipped and files.same(shipped.path, path) else None)


def entry_for(source: LevelSource) -> Entry:
    """The level that a replay holds: a shipped one or one of the user's, if any plays alike; on the replay's seed."""
    key = level_key(source)
    nowhere = paths.home() / "from-replays" / f"{files.safe_name(source.file.name)}.toml"
    known = arcade_games() + every_level() if source.file.game else with_challenges(every_level())
    entry = next((e for e in known if e.key == key), Entry(nowhere, held=source))
    return entry if entry.source.file.seed == source.file.seed else entry.varied(Variant(source.file.seed))


def find_level(name: str | Path) -> Entry:
    """A shipped level by its id, a file by its path, or one of the user's by its id or its place, as in `a/one`.

    Any of these with `.challenge` after it is that level's side challenge.
    """
    wanted, path = fold(str(name)), Path(name)
    if wanted.endswith(CHALLENGE):
        level = find_level(str(name).strip()[: -len(CHALLENGE)])
        return replace(level, is_challenge=True)
    for entry in (*shipped_levels(), *arcade_games()):
        if entry.id == wanted:
            return entry
    if files.exists(path) and path.suffix:
        return entry_at(path)
    own = {entry.path.relative_to(user_folder()).with_name(entry.id).as_posix(): entry for entry in user_levels()}
    places = [place for place in own if fold(place) == wanted.replace("\\", "/")]
    places = places or [place for place, entry in own.items() if fold(entry.id) == wanted]
    if len(places) > 1:
        raise InputError(f"several of your levels are called {str(name)!r}; the choices are: {', '.join(places)}")
    if places:
        return own[places[0]]
    if path.suffix or len(path.parts) > 1 or files.exists(path):
        return entry_at(path)
    choices = (entry.id for entry in (*shipped_levels(), *arcade_games()))
    raise InputError(unknown("level", str(name), choices) + ", or the path of a level file")


def next_level(entry: Entry) -> Entry | None:
    """The one after it in the campaign, or in its pack or its set."""
    own = user_folder().resolve() in entry.path.resolve().parents
    levels = shipped_levels() if entry.set_id else pack_in(entry.path.parent).levels if own else ()
    found = next((after for before, after in pairwise(levels) if files.same(before.path, entry.path)), None)
    another_way = found and found.set_id != entry.set_id and found.source.file.played != entry.source.file.played
    return None if another_way or not found else found.varied(Variant(arm=entry.variant.arm))
