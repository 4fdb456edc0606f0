"""What a tournament found, as values and as tables for a page or a terminal."""

import math
import textwrap
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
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
from cardrules._lab.statistics import UNKNOWN, Estimate, csv_text, json_text, with_interval
from cardrules._lab.tournament.standings import Standing, Standings
from cardrules._play.record import Record

_COLUMNS = 80
_RIVALS_ACROSS = 12
_SHORTEST_LABEL = 12


@attrs.frozen(repr=False)
class Report(Generic[R, S, V, A, E]):
    """The result of `tournament`. Print it, or show it in a notebook, for its tables.

    Attributes:
        game: The game that was played.
        rules: Its rules.
        seed: The tournament's seed.
        games: How many games were played.
        stopped: `"complete"`, `"decided"` by `stop_early`, or `"interrupted"` by Ctrl-C or by a
            failure.
        standings: Each agent's `Standing`, best first: by score, or in a gauntlet by rating.
        records: The games that `keep_records` asked for.
        lineups: For each of those games, the name of the agent in each seat.
        ratings: Each agent's rating in Elo points, from a Bradley-Terry fit. Their mean is 0. An
            agent that is 100 points above another finishes ahead of it 64% of the time. With more
            than two seats, all who lose finish level, so the ratings lie closer together.
        failure: `None`, unless the death of a worker process interrupted the run.
        unchecked: The agents that went on from a folder, and could not be shown to be the same.

    Example:
        Whether one bot is better than another::

            low, high = report.standings["mine"].against["heuristic"].interval
            print("better" if low > 0.5 else "not shown to be better")
    """

    game: Game[R, S, V, A, E]
    rules: R
    seed: int
    games: int
    stopped: Stopped
    standings: Mapping[str, Standing]
    records: tuple[Record[R, S, V, A, E], ...]
    lineups: tuple[tuple[str, ...], ...]
    ratings: Mapping[str, Estimate] = attrs.Factory(dict)
    failure: str | None = None
    unchecked: tuple[str, ...] = attrs.field(default=(), eq=False)

    @staticmethod
    def load(game: Game[R2, S2, V2, A2, E2], folder: FilePath) -> "Report[R2, S2, V2, A2, E2]":
        """The report of a tournament's `out` folder, with no bots, even while a run is using it.

        Raises:
            FileNotFoundError: The folder has no results.
            FormatError: They are damaged, or of another game.
        """
        # Pyodide has no SQLite unless it is asked for.
        from cardrules._lab.tournament.folder import StoredRun, for_reading

        rules_or_default(game, None)
        with for_reading(folder) as database:
            stored = StoredRun(database)
            stored.read_settings(game)
            totals = Standings(stored.schedule, stored.stop_early)
            stopped: Stopped = "complete" if stored.is_complete else "interrupted"
            if any(map(totals.add, stored.rotations(stored.count, with_records=True))):
                stopped = "decided"
        return report_of(totals, Ending(stopped), stored.unchecked)

    def to_json(self) -> str:
        """Every figure, as a JSON document. One that is unknown is `null`."""
        return json_text(
            {
                **header(self.game.name),
                "type": "Report",
                "rules": unstructure(self.rules),
                "seed": str(self.seed),
                "games": self.games,
                "stopped": self.stopped,
                "failure": self.failure,
                "standings": dict(self.standings),
                "ratings": dict(self.ratings),
                **({"unchecked": self.unchecked} if self.unchecked else {}),
            }
        )

    def to_csv(self) -> str:
        """The standings and ratings as CSV, with a row for each agent."""
        columns = ["agent", "score", "low", "high", "games", "forfeits", "seconds_per_move"]
        columns += [f"seat {seat}" for seat in range(self.rules.players)]
        columns += [f"against {name}" for name in self.standings]
        columns += ["rating", "rating low", "rating high", "forfeit causes"]
        rows = []
        for name, own in self.standings.items():
            row = [name, own.score, *own.interval, own.games, own.forfeits, own.seconds_per_move]
            row += [seat.mean for seat in own.by_seat]
            row += [own.against.get(rival, UNKNOWN).mean for rival in self.standings]
            rating = self.ratings.get(name, UNKNOWN)
            causes = [f"{count} x {cause}" for cause, count in own.forfeit_causes.items()]
            rows.append([*row, rating.mean, *rating.interval, "; ".join(causes)])
        return csv_text(columns, rows)

    def __repr__(self) -> str:
        return as_text(_for_terminal(self))

    def _repr_html_(self) -> str:
        return as_html(_for_page(self))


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


def _for_page(report: AnyReport) -> Iterator[str | Sheet]:
    yield "\n".join(_heading(report))
    if not report.games:
        return
    yield _scores(report)
    yield _seats(report, with_interval)
    if len(report.standings) > 1:
        yield _against(report, [*report.standings], with_interval)
    for name, standing in report.standings.items():
        if rows := [[cause, f"{count:,}"] for cause, count in standing.forfeit_causes.items()]:
            yield Sheet([f"Why {name} forfeited", "Games"], rows)


