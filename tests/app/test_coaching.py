"""What a new player's slips are answered with."""

import pygame
import pytest
from app.headless import LEVEL

from engine.app.play.coach import on_target
from engine.control.actions import Mode
from engine.play.catalogue import shipped_levels
from engine.view.auto_camera import joint_points


def open_shipped(player, name):
    player.drop(next(entry.path for entry in shipped_levels() if entry.path.stem == name))
    return player.screen.live


def pass_time(player, ticks):
    end = player.run.tick + ticks
    player.until(lambda: player.run.tick > end)


def carry_right(player):
    live = player.screen.live
    player.hold("A", lambda: live.command_source.controller.at[1] < -0.04)
    pass_time(player, 20)
    player.press("SPACE")
    player.until(lambda: not live.command_source.busy)
    pass_time(player, 60)
    assert not on_target(live)
    player.hold("D", lambda: live.command_source.controller.at[1] > 0.06)
    pass_time(player, 30)
    return live


def test_choosing_a_mode_leaves_the_clock_stopped_and_is_explained(command_source):
    command_source.press("TAB")
    assert command_source.screen.live.command_source.mode is Mode.JOINT and "each pair of keys" in command_source.reads
    command_source.press("TAB")
    assert (
        command_source.screen.live.command_source.mode is Mode.TIP and "each pair of keys" not in command_source.reads
    )
    assert command_source.run.tick == 0


@pytest.mark.parametrize(("key", "words"), [("SPACE", "Nothing to grab"), ("RETURN", "Nothing to throw")])
def test_a_key_that_needs_a_block_says_so_for_a_while(command_source, key, words):
    command_source.press(key)
    pass_time(command_source, 60)
    assert words in command_source.reads
    pass_time(command_source, 500)
    assert words not in command_source.reads


def test_grabbing_at_nothing_leaves_the_gripper_at_its_height(command_source):
    controller = command_source.screen.live.command_source.controller
    height = controller.at[2]
    command_source.press("TAB TAB SPACE")
    pass_time(command_source, 90)
    assert controller.at[2] == pytest.approx(height, abs=1e-3)


def test_the_outline_is_on_target_only_over_the_pad(command_source):
    assert on_target(carry_right(command_source))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"pick"', '"toss"', "Too close to count"),
        ("at = [130, 110, 0], size = [200, 180]", "at = [130, 140, 0], size = [200, 110]", "Nearly"),
        ('"pad" }]\n', '"pad", colour = "blue" }]\n', "Only blue blocks count on the pad"),
    ],
)
def test_a_block_that_does_not_count_is_told_why(newcomer, tmp_path, old, new, words):
    text = LEVEL.format(name="Slip").replace(old, new)
    path = tmp_path / "slip.toml"
    path.write_text(text.replace("block = [", 'block = [{ colour = "blue", at = [40, -130, 25] }, '), encoding="utf-8")
    newcomer.drop(path)
    assert not on_target(carry_right(newcomer))
    newcomer.press("SPACE")
    pass_time(newcomer, 240)
    assert words in newcomer.reads


def test_a_block_pushed_onto_the_pad_is_told_to_be_grabbed(command_source):
    controller = command_source.screen.live.command_source.controller
    command_source.screen.live.command_source.go_to((0.1, -0.115, 0.09))
    command_source.until(lambda: not command_source.screen.live.command_source.busy)
    command_source.hold("DOWN", lambda: controller.at[2] < 0.035)
    command_source.hold("D", lambda: command_source.run.sim.position(0)[1] > 0.04)
    pass_time(command_source, 180)
    assert "A pushed block does not count" in command_source.reads


def test_a_long_first_attempt_is_offered_the_proof_and_finds_the_brief_in_the_pause_menu(command_source):
    command_source.press("A")
    assert "Show me" not in command_source.reads
    command_source.until(lambda: command_source.run.tick > 3600, seconds=0.1)
    assert "Show me" in command_source.reads and "Left, grab" not in command_source.reads
    command_source.press("ESCAPE")
    assert "Left, grab" in command_source.reads


def test_a_tapped_throw_that_misses_is_told_to_hold_the_key_and_a_steered_one_shows_on_target(newcomer):
    live = open_shipped(newcomer, "air-mail")
    for advice in ("Keep Enter held", None):
        newcomer.press("BACKSPACE SPACE")
        pass_time(newcomer, 120)
        if advice:
            newcomer.press("RETURN")
            pass_time(newcomer, 360)
            assert advice in newcomer.reads
    newcomer.key(pygame.KEYDOWN, "RETURN")
    newcomer.hold("D", lambda: on_target(live))
    newcomer.key(pygame.KEYUP, "RETURN")
    newcomer.until(lambda: live.run.splits)
    assert "steer the arc into the bin" in newcomer.reads  # the brief outlasts the first block


def test_the_view_draws_back_for_a_raised_arm_and_returns_at_a_restart(newcomer):
    live = open_shipped(newcomer, "shelf-life")
    orbit, arm = live.viewport.orbit, live.command_source.controller.arm
    first = orbit.camera
    newcomer.key(pygame.KEYDOWN, "W")
    newcomer.wait(20, 0.1)
    newcomer.key(pygame.KEYUP, "W")
    before, after = (view.project(joint_points(arm.rig, arm.q), (800, 600))[:, 1] for view in (first, orbit.camera))
    assert before.min() < 0 < after.min()
    newcomer.press("BACKSPACE")
    newcomer.wait(15, 0.1)
    assert orbit.camera.distance == pytest.approx(first.distance, rel=1e-3)
