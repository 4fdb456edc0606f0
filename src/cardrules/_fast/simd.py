"""Rows of float32 as single values, so that the network runs on the processor's vector units.

Numba's own loops stay scalar here, because it cannot prove that two fields do not overlap.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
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
# A row is an array of these. One wide vector is slow unless its width is a power of 2.
_WIDTH = 16
_PART = ir.VectorType(_FLOAT, _WIDTH)


class _RowType(_types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.parts = ir.ArrayType(_PART, width // _WIDTH)
        super().__init__(f"Row{width}")


@register_model(_RowType)
class _RowModel(_models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, row: _RowType) -> None:
        super().__init__(manager, row, row.parts)


def _parts(builder: Any, row: Any) -> list[Any]:
    return [builder.extract_value(row, place) for place in range(row.type.count)]


def _addresses(context: Any, builder: Any, matrix: Any, values: Sequence[Any]) -> list[Any]:
    start = context.make_array(matrix)(context, builder, values[0]).data
    width = matrix.shape[-1]
    first = builder.gep(start, [builder.mul(values[1], values[1].type(width))])
    first = builder.bitcast(first, _PART.as_pointer())
    return [builder.gep(first, [_INDEX(place)]) for place in range(width // _WIDTH)]


def _load(_typing: Any, matrix: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        addresses = _addresses(context, builder, matrix, values)
        return _utils.pack_array(builder, [builder.load(at, align=4) for at in addresses])

    return _RowType(matrix.shape[-1])(matrix, _types.int64), emit


def _store(_typing: Any, matrix: Any, index: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        addresses = _addresses(context, builder, matrix, values)
        for part, at in zip(_parts(builder, values[2]), addresses, strict=True):
            builder.store(part, at, align=4)

    return _types.void(matrix, _types.int64, row), emit


def _blank(_typing: Any, matrix: Any) -> Any:
    row = _RowType(matrix.shape[-1])
    return row(matrix), lambda *_: row.parts(None)


def _pairs(builder: Any, values: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
    return zip(_parts(builder, values[0]), _parts(builder, values[1]), strict=True)


def _add_scaled(_typing: Any, total: Any, row: Any, scale: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        first = builder.insert_element(_PART(None), values[2], _INDEX(0))
        scales = builder.shuffle_vector(first, _PART(None), ir.VectorType(_INDEX, _WIDTH)(None))
        sums = [
            builder.fadd(old, builder.fmul(more, scales, flags=_FUSED), flags=_FUSED)
            for old, more in _pairs(builder, values)
        ]
        return _utils.pack_array(builder, sums)

    return row(total, row, _types.float32), emit


def _where_positive(_typing: Any, test: Any, row: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        kept = [
            builder.select(builder.fcmp_ordered(">", sign, _PART(None)), part, _PART(None))
            for sign, part in _pairs(builder, values)
        ]
        return _utils.pack_array(builder, kept)

    return row(test, row), emit


def _dot(_typing: Any, first: Any, second: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, values: Any) -> Any:
        products = reduce(builder.fadd, [builder.fmul(*pair) for pair in _pairs(builder, values)])
        signature = ir.FunctionType(_FLOAT, [_FLOAT, _PART])
        name = f"llvm.vector.reduce.fadd.v{_WIDTH}f32"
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


# A matrix is a float32 field of a record, so its width, a multiple of 16, is known when compiling.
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
