"""The bounded least-squares step, against the conditions that only the true minimum meets."""

import numpy as np
import pytest

from engine.kinematics.bounded import TASKS, minimise, new_problem


@pytest.mark.parametrize("seed", range(30))
def test_the_step_keeps_its_bounds_and_no_nearby_step_that_does_is_better(seed):
    random = np.random.default_rng(seed)
    n, walls, damping = int(random.integers(2, 10)), int(random.integers(0, 5)), 10 ** random.uniform(-4, 0)
    problem, error, wish, x = new_problem(n, walls), random.normal(size=TASKS), random.normal(size=n), np.empty(n)
    problem.rows[:] = random.normal(size=problem.rows.shape)
    low, high, least = -random.random(n), random.random(n), -0.2 * random.random(walls)
    problem.constraints["low"], problem.constraints["high"] = [*low, *error, *least], [*high, *error, *[np.inf] * walls]
    problem.constraints["binding"][n : n + TASKS] = 1
    minimise(problem, damping, wish, x)

    def cost(steps):
        return ((steps @ problem.rows[:TASKS].T - error) ** 2).sum(-1) + damping * ((steps - wish) ** 2).sum(-1)

    assert (low - 1e-9 <= x).all() and (x <= high + 1e-9).all() and (problem.rows[TASKS:] @ x >= least - 0.01).all()
    others = np.clip(x + 0.02 * random.normal(size=(3000, n)), low, high)
    others = others[(others @ problem.rows[TASKS:].T >= least).all(axis=1)]
    assert len(others) and cost(x) <= cost(others).min() + 1e-9
