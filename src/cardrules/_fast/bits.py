"""Small sets as the bits of an integer, and other single machine instructions."""

from collections.abc import Callable, Iterable
from typing import Any, cast

import numba
from llvmlite import binding, ir  # type: ignore[import-untyped]
from numba.extending import intrinsic

from cardrules._fast.compiling import kernel

_FALSE = ir.IntType(1)(0)
_int64: Any = numba.int64


def _unary(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def define(_typing: Any, value: Any) -> Any:
        return _int64(_int64), lambda _, builder, __, values: emit(builder, *values)

    return cast(Callable[[int], int], intrinsic(define))


def _binary(emit: Callable[[Any, Any, Any], Any]) -> Callable[[int, int], int]:
    def define(_typing: Any, first: Any, second: Any) -> Any:
        return _int64(_int64, _int64), lambda _, builder, __, values: emit(builder, *values)

    return cast(Callable[[int, int], int], intrinsic(define))


bit_count = _unary(lambda builder, bits: builder.ctpop(bits))
lowest_bit = _unary(lambda builder, bits: builder.cttz(bits, _FALSE))
highest_bit = _unary(lambda builder, bits: builder.sub(bits.type(63), builder.ctlz(bits, _FALSE)))
# `//` for numbers that are not negative, without the branches that round the others down.
quotient = _binary(lambda builder, number, divisor: builder.udiv(number, divisor))


@kernel
def nth_bit_by_counting(bits: int, place: int) -> int:
    """The member that has `place` members below it."""
    while place:
        bits &= bits - 1
        place -= 1
    return lowest_bit(bits)


def _emit_nth_bit(builder: Any, bits: Any, place: Any) -> Any:
    word = bits.type
    deposit = builder.module.declare_intrinsic(
        "llvm.x86.bmi.pdep.64", fnty=ir.FunctionType(word, [word, word])
    )
    return builder.cttz(builder.call(deposit, [builder.shl(word(1), place), bits]), _FALSE)


def _compiles_for_bmi2() -> bool:
    config: Any = numba.config
    if config.CPU_NAME is not None or config.CPU_FEATURES is not None:
        return False
    try:
        return binding.get_process_triple().startswith("x86_64") and bool(
            binding.get_host_cpu_features().get("bmi2")
        )
    except RuntimeError:  # LLVM cannot read this processor's features.
        return False


# The processor cannot guess how long the loop runs, so one instruction is much quicker.
nth_bit = _binary(_emit_nth_bit) if _compiles_for_bmi2() else nth_bit_by_counting


def bits_of(members: Iterable[int]) -> int:
    return sum([1 << member for member in set(members)])


def members_of(bits: int) -> list[int]:
    return [member for member in range(bits.bit_length()) if bits >> member & 1]
