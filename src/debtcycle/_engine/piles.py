"""Piles of cards, which have no order."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeAlias

from cardrules._core.errors import InvalidState
from cardrules._core.spelling import no_such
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
