"""What the editor offers to drop into a level. The offers are in assets/palette.toml, written for a 50 mm block."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from .. import files, paths
from ..arms import library
from ..arms.arm_file import ArmFile, read_arm, shipped_arms
from ..errors import InputError
from ..play.level import Level
from ..play.pack_file import ARMS_FOLDER
from ..play.units import UNITS
from ..tables import read_table
from .arranging import changed
from .draft import LevelDraft, model_from
from .schema import fields_of_kinds
from .table_paths import Table, tidy_number, value_at, with_value
from .things import things_of

_BLOCK, _GRAVITY = 50.0, 4000.0  # that the offers are written for


class Offer(NamedTuple):
    group: str
    name: str
    about: str
    part: Table  # lists of things, as a level has them

    def scaled(self, level: Level, colour: str) -> Table:
        """To suit a level's blocks and gravity, so that a fan or a spring works as well on any arm."""
        length = level.source.block / _BLOCK
        time = (length * _GRAVITY / (1000 * level.stage.material.gravity)) ** 0.5

        part: Table = _scaled(self.coloured(colour), length, time)
        return part

    def coloured(self, colour: str) -> Table:
        part = self.part
        for kind, index in things_of(part):
            for place in ((kind, index, "colour"), (kind, index, "blocks", 0, "colour")):
                part = with_value(part, place, colour) if value_at(part, place) else part
        return part


def offers() -> list[Offer]:
    """The arms come last: the shipped ones, and then the player's own."""
    arms = ((arm.model, arm.file) for arm in (*library.shipped(), *library.yours()) if arm.file)
    return [*_shipped_offers(), *(Offer("Arms", f.name, f.about, {"arm": [{"model": model}]}) for model, f in arms)]


def unoffered_kinds() -> list[str]:
    """The level's lists of things that no offer has, such as a game's feeders."""
    offered = {"arm", *(kind for offer in _shipped_offers() for kind in offer.part)}
    return [kind for kind in fields_of_kinds() if kind not in offered]


@lru_cache(maxsize=1)
def _arm_names(folder: Path, _changed: object) -> dict[str, str]:
    found = (*shipped_arms(), *(path.relative_to(folder).as_posix() for path in files.toml_files(folder / ARMS_FOLDER)))
    return {model: file.name for model, file in _arms(found, folder)}


def arm_names(folder: Path) -> dict[str, str]:
    """The name of each arm that a level in `folder` has at hand, by its `model`."""
    return _arm_names(folder, tuple(files.toml_files(folder / ARMS_FOLDER)))


def with_arm(draft: LevelDraft, index: int, model: str) -> Table:
    """With another model in an arm's place. If that changes the size of a block, the layout grows to match."""
    old, new = draft.content.source.arms[index], read_arm(model, draft.folder)
    table = draft.table if index else _scaled(draft.table, new.play.block / old.play.block, None)
    arm = {key: value for key, value in table["arm"][index].items() if key not in ("limits", "start")}
    arm |= {"at": [*arm["at"][:2], new.mount.at[2]]} if "at" in arm else {}
    return changed(table, [("arm", index)], lambda *_: arm | {"model": model_from(draft.folder, model, draft.folder)})


def _scaled(value: Any, length: float, time: float | None, name: str = "") -> Any:
    """With each length multiplied; and each speed and acceleration too, if there is a factor for `time`."""
    if isinstance(value, dict):
        return {key: _scaled(item, length, time, key) for key, item in value.items()}
    if isinstance(value, list):
        return [_scaled(item, length, time, name) for item in value]
    if not (unit := UNITS.get(name)) or not unit.length or not isinstance(value, int | float):
        return value
    if unit.time:
        return value if time is None else tidy_number(round(value * length * time**unit.time, -1))
    return tidy_number(value * length)


@cache
def _shipped_offers() -> list[Offer]:
    tables = read_table(paths.ASSETS / "palette.toml")["offer"]
    return [Offer(table.pop("group"), table.pop("name"), table.pop("about"), table) for table in tables]


def _arms(models: tuple[str, ...], folder: Path) -> Iterator[tuple[str, ArmFile]]:
    for model in models:
        with suppress(InputError):
            yield model, read_arm(model, folder)
