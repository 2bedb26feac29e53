"""The games for points that are on offer, and the arms that each can be played with."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from .. import files
from ..arms.arm_file import arm_path, shipped_arms
from ..arms.library import arms_folder
from ..errors import InputError
from ..words import fold
from .catalogue import Entry, arcade_games, user_levels


def scored_games() -> list[Entry]:
    """The shipped ones, and then the player's own."""
    return [*arcade_games(), *(entry for entry in user_levels() if not entry.error and entry.source.file.game)]


def arms_for(game: Entry) -> list[str]:
    """Their models, its own first."""
    file = game.source.file
    return list(dict.fromkeys([file.arm[0].model, *(file.game.arms if file.game else ())]))


def with_model(game: Entry, model: str) -> Entry:
    """With a shipped arm, or one whose path begins at the game's folder. Raises InputError."""
    beside = arm_path(model, game.path.parent)
    arm = None if model == arms_for(game)[0] else str(beside) if beside.suffix else model
    return game.varied(game.variant._replace(arm=arm))


def arm_label(model: str) -> str:
    """What a game's scores are filed under."""
    return files.safe_name(fold(files.stem(Path(model))))


def with_arms_called(game: Entry, name: str) -> Iterator[Entry]:
    """With each arm of that name that the game lists, or that is shipped or the player's.

    The name may be from a stranger's replay, so it is only compared. Nor is the list of a replay's own game believed.
    """
    if game.held or game.error:
        return
    for model in dict.fromkeys((*arms_for(game), *shipped_arms(), *map(str, files.toml_files(arms_folder())))):
        with suppress(InputError):
            if arm_label(model) == name:
                yield with_model(game, model)
