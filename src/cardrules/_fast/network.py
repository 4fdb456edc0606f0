"""The value network of `cardrules._search.network`, compiled.

A game's `judge` calls `begin`, then `add_piece` for each piece that `recall` does not know, and
then `conclude`.
"""

import inspect
import math
import zlib
from collections.abc import Callable
from types import ModuleType
from typing import Annotated, cast

import numpy as np
from numpy.typing import NDArray

from cardrules._fast.compiling import kernel, link_kernel, routine
from cardrules._fast.simd import Row, add_scaled, blank, dot, load, store, where_positive, write
from cardrules._fast.structs import Cells, Struct
from cardrules._search.network import (
    ABSENT,
    FIRST_UNITS,
    KNOTS,
    ONE,
    PIECE_FEATURES,
    PIECE_UNITS,
    SECOND_UNITS,
    SHAPES,
    TABLE_FEATURES,
    TOP,
    signed,
    soft,
)

EVERY_CARD = -1
_MEMORY = 512  # a power of 2
_MOST_TRACED = 64
_LINE = 64
_MIX = -0x61C8864680B583EB
_single = cast(Callable[[float], float], np.float32)
_ZERO, _ONE, _LAST = _single(0), _single(1), _single(TOP - 1e-4)

kernel(soft)
kernel(signed)


class Weights(Struct):
    """`Network`, layer for layer."""

    table: Annotated[Cells[float], np.float32, *SHAPES["table"]]
    pieces: Annotated[Cells[float], np.float32, *SHAPES["pieces"]]
    joins: Annotated[Cells[float], np.float32, *SHAPES["joins"]]
    second: Annotated[Cells[float], np.float32, *SHAPES["second"]]
    last: Annotated[Cells[float], np.float32, *SHAPES["last"]]


class Trace(Struct):
    """What the trainer needs to know of one piece."""

    units: Annotated[Cells[float], np.float32, PIECE_UNITS]
    features: Annotated[Cells[float], np.float32, PIECE_FEATURES]
    kind: int
    feature_count: int


class Workspace(Struct):
    """Room to think in, for one set of weights and one rule set. It starts as zeros."""

    shares: Annotated[Cells[float], np.float32, _MEMORY, FIRST_UNITS]  # of pieces met before
    keys: Annotated[Cells[int], np.int64, _MEMORY]
    first: Annotated[Cells[float], np.float32, FIRST_UNITS]
    second: Annotated[Cells[float], np.float32, SECOND_UNITS]
    features: Annotated[Cells[float], np.float32, TABLE_FEATURES]
    feature_count: int
    judged: int  # positions so far
    tracing: int  # While this is set, nothing is recalled and every piece leaves a trace.
    traced: int
    traces: Annotated[Cells[Trace], Trace.dtype, _MOST_TRACED]


def aligned(struct: type[Struct], count: int) -> NDArray[np.void]:
    """Zeros that start on a cache line, where rows load quickest."""
    size = struct.dtype.itemsize * count
    memory = np.zeros(size + _LINE, np.uint8)
    start = -memory.ctypes.data % _LINE
    return memory[start : start + size].view(struct.dtype)


def read_weights(data: bytes) -> np.void:
    weights = aligned(Weights, 1)
    weights.view(np.float32)[:] = np.frombuffer(zlib.decompress(data), "<i2") / ONE
    record: np.void = weights[0]
    return record


def write_weights(weights: NDArray[np.void]) -> bytes:
    numbers = np.round(weights.view(np.float32) * ONE)
    if not np.abs(numbers).max() < 2**15:
        raise ValueError("a weight is too large for the file; train at a lower rate")
    return zlib.compress(numbers.astype("<i2").tobytes())


def compile_features(module: ModuleType, *stand_ins: Callable[..., object]) -> None:
    """Let kernels call a module of plain Python. A stand-in replaces the function of its name."""
    compiled = {function.__name__: function for function in stand_ins}
    for name, function in inspect.getmembers(module, inspect.isfunction):
        if name in compiled:
            link_kernel(function, compiled[name])
        elif function.__module__ == module.__name__:
            kernel(function)


