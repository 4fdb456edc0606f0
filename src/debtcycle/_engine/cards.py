"""The kinds of card (DC2), and piles of them."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeAlias

from cardrules._core.named import Named


class Card(Named):
    """A kind of card. `str()` gives the name on its face."""

    DEBT = 0
    STEAL_1 = 1
    STEAL_2 = 2
    REVERSE = 3
    GAMBLE_30 = 4
    GAMBLE_50 = 5
    GAMBLE_70 = 6
    DISCARD = 7
    DOUBLE_TURNS = 8
    DRAW_2 = 9
    DRAW_4 = 10

    def __str__(self) -> str:
        word, _, rest = self.name.title().partition("_")
        if rest.isdigit():
            return f"{word} {rest}%" if word == "Gamble" else f"{word} x{rest}"
        return f"{word} {rest}".strip()


CARDS = tuple(Card)
# Looking a member up on its enum is slow in Python 3.11, so the rules use these.
DEBT, DOUBLE_TURNS = Card.DEBT, Card.DOUBLE_TURNS

Pile: TypeAlias = tuple[int, ...]  # a count for each kind, in Card order

EMPTY_PILE: Pile = (0,) * len(CARDS)


def pile_of(cards: Iterable[Card]) -> Pile:
    counts = list(EMPTY_PILE)
    for card in cards:
        counts[card._value_] += 1  # `.value` is slower, and this runs for every card.
    return tuple(counts)


@lru_cache(maxsize=1024)
def cards_in(pile: Pile) -> tuple[Card, ...]:
    cards: tuple[Card, ...] = ()
    for card, count in zip(CARDS, pile, strict=True):
        if count:
            cards += (card,) * count
    return cards


def plus(counts: tuple[int, ...], index: int, amount: int) -> tuple[int, ...]:
    changed = [*counts]
    changed[index] += amount
    return tuple(changed)
