"""What haste costs: the modelled player's misses on random bins three blocks wide.

python -m benchmarks.throws [SEEDS]
"""

import sys
from collections.abc import Iterable
from itertools import product
from math import pi

from engine.arms.arm_file import shipped_arms
from engine.bots.key_presser import CAREFUL, CLEAN, EXPERT, Style
from engine.bots.trials import Trial, play_by_keys, won

from .layouts import layout


def trials(style: Style, models: Iterable[str], seeds: Iterable[int]) -> list[Trial]:
    return [play_by_keys(layout(model, "toss", seed), -pi / 2, style, seed) for model, seed in product(models, seeds)]


def main() -> None:
    seeds = range(int(sys.argv[1]) if len(sys.argv) > 1 else 8)
    print(f"{'style':<10}{'won':>8}{'seconds a block':>18}{'missed, hurried':>18}{'missed, settled':>18}")
    for style in EXPERT, CLEAN, CAREFUL:
        runs = trials(style, shipped_arms(), seeds)
        pace = sum(run.seconds for run in won(runs)) / sum(run.run.level.goals[0].count for run in won(runs))
        cells = []
        for hurried in True, False:
            missed = [bool(throw.missed) for run in runs for throw in run.throws if throw.hurried == hurried]
            cells.append(f"{sum(missed)}/{len(missed)} {sum(missed) / max(1, len(missed)):4.0%}")
        print(
            f"{style.name:<10}{f'{len(won(runs))}/{len(runs)}':>8}{pace:>18.1f}{cells[0]:>18}{cells[1]:>18}", flush=True
        )


if __name__ == "__main__":
    main()
