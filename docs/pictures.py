"""Makes the manual's pictures afresh, with no display: `python -m docs.pictures`."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

import pygame
from PIL import Image, ImageDraw, ImageFont, ImageSequence

from engine.app.lab import LabScreen
from engine.app.level_editor.opening import remix_screen
from engine.app.shell.loop import App
from engine.planning.scripts import finish
from engine.play.catalogue import find_level
from engine.saves.replays.replay import read_replay
from engine.sim.clock import seconds
from engine.view.export import export
from engine.view.picture import picture

FOLDER = Path(__file__).with_suffix("")
SIZE = 1080, 675

# The clips that open the README: a level, and how many seconds before the end of its proof the clip starts and stops.
OPENING = {"wrecking-ball": (5.0, 0), "rush-hour": (4.0, 0), "knock-on-effect": (5.5, 0), "big-bang": (6.9, 2.1)}
# For each picture of an arm: a level, and how far through its proof.
PORTRAITS = {
    "learm": ("long-way-round", 0.4),
    "desk": ("pigeon-post", 0.4),
    "six-axis": ("cubby-hole", 0.4),
    "long-reach": ("high-rise", 0.4),
    "helyx-side": ("first-curl", 0.4),
    "helyx-hanging": ("crack-the-whip", 0.4),
    "helyx-twin": ("pass-the-parcel", 0.4),
    "finals": ("curtain-call", 0.4),
}
# For each example level: how far through its replay.
EXAMPLES = {
    "hanoi": 0.52,
    "jenga": 0.3,
    "bowling": 0.71,
    "catapult": 0.73,
    "pyramid": 0.9,
    "traffic-light": 0.88,
    "vase": 0.72,
    "catch": 0.61,
}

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
    show("six-axis", "Matrices")
    yield "lab-matrices", photograph(app)
    show("desk", "IK", (0.12, 0.0, 0.13))
    yield "lab-ik", photograph(app, 2.0)
    show("desk", "Branches", (0.11, 0.0, 0.04))
    yield "lab-branches", photograph(app)
    show("helyx-side", "Tendons")
    yield "lab-tendons", photograph(app)


def arms(app: App) -> Pictures:
    for name, (level, share) in PORTRAITS.items():
        proof = read_replay(find_level(level).proof)
        yield name, picture(proof.level, proof.snapshot(share * proof.ticks), (560, 400))


def examples(app: App) -> Pictures:
    size, columns, font = (400, 300), 4, ImageFont.load_default(22)
    sheet = Image.new("RGB", (size[0] * columns, size[1] * len(EXAMPLES) // columns))
    for index, (name, share) in enumerate(EXAMPLES.items()):
        replay = read_replay(Path(__file__).with_name("examples") / f"{name}.replay")
        tile = picture(replay.level, replay.snapshot(share * replay.ticks), size)
        ImageDraw.Draw(tile).text(
            (12, 264), replay.level.file.name, "white", font, stroke_width=3, stroke_fill="#111524"
        )
        sheet.paste(tile, (index % columns * size[0], index // columns * size[1]))
    yield "examples", sheet


def editor(app: App) -> Pictures:
    app.show([screen := remix_screen(app, find_level("bank-holiday"))])
    screen.draft.cursor = (("solid", 1),)
    while not screen.reviewer.attempt or screen.palette.waiting:
        app.frame(0.1)
        time.sleep(0.1)
    yield "editor", photograph(app)


def opening(path: Path) -> None:
    """Each clip is exported as a GIF with its own colours, and cut before its confetti has fallen."""
    frames = []
    for level, (start, stop) in OPENING.items():
        proof, length = read_replay(find_level(level).proof), start - stop
        finish(export(proof, path, at=max(seconds(proof.ticks) - start, 0.0)))
        with Image.open(path) as clip:
            frames += [frame.convert("RGB") for frame in islice(ImageSequence.Iterator(clip), round(25 * length))]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=40, loop=0, optimize=True)


PICTURES: list[Callable[[App], Pictures]] = [lab, arms, examples, editor]


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    opening(FOLDER / "play.gif")
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", ELBOW_ROOM_HOME=home)
        with closing(App(SIZE)) as app:
            app.resolution.fixed = True
            for make in PICTURES:
                for name, image in make(app):
                    path = FOLDER / f"{name}.png"
                    image.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(path, optimize=True)
                    print(f"{path.name}: {path.stat().st_size // 1024} kB")


if __name__ == "__main__":
    main()
