"""What real robots bring: slides, a speed for each joint, rounded axes, offset links and a flange."""

from itertools import combinations

import numpy as np
import pytest
from arm_models import model, random_poses, tip
from msgspec.structs import replace

from engine.arms.arm_file import Frame, Joint, read_arm
from engine.arms.helyx import build_helyx
from engine.arms.model import Arm
from engine.arms.motion_table import export_plan
from engine.arms.rig import place_arm
from engine.errors import InputError


def test_a_scaras_quill_moves_the_tip_by_its_own_millimetres():
    arm = model("scara")
    assert arm.symbols == ["°", "°", " mm", "°"]
    assert tip(arm, [np.pi / 2, -np.pi / 2, 0.1, 1.0]) == pytest.approx([0.21, 0.25, 0.15])
    assert arm.jacobian(arm.home)[:, 2] == pytest.approx([0, 0, -1, 0, 0, 0])
    rig = place_arm(arm.file)
    assert (rig.plane, rig.can_twist, rig.can_tilt, rig.elbow.joint) == (None, True, False, 1)


def test_a_slide_needs_limits():
    with pytest.raises(ValueError, match="needs limits"):
        Joint("rail", (1, 0, 0), (0, 0, 0), slides=True)


def test_a_move_takes_as_long_as_its_slowest_joint_needs():
    arm = model("scara")
    assert arm.speeds / arm.units == pytest.approx([420, 600, 1600, 900])
    times = [arm.move_j([0, 0, 0, 0], step).duration for step in np.diag([42, 60, 160, 90]) * arm.units]
    assert times == pytest.approx([0.1 / 0.9] * 4)


def askew(name, error):
    """As if each right angle had been written with this error."""
    file, wobbles = read_arm(name), np.random.default_rng(0).uniform(-error, error, (9, 3)) / 2
    joints = [replace(joint, axis=tuple(joint.axis + wobbles[k])) for k, joint in enumerate(file.joint)]
    return Arm(replace(file, joint=joints))


@pytest.mark.parametrize(("name", "error"), [("six-axis", 4e-6), ("six-axis", 1.6e-3), ("learm", 4e-6)])
def test_rounded_axes_keep_the_closed_form_and_its_branches_are_exact(name, error):
    arm, exact = askew(name, error), model(name)
    assert arm.closed_form
    for q in exact.file.start * exact.units + np.random.default_rng(1).uniform(-0.3, 0.3, (10, len(arm.home))):
        pose, true = arm.fk(q), exact.fk(q)
        branches = arm.branches(pose[:3, 3], pose[:3, :3])
        assert len(branches) == len(exact.branches(true[:3, 3], true[:3, :3])) >= 4
        assert max(np.abs(tip(arm, branch.q) - pose[:3, 3]).max() for branch in branches) < 1e-6
        down = arm.ik(pose[:3, 3], pointing=exact.pointing(q))
        assert np.abs(tip(arm, down.q) - pose[:3, 3]).max() < 1e-6


def test_axes_that_are_really_askew_have_no_closed_form():
    assert not askew("six-axis", 0.05).closed_form


@pytest.mark.parametrize("name", ["ur5", "five-joints", "level-arm", "offset-wrist", "scara", "gantry", "six-axis"])
def test_reach_is_the_farthest_that_the_tip_gets_from_the_shoulder(name):
    arm = model(name)
    arm = Arm(arm.file, np.where(arm.travel["hinge"][:, None], [-np.inf, np.inf], arm.limits))
    poses, rng = random_poses(arm, 2000), np.random.default_rng(2)
    for spread in np.geomspace(0.5, 1e-3, 30):
        distances = np.linalg.norm(tip(arm, poses) - arm.shoulder(poses), axis=1)
        poses = np.clip(poses[distances.argmax()] + rng.normal(0, spread, poses.shape) * arm.scales, *arm.limits.T)
    assert distances.max() == pytest.approx(arm.reach, abs=1e-5)


def test_a_gripper_beyond_a_flange_leaves_fk_alone_and_is_the_tip_in_play():
    plain = model("ur5")
    gripper = replace(plain.file.gripper, frame=Frame((0, -120, 0), z_axis=(0, -1, 0)))
    arm = Arm(replace(plain.file, gripper=gripper))
    pose = arm.fk(arm.home)
    assert (pose == plain.fk(arm.home)).all()
    assert arm.pointing(arm.home) == pytest.approx(-pose[:3, 1])
    assert arm.fingertips(arm.home).mean(axis=0) == pytest.approx(pose[:3, 3] - 0.12 * pose[:3, 1])
    assert place_arm(arm.file).grip_pose(arm.home)[1] == pytest.approx(pose[:3, 3] - 0.12 * pose[:3, 1])
    assert arm.pointing(arm.ik([0.4, 0.1, 0.2]).q) == pytest.approx([0, 0, -1], abs=1e-4)


@pytest.mark.parametrize(("name", "count"), [("ur5", 8), ("scara", 2), ("seven-joints", 6), ("offset-wrist", 8)])
def test_an_arm_with_no_closed_form_lists_its_branches(name, count):
    arm = model(name)
    pose = arm.fk(place_arm(arm.file).start)
    branches = arm.branches(pose[:3, 3], pose[:3, :3])
    assert len(branches) == count
    assert all(arm.fk(branch.q) == pytest.approx(pose, abs=2e-4) for branch in branches)
    assert min(arm.apart(a.q, b.q) for a, b in combinations(branches, 2)) > 0.1
    assert arm.branches([3, 0, 0]) == []


def test_a_helyx_built_from_the_shipped_lengths_is_the_shipped_one():
    built, shipped = build_helyx([0.145, 0.29, 0.29], like="helyx-hanging"), model("helyx-hanging")
    q = random_poses(shipped, 3)
    assert built.fk(q) == pytest.approx(shipped.fk(q))
    assert built.motor_angles(q) == pytest.approx(shipped.motor_angles(q))
    assert [segment.mass for segment in built.file.segment] == pytest.approx([40, 80, 80])
    for bad, cause in (({"lengths": [0.1, -1]}, "segment 2: length"), ({"lengths": [0.1], "radius": [1, 2]}, "radius")):
        with pytest.raises(InputError, match=cause):
            build_helyx(**bad)


def test_a_plan_exports_at_its_rate_with_the_tips_orientation_and_the_motors(tmp_path):
    arm = model("helyx-side")
    plan = arm.move_j(arm.home, [0.03 * np.pi / 2] + [0] * 8, 1.0)
    export_plan(arm, plan, tmp_path / "plan.csv", rate=250)
    rows = np.genfromtxt(tmp_path / "plan.csv", delimiter=",", names=True)
    assert rows["time_s"] == pytest.approx(np.arange(251) / 250)
    assert rows["M1_deg"] == pytest.approx(np.degrees(arm.motor_angles(plan.at(rows["time_s"]))[:, 0]), abs=1e-3)
    assert [rows[f"tip_q{part}"][-1] for part in "wxyz"] == pytest.approx([0.707107, 0, 0.707107, 0])
