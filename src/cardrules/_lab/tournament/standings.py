"""Folding games into each agent's standing, and its rating."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import attrs

from cardrules._lab.statistics import UNKNOWN, Estimate, Tally, sequential_z, student_t
from cardrules._lab.tournament.playing import Outcome, Rotation, Schedule, Seating
from cardrules._play.record import AnyRecord

_CAUSES_IN_FULL = 5
_MOST_CAUSES = 12
_ELO = 400 / math.log(10)
# Deals are pooled into so many groups, which are as independent as the deals, to bound memory.
_GROUPS = 256
# A few deals cannot show their own spread, so so many deals of independent games are blended in.
_IMAGINED_DEALS = 2

_Matrix: TypeAlias = list[list[float]]
_Strengths: TypeAlias = dict[str, float]
_Wins: TypeAlias = dict[tuple[str, str], float]
"""How often one agent finished ahead of another. Each pair is there both ways round."""


@attrs.frozen
class Standing:
    """One agent's results in a `Report`. Two standings are equal whatever their timings.

    A whole deal counts as one observation, and a few imaginary wins and losses are added, as in
    the Agresti-Coull method, so that a short run does not look certain. With `stop_early` the
    intervals are a confidence sequence, which is wider, but valid wherever the run stops.

    Attributes:
        score: The mean payoff of a seat that it held. An even share is 1 / players.
        interval: The low and high ends of the score's 95% interval.
        games: The number of games in which it had a seat.
        forfeits: How many of those it forfeited.
        by_seat: Its score in each seat.
        against: For each rival, how often it finished ahead of that one at the same table.
            Finishing level counts half, and a forfeit finishes behind a loss.
        seconds_per_move: Its mean time over a choice.
        forfeit_causes: How many games it forfeited for each cause, the commonest first. When
            there are many causes, like ones are counted together.
    """

    score: float
    interval: tuple[float, float]
    games: int
    forfeits: int
    by_seat: tuple[Estimate, ...]
    against: Mapping[str, Estimate]
    seconds_per_move: float = attrs.field(eq=False)
    forfeit_causes: Mapping[str, int] = attrs.Factory(dict)


class Standings:
    """Every agent's running totals. Stored rotations and new ones are counted alike."""

    def __init__(self, schedule: Schedule, stop_early: bool) -> None:
        self.schedule = schedule
        self._stop_early = stop_early
        self._ledgers = {name: _Ledger(name, schedule, stop_early) for name in schedule.names}
        self._ratings = Ratings(stop_early)
        self._deal: list[Outcome] = []
        self.rotations = self.games = 0
        self.records: list[AnyRecord] = []
        self.lineups: list[Seating] = []

    def add(self, rotation: Rotation) -> bool:
        """Returns whether the tournament is decided."""
        self.rotations += 1
        self.games += len(rotation.games)
        self._deal += rotation.games
        self.records += rotation.records.values()
        self.lineups += (rotation.games[place].seating for place in rotation.records)
        if self.rotations % self.schedule.rotations_per_deal:
            return False
        self._close_deal()
        even = 1 / self.schedule.rules.players
        lows = (ledger.estimate().interval[0] for ledger in self._ledgers.values())
        return self._stop_early and max(lows) > even

    def ranked(self) -> tuple[dict[str, Standing], dict[str, Estimate]]:
        """Each agent's standing and rating, best first."""
        if self._deal:
            self._close_deal()
        standings = {name: ledger.standing() for name, ledger in self._ledgers.items()}
        unrated = Estimate(0.0, (0.0, 0.0), 0) if len(standings) == 1 and self.games else UNKNOWN
        ratings = dict.fromkeys(standings, unrated) | self._ratings.fit()

        def place(name: str) -> tuple[float, int]:
            own = standings[name]
            # A gauntlet's rivals meet only the one agent, so their scores are not like its own.
            merit = own.score if self.schedule.gauntlet is None else ratings[name].mean
            return -merit if own.games else math.inf, own.forfeits

        order = sorted(standings, key=place)
        return {n: standings[n] for n in order}, {n: ratings[n] for n in order}

    def _close_deal(self) -> None:
        """The games of one deal share their luck, so together they are one observation."""
        values = defaultdict[Tally, list[float]](list)
        wins: _Wins = defaultdict(float)
        for game in self._deal:
            merits = _merits(game)
            for seat, name in enumerate(game.seating):
                own = self._ledgers[name]
                own.count(game, seat)
                for tally in (own.score, own.by_seat[seat]):
                    values[tally].append(game.payoffs[seat])
                for rival, theirs in zip(game.seating, merits, strict=True):
                    if rival != name:
                        ahead = 0.5 if merits[seat] == theirs else merits[seat] > theirs
                        values[own.against[rival]].append(ahead)
                        wins[name, rival] += ahead
        for tally, cluster in values.items():
            tally.add(sum(cluster), len(cluster))
        self._ratings.add(wins)
        self._deal = []


def _merits(game: Outcome) -> Sequence[float]:
    """The payoffs, but a bot that forfeited finishes behind one that only lost."""
    failed = {game.seating[each.seat] for each in game.forfeits}
    paid = zip(game.seating, game.payoffs, strict=True)
    return [payoff or -(name in failed) for name, payoff in paid]


