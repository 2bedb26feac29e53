"""What a new player's slips are answered with."""

import pygame
import pytest
from app.headless import LEVEL, write_level

from engine.app.play.coach import on_target
from engine.app.sound import Cue
from engine.control.actions import Mode
from engine.play.catalogue import shipped_levels
from engine.sim.snapshot import Event, Happening
from engine.view.arc_view import END_ON, seen_at
from engine.view.auto_camera import joint_points
from engine.view.strokes import Pen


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


def test_choosing_a_mode_leaves_the_clock_stopped_and_is_explained(driver):
    driver.press("TAB")
    assert driver.screen.live.command_source.mode is Mode.JOINT and "each pair of keys" in driver.reads
    driver.press("TAB")
    assert driver.screen.live.command_source.mode is Mode.TIP and "each pair of keys" not in driver.reads
    assert driver.run.tick == 0


@pytest.mark.parametrize(("keys", "words"), [("SPACE", "Nothing to grab"), ("W RETURN", "Nothing to throw")])
def test_a_key_that_needs_a_block_says_so_for_a_while(driver, keys, words):
    driver.press(keys)
    pass_time(driver, 60)
    assert words in driver.reads
    pass_time(driver, 500)
    assert words not in driver.reads


def test_grabbing_at_nothing_leaves_the_gripper_at_its_height(driver):
    controller = driver.screen.live.command_source.controller
    height = controller.at[2]
    driver.press("TAB TAB SPACE")
    pass_time(driver, 90)
    assert controller.at[2] == pytest.approx(height, abs=1e-3)


def test_the_outline_is_on_target_only_over_the_pad(driver):
    assert on_target(carry_right(driver))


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


def test_a_block_pushed_onto_the_pad_is_told_to_be_grabbed(driver):
    controller = driver.screen.live.command_source.controller
    driver.screen.live.command_source.go_to((0.1, -0.115, 0.09))
    driver.until(lambda: not driver.screen.live.command_source.busy)
    driver.hold("DOWN", lambda: controller.at[2] < 0.035)
    driver.hold("D", lambda: driver.run.sim.position(0)[1] > 0.04)
    pass_time(driver, 180)
    assert "A pushed block does not count" in driver.reads


def test_a_long_first_attempt_is_offered_the_proof_and_finds_the_brief_in_the_pause_menu(driver):
    driver.press("A")
    assert "Show me" not in driver.reads
    driver.until(lambda: driver.run.tick > 3600, seconds=0.1)
    assert "Show me" in driver.reads and "Left, grab" not in driver.reads
    driver.press("ESCAPE")
    assert "Left, grab" in driver.reads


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


def test_the_view_steps_aside_for_an_end_on_arc_and_the_keys_do_not_turn_with_it(driver):
    live = carry_right(driver)
    orbit = live.viewport.orbit
    driver.hold("A", lambda: live.command_source.controller.at[1] < 0.01)
    yaw = orbit.camera.yaw
    driver.key(pygame.KEYDOWN, "RETURN")
    driver.wait(10, 0.1)
    assert abs(seen_at(orbit.camera, live.guides.arc)) >= END_ON and abs(orbit.camera.yaw - yaw) > 0.1
    assert orbit.steering_yaw == pytest.approx(yaw)


@pytest.mark.parametrize("reduced", [False, True])
def test_a_feat_has_a_word_and_a_sound_and_a_flourish_unless_motion_is_reduced(driver, monkeypatch, reduced):
    driver.app.settings.reduced_motion, heard = reduced, []
    driver.wait()
    monkeypatch.setattr(driver.app.audio, "play", heard.append)
    viewport, start = driver.screen.live.viewport, driver.run.snapshot
    viewport.observe(start._replace(tick=1, events=(Event(Happening.RELEASE, (0.1, 0, 0.1), 0, 2.0),)))
    viewport.observe(start._replace(tick=40, events=(Event(Happening.GRAB, (0.15, 0, 0.1), 0, 2.0),)))
    driver.wait(3, 0.1)
    assert "Catch!" in driver.reads and heard == [Cue.CATCH]
    assert bool(viewport.scene.effects.instances(start._replace(tick=100), Pen(viewport.orbit.camera.lens))) != reduced
    driver.wait(15, 0.1)
    assert "Catch!" not in driver.reads


@pytest.mark.parametrize(("held", "advised"), [(50, True), (330, False)])
def test_a_hurried_throw_that_misses_is_told_of_the_sway(driver, held, advised):
    live = carry_right(driver)
    end = live.run.tick + held
    driver.hold("RETURN", lambda: live.run.tick > end)
    driver.until(lambda: live.run.snapshot.arms[0].holding < 0)
    pass_time(driver, 240)
    assert driver.at == "Play" and ("still swaying" in driver.reads) == advised


def test_the_aim_ticks_as_it_settles_and_the_swing_whooshes_once(driver, monkeypatch):
    live, heard = carry_right(driver), []
    monkeypatch.setattr(driver.app.audio, "play", heard.append)
    driver.hold("RETURN", lambda: Cue.STEADY in heard)
    driver.until(lambda: live.run.snapshot.arms[0].holding < 0, 1 / 60)
    assert [cue for cue in heard if cue is not Cue.LIMIT] == [Cue.STEADY, Cue.THROW]


def test_a_goal_that_holds_from_the_start_is_no_split(newcomer, tmp_path):
    path = write_level(tmp_path / "given.toml")
    text = path.read_text().replace("block = [", 'block = [{ colour = "blue", at = [130, 110, 25] }, ')
    path.write_text(text.replace("goal = [", 'goal = [{ kind = "stack", zone = "pad", colour = "blue" }, '))
    newcomer.drop(path)
    newcomer.hold("UP", lambda: newcomer.run.splits)
    assert "0.00" not in newcomer.screen.ui.written


def test_one_enter_too_many_on_the_way_in_leaves_the_clock_stopped(driver):
    driver.press("RETURN")
    driver.wait(5)
    assert "Nothing to throw" in driver.reads and driver.run.tick == 0


@pytest.mark.parametrize("slip", [lambda player: player.press("LEFT"), lambda player: player.click((400, 330))])
def test_a_newcomer_who_tries_the_arrows_or_the_mouse_is_pointed_to_the_keys(driver, slip):
    slip(driver)
    assert "Move the arm with W A S D" in driver.reads
    driver.press("A")
    slip(driver)
    assert "Move the arm" not in driver.reads


def test_the_mouse_alone_leaves_a_level(driver):
    driver.press("A")
    for label in ("Restart", "Pause", "Leave"):
        driver.choose(label)
    assert driver.at == "Title"


def test_a_missed_grab_names_the_key_that_leads_to_the_block(driver):
    driver.hold("D", lambda: driver.screen.live.command_source.controller.at[1] > 0.02)
    driver.press("SPACE")
    pass_time(driver, 40)
    driver.press("RETURN")
    assert "Move with A until a block lights up" in driver.reads
    driver.hold("A", lambda: driver.screen.live.guides.target >= 0)
    driver.wait(3)
    assert "Nothing to" not in driver.reads


def test_a_newcomer_who_slips_into_joint_mode_is_told_so_while_moving_and_after_a_restart(driver):
    for keys in ("TAB A", "BACKSPACE"):
        driver.press(keys)
        assert "Tab changes mode" in driver.reads