def _for_terminal(report: AnyReport) -> Iterator[str | Sheet]:
    """What is too wide loses its intervals, and then the ends of its names."""
    yield _wrapped(_heading(report))
    if not report.games:
        return
    scores = _scores(report)
    yield (fitted := _fitted(scores))
    if cut := [row[0] for row in scores.rows if row not in fitted.rows]:
        yield _wrapped(cut, indent=3)
    seats = _seats(report, with_interval)
    yield _fitted(_seats(report, _bare)) if _excess(seats) else seats
    if len(names := [*report.standings]) > 1:
        whole = _against(report, names, with_interval)
        yield from _crosstables(report) if _excess(whole) else [whole]
    for name, standing in report.standings.items():
        if lines := [f"{count:7,}  {cause}" for cause, count in standing.forfeit_causes.items()]:
            yield _wrapped([f"Why {name} forfeited", *lines], indent=9)


def _heading(report: AnyReport) -> Iterator[str]:
    yield printable(
        f"{report.game.name}, {report.rules!r}: {report.games:,} games, seed {report.seed}."
    )
    yield (
        f"Ratings are Elo points. A score is a mean payoff, and {1 / report.rules.players:.3f} "
        "is an even share. Intervals are 95%."
    )
    if report.stopped == "decided":
        yield f"Stopped early: {printable(next(iter(report.standings)))} is better."
    if report.stopped == "interrupted":
        yield interruption(report.failure)
    if names := ", ".join(report.unchecked):
        yield f"Could not be checked for changes when the run went on: {printable(names)}."


def _sheet(report: AnyReport, header: list[str], cells: Callable[[str], Iterable[str]]) -> Sheet:
    """A numbered row for each agent."""
    digits = len(str(len(report.standings)))
    ranked = enumerate(report.standings, 1)
    return Sheet(header, [[f"{n:{digits}} {printable(name)}", *cells(name)] for n, name in ranked])


def _scores(report: AnyReport) -> Sheet:
    def cells(name: str) -> Iterator[str]:
        own = report.standings[name]
        yield _rating(report.ratings.get(name, UNKNOWN))
        yield with_interval(Estimate(own.score, own.interval, own.games))
        yield f"{own.games:,}"
        yield f"{own.forfeits:,}"

    return _sheet(report, ["Agent", "Rating", "Score", "Games", "Forfeits"], cells)


def _seats(report: AnyReport, cell: Callable[[Estimate], str]) -> Sheet:
    def cells(name: str) -> list[str]:
        own = report.standings[name]
        return [*map(cell, own.by_seat), f"{own.seconds_per_move * 1000:.3f}"]

    word = "Seat " if report.rules.players < 7 else ""  # More have no room for it.
    seats = [f"{word}{seat}" for seat in range(report.rules.players)]
    return _sheet(report, ["Score by seat", *seats, "ms/move"], cells)


def _against(report: AnyReport, rivals: list[str], cell: Callable[[Estimate], str]) -> Sheet:
    def cells(name: str) -> list[str]:
        against = report.standings[name].against
        return [cell(against[rival]) if rival in against else "-" for rival in rivals]

    return _sheet(report, ["Row ahead of column", *rivals], cells)


def _crosstables(report: AnyReport) -> Iterator[Sheet]:
    """The same in little room, with the rivals by number."""
    for first in range(0, len(report.standings), _RIVALS_ACROSS):
        rivals = [*report.standings][first : first + _RIVALS_ACROSS]
        numbers = [str(first + n + 1) for n in range(len(rivals))]
        rows = _against(report, rivals, lambda found: f"{100 * found.mean:.0f}").rows
        yield _fitted(Sheet(["Agent", *numbers], rows, "Row ahead of column, in percent"))


def _rating(rating: Estimate) -> str:
    if math.isnan(rating.mean):
        return "-"
    return f"{round(rating.mean):+} +/-{rating.interval[1] - rating.mean:4.0f}"


def _bare(estimate: Estimate) -> str:
    return f"{estimate.mean:.3f}" if estimate.count else "-"


def _wrapped(paragraphs: Iterable[str], indent: int = 0) -> str:
    lines = []
    for text in map(printable, paragraphs):
        columns = _COLUMNS if width(text) <= len(text) else _COLUMNS // 2  # Some letters fill two.
        lines += textwrap.wrap(
            text, columns, subsequent_indent=" " * indent, break_on_hyphens=False
        )
    return "\n".join(lines)


def _excess(sheet: Sheet) -> int:
    return max(_COLUMNS, *map(width, as_text([sheet]).split("\n"))) - _COLUMNS


def _fitted(sheet: Sheet) -> Sheet:
    """With the names in its first column cut, if that is what it takes."""
    room = max(_SHORTEST_LABEL, max(width(row[0]) for row in sheet.rows) - _excess(sheet))
    return sheet._replace(rows=[[_cut(label, room), *rest] for label, *rest in sheet.rows])


def _cut(label: str, room: int) -> str:
    if width(label) <= room:
        return label
    label = label[:room]
    while width(label) > room - 3:
        label = label[:-1]
    return f"{label}..."
