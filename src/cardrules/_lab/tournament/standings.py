"""Folding games into each agent's standing, and its rating.

The fit is by maximum likelihood, after each agent is given about one drawn game, which keeps the
rating of one that never wins finite. The intervals are the sandwich estimate: they come from how
much the deals really disagree, and not from a pretence that a deal's games are independent.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import attrs

from cardrules._lab.statistics import Estimate, Tally, sequential_z, student_t
from cardrules._lab.tournament.playing import Outcome, Rotation, Schedule, Seating
from cardrules._play.record import AnyRecord

_ELO = 400 / math.log(10)
# Deals are pooled into so many groups, which are as independent as the deals, to bound memory.
_GROUPS = 256
# A few deals cannot show their own spread, so so many deals of independent games are blended in.
_IMAGINED_DEALS = 2

_Matrix: TypeAlias = list[list[float]]
_Results: TypeAlias = dict[tuple[int, int], list[float]]
"""For each pair of agents: the first one's points, and the number of their meetings."""


class Ratings:
    def __init__(self, names: Sequence[str], sequential: bool) -> None:
        self._index = {name: number for number, name in enumerate(names)}
        self._sequential = sequential
        self._groups: defaultdict[int, _Results] = defaultdict(dict)
        self._deals = 0

    def add(self, deal: Mapping[str, Mapping[str, Sequence[float]]]) -> None:
        """One deal: each agent's points in its meetings with each rival."""
        group = self._groups[self._deals % _GROUPS]
        self._deals += 1
        for name, rivals in deal.items():
            for rival, points in rivals.items():
                if (first := self._index[name]) < (second := self._index[rival]):
                    _count(group, (first, second), sum(points), len(points))

    def fit(self) -> dict[str, Estimate]:
        """An `Estimate`'s count is the number of the agent's meetings with rivals."""
        results: _Results = {}
        for group in self._groups.values():
            for pair, (points, meetings) in group.items():
                _count(results, pair, points, meetings)
        rated = sorted({agent for pair in results for agent in pair})
        alone = len(self._index) == 1 and self._deals
        unrated = Estimate(0.0, (0.0, 0.0), 0) if alone else _UNKNOWN
        estimates = self._estimates(results, rated) if rated else {}
        return {name: estimates.get(agent, unrated) for name, agent in self._index.items()}

    def _estimates(self, results: _Results, rated: list[int]) -> dict[int, Estimate]:
        draws = _imagined_draws(results)
        padded = {p: [w + draws[p] / 2, n + draws[p]] for p, (w, n) in results.items()}
        strengths = _most_likely(padded, rated)
        spread = _centred_inverse(_information(padded, strengths))
        surprises = [_surprises(group, strengths) for group in self._groups.values()]
        freedom = len(surprises) - 1 + _IMAGINED_DEALS
        width = max(student_t(freedom), sequential_z(self._deals) if self._sequential else 0)
        estimates = {}
        for place, (agent, row) in enumerate(zip(rated, spread, strict=True)):
            pull = dict(zip(rated, row, strict=True))
            seen = math.fsum(_dot(row, surprise) ** 2 for surprise in surprises)
            variance = (len(surprises) * seen + _IMAGINED_DEALS * row[place]) / freedom
            # A one-sided pairing shows no spread at all, and must not look certain for that.
            variance += math.fsum(d / 2 * (pull[a] - pull[b]) ** 2 for (a, b), d in draws.items())
            mean, margin = _ELO * strengths[agent], _ELO * width * math.sqrt(variance)
            meetings = sum(n for pair, (_, n) in results.items() if agent in pair)
            estimates[agent] = Estimate(mean, (mean - margin, mean + margin), round(meetings))
        return estimates


_UNKNOWN = Estimate(math.nan, (-math.inf, math.inf), 0)


def _count(results: _Results, pair: tuple[int, int], points: float, meetings: float) -> None:
    totals = results.setdefault(pair, [0.0, 0.0])
    totals[0] += points
    totals[1] += meetings


def _imagined_draws(results: _Results) -> dict[tuple[int, int], float]:
    """Each agent's one drawn game, spread over the rivals that it has met."""
    rivals = Counter(agent for pair in results for agent in pair)
    return {(a, b): 1 / min(rivals[a], rivals[b]) for a, b in results}


def _most_likely(results: _Results, rated: list[int]) -> dict[int, float]:
    """Newton's method, with its steps kept short, from strengths that sum to 0 and stay so."""
    strengths = dict.fromkeys(rated, 0.0)
    for _ in range(200):
        surprise = _surprises(results, strengths)
        steps = [_dot(row, surprise) for row in _centred_inverse(_information(results, strengths))]
        longest = max(map(abs, steps))
        for agent, step in zip(rated, steps, strict=True):
            strengths[agent] += step / max(1.0, 2 * longest)
        if longest < 1e-9:
            break
    return strengths


def _chance(strengths: Mapping[int, float], first: int, second: int) -> float:
    return 1 / (1 + math.exp(strengths[second] - strengths[first]))


def _surprises(results: _Results, strengths: Mapping[int, float]) -> list[float]:
    """Each agent's points, less those that the strengths predict."""
    surprise = dict.fromkeys(strengths, 0.0)
    for (first, second), (points, meetings) in results.items():
        extra = points - meetings * _chance(strengths, first, second)
        surprise[first] += extra
        surprise[second] -= extra
    return list(surprise.values())


def _information(results: _Results, strengths: Mapping[int, float]) -> _Matrix:
    rows = {agent: dict.fromkeys(strengths, 0.0) for agent in strengths}
    for (first, second), (_, meetings) in results.items():
        chance = _chance(strengths, first, second)
        weight = meetings * chance * (1 - chance)
        for one, other in ((first, second), (second, first)):
            rows[one][one] += weight
            rows[one][other] -= weight
    return [list(row.values()) for row in rows.values()]


def _centred_inverse(matrix: _Matrix) -> _Matrix:
    """The inverse among vectors that sum to 0, by Gauss-Jordan: the bare install has no NumPy."""
    size = len(matrix)
    rows = [
        [value + 1 / size for value in row] + [float(i == j) for j in range(size)]
        for i, row in enumerate(matrix)
    ]
    for i in range(size):
        pivot = rows[i] = [value / rows[i][i] for value in rows[i]]
        for j, row in enumerate(rows):
            if j != i:
                rows[j] = [value - row[i] * other for value, other in zip(row, pivot, strict=True)]
    return [[value - 1 / size for value in row[size:]] for row in rows]


def _dot(left: Iterable[float], right: Iterable[float]) -> float:
    return math.fsum(a * b for a, b in zip(left, right, strict=True))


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
