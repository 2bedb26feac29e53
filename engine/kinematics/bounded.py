"""The least-squares step that stays inside limits and walls: how an arm slides along obstacles.

It minimises |Jx − e|² + λ|x − b|² by block principal pivoting (Júdice and Pires): guess which constraints bind, solve
with those as equalities, and change the guesses that prove wrong. The answer is exact, so an arm that rests on an edge
does not rock. Nothing is n by n, so the cost grows only in step with the number of joints.
"""

from typing import NamedTuple

import numpy as np

from ..jit import helper
from ..maths.solve import cholesky, solve_cholesky
from ..maths.vector import Array

TASKS = 6  # the rows of J

_MOST_PIVOTS = 60  # a bound on the time; a few are usual
_PATIENCE = 3  # pivots that may fail to leave fewer wrong guesses, before they are changed only one at a time
_SOFTNESS = 1e-7  # of a wall, which lets the corners of a face share their load
_ROUNDING = 1e-10  # radians


class Problem(NamedTuple):
    rows: Array  # (TASKS + walls, n): J, and then the walls
    targets: Array  # e, and then the least that each wall's row times x may be
    limits: Array  # (n, 2) of x
    binding: Array  # (n + walls,) 1 at a lower limit or a wall, -1 at an upper limit, or 0. It is the next first guess


@helper
def new_problem(n: int, walls: int) -> Problem:
    return Problem(np.zeros((TASKS + walls, n)), np.zeros(TASKS + walls), np.empty((n, 2)), np.zeros(n + walls))


@helper
def inner(a: Array, b: Array) -> float:
    total = 0.0
    for index in range(len(a)):
        total += a[index] * b[index]
    return total


@helper
def _solve_guess(problem: Problem, walls: int, damping: float, wish: Array, x: Array, forces: Array) -> None:
    """Fills `x`, and the force of each constraint: what it must push with to hold as an equality, or 0."""
    rows, targets, limits, binding = problem
    n, count, used = len(x), 0, np.empty(TASKS + walls, np.int64)
    for row in range(TASKS + walls):
        if row < TASKS or binding[n + row - TASKS]:
            used[count] = row
            count += 1
    for i in range(n):
        x[i] = limits[i, int(binding[i] < 0.0)] if binding[i] else wish[i]
    gram, pulls = np.empty((count, count)), np.empty(count)
    for a in range(count):
        pulls[a] = targets[used[a]] - inner(rows[used[a]], x)
        for b in range(a + 1):
            total = 0.0 if b < a else damping if a < TASKS else _SOFTNESS
            for i in range(n):
                total += 0.0 if binding[i] else rows[used[a], i] * rows[used[b], i]
            gram[a, b] = total
    cholesky(gram, count)
    solve_cholesky(gram, count, pulls)
    for i in range(n):
        free = wish[i]
        for a in range(count):
            free += pulls[a] * rows[used[a], i]
        x[i] = x[i] if binding[i] else free
        forces[i] = (x[i] - free) * binding[i]
    for wall in range(walls):
        forces[n + wall] = 0.0
    for a in range(TASKS, count):
        forces[n + used[a] - TASKS] = pulls[a]


@helper
def _better_guess(problem: Problem, c: int, x: Array, force: float) -> float:
    """A constraint that pulls is let go, and one that is broken binds."""
    rows, targets, limits, binding = problem
    if binding[c]:
        return binding[c] if force > -_ROUNDING else 0.0
    if c < len(x):
        return 1.0 if x[c] < limits[c, 0] - _ROUNDING else -1.0 if x[c] > limits[c, 1] + _ROUNDING else 0.0
    row = TASKS + c - len(x)
    return 1.0 if inner(rows[row], x) < targets[row] - _ROUNDING else 0.0


@helper
def minimise(problem: Problem, walls: int, damping: float, wish: Array, x: Array) -> int:
    """Fills `x`, for b = `wish` and the first `walls` walls. Returns the hardest push: a joint, n + a wall, or -1."""
    count = len(x) + walls
    forces, guesses = np.empty(count), np.empty(count)
    fewest, patience = count + 1, _PATIENCE
    for _ in range(_MOST_PIVOTS):
        _solve_guess(problem, walls, damping, wish, x, forces)
        wrong, last = 0, 0
        for c in range(count):
            guesses[c] = _better_guess(problem, c, x, forces[c])
            if guesses[c] != problem.binding[c]:
                wrong, last = wrong + 1, c
        if not wrong:
            break
        fewest, patience = min(fewest, wrong), _PATIENCE if wrong < fewest else patience - 1
        for c in range(0 if patience >= 0 else last, last + 1):
            problem.binding[c] = guesses[c]
    hardest, most = -1, 0.0
    for c in range(count):
        if forces[c] > most:
            hardest, most = c, forces[c]
    return hardest
