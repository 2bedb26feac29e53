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
from .closed_form import Record

TASKS = 6  # the rows of J

_MOST_PIVOTS = 60  # a bound on the time; a few are usual
_PATIENCE = 3  # pivots that may fail to leave fewer wrong guesses, before they are changed only one at a time
_SOFTNESS = 1e-7  # of a wall, which lets the corners of a face share their load
_ROUNDING = 1e-10  # radians


CONSTRAINT = np.dtype(
    [
        ("low", float),  # the bounds of a coordinate of x, or of a row times x. For a row of J, both are its e
        ("high", float),
        ("binding", float),  # 1 at its low bound, -1 at its high one, or 0. It is also the next call's first guess
        ("force", float),
        ("guess", float),  # the next `binding`
        ("equation", np.int64),  # in the k-th record: the k-th row that binds
    ],
    align=True,
)


class Problem(NamedTuple):
    rows: Array  # (TASKS + walls, n): J, and then the walls
    constraints: Array  # (n + TASKS + walls,) of the coordinates, and then of the rows
    gram: Array  # room for the equations of the rows that bind, with their right-hand side in the last row


@helper
def new_problem(n: int, walls: int) -> Problem:
    count = TASKS + walls
    return Problem(np.zeros((count, n)), np.zeros(n + count, CONSTRAINT), np.zeros((count + 1, count)))


@helper
def inner(a: Array, b: Array) -> float:
    total = 0.0
    for index in range(len(a)):
        total += a[index] * b[index]
    return total


@helper
def _solve_guess(problem: Problem, damping: float, wish: Array, x: Array) -> None:
    """Fills `x`, and the force of each constraint: what it must push with to hold as an equality, or 0."""
    rows, constraints, gram = problem
    n, count, pulls = len(x), 0, gram[-1]
    for i in range(n):
        joint = constraints[i]
        x[i] = joint["low"] if joint["binding"] > 0.0 else joint["high"] if joint["binding"] else wish[i]
    for row in range(len(rows)):
        constraints[n + row]["force"] = 0.0
        if not constraints[n + row]["binding"]:
            continue
        constraints[count]["equation"], pulls[count] = row, constraints[n + row]["low"] - inner(rows[row], x)
        for k in range(count + 1):
            other, total = constraints[k]["equation"], 0.0 if k < count else damping if row < TASKS else _SOFTNESS
            for i in range(n):
                total += 0.0 if constraints[i]["binding"] else rows[row, i] * rows[other, i]
            gram[count, k] = total
        count += 1
    cholesky(gram, count)
    solve_cholesky(gram, count, pulls)
    for k in range(count):
        constraints[n + constraints[k]["equation"]]["force"] = pulls[k]
    for i in range(n):
        free = wish[i]
        for k in range(count):
            free += pulls[k] * rows[constraints[k]["equation"], i]
        x[i] = x[i] if constraints[i]["binding"] else free
        constraints[i]["force"] = (x[i] - free) * constraints[i]["binding"]


@helper
def _better_guess(constraint: Record, value: float) -> float:
    """A constraint that pulls is let go, unless it is an equality, and one that is broken binds."""
    if constraint["binding"]:
        holds = constraint["force"] > -_ROUNDING or constraint["low"] == constraint["high"]
        return constraint["binding"] if holds else 0.0
    return 1.0 if value < constraint["low"] - _ROUNDING else -1.0 if value > constraint["high"] + _ROUNDING else 0.0


@helper
def minimise(problem: Problem, damping: float, wish: Array, x: Array) -> int:
    """Fills `x`, for b = `wish`. Returns what pushes hardest: a coordinate, n + a wall, or -1."""
    rows, constraints, n = problem.rows, problem.constraints, len(x)
    fewest, patience = len(constraints) + 1, _PATIENCE
    for _ in range(_MOST_PIVOTS):
        _solve_guess(problem, damping, wish, x)
        wrong, last = 0, 0
        for c in range(len(constraints)):
            constraint = constraints[c]
            constraint["guess"] = _better_guess(constraint, x[c] if c < n else inner(rows[c - n], x))
            if constraint["guess"] != constraint["binding"]:
                wrong, last = wrong + 1, c
        if not wrong:
            break
        fewest, patience = min(fewest, wrong), _PATIENCE if wrong < fewest else patience - 1
        for c in range(0 if patience >= 0 else last, last + 1):
            constraints[c]["binding"] = constraints[c]["guess"]
    hardest, most = -1, 0.0
    for c in range(n + len(rows) - TASKS):
        force = abs(constraints[c if c < n else c + TASKS]["force"])
        if force > most:
            hardest, most = c, force
    return hardest
