"""Folding games into each agent's standing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import attrs

from cardrules._lab.statistics import Estimate, Tally
from cardrules._lab.tournament.playing import Outcome, Rotation
from cardrules._lab.tournament.ratings import Ratings
from cardrules._lab.tournament.schedule import Schedule, Seating
from cardrules._play.record import AnyRecord

_CAUSES_IN_FULL = 5
_MOST_CAUSES = 12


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
    forfeit_causes: Mapping[str, int] = attrs.Factory(dict)
    """How many games it forfeited for each cause, the commonest first."""


class Standings:
    """Every agent's running totals. Stored rotations and new ones are counted alike."""

    def __init__(self, schedule: Schedule, stop_early: bool, with_records: bool) -> None:
        self.schedule, self._stop_early, self._with_records = schedule, stop_early, with_records
        self._ledgers = {name: _Ledger(name, schedule, stop_early) for name in schedule.names}
        self._ratings = Ratings(schedule.names, stop_early)
        self._deal: list[Outcome] = []
        self.rotations = self.games = 0
        self.records: list[AnyRecord] = []
        self.lineups: list[Seating] = []

    def add(self, rotation: Rotation) -> bool:
        """Returns whether the tournament is decided."""
        self.rotations += 1
        self.games += len(rotation.games)
        self._deal += rotation.games
        if self._with_records:
            self.records += rotation.records.values()
            self.lineups += (rotation.games[place].seating for place in rotation.records)
        if self.rotations % self.schedule.rotations_per_deal:
            return False
        self._close_deal()
        even, ledgers = 1 / self.schedule.rules.players, self._ledgers.values()
        return self._stop_early and any(own.score().interval[0] > even for own in ledgers)

    def _close_deal(self) -> None:
        """The games of one deal share their luck, so together they are one observation."""
        games_of: defaultdict[str, list[Outcome]] = defaultdict(list)
        for game in self._deal:
            for name in dict.fromkeys(game.seating):  # A set's order would change the rounding.
                games_of[name].append(game)
        self._ratings.add({name: self._ledgers[name].add(own) for name, own in games_of.items()})
        self._deal = []

    def ranked(self) -> tuple[dict[str, Standing], dict[str, Estimate]]:
        """Each agent's standing and rating, best first."""
        if self._deal:
            self._close_deal()
        standings = {name: ledger.standing() for name, ledger in self._ledgers.items()}
        ratings = self._ratings.fit()
        # A gauntlet's rivals meet only the one agent, so their scores cannot be set beside its own.
        by_rating = self.schedule.gauntlet is not None
        merit = {n: ratings[n].mean if by_rating else s.score for n, s in standings.items()}
        played = [name for name, standing in standings.items() if standing.games]
        order = sorted(played, key=lambda n: (-merit[n], standings[n].forfeits))
        order += [name for name in standings if name not in played]
        return {n: standings[n] for n in order}, {n: ratings[n] for n in order}


class _Ledger:
    """One agent's running totals."""

    def __init__(self, name: str, schedule: Schedule, sequential: bool) -> None:
        self._name, self._parts, self._sequential = name, schedule.rotations_with(name), sequential
        self._score = Tally()
        self._by_seat = [Tally() for _ in range(schedule.rules.players)]
        self._against: defaultdict[str, Tally] = defaultdict(Tally)
        self._causes: Counter[str] = Counter()
        self._games = self._decisions = 0
        self._seconds = 0.0

    def add(self, deal: Iterable[Outcome]) -> Mapping[str, Sequence[float]]:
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
        return self._score.share(sequential=self._sequential, parts=self._parts)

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


def _merits(game: Outcome) -> Sequence[float]:
    """The payoffs, but a bot that forfeited finishes behind one that only lost."""
    if not game.forfeits:
        return game.payoffs
    failed = {game.seating[each.seat] for each in game.forfeits}
    paid = zip(game.seating, game.payoffs, strict=True)
    return [payoff or -(name in failed) for name, payoff in paid]


def _add(tally: Tally, values: Sequence[float]) -> None:
    if values:
        tally.add(sum(values), len(values))
