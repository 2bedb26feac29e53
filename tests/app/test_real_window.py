"""The game as it is started and played: its own process, and a real window."""

import json
import os
import subprocess
import sys

import pytest
from app.real_window import real_game

from engine import paths
from engine.app.shell.warming import LAYERS
from engine.play.catalogue import shipped_levels
from engine.saves.records import Records
from engine.saves.replays.verification import verify

COMPILED = "[(k.__name__, len(k.signatures)) for k in sys.modules['engine.jit'].KERNELS if k.signatures]"


def game(*arguments, **environment):
    unset = {"DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER", "PYGAME_HIDE_SUPPORT_PROMPT"}
    environment = {name: value for name, value in os.environ.items() if name not in unset} | environment
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, cwd=paths.ENGINE.parent, env=environment, capture_output=True, text=True, timeout=300
    )


def test_real_keys_win_the_first_level_with_nothing_compiled_in_play_and_the_record_is_saved():
    first = shipped_levels()[0]
    block, pad = first.source.file.block[0].at[1] / 1000, first.source.file.zone[0].at[1] / 1000
    controller = "screen.live.command_source.controller"
    with real_game() as window:
        window.wait_for("name == 'TitleScreen'")
        compiled = window.ask(COMPILED)
        window.press("Return")
        window.hold("a", until=f"{controller}.at[1] < {block + 0.015}")
        window.hold("space", until=f"{controller}.arm.hold and not screen.live.command_source.busy")
        window.hold("d", until=f"{controller}.at[1] > {pad - 0.015}")
        window.wait_for(f"max(map(abs, {controller}.velocity)) < 0.001")
        window.press("space")
        window.wait_for("name == 'ResultsScreen' and screen._celebrated and screen._age > screen._celebrated + 0.3")
        assert window.ask(COMPILED) == compiled
        shown = window.ask("screen.time")
    assert window.process.returncode == 0
    record = Records().best(first)
    assert record.ticks == shown and verify(record.replay()).ok


@pytest.mark.slow
def test_resizing_and_full_screen_work_in_any_order_and_leaving_the_window_pauses():
    with real_game("play", shipped_levels()[0].id, desktop=(1600, 900)) as window:
        window.wait_for("name == 'PlayScreen'")
        for step in ((800, 600), "F11", "F11", (1501, 777), "F11", "F11", (900, 880)):
            full = window.ask("app.window.full_screen")
            window.press(step) if step == "F11" else window.resize(*step)
            window.wait_for(f"app.window.full_screen == {full ^ (step == 'F11')}")
            window.wait_for("screen.ui.surface.size == app.window.native.size")
        window.wait_for("name == 'PlayScreen' or name == 'PauseScreen'")
        window.xdotool("windowunmap", window.window)
        window.wait_for("name == 'PauseScreen' and app.window.hidden")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_says_so_in_one_line():
    done = game("game.py")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1) and "no display" in done.stderr


def test_the_window_opens_before_numba_is_imported():
    script = "from engine.app import launch; import sys; launch.App(); print('numba' in sys.modules)"
    assert game("-c", script, SDL_VIDEODRIVER="dummy").stdout == "False\n"


@pytest.mark.slow
def test_timedemo_plays_two_ticks_a_frame_prints_only_json_and_keeps_no_record(driver, home, tmp_path):
    driver.win()
    replay = driver.screen.replay
    (tmp_path / "run.replay").write_bytes(replay.to_bytes())
    arguments = "game.py", "timedemo", tmp_path / "run.replay", "--size", "320x180", "--json"
    result = json.loads(game(*arguments, SDL_VIDEODRIVER="dummy", ELBOW_ROOM_HOME=str(tmp_path / "other")).stdout)
    assert result["frames"] == -(-replay.ticks // 2)
    assert 0 < result["scene_ms"]["median"] < result["frame_ms"]["median"] <= result["frame_ms"]["p99"]
    assert not (tmp_path / "other" / "records").exists()


def test_closing_the_window_while_it_compiles_ends_at_once_and_leaves_no_process(tmp_path):
    with real_game(ELBOW_ROOM_CACHE=str(tmp_path)) as window:
        window.wait_for("screen._warming and screen._warming._children")
        children = window.ask("[child.pid for child in screen._warming._children]")
    assert window.process.returncode == 0
    for child in children:
        with pytest.raises(ProcessLookupError):
            os.kill(child, 0)


@pytest.mark.slow
def test_with_no_cache_and_nowhere_to_keep_one_the_window_stays_alive_and_shows_progress(tmp_path):
    (tmp_path / "file").touch()
    with real_game(ELBOW_ROOM_CACHE=str(tmp_path / "file" / "cache")) as window:
        window.wait_for("screen._warming and screen._warming.share(1) > 0.1")
        window.resize(900, 700)
        window.wait_for("screen._warming.share(1) > 0.4")
        window.wait_for("name == 'TitleScreen'")
        window.press("Return")  # the level's own kernels are still being compiled
        window.wait_for("name == '_WaitingScreen'")
        window.wait_for("name == 'PlayScreen' and app.warming.has_reached(3)")
        # Each layer gives up at its first miss; the rest is compiled in other processes.
        misses = "sum(sum(k.stats.cache_misses.values()) for k in sys.modules['engine.jit'].KERNELS)"
        assert window.ask(misses) <= len(LAYERS)
