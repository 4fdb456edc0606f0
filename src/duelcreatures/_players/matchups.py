"""Finding the best class by playing, for `Search` and `Expert`.

Three things tell how one class fares against another. The network's glance at the opening is
quick, but rough even with the heuristic's rating of the classes. Games between heuristics are
cheap, but those play some classes better than others. Games by the network are true, but cost as
much as a hundred of those. So each is taken in turn, as far as the budget goes, and only on the
pairs that could still decide the choice.
"""

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

import attrs

from cardrules._search.budget import Budget
from duelcreatures._players.classes import edges
from duelcreatures._players.tables import Options

GLANCE, BY_HEURISTIC, BY_NETWORK = WAYS = range(3)
LONGEST = 600  # moves; the network judges a longer game as it then stands

# For each way: what one sample is worth, and all of them at most, in games by the network.
_WORTH = ((20.0, 10.0), (1.0, 25.0), (1.0, math.inf))
_ENOUGH_BY_HEURISTIC, _ENOUGH_BY_NETWORK = 150, 30
_EDGE_IN_GLANCE = 0.5  # as log odds
_DOUBT = 0.5  # A figure may be off by this, over the root of its evidence.
_LEAST_STEP, _MOST_STEP = 250, 8_000  # positions between two looks at the clock


@attrs.define(eq=False)
class Matchup:
    """A class for each seat, and by each way the sum of the mover's payoffs and their number."""

    classes: tuple[int, int]
    edge: float  # the heuristic's rating of the mover's class against the other
    totals: list[float] = attrs.Factory(lambda: [0.0] * len(WAYS))
    counts: list[int] = attrs.Factory(lambda: [0] * len(WAYS))
    figure: float = 0.5
    reach: float = 1.0

    def add(self, way: int, total: float, count: int) -> None:
        if way == GLANCE and count:
            raised = total * math.exp(_EDGE_IN_GLANCE * max(-20, min(self.edge, 20)))
            total = count * raised / (raised + count - total)
        self.totals[way] += total
        self.counts[way] += count
        evidence = weighted = 0.0
        for (each, most), payoffs, samples in zip(_WORTH, self.totals, self.counts, strict=True):
            if samples:
                weight = 1 / (1 / most + 1 / (each * samples))
                evidence, weighted = evidence + weight, weighted + weight * payoffs / samples
        if evidence:
            self.figure, self.reach = weighted / evidence, _DOUBT / math.sqrt(evidence)


Sampler: TypeAlias = Callable[[Sequence[Matchup], int, int], int]
"""Adds samples to these matchups in one way, for about so many positions. Returns what it spent.

It goes round them in turn, and glances at each a fixed number of times whatever the allowance.
"""


def class_figures(
    rules: Options,
    seat: int,
    choices: Sequence[int],
    rivals: Sequence[int],
    sample: Sampler,
    budget: Budget,
) -> dict[int, float]:
    """What each of the `seat`'s choices is worth, if it meets the worst of `rivals`."""
    rows = {
        own: [
            Matchup((rival, own) if seat else (own, rival), edges(rules)[own][rival])
            for rival in rivals
        ]
        for own in choices
    }
    budget.playouts += sample([each for row in rows.values() for each in row], GLANCE, 0)
    while not budget.exhausted():
        open_rows = _open_rows([*rows.values()])
        matchups = [each for row in open_rows for each in row]
        way = BY_NETWORK
        if min(each.counts[BY_HEURISTIC] for each in matchups) < _ENOUGH_BY_HEURISTIC:
            way = BY_HEURISTIC
        matchups.sort(key=lambda each: each.counts[way])
        if len(open_rows) == 1 and matchups[0].counts[BY_NETWORK] >= _ENOUGH_BY_NETWORK:
            break
        left = budget.playouts * (1 / budget.spent() - 1)
        step = min(left, _LEAST_STEP + budget.playouts / 4, _MOST_STEP)
        budget.playouts += sample(matchups, way, math.ceil(step))
    return {own: min(each.figure for each in row) for own, row in rows.items()}


def _open_rows(rows: Sequence[Sequence[Matchup]]) -> list[list[Matchup]]:
    """For each class that may be the best, the rivals that may be the worst for it."""
    to_beat = max(min(each.figure - each.reach for each in row) for row in rows)
    hopes = [min(each.figure + each.reach for each in row) for row in rows]
    return [
        [each for each in row if each.figure - each.reach <= hope]
        for row, hope in zip(rows, hopes, strict=True)
        if hope >= to_beat
    ]
