"""What a tournament found."""

from collections.abc import Collection, Mapping
from typing import Any, Generic

import attrs

from cardrules._core.checks import printable
from cardrules._core.game import A2, E2, R2, S2, V2, A, E, R, S, V
from cardrules._formats.codec import header
from cardrules._formats.converter import unstructure
from cardrules._formats.files import FilePath
from cardrules._formats.game import Game, rules_or_default
from cardrules._formats.sheets import as_html, as_text
from cardrules._lab.exports import csv_text, json_text
from cardrules._lab.running import Ending, Stopped, interruption
from cardrules._lab.statistics import Estimate
from cardrules._lab.tournament.leaderboard import Leaderboard
from cardrules._lab.tournament.standings import Standing, Standings
from cardrules._play.record import Record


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
