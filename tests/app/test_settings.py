import tomllib
from pathlib import Path

import msgspec
import pytest
from sample_runs import write

from engine.app.input import Shortcut
from engine.app.input.bindings import Bindings
from engine.app.input.keys import Key
from engine.app.settings import Settings, settings_file
from engine.control.actions import Action
from engine.saves.storage import Storage

SAMPLE = Path(__file__).parents[1] / "fixtures" / "settings-1.toml"


class Copy:
    """One copy of the game."""

    def __init__(self):
        self.storage = Storage()
        file = settings_file(self.storage)
        self.settings, self.save = file.value, file.save

    @property
    def trouble(self):
        return " ".join(self.storage.take_problems())


def test_a_first_start_has_the_defaults_and_no_complaint():
    game = Copy()
    assert (game.settings, game.trouble, game.settings.time_scale) == (Settings(), "", 1.0)


def test_the_sample_of_format_1_opens_whole(home):
    write(home / "settings.toml", SAMPLE.read_bytes())
    game = Copy()
    written, read = tomllib.loads(SAMPLE.read_text("utf-8")), msgspec.json.decode(msgspec.json.encode(game.settings))
    assert {name: read[name] for name in written} == written
    assert (game.settings.time_scale, game.trouble) == (0.75, "")
    assert Bindings(game.settings.keys).meanings(Key.named("shift+r")) == [Shortcut.RESTART]


def test_changes_survive_a_restart(home):
    game = Copy()
    for key in ("j", "u", "space", "i"):
        game.settings.music_volume, game.settings.macro_slots[2] = 0.1, key
        Bindings(game.settings.keys).bind(Action.GRIP, Key.named(key))
        assert game.save()
        assert Copy().settings == game.settings
    assert "format = 1" in (home / "settings.toml").read_text()


def test_two_copies_of_the_game_keep_each_others_slots_and_keys(home):
    write(home / "settings.toml", '[keys]\nhome = "n"\n')
    first, second = Copy(), Copy()
    first.settings.larger_text, first.settings.macro_slots[0], first.settings.keys = True, "wave", {"grip": "j"}
    first.save()
    for volume in (0.0, 0.1):
        second.settings.music_volume, second.settings.macro_slots[1], second.settings.keys["throw"] = volume, "bow", "u"
        second.save()
    slots, keys = ["wave", "bow", "", ""], {"grip": "j", "throw": "u"}
    assert Copy().settings == Settings(larger_text=True, music_volume=0.1, macro_slots=slots, keys=keys)


@pytest.mark.parametrize("keys", ['[Keys]\r\nGrip = "j"\r\n', 'keys = { grip = "j" }\r\n', 'keys.grip = "j"\r\n'])
def test_saving_keeps_what_the_player_wrote_by_hand(home, keys):
    path = write(home / "settings.toml", head := "\ufeff# mine\r\nMusic_Volume = 0.5  # quiet\r\n" + keys)
    game = Copy()
    game.settings.music_volume, game.settings.practice, game.settings.keys["throw"] = 0.25, True, "u"
    assert game.save()
    assert path.read_bytes().startswith(head.replace("0.5", "0.25").removesuffix(keys).encode())
    assert Copy().settings == game.settings


@pytest.mark.parametrize(
    ("stored", "slot"),
    [
        ("C:\\Users\\Zoë\\AppData\\Local\\elbow-room\\macros\\more\\Fetch.toml", "macros/more/Fetch.toml"),
        ("/home/macros/.local/share/elbow-room/macros/more/Fetch.toml", "macros/more/Fetch.toml"),
        ("/opt/elbow-room/assets/gestures/wave.toml", "wave"),
        ("/elsewhere/macros/Gone.toml", "/elsewhere/macros/Gone.toml"),
    ],
)
def test_slots_follow_the_folder_to_another_computer(home, stored, slot):
    write(home / "macros" / "more" / "Fetch.toml", "")
    write(home / "settings.toml", f"macro_slots = ['{stored}', '', '', '']")
    assert Copy().settings.macro_slots[0] == slot


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("music_volume = 7", "music_volume"),
        ('[keys]\ngrip = "spcae"', "'space'"),
        ('[keys]\ngirp = "j"', "'grip'"),
        ('macro_slots = ["wave"]', "macro_slots"),
        ("ghost = ", "TOML"),
    ],
)
def test_a_damaged_file_is_reported_and_kept(home, text, named):
    write(home / "settings.toml", text)
    game = Copy()
    assert game.settings == Settings()
    assert named in game.trouble
    game.settings.practice = True
    assert game.save()
    assert text in [path.read_text() for path in home.rglob("*") if path.is_file()]


def test_a_failed_save_is_reported_once_and_made_when_it_can_be(home):
    game = Copy()
    home.write_text("a file where the folder should be")
    game.settings.reduced_motion = True
    assert not game.save()
    assert "settings" in game.trouble
    game.storage.update(10)
    assert (game.trouble, game.storage.unsaved) == ("", ["Your settings"])
    home.unlink()
    game.storage.update(10)
    assert (Copy().settings.reduced_motion, game.storage.unsaved) == (True, [])
