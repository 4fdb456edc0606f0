"""A position, secrets included.

Invariants, which `invariants.check_state` tests:

- Each pair has seat 0's entry, then seat 1's.
- Once a seat has a class, each card of its army is in exactly one of its deck, hand, lanes and
  graveyard, with the kind and cost of its id, and stats that rolls and effects could give.
- Decks, hands and graveyards are in id order, so a deck has no future in it.
- Only a creature in a lane is wounded or ready. The dead have health 0.
- While the game is open, both heroes live. Once it is over, nobody is to move and mana is 0.
"""

from typing import TYPE_CHECKING, Self, TypeVar, final

import attrs

from cardrules._core import game as shared
from cardrules._core.lazy import picture_of
from cardrules._core.names import Named
from cardrules._core.quick import plain_names
from duelcreatures._engine.cards import Cards, Creature, Hero, HeroClass, Lanes
from duelcreatures._engine.rules import Rules

T = TypeVar("T")


class Phase(Named):
    """The choice of classes, then the battle."""

    CHOOSE = 0
    BATTLE = 1


# Looking a member up on its enum is slow in Python 3.11, so the rules use these.
CHOOSE_PHASE, BATTLE_PHASE = Phase.CHOOSE, Phase.BATTLE


class Ending(Named):
    """Why a game ended."""

    HERO_DEFEATED = 0
    OUT_OF_CARDS = 1
    ROUND_LIMIT = 2


@final
@attrs.frozen
class Result(shared.Result):
    """Who won, each seat's payoff, and why the game ended."""

    reason: Ending


@final
@attrs.frozen(repr=False, weakref_slot=False)
class State:
    """The whole game. Only `rules`, `to_move` and `result` are public: read the rest by `view`."""

    rules: Rules
    to_move: int | None
    result: Result | None
    _round: int
    _phase: Phase
    _mana: int
    _classes: tuple[HeroClass | None, HeroClass | None]
    _heroes: tuple[Hero, Hero]
    _hero_mana: tuple[int, int]
    _lanes: tuple[Lanes, Lanes]
    _hands: tuple[Cards, Cards]
    _decks: tuple[Cards, Cards]
    _graveyards: tuple[Cards, Cards]
    _dying: tuple[tuple[int, int, str], ...] = ()
    """DU18's queue, of seat, lane and name. It is empty between moves."""

    def __repr__(self) -> str:
        # No hidden card, since reprs end up in logs.
        status = f"seat {self.to_move} to move" if self.result is None else repr(self.result)
        return (
            f"<duelcreatures.State round {self._round}, {self._phase.name.lower()} phase, "
            f"hero health {tuple(hero.health for hero in self._heroes)}, {status}>"
        )

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _repr_svg_(self) -> str:
        return picture_of(self)


@plain_names
class Draft:
    """A private copy of a state: how the library reads its fields, and how a step edits them.

    It has `State`'s slots, so freezing only changes its class. That is several times quicker
    than building a frozen instance, and lets each rule set just the fields that it is about.
    """

    __slots__ = vars(State)["__slots__"]

    if TYPE_CHECKING:
        field: tuple[list[Creature | None], list[Creature | None]]
        """`lanes` while `apply` runs, as lists that the rules edit in place."""

    def __init__(self, state: State) -> None:
        self.rules = state.rules
        self.to_move = state.to_move
        self.result = state.result
        self.round = state._round
        self.phase = state._phase
        self.mana = state._mana
        self.classes = state._classes
        self.heroes = state._heroes
        self.hero_mana = state._hero_mana
        self.lanes = state._lanes
        self.hands = state._hands
        self.decks = state._decks
        self.graveyards = state._graveyards
        self.dying = state._dying

    def freeze(self) -> State:
        self.__class__ = State  # type: ignore[assignment]
        return self  # type: ignore[return-value]


Draft.field = vars(Draft)["_lanes"]


def put(pair: tuple[T, T], seat: int, value: T) -> tuple[T, T]:
    """`pair` with `seat`'s entry replaced."""
    return (pair[0], value) if seat else (value, pair[1])
