"""What a tournament found."""

from collections.abc import Mapping
from typing import Generic

import attrs

from cardrules._core.game import A, E, R, S, V
from cardrules._core.wording import printable
from cardrules._formats.codec import codec_for
from cardrules._formats.converter import unstructure
from cardrules._formats.game import Game
from cardrules._lab.running import Stopped
from cardrules._lab.sheets import csv_text, json_text, text_table, with_interval
from cardrules._lab.statistics import Estimate
from cardrules._play.record import Record


@attrs.frozen
class Standing:
    """One agent's results. Intervals are 95%. Two standings are equal whatever their timings."""

    score: float
    """Mean payoff of a seat that it held. An even share is 1 / players."""
    interval: tuple[float, float]
    games: int
    """Games in which it had a seat."""
    forfeits: int
    by_seat: tuple[Estimate, ...]
    against: Mapping[str, Estimate]
    """How often it finished ahead of each rival at the same table; level counts half."""
    seconds_per_move: float = attrs.field(eq=False)


@attrs.frozen(repr=False)
class Report(Generic[R, S, V, A, E]):
    """The result of `tournament`. Print it for its tables."""

    game: Game[R, S, V, A, E]
    rules: R
    seed: int
    games: int
    stopped: Stopped
    """`"complete"`, `"decided"` by `stop_early`, or `"interrupted"` by Ctrl-C."""
    standings: Mapping[str, Standing]
    """Best first."""
    records: tuple[Record[R, S, V, A, E], ...]
    """Empty unless `keep_records` was set."""
    lineups: tuple[tuple[str, ...], ...]
    """For each record, the agent in each seat."""

    def to_json(self) -> str:
        standings = {name: attrs.asdict(s, recurse=False) for name, s in self.standings.items()}
        return json_text(
            {
                **codec_for(self.game).header(),
                "type": "Report",
                "rules": unstructure(self.rules),
                "seed": str(self.seed),
                "games": self.games,
                "stopped": self.stopped,
                "standings": standings,
            }
        )

    def to_csv(self) -> str:
        """A row for each agent."""
        header = ["agent", "score", "low", "high", "games", "forfeits", "seconds_per_move"]
        header += [f"seat {seat}" for seat in range(self.rules.players)]
        header += [f"against {name}" for name in self.standings]
        rows = [
            [
                *(name, s.score, *s.interval, s.games, s.forfeits, s.seconds_per_move),
                *(seat.mean for seat in s.by_seat),
                *(s.against[rival].mean if rival in s.against else "" for rival in self.standings),
            ]
            for name, s in self.standings.items()
        ]
        return csv_text(header, rows)

    def __repr__(self) -> str:
        parts = [self._heading()]
        if self.games:
            parts += [self._scores(), self._seats()]
        if self.games and len(self.standings) > 1:
            parts.append(self._head_to_head())
        return "\n\n".join(parts)

    def _heading(self) -> str:
        heading = (
            f"{self.game.name}, {self.rules!r}: {self.games:,} games, seed {self.seed}.\n"
            f"Score is mean payoff, with its 95% interval; even is {1 / self.rules.players:.3f}."
        )
        if self.stopped == "decided":
            return f"{heading}\nStopped early: {printable(next(iter(self.standings)))} is better."
        if self.stopped == "interrupted":
            return f"{heading}\nInterrupted: these are the results so far."
        return heading

    def _scores(self) -> str:
        rows = [
            [
                name,
                with_interval(Estimate(s.score, s.interval, s.games)),
                f"{s.games:,}",
                f"{s.forfeits:,}",
                f"{s.seconds_per_move * 1000:.3f}",
            ]
            for name, s in self.standings.items()
        ]
        return text_table(["Agent", "Score", "Games", "Forfeits", "ms/move"], rows)

    def _seats(self) -> str:
        rows = [
            [f"Seat {seat}", *(with_interval(s.by_seat[seat]) for s in self.standings.values())]
            for seat in range(self.rules.players)
        ]
        return text_table(["By seat", *self.standings], rows)

    def _head_to_head(self) -> str:
        rows = [
            [
                name,
                *(with_interval(s.against[r]) if r in s.against else "-" for r in self.standings),
            ]
            for name, s in self.standings.items()
        ]
        return text_table(["Row ahead of column", *self.standings], rows)
