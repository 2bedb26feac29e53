"""Faults that show only on someone else's keyboard, display or processor."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pygame
import pytest
from app.headless import player_at_title
from sample_runs import ROOT, won_replay

from engine import jit
from engine.app.shell import warming
from engine.view.export import export
from engine.view.picture import picture

# Prints the code of each kernel that feeds the simulation. What comes from the cache cannot be inspected.
INSPECTION = """
import json
from engine import jit
from engine.app.shell import warming
for layer in warming.LAYERS:
    if layer != "view":
        warming._warm_up(layer)
kernels = {f"{k.__module__}.{k.__name__}": k for k in jit.KERNELS}
print(json.dumps({name: [*k.inspect_llvm().values(), *k.inspect_asm().values()] for name, k in kernels.items()}))
"""
LOOSE_ARITHMETIC = (
    r"\bf(?:add|sub|mul|div) (?:fast|contract|reassoc|arcp|afn)|@llvm\.fm(?:a|uladd)\.|\bv?fn?m(?:add|sub)"
)
C_LIBRARY = r"@(?:llvm\.)?(?:a?sin|a?cos|a?tan2?|exp|log|pow|hypot|cbrt)f?[.(]"


def test_on_a_dense_display_the_game_fills_every_pixel_and_a_click_finds_its_button(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with player_at_title() as player:
        pixels, window = pygame.Surface((1600, 1200), 0, 32), player.app.window
        pixels.fill("magenta")
        with monkeypatch.context() as patch:
            patch.setattr(window, "native", SimpleNamespace(size=(800, 600), get_surface=lambda: pixels, flip=bool))
            player.app.redraw()
            player.wait()
            assert not pygame.mask.from_threshold(pixels, "magenta", (1, 1, 1)).count()
            x, y = player.screen.ui.pixels(player.screen.ui.focus.places["quit"]).center
            player.click((x // 2, y // 2))
        assert not player.app.screens


def test_a_window_that_opened_smaller_than_its_setting_stays_so_when_another_setting_changes(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with player_at_title((800, 600)) as player:
        player.press("RETURN V")
        assert player.app.settings.camera and player.app.window.surface.size == (800, 600)


def test_warming_up_exporting_and_drawing_at_once_is_safe(tmp_path):
    """numba's own thread pool aborts the process if two threads enter it, so no kernel may use it."""
    replay, size = won_replay(), (160, 90)
    alone = picture(replay.level, size=size).tobytes()
    with ThreadPoolExecutor(4) as pool:
        warmed = pool.map(warming._warm_up, ["view", "bots"])
        exported = pool.submit(list, export(replay, tmp_path / "run.gif", size=size))
        assert set(pool.map(lambda _: picture(replay.level, size=size).tobytes(), range(6))) == {alone}
        assert list(warmed) and exported.result()
    assert not any(kernel.targetoptions.get("parallel") for kernel in jit.KERNELS)


@pytest.mark.slow
def test_no_fused_multiply_add_or_c_library_function_reaches_the_simulation(tmp_path):
    environment = os.environ | {"ELBOW_ROOM_CACHE": str(tmp_path)}
    printed = subprocess.run([sys.executable, "-c", INSPECTION], cwd=ROOT, env=environment, capture_output=True).stdout
    code = {name: "".join(listings) for name, listings in json.loads(printed).items()}
    for name in (
        "physics.step.step",
        "sim.step.step",
        "sim.motion.approach",
        "sim.toys.work.work_toys",
        "play.tick.tick",
    ):
        assert "fmul double" in code[f"engine.{name}"], name
    assert not {name: found for name in code if (found := re.findall(f"{LOOSE_ARITHMETIC}|{C_LIBRARY}", code[name]))}


TOYS = """format = 1
name = "Toys"
limits = { seconds = 2 }
arm = [{ model = "learm" }]
block = [{ colour = "red", at = [120, 0, 25], shape = "ball" },
         { colour = "red", at = [0, 300, 30], hinge = { at = [0, 300, 60], axis = [1, 0, 0] } }]
dispenser = [{ at = [300, 0, 90], blocks = [{ colour = "blue" }] }]
fan = [{ at = [250, 0, 30], size = 99, reach = 300, push = 5000 }]
"""

WARMED_IN_TWO_STAGES = """
import sys
from pathlib import Path
from engine import jit
from engine.app.shell import warming
from engine.control.actions import Action, Input
from engine.control.command_source import CommandSource
from engine.play.level import load_level
from engine.play.run import Run
from engine.play.warm_up import needs_toys

def compiled():
    return {kernel.__name__: len(kernel.signatures) for kernel in jit.KERNELS if kernel.signatures}

levels = [load_level(Path(path)) for path in sys.argv[1:]]
for toys in (False, True):
    for layer in warming.LAYERS:
        if (warming.LAYERS[layer].stage is warming.Stage.TOYS) == toys:
            warming._warm_up(layer)
    before = compiled()
    for level in (level for level in levels if needs_toys(level) == toys):
        run = Run(level)
        keys = CommandSource(run.sim)
        for held in (Action.LEFT, Action.GRIP, Action.DOWN, Action.RIGHT, Action.GRIP, Action.FORWARD):
            for _ in range(60):
                run.step(keys.command(Input(held)))
            keys.guides()
        assert compiled() == before, (level.file.name, compiled().items() - before.items())
print(sum(map(needs_toys, levels)))
"""


@pytest.mark.slow
def test_a_level_calls_no_kernel_that_its_stage_of_warming_up_has_not_readied(tmp_path):
    (toys := tmp_path / "toys.toml").write_text(TOYS)
    examples = [path for path in (ROOT / "docs" / "examples").rglob("*.toml") if "model =" in path.read_text("utf-8")]
    levels = [*(ROOT / "levels").glob("*/*.toml"), *examples, toys]
    levels = [path for path in levels if path.name != "set.toml"]
    ran = subprocess.run(
        [sys.executable, "-c", WARMED_IN_TWO_STAGES, *levels], cwd=ROOT, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    assert int(ran.stdout) > 0
