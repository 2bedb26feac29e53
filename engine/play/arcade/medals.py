"""Medals by score."""

from ..level_file import LevelFile
from ..medals import MEDALS, Medal


def medal_scores(file: LevelFile) -> dict[Medal, int]:
    """The least score for each, best first."""
    medals = file.game and file.game.medals
    return {name: getattr(medals, name) for name in MEDALS} if medals else {}


def score_medal(file: LevelFile, score: int) -> Medal | None:
    return next((name for name, least in medal_scores(file).items() if score >= least), None)
