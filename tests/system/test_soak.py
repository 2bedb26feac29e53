"""Short runs of the soak. `python tests/system/soak.py` runs it for an hour on each arm."""

import subprocess
import sys

import pytest
from app.headless import player_at_title
from system import soak

from engine.arms.arm_file import shipped_arms


def test_a_short_soak_breaks_nothing_and_compiles_nothing(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with player_at_title() as player:
        done = soak.Soak(player, "learm", seed=1).run(minutes=0.1, frames=90)
    assert {"Title", "Play", "Lab", "Editor", "Results", "BrokenLevel"} <= set(done.screens)


@pytest.mark.slow
def test_every_arm_soaks_for_minutes_with_bounds_checked():
    assert soaked(*shipped_arms()).count("growth") == len(shipped_arms())


@pytest.mark.slow
def test_every_other_mode_soaks_for_minutes_with_bounds_checked():
    report = soaked(soak.MODES)
    for screen in ("Game", "TwoPlayers", "PuzzleResults", "Daily", "LevelEditor", "Export", "Wardrobe"):
        assert f"'{screen}'" in report


def soaked(*arms):
    done = subprocess.run([sys.executable, soak.__file__, "--minutes", "3", *arms], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
