"""The game among other programs: floods of input, frame pacing, the window, input methods and quitting."""

import shutil
import signal
import sys
import tomllib
from contextlib import suppress

import pygame
import pytest
from app.real_window import real_game

from engine import paths
from engine.app.input import Shortcut
from engine.app.input.keys import Key
from engine.app.shell import loop
from engine.app.shell.screen import FULL_RATE, Screen
from engine.app.viewport.viewport import pixels_of
from engine.app.widgets import Area
from engine.control.actions import Action


def spin_wheel(player, notches):
    """As pygame reports it: with a press and a release of button 5 for each notch."""
    for _ in range(notches):
        player.post(pygame.MOUSEBUTTONDOWN, pos=(400, 300), button=5)
        player.post(pygame.MOUSEBUTTONUP, pos=(400, 300), button=5)
        player.post(pygame.MOUSEWHEEL, x=0, y=-1)


def click_madly(player, clicks, button=1):
    for _ in range(clicks):
        player.post(pygame.MOUSEBUTTONDOWN, pos=(400, 300), button=button)
        player.post(pygame.MOUSEMOTION, pos=(400, 300), rel=(0, 0), buttons=(1, 0, 0))
        player.post(pygame.MOUSEBUTTONUP, pos=(400, 300), button=button)


@pytest.mark.parametrize("flood", [spin_wheel, click_madly, lambda player, count: click_madly(player, count, 3)])
def test_a_key_after_a_flood_from_the_mouse_acts_in_the_same_frame(driver, flood):
    flood(driver, 500)
    driver.key(pygame.KEYDOWN, "ESCAPE")
    driver.wait(1)
    assert driver.at == "Pause" and "Resume" in driver.reads


def test_clicks_and_keys_in_one_frame_act_in_order_across_screens(newcomer):
    settings = newcomer.screen.ui.pixels(list(newcomer.screen.ui.focus.places.values())[5]).center
    newcomer.post(pygame.MOUSEBUTTONDOWN, pos=settings, button=1)
    newcomer.post(pygame.MOUSEBUTTONUP, pos=settings, button=1)
    for name in ("DOWN", "DOWN", "LEFT", "LEFT", "ESCAPE"):
        newcomer.key(pygame.KEYDOWN, name)
        newcomer.key(pygame.KEYUP, name)
    newcomer.wait(1)
    assert (newcomer.at, newcomer.app.settings.effects_volume) == ("Title", 0.8)


def test_a_drag_outlasts_the_wheel_and_other_buttons_and_adds_up_its_motions(driver):
    orbit = driver.screen.live.viewport.orbit
    yaw = orbit.camera.yaw
    driver.post(pygame.MOUSEBUTTONDOWN, pos=(400, 300), button=1)
    spin_wheel(driver, 3)
    driver.post(pygame.MOUSEBUTTONUP, pos=(400, 300), button=6)
    for x in range(100):
        driver.post(pygame.MOUSEMOTION, pos=(401 + x, 300), rel=(1, 0), buttons=(1, 0, 0))
    driver.wait(1)
    assert yaw - orbit.camera.yaw == pytest.approx(3.6 * 100 / 600)


def test_late_wake_ups_do_not_lower_the_frame_rate(newcomer, monkeypatch):
    class Clock:
        now, frames = 0.0, 0

        def perf_counter(self):
            return self.now

        def sleep(self, seconds):
            self.now, self.frames = self.now + seconds + 0.001, self.frames + 1
            if self.now >= 2:
                newcomer.app.quit()

    monkeypatch.setattr(loop, "time", clock := Clock())
    monkeypatch.setattr(newcomer.app, "frame", lambda seconds: None)
    newcomer.screen.frame_rate, newcomer.app.window.refresh_rate = FULL_RATE, 60
    newcomer.app.run()
    assert clock.frames == 120


