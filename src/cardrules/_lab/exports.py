"""Figures as text, CSV or JSON, in which a user's names stay text."""

import csv
import io
import json
import math
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from cardrules._core.checks import printable
from cardrules._lab.statistics import Estimate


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
    if isinstance(value, Estimate):
        return _finite({"mean": value.mean, "interval": value.interval, "count": value.count})
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def json_text(document: dict[str, Any]) -> str:
    """JSON has no NaN or infinity, so a figure that is unknown becomes null."""
    return json.dumps(_finite(document), indent=1) + "\n"
