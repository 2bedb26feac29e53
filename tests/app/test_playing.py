"""A level, from the first key to the results, through the real loop."""

import numpy as np
import pygame
import pytest
from app.headless import write_level
from sample_runs import PLAIN_LEVELS

from engine.app.menus import levels
from engine.app.shell.crash import report_error
from engine.play import catalogue
from engine.play.catalogue import Entry, LevelSet, entry_at, shipped_levels
from engine.play.medals import clock_text
from engine.saves.records import Records
from engine.saves.replays.library import save_replay, saved_replays
from engine.saves.replays.replay import read_replay
from engine.saves.replays.verification import verify


def test_one_key_leads_from_the_title_to_the_first_level_whose_clock_waits_for_an_input(newcomer):
    newcomer.press("RETURN")
    newcomer.wait(5, 0.1)
    assert newcomer.screen.entry == shipped_levels()[0]
    assert newcomer.run.tick == 0
    assert "W A S D Move Space Grab" in newcomer.reads


def test_a_key_shows_in_the_very_next_frame_even_between_ticks(driver):
    before = driver.screen.live.snapshot.arms[0].q.copy()
    driver.key(pygame.KEYDOWN, "A")
    frames = driver.app.frames
    driver.wait(1, 1 / 144)
    assert driver.app.frames == frames + 1
    assert not np.array_equal(driver.screen.live.snapshot.arms[0].q, before)


def test_the_same_keys_give_the_same_hash_at_30_60_and_144_frames_a_second(driver):
    sixths = {0: "+A", 2: "-A", 3: "+SPACE", 4: "-SPACE", 12: "+D", 18: "-D", 20: "+SPACE", 21: "-SPACE"}
    summaries, play = set(), driver.screen
    driver.app.window.hidden = True
    for rate in (30, 60, 144):
        for frame in range(8 * rate):
            sixth, late = divmod(6 * frame, rate)
            if not late and (change := sixths.get(sixth)):
                driver.key(pygame.KEYDOWN if change[0] == "+" else pygame.KEYUP, change[1:])
            driver.app.frame(1 / rate)
            if driver.at == "Results":
                break
        summaries.add(driver.screen.replay.summary)
        play.restart()
    assert len(summaries) == 1


def test_a_win_is_recorded_with_the_time_that_was_shown_and_verifies(driver, trial):
    driver.win()
    record = Records().best(entry_at(trial))
    assert verify(read_replay(record.path)).ok
    for words in (clock_text(record.ticks), "Silver medal", "faster for gold", "Driven"):
        assert words in driver.reads


def test_a_restart_takes_one_frame_from_anywhere_and_keeps_the_scene(driver):
    play, scene = driver.screen, driver.screen.live.viewport.scene
    detours = (
        driver.win,
        lambda: driver.press("A ESCAPE"),
        lambda: (driver.win(), driver.choose("GIF")),
    )
    for detour in detours:
        detour()
        assert driver.screen is not play
        driver.key(pygame.KEYDOWN, "BACKSPACE")
        driver.key(pygame.KEYUP, "BACKSPACE")
        driver.wait(1)
        assert driver.screen is play and driver.run.tick == 0 and "0.00" in driver.reads
        assert play.live.viewport.scene is scene and not driver.app.fade.running


def test_the_best_run_becomes_the_ghost_and_a_slower_run_is_shown_its_loss(driver):
    driver.win()
    best = driver.screen.time
    driver.press("BACKSPACE")
    assert f"Your best  {clock_text(best)}" in driver.reads
    play = driver.screen
    driver.win(dawdle=120)
    lost = float(clock_text(driver.screen.time)) - float(clock_text(best))
    assert lost > 0.5 and play.rival.behind(play.live.run.splits) == pytest.approx(lost)
    assert f"+{lost:.2f}" in driver.reads and "New record" not in driver.reads


def test_a_late_grip_key_does_not_skip_the_results(driver):
    driver.win()
    driver.screen._age = 0.0
    driver.press("SPACE")
    assert driver.at == "Results"


def test_losing_focus_pauses_and_leaves_no_key_stuck(driver):
    driver.key(pygame.KEYDOWN, "A")
    driver.wait(3)
    run = driver.run
    driver.send(pygame.WINDOWFOCUSLOST)
    tick = run.tick
    driver.wait(3, 0.1)
    assert driver.at == "Pause" and run.tick == tick
    driver.press("ESCAPE")
    driver.wait(3, 0.1)
    assert run.tick > tick and driver.screen.live.command_source.controller.velocity == pytest.approx(
        (0, 0, 0), abs=1e-3
    )


