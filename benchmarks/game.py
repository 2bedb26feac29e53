"""The game as players meet it: ticks and starting up. It opens windows on the current display."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

from engine.control.actions import Action, Input
from engine.control.command_source import CommandSource
from engine.play.catalogue import shipped_levels
from engine.play.level import Level, load_level
from engine.play.run import Run
from engine.saves.replays.recorder import Recorder
from engine.sim.clock import ticks

from .timing import duration, print_table, side_by_side

GAME = Path(__file__).resolve().parents[1] / "game.py"

# Starts the game as its command does, and prints a line at its first frame, at the title's, and when a level can open.
WATCHED_START = """
import sys
from engine import cli
from engine.app.shell.loop import App
from engine.app.shell.warming import Stage
plain, seen = App.frame, set()
def frame(app, seconds):
    plain(app, seconds)
    name, ready = type(app.screen).__name__, app.warming and app.warming.has_reached
    for moment in (name, *["playable"] * (name == "TitleScreen" and ready(Stage.PLAY))):
        if moment not in seen:
            seen.add(moment)
            print(moment, flush=True)
    if name == "TitleScreen" and ready(Stage.TOYS):
        app.quit()
App.frame = frame
sys.exit(cli.main())
"""


def shower(folder: Path, blocks: int) -> Level:
    """The six-axis arm, and cubes that fall into a heap within its sight."""
    chance, side = np.random.default_rng(blocks), round((blocks / 8) ** 0.5) + 1
    text = 'format = 1\nname = "Shower"\n[[arm]]\nmodel = "six-axis"\n'
    for index in range(blocks):
        layer, place = divmod(index, side * side)
        at = [650 + 110 * (place % side), 110 * (place // side - side / 2), 80 + 110 * layer]
        yaw, pitch = chance.integers(90, size=2)
        text += (
            f'[[block]]\ncolour = "{("red", "blue", "green")[index % 3]}"\nat = {at}\nyaw = {yaw}\npitch = {pitch}\n'
        )
    (folder / "shower.toml").write_text(text)
    return load_level(folder / "shower.toml")


def drive(level: Level, length: float = 3.0) -> Recorder:
    """The keys sweep the arm from side to side, through the controls, the simulation and the recorder."""
    run = Run(level)
    recorder, command_source = Recorder(run), CommandSource(run.sim)
    for tick in range(ticks(length)):
        recorder.step(command_source.command(Input(Action.LEFT if (tick + 30) % 120 < 60 else Action.RIGHT)))
    return recorder


def tick_times(folder: Path) -> None:
    levels = {"The first level": load_level(shipped_levels()[0].path)}
    levels |= {f"{count:,} blocks falling": shower(folder, count) for count in (20, 200, 2000)}
    timings = side_by_side({name: lambda level=level: drive(level) for name, level in levels.items()}, 3, ticks(3.0))
    runs = {name: drive(level, 1.0).run for name, level in levels.items()}
    copies = side_by_side({name: run.copy for name, run in runs.items()}, 3)
    rows = [(name, timings[name], copies[name]) for name in levels]
    print_table("A tick: keys, simulation, referee and recorder", ("Scene", "CPU time", "Copying the run"), rows)


def start(**environment: str) -> list[float]:
    """Seconds to the window, to the title, and until a level can be played."""
    began, command = time.perf_counter(), [sys.executable, "-c", WATCHED_START]
    with subprocess.Popen(command, cwd=GAME.parent, env=os.environ | environment, stdout=subprocess.PIPE) as game:
        return [time.perf_counter() - began for _ in game.stdout]


def start_times(folder: Path) -> None:
    window, title, playable = start(ELBOW_ROOM_CACHE=str(folder / "cache"))
    rows = {
        "First start, to the window": window,
        "First start, to the title": title,
        "First start, to a level": playable,
    }
    rows["Later starts, to the title"] = median(start(ELBOW_ROOM_CACHE=str(folder / "cache"))[-1] for _ in range(5))
    print_table("Starting", ("Job", "Wall time"), ((name, duration(seconds)) for name, seconds in rows.items()))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ELBOW_ROOM_HOME"] = folder
        for measure in (tick_times, start_times):
            measure(Path(folder))


if __name__ == "__main__":
    main()
