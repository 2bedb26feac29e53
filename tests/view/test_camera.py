from math import cos, pi, radians, sin

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from staging import level_from

from engine.arms.arm_file import read_arm, shipped_arms
from engine.view.camera import Camera, framing, views
from engine.view.extent import arm_points

SIZE = (1280, 720)
cameras = st.builds(
    Camera, st.tuples(*[st.floats(-2, 2)] * 3), st.floats(-7, 7), st.floats(0, pi / 2), st.floats(0.1, 20)
)


@given(cameras, st.floats(0, 1280), st.floats(0, 720), st.floats(0.05, 50))
def test_every_point_on_a_pixels_ray_projects_to_that_pixel(camera, column, row, distance):
    origin, direction = camera.ray((column, row), SIZE)
    assert np.linalg.norm(direction) == pytest.approx(1)
    seen = camera.project(np.add(origin, np.multiply(direction, distance)), SIZE)
    assert seen[:2] == pytest.approx((column, row), abs=1e-6)


@given(cameras)
def test_the_target_is_central_and_right_is_a_quarter_turn_from_the_yaw(camera):
    right = np.array((-sin(camera.yaw), cos(camera.yaw), 0)) * 0.01
    middle, beside, above = camera.project(np.add(camera.target, [(0, 0, 0), right, (0, 0, 0.01)]), SIZE)
    assert middle == pytest.approx((640, 360, camera.distance))
    assert beside[0] > 640 and beside[1] == pytest.approx(360)
    assert above[1] < 360


def test_orbiting_never_goes_under_the_floor_or_over_the_top():
    camera = Camera((0, 0, 0), 0, 0.5, 1)
    assert camera.orbited(0, -9).eye[2] > 0
    assert camera.orbited(0, 9).eye[0] > 0


def test_a_blend_turns_the_short_way_round():
    start, end = Camera((0, 0, 0), radians(170), 0.5, 1), Camera((1, 0, 0), radians(-170), 0.5, 4)
    half = start.towards(end, 0.5)
    assert (half.yaw, half.distance, half.target[0]) == pytest.approx((pi, 2, 0.5))


@pytest.mark.parametrize("model", shipped_arms())
def test_every_view_shows_the_whole_level_and_fills_the_picture_at_any_aspect(model):
    side = read_arm(model).play.block
    level = level_from(
        arm=[{"model": model}],
        block=[{"colour": "red", "at": [4 * side, -3 * side, side / 2]}],
        zone=[{"name": "pad", "at": [4 * side, 5 * side, 0], "size": [2 * side, 2 * side]}],
        goal=[{"kind": "pick", "zone": "pad"}],
    )
    points = np.vstack((arm_points(level.stage.rigs[0]), level.stage.blocks[0].box.pose[1], level.zones[0].pose[1]))
    for size in ((1280, 720), (800, 600), (600, 900), (2560, 720)):
        for camera in views(level, size[0] / size[1]).values():
            shares = camera.project(points, size)[:, :2] / size
            assert shares.min() > 0.05 and shares.max() < 0.95
            assert np.ptp(shares, axis=0).max() > 0.55


def test_a_level_chooses_its_own_camera():
    plain, chosen = (framing(level_from(camera={"yaw": 40, "pitch": 50, "zoom": zoom})) for zoom in (1, 2))
    assert (chosen.yaw, chosen.pitch) == pytest.approx((radians(40), radians(50)))
    assert chosen.distance == pytest.approx(plain.distance / 2)


def test_an_arm_that_moves_in_a_plane_is_seen_from_the_side():
    level = level_from(arm=[{"model": "desk", "yaw": 70}])
    assert abs(np.dot(framing(level).lens.forward, level.stage.rigs[0].plane)) > 0.85


def test_a_huge_table_or_a_stray_block_does_not_shrink_the_arm_to_a_speck():
    bare = framing(level_from()).distance
    assert framing(level_from(solid=[{"at": [0, 0, 1], "size": [1e5, 1e5, 2]}])).distance < 2 * bare
    assert framing(level_from(block=[{"colour": "red", "at": [9e5, 0, 25]}])).distance < 10 * bare
