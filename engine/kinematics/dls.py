"""Damped least squares: Δq = Jᵀ (J Jᵀ + λ² I)⁻¹ e, without the joints that a limit holds."""

import numpy as np

from ..jit import helper
from ..maths.solve import cholesky, solve_cholesky
from ..maths.twist import Twist, load_twist, store_twist
from ..maths.vector import ZERO, Array
from .chain import flat_kernel

TRAVEL = np.dtype(
    [
        ("low", float),
        ("high", float),
        ("scale", float),  # the amount of the coordinate that is comparable to a radian
        ("hinge", np.int64),  # 1 if a whole turn of it changes nothing
        ("sense", float),  # of a hinge in a closed-form layout: 1 if it turns the layout's way, or else -1
    ]
)

_LEAST_DAMPING = 1e-12  # λ² as a share of the trace: λ = 0 then gives the pseudoinverse's step, even at a singularity


@helper
def _damped_step(columns: Array, error: Twist, damping_squared: float, scratch: Array, step: Array) -> None:
    for row in range(6):
        store_twist(scratch[row], (ZERO, ZERO))
    for k in range(len(columns)):
        for row in range(6):
            for column in range(row + 1):
                scratch[row, column] += columns[k, row] * columns[k, column]
    trace = 0.0
    for row in range(6):
        trace += scratch[row, row]
    for row in range(6):
        scratch[row, row] += max(damping_squared, _LEAST_DAMPING * trace)
    pull = scratch[6]
    store_twist(pull, error)
    cholesky(scratch, 6)
    solve_cholesky(scratch, 6, pull)
    for k in range(len(columns)):
        total = 0.0
        for row in range(6):
            total += columns[k, row] * pull[row]
        step[k] = total


@helper
def limited_step(
    travel: Array, q: Array, columns: Array, error: Twist, damping_squared: float, scratch: Array, step: Array
) -> None:
    """Fills `step` (n,). `columns` is Jᵀ (n, 6), with zeros for the rows not wanted, and `scratch` is (7, 6).

    Clamping alone would stall, so a joint that pushes on its limit loses its column and the rest solve again.
    """
    dropped = True
    while dropped:
        _damped_step(columns, error, damping_squared, scratch, step)
        dropped = False
        for k in range(len(step)):
            if (step[k] < 0.0 and q[k] <= travel[k]["low"]) or (step[k] > 0.0 and q[k] >= travel[k]["high"]):
                store_twist(columns[k], (ZERO, ZERO))
                dropped = True


@flat_kernel
def fill_step(
    travel: Array, q: Array, columns: Array, error: Array, damping: float, scratch: Array, step: Array
) -> None:
    """`limited_step` for Python callers; `error` is (6,)."""
    limited_step(travel, q, columns, load_twist(error), damping * damping, scratch, step)
