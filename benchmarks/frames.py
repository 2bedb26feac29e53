"""Whole frames in a real window, beside llvmpipe's scene alone: `python -m benchmarks.frames [ID ...]`.

It plays every level and game, or those named. Times are by the wall clock. The peer has a turn after each level.
"""

import gc
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from engine.app.shell.loop import App
from engine.app.timedemo import frame_spread, time_replay
from engine.play.catalogue import Entry, arcade_games, find_level, shipped_levels
from engine.play.variants import Variant

from .game import drive, shower
from .in_window import frame, loaded_game, post_key
from .scene import FULL_HD, HD, cubes_level, mujoco_frames
from .timing import figure, print_table, side_by_side

Spread = dict[str, float]  # of the frames of one run, in ms

SLOWEST = 8  # levels, which are played again with a moving camera and in a larger window
PAIR_FRAMES = 900
PAIR_KEYS = ("W", "A", "S", "D", "SPACE", "G"), ("UP", "LEFT", "DOWN", "RIGHT", "SLASH", "RETURN")


def replayed(app: App, path: Path, camera: str = "") -> Spread:
    app.settings.camera = camera
    return time_replay(app, path)["frame_ms"]


def paired(app: App, entry: Entry, sitter: str) -> Spread:
    """Two bots, or two people who press keys at random. The frames before a match's start are left out."""
    app.settings.seat_1 = app.settings.seat_2 = sitter
    app.show([app.screens[0], app.make("pair", entry.varied(Variant(1)) if entry.source.file.game else entry)], False)
    screen, chance, held, times = app.screen, np.random.default_rng(0), [keys[0] for keys in PAIR_KEYS], []
    while not screen.live.started:
        frame(app, held[0])
    while len(times) < PAIR_FRAMES and app.screen is screen:
        if sitter == "keyboard" and len(times) % 20 == 0:
            for seat, keys in enumerate(PAIR_KEYS):
                post_key(held[seat], down=False)
                held[seat] = chance.choice(keys)
                post_key(held[seat], down=True)
        times.append(frame(app))
    for key in held:
        post_key(key, down=False)
    return frame_spread(times)


class Table:
    def __init__(self) -> None:
        self.runs: dict[str, dict[str, Spread]] = defaultdict(dict)
        self._peer, self._peer_ms = mujoco_frames(cubes_level(30), HD), defaultdict(list)

    def add(self, row: str, name: str, play: Callable[[], Spread]) -> None:
        gc.collect()  # as the real loop does after a screen has closed
        self.runs[row][name] = spread = play()
        print(row, name, *spread.values(), sep="\t", file=sys.stderr, flush=True)
        if self._peer:
            timing = side_by_side({"peer": self._peer}, 5, least=0, clock=time.perf_counter)["peer"]
            self._peer_ms[row].append(1000 * timing.median)

    def slowest(self, row: str) -> list[str]:
        return sorted(self.runs[row], key=lambda name: -self.runs[row][name]["p99"])

    def cells(self, row: str) -> list[str]:
        runs, name = self.runs[row].values(), self.slowest(row)[0]
        worst, peer = self.runs[row][name]["p99"], self._peer and median(self._peer_ms[row])
        return [
            f"{row} ({len(runs)})",
            *(figure(median(run[part] for run in runs)) for part in ("median", "p99")),
            f"{figure(worst)}, {name}",
            figure(max(run["longest"] for run in runs)),
            *((figure(peer), figure(worst / peer)) if peer else ("not installed", "")),
        ]


def main() -> None:
    entries, table = list(map(find_level, sys.argv[1:])) or [*shipped_levels(), *arcade_games()], Table()
    proofs = {entry.id: entry.proof for entry in entries if entry.proof}
    rows = {"demolition": "Demolition", "arcade": "Arcade games"}
    with loaded_game(HD) as (app, folder):
        for entry in (entry for entry in entries if entry.source.file.players == 2):
            table.add("Two bots", entry.id, partial(paired, app, entry, "hard"))
            table.add("Two players, by keys", entry.id, partial(paired, app, entry, "keyboard"))
        for entry in (entry for entry in entries if entry.proof):
            table.add(rows.get(entry.set_id, "Levels"), entry.id, partial(replayed, app, entry.proof))
        slowest = {row: table.slowest(row)[:SLOWEST] for row in ("Levels", *rows.values()) if row in table.runs}
        for row, names in slowest.items():
            for name in names:
                table.add(f"{row}, moving camera", name, partial(replayed, app, proofs[name], "BASIC"))
        for count in (30, 200, 2000) * (not sys.argv[1:]):
            (replay := folder / f"{count}.replay").write_bytes(drive(shower(folder, count)).replay().to_bytes())
            table.add(f"{count:,} blocks falling", "shower", partial(replayed, app, replay))
    with loaded_game(FULL_HD) as (app, _):
        for name in slowest.get("Levels", ()):
            table.add("Levels at 1920x1080", name, partial(replayed, app, proofs[name]))
    heads = "Play (runs)", "Median", "99th percentile", "The same, at worst", "Longest", "llvmpipe", "Worst / llvmpipe"
    print_table("Whole frames at 1280x720, ms", heads, map(table.cells, list(table.runs)))


if __name__ == "__main__":
    main()
