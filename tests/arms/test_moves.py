import numpy as np
import pytest
from arm_models import MODELS, model, tip, within_limits, working_pose

from engine.arms import analysis
from engine.arms.model import Arm
from engine.errors import Refusal
from engine.maths.rotation import from_vector

every_arm = pytest.mark.parametrize("name", MODELS)
both_profiles = pytest.mark.parametrize("profile", ["trapezoid", "minimum-jerk"])


def turn(vector):
    return np.array(from_vector(tuple(vector))).T


def rates(plan):
    times, joints = plan.sample(2001)
    return np.diff(joints, axis=0) / np.diff(times)[:, None]


def stretched(arm):
    """As far out as its limits let it go, and the direction of that."""
    q = arm.ik(arm.shoulder(arm.home) + 2 * arm.reach * np.array([0.6, 0, 0.8])).closest
    outward = tip(arm, q) - arm.shoulder(q)
    outward /= np.linalg.norm(outward)
    far = tip(arm, q) + 0.3 * arm.reach * outward
    for _ in range(200):
        q = arm.follow(q, far)
    return q, outward, far


def test_move_j_ramps_for_a_tenth_and_goes_the_shorter_way_round():
    plan = model("six-axis").move_j(np.radians([170, 0, 0, 0, 0, 0]), np.radians([-170, -45, 0, 0, 0, 0]), 2.0)
    assert plan.duration == 2 and not plan.slowed
    shares = np.array([0, 0, 1 / 72, 1 / 18, 0.5, 17 / 18, 1, 1])
    expected = np.array([170, 0]) + np.outer(shares, [20, -45])
    assert np.degrees(plan.at([-1, 0, 0.1, 0.2, 1, 1.8, 2, 9])[:, :2]) == pytest.approx(expected)


def test_a_joint_with_limits_never_takes_the_short_way_through_them():
    plan = model("learm").move_j(np.radians([130, 45, 90, 0, 0]), np.radians([-130, 45, 90, 0, 0]))
    assert plan.at(plan.duration / 2)[0] == pytest.approx(0)


def test_minimum_jerk_follows_its_quintic():
    arm = model("long-reach")
    plan = arm.move_j(arm.home, arm.home + 0.1, 4.0, "minimum-jerk")
    assert plan.at(1.0) == pytest.approx(arm.home + 0.1 * (10 / 4**3 - 15 / 4**4 + 6 / 4**5))


@every_arm
@both_profiles
def test_hurried_moves_are_slowed_to_just_the_servo_limit(name, profile):
    arm = model(name)
    start = working_pose(arm)
    end = start + 0.1 * arm.scales
    for plan in arm.move_j(start, end, 1e-4, profile), arm.move_l(start, tip(arm, end), seconds=1e-4, profile=profile):
        assert plan.slowed
        assert 0.97 < np.abs(rates(plan) / arm.speeds).max() <= 1 + 1e-9


@every_arm
@both_profiles
def test_move_l_keeps_the_tip_on_the_line(name, profile):
    arm = model(name)
    start = working_pose(arm)
    here, there = tip(arm, start), tip(arm, start + 0.15 * arm.scales)
    plan = arm.move_l(start, there, speed=0.1, acceleration=0.5, profile=profile)
    times, joints = plan.sample(333)
    expected = here + np.outer(plan.law.share(times / plan.duration), there - here)
    assert np.abs(tip(arm, joints) - expected).max() < 1e-4 * arm.reach
    assert np.array_equal(joints[0], start) and np.array_equal(joints[-1], plan.end) and within_limits(arm, joints)
    assert np.linalg.norm(np.diff(expected, axis=0), axis=1).max() / times[1] <= 0.1 + 1e-9


