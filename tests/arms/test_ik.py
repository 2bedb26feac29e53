import time

import numpy as np
import pytest
from arm_models import HOME_MADE, MODELS, model, random_poses, tip, within_limits, working_pose
from msgspec.structs import replace

from engine.arms.model import Arm

every_arm = pytest.mark.parametrize("name", MODELS)


def solved_share(arm, aim, count):
    """Also holds every answer to the limits and the tolerances."""
    poses = random_poses(arm, count)
    targets, ways = arm.fk(poses), arm.pointing(poses)
    answers = [
        arm.ik(pose[:3, 3], pose[:3, :3] if aim == "rotation" else None, pointing=way if aim == "pointing" else None)
        for pose, way in zip(targets, ways, strict=True)
    ]
    assert all((answer.q is None) == bool(answer.reason) for answer in answers)
    solved, q = np.array([not answer.reason for answer in answers]), np.array([answer.closest for answer in answers])
    assert within_limits(arm, q)
    assert np.linalg.norm(tip(arm, q) - targets[:, :3, 3], axis=1)[solved].max() <= 1e-6
    if aim == "rotation":
        assert np.abs(arm.fk(q) - targets)[solved].max() <= 1e-3
    if aim == "pointing":
        assert np.abs(arm.pointing(q) - ways)[solved].max() <= 1e-3
    return solved.mean()


@every_arm
@pytest.mark.parametrize("aim", ["none", "pointing", "rotation"])
def test_reachable_targets_are_solved_with_no_start(name, aim):
    assert solved_share(model(name), aim, 3000) >= 0.998


@every_arm
def test_poses_with_joints_on_their_limits_are_solved(name):
    arm = model(name)
    poses, rng = random_poses(arm, 500), np.random.default_rng(2)
    stops = arm.limits[np.arange(poses.shape[1]), rng.integers(2, size=poses.shape)]
    poses = np.where((rng.random(poses.shape) < 0.3) & np.isfinite(stops), stops, poses)
    assert sum(arm.ik(point).q is None for point in tip(arm, poses)) <= 1


def test_the_closed_form_is_found_from_geometry_alone():
    assert [name for name in MODELS if model(name).closed_form] == ["desk", "learm", "long-reach", "six-axis", "crane"]
    file = model("six-axis").file
    flipped = [replace(joint, label="x", axis=tuple(-2 * x for x in joint.axis), limits=None) for joint in file.joint]
    arm = Arm(replace(file, name="other", joint=flipped))
    pose = arm.fk([0.3, -0.4, 0.2, 1.0, 0.7, -2.0])
    branches = np.array([branch.q for branch in arm.branches(pose[:3, 3], pose[:3, :3])])
    assert len(np.unique(branches.round(6), axis=0)) == 8
    assert np.abs(arm.fk(branches) - pose).max() < 1e-12


@pytest.mark.parametrize("name", [name for name in MODELS if name not in ("desk", "hybrid")])
def test_with_no_rotation_the_gripper_points_down_if_it_can(name):
    arm = model(name)
    start = working_pose(arm)
    target = tip(arm, arm.ik(tip(arm, start), start=start, pointing=arm.down).q)
    assert arm.pointing(arm.ik(target).q) == pytest.approx(arm.down, abs=1e-4)


@every_arm
def test_a_start_near_the_answer_keeps_its_branch(name):
    arm = model(name)
    poses = random_poses(arm, 300)
    poses = poses[np.linalg.svd(arm.jacobian(poses) * arm.scales, compute_uv=False)[:, -1] > 0.02]
    assert len(poses) > 100
    for q, pose in zip(poses, arm.fk(poses), strict=True):
        found = arm.ik(pose[:3, 3], pose[:3, :3], start=q + 0.01 * arm.scales)
        assert np.abs((found.q - q) / arm.scales).max() < 0.1


@pytest.mark.parametrize("name", ["six-axis", "long-reach", "offset-wrist"])
def test_endless_joints_come_back_nearest_the_start(name):
    arm = model(name)
    q = working_pose(arm) + 2 * np.pi * np.array([3, 0, 0, -2, 0, 1])
    pose = arm.fk(q)
    assert arm.ik(pose[:3, 3], pose[:3, :3], start=q + 0.05).q == pytest.approx(q, abs=1e-4)
    assert np.abs(arm.ik(pose[:3, 3], pose[:3, :3]).q - arm.home)[[0, 3, 5]].max() <= np.pi


@pytest.mark.parametrize("name", ["six-axis", "long-reach"])
def test_a_target_behind_is_reached_by_turning_round(name):
    arm = model(name)
    start = working_pose(arm)
    found = arm.ik(tip(arm, start) * [-1, 1, 1], start=start, pointing=arm.pointing(start) * [-1, 1, 1])
    assert found.q[1:] == pytest.approx(start[1:], abs=1e-6)


