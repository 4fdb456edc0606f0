"""The options of a game."""

from collections.abc import Mapping
from typing import final

import attrs

from cardrules._core.card_lists import RulesWithCards, own_cards
from cardrules._core.checks import printable, settle, switch, within
from cardrules._core.errors import InvalidRules
from cardrules._core.names import is_own, member_spellings
from cardrules._core.rule_table import RuleTable, changed_fields_repr, sparse, table_of, whole_table
from debtcycle._engine.cards import DEBT, MAX_COUNT, PUBLISHED, Card, CardDesign, Effect, extension

MAX_PLAYERS = 8
MAX_ROUNDS = 10_000

_PUBLISHED_NAMES = member_spellings(Card)


def _deck(counts: Mapping[Card, int]) -> RuleTable[Card, int]:
    checked = {}
    for card, count in whole_table("deck", Card, counts).items():
        name = card.name.lower()
        if is_own(card):
            raise InvalidRules(f"deck.{name}", f"an own card's count goes in cards.{name}.count")
        checked[card] = within(f"deck.{name}", count, 0, MAX_COUNT)
    return table_of(checked)


def _cards(designs: Mapping[str, CardDesign]) -> RuleTable[str, CardDesign]:
    return own_cards(designs, CardDesign, _PUBLISHED_NAMES)


_PUBLISHED_DECK = _deck({card: row.count for card, row in PUBLISHED.items()})
_NO_CARDS = _cards({})


class _CardList(RulesWithCards):
    __slots__ = ("_deck", "_kinds", "_on_play", "_places", "_playable", "card_list")
    card_list: RuleTable[Card, CardDesign]
    """Every kind with its title, count and effects: the published ones, then own ones by name."""
    _kinds: tuple[Card, ...]
    """The keys of `card_list`."""
    _places: Mapping[Card, int]
    _deck: tuple[int, ...]
    _on_play: tuple[tuple[Effect, ...], ...]
    _playable: tuple[tuple[Card | None, ...], ...]
    """The kinds, with `None` for those that cannot be played: before and after an extension."""

    def _list(self, deck: Mapping[Card, int], cards: Mapping[str, CardDesign]) -> None:
        """DC13: own cards are further rows of the published list."""
        rows = {
            card: row if row.count == deck[card] else attrs.evolve(row, count=deck[card])
            for card, row in PUBLISHED.items()
        }
        for name, row in cards.items():
            rows[Card(name)] = attrs.evolve(row, title=row.title or str(Card(name)))
        playable = {None if card is DEBT else card: row for card, row in rows.items()}
        self._keep(
            card_list=table_of(rows),
            _kinds=tuple(rows),
            _members=tuple(rows),
            _places={card: place for place, card in enumerate(rows)},
            _deck=tuple([row.count for row in rows.values()]),
            _on_play=tuple([row.on_play for row in rows.values()]),
            _playable=(
                tuple(playable),
                tuple([None if extension(row) else card for card, row in playable.items()]),
            ),
        )

    def title(self, of: Card | str, /) -> str:
        """What people call a card or its name, with any control character spelled out."""
        card = Card(of)
        return printable((card in self._places and self.card_list[card].title) or str(card))


@final
@sparse("cards")
@attrs.frozen(kw_only=True, cache_hash=True, repr=False)
class Rules(_CardList):
    """A rule set, checked when built. The defaults are the published table game."""

    players: int = 4
    deck: RuleTable[Card, int] = attrs.field(default=_PUBLISHED_DECK, converter=_deck)
    starting_debt: int = 4
    max_rounds: int | None = 10
    must_play: bool = False
    self_target: bool = True
    lost_gamble_draws: int = 0
    reverse_restarts: bool = False
    cards: RuleTable[str, CardDesign] = attrs.field(default=_NO_CARDS, converter=_cards)

    def __attrs_post_init__(self) -> None:
        self._list(self.deck, self.cards)
        if not any(self._deck):
            raise InvalidRules("deck", "must hold at least one card")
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
