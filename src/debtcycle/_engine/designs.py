"""What a row of the card list can say (DC13, DC14)."""

from collections.abc import Iterable
from typing import Literal, TypeAlias, final

import attrs

from cardrules._core.card_lists import BaseEffect, Verb, checked_title, effect_list, vocabulary
from cardrules._core.checks import settle
from cardrules._core.errors import InvalidRules
from cardrules._core.sparse import changed_fields_repr, sparse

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
