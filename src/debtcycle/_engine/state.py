"""A position, secrets included, and its piles of cards, which have no order.

Invariants, which `positions.check` tests:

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
from cardrules._core.quick import quick_drafter
from debtcycle._engine.cards import Card
from debtcycle._engine.rules import Rules

Pile: TypeAlias = tuple[int, ...]  # a count for each of the rules' kinds

DEBTS = 0  # The place of the debts in a pile.


def pile_of(cards: Iterable[Card], rules: Rules, field: str = "cards") -> Pile:
    places = rules._places
    counts = [0] * len(places)
    try:
        for card in cards:
            counts[places[card]] += 1
    except KeyError:
        known = [kind.name.lower() for kind in places]
        raise InvalidState(field, no_such("card", card.name.lower(), known)) from None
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
    """The two halves of a round.

    Attributes:
        DRAW: Each player in turn draws a card.
        PLAY: Each player in turn plays a card or passes.
    """

    DRAW = 0
    PLAY = 1


DRAW_PHASE, PLAY_PHASE = Phase.DRAW, Phase.PLAY


class Ending(Named):
    """Why a game ended. After each action these are checked in order.

    Attributes:
        DEBT_FREE: A player has no debt left.
        DECK_EMPTY: The deck ran out, so the least debt wins.
        ROUND_LIMIT: The last round was played, so the least debt wins.
    """

    DEBT_FREE = 0
    DECK_EMPTY = 1
    ROUND_LIMIT = 2


@final
@attrs.frozen
class Result(shared.Result):
    """Who won, and why the game ended.

    Attributes:
        winners: The seats that share the win. It is never empty.
        payoffs: A number for each seat: 1/k for each of k winners, and 0 for the rest.
        reason: The `Ending` that happened.
    """

    reason: Ending


@attrs.define(eq=False, repr=False, weakref_slot=False)
class Draft:
    """The fields of a state, while a step sets them. Only the library reads the private ones."""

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

    def _freeze(self) -> "State":
        """Changing the class is several times quicker than building a frozen instance."""
        self.__class__ = State
        return self  # type: ignore[return-value]


@final
@attrs.frozen(repr=False, weakref_slot=False)
class State(Draft):
    """The whole game at one moment, secrets included. Read it through `view`.

    A state never changes, so you can try several moves from it, or use it as a key in a dict.
    Equal positions are equal however they were reached. A deck has no order, so no state holds
    the future. States come from `new_game`, `apply`, `position`, `sample_state` and `from_json`.
    A notebook draws one as a spectator sees it.

    Attributes:
        rules: The rule set of this game.
        to_move: The seat whose move it is, counted from 0, or `None` once the game is over.
        result: How the game ended, or `None` while it is open.
    """

    def __repr__(self) -> str:
        # No hidden card, since reprs end up in logs.
        status = f"seat {self.to_move} to move" if self.result is None else repr(self.result)
        return (
            f"<debtcycle.State round {self._round}, {self._phase.name.lower()} phase, "
            f"debts {self._debts}, {status}>"
        )

    def __deepcopy__(self, memo: object) -> Self:
        return self

    _repr_svg_ = picture_of


draft_of = quick_drafter(Draft)
