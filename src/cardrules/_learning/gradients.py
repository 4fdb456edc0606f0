"""How the weights should change: back-propagation."""

from cardrules._fast.compiling import kernel, routine
from cardrules._fast.network import Mind, Weights, between_knots
from cardrules._fast.simd import Row, add_scaled, blank, dot, load, store, where_positive
from cardrules._fast.structs import Cells
from cardrules._search.network import ABSENT, FIRST_UNITS, KINDS, KNOTS, PIECE_FEATURES, PIECE_UNITS


@routine
def add_gradient(gradient: Weights, mind: Mind, error: float) -> None:
    """For the position that `mind` has just traced. `error` is the estimate less its target."""
    weights, work = mind
    second = load(work.second, 0)
    _add_to(gradient.last, 0, second, error)
    at_second = where_positive(second, add_scaled(blank(work.second), load(weights.last, 0), error))
    _add_to(gradient.second, FIRST_UNITS, at_second, 1.0)
    for unit in range(FIRST_UNITS):
        if work.first[unit] > 0:
            _add_to(gradient.second, unit, at_second, work.first[unit])
            work.first[unit] = dot(load(weights.second, unit), at_second)
    at_first = load(work.first, 0)
    _spread(gradient.table, 0, work.features, work.feature_count, at_first)

    for kind in range(KINDS):
        # Pieces of one kind share their way into the first layer, so it is walked back once.
        pooled = blank(weights.pieces)
        for piece in range(work.traced):
            if work.traces[piece].kind == kind:
                pooled = add_scaled(pooled, load(work.traces[piece].units, 0), 1.0)
        scratch = work.traces[work.traced].units
        store(scratch, 0, pooled)
        for unit in range(PIECE_UNITS):
            if scratch[unit] > 0:
                _add_to(gradient.joins, kind * PIECE_UNITS + unit, at_first, scratch[unit])
                scratch[unit] = dot(load(weights.joins, kind * PIECE_UNITS + unit), at_first)
        for piece in range(work.traced):
            trace = work.traces[piece]
            if trace.kind == kind:
                at_units = where_positive(load(trace.units, 0), load(scratch, 0))
                start = kind * PIECE_FEATURES
                _spread(gradient.pieces, start, trace.features, trace.feature_count, at_units)


@kernel
def _add_to(matrix: Cells[float], index: int, row: Row, scale: float) -> None:
    store(matrix, index, add_scaled(load(matrix, index), row, scale))


@kernel
def _spread(matrix: Cells[float], start: int, features: Cells[float], count: int, row: Row) -> None:
    for place in range(count):
        if features[place] != ABSENT:
            knot, beyond = between_knots(features[place])
            _add_to(matrix, (start + place) * KNOTS + knot, row, 1 - beyond)
            _add_to(matrix, (start + place) * KNOTS + knot + 1, row, beyond)