class _Ledger:
    """One agent's running totals."""

    def __init__(self, name: str, schedule: Schedule, sequential: bool) -> None:
        self._name = name
        self._parts = schedule.rotations_with(name)
        self._sequential = sequential
        self.score = Tally()
        self.by_seat = [Tally() for _ in range(schedule.rules.players)]
        self.against = defaultdict[str, Tally](Tally)
        self._causes = Counter[str]()
        self._games = self._decisions = 0
        self._seconds = 0.0

    def count(self, game: Outcome, seat: int) -> None:
        self._decisions += game.decisions[seat]
        self._seconds += game.seconds[seat]
        if seat == game.seating.index(self._name):  # Once, however many seats it held.
            self._games += 1
            if forfeit := game.forfeit_of(self._name):
                self._causes[self._grouped(forfeit.cause)] += 1

    def _grouped(self, cause: str) -> str:
        """A cause may quote any value, so after the first few only its opening words are kept."""
        if cause in self._causes or len(self._causes) < _CAUSES_IN_FULL:
            return cause
        kind = re.sub(r""" *([('"]|: ).*""", " ...", cause, flags=re.DOTALL)
        return kind if kind in self._causes or len(self._causes) < _MOST_CAUSES else "other causes"

    def estimate(self) -> Estimate:
        return self.score.share(sequential=self._sequential, parts=self._parts)

    def standing(self) -> Standing:
        score = self.estimate()
        return Standing(
            score=score.mean,
            interval=score.interval,
            games=self._games,
            forfeits=self._causes.total(),
            by_seat=tuple(tally.share(sequential=self._sequential) for tally in self.by_seat),
            against={n: t.share(sequential=self._sequential) for n, t in self.against.items()},
            seconds_per_move=self._seconds / max(1, self._decisions),
            forfeit_causes=dict(self._causes.most_common()),
        )


class Ratings:
    """A Bradley-Terry fit, by maximum likelihood.

    Each agent is first given about one drawn game, which keeps the rating of one that never wins
    finite. The intervals are the sandwich estimate: they come from how much the deals really
    disagree, and not from a pretence that a deal's games are independent.
    """

    def __init__(self, sequential: bool) -> None:
        self._sequential = sequential
        self._groups = defaultdict[int, _Wins](dict)
        self._deals = 0

    def add(self, deal: _Wins) -> None:
        group = self._deals % _GROUPS
        self._groups[group] = _pooled(self._groups[group], deal)
        self._deals += 1

    def fit(self) -> dict[str, Estimate]:
        """For each agent that has met a rival. The count is of its meetings."""
        wins = _pooled(*self._groups.values())
        rivals = Counter(name for name, _ in wins)
        draws = {(a, b): 0.5 / min(rivals[a], rivals[b]) for a, b in wins}
        strengths, spread = _most_likely(_pooled(wins, draws), rivals)
        surprises = [_surprises(group, strengths) for group in self._groups.values()]
        freedom = len(surprises) - 1 + _IMAGINED_DEALS
        estimates = {}
        for name, row in zip(strengths, spread, strict=True):
            pull = dict(zip(strengths, row, strict=True))
            seen = sum(_dot(row, surprise) ** 2 for surprise in surprises)
            variance = (len(surprises) * seen + _IMAGINED_DEALS * pull[name]) / freedom
            # A one-sided pairing shows no spread at all, and must not look certain for that.
            variance += sum(half / 2 * (pull[a] - pull[b]) ** 2 for (a, b), half in draws.items())
            width = max(student_t(freedom), sequential_z(self._deals) if self._sequential else 0)
            mean = _ELO * strengths[name]
            margin = _ELO * width * math.sqrt(variance)
            meetings = sum(points for pair, points in wins.items() if name in pair)
            estimates[name] = Estimate(mean, (mean - margin, mean + margin), round(meetings))
        return estimates


def _pooled(*parts: _Wins) -> _Wins:
    total: _Wins = {}
    for wins in parts:
        for pair, points in wins.items():
            total[pair] = total.get(pair, 0) + points
    return total


def _most_likely(wins: _Wins, names: Iterable[str]) -> tuple[_Strengths, _Matrix]:
    """The strengths, which sum to 0, and their covariance. Newton's method, with short steps."""
    strengths = dict.fromkeys(names, 0.0)
    for _ in range(200):
        surprise = _surprises(wins, strengths)
        spread = _centred_inverse(_information(wins, strengths))
        steps = [_dot(row, surprise) for row in spread]
        longest = max(map(abs, steps), default=0)
        for name, step in zip(strengths, steps, strict=True):
            strengths[name] += step / max(1, 2 * longest)
        if longest < 1e-9:
            break
    return strengths, spread


def _chance(lead: float) -> float:
    return 1 / (1 + math.exp(-lead))


def _surprises(wins: _Wins, strengths: _Strengths) -> list[float]:
    """Each agent's points, less those that the strengths predict."""
    surprise = dict.fromkeys(strengths, 0.0)
    for (winner, loser), points in wins.items():
        extra = points * _chance(strengths[loser] - strengths[winner])
        surprise[winner] += extra
        surprise[loser] -= extra
    return list(surprise.values())


def _information(wins: _Wins, strengths: _Strengths) -> _Matrix:
    rows = {name: dict.fromkeys(strengths, 0.0) for name in strengths}
    for (one, other), points in wins.items():
        chance = _chance(strengths[one] - strengths[other])
        weight = (points + wins[other, one]) * chance * (1 - chance)
        rows[one][one] += weight
        rows[one][other] -= weight
    return [list(row.values()) for row in rows.values()]


def _centred_inverse(matrix: _Matrix) -> _Matrix:
    """The inverse among vectors that sum to 0, by Gauss-Jordan: the bare install has no NumPy."""
    size = len(matrix)
    rows = [
        [value + 1 / size for value in row] + [i == j for j in range(size)]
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
