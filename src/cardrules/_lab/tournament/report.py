"""What a tournament found, as values and as tables for a page or a terminal."""

import math
import textwrap
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, Generic

import attrs

from cardrules._core.checks import printable
from cardrules._core.game import A2, E2, R2, S2, V2, A, E, R, S, V
from cardrules._formats.codec import header
from cardrules._formats.converter import unstructure
from cardrules._formats.files import FilePath
from cardrules._formats.game import Game, rules_or_default
from cardrules._formats.sheets import Sheet, as_html, as_text, width
from cardrules._lab.running import Ending, Stopped, interruption
from cardrules._lab.statistics import Estimate, csv_text, json_text, with_interval
from cardrules._lab.tournament.standings import Standing, Standings
from cardrules._play.record import Record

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


@attrs.frozen(repr=False)
class Report(Generic[R, S, V, A, E]):
    """The result of `tournament`. Print it for its tables."""

    game: Game[R, S, V, A, E]
    rules: R
    seed: int
    games: int
    stopped: Stopped
    """`"complete"`, `"decided"` by `stop_early`, or `"interrupted"` by Ctrl-C or a `failure`."""
    standings: Mapping[str, Standing]
    """Best first."""
    records: tuple[Record[R, S, V, A, E], ...]
    """Empty unless `keep_records` was set."""
    lineups: tuple[tuple[str, ...], ...]
    """For each record, the agent in each seat."""
    ratings: Mapping[str, Estimate] = attrs.Factory(dict)
    """In Elo points, from a Bradley-Terry fit, and centred on 0."""
    failure: str | None = None
    """What cut the run short, if a worker process died."""
    unchecked: tuple[str, ...] = attrs.field(default=(), eq=False)
    """The agents that went on from a folder and could not be shown to be the same."""

    @staticmethod
    def load(game: Game[R2, S2, V2, A2, E2], folder: FilePath) -> "Report[R2, S2, V2, A2, E2]":
        """The report of a tournament's folder, finished or not. Raises `FormatError`."""
        from cardrules._lab.tournament.folder import reading  # Pyodide may have no SQLite.

        rules_or_default(game, None)
        with reading(game, folder) as stored:
            totals = Standings(stored.schedule, stored.stop_early, with_records=True)
            is_decided = any(map(totals.add, stored.rotations(stored.count, with_records=True)))
        is_whole = not stored.count % stored.schedule.rotations_per_deal
        stopped: Stopped = "interrupted"
        if is_decided or (is_whole and stored.count >= max(1, stored.wanted)):
            stopped = "decided" if is_decided else "complete"
        return report_of(totals, Ending(stopped), stored.unchecked)

    def to_json(self) -> str:
        """Every figure, as a JSON document. One that is unknown is `null`."""
        standings = {name: attrs.asdict(s, recurse=False) for name, s in self.standings.items()}
        return json_text(
            {
                **header(self.game.name),
                "type": "Report",
                "rules": unstructure(self.rules),
                "seed": str(self.seed),
                "games": self.games,
                "stopped": self.stopped,
                "failure": self.failure,
                "standings": standings,
                "ratings": dict(self.ratings),
                **({"unchecked": self.unchecked} if self.unchecked else {}),
            }
        )

    def to_csv(self) -> str:
        """A row for each agent."""
        columns = ["agent", "score", "low", "high", "games", "forfeits", "seconds_per_move"]
        columns += [f"seat {seat}" for seat in range(self.rules.players)]
        columns += [f"against {name}" for name in self.standings]
        columns += ["rating", "rating low", "rating high", "forfeit causes"]
        rows = [
            [
                *(name, s.score, *s.interval, s.games, s.forfeits, s.seconds_per_move),
                *(seat.mean for seat in s.by_seat),
                *(s.against[rival].mean if rival in s.against else "" for rival in self.standings),
                *((r.mean, *r.interval) if (r := self.ratings.get(name)) else ("", "", "")),
                "; ".join(f"{count} x {cause}" for cause, count in s.forfeit_causes.items()),
            ]
            for name, s in self.standings.items()
        ]
        return csv_text(columns, rows)

    def __repr__(self) -> str:
        return as_text(self._leaderboard().for_terminal())

    def _repr_html_(self) -> str:
        return as_html(self._leaderboard().for_page())

    def _leaderboard(self) -> Leaderboard:
        heading = [
            printable(f"{self.game.name}, {self.rules!r}: {self.games:,} games, seed {self.seed}."),
            f"Ratings are Elo points. A score is a mean payoff, and {1 / self.rules.players:.3f} "
            "is an even share. Intervals are 95%.",
        ]
        if self.stopped == "decided":
            heading.append(f"Stopped early: {printable(next(iter(self.standings)))} is better.")
        if self.stopped == "interrupted":
            heading.append(interruption(self.failure))
        if self.unchecked:
            names = ", ".join(map(printable, self.unchecked))
            heading.append(f"Could not be checked for changes when the run went on: {names}.")
        return Leaderboard(heading, self.standings if self.games else {}, self.ratings)


AnyReport = Report[Any, Any, Any, Any, Any]


def report_of(totals: Standings, ending: Ending, unchecked: Collection[str]) -> AnyReport:
    standings, ratings = totals.ranked()
    return Report(
        game=totals.schedule.game,
        rules=totals.schedule.rules,
        seed=totals.schedule.seed,
        games=totals.games,
        stopped=ending.stopped,
        standings=standings,
        records=tuple(totals.records),
        lineups=tuple(totals.lineups),
        ratings=ratings,
        failure=ending.failure,
        unchecked=tuple(unchecked),
    )
