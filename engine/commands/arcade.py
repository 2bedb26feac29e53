"""`arcade`."""

from argparse import Namespace
from typing import Any

from ..play.arcade.medals import medal_scores
from ..play.catalogue import Entry, arcade_games
from ..play.games import arms_for
from .output import answer


def arcade(arguments: Namespace) -> None:
    games = arcade_games()
    ids, names = (max(len(getattr(entry, field)) for entry in games) for field in ("id", "name"))
    answer(arguments, list(map(_facts, games)), (f"{e.id:{ids}}  {e.name:{names}}  {_in_words(e)}" for e in games))


def _facts(entry: Entry) -> dict[str, Any]:
    file = entry.source.file
    return {
        "id": entry.id,
        "name": file.name,
        "file": str(entry.path),
        "players": file.players,
        "medals": medal_scores(file) or None,
        "arms": arms_for(entry),
    }


def _in_words(entry: Entry) -> str:
    file = entry.source.file
    gold = f", gold at {scores['gold']:,}" if (scores := medal_scores(file)) else ""
    return f"{'two players' if file.players == 2 else 'one player'}{gold}; {', '.join(arms_for(entry))}"
