"""The ways into the window. Nothing here may import numba: the window opens first, and the game loads behind it."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from ..errors import InputError, Refusal
from .shell.loading import LoadingScreen
from .shell.loop import App


def title() -> None:
    _run(lambda app: None)


def play(path: Path) -> None:
    def begin(app: App) -> None:
        from .opening import open_level

        open_level(app, path)

    _run(begin)


def lab(model: str | None) -> None:
    def begin(app: App) -> None:
        from .lab import LabScreen

        app.push(LabScreen(app, model))

    _run(begin)


def watch(path: Path) -> None:
    def begin(app: App) -> None:
        from .opening import open_replay

        open_replay(app, path)

    _run(begin)


def timedemo(path: Path, size: tuple[int, int]) -> dict[str, Any]:
    with closing(App(exact_size=size)) as app:
        app.push(loading := LoadingScreen(app, app.quit))
        app.run(attended=False)
        if not loading.loaded:
            raise Refusal("the window was closed before the replay began")
        from .timedemo import time_replay

        return time_replay(app, path)


def _run(begin: Callable[[App], None]) -> None:
    """Loads the game, shows the title, and lets `begin` put another screen over it."""

    def loaded() -> None:
        from .opening import open_title

        open_title(app)
        try:
            begin(app)
        except InputError as error:
            app.toast(str(error), bad=True)

    with closing(App()) as app:
        app.push(LoadingScreen(app, loaded))
        app.run()
        app.save_window_size()
