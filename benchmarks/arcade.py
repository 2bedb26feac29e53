"""The modelled players' scores and lengths in the arcade's games: `python -m benchmarks.arcade [COUNT] [GAME ...]`."""

import argparse
import sys
from collections import defaultdict
from statistics import median

from engine.bots.arcade import AUTOPILOT, ArcadePlayer, playing
from engine.bots.key_presser import CAREFUL, CLEAN, EXPERT, Style
from engine.planning.scripts import finish
from engine.play.catalogue import find_level
from engine.play.level import build_level
from engine.play.variants import Variant
from engine.sim.clock import seconds
from engine.view.camera import direction

from . import dull_players as dull
from .timing import print_table

UNSEEN = 4000  # the first seed. The games were tuned only on lower ones
FEW = 3  # seeds, for the autopilot and for each dull way of playing

_THROWING = {"never throws": dull.NeverThrows, "one basket": dull.OneBasket, "one aim": dull.OneAim}
DULL = {"rush-hour": _THROWING, "sky-high": {"drops on the move": dull.Hasty}, "hoops": _THROWING}


def play(game: str, seed: int, style: Style, kind: type[ArcadePlayer]) -> tuple[int, float]:
    """The score and the seconds."""
    level = build_level(find_level(game).varied(Variant(seed)).source)
    run = finish(playing(level, style, direction(level)[0], kind))
    assert run.result
    return run.result.score or 0, seconds(run.clock)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=30, help="seeds")
    parser.add_argument("games", nargs="*", default=list(DULL), help=f"of {', '.join(DULL)}")
    arguments, results = parser.parse_args(), defaultdict(list)
    for seed in range(UNSEEN, UNSEEN + arguments.count):
        for game in arguments.games:
            players = {style.name: (style, ArcadePlayer) for style in (CAREFUL, CLEAN, EXPERT)}
            if seed < UNSEEN + FEW:
                players["autopilot"] = AUTOPILOT, ArcadePlayer
                players |= {f"expert, {name}": (EXPERT, kind) for name, kind in DULL.get(game, {}).items()}
            for name, player in players.items():
                results[game, name].append(result := play(game, seed, *player))
                print(game, name, seed, *result, sep="\t", file=sys.stderr, flush=True)
    rows = [
        (game, name, str(len(runs)), *(_spread(values) for values in zip(*runs, strict=True)))
        for (game, name), runs in results.items()
    ]
    print_table("The arcade: median (least to most)", ["Game", "Player", "Seeds", "Score", "Seconds"], rows)


def _spread(values: tuple[float, ...]) -> str:
    return f"{median(values):,.0f} ({min(values):,.0f} to {max(values):,.0f})"


if __name__ == "__main__":
    main()
