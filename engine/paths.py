"""Where the shipped files and the user's files live."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs

ENGINE = Path(__file__).resolve().parent
ASSETS = ENGINE.parent / "assets"
LEVELS = ENGINE.parent / "levels"
DOCS = ENGINE.parent / "docs"


def home() -> Path:
    """The folder for records, replays, macros, settings and the user's levels. It may not exist yet."""
    return Path(os.environ.get("ELBOW_ROOM_HOME") or _users(platformdirs.user_data_dir))


def cache() -> Path:
    """The folder for what can be made again: compiled kernels."""
    return Path(os.environ.get("ELBOW_ROOM_CACHE") or _users(platformdirs.user_cache_dir))


def _users(find: Callable[..., str]) -> Path:
    """The folder as a file manager finds it. With no home folder, a path where saving fails and says why."""
    with suppress(RuntimeError):  # older versions of platformdirs give a path that begins with "~" instead
        if (folder := Path(find("elbow-room", appauthor=False))).is_absolute():
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
            return folder.resolve()  # once it exists: the Microsoft Store's Python keeps it somewhere else
    return Path(os.devnull, "no home folder; set ELBOW_ROOM_HOME")
