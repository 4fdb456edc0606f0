"""Rows of float32 as single values, so that the network runs on the processor's vector units.

Numba's own loops stay scalar here, because it cannot prove that two fields do not overlap.
"""

from collections.abc import Callable, Sequence
from typing import Any, NewType, cast

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from cardrules._fast.structs import Cells

Row = NewType("Row", object)

_types: Any = numba.types
_utils: Any = cgutils
_models: Any = models
_FLOAT, _INDEX = ir.FloatType(), ir.IntType(32)
_FUSED = ("contract",)


class _RowType(_types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"Row{width}")


@register_model(_RowType)
class _RowModel(_models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, row: _RowType) -> None:
        super().__init__(manager, row, ir.VectorType(_FLOAT, row.width))


def _address(context: Any, builder: Any, matrix: Any, values: Sequence[Any]) -> Any:
    start = context.make_array(matrix)(context, builder, values[0]).data
    width = matrix.shape[-1]
    first = builder.gep(start, [builder.mul(values[1], values[1].type(width))])
    return builder.bitcast(first, ir.VectorType(_FLOAT, width).as_pointer())


def _load(_typing: Any, matrix: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, matrix, values), align=4)

    return _RowType(matrix.shape[-1])(matrix, _types.int64), emit


def _store(_typing: Any, matrix: Any, index: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, matrix, values), align=4)

    return _types.void(matrix, _types.int64, row), emit


def _blank(_typing: Any, matrix: Any) -> Any:
    width = matrix.shape[-1]
    return _RowType(width)(matrix), lambda *_: ir.VectorType(_FLOAT, width)(None)


def _add_scaled(_typing: Any, total: Any, row: Any, scale: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        nothing = values[0].type(None)
        first = builder.insert_element(nothing, values[2], _INDEX(0))
        scales = builder.shuffle_vector(first, nothing, ir.VectorType(_INDEX, row.width)(None))
        return builder.fadd(values[0], builder.fmul(values[1], scales, flags=_FUSED), flags=_FUSED)

    return row(total, row, _types.float32), emit


def _where_positive(_typing: Any, test: Any, row: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        nothing = values[0].type(None)
        return builder.select(builder.fcmp_ordered(">", values[0], nothing), values[1], nothing)

    return row(test, row), emit


def _dot(_typing: Any, first: Any, second: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        products = builder.fmul(*values)
        signature = ir.FunctionType(_FLOAT, [_FLOAT, products.type])
        name = f"llvm.vector.reduce.fadd.v{first.width}f32"
        total = _utils.get_or_insert_function(builder.module, signature, name)
        return builder.call(total, [_FLOAT(0), products], fastmath=("reassoc",))

    return _types.float32(first, second), emit


def _write(_typing: Any, cells: Any, numbers: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        start = context.make_array(cells)(context, builder, values[0]).data
        for place, kind in enumerate(numbers):
            number = builder.extract_value(values[1], place)
            single = context.cast(builder, number, kind, _types.float32)
            builder.store(single, builder.gep(start, [_INDEX(place)]))
        return context.get_constant(_types.int64, len(numbers))

    return (_types.int64(cells, numbers), emit) if len(numbers) <= cells.shape[-1] else None


# A matrix is a float32 field of a record, so its width is known when the code is compiled.
load = cast(Callable[[Cells[float], int], Row], intrinsic(_load))
store = cast(Callable[[Cells[float], int, Row], None], intrinsic(_store))
blank = cast(Callable[[Cells[float]], Row], intrinsic(_blank))
"""Zeros, as wide as a row of the matrix."""
add_scaled = cast(Callable[[Row, Row, float], Row], intrinsic(_add_scaled))
"""`total + row * scale`."""
where_positive = cast(Callable[[Row, Row], Row], intrinsic(_where_positive))
"""The second row where the first is above 0, and 0 elsewhere."""
dot = cast(Callable[[Row, Row], float], intrinsic(_dot))
write = cast(Callable[[Cells[float], tuple[float, ...]], int], intrinsic(_write))
"""Copy a tuple to the start of an array, and return its length."""
