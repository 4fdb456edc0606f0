"""The options of a game."""

from collections.abc import Mapping
from typing import final

import attrs

from cardrules._core.checks import settle, switch, within
from cardrules._core.errors import InvalidRules
from cardrules._core.reprs import changed_fields_repr
from cardrules._core.rule_table import RuleTable, whole_table
from debtcycle._engine.cards import Card

MAX_PLAYERS = 8
MAX_COUNT = 1_000
MAX_ROUNDS = 10_000


def _deck(counts: Mapping[Card, int]) -> RuleTable[Card, int]:
    checked = {
        card: within(f"deck.{card.name.lower()}", count, 0, MAX_COUNT)
        for card, count in whole_table("deck", Card, counts).items()
    }
    if not any(checked.values()):
        raise InvalidRules("deck", "must hold at least one card")
    return whole_table("deck", Card, checked)


_PUBLISHED_DECK = _deck(
    {
        Card.DEBT: 45,
        Card.STEAL_1: 8,
        Card.STEAL_2: 5,
        Card.REVERSE: 6,
        Card.GAMBLE_30: 15,
        Card.GAMBLE_50: 8,
        Card.GAMBLE_70: 4,
        Card.DISCARD: 15,
        Card.DOUBLE_TURNS: 6,
        Card.DRAW_2: 5,
        Card.DRAW_4: 3,
    }
)


@final
@attrs.frozen(kw_only=True, cache_hash=True, repr=False)
class Rules:
    """A rule set, checked when built. The defaults are the published table game."""

    players: int = 4
    deck: RuleTable[Card, int] = attrs.field(default=_PUBLISHED_DECK, converter=_deck)
    starting_debt: int = 4
    max_rounds: int | None = 10
    must_play: bool = False
    self_target: bool = True
    lost_gamble_draws: int = 0
    reverse_restarts: bool = False

    def __attrs_post_init__(self) -> None:
        settle(
            self,
            players=(2, MAX_PLAYERS),
            starting_debt=(1, MAX_COUNT),
            lost_gamble_draws=(0, MAX_COUNT),
        )
        if self.max_rounds is not None:
            settle(self, max_rounds=(1, MAX_ROUNDS))
        for field in ("must_play", "self_target", "reverse_restarts"):
            object.__setattr__(self, field, switch(field, getattr(self, field)))

    @classmethod
    def digital(cls, players: int = 4) -> "Rules":
        """The game as the designers' own program plays it."""
        return cls(
            players=players,
            must_play=True,
            self_target=False,
            lost_gamble_draws=1,
            reverse_restarts=True,
        )

    def __repr__(self) -> str:
        return changed_fields_repr(self)


DEFAULT_RULES = Rules()
