"""Telling the player of the paints and hats that they have earned."""

from ...arms.outfits import Item
from ...saves.explained import explained_file
from ...saves.progress import Earnings
from ..shell.screen import Shell


def news(app: Shell) -> list[tuple[str, str, Item]]:
    """What has been earned since the player was last told, who now counts as told."""
    told = explained_file(app.storage)
    found = [each for each in Earnings(app.records).items() if not told.value.tips.get(f"{each[0]} {each[1]}")]
    if found:
        told.value.tips |= {f"{kind} {id}": True for kind, id, _ in found}
        told.save()
    return found


def news_in_words(found: list[tuple[str, str, Item]]) -> str:
    kind, _, item = found[0]
    return f"New {kind}: {item.name}" + f", and {len(found) - 1} more" * (len(found) > 1)


def wear(app: Shell, kind: str, id: str) -> None:
    setattr(app.settings, kind, id)
    app.apply_settings()
