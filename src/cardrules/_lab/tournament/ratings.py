"""Bradley-Terry ratings, in Elo points, with intervals that respect shared deals.

The fit is by maximum likelihood, after each agent is given about one drawn game, which keeps the
rating of one that never wins finite. The intervals are the sandwich estimate: they come from how
much the deals really disagree, and not from a pretence that a deal's games are independent.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from cardrules._lab.statistics import Estimate, sequential_z, student_t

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
