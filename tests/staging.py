"""Levels written in place, in a test."""

import tomllib

from engine.arms.arm_file import read_arm
from engine.play.level import build_level
from engine.play.level_file import LevelFile, LevelSource
from engine.tables import convert


def level_from(model="learm", **tables):
    """A level from its file's tables. It has a name and one arm, unless they give their own."""
    file = convert({"format": 1, "name": "Test", "arm": [{"model": model}], **tables}, LevelFile, "test")
    return build_level(LevelSource(file, tuple(read_arm(arm.model) for arm in file.arm)))


def level_of(text, model="learm"):
    """The same, from TOML."""
    return level_from(model, **tomllib.loads(text))