def test_a_pause_while_aiming_does_not_throw_the_block(driver):
    live = driver.screen.live
    driver.hold("A", lambda: live.command_source.controller.at[1] < -0.04)
    driver.wait(3, 0.1)
    driver.press("SPACE")
    driver.key(pygame.KEYDOWN, "RETURN")
    driver.until(lambda: live.command_source.aiming)
    assert "Release to throw" in driver.reads
    driver.send(pygame.WINDOWFOCUSLOST)
    driver.press("ESCAPE")
    tick = live.run.tick
    driver.until(lambda: live.run.tick > tick + 240)
    assert live.run.snapshot.arms[0].holding == 0


def test_a_limit_is_explained_in_words(driver):
    live = driver.screen.live
    driver.hold("S", lambda: live.guides.fault)
    assert live.guides.fault.reason.lower() in driver.reads.lower()


def test_practice_is_slowed_lets_the_mouse_steer_and_is_ranked_apart(driver, trial):
    live = driver.screen.live
    spot = tuple(live.viewport.orbit.camera.project((0.13, 0.06, 0.0), (800, 600))[:2])
    driver.click(spot)
    assert not live.started
    driver.app.settings.practice = True
    driver.click(spot)
    tick = live.run.tick
    driver.wait(2, 0.1)
    assert live.run.tick - tick == 12
    driver.until(lambda: not live.command_source.busy)
    assert live.command_source.controller.at[:2] == pytest.approx((0.13, 0.06), abs=0.005)
    driver.win()
    assert "Practice" in driver.reads
    assert Records().best(entry_at(trial)) is None and Records().best(entry_at(trial), practice=True)


def test_a_drag_orbits_and_the_wheel_zooms_unless_the_view_is_locked(driver):
    orbit = driver.screen.live.viewport.orbit
    driver.app.settings.reduced_motion = True

    def steer():
        before = orbit.camera
        driver.send(pygame.MOUSEBUTTONDOWN, pos=(400, 300), button=1)
        driver.send(pygame.MOUSEMOTION, pos=(450, 300), rel=(50, 0), buttons=(1, 0, 0))
        driver.send(pygame.MOUSEBUTTONUP, pos=(450, 300), button=1)
        driver.send(pygame.MOUSEWHEEL, x=0, y=1)
        return orbit.camera.yaw < before.yaw, orbit.camera.distance < before.distance

    assert steer() == (True, True)
    driver.send(pygame.KEYDOWN, pygame.KEYUP, scancode=pygame.KSCAN_L, key=pygame.K_l, mod=pygame.KMOD_LSHIFT)
    assert steer() == (False, False)


def test_a_saved_level_reloads_even_while_paused_and_its_faults_show_in_the_window(driver, trial):
    driver.send(pygame.WINDOWFOCUSLOST)
    trial.write_text(trial.read_text().replace('"red"', '"reddish"'))
    driver.until(lambda: driver.at == "BrokenLevel")
    assert "block 1: colour" in driver.reads
    write_level(trial, "Mended")
    driver.until(lambda: driver.at == "Play")
    assert "Mended" in driver.reads


def test_a_dropped_replay_is_raced_on_its_own_level_and_watched_anywhere_else(driver):
    driver.win()
    path = save_replay(driver.screen.replay, "A friend")
    driver.drop(path)
    assert driver.at == "Play" and "A friend" in driver.reads
    driver.press("ESCAPE")
    driver.choose("Leave")
    driver.drop(path)
    assert driver.at == "Watch"
    driver.choose("Race it")
    assert driver.at == "Play" and driver.screen.rival.replay.summary == read_replay(path).summary


@pytest.mark.parametrize("name", ["cut.replay", "picture.png", "missing.txt", "folder"])
def test_a_bad_drop_is_a_message_and_the_level_goes_on(driver, tmp_path, name):
    (tmp_path / "cut.replay").write_bytes(b"ELBOW REPLAY")
    (tmp_path / "picture.png").write_bytes(b"\x89PNG")
    (tmp_path / "folder").mkdir()
    driver.drop(tmp_path / name)
    assert driver.at == "Play" and any(name in text for text in driver.app.toasts.showing)


