"""The one primitive through which the rules meet chance."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import compress, count, cycle, repeat
from math import floor
from typing import Any, NoReturn, Protocol, TypeAlias, TypeVar, cast

from cardrules._core.checks import is_boolean, shown
from cardrules._core.errors import ChanceError

T = TypeVar("T")


class Rng(Protocol):
    """Anything with `random()`, such as `random.Random` or `numpy.random.Generator`.

    Each roll or draw calls it exactly once. A card is picked when it is drawn, so no state holds
    the future.
    """

    def random(self) -> float:
        """A number from 0 up to, but not including, 1."""


class Chance(Protocol):
    """A source of rolls and draws that is told what is being decided, and answers itself.

    Pass one wherever the rules take an `rng`, or to a `Table` as `chance=`, to play with real
    cards and dice. `Scripted` is one. This is what the games ask, and the options that they offer.

    The Debt Cycle:

    - `"card"`: the kinds of `Card` that are left in the deck.
    - `"target roll"`, `"gamble roll"`: the die's faces.
    - `"taken card"`: the kinds in the target's hand, weighted by their counts.

    The Duel:

    - `"hero attack"`, `"hero defence"`, `"hero health"`, and then `"creature attack"` and so on
      for each creature in id order: the stat's values, with the class's bonus included.
    - `"card"`: the ids that are left in the deck.
    - `"target lane"`: the lanes that hold an enemy creature.

    Example:
        To ask the players what came up::

            class RealDice:
                def pick(self, what, options, weights):
                    by_name = {str(option): option for option in options}
                    return by_name[input(f"Which {what}? {list(by_name)} ")]
    """

    def pick(self, what: str, options: Sequence[T], weights: Sequence[int], /) -> T:
        """Return one of `options`. Any other answer raises `ChanceError`.

        Each option has a positive weight, in proportion to its odds.
        """


Source: TypeAlias = Rng | Chance
Dice: TypeAlias = Sequence[tuple[int, float]]
"""Each die's lowest face, and its number of faces as a float, since that multiplies quicker."""


class ByIndex(ABC):
    """A `Chance` of our own. It gets the options as the rules give them, so a die costs the
    same whatever its size."""

    @abstractmethod
    def index(self, what: str, options: Sequence[object], weights: Sequence[int] | None) -> int: ...

    def pick(self, what: str, options: Sequence[T], weights: Sequence[int], /) -> T:
        return options[self.index(what, options, weights)]

    def roll(self, names: Sequence[str], dice: Dice) -> list[int]:
        """The faces that a run of dice shows."""
        return [
            lowest + self.index(what, range(lowest, lowest + int(size)), None)
            for what, (lowest, size) in zip(cycle(names), dice)
        ]


class Undecided(Exception):
    """Stops a step at its first pick. `apply` still tells the events up to there."""


class NoPicks(ByIndex):
    """Chance that decides nothing."""

    def index(self, what: str, options: Sequence[object], weights: Sequence[int] | None) -> int:
        raise Undecided


class FirstOption:
    """An rng for when any deal will do: a view is sound if some state gives it."""

    def random(self) -> float:
        return 0.0


class LastOption:
    """The opposite deal to `FirstOption`'s."""

    def random(self) -> float:
        return 1 - 2**-53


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
        _out_of_range(fraction)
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
    """Make one random choice. A `Game` of your own makes all of them with this.

    That is what lets the library record a game, replay it, and work out a move's odds.

    Args:
        rng: The `Rng` or `Chance` that your function was given.
        what: What is being decided, such as `"card"`. A `Chance` and error messages use it.
        options: What may come up. A record stores the one that did as a number, as an enum
            member's name, or else by its `str()`.
        weights: A whole number from 0 up for each option. By default the odds are equal.

    Raises:
        ChanceError: There is no option, the weights give no odds, or `rng` gave a bad answer.

    Example:
        A die, and a coin that shows heads three times in four::

            face = pick(rng, "die", range(1, 7))
            side = pick(rng, "coin", ["heads", "tails"], [3, 1])
    """
    if not len(options):
        raise ChanceError(f"the {what} has no options")
    checked = None if weights is None else _whole_weights(what, weights, len(options))
    return options[pick_index(rng, what, options, checked)]


