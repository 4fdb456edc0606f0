"""The value network of `cardrules._search.network`, compiled."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Annotated, NamedTuple, cast

import numpy as np

from cardrules._fast.compiling import kernel, kernel_methods, routine
from cardrules._fast.simd import Row, add_scaled, blank, dot, load, store, where_positive, write
from cardrules._fast.structs import Cells, Records, zeros
from cardrules._search.bits import Single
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
    BaseNetwork,
    Features,
    signed,
    soft,
)

EVERY_CARD = -1
_MEMORY = 512  # a power of 2
_MOST_TRACED = 256  # more pieces than any position has
_MIX = -0x61C8864680B583EB
_single = cast(Callable[[float], float], np.float32)
_ZERO = _single(0)
_ONE = _single(1)
_LAST = _single(TOP - 1e-4)

kernel(soft)
kernel(signed)


class Weights:
    """A network's matrices, as in `SHAPES`."""

    table: Annotated[Cells[Single], *SHAPES["table"]]
    pieces: Annotated[Cells[Single], *SHAPES["pieces"]]
    joins: Annotated[Cells[Single], *SHAPES["joins"]]
    second: Annotated[Cells[Single], *SHAPES["second"]]
    last: Annotated[Cells[Single], *SHAPES["last"]]


class Trace:
    """What the trainer needs to know of one piece."""

    units: Annotated[Cells[Single], PIECE_UNITS]
    features: Annotated[Cells[Single], PIECE_FEATURES]
    kind: int
    feature_count: int


class Workspace:
    """Room to think in, for one set of weights and one rule set. It starts as zeros."""

    shares: Annotated[Cells[Single], _MEMORY, FIRST_UNITS]  # of pieces met before
    keys: Annotated[Cells[int], _MEMORY]
    first: Annotated[Cells[Single], FIRST_UNITS]
    second: Annotated[Cells[Single], SECOND_UNITS]
    features: Annotated[Cells[Single], TABLE_FEATURES]
    spare: Annotated[list[Single], PIECE_FEATURES]
    feature_count: int
    judged: int  # positions so far
    tracing: int  # While this is set, nothing is recalled and every piece leaves a trace.
    traced: int
    traces: Annotated[Cells[Trace], _MOST_TRACED]


class _Glance(Workspace):
    shares: Annotated[Cells[Single], 1, FIRST_UNITS]
    keys: Annotated[Cells[int], 1]
    traces: Annotated[Cells[Trace], 1]


GLANCE = cast(Workspace, zeros(_Glance, 1)[0])
"""A workspace that remembers nothing, so a `copy_of` it fits on any stack."""


@lru_cache(maxsize=8)
def weights_of(network: BaseNetwork) -> Records:
    weights = zeros(Weights, 1)
    weights.view(np.float32)[:] = np.frombuffer(network._weights, "<i2") / ONE
    return weights


@kernel_methods
class Mind(NamedTuple):
    """The kernels' `Judge`."""

    weights: Weights
    work: Workspace

    def begin(self) -> None:
        store(self.work.first, 0, blank(self.work.first))
        self.work.traced = 0

    def mixed(self, key: int, number: int) -> int:
        key = (key ^ number) * _MIX
        return key ^ (key >> 32 & 0xFFFFFFFF)

    def recalls(self, key: int) -> bool:
        work = self.work
        slot = key & len(work.keys) - 1
        if work.keys[slot] != key or work.tracing:
            return False
        store(work.first, 0, add_scaled(load(work.first, 0), load(work.shares, slot), _ONE))
        return True

    def add_piece(self, kind: int, key: int, piece: Features) -> None:
        trace = self.work.traces[self.work.traced]
        trace.kind, trace.feature_count = kind, write(trace.features, piece)
        _add_traced(self.work, self.weights, trace, key)

    def add_long_piece(self, kind: int, key: int, piece: Features, more: Sequence[float]) -> None:
        trace = self.work.traces[self.work.traced]
        count = write(trace.features, piece)
        for place in range(len(more)):
            trace.features[count + place] = more[place]
        trace.kind, trace.feature_count = kind, count + len(more)
        _add_traced(self.work, self.weights, trace, key)

    def spare_row(self, length: int) -> list[float]:
        return self.work.spare[:length]

    def conclude(self, table: Features) -> float:
        weights, work = self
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


@routine
def _add_traced(work: Workspace, weights: Weights, trace: Trace, key: int) -> None:
    start = trace.kind * PIECE_FEATURES
    units = _looked_up(weights.pieces, start, trace.features, trace.feature_count)
    store(trace.units, 0, where_positive(units, units))
    share = blank(weights.joins)
    for unit in range(PIECE_UNITS):
        row = load(weights.joins, trace.kind * PIECE_UNITS + unit)
        share = add_scaled(share, row, trace.units[unit])
    slot = key & len(work.keys) - 1
    work.keys[slot] = key
    store(work.shares, slot, share)
    store(work.first, 0, add_scaled(load(work.first, 0), share, _ONE))
    work.traced += work.tracing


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
