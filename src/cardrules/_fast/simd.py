"""Rows of float32 as single values, so that the network runs on the processor's vector units.

Numba's own loops stay scalar here, because it cannot prove that two fields do not overlap.
A matrix is a float32 field of a record, so its width, a multiple of 16, is known when compiling.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import NewType, cast

from llvmlite import ir
from llvmlite.ir import IRBuilder
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.extending import intrinsic, models, register_model

from cardrules._fast.structs import Cells, Intrinsic

Row = NewType("Row", object)

_Values = Sequence[ir.Value]
_Matrix = types.NestedArray
_FLOAT, _INDEX = ir.FloatType(), ir.IntType(32)
_FUSED = ("contract",)
# A row is an array of these. One wide vector is slow unless its width is a power of 2.
_WIDTH = 16
_PART = ir.VectorType(_FLOAT, _WIDTH)


class _RowType(types.Type):
    def __init__(self, width: int) -> None:
        self.parts = ir.ArrayType(_PART, width // _WIDTH)
        super().__init__(f"Row{width}")


@register_model(_RowType)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: object, row: _RowType) -> None:
        super().__init__(manager, row, row.parts)  # type: ignore[no-untyped-call]


def _parts(builder: IRBuilder, row: ir.Value) -> list[ir.Value]:
    return [builder.extract_value(row, place) for place in range(row.type.count)]


def _pairs(builder: IRBuilder, values: _Values) -> Iterable[tuple[ir.Value, ir.Value]]:
    return zip(_parts(builder, values[0]), _parts(builder, values[1]), strict=True)


def _joined(builder: IRBuilder, parts: _Values) -> ir.Value:
    row = ir.ArrayType(_PART, len(parts))(None)
    for place, part in enumerate(parts):
        row = builder.insert_value(row, part, place)
    return row


def _start(context: BaseContext, builder: IRBuilder, matrix: _Matrix, value: ir.Value) -> ir.Value:
    return cgutils.create_struct_proxy(matrix)(context, builder, value=value).data


def _addresses(builder: IRBuilder, start: ir.Value, width: int, index: ir.Value) -> _Values:
    first = builder.gep(start, [builder.mul(index, index.type(width))])
    first = builder.bitcast(first, _PART.as_pointer())
    return [builder.gep(first, [_INDEX(place)]) for place in range(width // _WIDTH)]


def _load(_typing: object, matrix: _Matrix, index: types.Integer) -> Intrinsic:
    def emit(context: BaseContext, builder: IRBuilder, _: object, values: _Values) -> ir.Value:
        start = _start(context, builder, matrix, values[0])
        addresses = _addresses(builder, start, matrix.shape[-1], values[1])
        return _joined(builder, [builder.load(at, align=4) for at in addresses])

    return _RowType(matrix.shape[-1])(matrix, types.int64), emit


def _store(_typing: object, matrix: _Matrix, index: types.Integer, row: _RowType) -> Intrinsic:
    def emit(context: BaseContext, builder: IRBuilder, _: object, values: _Values) -> None:
        start = _start(context, builder, matrix, values[0])
        addresses = _addresses(builder, start, matrix.shape[-1], values[1])
        for part, at in zip(_parts(builder, values[2]), addresses, strict=True):
            builder.store(part, at, align=4)

    return types.void(matrix, types.int64, row), emit


def _blank(_typing: object, matrix: _Matrix) -> Intrinsic:
    row = _RowType(matrix.shape[-1])
    return row(matrix), lambda *_: row.parts(None)


def _add_scaled(_typing: object, total: _RowType, row: _RowType, scale: types.Float) -> Intrinsic:
    def emit(_: object, builder: IRBuilder, __: object, values: _Values) -> ir.Value:
        first = builder.insert_element(_PART(None), values[2], _INDEX(0))
        scales = builder.shuffle_vector(first, _PART(None), ir.VectorType(_INDEX, _WIDTH)(None))
        sums = [
            builder.fadd(old, builder.fmul(more, scales, flags=_FUSED), flags=_FUSED)
            for old, more in _pairs(builder, values)
        ]
        return _joined(builder, sums)

    return row(total, row, types.float32), emit


def _where_positive(_typing: object, test: _RowType, row: _RowType) -> Intrinsic:
    def emit(_: object, builder: IRBuilder, __: object, values: _Values) -> ir.Value:
        kept = [
            builder.select(builder.fcmp_ordered(">", sign, _PART(None)), part, _PART(None))
            for sign, part in _pairs(builder, values)
        ]
        return _joined(builder, kept)

    return row(test, row), emit


def _dot(_typing: object, first: _RowType, second: _RowType) -> Intrinsic:
    def emit(_: object, builder: IRBuilder, __: object, values: _Values) -> ir.Value:
        products = reduce(builder.fadd, [builder.fmul(*pair) for pair in _pairs(builder, values)])
        total = builder.module.declare_intrinsic(
            f"llvm.vector.reduce.fadd.v{_WIDTH}f32", fnty=ir.FunctionType(_FLOAT, [_FLOAT, _PART])
        )
        return builder.call(total, [_FLOAT(0), products], fastmath=("reassoc",))

    return types.float32(first, second), emit


def _write(_typing: object, cells: _Matrix, numbers: types.Tuple) -> Intrinsic | None:
    def emit(context: BaseContext, builder: IRBuilder, _: object, values: _Values) -> ir.Value:
        start = _start(context, builder, cells, values[0])
        for place, kind in enumerate(numbers):
            number = builder.extract_value(values[1], place)
            single = context.cast(builder, number, kind, types.float32)
            builder.store(single, builder.gep(start, [_INDEX(place)]))
        return ir.IntType(64)(len(numbers))

    return (types.int64(cells, numbers), emit) if len(numbers) <= cells.shape[-1] else None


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
