"""Folding games into each agent's standing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from cardrules._lab.standing import Standing
from cardrules._lab.statistics import Estimate, Tally
from cardrules._lab.tournament.playing import Played
from cardrules._lab.tournament.ratings import Ratings
from cardrules._lab.tournament.seating import Schedule

_CAUSES_IN_FULL = 5
_MOST_CAUSES = 12


class Standings:
    """Every agent's running totals."""

    def __init__(
        self, names: Sequence[str], schedule: Schedule, players: int, sequential: bool
    ) -> None:
        self._ledgers = {n: _Ledger(n, players, schedule.bouts_with(n), sequential) for n in names}
        self._ratings = Ratings(names, sequential)
        self._even = 1 / players
        self.games = 0

    def add(self, deal: Sequence[Played]) -> None:
        """The games of one deal share their luck, so together they are one observation."""
        games_of: defaultdict[str, list[Played]] = defaultdict(list)
        for game in deal:
            for name in dict.fromkeys(game.seating):  # A set's order would change the rounding.
                games_of[name].append(game)
        self._ratings.add({name: self._ledgers[name].add(own) for name, own in games_of.items()})
        self.games += len(deal)

    def has_a_winner(self) -> bool:
        return any(own.score().interval[0] > self._even for own in self._ledgers.values())

    def ranked(self, *, by_rating: bool) -> tuple[dict[str, Standing], dict[str, Estimate]]:
        """Each agent's standing and rating, best first."""
        standings = {name: ledger.standing() for name, ledger in self._ledgers.items()}
        ratings = self._ratings.fit()
        merit = {n: ratings[n].mean if by_rating else s.score for n, s in standings.items()}
        played = [name for name, standing in standings.items() if standing.games]
        order = sorted(played, key=lambda n: (-merit[n], standings[n].forfeits))
        order += [name for name in standings if name not in played]
        return {n: standings[n] for n in order}, {n: ratings[n] for n in order}


class _Ledger:
    """One agent's running totals."""

    def __init__(self, name: str, players: int, bouts: int, sequential: bool) -> None:
        self._name, self._bouts, self._sequential = name, bouts, sequential
        self._score = Tally()
        self._by_seat = [Tally() for _ in range(players)]
        self._against: defaultdict[str, Tally] = defaultdict(Tally)
        self._causes: Counter[str] = Counter()
        self._games = self._decisions = 0
        self._seconds = 0.0

    def add(self, deal: Iterable[Played]) -> Mapping[str, Sequence[float]]:
        """Count its games of one deal. Returns its points against each rival: 0, 1/2 or 1."""
        by_seat: defaultdict[int, list[float]] = defaultdict(list)
        against: defaultdict[str, list[float]] = defaultdict(list)
        for game in deal:
            seats = [seat for seat, name in enumerate(game.seating) if name == self._name]
            self._games += 1
            if game.forfeits and (forfeit := game.forfeit_of(self._name)):
                self._causes[self._grouped(forfeit.cause)] += 1
            merits = _merits(game)
            for seat in seats:
                own = merits[seat]
                by_seat[seat].append(game.payoffs[seat])
                self._decisions += game.decisions[seat]
                self._seconds += game.seconds[seat]
                for rival, theirs in zip(game.seating, merits, strict=True):
                    if rival != self._name:
                        against[rival].append(0.5 if own == theirs else float(own > theirs))
        _add(self._score, [payoff for payoffs in by_seat.values() for payoff in payoffs])
        for seat, payoffs in by_seat.items():
            _add(self._by_seat[seat], payoffs)
        for rival, points in against.items():
            _add(self._against[rival], points)
        return against

    def _grouped(self, cause: str) -> str:
        """A cause may quote any value, so after the first few only its opening words are kept."""
        if cause in self._causes or len(self._causes) < _CAUSES_IN_FULL:
            return cause
        opening = re.split(r"""[('"]|: """, cause, maxsplit=1)[0].rstrip()
        kind = cause if opening == cause else f"{opening} ..."
        return kind if kind in self._causes or len(self._causes) < _MOST_CAUSES else "other causes"

    def score(self) -> Estimate:
        return self._score.share(sequential=self._sequential, parts=self._bouts)

    def standing(self) -> Standing:
        score, sequential = self.score(), self._sequential
        return Standing(
            score=score.mean,
            interval=score.interval,
            games=self._games,
            forfeits=self._causes.total(),
            by_seat=tuple(tally.share(sequential=sequential) for tally in self._by_seat),
            against={name: t.share(sequential=sequential) for name, t in self._against.items()},
            seconds_per_move=self._seconds / max(1, self._decisions),
            forfeit_causes=dict(self._causes.most_common()),
        )


def _merits(game: Played) -> Sequence[float]:
    """The payoffs, but a bot that forfeited finishes behind one that only lost."""
    if not game.forfeits:
        return game.payoffs
    failed = {game.seating[each.seat] for each in game.forfeits}
    paid = zip(game.seating, game.payoffs, strict=True)
    return [payoff or -(name in failed) for name, payoff in paid]


def _add(tally: Tally, values: Sequence[float]) -> None:
    if values:
        tally.add(sum(values), len(values))
