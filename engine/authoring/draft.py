"""A level while it is being edited: its table, and the author's text, which is patched to keep up with that."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import msgspec

from .. import files
from ..arms import library
from ..arms.arm_file import ArmFile, arm_path, is_shipped, read_arm
from ..document import Document
from ..errors import InputError
from ..play.catalogue import user_folder
from ..play.fingerprint import level_key
from ..play.level import Level, build_level
from ..play.level_file import LevelFile, LevelSource, source_of, source_with
from ..play.pack_file import ARMS_FOLDER
from ..tables import convert, parse_table, tidied
from ..toml_text import as_file, patched
from .table_paths import Table

Thing = tuple[str, int]  # a list of the top level, and an index in it
Selection = tuple[Thing, ...]

UNTITLED = "My level"

_BLANK = f'format = 1\nname = "{UNTITLED}"\ncamera = {{ yaw = -90, pitch = 36 }}\n\n[[arm]]\nmodel = "learm"\n'


@dataclass(frozen=True, eq=False)
class Version:
    """The level after one edit. With a `fault`, only `table` has that edit; the rest is the last sound version's."""

    table: Table
    source: LevelSource
    sound: Table
    earlier: tuple[str, Table]  # some text, and what it says, from which this one's is made when it is wanted
    fault: str = ""

    @cached_property
    def text(self) -> str:
        return patched(*self.earlier, self.sound) if self.sound is not self.earlier[1] else self.earlier[0]

    @cached_property
    def key(self) -> str:
        return level_key(self.source)


class LevelDraft(Document[Version, Selection]):
    """Its `cursor` is the things that are selected."""

    noun, copy_suffix = "level", ".level"

    def __init__(self, path: Path | None = None, text: str = _BLANK) -> None:
        """A file, or else a new level that begins as `text`. Raises InputError if that is not a level."""
        self.path = path
        self._level: Level | None = None
        self.origin = path  # the file whose proof and route go with it
        super().__init__(path, None if path else self.parsed(text, UNTITLED))

    @classmethod
    def copy_of(cls, path: Path) -> "LevelDraft":
        """A level that will be saved as a new one of the player's. Raises InputError."""
        draft, copied = cls(path), partial(model_from, user_folder(), start=path.parent)
        table: Table = draft.table | {"arm": [arm | {"model": copied(arm["model"])} for arm in draft.table["arm"]]}
        if offered := table.get("game", {}).get("arms"):
            table["game"] = table["game"] | {"arms": list(map(copied, offered))}
        draft.path = None
        draft.edit(table)
        return draft

    @classmethod
    def holding(cls, source: LevelSource) -> "LevelDraft":
        """A replay's level as a new one. No path in it is opened: its arms are kept among the player's instead."""
        file, change = source.file, msgspec.structs.replace
        arms = [change(arm, model=_kept(arm.model, held)) for arm, held in zip(file.arm, source.arms, strict=True)]
        game = file.game and change(file.game, arms=[arm for arm in file.game.arms if is_shipped(arm)])
        if file.puzzle and file.puzzle.supply:  # which deals them again
            file = change(file, block=[], dispenser=[])
        return cls(None, _text_of(change(file, arm=arms, game=game)))

    @property
    def table(self) -> Table:
        return self.content.table

    @property
    def name(self) -> str:
        return self.content.source.file.name

    @property
    def folder(self) -> Path:
        """Where it is saved, and so where the paths of its arms begin."""
        return self.path.parent if self.path and not self.is_shipped else user_folder()

    @property
    def block(self) -> float:
        """The side of a plain block, in mm."""
        return self.content.source.block

    @property
    def level(self) -> Level:
        if not self._level or self._level.source is not self.content.source:
            self._level = self._built(self.content.source)
        return self._level

    def tried(self, table: Table) -> Level:
        """The level that a table would make. Raises InputError."""
        try:
            file = msgspec.convert(table, LevelFile)
        except msgspec.ValidationError:
            file = convert(table, LevelFile, "")  # which is slower, and says it in plain words
        known = self.content.source
        same_arms = [arm.model for arm in file.arm] == [arm.model for arm in known.file.arm]
        source = source_with(file, known.arms, "level") if same_arms else source_of(file, self.folder, "level")
        return self._built(source)

    def edit(self, table: Table, selection: Iterable[Thing] | None = None, run: Hashable = None) -> None:
        """Edits with the same `run` are undone at once. One that breaks a rule stands as a fault until it is mended."""
        before = self.content
        chosen = tuple(self.cursor if selection is None else selection)
        chosen = tuple((kind, index) for kind, index in chosen if index < len(table.get(kind, ())))
        if table == before.table:
            self.cursor = chosen
            return
        earlier = before.earlier if run and run == self._last_edit else (before.text, before.sound)
        try:
            self._level = self.tried(table)
            self.commit(Version(table, self._level.source, table, earlier), chosen, run)
        except InputError as error:
            self.commit(replace(before, table=table, fault=str(error).removeprefix("level: ")), chosen, run)

    def parsed(self, text: str, origin: str) -> Version:
        table = parse_table(text, origin)
        source = source_of(convert(table, LevelFile, origin), self.path.parent if self.path else self.folder, origin)
        build_level(source, origin)
        table = tidied(table, LevelFile)
        return Version(table, source, table, (text, table))

    def written(self) -> str:
        return self.content.text

    def first_cursor(self, content: Version) -> Selection:
        return ()

    def new_file(self, content: bytes) -> Path:
        return files.write_new(self.folder, self.name, ".toml", content)

    def _built(self, source: LevelSource) -> Level:
        """With the rigs of the last one if they stand as they did, since meshes and outlines are kept by rig."""
        level, last = build_level(source), self._level
        if last and (last.file.arm, last.source.arms) == (source.file.arm, source.arms):
            return replace(level, stage=replace(level.stage, rigs=last.stage.rigs))
        return level


def model_from(folder: Path, model: str, start: Path = Path()) -> str:
    """How a level in `folder` names an arm that is `model` from `start`. Its file is copied to the folder's arms."""
    if is_shipped(model):
        return model
    path = arm_path(model, start)
    return _added(folder, path, files.read_bytes(path, files.TOML_LIMIT))


def _kept(model: str, arm: ArmFile) -> str:
    if is_shipped(model) and read_arm(model) == arm:
        return model
    return _added(user_folder(), Path(model), _text_of(arm).encode())


def _added(folder: Path, original: Path, content: bytes) -> str:
    with files.writing(arms := folder / ARMS_FOLDER):
        return library.keep(files.stem(original), content, arms).relative_to(folder).as_posix()


def _text_of(file: LevelFile | ArmFile) -> str:
    return as_file(msgspec.to_builtins(file))
