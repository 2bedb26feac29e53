"""The least-squares step that stays inside a set of walls: how an arm slides along limits and obstacles."""

import numpy as np

from ..jit import helper
from ..maths.solve import cholesky, solve_cholesky
from ..maths.vector import Array

_SWEEPS = 40
_SETTLED = 1e-9  # radians


@helper
def row_dot(rows: Array, index: int, vector: Array) -> float:
    total = 0.0
    for column in range(len(vector)):
        total += rows[index, column] * vector[column]
    return total


@helper
def minimise(hessian: Array, step: Array, walls: Array, bounds: Array, count: int) -> int:
    """Minimise ½ xᵀHx − gᵀx subject to walls[i]·x ≥ bounds[i] for i < count, by Gauss-Seidel on the walls' forces.

    `step` enters as g and leaves as x; `hessian` is overwritten. Returns the wall that pushes hardest, or -1.
    """
    n = len(step)
    cholesky(hessian, n)
    solve_cholesky(hessian, n, step)
    responses = walls.copy()  # H⁻¹ walls[i]: how x gives under a unit force from each wall
    for wall in range(count):
        solve_cholesky(hessian, n, responses[wall])
    forces = np.zeros(len(bounds))
    for _ in range(_SWEEPS):
        worst = 0.0
        for wall in range(count):
            give = row_dot(walls, wall, responses[wall])
            change = max(-forces[wall], (bounds[wall] - row_dot(walls, wall, step)) / give)
            forces[wall] += change
            worst = max(worst, abs(change) * give)
            for column in range(n):
                step[column] += change * responses[wall, column]
        if worst < _SETTLED:
            break
    hardest, most = -1, 0.0
    for wall in range(count):
        if forces[wall] > most:
            hardest, most = wall, forces[wall]
    return hardest
