"""Where the shipped files and the user's files live."""

import os
from pathlib import Path

import platformdirs

ENGINE = Path(__file__).resolve().parent
ASSETS = ENGINE.parent / "assets"
LEVELS = ENGINE.parent / "levels"
DOCS = ENGINE.parent / "docs"


def home() -> Path:
    """The folder for records, replays, macros, settings and the user's levels. It may not exist yet."""
    return Path(os.environ.get("ELBOW_ROOM_HOME") or platformdirs.user_data_dir("elbow-room", appauthor=False))


def cache() -> Path:
    """The folder for what can be made again: compiled kernels and thumbnails."""
    return Path(os.environ.get("ELBOW_ROOM_CACHE") or platformdirs.user_cache_dir("elbow-room", appauthor=False))
