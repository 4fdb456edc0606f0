"""Folding games into each agent's standing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cardrules._lab.report import Standing
from cardrules._lab.seating import Seating
from cardrules._lab.statistics import Estimate, Tally


class Played(NamedTuple):
    """All that is kept of a game. The sequences are by seat."""

    seating: Seating
    payoffs: tuple[float, ...]
    forfeit: int | None
    decisions: list[int]
    seconds: list[float]


class Ledger:
    """One agent's running totals."""

    def __init__(self, name: str, players: int, sequential: bool) -> None:
        self._name, self._sequential = name, sequential
        self._score = Tally()
        self._by_seat = [Tally() for _ in range(players)]
        self._against: defaultdict[str, Tally] = defaultdict(Tally)
        self._games = self._forfeits = self._decisions = 0
        self._seconds = 0.0

    def add(self, deal: Iterable[Played]) -> None:
        """The games of one deal share their luck, so together they are one observation."""
        by_seat: defaultdict[int, list[float]] = defaultdict(list)
        against: defaultdict[str, list[float]] = defaultdict(list)
        for game in deal:
            seats = [seat for seat, name in enumerate(game.seating) if name == self._name]
            self._games += bool(seats)
            self._forfeits += game.forfeit in seats
            for seat in seats:
                own = game.payoffs[seat]
                by_seat[seat].append(own)
                self._decisions += game.decisions[seat]
                self._seconds += game.seconds[seat]
                for rival, payoff in zip(game.seating, game.payoffs, strict=True):
                    if rival != self._name:
                        against[rival].append(0.5 if own == payoff else float(own > payoff))
        _add(self._score, [payoff for payoffs in by_seat.values() for payoff in payoffs])
        for seat, payoffs in by_seat.items():
            _add(self._by_seat[seat], payoffs)
        for rival, points in against.items():
            _add(self._against[rival], points)

    def score(self) -> Estimate:
        return self._score.share(sequential=self._sequential)

    def standing(self) -> Standing:
        score, sequential = self.score(), self._sequential
        return Standing(
            score=score.mean,
            interval=score.interval,
            games=self._games,
            forfeits=self._forfeits,
            by_seat=tuple(tally.share(sequential=sequential) for tally in self._by_seat),
            against={name: t.share(sequential=sequential) for name, t in self._against.items()},
            seconds_per_move=self._seconds / max(1, self._decisions),
        )


def _add(tally: Tally, values: Sequence[float]) -> None:
    if values:
        tally.add(sum(values), len(values))
