"""Small symmetric positive definite systems, solved in place."""

from math import sqrt

from ..jit import helper
from .vector import Array

_SMALLEST_PIVOT = 1e-30  # keeps a singular matrix's factor finite


@helper
def cholesky(matrix: Array, n: int) -> None:
    """Turns the lower triangle of the leading n x n block into L, where L Lᵀ is the block. Reads only that triangle."""
    for column in range(n):
        pivot = matrix[column, column]
        for k in range(column):
            pivot -= matrix[column, k] * matrix[column, k]
        pivot = sqrt(max(pivot, _SMALLEST_PIVOT))
        matrix[column, column] = pivot
        for row in range(column + 1, n):
            total = matrix[row, column]
            for k in range(column):
                total -= matrix[row, k] * matrix[column, k]
            matrix[row, column] = total / pivot


@helper
def solve_cholesky(factor: Array, n: int, vector: Array) -> None:
    """Turns the first n values of `vector` into the x for which L Lᵀ x equals them."""
    for row in range(n):
        total = vector[row]
        for k in range(row):
            total -= factor[row, k] * vector[k]
        vector[row] = total / factor[row, row]
    for row in range(n - 1, -1, -1):
        total = vector[row]
        for k in range(row + 1, n):
            total -= factor[k, row] * vector[k]
        vector[row] = total / factor[row, row]
