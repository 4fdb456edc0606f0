"""What being dealt a card does to a seat's payoff.

Chance deals at known odds, so every deal is a small controlled trial. Sum, over the deals, how far
the payoff was above par times how much more often the card came than was due. Divided by the
copies that were due, that is how much better the card is than an average one from the same deck.
How the card is played does not enter, and neither does how long the game lasts.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

WHOLE = 2**30
"""The kernels count a card in this many parts."""


class Deals(NamedTuple):
    """What chance gave in one game, by seat and then by place in the card list."""

    dealt: list[list[float]]
    due: list[list[float]]

    @classmethod
    def none(cls, seats: int, kinds: int) -> "Deals":
        return cls(*([[0.0] * kinds for _ in range(seats)] for _ in cls._fields))

    def add(self, seat: int, before: Sequence[int], after: Sequence[int]) -> None:
        """`seat` drew from a deck, which had these counts."""
        share = 1 - sum(after) / sum(before)
        for kind, (had, left) in enumerate(zip(before, after, strict=True)):
            self.dealt[seat][kind] += had - left
            self.due[seat][kind] += had * share


class Pars:
    """Each seat's mean payoff so far. It takes noise away, and being past, adds no bias."""

    def __init__(self) -> None:
        self._totals: defaultdict[Hashable, list[float]] = defaultdict(list)
        self._games: defaultdict[Hashable, int] = defaultdict(lambda: 1)

    def above(self, setting: Hashable, payoffs: Sequence[float]) -> list[float]:
        """How far each payoff is above par. It then counts toward par."""
        totals, games = (
            self._totals[setting] or [1 / len(payoffs)] * len(payoffs),
            self._games[setting],
        )
        pairs = [*zip(payoffs, totals, strict=True)]
        self._totals[setting], self._games[setting] = (
            [paid + total for paid, total in pairs],
            games + 1,
        )
        return [paid - total / games for paid, total in pairs]


def worths(deals: Deals, above_par: Sequence[float]) -> Iterator[tuple[int, float, float]]:
    """For each kind that could have come: its place, that sum, and the copies that were due."""
    columns = zip(zip(*deals.dealt, strict=True), zip(*deals.due, strict=True), strict=True)
    for kind, (dealt, due) in enumerate(columns):
        if copies := sum(due):
            seats = zip(dealt, due, above_par, strict=True)
            yield kind, sum([(came - owed) * above for came, owed, above in seats]), copies
