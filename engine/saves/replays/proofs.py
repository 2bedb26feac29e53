"""Whether a replay still proves a level."""

from ...play.fingerprint import RULES
from ...play.level_file import LevelFile
from ...play.medals import medal, medal_times
from .replay_file import Summary


def doubt_about(proof: Summary, file: LevelFile, key: str) -> str:
    """Why it does not, going by what it says of itself; or nothing. `key` is the level's."""
    if proof.key != key:
        return "the level has changed since"
    if proof.rules != RULES:
        return f"it was made under version {proof.rules} of the rules, and these are version {RULES}"
    if proof.won_at is None:
        return "" if file.game else "it does not win"
    best = next(iter(medal_times(file.medals)), None)
    return f"it is too slow for {best}" if medal(file.medals, proof.won_at) != best else ""