def _whole_weights(what: str, weights: Sequence[float], options: int) -> list[int]:
    if len(weights) != options:
        raise ChanceError(f"the {what} has {options} options, but {len(weights)} weights")
    for weight in weights:
        if not (hasattr(weight, "__float__") and weight >= 0 and weight % 1 == 0):
            problem = f"must be whole numbers from 0 up, such as 1 and 3, not {shown(weight)}"
            raise ChanceError(f"the weights of the {what} {problem}")
    if not any(weights):
        raise ChanceError(f"the weights of the {what} are all 0")
    return [int(weight) for weight in weights]


def roll_dice(source: Any, names: Sequence[str], dice: Iterable[tuple[int, float]]) -> list[int]:
    """`pick` for a long run of dice, whose `names` repeat. It looks at the source only once."""
    if hasattr(source, "pick") or not hasattr(source, "random"):
        if isinstance(source, ByIndex):
            return source.roll(names, [*dice])
        faces = (range(lowest, lowest + int(size)) for lowest, size in dice)
        return [*map(pick, repeat(source), cycle(names), faces)]
    random = source.random
    return [
        lowest + floor(fraction * size)
        if 0.0 <= (fraction := random()) < 1.0
        else _out_of_range(fraction)
        for lowest, size in dice
    ]


def dice_of(*faces: range) -> tuple[tuple[int, float], ...]:
    return tuple([(each.start, float(len(each))) for each in faces])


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
        while how_many:
            taken.append(cards.pop(pick_index(source, what, cards)))
            how_many -= 1
        return taken
    places = draw(source, what, [*map(label, cards)], [1] * len(cards), how_many)
    taken += [cards[place] for place in places]
    for place in sorted(places, reverse=True):
        del cards[place]
    return taken


def _out_of_range(fraction: float) -> NoReturn:
    raise ChanceError(f"random() must be at least 0 and below 1, not {shown(fraction)}")


def _ask(
    chance: Chance, what: str, options: Sequence[object], weights: Sequence[int] | None
) -> int:
    if isinstance(chance, ByIndex):
        return chance.index(what, options, weights)
    places = [*range(len(options))] if weights is None else [*compress(count(), weights)]
    offered = tuple([options[place] for place in places])
    odds = (1,) * len(places) if weights is None else tuple(filter(None, weights))
    answer = chance.pick(what, offered, odds)
    for place, option in zip(places, offered, strict=True):
        if option is answer or (option == answer and is_boolean(option) == is_boolean(answer)):
            return place
    listed = ", ".join(map(repr, offered[:20])) + (", ..." if len(offered) > 20 else "")
    raise ChanceError(f"the {what} cannot be {shown(answer)}; the options are {listed}")


class Scripted:
    """A `Chance` that gives set answers in order, for tests and puzzles.

    Args:
        answers: What comes up, such as a die's face or a card. One that is not on offer raises
            `ChanceError`.
        then: What decides once the answers have run out. Without it, a further roll or draw
            raises `ChanceError`.

    Example:
        The first card to be drawn is a debt::

            chance = Scripted(debtcycle.Card.DEBT)
            state = debtcycle.apply(debtcycle.new_game(), debtcycle.Draw(), chance)
    """

    def __init__(self, *answers: object, then: Source | None = None) -> None:
        self._answers = list(reversed(answers))
        self._then = then

    @property
    def remaining(self) -> tuple[object, ...]:
        """The answers not yet used."""
        return tuple(reversed(self._answers))

    def pick(self, what: str, options: Sequence[T], weights: Sequence[int], /) -> T:
        """The next answer."""
        if self._answers:
            return cast(T, self._answers.pop())  # The rules check that it is an option.
        if self._then is None:
            raise ChanceError(f"the script has no answer left for the {what}")
        return pick(self._then, what, options, weights)

    def __repr__(self) -> str:
        return f"Scripted({', '.join(map(repr, self.remaining))})"
