"""Each toy looks like itself, and shows what it is doing."""

from itertools import combinations

import numpy as np
import pytest
from staging import level_from
from view.test_scene import BLOCK, SPOT, changed, draw, near

from engine.view.camera import Camera
from engine.view.extent import at_start
from engine.view.overlay import Ghost, Overlay
from engine.view.scene import Scene

CLOSE, WIDE = Camera(SPOT, 0.4, 0.6, 0.3), Camera((0.25, 0.0, 0.05), 0.0, 0.7, 0.8)
PLATE = {"name": "switch", "at": [250, -120, 0], "size": [80, 80]}
FAN = {"at": [250, 150, 60], "size": 80, "reach": 200, "push": 1000, "yaw": -90}


def all_differ(images, least):
    return all(changed(a, b) > least for a, b in combinations(images, 2))


@pytest.mark.parametrize("shape", ["box", "ball"])
def test_each_kind_of_block_differs_from_every_other(shape):
    kinds = [{}, {"friction": 0.02}, {"bounce": 0.9}, {"weight": 3}]
    kinds += [{"fragile": True}, {"grabbable": False}, {"returns": False}]
    levels = [level_from(block=[{**BLOCK, "shape": shape, **kind}]) for kind in kinds]
    assert all_differ([near(draw(Scene(level), camera=CLOSE), SPOT, 25, CLOSE) for level in levels], 100)


def test_each_kind_of_solid_differs_from_every_other():
    kinds = {}, {"friction": 0.02}, {"bounce": 0.9}, {"launch": 900}
    levels = [level_from(solid=[{"at": BLOCK["at"], "size": 50, **kind}]) for kind in kinds]
    assert all_differ([near(draw(Scene(level), camera=CLOSE), SPOT, 25, CLOSE) for level in levels], 1000)


def test_a_ball_is_round_and_is_seen_to_roll():
    level, above = level_from(block=[{**BLOCK, "shape": "ball"}]), Camera(SPOT, 0, 1.57, 0.3)
    turned = at_start(level)._replace(orientations=np.array([(np.cos(0.3), np.sin(0.3), 0, 0)]))
    still, rolled = draw(Scene(level), camera=above), draw(Scene(level), turned, above)
    for offset, inside in (((0.022, 0, 0), True), ((0.015, 0.015, 0), True), ((0.021, 0.021, 0), False)):
        red, _, blue = near(still, np.add(SPOT, offset), 0, above)[0, 0]
        assert (red > blue) == inside
    assert changed(still, rolled) > 500


def test_a_pendulums_rod_swings_with_it_and_a_ghost_shows_a_seesaw_that_has_only_turned():
    hinge = {"at": [250, -120, 175], "axis": [1, 0, 0]}
    level, front = level_from(block=[{**BLOCK, "hinge": hinge}]), Camera((0.25, -0.12, 0.1), 0, 0.05, 0.6)
    quarter = np.array([(np.sqrt(0.5), np.sqrt(0.5), 0, 0)])
    swung = at_start(level)._replace(positions=np.array([(0.25, 0.03, 0.175)]), orientations=quarter)
    down, out = draw(Scene(level), camera=front), draw(Scene(level), swung, front)
    for rod in ((0.25, -0.12, 0.08), (0.25, -0.06, 0.175)):
        assert changed(near(down, rod, 3, front), near(out, rod, 3, front)) > 14
    seesaw = level_from(block=[{**BLOCK, "size": [20, 150, 10], "hinge": {**hinge, "at": BLOCK["at"]}}])
    ghost = Overlay(ghosts=[Ghost(at_start(seesaw)._replace(orientations=quarter))])
    assert changed(draw(Scene(seesaw), camera=front), draw(Scene(seesaw), None, front, ghost)) > 200


def test_a_plate_lights_its_wire_and_only_then_do_its_fan_and_belt_run():
    belt = {"at": [350, 60, 10], "size": [60, 200, 20], "belt": 50, "plate": "switch"}
    scene = Scene(level_from(plate=[PLATE], fan=[{**FAN, "plate": "switch"}], solid=[belt]))

    def at(tick, pressed_ticks):
        state = {"tick": tick, "pressed": (pressed_ticks > 0,), "pressed_ticks": (pressed_ticks,)}
        return draw(scene, at_start(scene.level)._replace(**state), WIDE)

    assert changed(at(0, 0), at(50, 0)) == 0
    for place in ((0.25, -0.12, 0), (0.25, -0.03, 0), (0.25, 0.06, 0.06)):  # the plate, the wire and the wind
        assert changed(near(at(0, 0), place, 12, WIDE), near(at(1, 1), place, 12, WIDE)) > 20
    for place in ((0.35, 0.06, 0.02), (0.25, 0.06, 0.06)):
        assert changed(near(at(1, 1), place, 12, WIDE), near(at(30, 30), place, 12, WIDE)) > 20


def test_with_reduced_motion_the_wind_shows_but_stands_still():
    scene, wind = Scene(level_from(fan=[FAN]), effects=False), (0.25, 0.06, 0.06)
    image = draw(scene, camera=WIDE)
    assert (image == draw(scene, at_start(scene.level)._replace(tick=30), WIDE)).all()
    assert (near(image, wind, 12, WIDE)[..., 0] > 140).sum() > 20


def test_a_dispenser_shows_its_next_block_until_it_has_none():
    blocks = [{"colour": "red"}, {"colour": "blue", "shape": "ball"}]
    scene = Scene(level_from(dispenser=[{"at": [250, 100, 30], "blocks": blocks}]))
    images = [draw(scene, at_start(scene.level)._replace(dispensed=(count,)), WIDE) for count in range(3)]
    assert all_differ(images, 200)


def test_a_chute_is_a_dark_hole_and_a_ghost_keeps_a_block_that_has_gone_down_it():
    zone = {"name": "hole", "at": [250, 100, 0], "size": [90, 90], "chute": True}
    scene = Scene(level_from(block=[BLOCK], zone=[zone]))
    gone = at_start(scene.level)._replace(pool=(None,))
    bare, haunted = draw(scene, gone, WIDE), draw(scene, gone, WIDE, Overlay(ghosts=[Ghost(at_start(scene.level))]))
    assert np.median(near(bare, (0.25, 0.1, 0), 8, WIDE)) < 30
    assert changed(near(bare, SPOT, 8, WIDE), near(haunted, SPOT, 8, WIDE)) > 200
