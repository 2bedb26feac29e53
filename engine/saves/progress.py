"""How far the player has got: the campaign, the medals in each way of playing, and the outfits that they earn."""

from dataclasses import replace

from ..arms.outfits import Item, Price, outfits
from ..play.catalogue import Entry, LevelSet, sets, shipped_levels
from ..play.medals import Medal, reaches
from .records import Records
from .replays.replay_file import Way

_WAY_PLAYED: dict[str, Way] = {"keys": "driven", "pair": "pair", "program": "program"}  # by `LevelFile.played`
_WAY_PRICED: dict[str, Way] = {"levels": "driven", "challenges": "driven", "programs": "program", "pairs": "pair"}
_THINGS = {"levels": "", "challenges": " in side challenges", "programs": " with programs", "pairs": " as a pair"}


def way_of(entry: Entry) -> Way:
    """The way of playing that a level is made for."""
    return "driven" if entry.error else _WAY_PLAYED[entry.source.file.played]


def way_of_set(level_set: LevelSet) -> Way | None:
    """In which it is run in one go. None unless every level is won against the clock, and by the same players."""
    ways = {None if entry.error or not entry.source.file.goal else way_of(entry) for entry in level_set.levels}
    return ways.pop() if len(ways) == 1 and "program" not in ways else None


def campaign() -> list[Entry]:
    """The shipped levels that one player wins by keys. The last is the finale."""
    return [entry for level_set in sets() if way_of(level_set.levels[0]) == "driven" for entry in level_set.levels]


def medals_won(records: Records, of: str = "levels") -> list[Medal]:
    """In the shipped levels. `of` is as in a Price."""
    entries = (replace(entry, is_challenge=of == "challenges") for entry in shipped_levels())
    return list(filter(None, (records.kept_medal(entry, _WAY_PRICED[of]) for entry in entries)))


class Earnings:
    """As they stand when it is made."""

    def __init__(self, records: Records) -> None:
        self._won = {of: medals_won(records, of) for of in _THINGS}

    def paid(self, price: Price) -> int:
        return min(price.count, sum(reaches(name, price.medal) for name in self._won[price.of]))

    def has(self, item: Item) -> bool:
        return self.paid(item.price) == item.price.count

    def items(self) -> list[tuple[str, str, Item]]:
        """Those that are earned: "hat" or "paint", an id, and the item."""
        kinds: dict[str, dict[str, Item]] = {"hat": dict(outfits().hat), "paint": dict(outfits().paint)}
        return [(kind, id, item) for kind, items in kinds.items() for id, item in items.items() if self.has(item)]


def price_in_words(price: Price) -> str:
    medal = "medal" if price.medal == "bronze" else f"{price.medal} medal"
    return f"Win {f'a {medal}' if price.count == 1 else f'{price.count} {medal}s'}{_THINGS[price.of]}"
