"""New things are explained once."""

import numpy as np
import pygame
import pytest
from app.headless import player_at_title, write_level
from staging import level_from

from engine.app.live import hud
from engine.app.play import tip_card
from engine.app.play.tips import Tip, tips_for
from engine.app.widgets import style
from engine.play.catalogue import find_level
from engine.play.level import load_level
from engine.view.auto_camera import joint_points
from engine.view.camera import Camera


@pytest.fixture
def heavy(tmp_path):
    path = write_level(tmp_path / "heavy.toml")
    path.write_text(path.read_text().replace('colour = "red"', 'colour = "red", weight = 3'))
    return path


def test_a_new_thing_is_explained_until_play_is_under_way_and_never_again(monkeypatch, heavy):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with player_at_title() as player:
        player.drop(heavy)
        assert "Heavy block" in player.reads
        player.drop(heavy)  # it was not up for long enough to be read
        player.wait(40, 0.2)
        assert "Heavy block" in player.reads
        player.press("W")
        player.until(lambda: player.run.tick > 500, 0.1)
        assert "Heavy block" not in player.reads
    with player_at_title() as player:
        player.drop(heavy)
        assert player.at == "Play"
        assert "Heavy block" not in player.reads


def test_every_toy_has_one_short_tip_that_points_at_it():
    kinds = {"shape": "ball"}, {"fragile": True}, {"grabbable": False}, {"returns": False}, {"friction": 0}
    blocks = [{"colour": "red", "at": [200, 60 * place, 25], **kind} for place, kind in enumerate(2 * kinds)]
    level = level_from(
        block=[*blocks, {"colour": "red", "at": [300, 0, 50], "hinge": {"at": [300, 0, 50], "axis": [1, 0, 0]}}],
        solid=[{"at": [400, 0, 25], "size": 50, "launch": 900}, {"at": [400, 90, 25], "size": 50, "bounce": 0.9}],
        plate=[{"name": "on", "at": [100, -100, 0], "size": [60, 60]}],
        fan=[{"at": [300, -90, 50], "size": 50, "reach": 100, "push": 100}],
        dispenser=[{"at": [400, -90, 99], "blocks": [{"colour": "red"}]}],
        zone=[{"name": "hole", "at": [200, -200, 0], "size": [90, 90], "chute": True}],
    )
    tips = [tip for tip in tips_for(level) if tip.at and len(tip.words) < 70]
    titles = "Ball, Chute, Dispenser, Fan, Fragile, Hinge, Ice, No grip, One chance, Plate, Rubber, Spring pad"
    assert sorted(tip.title for tip in tips) == titles.split(", ")


def test_many_tips_take_turns_and_name_the_players_keys(monkeypatch, newcomer, trial):
    monkeypatch.setattr(tip_card, "tips_for", lambda level: [Tip(f"Toy {n}", "Press {grip}.") for n in range(4)])
    newcomer.drop(trial)
    assert "Toy 2 Press Space." in newcomer.reads
    assert "Toy 3" not in newcomer.reads
    newcomer.press("W")
    newcomer.until(lambda: newcomer.run.tick > 500, 0.1)
    assert "Toy 3" in newcomer.reads
    assert "Toy 2" not in newcomer.reads


@pytest.mark.parametrize("side", [-1, 1])
def test_the_card_takes_the_corner_that_the_arm_is_not_in(newcomer, heavy, side):
    newcomer.app.settings.reduced_motion = True
    newcomer.drop(heavy)
    live, window = newcomer.screen.live, newcomer.app.window.surface
    live.viewport.orbit.override = Camera((0.0, -0.3 * side, 0.3), 0.0, 0.1, 1.2)
    newcomer.wait(3)
    arm = live.viewport.orbit.camera.project(
        joint_points(live.level.stage.rigs[0], live.run.snapshot.arms[0].q), window.size
    )
    border = np.argwhere((pygame.surfarray.array3d(window)[:, 300:520] == style.ACCENT).all(axis=-1))[:, 0]
    assert side * (arm[0, 0] - 400) > 150
    assert side * (np.median(border) - 400) < -100


def test_a_level_that_has_been_won_teaches_one_expert_move_each_visit(driver, trial):
    assert "Snatch" not in driver.reads
    driver.win()
    for shown, later in (("Snatch Hold Down", "Let go"), ("Let go on the move", "Snatch")):
        driver.drop(trial)
        driver.wait(20, 0.2)
        assert shown in driver.reads and later not in driver.reads


def test_the_sway_is_explained_where_blocks_must_be_thrown():
    told = {
        name: [tip.title for tip in tips_for(load_level(find_level(name).path))] for name in ("first-lift", "air-mail")
    }
    assert "The aim sways" in told["air-mail"] and "The aim sways" not in told["first-lift"]


def test_the_brief_crosses_the_screen_rather_than_cover_an_arm(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    cards = []
    monkeypatch.setattr(hud, "draw_brief", lambda ui, corner, *_: cards.append(corner.x > ui.area.w / 2))
    with player_at_title() as player:
        for level, crosses in (("first-lift", False), ("air-mail", True)):
            player.drop(find_level(level).path)
            player.until(lambda: player.at == "Play")
            assert cards[-1] == crosses


def test_where_the_arms_leave_no_room_for_three_tips_fewer_are_shown(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with player_at_title((1280, 720)) as player:
        player.app.open("pair", find_level("to-me-to-you"))
        player.wait()
        assert 0 < player.reads.count("NEW") < 3 <= len(tips_for(player.screen.live.level))
        assert "Fragile" in player.reads
