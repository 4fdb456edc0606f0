"""The options of a game."""

import pkgutil
from collections.abc import Mapping
from typing import final

import attrs

from cardrules._core.card_lists import (
    RulesWithCards,
    RuleTable,
    own_cards,
    short_repr,
    sparse,
    table_of,
    whole_table,
)
from cardrules._core.checks import printable, settle, switch, within
from cardrules._core.errors import InvalidRules
from cardrules._core.names import is_own, member_spellings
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
    """What `Rules` works out about its cards. Each tuple has an entry for each of `_kinds`."""

    __slots__ = ("_deck", "_kinds", "_on_play", "_places", "_playable", "card_list")
    card_list: RuleTable[Card, CardDesign]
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
        """What people call a card, given as a `Card` or by name. It is safe to print."""
        card = Card(of)
        return printable((card in self._places and self.card_list[card].title) or str(card))


@final
@sparse("cards")
@attrs.frozen(kw_only=True, cache_hash=True, repr=False)
class Rules(_CardList):
    """A rule set. The defaults are the published game, and every option is a keyword.

    It is frozen and hashable, so use `attrs.evolve` to vary one. Every rule set within the limits
    below gives a game that ends. Anything else raises `cardrules.InvalidRules`, which names the
    option. Ids such as DC5 are those of the manual's page of rules.

    Attributes:
        players: How many play, from 2 to 8 (DC1). The default is 4.
        deck: How many of each published `Card` the deck has, from 0 to 1,000 (DC2). The default
            is the designers' 120 cards. With own cards, it must hold at least one.
        starting_debt: The debts that each player begins with, from 1 to 1,000 (DC3). The
            default is 4.
        max_rounds: The last round, from 1 to 10,000, or `None` for no limit (DC11). The default
            is 10.
        must_play: If true, only a player with nothing to play may pass (DC5). The default is
            false.
        self_target: If true, as by default, a target roll can land on the player (DC6).
        lost_gamble_draws: The cards that a player draws for a lost gamble, from 0 to 1,000
            (DC8). The default is 0.
        reverse_restarts: If true, every other seat gets a turn after a Reverse, and its player
            opens all later phases (DC9). The default is false.
        cards: Up to 50 cards of your own, each a `CardDesign` under its name (DC13). By default
            there are none.
        card_list: Each `Card` of these rules with its `CardDesign`: the published kinds, and
            then own ones in order of name. It is worked out from the options.

    Example:
        For three players and fewer debts in the deck::

            Rules(players=3, deck=Rules().deck.replace(Card.DEBT, 30))
    """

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
        """The game as the designers' own program plays it, where that departs from their text.

        It has `must_play=True`, `self_target=False`, `lost_gamble_draws=1` and
        `reverse_restarts=True`.
        """
        return cls(
            players=players,
            must_play=True,
            self_target=False,
            lost_gamble_draws=1,
            reverse_restarts=True,
        )

    __repr__ = short_repr

    def _repr_html_(self) -> str:
        # By name, since the rules may not import what draws them.
        return str(pkgutil.resolve_name("debtcycle._game.picture:rules_html")(self))


DEFAULT_RULES = Rules()
