"""The game in a window of this process, for benchmarks that press its keys and time its frames."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pygame

from engine.app.routes import open_title
from engine.app.shell.loading import LoadingScreen
from engine.app.shell.loop import App


@contextmanager
def loaded_game(size: tuple[int, int] = (1280, 720)) -> Iterator[tuple[App, Path]]:
    """At its title, with an empty data folder."""
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    with tempfile.TemporaryDirectory() as home:
        os.environ["ELBOW_ROOM_HOME"] = home
        with closing(App(size)) as app:
            app.resolution.fixed = True
            app.push(LoadingScreen(app, app.quit))
            app.run(attended=False)
            open_title(app)
            app.audio.finish_loading()
            yield app, Path(home)


def post_key(name: str, down: bool) -> None:
    kind = pygame.KEYDOWN if down else pygame.KEYUP
    pygame.event.post(pygame.Event(kind, scancode=getattr(pygame, f"KSCAN_{name}"), key=0, mod=0))


def frame(app: App, key: str = "") -> float:
    """The seconds that the next picture takes, after a tap on `key`."""
    if key:
        post_key(key, down=True)
    began = time.perf_counter()
    app.redraw()
    app.frame(1 / 60)
    seconds = time.perf_counter() - began
    if key:
        post_key(key, down=False)
    return seconds


def core_share(app: App, seconds: float = 5.0) -> float:
    """Of one core, with the top screen left alone in the real loop."""
    for _ in range(30):
        app.frame(0.1)
    screens, plain, began, used = app.screens, app.frame, time.perf_counter(), time.process_time()

    def until_time_is_up(passed: float) -> None:
        plain(passed)
        if time.perf_counter() > began + seconds:
            app.screens = []

    app.frame = until_time_is_up
    app.run(attended=False)
    app.screens, app.frame = screens, plain
    return (time.process_time() - used) / (time.perf_counter() - began)
