"""Means with 95% intervals, and figures as text, CSV or JSON in which a user's names stay text."""

import csv
import io
import json
import math
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import attrs

from cardrules._core.checks import printable

_Z = 1.96
# The sequential interval is tightest near 200 deals, and holds at any number.
_SEQUENTIAL_TUNING = 0.04


@attrs.frozen
class Estimate:
    """A figure that was measured, and how sure it is.

    Attributes:
        mean: The best guess. It is NaN if nothing was measured.
        interval: The low and high ends of its 95% confidence interval.
        count: The number of values behind it.
    """

    mean: float
    interval: tuple[float, float]
    count: int


UNKNOWN = Estimate(math.nan, (-math.inf, math.inf), 0)


class Tally:
    """Values that come in clusters, such as a deal's games. Only clusters are independent."""

    _clusters = 0
    _count = _count_squares = _total = _total_squares = _products = 0.0

    def add(self, total: float, count: float = 1) -> None:
        """One cluster: `count` values that sum to `total`."""
        self._clusters += 1
        self._count += count
        self._count_squares += count * count
        self._total += total
        self._total_squares += total * total
        self._products += total * count

    def share(self, *, sequential: bool = False, parts: int = 1) -> Estimate:
        """For values from 0 to 1. A `sequential` interval holds wherever the run is stopped.

        As in the Agresti-Coull interval, about two clusters of losses and two of wins are added,
        so that a short or one-sided run does not look certain. That pulls toward 1/2, which
        would flatter a small share, so the result also spans the plain normal interval.

        Where a cluster has several `parts`, such as a deal's pairings, whole clusters would swamp
        the real games. So parts are added, and Student's t allows for there being few clusters.
        """
        if not self._count:
            return Estimate(math.nan, (0.0, 1.0), 0)
        z = sequential_z(self._clusters) if sequential else _Z
        size = self._count / self._clusters
        if parts > 1 and (freedom := self._clusters - 1) > 1:
            z = max(z, student_t(freedom) * math.sqrt(self._clusters / freedom))
            size /= parts
        extra = z * z / 2
        count = self._count + 2 * extra * size
        centre = (self._total + extra * size) / count
        scatter = self._scatter(centre) + extra * size**2 * (centre**2 + (1 - centre) ** 2)
        margin = z * math.sqrt(scatter) / count
        mean = self._total / self._count
        plain = z * math.sqrt(self._scatter(mean)) / self._count
        low = min(mean - plain, centre - margin)
        high = max(mean + plain, centre + margin)
        return Estimate(mean, (max(0.0, low), min(1.0, high)), round(self._count))

    def quantity(self, doubt: float = 0.0) -> Estimate:
        """For values of any size, by Student's t.

        `doubt` is added to the squared errors, so that a rare large value need not have been seen.
        """
        mean = self._total / self._count if self._count else math.nan
        count = round(self._count)
        if (freedom := self._clusters - 1) < 1:
            return Estimate(mean, (-math.inf, math.inf), count)
        spread = math.sqrt(self._scatter(mean) * self._clusters / freedom + doubt)
        margin = student_t(freedom) * spread / self._count
        return Estimate(mean, (mean - margin, mean + margin), count)

    def _scatter(self, mean: float) -> float:
        squares = self._total_squares - 2 * mean * self._products + mean**2 * self._count_squares
        return max(0.0, squares)


def student_t(freedom: int) -> float:
    """How many standard errors a 95% interval reaches, to within 1%."""
    return 12.71 if freedom == 1 else _Z + 2.37 / freedom + 2.8 / freedom**2 + 3.6 / freedom**3


def sequential_z(clusters: int) -> float:
    """The normal-mixture boundary, which a random walk ever crosses with probability 5%."""
    weight = clusters * _SEQUENTIAL_TUNING
    return math.sqrt((1 + 1 / weight) * math.log((weight + 1) / 0.05**2))


def with_interval(estimate: Estimate, digits: int = 3) -> str:
    if not estimate.count:
        return "-"
    low, high = estimate.interval
    return f"{estimate.mean:.{digits}f} [{low:.{digits}f}, {high:.{digits}f}]"


def _csv_cell(value: object) -> object:
    if isinstance(value, float) and not math.isfinite(value):
        return ""
    if not isinstance(value, str):
        return value
    text = printable(value)
    # A spreadsheet runs a cell that starts like a formula, unless a quote comes first.
    is_formula = unicodedata.normalize("NFKC", text).lstrip().startswith(("=", "+", "-", "@"))
    return f"'{text}" if is_formula else text


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    # Text is always quoted, so that a reader which splits on ";" cannot cut a name in two.
    writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_csv_cell(cell) for cell in row] for row in (header, *rows))
    return out.getvalue()


def _finite(value: Any) -> Any:
    if attrs.has(type(value)):
        value = attrs.asdict(value, recurse=False)
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def json_text(document: dict[str, Any]) -> str:
    """JSON has no NaN or infinity, so a figure that is unknown becomes null."""
    return json.dumps(_finite(document), indent=1) + "\n"
