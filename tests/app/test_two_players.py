"""Two players at one screen: their controls, the test of them, a level played together, and a match."""

import pygame
import pytest

from engine.app.input import Shortcut
from engine.app.input.pads import Button
from engine.app.settings import Settings, settings_file
from engine.control.actions import Action
from engine.errors import InputError
from engine.play.catalogue import entry_at
from engine.saves.replays.verification import verify
from engine.saves.storage import Storage
from engine.sim.command import HELD

LEVEL = """\
format = 1
name = "One Each"
players = {players}
camera = {{ yaw = 0 }}
arm = [{{ model = "learm", at = [0, -300, 200] }}, {{ model = "learm", at = [0, 300, 200] }}]
block = [{{ colour = "red", at = [130, -350, 25] }}, {{ colour = "blue", at = [130, 250, 25] }}]
zone = [
  {{ name = "a", at = [130, -190, 0], size = [200, 180] }},
  {{ name = "b", at = [130, 410, 0], size = [200, 180] }},
]
goal = [{{ kind = "pick", zone = "a", colour = "red" }}, {{ kind = "pick", zone = "b", colour = "blue" }}]
"""
MATCH = """\
format = 1
name = "Short"
players = 2
game = {{ clock = 1.5 }}
arm = [{{ model = "learm", at = [0, -300, 200] }}, {{ model = "learm", at = [0, 300, 200], side = {side} }}]
feeder = [{{ at = [400, 0, 40], stock = 1, blocks = [{{ colour = "red" }}] }}]
zone = [{{ name = "bin", at = [600, 0, 0], size = [150, 150], wall = 40 }}]
basket = [{{ zone = "bin" }}]
"""


@pytest.fixture
def seat(newcomer, tmp_path):
    """Opens a level with these two in its seats, as far as the test of the controls or else the level."""

    def open_with(first="keyboard", second="keyboard", text=LEVEL.format(players=2)):  # noqa: B008
        (path := tmp_path / "two.toml").write_text(text, encoding="utf-8")
        newcomer.app.settings.seat_1, newcomer.app.settings.seat_2 = first, second
        newcomer.app.open("two players", entry_at(path))
        newcomer.wait()
        newcomer.press("RETURN")
        return newcomer

    return open_with


def keys(player, kind, names):
    for name in names.split():
        player.key(kind, name)
    player.wait()


def hold(player, names, condition):
    keys(player, pygame.KEYDOWN, names)
    player.until(condition, 1 / 60)
    keys(player, pygame.KEYUP, names)


def pad(player, number, name, kind=pygame.CONTROLLERBUTTONDOWN):
    player.send(kind, instance_id=number, button=getattr(pygame, f"CONTROLLER_BUTTON_{name}"))


def start(player):
    hold(player, "SPACE SLASH", lambda: player.at != "ControlsTest")
    return player


def held(player):
    return [Action(int(keys)) for keys in player.run.commands[-1, :, HELD]]


def win(player):
    first, second = (seat.command_source for seat in player.screen.live.seats)
    hold(player, "A LEFT", lambda: first.controller.at[1] < -0.335)
    player.until(lambda: player.run.tick > 60)
    keys(player, pygame.KEYDOWN, "SPACE SLASH")
    keys(player, pygame.KEYUP, "SPACE SLASH")
    player.until(lambda: not (first.busy or second.busy))
    hold(player, "D RIGHT", lambda: first.controller.at[1] > -0.24)
    player.wait(4, 0.05)
    player.press("SPACE SLASH")
    player.until(lambda: player.at == "Results")


def test_two_at_one_keyboard_drive_an_arm_each_at_once(seat):
    player = start(seat())
    keys(player, pygame.KEYDOWN, "W D DOWN RETURN")
    assert held(player) == [Action.FORWARD | Action.RIGHT, Action.BACK | Action.THROW]
    keys(player, pygame.KEYUP, "W RETURN")
    player.press("C M TAB K 1")
    assert held(player) == [Action.RIGHT, Action.BACK]
    assert player.at == "Pair" and [seat.command_source.active for seat in player.screen.live.seats] == [0, 1]


def test_a_level_for_one_that_a_pair_wins_is_ranked_apart(seat):
    player = start(seat(text=LEVEL.format(players=1)))
    entry, records = player.screen.entry, player.app.records
    win(player)
    replay = records.best(entry, "pair").replay()
    assert (records.best(entry), replay.summary.way, verify(replay).problem) == (None, "pair", None)
    player.press("BACKSPACE")
    assert (player.at, player.screen.rival.replay.summary) == ("Pair", replay.summary)


def test_two_bots_earn_nobody_a_record_or_a_medal(seat):
    player = seat("hard", "hard")
    player.wait(10)
    assert player.run.tick and player.screen.live.replay().summary.practice


def test_a_level_for_two_asks_who_is_playing(newcomer, tmp_path):
    (path := tmp_path / "two.toml").write_text(LEVEL.format(players=2), encoding="utf-8")
    newcomer.drop(path)
    assert newcomer.at == "TwoPlayers"
    newcomer.press("UP LEFT")
    assert settings_file(Storage()).value.sitters == ("keyboard", "hard")


def test_a_level_for_two_needs_two_arms(tmp_path):
    (path := tmp_path / "one.toml").write_text('format = 1\nname = "x"\nplayers = 2\narm = [{ model = "learm" }]')
    assert "players: each needs an arm" in entry_at(path).error


