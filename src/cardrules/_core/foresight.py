"""What can be told of a move before it is played: its certain events, and its exact odds."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from math import comb
from typing import TypeVar, final

from cardrules._core.chance import Chance
from cardrules._core.errors import TooManyOutcomes
from cardrules._core.game import E

T = TypeVar("T")

_Handfuls = tuple[list[tuple[int, ...]], list[int]]


@final
class Preview(tuple[E, ...]):
    """The events that a move is certain to begin with, from `Game.preview`. It is a tuple.

    Its type argument is `Preview[Event]`.

    Attributes:
        cut_short: Whether more follows, which a roll, a draw or a hidden card decides.
    """

    cut_short = False


def enumerate_outcomes(step: Callable[[Chance], T], limit: int) -> dict[T, Fraction]:
    """What `step` can return, with exact odds."""
    explorer = _Explorer(limit)
    odds: dict[T, Fraction] = {}
    while True:
        outcome = step(explorer)
        chance = Fraction(explorer.numerator, explorer.denominator)
        known = odds.setdefault(outcome, chance)
        if known is not chance:
            odds[outcome] = known + chance
        if not explorer.next_path():
            return odds


class _Explorer:
    """Walks the tree of picks depth first, one path in each run of the rules."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._path: list[int] = []
        self._widths: list[int] = []
        self._handfuls: dict[tuple[tuple[int, ...], int], _Handfuls] = {}
        self._ways = self.numerator = self.denominator = 1

    def pick(self, what: str, options: Sequence[T], weights: Sequence[int], /) -> T:
        return options[self._branch(weights, sum(weights))]

    def _draw_unordered(self, counts: tuple[int, ...], how_many: int) -> tuple[int, ...]:
        key = (counts, how_many)
        if key not in self._handfuls:
            if self._ways * _count_handfuls(counts, how_many) > self._limit:
                raise TooManyOutcomes(self._limit)
            pairs = list(_handfuls(counts, how_many))
            self._handfuls[key] = [cards for cards, _ in pairs], [ways for _, ways in pairs]
        handfuls, weights = self._handfuls[key]
        return handfuls[self._branch(weights, comb(sum(counts), how_many))]

    def _branch(self, weights: Sequence[int], total: int) -> int:
        # A tree has no more leaves than the largest product of widths along a path, so this
        # bounds the work, and refuses a huge tree on its first path.
        self._ways *= len(weights)
        if self._ways > self._limit:
            raise TooManyOutcomes(self._limit)
        depth = len(self._widths)
        if depth == len(self._path):
            self._path.append(0)
        self._widths.append(len(weights))
        index = self._path[depth]
        self.numerator *= weights[index]
        self.denominator *= total
        return index

    def next_path(self) -> bool:
        while self._path and self._path[-1] + 1 == self._widths[len(self._path) - 1]:
            self._path.pop()
        if not self._path:
            return False
        self._path[-1] += 1
        self._widths.clear()
        self._ways = self.numerator = self.denominator = 1
        return True


def _count_handfuls(counts: Sequence[int], size: int) -> int:
    by_size = [1] + [0] * size
    for count in counts:
        running = [0, *accumulate(by_size)]
        by_size = [running[n + 1] - running[max(0, n - count)] for n in range(size + 1)]
    return by_size[size]


def _handfuls(
    counts: Sequence[int], size: int, first: int = 0
) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each multiset of `size` indices from `first` up, with the number of ways to draw it."""
    if size == 0:
        yield (), 1
        return
    later = sum(counts[first:])
    for index in range(first, len(counts)):
        later -= counts[index]
        for taken in range(max(1, size - later), min(size, counts[index]) + 1):
            for rest, ways in _handfuls(counts, size - taken, index + 1):
                yield (index,) * taken + rest, ways * comb(counts[index], taken)
