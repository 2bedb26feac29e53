"""The settings and key screens, worked through the real loop by keys, mouse and pad."""

import pygame
import pytest

from engine.app.input import Shortcut
from engine.app.input.keys import Key
from engine.app.menus.bindings import BindingsScreen
from engine.app.menus.settings import SettingsScreen
from engine.app.settings import Settings, settings_file
from engine.app.shell.loop import App
from engine.control.actions import Action
from engine.saves.storage import Storage


class Player:
    def __init__(self, size):
        self.app = App(size)
        self.app.push(SettingsScreen(self.app))
        pygame.event.clear()
        self.wait()

    def wait(self):
        for _ in range(4):
            self.app.frame(0.05)

    def send(self, *kinds, **fields):
        for kind in kinds:
            pygame.event.post(pygame.Event(kind, **fields))
        self.wait()

    def keys(self, names, kinds=(pygame.KEYDOWN, pygame.KEYUP), mod=0):
        for name in names.split():
            self.send(*kinds, scancode=getattr(pygame, f"KSCAN_{name}"), key=0, mod=mod)

    def buttons(self, names):
        for name in names.split():
            button = getattr(pygame, f"CONTROLLER_BUTTON_{name}")
            self.send(pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP, instance_id=0, button=button)

    def click(self, widget, across=0.5):
        """Widgets are counted in the order that they are drawn."""
        ui = self.app.screen.ui
        area = ui.pixels(list(ui.focus.places.values())[widget])
        self.send(pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pos=(area.x + across * area.w, area.centery), button=1)

    @property
    def reads(self):
        return " ".join(self.app.screen.ui.written)


@pytest.fixture
def player(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    player = Player((800, 600))
    yield player
    player.app.close()


def saved():
    return settings_file(Storage()).value


def test_keys_change_settings_and_each_change_is_saved_at_once(player):
    player.keys("DOWN DOWN LEFT LEFT")
    assert saved().effects_volume == 0.8
    player.keys("TAB TAB UP RETURN")
    assert (saved().larger_text, saved().effects_volume) == (True, 0.8)
    assert "Enlarges" in player.reads


def test_a_pad_changes_settings(player):
    player.buttons("RIGHTSHOULDER DPAD_DOWN DPAD_RIGHT")
    assert saved().ghost == "proof"
    assert "RB" in player.reads


def test_the_mouse_changes_settings(player):
    player.click(3, across=0.1)
    assert saved().music_volume == 0.0
    player.click(0, across=0.9)
    player.click(3)
    assert saved().practice


def test_a_macro_slot_offers_the_gestures_and_the_players_own_macros(player, home):
    (home / "macros").mkdir(parents=True)
    (home / "macros" / "Zoë's fetch.toml").touch()
    player.app.replace(SettingsScreen(player.app))
    player.wait()
    player.keys("TAB DOWN DOWN DOWN RIGHT DOWN LEFT")
    assert saved().macro_slots == ["wave", "macros/Zoë's fetch.toml", "", ""]
    assert "Zoë's fetch" in player.reads


def test_looking_at_every_page_changes_nothing(player, home):
    player.keys("TAB TAB TAB DOWN RETURN TAB TAB TAB TAB")
    assert "Left stick" in player.reads
    player.keys("ESCAPE")
    assert isinstance(player.app.screen, SettingsScreen)
    assert not (home / "settings.toml").exists()


def test_a_clash_is_shown_until_it_is_mended(player):
    player.keys("DOWN RETURN DOWN RETURN BACKSPACE")
    assert saved().keys == {"forward": "backspace"}
    assert "Backspace is the key of both “Forward” and “Restart”" in player.reads
    assert "Game (!)" in player.reads
    player.keys("RETURN I")
    assert saved().keys == {"forward": "i"}
    assert "Clash" not in player.reads


def test_enter_can_be_bound_and_is_not_also_taken_as_a_choice(player):
    player.keys("DOWN RETURN DOWN RETURN RETURN")
    assert player.app.controls.bindings.clashes(Action.THROW) == [Action.FORWARD]
    assert "Press a key" not in player.reads


def test_a_shortcut_can_take_shift_with_a_key(player):
    player.keys("DOWN RETURN TAB TAB DOWN RETURN")
    player.keys("LSHIFT R", kinds=[pygame.KEYDOWN], mod=pygame.KMOD_LSHIFT)
    player.keys("R LSHIFT", kinds=[pygame.KEYUP])
    assert player.app.controls.bindings.key(Shortcut.RESTART) == Key.named("shift+r")


@pytest.mark.parametrize("give_up", [lambda p: p.keys("ESCAPE"), lambda p: p.buttons("B"), lambda p: p.click(3)])
def test_every_device_can_back_out_of_rebinding(player, give_up):
    player.keys("DOWN RETURN DOWN RETURN")
    assert "Press a key" in player.reads
    give_up(player)
    assert isinstance(player.app.screen, BindingsScreen)
    assert "Press a key" not in player.reads
    assert player.app.settings.keys == Settings().keys


def test_a_reset_can_be_undone(player):
    player.keys("DOWN RETURN DOWN RETURN I")
    player.click(-1)
    assert saved().keys == {}
    player.click(-1)
    assert saved().keys == {"forward": "i"}
