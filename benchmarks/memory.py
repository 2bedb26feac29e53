"""Peak resident memory over an hour of play. It needs a display, and runs on Linux and macOS.

Time passes as fast as the game can draw it, at 15 pictures to a second of play. Keys are pressed at random.
"""

import resource
import subprocess
import sys
from itertools import cycle

import numpy as np

from engine.app.screens.play import PlayScreen, level_screen
from engine.play.catalogue import shipped_levels

from .in_window import loaded_game, post_key
from .timing import print_table

RATE = 15
MARKS = 1, 10, 20, 40, 60  # minutes
SECONDS_A_LEVEL = {"One run of `curtain-call`": 3600, "Another level every 20 s": 20}
KEYS = "W", "A", "S", "D", "UP", "DOWN", "SPACE"


def play(seconds_a_level: int) -> None:
    """Prints the peak so far, in MB, at each of MARKS."""
    chance, levels, key = np.random.default_rng(0), cycle(reversed(shipped_levels())), KEYS[0]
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
                print(
                    resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (10**6 if sys.platform == "darwin" else 10**3)
                )
            if number == 60 * RATE * MARKS[-1]:
                app.quit()

        number, app.frame, app.window.refresh_rate = 0, frame, 10**6
        app.run(attended=False)


def main() -> None:
    """Each way of playing has a process of its own, since a peak never falls."""
    rows = []
    for name, seconds in SECONDS_A_LEVEL.items():
        command = [sys.executable, "-c", f"from benchmarks.memory import play; play({seconds})"]
        rows.append(
            (name, *subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()[-len(MARKS) :])
        )
    print_table("Peak resident memory, MB", ("Play", *(f"{minutes} min" for minutes in MARKS)), rows)


if __name__ == "__main__":
    main()
