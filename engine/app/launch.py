"""The ways into the window. Nothing here may import numba: the window opens first, and the game loads behind it."""

import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from types import ModuleType
from typing import Any

from ..errors import InputError, Refusal
from ..play.catalogue import Entry
from .menus.guide import GuideScreen
from .shell.loading import LoadingScreen
from .shell.loop import App
from .shell.warming import Stage


def title() -> None:
    _run(lambda app: None, Stage.MENUS)


def play(entry: Entry) -> None:
    _run(lambda app: _routes().open_level(app, entry))


def lab(model: str | None) -> None:
    _run(lambda app: app.open("lab", model))


def edit(path: Path | None) -> None:
    _run(lambda app: app.open("level editor", path))


def watch(path: Path) -> None:
    _run(lambda app: _routes().open_replay(app, path))


def spectate() -> None:
    """The window of `Game.watch`. Its one line of output is empty once it is ready, or else says what is wrong."""

    def begin(app: App) -> None:
        from .replays.spectate import SpectateScreen

        print(flush=True)
        app.show([SpectateScreen(app, open(sys.stdin.fileno(), "rb", closefd=False))])  # noqa: SIM115

    try:
        _run(begin, Stage.TOYS)
    except (InputError, Refusal) as error:
        print(error, flush=True)


def timedemo(path: Path, size: tuple[int, int]) -> dict[str, Any]:
    with closing(App(exact_size=size)) as app:
        app.push(loading := LoadingScreen(app, app.quit, _routes))
        app.run(attended=False)
        if not loading.loaded:
            raise Refusal("the window was closed before the replay began")
        from .timedemo import time_replay

        return time_replay(app, path)


def _run(begin: Callable[[App], None], stage: Stage = Stage.PLAY) -> None:
    """Loads the game up to `stage`, shows the title, and lets `begin` put another screen over it."""

    def loaded() -> None:
        _routes().open_title(app)
        try:
            begin(app)
        except InputError as error:
            app.toast(str(error), bad=True)

    with closing(App()) as app:
        app.stop_on_signals()
        app.routes = {"guide": GuideScreen}  # it can be read while the rest loads
        app.push(LoadingScreen(app, loaded, _routes, stage))
        app.run()


def _routes() -> ModuleType:
    from . import routes

    return routes
