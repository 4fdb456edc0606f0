"""How the weights should change: back-propagation, and Adam."""

import numpy as np

from cardrules._fast.compiling import kernel, routine
from cardrules._fast.network import Weights, between_knots
from cardrules._fast.simd import add_scaled, blank, dot, load, store, where_positive
from cardrules._search.network import ABSENT, FIRST_UNITS, KINDS, KNOTS, PIECE_FEATURES, PIECE_UNITS

LAYERS = Weights.dtype.names


@routine
def add_gradient(gradient, weights, work, error):
    """For the position that `work` has just traced. `error` is the estimate less its target."""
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
def _add_to(matrix, index, row, scale):
    store(matrix, index, add_scaled(load(matrix, index), row, scale))


@kernel
def _spread(matrix, start, features, count, row):
    for place in range(count):
        if features[place] != ABSENT:
            knot, beyond = between_knots(features[place])
            _add_to(matrix, (start + place) * KNOTS + knot, row, 1 - beyond)
            _add_to(matrix, (start + place) * KNOTS + knot + 1, row, beyond)


def _smooth_basis():
    """Curves over the knots: a slope, and bumps of three widths.

    The rows of a feature are learned as a sum of these. What is learned at one knot then moves
    its neighbours too, so rare values get sensible weights.
    """
    knots = np.arange(KNOTS)
    curves = [(knots - knots.mean()) / 6]
    for width, height in ((4, 0.6), (2, 0.4), (1, 0.25)):
        centres = np.arange(0, KNOTS + width - 1, width)
        curves += [height * np.maximum(0, 1 - abs(knots - centre) / width) for centre in centres]
    return np.array(curves, np.float32).T


class Adam:
    """Moves `weights`, a record, against the gradients that it is given."""

    _BASIS = _smooth_basis()
    _CURVED = ("table", "pieces")

    def __init__(self, weights):
        self._weights, self._steps = weights, 0
        self._means = {name: self._inward(name, weights[name]) * 0 for name in LAYERS}
        self._squares = {name: mean.copy() for name, mean in self._means.items()}

    def randomise(self, rng):
        for name, mean in self._means.items():
            spread = {"table": 0.05, "pieces": 0.08, "joins": 0.04}.get(name, 0.15)
            self._weights[name] = self._outward(name, rng.normal(0, spread, mean.shape))

    def step(self, gradient, rate):
        self._steps += 1
        rate *= min(1, self._steps / 200) * (1 - 0.998**self._steps) ** 0.5
        for name in LAYERS:
            slope, mean, square = (
                self._inward(name, gradient[name]),
                self._means[name],
                self._squares[name],
            )
            # The small terms keep unused weights from fading into slow, subnormal numbers.
            mean += 0.1 * (slope - mean + 1e-20)
            square += 0.002 * (slope * slope - square + 1e-4)
            self._weights[name] *= 1 - 0.01 * rate
            self._weights[name] -= self._outward(name, rate * mean / (np.sqrt(square) + 1e-3))
            gradient[name] = 0

    def _inward(self, name, rows):
        if name not in self._CURVED:
            return rows
        return self._BASIS.T @ rows.reshape(-1, KNOTS, rows.shape[-1])

    def _outward(self, name, rows):
        return (self._BASIS @ rows).reshape(-1, rows.shape[-1]) if name in self._CURVED else rows
