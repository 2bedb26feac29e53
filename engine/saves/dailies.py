"""The daily levels that have been played. Each is kept as a level file, so a later generator cannot change it."""

from datetime import date
from pathlib import Path

from .. import files, paths
from ..play.catalogue import Entry
from ..play.level_file import read_level
from .storage import Storage


def dailies_folder() -> Path:
    return paths.home() / "daily"


def daily_path(day: date) -> Path:
    return dailies_folder() / f"{day.isoformat()}.toml"


def kept_daily(storage: Storage, day: date) -> Entry | None:
    """None if that day has not been played. A damaged file is set aside, so that the day is made again."""
    path = daily_path(day)
    source = storage.read(path, read_level) if files.exists(path) else None
    return Entry(path, held=source) if source else None


def keep_daily(storage: Storage, day: date, text: str, proof: bytes) -> None:
    """Never over a level that is there. The level goes last, so that it is not there without its proof."""
    path = daily_path(day)

    def write() -> None:
        if not files.exists(path):
            files.write_atomically(path.with_suffix(".replay"), proof)
            files.write_atomically(path, text.encode())

    storage.write(path, f"the daily level of {day}", write)
