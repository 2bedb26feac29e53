import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.maths import rotation, twist
from engine.maths.pose import compose, inverse, pose_of, store_pose
from engine.maths.solve import cholesky, solve_cholesky

LOGARITHMS = json.loads((Path(__file__).parents[1] / "reference/six-axis.json").read_text())["log_cases"]

vectors = st.tuples(*[st.floats(-1.8, 1.8)] * 3)  # as a rotation vector, less than a half turn
twists = st.tuples(vectors, vectors)


def matrix(pose):
    out = np.empty((4, 4))
    store_pose(out, pose)
    return out


@given(twists, twists)
def test_poses_compose_and_invert_as_their_matrices_do(first, second):
    a, b = twist.exp(first), twist.exp(second)
    assert matrix(compose(a, inverse(b))) == pytest.approx(matrix(a) @ np.linalg.inv(matrix(b)), abs=1e-12)


@given(twists)
def test_the_exponential_is_the_sum_of_its_series(screw):
    generator = np.zeros((4, 4))
    generator[:3, :3], generator[:3, 3] = np.cross(np.eye(3), screw[1]), screw[0]
    term = total = np.eye(4)
    for power in range(1, 40):
        term = term @ generator / power
        total = total + term
    assert matrix(twist.exp(screw)) == pytest.approx(total, abs=1e-13)


@given(twists)
def test_the_logarithm_undoes_the_exponential(screw):
    assert np.array(twist.log(twist.exp(screw))) == pytest.approx(np.array(screw), abs=1e-12)


@pytest.mark.parametrize("case", LOGARITHMS, ids=lambda case: case["name"])
def test_the_logarithm_matches_the_reference_from_no_turn_to_a_half_turn(case):
    linear, angular = twist.log(pose_of(np.array(case["T"])))
    assert matrix(twist.exp((linear, angular))) == pytest.approx(np.array(case["T"]), abs=1e-6)
    if case["unique"]:
        assert [*angular, *linear] == pytest.approx(case["twist"], abs=1e-6)


def test_arc_factors_have_no_step_where_the_series_hands_over():
    assert twist.arc_factors(1 - 1e-15) == pytest.approx(twist.arc_factors(1.0), rel=0, abs=1e-15)


@pytest.mark.parametrize("end", [(0.0, 0.0, 1.0), (0.0, 0.0, -1.0), (0.6, 0.0, -0.8)])
def test_a_swing_carries_one_direction_to_another_even_if_opposite(end):
    turned = rotation.from_vector(rotation.swing_between((0.0, 0.0, 1.0), end))
    assert turned[2] == pytest.approx(end, abs=1e-15)


@pytest.mark.parametrize("n", [1, 3, 6])
def test_cholesky_solves_the_leading_block_and_leaves_the_rest(n):
    rng = np.random.default_rng(n)
    half, right = rng.normal(size=(7, 9)), rng.normal(size=7)
    system = half @ half.T
    factor, answer = np.tril(system), right.copy()
    cholesky(factor, n)
    solve_cholesky(factor, n, answer)
    assert answer == pytest.approx([*np.linalg.solve(system[:n, :n], right[:n]), *right[n:]])
