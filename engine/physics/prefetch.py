"""Asks for a record before it is needed. A large island's pairs do not fit in the processor's nearer caches."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ..jit import inlined
from ..maths.vector import Array
from .bodies import Record

_LINE = 64  # bytes that a processor fetches at once
_AHEAD = 2  # pairs
_FEW = 256  # pairs, which stay in the cache


@inlined
def prefetch_pair(pairs: Array, slots: Array, n: int, island: Record) -> None:
    """In a loop over an island's pairs that has come to `n`. It changes no result."""
    if island["end_pair"] - island["first_pair"] > _FEW and n + _AHEAD < island["end_pair"]:
        _prefetch(pairs[slots[n + _AHEAD]])


@intrinsic
def _prefetch(typing_context: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start, word = builder.bitcast(arguments[0], cgutils.voidptr_t), cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [start.type, word, word, word])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", [start.type], kind)
        for offset in range(0, record.size, _LINE):
            builder.call(prefetch, [builder.gep(start, [word(offset)]), word(0), word(3), word(1)])  # data, to keep

    return types.void(record), emit
