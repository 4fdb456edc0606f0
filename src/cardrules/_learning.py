"""Training a value network: back-propagation, and the SOAP optimiser (Vyas and others, 2024).

That is Adam, run along the principal axes of each matrix's gradients. The features are much
alike, so what tells them apart lies along weak axes, where plain Adam learns slowly.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cardrules._fast.compiling import kernel, routine
from cardrules._fast.network import Mind, Weights, between_knots
from cardrules._fast.simd import Row, add_scaled, blank, dot, load, store, where_positive
from cardrules._fast.structs import Cells, dtype_of, zeros
from cardrules._search.network import (
    ABSENT,
    FIRST_UNITS,
    KINDS,
    KNOTS,
    ONE,
    PIECE_FEATURES,
    PIECE_UNITS,
    SHAPES,
)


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


_Matrix = NDArray[np.float32]

_CURVED = ("table", "pieces")
_BY_KIND = ("pieces", "joins")
_MOMENTUM, _MEMORY = 0.9, 0.99
_DAMPING = 0.1  # keeps the axes along which almost nothing is known from wandering
_DECAY = 0.01
_WARM_UP = 50  # steps


def _smoothing() -> _Matrix:
    """Turns noise over the knots into a smooth curve: a slope, and bumps of three widths.

    What is learned at one knot then moves its neighbours too, so rare values get sensible weights.
    """
    knots = np.arange(KNOTS)
    curves = [(knots - knots.mean()) / 6]
    for width, height in ((4, 0.6), (2, 0.4), (1, 0.25)):
        centres = np.arange(0, KNOTS + width - 1, width)
        curves += [height * np.maximum(0, 1 - abs(knots - centre) / width) for centre in centres]
    return np.linalg.cholesky(np.transpose(curves) @ curves).astype(np.float32)


_SMOOTH = _smoothing()


def _curved(rows: _Matrix, smooth: _Matrix = _SMOOTH) -> _Matrix:
    return (smooth @ rows.reshape(-1, KNOTS, rows.shape[-1])).reshape(rows.shape)


def no_weights(count: int) -> _Matrix:
    """So many rows of zeros, each as long as a network."""
    return zeros(Weights, count).view(np.float32).reshape(count, -1)


def as_weights(numbers: _Matrix) -> np.void:
    """Flat numbers as the `Weights` that the kernels take, in the same memory."""
    record: np.void = numbers.view(dtype_of(Weights))[0]
    return record


def _matrices(numbers: _Matrix) -> Iterator[tuple[str, _Matrix]]:
    """Each kind of piece has a matrix of its own."""
    for name in SHAPES:
        for matrix in np.split(as_weights(numbers)[name], KINDS if name in _BY_KIND else 1):
            yield name, matrix


class _Axes:
    """What is known of the gradients of one matrix."""

    def __init__(self, shape: tuple[int, ...], curved: bool) -> None:
        self.rows = shape[0]
        self._curved = curved
        self._steps = 0
        self._due = 1
        self._spreads = [np.zeros((size, size), np.float32) for size in shape]
        self._left, self._right = (np.eye(size, dtype=np.float32) for size in shape)
        self._mean, self._square = np.zeros((2, *shape), np.float32)
        self._recent: list[_Matrix] = []

    def change(self, slope: _Matrix) -> _Matrix:
        """The step for this gradient, before the rate."""
        self._steps += 1
        slope = _curved(slope, _SMOOTH.T) if self._curved else slope.copy()
        if self._steps < 200 or self._steps % 3 == 0:
            self._recent.append(slope)
        turned = self._left.T @ slope @ self._right
        # The small terms keep unused weights from fading into slow, subnormal numbers.
        self._mean += (1 - _MOMENTUM) * (turned - self._mean + 1e-20)
        self._square += (1 - _MEMORY) * (turned * turned - self._square + 1e-12)
        noise = np.sqrt(self._square / (1 - _MEMORY**self._steps))
        change: _Matrix = (
            self._left @ (self._mean / (noise + _DAMPING * noise.mean())) @ self._right.T
        )
        if self._steps == self._due:
            self._turn()
        change *= min(1, self._steps / _WARM_UP)
        return _curved(change) if self._curved else change

    def _turn(self) -> None:
        """Find the axes afresh. This is slow, and they settle, so it is done ever less often."""
        self._due += min(2 + self._steps, 400)
        wide, tall = np.hstack(self._recent), np.vstack(self._recent)
        self._recent.clear()
        for spread, more in zip(self._spreads, (wide @ wide.T, tall.T @ tall), strict=True):
            spread += more - spread / 2
        left, right = (np.linalg.eigh(spread)[1] for spread in self._spreads)
        onto_left, onto_right = left.T @ self._left, self._right.T @ right
        self._mean = onto_left @ self._mean @ onto_right
        self._square = onto_left**2 @ self._square @ onto_right**2
        self._left, self._right = left, right


class Optimiser:
    """Moves `weights` against what has been added to `gradient`. Both are flat, and not copied."""

    def __init__(self, weights: _Matrix, gradient: _Matrix) -> None:
        self._weights = [*_matrices(weights)]
        self._slopes = [slope for _, slope in _matrices(gradient)]
        self._axes: dict[int, _Axes] = {}

    def randomise(self, rng: np.random.Generator) -> None:
        for name, matrix in self._weights:
            # A few features are enough to set the units apart, and those that go unused stay 0.
            rows = matrix[: 10 * KNOTS] if name in _CURVED else matrix
            noise = rng.normal(0, 0.04 if name == "joins" else 0.1, rows.shape).astype(np.float32)
            rows[:] = _curved(noise) if name in _CURVED else noise

    def step(self, rate: float) -> None:
        """It leaves the gradient as zeros."""
        for place, (name, matrix) in enumerate(self._weights):
            slope = self._slopes[place]
            used = np.flatnonzero(slope.any(axis=1))
            if len(used):
                curved = name in _CURVED
                rows = (used[-1] // KNOTS + 1) * KNOTS if curved else len(matrix)
                if place not in self._axes or self._axes[place].rows < rows:
                    self._axes[place] = _Axes(matrix[:rows].shape, curved)
                axes = self._axes[place]
                matrix *= 1 - _DECAY * rate
                matrix[: axes.rows] -= rate * axes.change(slope[: axes.rows])
                slope[:] = 0


def falling_rate(rate: float, progress: float) -> float:
    """It holds for the first quarter of a training, and then falls to nearly nothing."""
    return rate * min(1.0, 1.3 * (1.02 - progress))


def stored_weights(weights: _Matrix) -> bytes:
    """As a `Network` holds them."""
    return np.round(weights * ONE).clip(1 - 2**15, 2**15 - 1).astype("<i2").tobytes()
