"""Resident memory over an hour of play. It needs a display, and runs on Linux and macOS.

Time passes as fast as the game can draw it, at 15 pictures to a second of play. Keys are pressed at random.
"""

import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle

import numpy as np

from engine.app.play.opening import level_screen
from engine.app.play.screen import PlayScreen
from engine.play.catalogue import shipped_levels

from .in_window import loaded_game, post_key
from .timing import print_table

RATE = 15
MARKS = 1, 10, 20, 40, 60  # minutes
SECONDS_A_LEVEL = {"One run of `curtain-call`": 3600, "Another level every 20 s": 20}
KEYS = "W", "A", "S", "D", "UP", "DOWN", "SPACE"


def megabytes() -> int:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) * 1024 // 10**6


def peak_megabytes() -> int:
    import resource  # which Windows lacks

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) // 10**6


def play(seconds_a_level: int) -> list[int]:
    """The memory at each of MARKS, and then its peak."""
    chance, levels, key, sizes = np.random.default_rng(0), cycle(reversed(shipped_levels())), KEYS[0], []
    with loaded_game() as (app, _):
        plain = app.frame

        def frame(_: float) -> None:
            nonlocal key, number
            if number % (seconds_a_level * RATE) == 0 or not isinstance(app.screen, PlayScreen):
                app.show([app.screens[0], level_screen(app, next(levels))])
            if number % (RATE // 2) == 0:
                post_key(key, down=False)
                post_key(key := chance.choice(KEYS), down=True)
            plain(1 / RATE)
            number += 1
            if number / (60 * RATE) in MARKS:
                sizes.append(megabytes())
            if len(sizes) == len(MARKS):
                app.quit()

        number, app.frame, app.window.refresh_rate = 0, frame, 10**6
        app.run(attended=False)
    return [*sizes, peak_megabytes()]


def main() -> None:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:  # a process for each, since a peak never falls
        rows = [(name, *pool.submit(play, seconds).result()) for name, seconds in SECONDS_A_LEVEL.items()]
    print_table("Resident memory, MB", ("Play", *(f"{minutes} min" for minutes in MARKS), "Peak"), rows)


if __name__ == "__main__":
    main()
