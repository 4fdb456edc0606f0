"""Flat records that Python and the kernels both read, declared as annotated classes.

How long a record lives
-----------------------
In Python, a record holds on to its array. In compiled code it is a bare pointer, and Numba frees
an array after its last use by name, whatever still points into it. So compiled code takes a record
only from memory that it cannot free:

- an argument, which its caller holds until the call returns; or
- the stack, through `copy_of`.

The only records that compiled code puts on the heap are those of a copied `Board`. It is an opaque
type, which only a function that was passed it can open, and none of those returns a record.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Annotated, Protocol, TypeVar, cast, get_args, get_origin, get_type_hints

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.extending import intrinsic
from numpy.typing import NDArray

T = TypeVar("T")
Records = NDArray[np.void]
Emitter = Callable[[BaseContext, ir.IRBuilder, object, Sequence[ir.Value]], object]
Intrinsic = tuple[object, Emitter]
"""A signature, and what writes its machine code."""

_CACHE_LINE = 64
_BYTE = ir.IntType(8)


class Cells(Protocol[T]):
    """An array as the kernels use it: by the element."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int | tuple[int, ...], /) -> T: ...
    def __setitem__(self, index: int | tuple[int, ...], value: T, /) -> None: ...


@cache
def dtype_of(hint: object) -> np.dtype[np.void]:
    """The layout of an `int`, a `float`, or a class whose fields have such hints.

    `Annotated[int, "i2"]` is a narrower number, and `Annotated[list[Card], 5]` is an array.
    """
    if get_origin(hint) is Annotated:
        kind, *shape = get_args(hint)
        if isinstance(shape[0], str):
            return np.dtype(shape[0])
        item = dtype_of(get_args(kind)[0])
        return np.dtype((item.base, (*shape, *item.shape)))
    if hint in (int, float):
        return dtype_of(Annotated[hint, "i8" if hint is int else "f8"])
    fields = get_type_hints(hint, include_extras=True)
    return np.dtype([(name, dtype_of(field)) for name, field in fields.items()], align=True)


def zeros(struct: type, count: int) -> Records:
    """They start on a cache line, where the network's rows load quickest."""
    dtype = dtype_of(struct)
    size = dtype.itemsize * count
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype)


def copied(records: Records) -> Records:
    """NumPy's own copy leaves stray memory between the fields, which a pickle would give away."""
    twin = np.zeros(records.shape, records.dtype)
    twin[:] = records
    return twin


def overwrite(records: Records, record: np.void) -> None:
    """Put `record` at their start. NumPy's own assignment goes field by field, which is slow."""
    records.view(np.uint8)[: record.itemsize] = np.frombuffer(record.tobytes(), np.uint8)


def packed(value: object) -> Records:
    """An object as an array of one record, which is laid out by the hints of its class."""
    records = zeros(type(value), 1)
    _fill(records[0], value)
    return records


def _fill(record: np.void, value: object) -> None:
    for name in record.dtype.names or ():
        part, layout = getattr(value, name), record.dtype[name]
        if layout.names:
            _fill(record[name], part)
        elif layout.base.names:
            for place, item in enumerate(part):
                _fill(record[name][place], item)
        elif layout.shape:
            record[name][: len(part)] = part
        else:
            record[name] = part


def _define_copy_of(_typing: object, record: numba.types.Record) -> Intrinsic:
    def emit(_: object, builder: ir.IRBuilder, __: object, values: Sequence[ir.Value]) -> ir.Value:
        copy = cgutils.alloca_once(builder, ir.ArrayType(_BYTE, record.size))
        copy.align = 8
        ends = [builder.bitcast(end, _BYTE.as_pointer()) for end in (copy, values[0])]
        operands = [*ends, ir.IntType(64)(record.size)]
        memcpy = builder.module.declare_intrinsic("llvm.memcpy", [each.type for each in operands])
        builder.call(memcpy, [*operands, ir.IntType(1)(0)])
        return copy

    return record(record), emit


class _Copier(Protocol):
    def __call__(self, record: T, /) -> T: ...


copy_of = cast(_Copier, intrinsic(_define_copy_of))
"""A copy on the stack. It lasts until the kernel returns, or this same line is run again."""
