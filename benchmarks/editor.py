"""The level editor in a level of 500 things: whole frames at 1280x720, with `check` at work in its other process.

It needs a display. Each figure is given by the wall clock, and as the processor time of the game's own threads.
"""

import time
from collections.abc import Callable, Iterator
from math import cos, sin

import numpy as np
import pygame

from engine.app.level_editor.screen import LevelEditorScreen
from engine.app.shell.loop import App
from engine.play.catalogue import find_level
from engine.toml_text import as_file

from .in_window import frame, loaded_game, post_key
from .timing import print_table

FRAMES = 120


def crowd() -> str:
    blocks = [{"colour": "red", "at": [300 + 70 * (i % 20), 70 * (i // 20) - 700, 25]} for i in range(400)]
    solids = [{"at": [-200 - 60 * (i % 10), 60 * (i // 10) - 300, 20], "size": [20, 30, 40]} for i in range(97)]
    zones = [{"name": name, "at": [100, y, 0], "size": [80, 80]} for name, y in (("left", 120), ("right", -120))]
    return as_file(
        {"format": 1, "name": "Crowd", "arm": [{"model": "learm"}], "block": blocks, "solid": solids, "zone": zones}
    )


def timed(step: Callable[[], object]) -> tuple[float, float]:
    began, used = time.perf_counter(), time.process_time()
    step()
    return time.perf_counter() - began, time.process_time() - used


def dragged(app: App, start: tuple[float, float]) -> Iterator[tuple[float, float]]:
    """The first frame takes hold, and the last lets go."""
    pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=start, button=1))
    for count in range(FRAMES):
        at = start[0] + 90 * sin(count / 9 + 1), start[1] + 40 * cos(count / 13)
        pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=at, rel=(0, 0), buttons=(1, 0, 0)))
        yield timed(lambda: frame(app))
    pygame.event.post(pygame.Event(pygame.MOUSEBUTTONUP, pos=at, button=1))
    yield timed(lambda: frame(app))


def cells(name: str, times: list[tuple[float, float]]) -> list[str]:
    wall, used = 1000 * np.array(times).T
    return [name, *(f"{ms:.1f}" for ms in (np.median(wall), np.percentile(wall, 95), np.median(used)))]


def rows(app: App, editor: LevelEditorScreen) -> Iterator[list[str]]:
    ends = []
    for name, select in (("one block", lambda: None), ("499 things", editor.actions.select_all)):
        select()
        at = np.add(editor.draft.table["block"][210]["at"], (0, 0, 25)) / 1000
        first, *middle, last = dragged(app, tuple(editor.view.camera.project(at, app.window.surface.size)[:2]))
        ends += first, last
        editor.draft.undo()
        frame(app)
        yield cells(f"dragging {name}", middle)
    yield cells("taking hold, or letting go", ends)
    yield from trips(app, "")
    app.open("remix", find_level("bank-holiday"))
    while app.screen.reviewer.attempt is None or app.screen.palette.waiting:
        frame(app)
        time.sleep(0.05)
    yield from trips(app, ", in Bank Holiday")


def trips(app: App, where: str) -> Iterator[list[str]]:
    times = []
    for key in ("P", "ESCAPE") * 5:
        post_key(key, down=False)
        times.append(timed(lambda key=key: frame(app, key)))
    yield cells(f"from the editor to play{where}", times[::2])
    yield cells("and back", times[1::2])


def main() -> None:
    with loaded_game() as (app, home):
        (path := home / "crowd.toml").write_text(crowd(), encoding="utf-8")
        app.settings.reduced_motion = True
        app.open("level editor", path)
        editor = app.screen
        while editor.reviewer.remarks is None or not editor.reviewer.ranges or editor.palette.waiting:
            app.frame(0.1)
            time.sleep(0.05)
        print_table("The level editor, in ms", ("", "median", "95th percentile", "processor"), rows(app, editor))


if __name__ == "__main__":
    main()