def test_the_frame_rate_follows_the_window_to_another_display(newcomer, monkeypatch):
    monkeypatch.setattr(pygame.display, "get_desktop_refresh_rates", lambda: [60, 120])
    for display, rate in ((1, 120), (0, 60), (2, 60)):
        monkeypatch.setattr("engine.app.shell.desktop.display_of", lambda window, display=display: display)
        newcomer.send(pygame.WINDOWDISPLAYCHANGED, display_index=display)
        assert newcomer.app.window.refresh_rate == rate


@pytest.mark.parametrize("share", [1, 2])
def test_a_window_with_an_alpha_channel_shows_the_same_opaque_picture(driver, monkeypatch, share):
    viewport, ui = driver.screen.live.viewport, driver.screen.ui
    monkeypatch.setattr(driver.app.resolution, "size", lambda size: (size[0] // share, size[1] // share))
    pictures = []
    for flags in (0, pygame.SRCALPHA):
        ui.begin(window := pygame.Surface((800, 600), flags, 32), 1.0)
        viewport.draw(ui, driver.run.snapshot)
        pictures.append(pixels_of(window).copy())
    assert (pictures[0] & 0xFFFFFF == pictures[1] & 0xFFFFFF).all() and (pictures[1] >> 24).min() >= 250
    assert viewport._spare.width == (1 if share == 1 else 400)  # at full size it is drawn in place


def test_a_move_on_the_key_of_a_shifted_command_still_moves_and_is_shown_as_a_clash(driver):
    bindings = driver.app.controls.bindings
    bindings.bind(Action.RIGHT, Key.named("l"))
    assert bindings.clashes(Action.RIGHT) == [Shortcut.LOCK_VIEW]
    assert bindings.clashes(Shortcut.LOCK_VIEW) == [Action.RIGHT]
    assert bindings.meanings(Key.named("shift+l")) == [Action.RIGHT]
    driver.app.open("settings")
    driver.choose("Keys and gamepad")
    assert "Shift+L is the key of both “Right” and “Lock the view”" in driver.reads
    bindings.bind(Action.FINE, Key.named("lctrl"))
    assert bindings.meanings(Key.named("shift+l")) == [Shortcut.LOCK_VIEW] and not bindings.clashes(Action.RIGHT)


def test_a_mac_has_keys_for_help_and_full_screen_that_its_system_leaves_alone(newcomer, monkeypatch):
    controls = newcomer.app.controls
    monkeypatch.setattr(sys, "platform", "darwin")
    assert controls.labels(Shortcut.HELP, Shortcut.FULL_SCREEN) == ["Cmd+/", "Cmd+Enter"]
    for mod in (pygame.KMOD_LGUI, pygame.KMOD_LALT):
        for key, meaning in ((pygame.KSCAN_SLASH, Shortcut.HELP), (pygame.KSCAN_RETURN, Shortcut.FULL_SCREEN)):
            assert controls.handle(pygame.Event(pygame.KEYDOWN, scancode=key, key=0, mod=mod)) == [meaning]


def test_what_an_input_method_is_composing_is_shown_and_its_keys_are_left_to_it(newcomer):
    class Form(Screen):
        name = "old"

        def draw(self, ui):
            self.name = ui.entry(Area(10, 10, 300, 40), self.name)

    newcomer.app.push(form := Form(newcomer.app))
    newcomer.press("RETURN")
    newcomer.send(pygame.TEXTINPUT, text="a")
    newcomer.send(pygame.TEXTEDITING, text="にほ", start=2, length=0)
    newcomer.press("BACKSPACE RETURN")
    assert newcomer.reads == "aにほ" and form.name == "old"
    newcomer.send(pygame.TEXTINPUT, text="日本")
    newcomer.press("RETURN")
    assert form.name == "a日本"
    newcomer.press("RETURN")
    newcomer.send(pygame.TEXTINPUT, text="שלב ראשון")
    assert form.ui.caret.x < form.ui.pixels(Area(10, 10, 20, 40)).right  # such text ends at its left


def test_quitting_says_what_would_be_lost_and_ends_once_it_is_saved(newcomer, home):
    shutil.rmtree(home, ignore_errors=True)
    home.touch()  # a file where the folder should be
    newcomer.app.settings.larger_text = True
    newcomer.app.apply_settings()
    newcomer.send(pygame.WINDOWCLOSE, pygame.QUIT)
    assert newcomer.at == "Unsaved" and "settings" in newcomer.reads
    newcomer.choose("Keep playing")
    newcomer.choose("Quit")
    newcomer.choose("Try again")
    assert newcomer.at == "Unsaved"
    home.unlink()
    newcomer.choose("Try again")
    assert not newcomer.app.screens and "larger_text" in (home / "settings.toml").read_text()


def test_messages_name_the_players_folder_where_it_really_is(monkeypatch, tmp_path):
    (tmp_path / "real").mkdir()
    with suppress(OSError):
        (tmp_path / "seen").symlink_to(tmp_path / "real")
    if not (tmp_path / "seen").is_symlink():
        pytest.skip("links cannot be made here")
    monkeypatch.delenv("ELBOW_ROOM_HOME")
    monkeypatch.setattr("platformdirs.user_data_dir", lambda name, **_: str(tmp_path / "seen" / name))
    assert paths.home() == (tmp_path / "real" / "elbow-room").resolve() and paths.home().is_dir()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("openbox"), reason="it needs a window manager")
def test_the_window_fits_beside_a_taskbar_and_only_a_dragged_size_is_kept(home, tmp_path):
    def kept():
        return tuple(tomllib.loads((home / "settings.toml").read_text())["window_size"])

    def settle():
        game.wait_for(f"turns > {game.ask('turns') + 5} and app.window._since_resize is None")

    def assert_in_sight():
        settle()
        (x, y), (width, height) = game.ask("app.window.native.position, app.window.native.size")
        assert x >= 0 and y > 10 and 1550 < x + width <= 1600 and 820 < y + height <= 850

    home.mkdir()
    (home / "settings.toml").write_text("format = 1\nwindow_size = [1600, 900]\n")
    (config := tmp_path / "rc.xml").write_text(
        '<openbox_config xmlns="http://openbox.org/3.4/rc"><margins><bottom>50</bottom></margins></openbox_config>'
    )
    with real_game(desktop=(1600, 900), manager=["openbox", "--config-file", config]) as game:
        game.wait_for("name == 'TitleScreen'")
        assert_in_sight()
        assert kept() == (1600, 900)
        game.resize(900, 700)
        settle()
        assert kept() == (900, 700)
        game.ask("app.window.native.maximize()")
        game.wait_for("app.window.native.size[0] > 1500")
        settle()
        assert kept() == (900, 700)
        game.ask("setattr(app.settings, 'window_size', (1024, 768)) or app.apply_settings()")
        settle()
        assert game.ask("app.window.native.size") == [1024, 768]
        game.press("F11")
        settle()
        game.press("F11")
        settle()
        assert game.ask("app.window.native.size") == [1024, 768] and kept() == (1024, 768)
        game.ask("setattr(app.settings, 'window_size', (1600, 900)) or app.apply_settings()")
        assert_in_sight()


@pytest.mark.slow
@pytest.mark.parametrize("stop", ["SIGTERM", "SIGHUP"])
def test_a_stop_signal_ends_the_game_in_good_order(home, stop, request):
    inherited = signal.signal(getattr(signal, stop), signal.SIG_DFL)  # under nohup, the game would rightly ignore it
    request.addfinalizer(lambda: signal.signal(getattr(signal, stop), inherited))
    with real_game() as game:
        game.resize(900, 700)
        game.process.send_signal(getattr(signal, stop))
        assert game.process.wait(60) == 0
    assert "900" in (home / "settings.toml").read_text()
