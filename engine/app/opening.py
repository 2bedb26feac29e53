"""From a level, a replay or a dropped file to its screen. Importing this brings in the whole game."""

from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..play.catalogue import entry_at
from ..saves.replays.replay import read_replay
from ..saves.replays.replay_file import is_replay
from .menus.title import TitleScreen
from .play.rivals import Rival
from .play.screen import PlayScreen, level_screen
from .replays.watch import WatchScreen

if TYPE_CHECKING:
    from .shell.loop import App


def open_title(app: "App") -> None:
    app.home = lambda: TitleScreen(app)
    app.open_file = lambda path: _open_dropped(app, path)
    app.show([app.home()])


def open_level(app: "App", path: Path) -> None:
    entry = entry_at(path)
    if not entry.set_id:
        app.visitors[path.resolve()] = None
    app.show([app.screens[0], level_screen(app, entry)])


def open_replay(app: "App", path: Path) -> None:
    app.show([app.screens[0], WatchScreen(app, read_replay(path))])


def _open_dropped(app: "App", path: Path) -> None:
    """A replay that is dropped on its own level becomes the ghost."""
    if path.suffix.lower() == ".toml":
        open_level(app, path)
    elif path.suffix.lower() == ".replay" or is_replay(path):
        replay = read_replay(path)
        playing = [s for s in app.screens if isinstance(s, PlayScreen) and s.entry.key == replay.summary.key]
        if playing:
            playing[0].race(Rival(path.stem, replay))
        else:
            app.show([app.screens[0], WatchScreen(app, replay)])
    else:
        raise InputError(f"{path.name}: drop a level (.toml) or a replay (.replay)")
