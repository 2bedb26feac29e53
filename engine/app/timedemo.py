"""Timing whole frames: a replay's commands go through the real play screen, two ticks a frame."""

from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import pygame

from ..control.actions import Input
from ..errors import Refusal
from ..play.catalogue import entry_for
from ..saves.replays.replay import Replay, read_replay
from ..sim.clock import TICK
from ..sim.command import Command
from .arcade.game import GameScreen
from .live.live_run import LiveRun
from .play.screen import PlayScreen
from .shell.loop import App

_TICKS_A_FRAME = 2


class _ReplayedRun(LiveRun):
    def __init__(self, app: App, replay: Replay) -> None:
        super().__init__(app, replay.level)
        self._replay, self._commands, self.started = replay, replay.commands, True

    def command(self) -> Command:
        """The recorded command. The recorded keys are still turned into one, so that a tick costs as in play."""
        self.command_source.command(Input(self._replay.held(self.run.tick), self.viewport.orbit.steering_yaw))
        return self._commands[min(self.run.tick, len(self._commands) - 1)] if len(self._commands) else super().command()


class _DemoScreen(PlayScreen):
    """It never pauses, and it keeps no record."""

    def handle(self, event: pygame.Event) -> bool:
        return True

    def finish(self, replay: Replay) -> None:
        pass


class _GameDemoScreen(_DemoScreen, GameScreen):
    """With a game's score and orders over it."""


def time_replay(app: App, path: Path) -> dict[str, Any]:
    replay = read_replay(path)
    app.settings.practice, app.resolution.fixed = False, True
    live = _ReplayedRun(app, replay)
    screen = _GameDemoScreen if replay.source.file.game else _DemoScreen
    app.show([screen(app, entry_for(replay.source), live)], fade=False)
    app.frame(0.0)  # as in play, the level is on the screen before its clock starts
    app.audio.finish_loading()
    frames, scenes = [], []
    for _ in range(max(-(-replay.ticks // _TICKS_A_FRAME), 1)):
        app.window.hidden, began = False, perf_counter()
        app.frame(_TICKS_A_FRAME * TICK)
        if not app.screens:
            raise Refusal("the window was closed before the replay ended")
        frames.append(perf_counter() - began)
        scenes.append(live.viewport.scene_seconds)
    return {"frames": len(frames), "frame_ms": frame_spread(frames), "scene_ms": frame_spread(scenes)}


def frame_spread(times: list[float]) -> dict[str, float]:
    """Of seconds, in milliseconds."""
    values = np.percentile(times, (50, 99, 100)).tolist()
    return {name: round(1000 * value, 3) for name, value in zip(("median", "p99", "longest"), values, strict=True)}