def test_a_straight_wrist_leaves_the_forearm_roll_where_it_was():
    arm, q = model("six-axis"), [0.2, 0.1, -0.3, 1.1, 0.0, 0.4]
    pose = arm.fk(q)
    assert arm.ik(pose[:3, 3], pose[:3, :3], start=q).q == pytest.approx(q)


@every_arm
def test_a_miss_is_quick_and_says_why(name):
    arm = model(name)
    far, seconds = [3 * arm.reach, 0, 0], []
    for _ in range(5):
        before = time.process_time()
        found = arm.ik(far)
        seconds.append(time.process_time() - before)
    assert found.q is None and "past full stretch" in found.reason
    assert within_limits(arm, found.closest)
    assert min(seconds) < 0.005


@every_arm
def test_a_floor_keeps_every_part_of_the_arm_above_it(name):
    arm = model(name)
    poses = random_poses(arm, 300)
    clear = (-arm.skeleton(poses)[:, 2:] @ arm.down).min(axis=1) >= arm.floor + arm.file.clearance / 1000
    answers = [arm.ik(point, floor=arm.floor) for point in tip(arm, poses)]
    assert all(answer.q is not None for answer, reachable in zip(answers, clear, strict=True) if reachable)
    solutions = [answer.q for answer in answers if answer.q is not None]
    assert (-arm.skeleton(solutions) @ arm.down).min() >= arm.floor - 1e-6


def test_a_planar_arm_says_that_a_target_is_out_of_its_plane():
    assert "20.0 mm out of the plane" in model("desk").ik([0.12, 0.02, 0.05]).reason


def test_an_orientation_that_five_joints_cannot_make_is_refused():
    found = model("learm").ik([0.08, 0, 0], pointing=[0, 1, 0])
    assert found.q is None and "away" in found.reason


def test_a_wider_elbow_band_unlocks_the_mirror_branch():
    desk = model("desk")
    arm = Arm(desk.file, np.radians([[15, 165], [-150, 150]]))
    assert np.degrees(arm.ik([0.11, 0, -0.02], floor=arm.floor).q) == pytest.approx([117.78, -99.87], abs=0.005)


def awkward_poses(arm, count):
    """Random poses with about half their joints straight, square or at a limit, which makes many of them singular."""
    poses, rng = random_poses(arm, count), np.random.default_rng(5)
    square = rng.choice([0, 0, 0, np.pi / 2, -np.pi / 2, 4], poses.shape) * arm.scales
    return np.clip(np.where(rng.random(poses.shape) < 0.6, square, poses), *arm.limits.T)


@pytest.mark.parametrize("name", MODELS + HOME_MADE)
def test_a_start_that_meets_the_goal_to_six_decimals_stays_even_at_a_singularity(name):
    arm = model(name)
    for q in awkward_poses(arm, 60):
        pose = arm.fk(q).round(6)
        for aim in ({"rotation": pose[:3, :3]}, {"pointing": arm.pointing(q).round(6)}, {}):
            found = arm.ik(pose[:3, 3], start=q, **aim)
            assert arm.apart(found.q, q) < 2e-3
            assert np.linalg.norm(tip(arm, found.q) - pose[:3, 3]) < 1e-6


def test_a_straight_wrist_can_be_told_to_stay_or_to_go_straight_on():
    arm, q = model("six-axis"), np.radians([30, 20, 10, 0, 0, 0])
    pose = arm.fk(q).round(6)
    assert arm.ik(pose[:3, 3], pose[:3, :3], start=q).q == pytest.approx(q, abs=1e-5)
    assert arm.move_l(q, pose[:3, 3], pose[:3, :3]).end == pytest.approx(q, abs=1e-4)
    lower = arm.move_l(q, pose[:3, 3] - (0, 0, 0.05), pose[:3, :3]).end
    assert lower[[3, 5]] == pytest.approx(0, abs=1e-3)


def test_a_gripper_that_is_nearly_down_and_already_there_is_not_straightened():
    arm = model("six-axis")
    q = working_pose(arm) + np.radians([0, 0, 0, 0, 1.5, 0])
    assert arm.ik(tip(arm, q), start=q).q == pytest.approx(q, abs=1e-12)


@pytest.mark.parametrize("name", ["six-axis", "offset-wrist", "crane"])
@pytest.mark.parametrize("band", [(0, np.inf), (-np.inf, -0.5), (9, np.inf), (-0.1, 20)])
def test_a_joint_limited_on_one_side_goes_the_long_way_round(name, band):
    plain = model(name)
    arm = Arm(plain.file, [band, *plain.limits[1:]])
    for turn in np.linspace(-3, 3, 13):
        pose = plain.fk([turn, *working_pose(plain)[1:]])
        found = arm.ik(pose[:3, 3], pose[:3, :3], start=working_pose(plain))
        assert within_limits(arm, found.q)
        assert arm.fk(found.q) == pytest.approx(pose, abs=1e-4)
