"""The games for points that are on offer, and the arms that each can be played with."""

from .catalogue import Entry, arcade_games, user_levels


def scored_games() -> list[Entry]:
    """The shipped ones, and then the player's own."""
    return [*arcade_games(), *(entry for entry in user_levels() if not entry.error and entry.source.file.game)]


def arms_for(game: Entry) -> list[str]:
    """Their models, its own first."""
    file = game.source.file
    return list(dict.fromkeys([file.arm[0].model, *(file.game.arms if file.game else ())]))
