"""The game in a real window, on an X server of its own, pressed by xdotool.

    with real_game("play", "first-lift") as game:
        game.wait_for("name == 'PlayScreen'")
        game.hold("d", until="screen.live.run.tick > 30")

Expressions are evaluated in the game, where `app`, `screen` and the screen's class `name` are defined.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

PATIENCE = 180  # seconds: enough to compile everything on a busy machine


@contextmanager
def x_server(size=(1280, 720)):
    """Yields the name of the display."""
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", f"{size[0]}x{size[1]}x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@contextmanager
def window_manager(command, display):
    if not command:
        yield
        return
    environment = os.environ | {"DISPLAY": display}
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as manager:
        try:
            while subprocess.run(["xdotool", "get_desktop"], env=environment, capture_output=True).returncode:
                assert manager.poll() is None
            yield
        finally:
            manager.terminate()


@contextmanager
def real_game(*arguments, desktop=(1280, 720), manager=None, **environment):
    """`manager` is the command of a window manager, if there is to be one."""
    with x_server(desktop) as display, window_manager(manager, display):
        environment = os.environ | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11"} | environment
        command = [sys.executable, str(Path(__file__).with_name("probed_game.py")), *map(str, arguments)]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
        ) as run:
            try:
                yield Game(run, environment)
            finally:
                run.terminate()  # which the game takes as a request to quit
                try:
                    run.wait(20)
                finally:
                    run.kill()


class Game:
    def __init__(self, process, environment):
        self.process, self._environment = process, environment
        self.wait_for("app.frames > 0")
        self.window = self.xdotool("search", "--sync", "--onlyvisible", "--pid", process.pid).split()[0]
        self.xdotool("windowfocus", "--sync", self.window)  # there may be no window manager to do it
        self.wait_for("app.window.native.focused")

    def ask(self, expression):
        print(expression, file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        assert line, f"the game ended with status {self.process.wait()}"
        answer = json.loads(line)
        assert "error" not in answer, f"{expression}: {answer['error']}"
        return answer["value"]

    def wait_for(self, expression):
        deadline = time.monotonic() + PATIENCE
        while not self.ask(f"bool({expression})"):
            assert self.ask("name") != "CrashScreen", self.ask("screen.cause")
            assert time.monotonic() < deadline, f"never true: {expression}, on {self.ask('screen.ui.written')}"

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(
            command, env=self._environment, check=True, capture_output=True, text=True, timeout=60
        ).stdout

    def press(self, *keys):
        self.xdotool("key", *keys)
        self.settle()

    def hold(self, *keys, until):
        """Game time stops the moment `until` is true, and goes on once the keys are up."""
        self.ask(f"globals().update(hold_when={until!r})")
        self.xdotool("keydown", *keys)
        self.wait_for(until)
        self.xdotool("keyup", *keys)
        self.settle()
        self.ask("globals().update(hold_when='False')")

    def click(self, x, y, button=1):
        self.xdotool("mousemove", "--window", self.window, round(x), round(y), "click", button)
        self.settle()

    def resize(self, width, height):
        self.xdotool("windowsize", self.window, width, height, "windowmove", self.window, 0, 0)
        self.wait_for(f"app.window.surface.size == {(width, height)}")

    def settle(self):
        """Until the game has read all that was sent, and drawn its answer."""
        self.wait_for(f"turns >= {self.ask('turns') + 3}")

    def screenshot(self, path):
        """What the X server shows, which needs ImageMagick."""
        self.settle()
        self.wait_for("not app.fade.running")
        subprocess.run(["import", "-window", self.window, str(path)], env=self._environment, check=True)
