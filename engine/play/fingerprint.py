"""What a time was set under: the content of a level that affects play, and the version of the rules."""

import hashlib
from typing import Any

import msgspec

from ..arms.arm_file import ArmFile, Joint, Play
from ..tables import Table
from ..words import fold
from .defaults import FIRST_DEFAULTS
from .game_file import BasketTable, GameTable, TowerTable
from .level_file import LevelFile, LevelSource
from .level_tables import ArmTable, GoalTable, ZoneTable
from .puzzle_file import PuzzleTable

RULES = 2  # raise it whenever a release changes what the same commands do: earlier records then show as older

_COSMETIC: dict[type, set[str]] = {
    LevelFile: {"name", "brief", "seed", "medals", "palette", "camera", "challenge", "par"},
    PuzzleTable: {"lesson"},
    ArmTable: {"model"},  # the arm's content counts, not where it came from
    ZoneTable: {"name"},
    GoalTable: {"zone"},  # counted by its place in the list
    BasketTable: {"zone"},
    TowerTable: {"zone"},
    GameTable: {"medals", "arms"},
    ArmFile: {"name", "about", "look", "paints"},
    Joint: {"colour"},
    Play: {"celebration"},
}


def level_key(source: LevelSource) -> str:
    """Equal for two levels that play alike, however they are named, commented or spelt, and on whichever seed."""
    zones = [fold(zone.name) for zone in source.file.zone]
    users = [table.zone for tables in (source.file.goal, source.file.basket, source.file.tower) for table in tables]
    content = _canonical(source), [zones.index(fold(name)) for name in users]
    return hashlib.sha256(msgspec.json.encode(content, order="sorted")).hexdigest()[:16]


def _canonical(value: Any) -> Any:
    """A field is left out at its first default, so a release changes a key only if it changes that level."""
    if isinstance(value, Table):
        defaults, cosmetic = FIRST_DEFAULTS.get(type(value).__name__, {}), _COSMETIC.get(type(value), ())
        fields = ((name, _canonical(getattr(value, name))) for name in value.__struct_fields__ if name not in cosmetic)
        return {name: field for name, field in fields if name not in defaults or field != defaults[name]}
    if isinstance(value, list | tuple):
        return [_canonical(item) for item in value]
    if isinstance(value, dict):
        return {fold(name): _canonical(item) for name, item in value.items()}
    return value + 0.0 if isinstance(value, int | float) else value  # 1 is 1.0, and -0.0 is 0.0
