"""How often the autopilot wins random layouts, and how long it computes: `python -m benchmarks.autopilot [COUNT]`."""

import argparse
import time
from statistics import median
from typing import NamedTuple

from engine.arms.arm_file import shipped_arms
from engine.bots import solve

from .layouts import KINDS, layout
from .timing import duration, print_table

UNSEEN = 30_000  # the first seed. The autopilot was tuned only on lower ones


class Sweep(NamedTuple):
    refusals: dict[int, str]  # by seed
    seconds: list[float]  # of CPU time, for each layout


def sweep(model: str, kind: str, seeds: range) -> Sweep:
    result = Sweep({}, [])
    for seed in seeds:
        level = layout(model, kind, seed)
        start = time.process_time()
        _, refusal = solve(level)
        result.seconds.append(time.process_time() - start)
        if refusal:
            result.refusals[seed] = refusal
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=100, help="layouts of each goal kind for each arm")
    count = parser.parse_args().count
    rows, losses = [], []
    for model in shipped_arms():
        for kind in KINDS:
            sweep(model, kind, range(1))  # so that no kernel is compiled or loaded on the clock
            refusals, seconds = sweep(model, kind, range(UNSEEN, UNSEEN + count))
            won = f"{count - len(refusals)} of {count}"
            rows.append((model, kind, won, duration(median(seconds)), duration(max(seconds))))
            losses += [f"- {model}, {kind}, seed {seed}: {refusal}" for seed, refusal in refusals.items()]
    print_table("The autopilot on random layouts", ["Arm", "Goal", "Won", "Median CPU time", "Longest"], rows)
    print("", *losses, sep="\n")


if __name__ == "__main__":
    main()
