"""Which things have been explained to the player, so that each is explained only once."""

from typing import Literal

import msgspec

from ..paths import home
from .shared_file import SharedFile
from .storage import Storage


class Explained(msgspec.Struct, forbid_unknown_fields=True):
    format: Literal[1] = 1
    tips: dict[str, bool] = {}  # by title. A table, so that two copies of the game keep each other's


def explained_file(storage: Storage) -> SharedFile[Explained]:
    return SharedFile(storage, home() / "explained.toml", Explained, "the tips that you have seen")
