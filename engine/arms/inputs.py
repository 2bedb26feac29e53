"""What callers pass to the Python API, as arrays that kernels can take, or an error that says what is wrong."""

from collections.abc import Sequence
from math import inf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..kinematics.forward import LARGEST
from ..maths.vector import Array

XYZ = ("x", "y", "z")


def floats(values: ArrayLike, name: str) -> Array:
    """A new contiguous array: whatever the caller's was like, a kernel sees one type and never compiles again."""
    try:
        return np.array(values, float, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name}: expected numbers, got {values!r:.80}") from None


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
    return finite(shaped(values, name, parts, batch), name)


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
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name}: expected a number, got {value!r:.80}") from None
    if not abs(result) <= LARGEST:
        raise InputError(f"{name} is {'NaN' if result != result else result}; it must be finite, within ±{LARGEST:g}")
    if not low <= result <= high:
        wanted = f"at least {low:g}" if high == inf else f"from {low:g} to {high:g}"
        raise InputError(f"{name}: expected a number {wanted}, got {result:g}")
    return result
