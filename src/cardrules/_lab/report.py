"""What a tournament found."""

from collections.abc import Mapping
from typing import Generic

import attrs

from cardrules._core.game import A, E, R, S, V
from cardrules._core.wording import printable
from cardrules._formats.converter import unstructure
from cardrules._formats.game import Game
from cardrules._formats.header import header
from cardrules._formats.sheets import as_html, as_text
from cardrules._lab.exports import csv_text, json_text
from cardrules._lab.leaderboard import Leaderboard
from cardrules._lab.running import Stopped, interruption
from cardrules._lab.standing import Standing
from cardrules._lab.statistics import Estimate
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

    def to_json(self) -> str:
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
            f"{self.game.name}, {self.rules!r}: {self.games:,} games, seed {self.seed}.",
            f"Ratings are Elo points. A score is a mean payoff, and {1 / self.rules.players:.3f} "
            "is an even share. Intervals are 95%.",
        ]
        if self.stopped == "decided":
            heading.append(f"Stopped early: {printable(next(iter(self.standings)))} is better.")
        if self.stopped == "interrupted":
            heading.append(interruption(self.failure))
        return Leaderboard(heading, self.standings if self.games else {}, self.ratings)