@pytest.mark.parametrize(("distance", "seconds"), [(0.2, 0.2 / 0.1 + 0.1 / 0.5), (0.005, 2 * (0.005 / 0.5) ** 0.5)])
def test_move_l_is_a_trapezoid_or_if_short_a_triangle(distance, seconds):
    arm = model("six-axis")
    start = working_pose(arm)
    plan = arm.move_l(start, tip(arm, start) + np.array([0, distance, 0]), None, 0.1, 0.5)
    assert plan.duration == pytest.approx(seconds)
    assert arm.fk(plan.end)[:3, :3] == pytest.approx(arm.fk(start)[:3, :3], abs=1e-6)


def test_move_l_turns_on_the_spot_about_one_axis():
    arm, spin = model("six-axis"), np.array([0.3, -0.2, 0.5])
    pose = arm.fk(working_pose(arm))
    plan = arm.move_l(working_pose(arm), pose[:3, 3], turn(spin) @ pose[:3, :3], 0.1, 0.5)
    halfway = arm.fk(plan.at(plan.duration / 2))
    assert halfway[:3] == pytest.approx(np.column_stack([turn(spin / 2) @ pose[:3, :3], pose[:3, 3]]), abs=1e-6)


@every_arm
def test_a_move_to_where_the_arm_is_takes_no_time(name):
    arm = model(name)
    start = working_pose(arm)
    for plan in arm.move_j(start, start), arm.move_l(start, tip(arm, start), None, 0.1, 0.5):
        assert plan.duration < 1e-6 and plan.at(0) == pytest.approx(start)


@every_arm
def test_move_l_refuses_a_line_that_leaves_the_reach_and_says_where(name):
    arm = model(name)
    with pytest.raises(Refusal, match=r"^\d+% of the way, at \(-?\d+, -?\d+, -?\d+\) mm: "):
        arm.move_l(working_pose(arm), [2 * arm.reach, 0, 0])


@every_arm
def test_no_planned_line_ever_jumps(name):
    arm, rng, planned = model(name), np.random.default_rng(3), 0
    start = working_pose(arm)
    for _ in range(12):
        end = np.clip(start + rng.normal(size=len(start)) * arm.scales, *arm.limits.T)
        try:
            plan = arm.move_l(start, tip(arm, end))
        except Refusal:
            continue
        planned += 1
        assert np.abs(np.diff(plan.waypoints, axis=0) / arm.scales).max() <= 0.05
    assert planned


def test_move_l_refuses_a_change_of_branch_although_every_point_is_reachable():
    arm, start = Arm(model("desk").file, np.radians([[60, 165], [-150, 150]])), np.radians([105, 70])
    here, there = tip(arm, start), np.array([0.12, 0, -0.02])
    assert all(arm.ik(point).q is not None for point in np.linspace(here, there))
    with pytest.raises(Refusal, match=r"elbow would jump .* because on this one shoulder 59.99° is outside"):
        arm.move_l(start, there)


def test_move_l_refuses_to_whip_a_straight_wrist_round():
    arm = model("six-axis")
    with pytest.raises(Refusal, match=r"^0% of the way.*roll would jump by 90.0°"):
        arm.move_l(arm.home, [0.409, 0.1, 0.5635])


def test_moves_refuse_limits_and_the_floor():
    arm = model("desk")
    with pytest.raises(Refusal, match=r"at the end of the move: elbow 160\.0° is outside"):
        arm.move_j(arm.home, np.radians([90, 160]))
    with pytest.raises(Refusal, match=r"% of the way.*the elbow .* keep-out line"):
        arm.move_j(arm.home, np.radians([40, 120]), floor=arm.floor)


@every_arm
def test_up_is_up_at_every_roll_of_the_last_joint(name):
    arm = model(name)
    for roll in (-0.3, 0.0, 0.3) if name in ("desk", "crane") or arm.file.segment else (-2.0, 0.0, 1.5):
        q = working_pose(arm).copy()
        q[-1] += roll * arm.scales[-1] * (0.1 if arm.file.segment else 1)
        found = arm.jog(q, move=[0, 0, 0.005])
        assert tip(arm, found.q) - tip(arm, q) == pytest.approx(-0.005 * np.array(arm.down), abs=1e-6)


