"""Values computed by other libraries, each in its source's own frame and units."""

import re

import numpy as np
import pytest
from arm_models import model, reference
from msgspec.structs import replace

from engine.arms import analysis
from engine.arms.model import Arm

HELYX = {"145-145-145": "helyx-side", "145-290-290": "helyx-hanging", "290-145-145": "helyx-twin"}
REFUSALS = {
    "shoulder_band": "shoulder .* is outside its band of 15° to 165°",
    "elbow_band": "elbow .* is outside its band of 0° to 150°",
    "elbow_below_floor": "the elbow .* below the keep-out line at -55.0 mm",
    "grip_below_floor": "the tip .* below the keep-out line at -55.0 mm",
    "too_far": r"past full stretch \(30.0 to 170.0 mm\)",
    "too_close": r"inside the fold radius \(30.0 to 170.0 mm\)",
}


def cases(name, kind="cases"):
    return pytest.mark.parametrize("case", reference(name)[kind], ids=lambda case: case["name"])


def close(actual, expected, tolerance):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)


def from_learm(points, platform):
    return (np.array(points)[..., [0, 2, 1]] - [0, 0, platform]) / 1000


@cases("learm")
def test_learm_joints_and_fingertips(case):
    arm, q = model("learm"), np.radians(case["q_deg"][:5])
    points = from_learm(case["points"], case["platform_h"])
    close(arm.fk(q)[:3, 3], points[6], 1e-9)
    close(arm.skeleton(q)[1:6], points[:5], 1e-9)
    fingers = from_learm([case["left_tip"], case["right_tip"]], case["platform_h"])
    close(arm.fingertips(q, (case["q_deg"][5] - 10) / 63), fingers, 1e-8)


@cases("learm", "ik_cases")
def test_learm_gripper_down_ik_solves_or_refuses_but_never_clamps(case):
    arm, target = model("learm"), from_learm(case["target"], case["platform_h"])
    branches, found = arm.branches(target), arm.ik(target, pointing=arm.down)
    if case["q_raw_deg"] is None:
        assert not branches
        assert "past full stretch" in found.reason or "inside the fold radius" in found.reason
        return
    (same,) = [branch for branch in branches if np.allclose(np.degrees(branch.q[:4]), case["q_raw_deg"], atol=1e-6)]
    assert (same.reason is None) == case["within_limits"]
    if case["within_limits"]:
        close(np.degrees(arm.ik(target).q[:4]), case["q_raw_deg"], 1e-6)
    elif found.q is not None:
        close(arm.fk(found.q)[:3, 3], target, 1e-9)


@cases("desk")
def test_desk_poses_and_printed_table(case):
    elbow, grip = model("desk").skeleton(np.radians(case["q_deg"]))[2:, ::2] * 100
    close([elbow, grip], [case["elbow"], case["grip"]], 1e-9)
    if printed := case.get("printed"):
        close(np.round([*elbow, *grip, np.hypot(*grip)], 2), printed, 1e-9)


@cases("desk", "ik_cases")
def test_desk_branches_and_refusals(case):
    arm, target = model("desk"), np.array([case["target"][0], 0, case["target"][1]]) / 100
    branches, found = arm.branches(target, floor=arm.floor), arm.ik(target, floor=arm.floor)
    solutions = np.degrees([branch.q for branch in branches])
    close(solutions, case["solutions"], 1e-5 if case["name"] == "full_stretch" else 1e-9)
    for value, printed in zip(solutions.ravel(), case.get("printed", []), strict=False):
        assert printed is None or printed in (round(value, 1), round(value, 2))
    for reason, kind in zip([branch.reason for branch in branches] or [found.reason], case["refusals"], strict=True):
        assert reason is None if kind is None else re.search(REFUSALS[kind], reason)
        assert found.q is not None or reason in found.reason
    if case["plan"]:
        close(np.degrees(found.q), case["plan"], 1e-5)
    else:
        assert found.q is None


@cases("six-axis")
def test_six_axis_pose_and_space_jacobian(case):
    arm, pose, jacobian = model("six-axis"), np.array(case["T"]), np.array(case["J_space"])
    pose[:3, 3] /= 1000
    jacobian[3:] /= 1000
    close(arm.fk(case["q"]), pose, 1e-9)
    close(arm.space_jacobian(case["q"]), jacobian, 1e-9)
    assert np.linalg.matrix_rank(arm.jacobian(case["q"]), 1e-9) == case["rank"]


@cases("long-reach")
def test_long_reach_pose_jacobian_and_damped_step(case):
    arm, q, axes = model("long-reach"), case["q"], np.eye(4)[[2, 0, 1, 3]]
    turn = axes[:3, :3]
    close(arm.fk(q), axes @ case["T"] @ axes.T, 1e-9)
    close(arm.jacobian(q), np.vstack([turn @ case["J_v"], turn @ case["J_w"]]), 1e-9)
    close(analysis.singular_values(arm, q), case["sigma"], 1e-9)
    close(analysis.manipulability(arm, q), case["manipulability"], 1e-9)
    assert analysis.condition_number(arm, q) == pytest.approx(case["condition"] or np.inf)
    close(arm.dls_step(q, turn @ case["error"], case["damping"]), case["dq"], 1e-9)


@cases("helyx")
def test_helyx_frames_jacobian_and_motors(case):
    arm, q = model(HELYX[case["geometry"]]), case["q"]
    close([arm.fk(q, s)[:3, 3] for s in reference("helyx")["s"]], case["points"], 1e-8)
    close(arm.fk(q)[:3], np.column_stack([case["tip_rotation"], case["tip_position"]]), 1e-8)
    close(arm.jacobian(q)[:3], case["tip_jacobian"], 1e-6)
    close(arm.motor_angles(q), case["motor_angles"], 1e-8)
    close(arm.encoder_angles(q), case["encoder_angles"], 1e-8)
    close(arm.from_motor_angles(case["motor_angles"]), q, 1e-12)
    close(arm.motor_torques(case["tau"]), case["motor_torques"], 1e-8)
    close(Arm(replace(arm.file, efficiency=0.25)).motor_torques(case["tau"]) / 4, case["motor_torques"], 1e-8)


@pytest.mark.parametrize("geometry", HELYX)
def test_helyx_mounts_put_gravity_where_the_reference_has_it(geometry):
    close(9.81 * np.array(model(HELYX[geometry]).down), reference("helyx")["model"][geometry]["gravity"], 1e-12)
