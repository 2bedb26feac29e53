"""The Lab, through the real loop with no display."""

import gc
import re
import sys
import tracemalloc
from itertools import combinations
from math import radians
from pathlib import Path

import numpy as np
import pygame
import pytest
from app.student import EVERY_ARM

from engine import paths
from engine.app.lab.sandbox import MOST_BLOCKS
from engine.app.widgets import lettering
from engine.maths.rotation import turn_between
from engine.saves.replays.replay import read_replay
from engine.saves.replays.verification import verify
from engine.sim.snapshot import NO_BLOCK


def test_it_opens_from_the_workshop_with_no_panel_and_can_be_left(student):
    assert (student.at, student.screen.panel.title) == ("Lab", "")
    student.press("ESCAPE")
    student.choose("Leave the Lab")
    assert student.at == "Workshop"


def test_the_help_key_opens_the_labs_own_page(student):
    student.press("F1")
    assert student.at == "Guide" and "The Lab" in student.reads


@pytest.mark.parametrize("model", EVERY_ARM)
def test_nothing_is_cut_off_or_overlaps_in_the_smallest_window(student, model, monkeypatch):
    ui, written = student.screen.ui, []
    plain = ui.text

    def text(area, words, size=17, *more, **named):
        face = ui.face(size, named.get("bold", False), named.get("mono", False))
        assert lettering.fit(words, face, ui.pixels(area).w) == words and not words.endswith("…")
        width = plain(area, words, size, *more, **named)
        left = area.x + (area.w - width) * {"left": 0, "centre": 0.5, "right": 1}[named.get("align", "left")]
        written.append((words, pygame.FRect(left + 0.5, area.centery - size / 2, width - 1, size)))
        return width

    student.opens(model)
    monkeypatch.setattr(student.screen, "_draw_labels", lambda *_: None)  # those belong to the 3D picture
    for title in student.screen.kinds:
        student.opens(model, title)
        with monkeypatch.context() as patch:
            patch.setattr(ui, "text", text)
            student.app.redraw()
            written.clear()
            student.wait(1)
        assert student.screen.panel.about in student.reads
        for things in ([item for item in written if item[0]], ui.focus.places.items()):
            assert all(ui.area.contains(area) for _, area in things)
            assert not [(a, b) for (a, one), (b, other) in combinations(things, 2) if one.colliderect(other)], title
        assert student.screen._height < ui.area.h - 130, f"{title} would scroll in a window 720 high"


def test_an_arm_of_the_users_own_has_every_panel_that_suits_it(student):
    path = str(Path(__file__).parents[1] / "fixtures" / "arm-1.toml")
    student.app.replace(screen := type(student.screen)(student.app, path))
    student.screen = screen
    for title in screen.kinds:
        assert student.opens(path, title).about in student.reads


def test_a_joint_goes_to_the_typed_value_and_stops_at_its_limit(student):
    student.opens("learm", "Drive")
    student.types("-40", "J1  base")
    student.rest()
    assert student.lab.q == pytest.approx(student.lab.rig.start + np.radians([-40, 0, 0, 0, 0]), abs=1e-4)
    student.types("500", "J5  wrist roll")
    assert "limit of 135°" in student.reads
    student.types("far", "J1  base")
    assert "'far' is not a number" in student.reads
    student.rest()
    assert np.degrees(student.lab.q[[0, 4]]) == pytest.approx([-40, 135], abs=0.05)


def test_jogs_are_ten_millimetres_and_five_degrees_in_either_frame(student):
    panel = student.opens("six-axis", "Drive")
    start, axes = student.tip, student.lab.tool()[0]
    for _ in range(3):  # quicker than the arm moves
        panel.jog(1, 1, turning=False)
    student.rest()
    assert student.tip - start == pytest.approx([0, 30, 0], abs=0.05)
    student.choose("Tool's axes")
    panel.jog(0, -1, turning=False)
    student.choose("+Z")  # the lower row, which turns
    student.rest()
    assert student.tip - start == pytest.approx([0, 30, 10], abs=0.05)
    assert turn_between(axes, student.lab.tool()[0]) == pytest.approx(np.multiply(axes[2], radians(5)), abs=1e-3)


