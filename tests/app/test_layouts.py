"""Real key presses on a real X server, under other keyboard layouts."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("Xvfb", "setxkbmap", "xdotool"))), reason="needs Xvfb, setxkbmap and xdotool"
)

PLAYER = """
import subprocess, sys, time
import pygame
from engine.app.input import Context, Controls
from engine.control.actions import Action

pygame.display.init()
pygame.display.set_mode((320, 240))
controls = Controls({})
controls.enter(Context.PLAY)

def wait_for(kind):
    deadline = time.monotonic() + 10
    while time.monotonic() < deadline:
        event = pygame.event.wait(50)
        controls.handle(event)
        if event.type == kind:
            return
    sys.exit(f"no {pygame.event.event_name(kind)}")

subprocess.run(["xdotool", "windowfocus", str(pygame.display.get_wm_info()["window"])], check=True)
wait_for(pygame.WINDOWFOCUSGAINED)
for layout in sys.argv[1:]:
    subprocess.run(["setxkbmap", layout], check=True)
    subprocess.run(["xdotool", "key", "25"], check=True)  # the position of a US keyboard's W
    wait_for(pygame.KEYUP)
    labels = controls.labels(Action.FORWARD, Action.LEFT, Action.BACK, Action.RIGHT)
    print(controls.tick(0.0).held.name, "".join(labels), controls.tick(0.0).held.value)
"""


@pytest.fixture
def display():
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-noreset"], stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def test_every_layout_moves_the_same_and_shows_its_own_labels(display):
    environment = {"DISPLAY": display, "SDL_VIDEODRIVER": "x11", "PYGAME_HIDE_SUPPORT_PROMPT": "1", "PYTHONUTF8": "1"}
    played = subprocess.run(
        [sys.executable, "-c", PLAYER, "fr", "us", "ru"],
        env=os.environ | environment,
        cwd=Path(__file__).parents[2],
        capture_output=True,
        encoding="utf-8",
        timeout=60,
    )
    assert played.stdout.splitlines() == ["FORWARD ZQSD 0", "FORWARD WASD 0", "FORWARD ЦФЫВ 0"], played.stderr
