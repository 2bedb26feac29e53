"""The bots against each other in the matches, from both seats: `python -m benchmarks.matches [SEEDS [ID...]]`."""

import sys
from statistics import median

from engine.bots.pairs import playing_as_pair
from engine.bots.seated import STRENGTHS
from engine.planning.scripts import finish
from engine.play.catalogue import Entry, arcade_games, find_level
from engine.play.level import build_level
from engine.play.result import Result
from engine.play.variants import Variant
from engine.view.camera import direction

SEATINGS = ("hard", "medium"), ("medium", "easy"), ("hard", "hard"), ("medium", "medium")


def results(game: Entry, seats: tuple[str, str], seeds: range) -> list[Result]:
    levels = {seed: build_level(Variant(seed).of(game.source)) for seed in seeds}
    styles = [STRENGTHS[name] for name in seats]
    runs = (finish(playing_as_pair(level, direction(level)[0], styles, seed)).run for seed, level in levels.items())
    return [run.result for run in runs if run.result]


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 10
    print("| Match | Bots | As listed | Seats swapped |\n|---|---|---|---|")
    for game in list(map(find_level, sys.argv[2:])) or [g for g in arcade_games() if g.source.file.players == 2]:
        for one, other in SEATINGS:
            first = results(game, (one, other), range(count))
            second = results(game, (other, one), range(count, 2 * count))
            if game.source.file.sides == 1:
                cells = [f"{median(result.score or 0 for result in found):,.0f}" for found in (first, second)]
            else:
                cells = [
                    "–".join(str(sum(result.winner == seat for result in found)) for seat in order)
                    for found, order in ((first, (0, 1)), (second, (1, 0)))
                ]
            print(f"| {game.name} | {one}, {other} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
