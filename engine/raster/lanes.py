"""Sixteen float32 values that a kernel computes with as if they were one number.

numba vectorises only simple loops. `Lanes` is LLVM's own vector type, so shading code that branches and looks things up
still runs on the widest registers that the processor has. Arithmetic and comparisons mix lanes with plain numbers.
Loads and stores do not check bounds: that is the caller's job.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from ..jit import helper_with, kernel_with

WIDTH = 16

Lanes: TypeAlias = Any  # 16 float32, or 16 packed 0x00RRGGBB colours
Mask: TypeAlias = Any  # 16 booleans

# Without the GIL, threads share out a picture.
raster_kernel = kernel_with(nogil=True)
inlined = helper_with(forceinline=True)

_FLOATS, _INTS, _BITS = (ir.VectorType(kind, WIDTH) for kind in (ir.FloatType(), ir.IntType(32), ir.IntType(1)))
_INDEX = ir.IntType(32)
_FUSED = ("contract",)


class _VectorType(types.Type):
    def __init__(self, name: str) -> None:
        super().__init__(f"{__name__}.{name}")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, _BITS if kind == _MASK else _FLOATS)


_LANES, _MASK = _VectorType("Lanes"), _VectorType("Mask")


def _shuffle(builder: Any, vector: Any, order: list[int], second: Any = None) -> Any:
    return builder.shuffle_vector(vector, second or vector, ir.Constant(ir.VectorType(_INDEX, len(order)), order))


def _widen(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """A plain number in every lane; any other value as it is."""
    if not isinstance(kind, types.Number):
        return value
    number = context.cast(builder, value, kind, types.float32)
    return _shuffle(builder, builder.insert_element(_FLOATS(ir.Undefined), number, _INDEX(0)), [0] * WIDTH)


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *(_widen(context, builder, *pair) for pair in zip(values, signature.args, strict=True)))

    return lower


def _operator(symbols: str, result: Any, emit: Callable[..., Any], operand: Any = _LANES) -> None:
    def typer(left: Any, right: Any) -> Any:
        return result if operand in (left, right) else None

    for symbol in symbols.split():
        type_callable(getattr(operator, symbol))(lambda context: typer)
        for kinds in ((_VectorType, _VectorType), (_VectorType, types.Number), (types.Number, _VectorType)):
            lower_builtin(getattr(operator, symbol), *kinds)(_lowering(emit))


_operator("add iadd", _LANES, lambda builder, a, b: builder.fadd(a, b, flags=_FUSED))
_operator("sub isub", _LANES, lambda builder, a, b: builder.fsub(a, b, flags=_FUSED))
_operator("mul imul", _LANES, lambda builder, a, b: builder.fmul(a, b, flags=_FUSED))
_operator("truediv", _LANES, lambda builder, a, b: builder.fdiv(a, b, flags=("arcp",)))
_operator("lt", _MASK, lambda builder, a, b: builder.fcmp_ordered("<", a, b))
_operator("gt", _MASK, lambda builder, a, b: builder.fcmp_ordered(">", a, b))
_operator("and_ iand", _MASK, lambda builder, a, b: builder.and_(a, b), _MASK)
_operator("or_ ior", _MASK, lambda builder, a, b: builder.or_(a, b), _MASK)


def _function(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Makes `emit(builder, *arguments)` a function for kernels, which receives any plain number as lanes."""

    def define(emit: Callable[..., Any]) -> Any:
        type_callable(emit)(lambda context: lambda a=None, b=None, c=None: result)
        lower_builtin(emit, types.VarArg(types.Any))(_lowering(emit))
        return emit

    return define


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values, fastmath=("reassoc", "nsz"))


def _fenced(builder: Any, value: Any) -> Any:
    """The same lanes, of which LLVM then knows nothing."""
    return _call(builder, "llvm.arithmetic.fence.v16f32", _FLOATS, value)


@_function(_LANES)
def spread(builder: Any, number: Any) -> Any:
    return number


def constant(numbers: Iterable[float]) -> Any:
    """A function for kernels, which gives these sixteen numbers."""
    lanes = _FLOATS([float(number) for number in numbers])
    return _function(_LANES)(lambda builder: lanes)


