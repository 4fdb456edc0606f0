"""What can be told of an action before it is played, found by running the rules."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, takewhile
from math import comb
from typing import Any, Protocol, TypeVar, final

from cardrules._core.chance import Chance, FirstOption, LastOption, NoPicks, Source, Undecided
from cardrules._core.checks import wrong_seat
from cardrules._core.errors import IllegalAction, TooManyOutcomes
from cardrules._core.game import E, StateLike

_RANDOM_WORLDS = 4


@final
class Preview(tuple[E, ...]):
    """A tuple of the events that a move is certain to begin with, from `preview`."""

    cut_short = False
    """Whether more follows, which a roll, a draw or a hidden card decides."""


class Playable(Protocol):
    """The functions of a game that foresight needs."""

    @property
    def apply(self) -> Callable[..., object]: ...
    @property
    def view(self) -> Callable[[Any, int | None], object]: ...
    @property
    def redact(self) -> Callable[[Any, int | None], object]: ...
    @property
    def sample_state(self) -> Callable[[Any, Source], StateLike]: ...


class Foresight:
    """Tries actions in worlds, which are states that give one view."""

    def __init__(self, game: Playable, view: object) -> None:
        self.game, self.view = game, view
        self._world = game.sample_state(view, FirstOption())

    def refusal(self, action: object) -> IllegalAction | None:
        """One world will do, since no refusal depends on a hidden card."""
        try:
            self._check_turn(action)
            with suppress(Undecided):
                self.game.apply(self._world, action, NoPicks())
        except IllegalAction as error:
            return error.with_traceback(None)  # Its frames hold a state that we made up.
        return None

    def certain_events(self, action: object) -> Preview[Any]:
        """The events before the first pick, as far as they agree in several worlds."""
        self._check_turn(action)
        certain = first = self._events_before_chance(self._world, action)
        for world in self._other_worlds if first else ():
            other = self._events_before_chance(world, action)
            if other != certain or other.cut_short:
                same = takewhile(lambda pair: pair[0] == pair[1], zip(certain, other, strict=False))
                certain = Preview(event for event, _ in same)
                certain.cut_short = True
        return certain

    @cached_property
    def _other_worlds(self) -> list[StateLike]:
        deals: list[Source] = [LastOption(), *[random.Random(0)] * _RANDOM_WORLDS]
        return [self.game.sample_state(self.view, deal) for deal in deals]

    def _check_turn(self, action: object) -> None:
        if (mover := self._world.to_move) is None:
            return
        if hasattr(self.view, "seat"):
            is_mover = self.view.seat == mover
        else:  # Another game's view need not name its seat.
            is_mover = self.game.view(self._world, mover) == self.view
        if not is_mover:
            raise wrong_seat(action, mover)

    def _events_before_chance(self, world: StateLike, action: object) -> Preview[object]:
        events: list[object] = []
        after = None
        with suppress(Undecided):
            after = self.game.apply(world, action, NoPicks(), on_event=events.append)
        told = Preview(self.game.redact(event, world.to_move) for event in events)
        told.cut_short = after is None
        return told


_latest: Foresight | None = None


def foresight(game: Playable, view: object) -> Foresight:
    """A frontend asks about many actions of one view, and the worlds are most of the cost."""
    global _latest
    found = _latest
    if found is None or found.game is not game or found.view is not view:
        found = _latest = Foresight(game, view)
    return found


S = TypeVar("S")
T = TypeVar("T")

_Handfuls = tuple[list[tuple[int, ...]], list[int]]


def enumerate_outcomes(step: Callable[[Chance], S], limit: int) -> dict[S, Fraction]:
    """What `step` can return, with exact odds."""
    explorer = _Explorer(limit)
    odds: dict[S, Fraction] = {}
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
