from datetime import date

import pygame
import pytest
from sample_runs import SHORT_GAME, full_disk

from engine.app.arcade import daily
from engine.daily import making
from engine.saves.dailies import daily_path
from engine.saves.replays.replay import read_replay
from engine.saves.replays.verification import verify

TODAY = date(2026, 3, 3)


@pytest.fixture
def player(newcomer, home):
    """At the screen of a short game of the player's own."""
    (home / "levels").mkdir(parents=True, exist_ok=True)
    (home / "levels/short.toml").write_text(SHORT_GAME.replace("clock = 2", "clock = 5"), encoding="utf-8")
    newcomer.choose("Arcade")
    newcomer.press("DOWN RETURN")
    assert newcomer.at == "Setup" and "Short" in newcomer.reads
    return newcomer


def type_in(player, text):
    for letter in text:
        scancode = getattr(pygame, f"KSCAN_{letter.upper()}")
        player.send(pygame.KEYDOWN, pygame.KEYUP, scancode=scancode, key=ord(letter), mod=0, unicode=letter)


def type_seed(player, text):
    player.press("DOWN DOWN RETURN")
    player.send(pygame.TEXTINPUT, text=text)
    player.press("RETURN")


def score_once(player):
    """Carries the block to the skip by keys."""
    live = player.screen.live
    player.hold("D", lambda: live.command_source.controller.at[1] > 0.17)
    player.press("SPACE")
    player.until(lambda: not live.command_source.busy)
    player.hold("A", lambda: live.command_source.controller.at[1] < -0.17)
    player.press("SPACE")
    player.until(lambda: live.viewport._popups._showing and live.viewport._popups._showing[0].age > 0.1)
    assert "+100" in player.reads


def finish(player):
    player.until(lambda: player.at == "GameOver", 0.1)
    player.until(lambda: player.screen._age > 2.5, 0.25)


def test_a_run_by_keys_is_signed_ranked_and_watched_and_one_key_plays_again(player):
    player.press("RETURN")
    seed = player.screen.seed
    assert f"Seed {seed}" in player.reads
    score_once(player)
    player.until(lambda: player.at == "GameOver", 0.1)
    type_in(player, "wd")  # still meant for the arm
    player.press("RETURN")
    finish(player)
    assert "High score!" in player.reads and verify(player.screen.replay).ok
    type_in(player, "zq")
    player.press("BACKSPACE")
    type_in(player, "ed")
    player.press("RETURN")
    assert "ZED" in player.reads and "ZED" in player.screen.score.path.name
    player.choose(str(seed))
    player.screen.playback.seek(player.screen.replay.ticks)
    player.wait()
    player.app.redraw()
    player.wait()
    assert player.at == "Watch" and " 100 " in player.reads and f"Seed {seed}" in player.reads
    player.choose("Race it")
    assert (player.at, player.screen.seed) == ("Game", seed) and player.screen.rival
    player.press("D")
    finish(player)
    player.press("BACKSPACE")
    assert (player.at, player.screen.seed, player.run.tick) == ("Game", seed, 0)


@pytest.mark.slow
def test_a_pad_turns_the_dials_of_a_seed_and_of_initials(player):
    player.buttons("DPAD_DOWN DPAD_DOWN A DPAD_UP A A A A DPAD_DOWN A A")
    assert (player.at, player.screen.seed) == ("Game", 10009)
    score_once(player)
    finish(player)
    player.buttons("DPAD_UP A A DPAD_UP DPAD_UP A")
    assert player.screen.score.initials == "BAC"


@pytest.mark.slow
def test_each_run_has_a_new_seed_until_one_is_chosen(player):
    player.press("RETURN")
    seeds = set()
    for _ in range(3):
        player.press("D BACKSPACE")
        seeds.add(player.screen.seed)
    assert len(seeds) > 1 and len(player.app.screens) == 4
    seed = player.screen.seed
    player.press("D")
    finish(player)
    assert "initials" not in player.reads and "100 more for bronze" in player.reads
    player.choose("Play this seed again")
    player.press("D BACKSPACE")
    assert player.screen.seed == seed


def test_a_seed_is_typed_and_an_arm_chosen(player):
    type_seed(player, "twelve")
    assert player.screen.seed is None and "whole number" in player.reads
    player.press("UP RIGHT UP")
    type_seed(player, " 1,234 ")
    player.press("RETURN")
    assert (player.screen.seed, player.run.level.file.arm[0].model) == (1234, "long-reach")


@pytest.fixture
def calendar(newcomer, monkeypatch):
    class Frozen(date):
        today = staticmethod(lambda: TODAY)

    monkeypatch.setattr(daily, "date", Frozen)
    monkeypatch.setattr(making, "_BOLDNESS", ())
    newcomer.choose("Arcade")
    newcomer.choose("The daily level")
    return newcomer


def test_a_day_that_was_played_keeps_its_level_and_its_medal(calendar, monkeypatch):
    with full_disk():
        calendar.press("RETURN")
        calendar.until(lambda: calendar.at == "Play")
    calendar.app.storage.retry()
    source, proof = calendar.run.level.source, calendar.screen.entry.proof
    assert daily_path(TODAY).exists()
    calendar.app.records.submit(calendar.screen.entry, read_replay(proof))
    monkeypatch.setattr(daily, "making", None)
    calendar.app.show(calendar.app.screens[:2])
    calendar.choose("The daily level")
    assert "1 day in a row" in calendar.reads and "Your best" in calendar.reads
    calendar.press("RETURN")
    assert calendar.run.level.source == source and calendar.app.records.medal(calendar.screen.entry) == "platinum"


def test_the_picture_plays_today_though_the_mouse_crossed_a_later_day(calendar):
    calendar.choose("28")
    ui = calendar.screen.ui
    calendar.click(ui.pixels(ui.area.inset(100).cut_right(1).cut_top(60)).center)
    calendar.until(lambda: calendar.at == "Play")
    assert "3 March 2026" in calendar.screen.entry.name


def test_the_calendar_goes_back_by_months_and_keeps_tomorrow_shut(calendar):
    calendar.press("RIGHT RETURN")
    assert calendar.at == "Daily" and "opens on 4 March 2026" in calendar.reads
    calendar.buttons("LEFTSHOULDER LEFTSHOULDER")
    assert "January 2026" in calendar.reads


def test_a_slip_onto_the_restart_key_does_not_wipe_out_a_run_that_has_a_medal(player):
    player.press("RETURN A BACKSPACE")
    assert (player.at, player.run.tick) == ("Game", 0)
    score_once(player)
    player.press("BACKSPACE")
    assert player.at == "Pause"
    player.press("BACKSPACE")
    assert (player.at, player.run.tick) == ("Game", 0)
