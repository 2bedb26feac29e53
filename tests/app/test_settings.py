import shutil
import tomllib
from pathlib import Path

import msgspec
import pytest

from engine.app.input import Shortcut
from engine.app.input.bindings import Bindings
from engine.app.input.keys import Key
from engine.app.settings import Settings, load_settings, save_settings
from engine.control.actions import Action

SAMPLE = Path(__file__).parents[1] / "fixtures" / "settings-1.toml"


def test_a_first_start_has_the_defaults_and_no_complaint():
    assert load_settings() == (Settings(), None)
    assert Settings().time_scale == 1.0


def test_the_sample_of_format_1_opens_whole(home):
    home.mkdir()
    shutil.copy(SAMPLE, home / "settings.toml")
    settings, trouble = load_settings()
    assert trouble is None
    written, read = tomllib.loads(SAMPLE.read_text("utf-8")), msgspec.json.decode(msgspec.json.encode(settings))
    assert {name: read[name] for name in written} == written
    assert settings.time_scale == 0.75
    assert Bindings(settings.keys).meanings(Key.named("shift+r")) == [Shortcut.RESTART]


def test_changes_survive_a_restart(home):
    settings, _ = load_settings()
    for key in ("j", "u", "space", "i"):
        settings.music_volume, settings.macro_slots[2] = 0.1, key
        Bindings(settings.keys).bind(Action.GRIP, Key.named(key))
        assert save_settings(settings) is None
        assert load_settings() == (settings, None)
    assert "format = 1" in (home / "settings.toml").read_text()


def test_two_copies_of_the_game_keep_each_others_changes():
    (first, _), (second, _) = load_settings(), load_settings()
    first.larger_text = True
    save_settings(first)
    for volume in (0.0, 0.1):
        second.music_volume = volume
        save_settings(second)
    assert load_settings()[0] == Settings(larger_text=True, music_volume=0.1)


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
    home.mkdir()
    (home / "settings.toml").write_text(text)
    settings, trouble = load_settings()
    assert settings == Settings()
    assert named in trouble
    settings.practice = True
    save_settings(settings)
    assert text in [path.read_text() for path in home.rglob("*") if path.is_file()]


def test_a_failed_save_is_reported_and_the_change_stays_in_force(home):
    settings, _ = load_settings()
    home.write_text("a file where the folder should be")
    settings.reduced_motion = True
    assert "settings" in save_settings(settings)
    assert settings.reduced_motion
