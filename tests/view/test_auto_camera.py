"""The automatic cameras, against values computed elsewhere and against numpy's eigenvectors."""

import json
from math import atan2, cos, degrees, pi, radians, remainder, sin
from pathlib import Path

import numpy as np
import pytest

from engine.arms.arm_file import read_arm, shipped_arms
from engine.arms.rig import place_arm
from engine.view.auto_camera import CAMERAS, Follower, joint_points

CASES = json.loads((Path(__file__).parents[1] / "reference" / "learm.json").read_text())["cases"]
AUTOMATIC = list(CAMERAS)[1:]
EIGEN = AUTOMATIC[1:]


def settled(camera, points, yaw=0.4):
    follower = Follower(camera, yaw, 0.5)
    for _ in range(40):
        follower.update(points, 1.0, 0.3)
    return follower


def learm_points(q_degrees, height=200):
    return joint_points(place_arm(read_arm("learm"), at=(0, 0, height)), np.radians(q_degrees[:5]))


def path_of(camera, poses, seconds, rate=60, smoothing=0.3):
    """The yaw and pitch in each frame, for the points that `poses` gives at each share of the time."""
    follower, frames, path = settled(camera, poses(0.0)), round(seconds * rate), []
    for frame in range(frames):
        follower.update(poses((frame + 1) / frames), 1 / rate, smoothing)
        path.append((follower.yaw, follower.pitch))
    return np.degrees(path)


def test_there_are_six_in_the_order_of_the_key():
    assert list(CAMERAS) == ["MANUAL", "BASIC", "PCA", "NORM", "LINEAR", "UNNORM"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_each_settles_on_the_reference_direction(case):
    points = learm_points(case["q_deg"], case["platform_h"])
    assert points[:, [0, 2, 1]] * 1000 == pytest.approx(np.array(case["points"]), abs=1e-6)
    basic = settled("BASIC", points)
    assert degrees(basic.pitch) == pytest.approx(case["cam_basic_elev"], abs=1e-6)
    if case["name"] not in ("all_zero_folded", "upper_limits", "nearly_vertical"):  # the tip is over the base
        assert remainder(degrees(basic.yaw) - case["cam_basic_azim"], 360) == pytest.approx(0, abs=1e-6)
    for camera in EIGEN:
        follower = settled(camera, points)
        assert degrees(follower.pitch) == pytest.approx(case["cam_eigen_elev"], abs=1e-6)
        if axis := case["cam_eigen_axis"]:
            assert remainder(follower.yaw - atan2(axis[2], axis[0]), pi) == pytest.approx(0, abs=1e-6)
        else:
            assert follower.yaw == 0.4


@pytest.mark.parametrize("model", shipped_arms())
@pytest.mark.parametrize("camera", EIGEN)
def test_the_view_is_along_numpys_least_eigenvector(model, camera):
    rig, random, compared = place_arm(read_arm(model)), np.random.default_rng(5), 0
    for _ in range(12):
        points = joint_points(rig, random.uniform(*np.clip(rig.arm.limits, -pi, pi).T))
        links = np.diff(points, axis=0)
        power = {"NORM": 0, "LINEAR": 1, "UNNORM": 2}.get(camera)
        if power is None:
            matrix = np.cov(points.T, bias=True)
        else:
            matrix = sum(np.outer(link, link) * np.linalg.norm(link) ** (power - 2) for link in links)
        values, vectors = map(np.real, np.linalg.eig(matrix))
        least, middle, most = np.argsort(values)
        x, y, z = vectors[:, least]
        if values[middle] - values[least] < 0.01 * values[most] or abs(z) > 0.95:
            continue
        follower, compared = settled(camera, points), compared + 1
        reach, span = np.linalg.norm((points - points[0])[:, :2], axis=1).max(), np.ptp(points[:, 2])
        elevation = 0.7 * (12 + 53 * reach / (reach + span)) + 0.3 * degrees(np.arcsin(abs(z)))
        assert remainder(follower.yaw - atan2(y, x), pi) == pytest.approx(0, abs=1e-6)
        assert abs(follower.yaw - 0.4) <= pi / 2
        assert degrees(follower.pitch) == pytest.approx(elevation, abs=1e-6)
    assert compared >= 4


@pytest.mark.parametrize("camera", AUTOMATIC)
def test_two_whole_turns_of_the_base_pass_every_wrap_smoothly(camera):
    yaws = path_of(camera, lambda share: learm_points([720 * share, 45, 90, 0, 0]), 6)[:, 0]
    assert 0 < np.diff(yaws).min() <= np.diff(yaws).max() < 2.01


@pytest.mark.parametrize("camera", AUTOMATIC)
def test_swinging_straight_over_the_top_does_not_turn_the_view(camera):
    path = path_of(camera, lambda share: learm_points([30, 60 - 120 * share, 180 - 60 * abs(1 - 2 * share), 0, 0]), 2)
    assert np.ptp(path[:, 0]) < 1e-6
    assert np.abs(np.diff(path[:, 1])).max() < 1.5


@pytest.mark.parametrize("camera", AUTOMATIC)
def test_a_straight_arm_that_trembles_leaves_the_camera_still(camera):
    rig, random = place_arm(read_arm("helyx-twin")), np.random.default_rng(1)
    path = path_of(camera, lambda _: joint_points(rig, random.normal(0, 5e-5, 9)), 1)
    assert np.ptp(path[:, 0]) == 0
    assert np.ptp(path[:, 1]) < 0.5


@pytest.mark.parametrize("camera", EIGEN)
def test_an_arm_that_lies_level_gives_no_azimuth_to_chase(camera):
    def level(share):
        return np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0.01 * sin(20 * share)), (0, 1, 0.01 * cos(20 * share))])

    assert np.ptp(path_of(camera, level, 1)[:, 0]) == 0


@pytest.mark.parametrize("camera", AUTOMATIC)
def test_it_moves_alike_at_any_frame_rate(camera):
    def swing(share):
        return learm_points([70 * share, 20 + 50 * share, 90, 0, 0])

    ends = [path_of(camera, swing, 2, rate, 0.06)[-1] for rate in (30, 60, 144)]
    assert np.ptp(ends, axis=0).max() < 0.5


def test_the_smoothing_is_the_share_gone_in_a_thirtieth_of_a_second():
    follower = Follower("BASIC", 0.0, 0.5)
    follower.update(learm_points([0, 45, 90, 0, 0]), 1 / 30, 0.06)
    assert follower.yaw == pytest.approx(0.06 * radians(-90))
