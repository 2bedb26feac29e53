"""Makes the manual's pictures afresh, with no display: `python -m docs.pictures`."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

import pygame
from PIL import Image

from engine.app.lab import LabScreen
from engine.app.loop import App

FOLDER = Path(__file__).with_suffix("")
SIZE = 1080, 675

Pictures = Iterator[tuple[str, Image.Image]]


def photograph(app: App, seconds: float = 1.0) -> Image.Image:
    """The window, once that much time has passed."""
    for _ in range(round(30 * seconds)):
        app.redraw()
        app.frame(1 / 30)
    return Image.frombytes("RGB", SIZE, pygame.image.tobytes(app.window.surface, "RGB"))


def lab(app: App) -> Pictures:
    def show(model: str, panel: str, target: tuple[float, float, float] | None = None) -> None:
        app.show([screen := LabScreen(app, model)], fade=False)
        screen.open_panel(panel)
        if target:
            screen.lab.aim_at(target)
            screen.panel.retarget()

    show("learm", "")
    yield "lab", photograph(app)
    show("long-reach", "Follow", (1.9, -0.6, 1.2))
    yield "lab-follow", photograph(app, 2.0)
    show("six-axis", "Plan", (0.1, -0.5, 0.35))
    yield "lab-plan", photograph(app)
    show("desk", "Branches", (0.11, 0.0, 0.04))
    yield "lab-branches", photograph(app)
    show("helyx-side", "Tendons")
    yield "lab-tendons", photograph(app)


PICTURES: list[Callable[[App], Pictures]] = [lab]


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", ELBOW_ROOM_HOME=home)
        with closing(App(SIZE)) as app:
            app.resolution.fixed = True
            for make in PICTURES:
                for name, picture in make(app):
                    path = FOLDER / f"{name}.png"
                    picture.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(path, optimize=True)
                    print(f"{path.name}: {path.stat().st_size // 1024} kB")


if __name__ == "__main__":
    main()
