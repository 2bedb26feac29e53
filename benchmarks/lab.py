"""The Lab: a whole frame at 1280x720 with each panel open and the arm in motion. It needs a display.

Frames are timed by the wall clock, at full resolution, with two ticks in each.
"""

import time
from math import cos, sin

import numpy as np

from engine.app.lab import LabScreen
from engine.app.lab.planning import PlanPanel
from engine.app.shell.loop import App

from .in_window import loaded_game
from .timing import print_table

MODELS = "learm", "desk", "six-axis", "long-reach", "helyx-side"
FRAMES, ROUNDS = 70, 2


def stir(screen: LabScreen, frame: int) -> None:
    """Gives the open panel its heaviest work: a move under way, or a target that never rests."""
    lab, panel = screen.lab, screen.panel
    if isinstance(panel, PlanPanel):
        if not lab.moving:
            panel.go()
    elif panel.keeps_target:
        circle = np.array((cos(frame / 15) - 1, 0.0, sin(frame / 15) + 1))
        lab.aim_at(lab.tool(lab.rig.start)[1] + 0.06 * lab.arm.reach * circle)
        panel.retarget()
    else:
        lab.set_joints(lab.rig.start - 0.1 * lab.arm.scales * (1 - cos(frame / 15)))


def frame_times(app: App, screen: LabScreen, title: str) -> list[float]:
    screen.restart()
    screen.open_panel(title)
    screen.live.viewport.orbit.choose("PCA" if title == "Cameras" else "MANUAL")
    times = []
    for frame in range(FRAMES):
        began = time.perf_counter()
        stir(screen, frame)
        app.redraw()
        app.frame(1 / 60)
        times.append(time.perf_counter() - began)
    return times[10:]


def main() -> None:
    cells: dict[str, dict[str, str]] = {}
    with loaded_game() as (app, _):
        for model in MODELS:
            app.show([screen := LabScreen(app, model)], fade=False)
            for title in ("", *screen.kinds):
                rounds = [np.percentile(frame_times(app, screen, title), (50, 95)) for _ in range(ROUNDS)]
                median, slow = 1000 * min(rounds, key=lambda spread: spread[0])
                cells.setdefault(title or "none", {})[model] = f"{median:.1f} ({slow:.1f})"
    rows = [(title, *(row.get(model, "") for model in MODELS)) for title, row in cells.items()]
    print_table("A frame of the Lab at 1280x720, in ms: median (95th percentile)", ("Panel", *MODELS), rows)


if __name__ == "__main__":
    main()
