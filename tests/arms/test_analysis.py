import numpy as np
import pytest
from arm_models import MODELS, SHIPPED, model, random_poses, working_pose

from engine.arms import analysis, checks
from engine.arms.model import Arm


def test_the_one_centimetre_experiment_gives_the_known_step():
    result = analysis.experiment(model("long-reach"), [0.05])
    assert result.q == pytest.approx([0, 1, 0.05, 0, 0.02, 0])
    assert (result.measured[0], result.predicted[0]) == pytest.approx((0.09047, 0.09047), abs=5e-6)


@pytest.mark.parametrize("name", SHIPPED)
def test_the_experiment_agrees_with_its_prediction_at_every_damping(name):
    result = analysis.experiment(model(name))
    assert result.measured == pytest.approx(result.predicted, rel=0.05)


def test_the_filter_factor_peaks_at_the_damping():
    sigma = np.linspace(0, 1, 1001)
    gains = analysis.filter_factors(sigma, 0.05)
    assert (sigma[gains.argmax()], gains.max()) == pytest.approx((0.05, 1 / (2 * 0.05)))
    assert analysis.filter_factors([0, 0.5], 0).tolist() == [np.inf, 2]


@pytest.mark.parametrize("name", MODELS)
def test_the_ellipsoid_and_its_outline_are_the_image_of_the_unit_ball(name):
    arm = model(name)
    q = random_poses(arm, 1)[0]
    ellipsoid, jacobian, plane = analysis.velocity_ellipsoid(arm, q), arm.jacobian(q)[:3] * arm.scales, np.eye(3)[::2]
    gram = jacobian @ jacobian.T
    assert (ellipsoid.axes * ellipsoid.radii**2) @ ellipsoid.axes.T == pytest.approx(gram)
    assert np.linalg.det(ellipsoid.axes) == pytest.approx(1)
    outline = ellipsoid.outline(plane)
    assert (outline @ np.linalg.inv(plane @ gram @ plane.T) * outline).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("name", MODELS)
def test_the_checks_pass_and_the_reach_is_never_exceeded(name):
    arm = model(name)
    for q in (None, working_pose(arm), *random_poses(arm, 3)):
        assert [check for check in checks.run_checks(arm, q) if not check.passed] == []
    assert 0.8 < analysis.reach_share(arm, random_poses(arm, 5000)).max() <= 1


def test_the_checks_notice_a_model_that_is_wrong():
    arm = Arm(model("six-axis").file)
    arm.chain["onward"][2, 0, 3] += 0.001
    failed = [check.name for check in checks.run_checks(arm) if not check.passed]
    assert "FK against the product of exponentials" in failed


@pytest.mark.parametrize("name", ["helyx-side", "helyx-twin", "hybrid"])
def test_tendons_motors_and_encoders_invert_exactly(name):
    arm = model(name)
    q = random_poses(arm, 20)
    assert arm.from_motor_angles(arm.motor_angles(q)) == pytest.approx(q, abs=1e-14)
    assert arm.from_encoder_angles(arm.encoder_angles(q)) == pytest.approx(q, abs=1e-14)
    assert arm.from_tendon_lengths(arm.tendon_lengths(q)) == pytest.approx(q, abs=1e-14)


def test_bending_towards_a_tendon_shortens_it():
    lengths = model("helyx-side").tendon_lengths([0.01, 0, 0.002] + [0] * 6)
    assert lengths == pytest.approx([0.137, 0.152, 0.152] + [0.145] * 6)


@pytest.mark.parametrize("name", ["helyx-hanging", "hybrid"])
def test_the_power_that_motors_deliver_is_the_power_at_the_tip(name):
    arm, force = model(name), np.array([1.0, -2.0, 0.5])
    q, rates = random_poses(arm, 2)
    delivered = arm.file.efficiency * arm.torques_for_force(q, force) @ arm.motor_rates(rates)
    assert delivered == pytest.approx(force @ arm.jacobian(q)[:3] @ rates)