def test_each_pad_takes_a_seat_and_unplugging_one_pauses(seat):
    player = seat("pad", "pad")
    assert player.reads.count("Press a button on your gamepad") == 2
    pad(player, 8, "A")
    pad(player, 3, "A")
    player.until(lambda: player.at == "Pair")
    pad(player, 3, "X")
    pad(player, 8, "LEFTSHOULDER")
    keys(player, pygame.KEYDOWN, "W")
    assert held(player) == [Action.TWIST_LEFT, Action.THROW]
    player.send(pygame.CONTROLLERDEVICEREMOVED, instance_id=8)
    assert player.at == "Pause"
    player.press("ESCAPE")
    pad(player, 9, "RIGHTSHOULDER")
    assert held(player) == [Action.TWIST_RIGHT, Action(0)]


def test_one_on_a_pad_leaves_the_usual_keys_to_the_other(seat):
    player = seat("pad", "keyboard")
    pad(player, 0, "A")
    hold(player, "SPACE", lambda: player.at == "Pair")
    player.send(pygame.CONTROLLERAXISMOTION, instance_id=0, axis=pygame.CONTROLLER_AXIS_LEFTX, value=-32000)
    hold(player, "D", lambda: player.run.tick > 30)
    first, second = (arm.grip[1][1] for arm in player.run.sim.arms)
    assert first < -0.32 and second > 0.32


def test_the_keyboard_test_names_a_key_that_is_dropped(seat):
    player = seat()
    keys(player, pygame.KEYDOWN, "W D UP")
    player.wait(14, 0.1)
    assert "If you are holding Left too, your keyboard drops it" in player.reads
    keys(player, pygame.KEYUP, "W D UP")
    for chord in ("W D UP LEFT", "S A DOWN RIGHT", "G D RETURN LEFT", "SPACE W SLASH UP"):
        assert "passed" not in player.reads
        keys(player, pygame.KEYDOWN, chord)
        keys(player, pygame.KEYUP, chord)
    assert "passed all four" in player.reads and player.at == "ControlsTest"


def test_a_shared_key_is_rebound_from_the_test_and_a_clash_between_the_players_is_shown(seat):
    player = seat()
    player.press("BACKSPACE DOWN RETURN UP")
    assert "Up is the key of both player 1's “Forward” and player 2's “Forward”" in player.reads
    player.press("RETURN Y ESCAPE")
    assert settings_file(Storage()).value.keys_1 == {"forward": "y"}
    keys(start(player), pygame.KEYDOWN, "Y")
    assert held(player) == [Action.FORWARD, Action(0)]


def test_a_pads_buttons_trade_jobs(newcomer, trial):
    newcomer.app.open("settings")
    newcomer.wait()
    newcomer.choose("Keys and gamepad")
    newcomer.press("TAB TAB TAB TAB")
    newcomer.choose("Grab or set down")
    trigger = {"instance_id": 0, "axis": pygame.CONTROLLER_AXIS_TRIGGERRIGHT}
    for value in (32000, 0):
        newcomer.send(pygame.CONTROLLERAXISMOTION, value=value, **trigger)
    assert settings_file(Storage()).value.buttons == {"grip": "right_trigger", "up": "a"}
    newcomer.drop(trial)
    assert newcomer.app.controls.labels(Action.GRIP, Action.UP) == ["RT", "A"]
    pad(newcomer, 0, "A")
    newcomer.send(pygame.CONTROLLERAXISMOTION, value=32000, **trigger)
    assert newcomer.app.controls.tick(0.0)[::2] == (Action.GRIP, (0.0, 0.0, 1.0))


def test_a_button_typed_in_the_settings_leaves_no_job_without_one(newcomer):
    newcomer.app.settings.buttons["pause"] = "A"
    buttons = newcomer.app.controls.buttons
    assert (buttons.button(Shortcut.PAUSE), buttons.button(Action.GRIP)) == (Button.A, Button.START)
    for table in ({"buttons": {"grip": "z"}}, {"buttons": {"help": "a"}}, {"keys_2": {"restart": "a"}}):
        with pytest.raises(InputError, match=next(iter(table))):
            Settings(**table)


@pytest.mark.parametrize("bot", [0, 1])
def test_a_bot_waits_for_the_clock_and_then_does_its_own_share(seat, bot):
    player = seat(*(("hard", "keyboard") if bot == 0 else ("keyboard", "hard")))
    player.wait(5, 0.1)
    assert (player.run.tick, "Hard bot" in player.reads) == (0, True)
    player.press("UP")
    player.until(lambda: player.run.snapshot.progress[bot], 0.1)
    assert player.run.snapshot.progress[1 - bot] == 0


def test_a_match_counts_down_plays_a_draw_again_and_ignores_a_stray_restart(seat):
    player = start(seat(text=MATCH.format(side=2)))
    first = player.screen
    player.press("W BACKSPACE")
    assert (player.screen, player.run.tick) == (first, 0)
    player.until(lambda: player.at == "RoundOver", 0.1)
    assert verify(player.screen.replay).problem is None and not player.screen.replay.commands[:, :, HELD].any()
    player.press("RETURN")
    assert "A draw" in player.reads
    player.until(lambda: player.screen._age > 1.3, 0.1)
    player.press("RETURN")
    assert "Round 1 of 3" in player.reads and player.screen.match is first.match


def test_after_three_rounds_one_key_is_a_rematch(seat):
    player = start(seat(text=MATCH.format(side=1)))
    for number in (1, 2, 3):
        assert f"Round {number} of 3" in player.reads
        player.until(lambda: player.at == "RoundOver" and player.screen._age > 1.3, 0.1)
        assert ("Rematch" in player.reads) == (number == 3)
        if number == 2:
            player.press("ESCAPE")
            assert "Leave the match?" in player.reads
            player.press("ESCAPE")
        player.press("BACKSPACE")
    assert (player.at, player.screen.match.rounds) == ("Match", [])
