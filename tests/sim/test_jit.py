"""Calls from one kernel to another."""

import numpy as np
import pytest

from engine.jit import KERNELS, by_address, kernel, specialised


@kernel
def _split(values, at, halve) -> tuple[float, int]:
    if at < 0:
        raise IndexError("before the start")
    return values[at] / (2.0 if halve else 1.0), len(values) - at


@kernel
def _misdescribed(values) -> int:
    return values[0]


split, misdescribed = by_address(_split), by_address(_misdescribed)


@kernel
def _caller(values, at):
    return split(values[1:], at, True) if at < 9 else (0.0, misdescribed(values))


del KERNELS[-3:]  # they are not the game's


def test_a_call_by_address_gives_the_callee_s_result_and_errors_without_containing_its_code():
    values = np.array([1.0, 3.0, 5.0])
    assert _caller(values, 1) == split(values[1:], 1, True) == (2.5, 1)
    with pytest.raises(IndexError, match="before the start"):
        _caller(values, -1)
    with pytest.raises(TypeError, match="annotation"):
        _caller(values, 9)
    _caller.recompile()  # code from the cache cannot be inspected
    assert "fdiv" not in _caller.inspect_llvm(_caller.signatures[0])


def test_a_specialised_kernel_gives_the_same_result():
    assert specialised(_split, np.zeros(1), 0, False)(np.array([1.0, 3.0]), 1, True) == (1.5, 1)
