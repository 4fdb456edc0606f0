"""A record on the stack, for a kernel that tries something out. Kernels cannot allocate."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar, cast

from numba.core import cgutils, types
from numba.extending import intrinsic

T = TypeVar("T")
_utils: Any = cgutils


class _Copier(Protocol):
    def __call__(self, record: T, /) -> T: ...


def _copy_of(_typing: Any, record: Any) -> tuple[Any, Callable[..., Any]]:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        copy = _utils.alloca_once(builder, context.get_data_type(record))
        copy.align = 8
        _utils.raw_memcpy(
            builder, copy, values[0], context.get_constant(types.intp, record.size), 1
        )
        return copy

    return record(record), emit


copy_of = cast(_Copier, intrinsic(_copy_of))
"""It lasts until the kernel returns, or until this same line is run again."""