def shuffle(order: Iterable[int]) -> Any:
    """A function for kernels, which takes its lanes from these lanes of its argument."""
    lanes = list(order)
    return _function(_LANES)(lambda builder, value: _shuffle(builder, value, lanes))


lane_numbers = constant(range(WIDTH))
# Each lane's column and row, when the lanes stand for a square of four by four.
square_columns = constant(lane % 4 for lane in range(WIDTH))
square_rows = constant(lane // 4 for lane in range(WIDTH))


@_function(_LANES)
def where(builder: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    """The fence keeps LLVM from making a masked store of it, which takes most AMD processors tens of cycles."""
    return builder.select(mask, chosen, _fenced(builder, otherwise))


@_function(_LANES)
def at_least(builder: Any, value: Any, limit: Any) -> Any:
    """The larger of the two; `limit` where `value` is NaN."""
    return builder.select(builder.fcmp_ordered(">", value, limit), value, limit)


@_function(_LANES)
def at_most(builder: Any, value: Any, limit: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", value, limit), value, limit)


@_function(_LANES)
def positive(builder: Any, value: Any) -> Any:
    """At least 0. The fence hides the zero from LLVM, which would use two instructions where one does."""
    return at_least(builder, value, _fenced(builder, _FLOATS(0.0)))


@_function(_LANES)
def saturate(builder: Any, value: Any) -> Any:
    """Held between 0 and 1."""
    return at_most(builder, positive(builder, value), _FLOATS(1.0))


@_function(_LANES)
def mix(builder: Any, start: Any, end: Any, share: Any) -> Any:
    return builder.fadd(start, builder.fmul(builder.fsub(end, start), share, flags=_FUSED), flags=_FUSED)


@_function(_LANES)
def magnitude(builder: Any, value: Any) -> Any:
    return _call(builder, "llvm.fabs.v16f32", _FLOATS, value)


@_function(_LANES)
def floor(builder: Any, value: Any) -> Any:
    return _call(builder, "llvm.floor.v16f32", _FLOATS, value)


@_function(_LANES)
def root(builder: Any, value: Any) -> Any:
    return _call(builder, "llvm.sqrt.v16f32", _FLOATS, value)


@_function(types.float32)
def total(builder: Any, value: Any) -> Any:
    return _call(builder, "llvm.vector.reduce.fadd.v16f32", ir.FloatType(), ir.FloatType()(0), value)


@_function(types.float32)
def least(builder: Any, value: Any) -> Any:
    return _call(builder, "llvm.vector.reduce.fmin.v16f32", ir.FloatType(), value)


@_function(types.float32)
def most(builder: Any, value: Any) -> Any:
    return _call(builder, "llvm.vector.reduce.fmax.v16f32", ir.FloatType(), value)


@_function(types.boolean)
def anywhere(builder: Any, mask: Any) -> Any:
    return builder.icmp_unsigned("!=", builder.bitcast(mask, ir.IntType(WIDTH)), ir.IntType(WIDTH)(0))


@_function(types.int64)
def as_bits(builder: Any, mask: Any) -> Any:
    """Bit n is lane n. Every target that numba supports is little-endian."""
    return builder.zext(builder.bitcast(mask, ir.IntType(WIDTH)), ir.IntType(64))


@intrinsic
def as_mask(typing: Any, bits: Any) -> Any:
    """The inverse of `as_bits`, for the lowest sixteen."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(builder.trunc(values[0], ir.IntType(WIDTH)), _BITS)

    return _MASK(types.int64), lower


@intrinsic
def lowest_bit(typing: Any, bits: Any) -> Any:
    """The number of the lowest bit that is set."""
    return types.int64(types.int64), lambda context, builder, _, values: builder.cttz(values[0], cgutils.true_bit)


@_function(_LANES)
def pack(builder: Any, red: Any, green: Any, blue: Any) -> Any:
    """Channels from 0 to 1, as 0x00RRGGBB."""
    packed = _INTS(0)
    for channel in (red, green, blue):
        scaled = builder.fmul(saturate(builder, channel), _FLOATS(255.875))
        packed = builder.or_(builder.shl(packed, _INTS(8)), builder.fptosi(scaled, _INTS))
    return builder.bitcast(packed, _FLOATS)


@_function(_LANES)
def mix_packed(builder: Any, start: Any, end: Any, share: Any) -> Any:
    """`mix` for packed colours, on all their bytes at once."""
    words = ir.VectorType(ir.IntType(16), 2 * WIDTH)
    weight = builder.fptosi(builder.fmul(saturate(builder, share), _FLOATS(256.5)), _INTS)
    weight = builder.bitcast(builder.or_(weight, builder.shl(weight, _INTS(16))), words)
    mixed = words(0)
    for shift in (words(0), words(8)):
        a, b = (
            builder.and_(builder.lshr(builder.bitcast(colour, words), shift), words(255)) for colour in (start, end)
        )
        scaled = builder.add(builder.mul(a, builder.sub(words(256), weight)), builder.mul(b, weight))
        mixed = builder.or_(mixed, builder.shl(builder.lshr(builder.add(scaled, words(128)), words(8)), shift))
    return builder.bitcast(mixed, _FLOATS)


@_function(_LANES)
def mean_packed(builder: Any, first: Any, second: Any) -> Any:
    """Of two packed colours, rounded up. It is one instruction."""
    narrow, wide = (ir.VectorType(ir.IntType(bits), 4 * WIDTH) for bits in (8, 16))
    a, b = (builder.zext(builder.bitcast(colour, narrow), wide) for colour in (first, second))
    return builder.bitcast(
        builder.trunc(builder.lshr(builder.add(builder.add(a, b), wide(1)), wide(1)), narrow), _FLOATS
    )


def _address(context: Any, builder: Any, signature: Any, values: Any, kind: Any) -> Any:
    """Where item `values[1]` of the C-contiguous array `values[0]` is, counting as if the array were flat."""
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.bitcast(builder.gep(data, [values[1]]), kind.as_pointer())


@intrinsic
def load(typing: Any, array: Any, start: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values, _FLOATS), align=4, typ=_FLOATS)

    return _LANES(array, types.intp), lower


@intrinsic
def store(typing: Any, array: Any, start: Any, value: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values, _FLOATS), align=4)

    return types.void(array, types.intp, _LANES), lower


@intrinsic
def load_fours(typing: Any, array: Any, starts: Any, offset: Any) -> Any:
    """Loads four items from `offset` past each of four `starts`."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind, rows = ir.VectorType(ir.FloatType(), 4), []
        for start in cgutils.unpack_tuple(builder, values[1]):
            place = _address(context, builder, signature, (values[0], builder.add(start, values[2])), kind)
            rows.append(builder.load(place, align=4, typ=kind))
        halves = (_shuffle(builder, rows[first], list(range(8)), rows[first + 1]) for first in (0, 2))
        return _shuffle(builder, next(halves), list(range(WIDTH)), next(halves))

    return _LANES(array, types.UniTuple(types.intp, 4), types.intp), lower


@intrinsic
def store_square(typing: Any, array: Any, start: Any, stride: Any, value: Any) -> Any:
    """Stores the lanes as four rows of four, `stride` items apart."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        target, place, step, lanes = values
        for first in range(0, WIDTH, 4):
            row = _shuffle(builder, lanes, list(range(first, first + 4)))
            builder.store(row, _address(context, builder, signature, (target, place), row.type), align=4)
            place = builder.add(place, step)

    return types.void(array, types.intp, types.intp, _LANES), lower


@intrinsic
def lane(typing: Any, value: Any, index: Any) -> Any:
    return types.float32(_LANES, types.intp), lambda context, builder, _, values: builder.extract_element(*values)


@intrinsic
def local_copy(typing: Any, record: Any) -> Any:
    """A record's copy on the stack. No store can change it, so what follows from it is worked out only once."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        copy = cgutils.alloca_once(builder, context.get_data_type(record))
        cgutils.raw_memcpy(builder, copy, values[0], context.get_constant(types.intp, record.size), 1)
        return copy

    return record(record), lower


@intrinsic
def take_ticket(typing: Any, counter: Any, index: Any) -> Any:
    """Adds one to an int64 and returns what it held. No two threads get the same answer."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.IntType(64)
        return builder.atomic_rmw("add", _address(context, builder, signature, values, kind), kind(1), "monotonic")

    return types.int64(counter, types.intp), lower
