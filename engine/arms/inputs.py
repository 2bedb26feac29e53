"""What callers pass to the Python API, as arrays that kernels can take, or an error that says what is wrong."""

from collections.abc import Callable, Sequence
from math import inf
from typing import Any

import numba
import numpy as np
from numpy import asarray  # by name: a look-up in numpy's module costs as much as the call
from numpy.typing import ArrayLike

from ..errors import InputError
from ..kinematics.forward import LARGEST
from ..maths.vector import Array

XYZ = ("x", "y", "z")
NOT_NUMBERS = TypeError, ValueError, OverflowError  # what converting them raises


def entry_point(kernel: Any, *examples: object) -> Callable[..., Any]:
    """A kernel's code for arguments like these, without the type look-up that is a fifth of a short call's time.

    Nothing then checks the arguments' types, so every array must be contiguous, with the same type and dimensions.
    """
    return kernel.compile(tuple(map(numba.typeof, examples))) if hasattr(kernel, "compile") else kernel


def floats(values: ArrayLike, name: str) -> Array:
    """A plain contiguous array, so that a kernel sees one type and never compiles again. It may be the caller's own."""
    try:
        array = asarray(values, float)
    except NOT_NUMBERS:
        raise InputError(f"{name}: expected numbers, got {values!r:.80}") from None
    return array if array.flags.carray else array.copy()


def shaped(values: ArrayLike, name: str, parts: Sequence[str], batch: bool = False) -> Array:
    """One value for each of `parts`; or, with `batch`, any number of such rows."""
    array = floats(values, name)
    if array.ndim != 1 or len(array) != len(parts):
        check_shape(array, name, parts, batch)
    return array


def check_shape(array: Array, name: str, parts: Sequence[str], batch: bool) -> None:
    if array.shape[-1:] != (len(parts),) or (array.ndim > 1 and not batch):
        got = len(array) if array.ndim == 1 else f"shape {array.shape}"
        raise InputError(f"{name}: expected {len(parts)} values ({', '.join(parts)}), got {got}")


def vector(values: ArrayLike, name: str, parts: Sequence[str] = XYZ, batch: bool = False) -> Array:
    """`shaped`, finite, and a copy."""
    return finite(shaped(values, name, parts, batch), name).copy()


def finite(array: Array, name: str) -> Array:
    good = np.abs(array) <= LARGEST
    if not good.all():
        raise not_finite(array, name)
    return array


def not_finite(array: Array, name: str) -> InputError:
    place = np.argwhere(~(np.abs(array) <= LARGEST))[0]
    value = array[tuple(place)]
    what = "NaN" if np.isnan(value) else f"{value:g}"
    return InputError(
        f"{name}{place.tolist() or ''} is {what}; every value must be a finite number within ±{LARGEST:g}"
    )


def number(value: Any, name: str, low: float = -inf, high: float = inf) -> float:
    try:
        result = float(value)
    except NOT_NUMBERS:
        raise InputError(f"{name}: expected a number, got {value!r:.80}") from None
    if not abs(result) <= LARGEST:
        raise InputError(f"{name} is {'NaN' if result != result else result}; it must be finite, within ±{LARGEST:g}")
    if not low <= result <= high:
        wanted = f"at least {low:g}" if high == inf else f"from {low:g} to {high:g}"
        raise InputError(f"{name}: expected a number {wanted}, got {result:g}")
    return result
