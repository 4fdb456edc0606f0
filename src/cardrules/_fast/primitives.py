"""The kernels' random numbers, and `cardrules._search.bits` as single machine instructions."""

from collections.abc import Callable, Sequence
from typing import Annotated

import numba
import numpy as np
from llvmlite import binding, ir
from numba.core.base import BaseContext
from numba.core.typing.templates import Signature
from numba.extending import lower_builtin, type_callable

from cardrules._core.seeds import derive
from cardrules._fast.compiling import kernel
from cardrules._fast.structs import Cells
from cardrules._search.bits import bit_count, highest_bit, lowest_bit, quotient

_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIX = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIX = np.uint64(0x94D049BB133111EB)
_UNIT = 2.0**-53
_SMALL, _NEARLY_NEXT = 2**9, 2**53 - 2**9


class Dice:
    word: Annotated[np.uint64, "u8"]


def key_for(seed: int, purpose: str) -> int:
    """A key for `set_stream`, from a caller's seed."""
    return derive(seed, "fast", purpose) % 2**63


@kernel
def next_word(dice: Dice) -> np.uint64:
    word = dice.word + _STRIDE
    dice.word = word
    word = (word ^ word >> np.uint64(30)) * _FIRST_MIX
    word = (word ^ word >> np.uint64(27)) * _SECOND_MIX
    return word ^ word >> np.uint64(31)


@kernel
def set_stream(dice: Dice, key: int, number: int) -> None:
    """Start stream `number` of `key`, which no other stream's use affects."""
    dice.word = np.uint64(key) + np.uint64(number) * _STRIDE
    dice.word = next_word(dice)


@kernel
def below(dice: Dice, total: int) -> int:
    """`int(random() * total)`, exactly as the rules pick."""
    ticket = np.int64(next_word(dice) >> np.uint64(11))
    # Whole numbers are quicker. They agree, unless the float would round up to the next one.
    if total <= _SMALL and ~(ticket * total) & _NEARLY_NEXT:
        return int(ticket * total >> 53)
    return int(ticket * _UNIT * total)


@kernel
def append_bits(moves: Cells[int], count: int, base: int, bits: int) -> int:
    """Add `base` plus each member of `bits` to the first `count` moves. Returns the new count."""
    while bits:
        moves[count] = base + lowest_bit(bits)
        bits &= bits - 1
        count += 1
    return count


_WORD, _FALSE = ir.IntType(64), ir.IntType(1)(0)


def _compile_as(function: Callable[..., int], emit: Callable[..., ir.Value]) -> None:
    def lower(
        context: BaseContext, builder: ir.IRBuilder, types: Signature, values: Sequence[ir.Value]
    ) -> ir.Value:
        pairs = zip(values, types.args, strict=True)
        return emit(builder, *[context.cast(builder, *pair, numba.int64) for pair in pairs])

    count = function.__code__.co_argcount
    typer = (lambda bits: numba.int64) if count == 1 else (lambda first, second: numba.int64)
    type_callable(function)(lambda context: typer)
    lower_builtin(function, *[numba.types.Integer] * count)(lower)


def nth_bit(bits: int, place: int) -> int:
    """The member that has `place` members below it."""
    while place:
        bits &= bits - 1
        place -= 1
    return lowest_bit(bits)


def _emit_nth_bit(builder: ir.IRBuilder, bits: ir.Value, place: ir.Value) -> ir.Value:
    deposit = builder.module.declare_intrinsic(
        "llvm.x86.bmi.pdep.64", fnty=ir.FunctionType(_WORD, [_WORD, _WORD])
    )
    return builder.cttz(builder.call(deposit, [builder.shl(_WORD(1), place), bits]), _FALSE)


def _compiles_for_bmi2() -> bool:
    settings = vars(numba.config)
    if settings["CPU_NAME"] is not None or settings["CPU_FEATURES"] is not None:
        return False
    try:
        return bool(binding.get_host_cpu_features().get("bmi2"))
    except RuntimeError:  # LLVM cannot read this processor's features.
        return False


_compile_as(bit_count, lambda builder, bits: builder.ctpop(bits))
_compile_as(lowest_bit, lambda builder, bits: builder.cttz(bits, _FALSE))
_compile_as(highest_bit, lambda builder, bits: builder.sub(_WORD(63), builder.ctlz(bits, _FALSE)))
_compile_as(quotient, lambda builder, number, divisor: builder.udiv(number, divisor))
if _compiles_for_bmi2():  # The processor cannot guess how long the loop runs.
    _compile_as(nth_bit, _emit_nth_bit)
else:
    kernel(nth_bit)