def test_a_click_lands_exactly_on_the_surface_under_it_and_the_target_can_be_dragged(student):
    student.opens("six-axis")
    student.rest()
    top = np.add(student.run.snapshot.positions[0], (0.01, 0.0, 0.03))
    student.click(student.pixel(top))
    assert student.lab.foot() == pytest.approx(top, abs=1e-4)
    student.drag(student.pixel(top), student.pixel((0.5, 0.2, 0.0)))
    assert student.lab.foot() == pytest.approx((0.5, 0.2, 0.0), abs=1e-4)
    student.rest()
    assert student.tip == pytest.approx([500, 200, 90], abs=1.5)


def test_typed_moves_take_their_time_and_a_straight_one_is_straight(student):
    student.opens("six-axis")
    path = []
    student.screen.live.after_tick.append(lambda now: path.append(student.lab.tool(now.arms[0].q)[1]))
    student.types("j 400, -150, 300, 0, 1.571, 0, 1.5,")
    assert "1.50 s" in student.reads
    student.rest()
    assert student.tip == pytest.approx([400, -150, 300], abs=0.05)
    path.clear()
    student.types("L, 400, 150, 300, 0, 1.571, 0, 200, 400")
    student.rest()
    points = np.array(path) * 1000
    speeds = np.diff(points[:, 1]) * 120
    assert np.abs(points[:, [0, 2]] - (400, 300)).max() < 0.1
    assert speeds.max() == pytest.approx(200, abs=3)
    assert (speeds > 0.5).sum() / 120 == pytest.approx(2.0, abs=0.03)
    student.press("UP UP")
    assert student.screen.ui.editing.text.startswith("j 400")
    student.press("DOWN")
    assert student.screen.ui.editing.text.startswith("L, 400")


@pytest.mark.parametrize("model", EVERY_ARM)
def test_the_line_that_here_writes_brings_any_arm_back(student, model):
    student.opens(model)
    start = student.tip
    student.choose("Here")
    line = student.screen.ui.editing.text
    student.press("ESCAPE")
    student.hold("UP", lambda: student.tip[2] > start[2] + 20)
    student.until(lambda: not any(student.lab.controller.velocity))
    student.types(line)
    student.rest()
    assert student.tip == pytest.approx(start, abs=0.15), student.lab.notice


def test_a_bad_or_unreachable_line_says_why_and_nothing_moves(student):
    refusals = {
        "J, 120, 0, 90, 0, 3.1, 0": "duration: is missing",
        "J, 900, 0, 90, 0, 3.1, 0, 1": "x, y, z: the target is",
        "J, 120, 0, -50, 0, 3.1, 0, 1": "z: -50 mm is under the floor",
        "J, 200, 0, 200, 1.5, 0, 0, 1": "rx, ry, rz: this arm tilts only in its own plane",
        "J, 200, 0, 100, 0, 0, 0, 1": "rx, ry, rz:",
        "L, 30, 0, 60, 0, 3.1416, 0, 50, 200": "would hit the stand",
    }
    for line, words in refusals.items():
        student.types(line)
        assert words in student.reads and student.screen.ui.editing.text == line
        assert not student.screen.live.command_source.busy
    assert student.lab.q == pytest.approx(student.lab.rig.start, abs=1e-4)


def test_enter_runs_the_line_whatever_the_mouse_is_over(student):
    student.opens("six-axis", "Plan")
    student.click(student.place("command"))
    student.send(pygame.MOUSEMOTION, pos=student.place("Plan"), rel=(1, 1), buttons=(0, 0, 0))
    for line in re.findall(r"`([JL], -?\d.*?)`", (paths.DOCS / "lab.md").read_text(encoding="utf-8")):
        student.types(line)
        student.rest()
    assert student.screen.panel.preview.path[[0, -1], 1] == pytest.approx([-0.25, 0.25], abs=1e-4)
    assert student.tip == pytest.approx([400, 250, 300], abs=0.05)


def test_the_view_draws_back_to_keep_the_tool_beside_the_panel(student):
    student.opens("long-reach", "Follow")
    student.types("3500", ("target", 0))
    student.rest()
    assert student.pixel(student.lab.target)[0] < student.place(("map", True), across=0)[0]


def test_typing_never_drives_the_arm(student):
    student.send(pygame.KEYDOWN, pygame.KEYUP, scancode=pygame.KSCAN_SLASH, key=pygame.K_SLASH, mod=0, unicode="/")
    blocks = student.run.sim.taken.sum()
    student.press("W A SPACE B V 1 H BACKSPACE")
    student.types("nonsense")
    student.press("D")
    student.rest()
    assert student.lab.q == pytest.approx(student.lab.rig.start, abs=1e-4)
    assert (student.run.sim.taken.sum(), student.screen.live.viewport.orbit.view) == (blocks, "MANUAL")


