"""Levels written in place, for tests of the picture."""

from engine import files
from engine.arms.arm_file import read_arm
from engine.play.level import build_level
from engine.play.level_file import LevelFile, LevelSource


def level_from(**tables):
    """A level file's tables, with a LeArm unless `arm` says otherwise."""
    file = files.convert({"format": 1, "name": "Test", "arm": [{"model": "learm"}], **tables}, LevelFile, "test")
    return build_level(LevelSource(file, tuple(read_arm(arm.model) for arm in file.arm)))