def test_show_me_calls_the_autopilot_where_there_is_no_proof_and_sets_no_record(driver, trial):
    driver.press("P")
    driver.until(lambda: driver.at == "Watch")
    assert driver.screen.replay.summary.won_at
    driver.press("ESCAPE")
    assert driver.at == "Play" and not Records().is_finished(entry_at(trial))


def test_the_results_save_and_export_the_run(driver, home):
    driver.win()
    driver.choose("Save")
    driver.choose("CSV")
    driver.until(lambda: driver.at == "Results")
    assert [saved.summary for saved in saved_replays()] == [driver.screen.replay.summary]
    assert [path.suffix for path in (home / "exports").iterdir()] == [".csv"]


def test_a_folder_that_cannot_be_written_is_a_message(driver, home):
    driver.win()
    for name, button in (("replays", "Save"), ("exports", "CSV")):
        (home / name).touch()
        driver.choose(button)
        driver.until(lambda: driver.at == "Results")
        assert "cannot be" in list(driver.app.toasts.showing)[-1] and name in driver.reads


def test_a_replay_can_be_paused_scrubbed_and_slowed(driver):
    driver.win()
    driver.choose("Watch")
    playback = driver.screen.playback
    driver.press("SPACE")
    tick = playback.tick
    driver.press("RIGHT RIGHT")
    assert playback.tick == pytest.approx(tick + 60, abs=30) and driver.screen.paused
    bar = driver.screen.ui.pixels(driver.screen.ui.focus.places["scrub"])
    driver.click((bar.left + 2, bar.centery))
    assert playback.tick == 0
    driver.press("TAB SPACE")
    tick = playback.tick
    driver.wait(2, 0.1)
    assert playback.tick - tick == pytest.approx(12)


def test_a_set_run_counts_abandoned_attempts_and_keeps_its_splits(newcomer, tmp_path, monkeypatch):
    entries = tuple(Entry(write_level(tmp_path / f"{name}.toml", name), "pair") for name in ("one", "two"))
    pair = LevelSet("pair", "Pair", "", entries)
    for module in (catalogue, levels):
        monkeypatch.setattr(module, "sets", lambda: [pair])
    newcomer.choose("Levels")
    newcomer.choose("Run the set")
    newcomer.press("A")
    wasted = newcomer.run.tick
    newcomer.press("BACKSPACE")
    times = []
    for _ in entries:
        newcomer.win()
        times.append(newcomer.screen.time)
        stored = Records().set_runs.best(pair)  # before the player goes on
        if len(times) == 1:
            newcomer.press("ESCAPE")
            assert "Leave the set?" in newcomer.reads
            newcomer.press("ESCAPE")
        newcomer.press("RETURN")
    assert newcomer.at == "SetResults" and clock_text(wasted + sum(times)) in newcomer.reads
    assert stored == (wasted + times[0], times[1])
    assert (newcomer.screen.medal, "faster for gold" in newcomer.reads) == ("silver", True)
    newcomer.press("BACKSPACE")
    assert (newcomer.screen.entry.name, newcomer.screen.marathon.best) == ("one", stored)


def test_an_unexpected_error_saves_the_run_and_says_where(driver, home, capsys):
    driver.press("A")
    run = driver.run
    report_error(driver.app, ZeroDivisionError("by zero"))
    driver.wait()
    (saved,) = saved_replays()
    assert saved.summary.hash == run.hash()
    assert str(saved.path) in capsys.readouterr().err and "saved in" in driver.reads
    assert "by zero" in next((home / "errors").iterdir()).read_text()
    driver.press("RETURN")
    assert driver.at == "Title"


def test_the_camera_holds_still_until_the_arm_would_leave_the_picture_and_then_comes_to_rest(newcomer):
    newcomer.drop(PLAIN_LEVELS / "tower.toml")
    live = newcomer.screen.live
    orbit, first = live.viewport.orbit, live.viewport.orbit.camera
    newcomer.key(pygame.KEYDOWN, "UP")
    newcomer.wait(3, 0.02)
    assert orbit.camera == first
    newcomer.wait(40, 0.1)
    last = orbit.camera
    newcomer.wait(2)
    assert orbit.camera == last and last.distance > first.distance
    assert last.project(live.command_source.controller.at, (800, 600))[1] > 60  # under the clock
