"""Frame time and memory through a long game of Rush Hour, and through many short ones. It needs a display.

The autopilot's commands are played in the real screen, as fast as it can be drawn at 15 pictures to a second of play.
"""

import gc
import time
from statistics import median, quantiles

from engine.app.shell.loop import App
from engine.bots import solve
from engine.play.catalogue import find_level
from engine.play.level import build_level
from engine.play.variants import Variant
from engine.sim.clock import ticks

from .in_window import loaded_game
from .memory import RATE, megabytes
from .timing import duration, print_table

SEED = 1
RESTARTS = 20, 40, 80, 120


def frame(app: App) -> float:
    """CPU seconds, of all its threads."""
    began = time.process_time()
    app.redraw()
    app.frame(1 / RATE)
    return time.process_time() - began


def main() -> None:
    game = find_level("rush-hour").varied(Variant(SEED))
    commands = solve(build_level(game.source))[0].commands
    with loaded_game() as (app, _):
        app.open("level", game)
        screen, minutes = app.screen, []
        live = screen.live
        live.command, live.started = lambda: commands[min(live.run.tick, len(commands) - 1)], True
        while app.screen is screen:
            until, times = live.run.tick + ticks(60), []
            while app.screen is screen and live.run.tick < until:
                times.append(frame(app))
            if len(times) > RATE:
                spread = median(times), quantiles(times, n=100)[-1]
                minutes.append((str(len(minutes) + 1), *map(duration, spread), str(megabytes())))
        print_table("A long game", ["Minute", "Median frame, CPU", "99th percentile", "Resident MB"], minutes)
        screen.play_seed(None)
        sizes = []
        for number in range(1, RESTARTS[-1] + 1):
            app.screen.live.started = True
            for _ in range(3):
                frame(app)
            app.screen.restart()
            gc.collect()  # as the real loop does after a screen has closed
            sizes += [str(megabytes())] * (number in RESTARTS)
        print_table("Resident MB after so many games, each on a new seed", list(map(str, RESTARTS)), [sizes])


if __name__ == "__main__":
    main()
