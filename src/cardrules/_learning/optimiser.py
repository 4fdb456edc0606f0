"""Moving the weights against their gradient, by SOAP (Vyas and others, 2024).

That is Adam, run along the principal axes of each matrix's gradients. The features are much
alike, so what tells them apart lies along weak axes, where plain Adam learns slowly.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cardrules._fast.structs import Records
from cardrules._search.network import KINDS, KNOTS, ONE, SHAPES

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


def _matrices(record: np.void) -> Iterator[tuple[str, _Matrix]]:
    """Each kind of piece has a matrix of its own."""
    for name in SHAPES:
        for matrix in np.split(record[name], KINDS if name in _BY_KIND else 1):
            yield name, matrix


class _Axes:
    """What is known of the gradients of one matrix."""

    def __init__(self, shape: tuple[int, ...], curved: bool) -> None:
        self.rows, self._curved, self._steps, self._due = shape[0], curved, 0, 1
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
    """Moves `weights`, a record, against the gradients that it is given."""

    def __init__(self, weights: np.void) -> None:
        self._weights = weights
        self._axes: dict[int, _Axes] = {}

    def randomise(self, rng: np.random.Generator) -> None:
        for name, matrix in _matrices(self._weights):
            # A few features are enough to set the units apart, and those that go unused stay 0.
            rows = matrix[: 10 * KNOTS] if name in _CURVED else matrix
            noise = rng.normal(0, 0.04 if name == "joins" else 0.1, rows.shape).astype(np.float32)
            rows[:] = _curved(noise) if name in _CURVED else noise

    def step(self, gradient: np.void, rate: float) -> None:
        """It leaves `gradient` as zeros."""
        pairs = zip(_matrices(self._weights), _matrices(gradient), strict=True)
        for place, ((name, matrix), (_, slope)) in enumerate(pairs):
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


def stored_weights(weights: Records) -> bytes:
    """As a `Network` holds them."""
    return (
        np.round(weights.view(np.float32) * ONE).clip(1 - 2**15, 2**15 - 1).astype("<i2").tobytes()
    )
