"""What a player can do."""

from typing import TypeAlias, final

import attrs

from cardrules._core.checks import shown
from debtcycle._engine.cards import Card


@final
@attrs.frozen
class Draw:
    """Take a card from the deck: the one move of the draw phase."""


@final
@attrs.frozen(repr=False)
class Play:
    """Play an action card from the hand."""

    card: Card

    def __attrs_post_init__(self) -> None:
        if not isinstance(self.card, Card):
            raise TypeError(f"card must be a Card, not {shown(self.card)}")

    def __repr__(self) -> str:
        return f"Play({self.card!r})"


@final
@attrs.frozen
class Pass:
    """End the turn, giving up any plays that remain."""


Action: TypeAlias = Draw | Play | Pass