@pytest.mark.parametrize("name", ["six-axis", "long-reach", "offset-wrist"])
def test_jogs_turn_in_place_about_the_worlds_axes_or_the_tools(name):
    arm, spin = model(name), np.radians([5, 0, 0])
    q = working_pose(arm) + 0.2
    axes, origin = arm.fk(q)[:3, :3], tip(arm, q)
    for jog, expected in (
        ({"turn": spin}, (turn(spin) @ axes, origin)),
        ({"turn": spin, "frame": "tool"}, (axes @ turn(spin), origin)),
        ({"move": [0, 0.01, 0], "frame": "tool"}, (axes, origin + 0.01 * axes[:, 1])),
    ):
        assert arm.fk(arm.jog(q, **jog).q)[:3] == pytest.approx(np.column_stack(expected), abs=1e-4)


@pytest.mark.parametrize("name", ["six-axis", "long-reach"])
@pytest.mark.parametrize("move", [*(0.01 * np.eye(3)), *(-0.01 * np.eye(3))], ids=str)
def test_a_jog_leaves_an_aligned_wrist_in_every_direction(name, move):
    arm = model(name)
    q = arm.home * [1, 1, 1, 1, 0, 1]
    assert tip(arm, arm.jog(q, move).q) - tip(arm, q) == pytest.approx(move, abs=1e-6)


@pytest.mark.parametrize("name", ["desk", "six-axis", "long-reach"])
def test_a_jog_and_a_line_leave_a_perfectly_straight_arm(name):
    arm = model(name)
    q = analysis.nearly_stretched(arm)
    q[arm.layout["shoulder"] + 1] -= 0.05
    q[4:5] -= 0.02
    assert analysis.reach_share(arm, q) == pytest.approx(1)
    inward = 0.01 * (arm.shoulder(q) - tip(arm, q)) / arm.reach
    for end in arm.jog(q, inward).q, arm.move_l(q, tip(arm, q) + inward).end:
        assert tip(arm, end) == pytest.approx(tip(arm, q) + inward, abs=1e-6)


@every_arm
def test_pushing_outward_for_ten_seconds_does_not_shake_and_reverses_at_once(name):
    arm = model(name)
    q, outward, far = stretched(arm)
    path = [q]
    for _ in range(400):
        path.append(arm.follow(path[-1], far))
    points = tip(arm, path)
    assert np.all(np.diff(np.linalg.norm(points - far, axis=1)) <= 0) and within_limits(arm, np.array(path))
    assert np.linalg.norm(np.diff(points[-100:], axis=0), axis=1).sum() < 1e-3 * arm.reach
    q = path[-1]
    for _ in range(6):
        q = arm.follow(q, points[-1] - 0.2 * arm.reach * outward)
    assert (points[-1] - tip(arm, q)) @ outward > 0.005 * arm.reach


def test_a_joint_at_its_limit_does_not_stall_the_others():
    free = model("long-reach")
    limits = free.limits.copy()
    limits[1, 1] = free.home[1]
    arm, q, target = Arm(free.file, limits), free.home, tip(free, free.home) + np.array([0.1, 0, -0.05])
    assert arm.dls_step(q, target - tip(arm, q), 0.05)[1] > 0
    for _ in range(30):
        q = arm.follow(q, target)
    assert tip(arm, q) == pytest.approx(target, abs=1e-6) and within_limits(arm, q)


@pytest.mark.parametrize("q", [[0] * 6, [0.1, 0.4, 0.2, 0.3, 0.9, 0]])
def test_with_no_damping_the_step_is_the_pseudoinverses_even_at_a_singularity(q):
    arm, error = model("six-axis"), np.array([1, 2, -1, 3, -2, 1]) / 100
    assert arm.dls_step(q, error, 0) == pytest.approx(np.linalg.pinv(arm.jacobian(q)) @ error, abs=1e-5)
