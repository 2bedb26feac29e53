"""The replays that the user has chosen to keep."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ... import files, paths
from ...errors import InputError
from .replay_file import Summary, read_summary

if TYPE_CHECKING:
    from .replay import Replay


class Saved(NamedTuple):
    path: Path
    summary: Summary | None
    error: str | None  # why it cannot be watched


def replays_folder() -> Path:
    return paths.home() / "replays"


def save_replay(replay: "Replay", name: str) -> Path:
    """Under a file name made from the user's text, beside any other of that name. Raises OSError."""
    return files.write_new(replays_folder(), name.strip().removesuffix(".replay"), ".replay", replay.to_bytes())


def saved_replays() -> list[Saved]:
    """Newest first. One that cannot be read is listed with the reason, and left as it is."""
    return list(map(_saved, files.newest_first(files.listing(replays_folder(), "*.replay"))))


def _saved(path: Path) -> Saved:
    try:
        return Saved(path, read_summary(path), None)
    except InputError as error:
        return Saved(path, None, str(error))