@kernel
def mixed(key: int, number: int) -> int:
    """A hash of both."""
    key = (key ^ number) * _MIX
    return key ^ (key >> 32 & 0xFFFFFFFF)


@kernel
def forget(work: Workspace) -> None:
    for slot in range(_MEMORY):
        work.keys[slot] = 0


@kernel
def begin(work: Workspace) -> None:
    store(work.first, 0, blank(work.first))
    work.traced = 0


@kernel
def recall(work: Workspace, key: int) -> bool:
    """Add the piece that `key` stands for, if it is remembered. Most moves change few pieces."""
    slot = key & _MEMORY - 1
    if work.keys[slot] != key or work.tracing:
        return False
    store(work.first, 0, add_scaled(load(work.first, 0), load(work.shares, slot), _ONE))
    return True


@kernel
def add_piece(
    work: Workspace, weights: Weights, kind: int, key: int, piece: tuple[float, ...]
) -> None:
    trace = work.traces[work.traced]
    trace.kind, trace.feature_count = kind, write(trace.features, piece)
    _add_traced(work, weights, trace, key)


@kernel
def add_long_piece(
    work: Workspace,
    weights: Weights,
    kind: int,
    key: int,
    piece: tuple[float, ...],
    more: Cells[float],
) -> None:
    """A piece whose features go on in a table that was worked out beforehand."""
    trace = work.traces[work.traced]
    count = write(trace.features, piece)
    for place in range(len(more)):
        trace.features[count + place] = more[place]
    trace.kind, trace.feature_count = kind, count + len(more)
    _add_traced(work, weights, trace, key)


@routine
def _add_traced(work: Workspace, weights: Weights, trace: Trace, key: int) -> None:
    start = trace.kind * PIECE_FEATURES
    units = _looked_up(weights.pieces, start, trace.features, trace.feature_count)
    store(trace.units, 0, where_positive(units, units))
    share = blank(weights.joins)
    for unit in range(PIECE_UNITS):
        row = load(weights.joins, trace.kind * PIECE_UNITS + unit)
        share = add_scaled(share, row, trace.units[unit])
    slot = key & _MEMORY - 1
    work.keys[slot] = key
    store(work.shares, slot, share)
    store(work.first, 0, add_scaled(load(work.first, 0), share, _ONE))
    work.traced += work.tracing


@kernel
def conclude(work: Workspace, weights: Weights, table: tuple[float, ...]) -> float:
    """The expected payoff."""
    work.feature_count = write(work.features, table)
    first = _looked_up(weights.table, 0, work.features, work.feature_count)
    first = add_scaled(first, load(work.first, 0), _ONE)
    store(work.first, 0, where_positive(first, first))
    # Two sums, so that neither has to wait for the other's last addition.
    even, odd = load(weights.second, FIRST_UNITS), blank(weights.second)
    for unit in range(0, FIRST_UNITS, 2):
        even = add_scaled(even, load(weights.second, unit), work.first[unit])
        odd = add_scaled(odd, load(weights.second, unit + 1), work.first[unit + 1])
    second = add_scaled(even, odd, _ONE)
    second = where_positive(second, second)
    store(work.second, 0, second)
    work.judged += 1
    return 1 / (1 + math.exp(-float(dot(second, load(weights.last, 0)))))


@kernel
def between_knots(feature: float) -> tuple[int, float]:
    """The knot below `feature`, and how far it is on the way to the next."""
    feature = min(max(feature, _ZERO), _LAST)
    knot = int(feature)
    return knot, feature - _single(knot)


@kernel
def _looked_up(matrix: Cells[float], start: int, features: Cells[float], count: int) -> Row:
    total = blank(matrix)
    for place in range(count):
        if features[place] != ABSENT:
            knot, beyond = between_knots(features[place])
            row = (start + place) * KNOTS + knot
            total = add_scaled(total, load(matrix, row), _ONE - beyond)
            if beyond:
                total = add_scaled(total, load(matrix, row + 1), beyond)
    return total