def test_the_menu_takes_the_first_click_after_typing(student):
    student.press("ESCAPE")
    student.click(student.place("command"))
    assert student.screen.ui.editing
    student.choose("Leave the Lab")
    assert student.at == "Workshop"


def test_a_new_block_disturbs_neither_a_held_one_nor_a_gesture(student):
    student.opens("learm", "Drive")
    student.choose("Stack")
    student.until(lambda: student.lab.controller.arm.holding != NO_BLOCK)
    student.press("B")
    student.rest()
    assert sorted(student.run.snapshot.positions[:3, 2]) == pytest.approx([0.025, 0.025, 0.075], abs=2e-3)
    assert np.hypot(*student.run.snapshot.positions[2, :2]) == pytest.approx(0.1375, abs=0.043)


@pytest.mark.parametrize("model", EVERY_ARM)
def test_blocks_come_until_there_is_no_room_and_can_be_cleared(student, model):
    student.opens(model, "Drive")
    assert student.run.sim.blocks["alive"].sum() == 2
    for _ in range(MOST_BLOCKS):
        student.lab.spawn()
    assert student.run.sim.taken.sum() >= 4 and "No new block" in student.lab.notice
    student.choose("Clear all")
    student.press("B")
    assert student.run.sim.blocks["alive"].sum() == 1


def test_the_lab_saves_a_replay_that_is_confirmed_with_its_new_and_cleared_blocks(student, home):
    student.opens("learm", "Drive")
    student.press("B")
    student.choose("Clear all")
    student.press("B ESCAPE")
    student.choose("Save a replay")
    [path] = home.rglob("Lab*.replay")
    replay = read_replay(path)
    assert verify(replay).ok and len(replay.changes) == 5
    assert [sum(map(bool, replay.snapshot(tick).pool)) for tick in (0, replay.ticks)] == [2, 1]


def test_the_editor_opens_on_the_labs_blocks(student):
    student.press("B M")
    assert student.at == "Editor" and len(student.player.screen.level.stage.blocks) == 3
    student.press("ESCAPE")
    assert student.at == "Lab"


def test_the_camera_key_steps_through_six_and_the_lock_holds_the_view(driver):
    orbit, seen = driver.screen.live.viewport.orbit, []
    for _ in range(7):
        driver.press("V")
        seen.append(orbit.view)
    assert seen == ["BASIC", "PCA", "NORM", "LINEAR", "UNNORM", "MANUAL", "BASIC"]
    driver.until(lambda: abs(np.degrees(orbit.camera.yaw) + 90) < 0.5)
    assert "BASIC camera" in driver.reads
    driver.send(pygame.KEYDOWN, pygame.KEYUP, scancode=pygame.KSCAN_L, key=pygame.K_l, mod=pygame.KMOD_LSHIFT)
    yaw = orbit.camera.yaw
    driver.hold("W", lambda: driver.run.tick > 60)
    assert orbit.camera.yaw == yaw


def test_an_idle_lab_neither_ticks_nor_draws(student):
    for title in student.screen.kinds:
        student.opens("learm", title)
        student.rest()
        student.lab.notice_left = 0.0
        student.wait(3)
        before = student.app.frames, student.run.tick
        student.wait(30, 0.1)
        assert (student.app.frames, student.run.tick) == before


@pytest.mark.slow
def test_a_busy_lab_grows_only_by_its_packed_replay(student):
    student.opens("learm", "Follow")
    student.app.window.hidden = True

    def work(seconds):
        for step in range(seconds * 10):
            student.lab.aim_at((0.2, 0.1 * np.sin(step / 3), 0.2))
            student.screen.panel.retarget()
            student.app.frame(0.1)
        recorded = len(student.screen.live.replay().to_bytes())
        # Python keeps the last few thousand names that were looked up, and numba makes each anew.
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        gc.collect()
        return tracemalloc.get_traced_memory()[0] - recorded

    student.app.audio.finish_loading()  # or the music, made in the background, would count as growth
    work(6)
    tracemalloc.start()
    try:
        before = work(2)
        assert work(8) - before < 15_000  # an unpacked log of its commands alone would take 27 kB
    finally:
        tracemalloc.stop()
