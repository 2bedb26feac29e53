import numpy as np
import pytest
from arm_models import MODELS, model, random_poses

from engine.arms.checks import finite_differences
from engine.kinematics.chain import link_motion, link_motions, link_twists
from engine.maths.pose import apply, pose_of


@pytest.mark.parametrize("name", MODELS)
def test_the_jacobian_matches_finite_differences(name):
    arm = model(name)
    for q in [arm.home, *random_poses(arm, 10)]:
        for s in (None, 0.0, 0.21, 0.5, 1.0) if arm.file.segment else (None,):
            assert np.abs((arm.jacobian(q, s) - finite_differences(arm, q, s)) * arm.scales).max() < 1e-8


@pytest.mark.parametrize("name", MODELS)
def test_link_twists_are_the_rates_of_link_motions(name):
    arm = model(name)
    q, point, nudge = random_poses(arm, 1)[0], (0.1, -0.2, 0.3), 1e-7
    for link in range(len(arm.chain) + 1):
        twists = np.full((len(q), 6), np.nan)
        place = apply(link_twists(arm.chain, q, link, 0.4, twists), point)
        for row, step in zip(twists, nudge * np.eye(len(q)), strict=True):
            ahead, behind = (apply(link_motion(arm.chain, q + sign * step, link, 0.4), point) for sign in (1, -1))
            assert row[:3] + np.cross(row[3:], place) == pytest.approx(np.subtract(ahead, behind) / 2 / nudge, abs=1e-6)
        assert not twists[arm.links > link].any()


@pytest.mark.parametrize("name", MODELS)
def test_compiled_motions_have_the_bits_of_plain_python_and_carry_the_tip(name):
    arm = model(name)
    q, links = random_poses(arm, 1)[0], np.arange(len(arm.chain) + 1)
    out = np.empty((len(links), 4, 4))
    link_motions(arm.chain, q, links, np.ones(len(links)), out)
    assert [pose_of(motion) for motion in out] == [link_motion(arm.chain, q, link, 1.0) for link in links]
    assert apply(pose_of(out[-1]), arm.tip[1]) == pytest.approx(arm.fk(q)[:3, 3], abs=1e-14)


def test_a_soft_arm_is_smooth_through_the_straight_pose():
    arm, way = model("helyx-side"), np.array([1, -2, 0, 3, 1, 0, -1, 1, 0])
    for size in 10.0 ** np.arange(-300, -4, 7):
        assert np.abs(arm.jacobian(size * way) - arm.jacobian(-size * way)).max() < 1e4 * size


@pytest.mark.parametrize("name", ["helyx-hanging", "hybrid"])
def test_the_derivative_in_s_matches_finite_differences(name):
    arm = model(name)
    q = random_poses(arm, 1)[0]
    for s in (0.1, 0.45, 0.9):
        rate = (arm.fk(q, s + 1e-6) - arm.fk(q, s - 1e-6)) / 2e-6
        spin = rate[:3, :3] @ arm.fk(q, s)[:3, :3].T
        assert arm.arc_derivative(q, s) == pytest.approx([*rate[:3, 3], spin[2, 1], spin[0, 2], spin[1, 0]], abs=1e-7)
