"""A position, secrets included, and its piles of cards, which have no order.

Invariants, which `invariants.check_state` tests:

- For each kind, the deck, hands, debts and discard pile add up to the rules' count.
- Every pile is a count for each kind, so the deck has no order. A hand has no debts.
- `waiting` has a bit for each seat whose turn in this phase is still to come.
- While the game is open, everyone has a debt and the deck has a card.
- Once it is over, nobody is to move or waiting, and no play is left.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Self, TypeAlias, final

import attrs

from cardrules._core import game as shared
from cardrules._core.errors import InvalidState
from cardrules._core.lazy import picture_of
from cardrules._core.names import Named, no_such
from cardrules._core.quick import plain_names
from debtcycle._engine.cards import Card
from debtcycle._engine.rules import Rules

Pile: TypeAlias = tuple[int, ...]  # a count for each of the rules' kinds

DEBTS = 0  # The place of the debts in a pile.


def pile_of(cards: Iterable[Card], rules: Rules, field: str = "cards") -> Pile:
    places = rules._places
    counts = [0] * len(places)
    for card in cards:
        if card not in places:
            known = [kind.name.lower() for kind in places]
            raise InvalidState(field, no_such("card", card.name.lower(), known))
        counts[places[card]] += 1
    return tuple(counts)


@lru_cache(maxsize=1024)
def cards_in(pile: Pile, kinds: tuple[Card, ...]) -> tuple[Card, ...]:
    cards: tuple[Card, ...] = ()
    for card, count in zip(kinds, pile, strict=True):
        if count:
            cards += (card,) * count
    return cards


def plus(counts: tuple[int, ...], index: int, amount: int) -> tuple[int, ...]:
    changed = [*counts]
    changed[index] += amount
    return tuple(changed)


class Phase(Named):
    """The two halves of a round."""

    DRAW = 0
    PLAY = 1


DRAW_PHASE, PLAY_PHASE = Phase.DRAW, Phase.PLAY


class Ending(Named):
    """Why a game ended."""

    DEBT_FREE = 0
    DECK_EMPTY = 1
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
    _direction: int
    _leader: int
    _waiting: int
    _plays_left: int
    _doubled: bool
    _debts: tuple[int, ...]
    _hands: tuple[Pile, ...]
    _deck: Pile
    _discard: Pile

    def __repr__(self) -> str:
        # No hidden card, since reprs end up in logs.
        status = f"seat {self.to_move} to move" if self.result is None else repr(self.result)
        return (
            f"<debtcycle.State round {self._round}, {self._phase.name.lower()} phase, "
            f"debts {self._debts}, {status}>"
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

    def __init__(self, state: State) -> None:
        self.rules = state.rules
        self.to_move = state.to_move
        self.result = state.result
        self.round = state._round
        self.phase = state._phase
        self.direction = state._direction
        self.leader = state._leader
        self.waiting = state._waiting
        self.plays_left = state._plays_left
        self.doubled = state._doubled
        self.debts = state._debts
        self.hands = state._hands
        self.deck = state._deck
        self.discard = state._discard

    def freeze(self) -> State:
        self.__class__ = State  # type: ignore[assignment]
        return self  # type: ignore[return-value]
