"""The one primitive through which the rules meet chance."""

from collections.abc import Callable, Sequence
from functools import partial
from math import floor
from typing import Any, Protocol, TypeAlias, TypeVar

from cardrules._core.checks import shown
from cardrules._core.errors import ChanceError

T = TypeVar("T")


class Rng(Protocol):
    """Anything with `random()`, such as `random.Random` or `numpy.random.Generator`."""

    def random(self) -> float:
        """A number from 0 up to, but not including, 1."""


class Chance(Protocol):
    """A source that is told what is being decided, and answers itself."""

    def pick(self, what: str, options: Sequence[T], weights: Sequence[int], /) -> T:
        """One of `options`. Each has a positive weight, in proportion to its odds."""


Source: TypeAlias = Rng | Chance


def pick_index(
    source: Any, what: str, options: Sequence[object], weights: Sequence[int] | None = None
) -> int:
    """The index of the option that chance picks. It costs exactly one `random()` call.

    The options share the unit interval in order and by weight; compiled kernels rely on that.
    """
    if hasattr(source, "pick"):
        return _ask(source, what, options, weights)
    try:
        fraction: float = source.random()
    except AttributeError:
        if hasattr(source, "random"):
            raise
        raise TypeError(f"rng needs a random() or pick() method; got {shown(source)}") from None
    if not 0.0 <= fraction < 1.0:
        raise _out_of_range(fraction)
    if weights is None:
        return floor(fraction * len(options))
    ticket = floor(fraction * sum(weights))
    index = 0
    for weight in weights:
        if ticket < weight:
            break
        ticket -= weight
        index += 1
    return index


def pick(rng: Source, what: str, options: Sequence[T], weights: Sequence[int] | None = None) -> T:
    """The option that chance picks, at equal odds unless `weights` are given."""
    return options[pick_index(rng, what, options, weights)]


def roller(source: Any) -> Callable[[str, range], int]:
    """`pick` for a long run of dice: it finds out only once what kind of source it has."""
    if hasattr(source, "pick") or not hasattr(source, "random"):
        return partial(pick, source)
    random = source.random

    def roll(what: str, faces: range) -> int:
        fraction: float = random()
        if not 0.0 <= fraction < 1.0:
            raise _out_of_range(fraction)
        return faces.start + floor(fraction * len(faces))

    return roll


def draw(
    source: Any, what: str, options: Sequence[object], counts: Sequence[int], how_many: int
) -> Sequence[int]:
    """Indices of `how_many` picks without replacement, whose order must not affect the state."""
    if hasattr(source, "_draw_unordered"):  # Lets `outcomes` skip every reordering of a draw.
        unordered: Sequence[int] = source._draw_unordered(tuple(counts), how_many)
        return unordered
    left = list(counts)
    drawn = []
    for _ in range(how_many):
        index = pick_index(source, what, options, left)
        left[index] -= 1
        drawn.append(index)
    return drawn


def take(
    source: Any, what: str, cards: list[T], label: Callable[[T], object], how_many: int
) -> list[T]:
    """`draw` for cards that are all different: removes them from `cards`, and returns them."""
    taken: list[T] = []
    if not hasattr(source, "pick"):  # An rng never looks at the labels.
        while len(taken) < how_many:
            taken.append(cards.pop(pick_index(source, what, cards)))
        return taken
    places = draw(source, what, [*map(label, cards)], [1] * len(cards), how_many)
    taken += [cards[place] for place in places]
    for place in sorted(places, reverse=True):
        del cards[place]
    return taken


def _out_of_range(fraction: float) -> ChanceError:
    return ChanceError(f"random() must be at least 0 and below 1, not {shown(fraction)}")


def _ask(
    chance: Chance, what: str, options: Sequence[object], weights: Sequence[int] | None
) -> int:
    weights = weights or (1,) * len(options)
    offered = tuple([option for option, weight in zip(options, weights, strict=True) if weight])
    answer = chance.pick(what, offered, tuple([weight for weight in weights if weight]))
    if isinstance(answer, bool) or answer not in offered:
        listed = ", ".join(map(repr, offered[:20])) + (", ..." if len(offered) > 20 else "")
        raise ChanceError(f"the {what} cannot be {shown(answer)}; the options are {listed}")
    return options.index(answer)


class Scripted:
    """Chance that gives set answers in order: `Scripted(3)`, `Scripted(Card.REVERSE)`.

    When they run out, `then` takes over; without it, a further pick is a `ChanceError`.
    """

    def __init__(self, *answers: object, then: Source | None = None) -> None:
        self._answers = list(reversed(answers))
        self._then = then

    @property
    def remaining(self) -> tuple[object, ...]:
        """The answers not yet used."""
        return tuple(reversed(self._answers))

    def pick(self, what: str, options: Sequence[T], weights: Sequence[int], /) -> T:
        if self._answers:
            answer: Any = self._answers.pop()
            return answer  # type: ignore[no-any-return]  # The rules check that it is an option.
        if self._then is None:
            raise ChanceError(f"the script has no answer left for the {what}")
        return pick(self._then, what, options, weights)

    def __repr__(self) -> str:
        return f"Scripted({', '.join(map(repr, self.remaining))})"
