"""A tournament's tables: in full for a page, and fitted to 80 columns for a terminal."""

import math
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence

from cardrules._core.checks import printable
from cardrules._formats.sheets import Sheet, as_text, width
from cardrules._lab.exports import with_interval
from cardrules._lab.statistics import Estimate
from cardrules._lab.tournament.standings import Standing

_COLUMNS = 80
_RIVALS_ACROSS = 12
_SHORTEST_LABEL = 12


class Leaderboard:
    def __init__(
        self,
        heading: Sequence[str],
        standings: Mapping[str, Standing],
        ratings: Mapping[str, Estimate],
    ) -> None:
        self._heading, self._standings, self._ratings = heading, standings, ratings
        digits = len(str(len(standings)))
        self._labels = [f"{n:{digits}} {printable(name)}" for n, name in enumerate(standings, 1)]

    def for_page(self) -> Iterator[str | Sheet]:
        yield "\n".join(self._heading)
        if self._standings:
            yield from (self._scores(), self._seats(with_interval))
        if len(self._standings) > 1:
            yield self._head_to_head()
        for name, standing in self._standings.items():
            if causes := standing.forfeit_causes:
                rows = [[cause, f"{count:,}"] for cause, count in causes.items()]
                yield Sheet([f"Why {name} forfeited", "Games"], rows)

    def for_terminal(self) -> Iterator[str | Sheet]:
        yield "\n".join(map(_wrapped, self._heading))
        if not self._standings:
            return
        yield (scores := _fitted(self._scores()))
        cut = [full for full, row in zip(self._labels, scores.rows, strict=True) if row[0] != full]
        if cut:
            yield "\n".join(_wrapped(label, "   ") for label in cut)
        seats = self._seats(with_interval)
        yield seats if _excess(seats) <= 0 else _fitted(self._seats(_bare))
        if len(self._standings) > 1:
            full = self._head_to_head()
            yield from [full] if _excess(full) <= 0 else map(_fitted, self._crosstables())
        for name, standing in self._standings.items():
            if causes := standing.forfeit_causes:
                lines = [_wrapped(f"{n:7,}  {printable(c)}", " " * 9) for c, n in causes.items()]
                yield "\n".join([_wrapped(f"Why {printable(name)} forfeited"), *lines])

    def _scores(self) -> Sheet:
        rows = [
            [
                label,
                _rating(self._ratings.get(name)),
                with_interval(Estimate(s.score, s.interval, s.games)),
                f"{s.games:,}",
                f"{s.forfeits:,}",
            ]
            for label, (name, s) in zip(self._labels, self._standings.items(), strict=True)
        ]
        return Sheet(["Agent", "Rating", "Score", "Games", "Forfeits"], rows)

    def _seats(self, cell: Callable[[Estimate], str]) -> Sheet:
        rows = [
            [label, *map(cell, s.by_seat), f"{s.seconds_per_move * 1000:.3f}"]
            for label, s in zip(self._labels, self._standings.values(), strict=True)
        ]
        seats = len(rows[0]) - 2
        word = "Seat " if seats < 7 else ""  # More have no room for it.
        return Sheet(["Score by seat", *(f"{word}{n}" for n in range(seats)), "ms/move"], rows)

    def _head_to_head(self) -> Sheet:
        rivals = list(self._standings)
        return Sheet(["Row ahead of column", *rivals], self._against(rivals, with_interval))

    def _crosstables(self) -> Iterator[Sheet]:
        for first in range(0, len(self._standings), _RIVALS_ACROSS):
            rivals = list(self._standings)[first : first + _RIVALS_ACROSS]
            numbers = [str(first + n + 1) for n in range(len(rivals))]
            rows = self._against(rivals, lambda found: f"{100 * found.mean:.0f}")
            yield Sheet(["Agent", *numbers], rows, "Row ahead of column, in percent")

    def _against(self, rivals: list[str], cell: Callable[[Estimate], str]) -> list[list[str]]:
        return [
            [label, *(cell(s.against[rival]) if rival in s.against else "-" for rival in rivals)]
            for label, s in zip(self._labels, self._standings.values(), strict=True)
        ]


def _rating(rating: Estimate | None) -> str:
    if rating is None or math.isnan(rating.mean):
        return "-"
    return f"{round(rating.mean):+} +/-{rating.interval[1] - rating.mean:4.0f}"


def _bare(estimate: Estimate) -> str:
    return f"{estimate.mean:.3f}" if estimate.count else "-"


def _wrapped(text: str, indent: str = "") -> str:
    columns = _COLUMNS if width(text) <= len(text) else _COLUMNS // 2  # Some letters fill two.
    return textwrap.fill(text, columns, subsequent_indent=indent, break_on_hyphens=False)


def _excess(sheet: Sheet) -> int:
    return max(map(width, as_text([sheet]).split("\n"))) - _COLUMNS


def _fitted(sheet: Sheet) -> Sheet:
    """With the names in its first column cut, if that is what it takes."""
    if (excess := _excess(sheet)) <= 0:
        return sheet
    room = max(_SHORTEST_LABEL, max(width(row[0]) for row in sheet.rows) - excess)
    return sheet._replace(rows=[[_cut(label, room), *rest] for label, *rest in sheet.rows])


def _cut(label: str, room: int) -> str:
    if width(label) <= room:
        return label
    label = label[:room]
    while width(label) > room - 3:
        label = label[:-1]
    return f"{label}..."
