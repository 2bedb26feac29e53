"""What a player waits for between runs, and what the game costs while it waits for the player. It needs a display."""

import time
import tomllib
from collections.abc import Callable
from pathlib import Path
from statistics import median

import pygame
import tomlkit

from engine.app.lab import LabScreen
from engine.app.menus.levels import LevelsScreen
from engine.app.play.opening import level_screen
from engine.app.play.screen import PlayScreen
from engine.app.replays.list import ReplaysScreen
from engine.app.shell.loop import App
from engine.app.shell.screen import Screen
from engine.play.catalogue import shipped_levels
from engine.saves.progress import campaign
from engine.saves.replays.library import save_replay
from engine.saves.replays.replay import read_replay

from .in_window import core_share, frame, loaded_game
from .timing import duration, print_table

MANY = 500


def opening(app: App, make: Callable[[], Screen]) -> float:
    """From choosing a screen to its first picture."""
    began = time.perf_counter()
    app.show([app.screens[0], make()])
    frame(app)
    return time.perf_counter() - began


def level_waits(app: App) -> dict[str, list[float]]:
    waits = {"Opening a level": [], "The frame of a restart": [], "The frame of a win": []}
    for entry in campaign():
        opened, restarted, won = waits.values()
        opened.append(opening(app, lambda entry=entry: level_screen(app, entry)))
        live = app.screen.live
        live.started = True
        for _ in range(30):
            frame(app)
        restarted.append(frame(app, "BACKSPACE"))
        assert live.run.tick == 0
        commands = read_replay(entry.proof).commands
        for command in commands[:-1]:
            live.step(command)
        live.started, live.command = True, lambda last=commands[-1]: last
        won.append(frame(app))
        assert not isinstance(app.screen, PlayScreen)
    return waits


def long_menu_waits(app: App, home: Path) -> dict[str, list[float]]:
    """Every level differs, so each card needs its own thumbnail."""
    (home / "levels").mkdir()
    shipped = [entry for entry in campaign() if entry.source.file.block]
    for number in range(MANY):
        entry = shipped[number % len(shipped)]
        table = tomllib.loads(entry.path.read_text(encoding="utf-8"))
        table["block"][0]["yaw"] = table["block"][0].get("yaw", 0) + number / 1000
        (home / "levels" / f"{number}.toml").write_text(tomlkit.dumps(table), encoding="utf-8")
        save_replay(read_replay(entry.proof), str(number))

    def own_levels() -> LevelsScreen:
        app.last_played = None
        screen = LevelsScreen(app)
        app.last_played = home / "levels" / "0.toml"
        return screen

    waits = {}
    for name, make in (("levels", own_levels), ("replays", lambda: ReplaysScreen(app))):
        waits[f"Opening a menu of {MANY} {name}"] = [opening(app, make) for _ in range(3)]
        waits[f"A frame of scrolling through those {name}"] = [frame(app, "DOWN" * (n % 4 == 0)) for n in range(400)]
    return waits


def idle_shares(app: App) -> dict[str, float]:
    shares = {}
    app.show(app.screens[:1])
    shares["The title, while its proofs play"] = core_share(app)
    app.frame(30.0)
    shares["The title, after half a minute"] = core_share(app)
    opening(app, lambda: LevelsScreen(app))
    core_share(app, 1.0)  # its thumbnails are being drawn
    shares["The level menu"] = core_share(app)
    opening(app, lambda: level_screen(app, shipped_levels()[0]))
    shares["A level, before its clock starts"] = core_share(app)
    app.screen.live.started = True
    shares["A level in play, at the display's rate"] = core_share(app)
    frame(app, "ESCAPE")
    shares["Paused"] = core_share(app)
    opening(app, lambda: LabScreen(app))
    app.screen.open_panel("Follow")
    shares["The Lab, with a panel open"] = core_share(app)
    app.show(app.screens[:1])
    pygame.event.post(pygame.Event(pygame.WINDOWMINIMIZED))
    shares["Minimised, at the title"] = core_share(app)
    pygame.event.post(pygame.Event(pygame.WINDOWRESTORED))
    return shares


def main() -> None:
    with loaded_game() as (app, home):
        shares = idle_shares(app)
        waits = level_waits(app) | long_menu_waits(app, home)
    rows = ((name, duration(median(times)), duration(max(times))) for name, times in waits.items())
    print_table("Waits at 1280x720, by the wall clock", ("Job", "Median", "Longest"), rows)
    print_table("Left alone", ("Screen", "Share of one core"), ((name, f"{s:.1%}") for name, s in shares.items()))


if __name__ == "__main__":
    main()
