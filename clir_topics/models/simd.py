"""Vectors of 16 numbers for numba kernels.

LLVM maps them onto whatever registers the processor has. The order of every sum is written out, so a kernel
gives the same bits on all of them. Nothing here checks bounds: size arrays with `padded`.

Numba's cache does not notice a change to this file: delete `__pycache__` after one.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_jitable, register_model

LANES = 16

_INT, _FLOAT = ir.IntType(32), ir.FloatType()
_INTS, _FLOATS = ir.VectorType(_INT, LANES), ir.VectorType(_FLOAT, LANES)


@register_jitable
def padded(size: Any) -> Any:
    """`size`, rounded up to whole vectors."""
    return (size + LANES - 1) // LANES * LANES


class _Vector(types.Type):
    pass


_vector = _Vector("float32x16")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def _operation(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a numba intrinsic of `emit(builder, *values)`, which is handed an array as its data pointer."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
                for kind, value in zip(signature.args, arguments, strict=True)
            ]
            return emit(builder, *values)

        # Numba reads the number of arguments from the typing function's own signature.
        typing = [
            lambda _, a: (result(a), generate),
            lambda _, a, b: (result(a, b), generate),
            lambda _, a, b, c: (result(a, b, c), generate),
        ]
        return intrinsic(typing[emit.__code__.co_argcount - 2])

    return define


def _scan(builder: Any, vector: Any) -> Any:
    for step in (1, 2, 4, 8):
        earlier = _INTS([lane - step if lane >= step else LANES for lane in range(LANES)])
        vector = builder.fadd(vector, builder.shuffle_vector(vector, _FLOATS(None), earlier))
    return vector


def _address(builder: Any, data: Any, start: Any) -> Any:
    return builder.bitcast(builder.gep(data, [start]), ir.VectorType(data.type.pointee, LANES).as_pointer())


def _spread(builder: Any, value: Any) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, LANES)(None), value, _INT(0))
    return builder.shuffle_vector(single, single, _INTS(None))


def _equal(builder: Any, data: Any, start: Any, value: Any) -> Any:
    values = builder.load(_address(builder, data, start), align=1)
    return builder.icmp_unsigned("==", values, _spread(builder, builder.trunc(value, data.type.pointee)))


def _first(builder: Any, flags: Any) -> Any:
    bits = builder.zext(builder.bitcast(flags, ir.IntType(LANES)), cgutils.intp_t)
    return builder.cttz(builder.or_(bits, bits.type(1 << LANES)), cgutils.true_bit)


@_operation(_vector)
def splat(builder: Any, value: Any) -> Any:
    """A float32 in every lane."""
    return _spread(builder, value)


@_operation(_vector)
def load(builder: Any, data: Any, start: Any) -> Any:
    """`data[start : start + LANES]`, of float32 or int32."""
    values = builder.load(_address(builder, data, start), align=1)
    return values if values.type == _FLOATS else builder.sitofp(values, _FLOATS)


@_operation(types.void)
def store(builder: Any, data: Any, start: Any, vector: Any) -> None:
    """`data[start : start + LANES] = vector`."""
    builder.store(vector, _address(builder, data, start), align=1)


@_operation(_vector)
def gather(builder: Any, data: Any, indices: Any, start: Any) -> Any:
    """`data[indices[start : start + LANES]]`, for unsigned indices."""
    vector = _FLOATS(None)
    for lane in range(LANES):
        index = builder.load(builder.gep(indices, [builder.add(start, start.type(lane))]))
        value = builder.load(builder.gep(data, [builder.zext(index, cgutils.intp_t)]))
        vector = builder.insert_element(vector, value, _INT(lane))
    return vector


@_operation(_vector)
def matches(builder: Any, data: Any, start: Any, value: Any) -> Any:
    """1 in the lanes of `data[start : start + LANES]` that equal the integer `value`, and 0 in the others."""
    return builder.uitofp(_equal(builder, data, start, value), _FLOATS)


@_operation(types.intp)
def find(builder: Any, data: Any, start: Any, value: Any) -> Any:
    """The first lane that `matches`, else LANES."""
    return _first(builder, _equal(builder, data, start, value))


@_operation(types.float32)
def total(builder: Any, vector: Any) -> Any:
    """The sum of the lanes."""
    return builder.extract_element(_scan(builder, vector), _INT(LANES - 1))


@_operation(types.intp)
def reach(builder: Any, vector: Any, bound: Any) -> Any:
    """The lane at which the sum so far first exceeds the float32 `bound`, else LANES. Never a lane of 0."""
    # The partial sums are rounded differently, so one can exceed the one before it across a lane of 0.
    above = builder.fcmp_ordered(">", _scan(builder, vector), _spread(builder, bound))
    return _first(builder, builder.and_(above, builder.fcmp_ordered(">", vector, _FLOATS(None))))


@_operation(_vector)
def log(builder: Any, vector: Any) -> Any:
    """The natural logarithm of positive numbers: e·log 2 + 2·atanh((m - 1) / (m + 1)) for m·2^e, with m near 1."""
    bits = builder.bitcast(vector, _INTS)
    exponent = builder.ashr(builder.sub(bits, _INTS(0x3F3504F3)), _INTS(23))  # those are the bits of √½
    mantissa = builder.bitcast(builder.sub(bits, builder.shl(exponent, _INTS(23))), _FLOATS)
    ratio = builder.fdiv(builder.fsub(mantissa, _FLOATS(1.0)), builder.fadd(mantissa, _FLOATS(1.0)))
    square, series = builder.fmul(ratio, ratio), _FLOATS(2 / 7)
    for odd in (5, 3, 1):
        series = builder.fadd(builder.fmul(series, square), _FLOATS(2 / odd))
    whole = builder.fmul(builder.sitofp(exponent, _FLOATS), _FLOATS(math.log(2)))
    return builder.fadd(whole, builder.fmul(series, ratio))


@_operation(types.uint16)
def highest(builder: Any, data: Any, start: Any) -> Any:
    """The largest of `data[start : start + 2·LANES]`, of uint16."""
    kind = ir.VectorType(data.type.pointee, 2 * LANES)
    values = builder.load(builder.bitcast(builder.gep(data, [start]), kind.as_pointer()), align=1)
    name, signature = f"llvm.vector.reduce.umax.v{2 * LANES}i16", ir.FunctionType(kind.element, [kind])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), [values])


@_operation(types.void)
def prefetch(builder: Any, data: Any, index: Any) -> None:
    """Start fetching `data[index]` into the cache. An index out of bounds does no harm."""
    address = builder.bitcast(builder.gep(data, [index]), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    read, keep, is_data = _INT(0), _INT(3), _INT(1)
    builder.call(hint, [address, read, keep, is_data])


def _define_arithmetic(symbol: Callable[..., Any], instruction: str) -> None:
    apply = _operation(_vector)(lambda builder, left, right: getattr(builder, instruction)(left, right))

    @overload(symbol)
    def _(left, right):  # type: ignore[no-untyped-def]
        if left == right == _vector:
            return lambda left, right: apply(left, right)


_define_arithmetic(operator.add, "fadd")
_define_arithmetic(operator.sub, "fsub")
_define_arithmetic(operator.mul, "fmul")
