"""Every screen that another opens by name, and the way from a file to its screen. This imports the whole game."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ..arms.library import is_arm_file
from ..errors import InputError
from ..play.catalogue import Entry, entry_at
from ..saves import packs
from ..saves.archives import is_archive
from ..saves.replays.replay import read_replay
from ..saves.replays.replay_file import is_replay
from ..words import counted
from .arcade.daily import DailyScreen
from .arcade.game import game_screen
from .arcade.game_over import GameOverScreen
from .arcade.menu import ArcadeScreen
from .arcade.setup import SetupScreen
from .factory.results import PuzzleResultsScreen
from .factory.screen import PuzzleScreen
from .lab import LabScreen
from .level_editor.opening import choosing_screen, editor_screen, remix_screen
from .macro_editor.screen import EditorScreen
from .menus.add_pack import AddPackScreen
from .menus.arms import ArmsScreen, open_robot
from .menus.export import ExportScreen
from .menus.guide import GuideScreen
from .menus.levels import LevelsScreen
from .menus.settings import SettingsScreen
from .menus.title import TitleScreen
from .menus.wardrobe import WardrobeScreen
from .menus.workshop import WorkshopScreen
from .pair.menu import TwoPlayersScreen, pair_screen
from .pair.round_over import RoundOverScreen
from .play.ending import ending_screen
from .play.failure import FailureScreen
from .play.opening import level_screen, race_screen
from .play.pause import PauseScreen
from .play.results import ResultsScreen
from .play.rivals import Rival
from .play.screen import PlayScreen
from .replays.list import ReplaysScreen
from .replays.watch import WatchScreen
from .shell.loading import once_ready
from .shell.screen import Screen, Shell
from .shell.warming import Stage

# `app.open(name, *arguments)` calls one of these with the shell and the arguments.
ROUTES: dict[str, Callable[..., Screen]] = {
    "title": TitleScreen,
    "levels": LevelsScreen,
    "level": level_screen,
    "race": race_screen,
    "two players": TwoPlayersScreen,
    "pair": pair_screen,
    "round over": RoundOverScreen,
    "pause": PauseScreen,
    "failure": FailureScreen,
    "results": ResultsScreen,
    "puzzle": PuzzleScreen,
    "puzzle results": PuzzleResultsScreen,
    "ending": ending_screen,
    "wardrobe": WardrobeScreen,
    "macro editor": EditorScreen,
    "arcade": ArcadeScreen,
    "game setup": lambda app, game: once_ready(app, Stage.TOYS, lambda: SetupScreen(app, game)),
    "game": game_screen,
    "game over": GameOverScreen,
    "daily": lambda app: once_ready(app, Stage.TOYS, lambda: DailyScreen(app)),
    "workshop": WorkshopScreen,
    "arms": lambda app, *choice: once_ready(app, Stage.PLAY, lambda: ArmsScreen(app, *choice)),
    "lab": lambda app, *model: once_ready(app, Stage.PLAY, lambda: LabScreen(app, *model)),
    "level editor": editor_screen,
    "choose a level to edit": choosing_screen,
    "remix": remix_screen,
    "export": ExportScreen,
    "add a pack": AddPackScreen,
    "replays": ReplaysScreen,
    "watch": WatchScreen,
    "settings": SettingsScreen,
    "guide": GuideScreen,
}


def open_title(app: Shell) -> None:
    app.routes, app.open_file = ROUTES, partial(_open_dropped, app)
    app.show([TitleScreen(app)])


def open_level(app: Shell, entry: Entry) -> None:
    if not entry.set_id:
        app.outside_levels[entry.path.resolve()] = None
    app.show([app.screens[0], level_screen(app, entry)])


def open_replay(app: Shell, path: Path) -> None:
    app.show([app.screens[0], WatchScreen(app, read_replay(path))])


def _install(app: Shell, path: Path) -> None:
    pack, levels = packs.install(path), LevelsScreen(app)
    app.last_played = pack.levels[0].path  # which is where the menu opens
    app.show([app.screens[0], levels])
    app.toast(f"Installed {pack.name}: {counted(len(pack.levels), 'level')}")


def _open_dropped(app: Shell, path: Path) -> None:
    """A replay that is dropped on its own level becomes the ghost."""
    if path.suffix.lower() in (".urdf", ".xacro", ".xml", ".csv", ".tsv") or is_arm_file(path):
        open_robot(app, path)
    elif path.name.lower().endswith((".toml", ".toml.txt")):
        open_level(app, entry_at(path))
    elif path.suffix.lower() == packs.SUFFIX or is_archive(path):
        _install(app, path)
    elif path.suffix.lower() == ".replay" or is_replay(path):
        replay = read_replay(path)
        playing = [s for s in app.screens if isinstance(s, PlayScreen) and s.entry.key == replay.summary.key]
        if playing:
            playing[0].race(Rival(path.stem, replay))
        else:
            app.show([app.screens[0], WatchScreen(app, replay)])
    else:
        raise InputError(
            f"{path.name}: drop a level (.toml), a pack ({packs.SUFFIX}), a replay (.replay) or a robot (.urdf, .csv)"
        )
