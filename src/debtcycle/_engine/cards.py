"""What a row of the card list can say (DC13, DC14), and the published rows (DC2)."""

from collections.abc import Iterable
from typing import Literal, TypeAlias, final

import attrs

from cardrules._core.card_lists import BaseEffect, Verb, checked_title, effect_list, vocabulary
from cardrules._core.checks import settle
from cardrules._core.errors import InvalidRules
from cardrules._core.names import Extensible, title_from
from cardrules._core.rule_table import changed_fields_repr, sparse

MAX_COUNT = 1_000

Target: TypeAlias = Literal["self", "rolled", "next", "others", "everyone", "fewest_debts"]
TARGETS: tuple[Target, ...] = vocabulary("target", Target)

VERB_FORMS = {
    "give_debt": Verb(targeted=True),
    "swap_debts": Verb(targeted=True),
    "take_card": Verb(targeted=True),
    "discard_debt": Verb(targeted=True, default_target="self"),
    "draw": Verb(targeted=True, default_target="self"),
    "reverse": Verb(targeted=False),
    "extra_plays": Verb(targeted=False),
}
VERBS = tuple(VERB_FORMS)


@final
@sparse()
@attrs.frozen(kw_only=True, repr=False)
class Effect(BaseEffect):
    """One thing that a card does: one verb, its target, and `odds` in ten if it is a gamble."""

    give_debt: int | None = None
    swap_debts: bool = False
    take_card: int | None = None
    discard_debt: int | None = None
    draw: int | None = None
    reverse: bool = False
    extra_plays: int | None = None
    to: Target | None = None
    odds: int | None = None

    def __attrs_post_init__(self) -> None:
        self._settle(VERB_FORMS, TARGETS)
        if self.odds is not None:
            settle(self, odds=(1, 9))

    __repr__ = changed_fields_repr


def _on_play(effects: Iterable[Effect]) -> tuple[Effect, ...]:
    checked = effect_list("on_play", effects, Effect)
    if sum(effect.extra_plays is not None for effect in checked) > 1:
        raise InvalidRules("on_play", "may have extra_plays only once")
    return checked


@final
@sparse()
@attrs.frozen(kw_only=True, repr=False)
class CardDesign:
    """A kind of card: how many the deck has, and what it does."""

    title: str | None = attrs.field(default=None, converter=checked_title)
    count: int
    on_play: tuple[Effect, ...] = attrs.field(default=(), converter=_on_play)

    def __attrs_post_init__(self) -> None:
        settle(self, count=(0, MAX_COUNT))

    __repr__ = changed_fields_repr


def extension(design: CardDesign) -> Effect | None:
    """The effect by which a card can extend a turn, if it has one."""
    return next((effect for effect in design.on_play if effect.extra_plays is not None), None)


class Card(Extensible):
    """A kind of card. `str()` gives the name on its face, and `Card("audit")` an own kind."""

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
        return (self in PUBLISHED and PUBLISHED[self].title) or title_from(self._name_)


def _row(title: str, count: int, *on_play: Effect) -> CardDesign:
    return CardDesign(title=title, count=count, on_play=on_play)


PUBLISHED = {
    Card.DEBT: _row("Debt", 45),
    Card.STEAL_1: _row("Steal x1", 8, Effect(give_debt=1, to="rolled")),
    Card.STEAL_2: _row("Steal x2", 5, Effect(give_debt=2, to="rolled")),
    Card.REVERSE: _row("Reverse", 6, Effect(reverse=True)),
    Card.GAMBLE_30: _row("Gamble 30%", 15, Effect(discard_debt=1, odds=3)),
    Card.GAMBLE_50: _row("Gamble 50%", 8, Effect(discard_debt=1, odds=5)),
    Card.GAMBLE_70: _row("Gamble 70%", 4, Effect(discard_debt=1, odds=7)),
    Card.DISCARD: _row("Discard", 15, Effect(discard_debt=1)),
    Card.DOUBLE_TURNS: _row("Double Turns", 6, Effect(extra_plays=2)),
    Card.DRAW_2: _row("Draw x2", 5, Effect(draw=2, to="rolled")),
    Card.DRAW_4: _row("Draw x4", 3, Effect(draw=4, to="rolled")),
}

# Looking a member up on its enum is slow in Python 3.11, so the rules use this.
DEBT = Card.DEBT
