"""What a row of the card list can say (DC13, DC14), and the published rows (DC2)."""

from collections.abc import Iterable
from typing import Literal, TypeAlias, final

import attrs

from cardrules._core.card_lists import (
    BaseEffect,
    Verb,
    changed_fields_repr,
    checked_title,
    effect_list,
    sparse,
    vocabulary,
)
from cardrules._core.checks import settle
from cardrules._core.errors import InvalidRules
from cardrules._core.names import Extensible, title_from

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
    """One thing that a card does (DC14): exactly one verb, and whom it reaches.

    An amount is from 0 to 1,000. The first three verbs need `to`, and do nothing when the target is
    the player. An effect that cannot work raises `cardrules.InvalidRules`.

    Attributes:
        give_debt: The player gives the target this many debts, or as many as they have left.
        swap_debts: If true, the player and the target exchange their debts.
        take_card: The player takes this many of the target's action cards, at random.
        discard_debt: The target discards this many debts.
        draw: The target draws this many cards.
        reverse: If true, play changes direction. It takes no target.
        extra_plays: The player may play this many more cards this turn. It takes no target.
        to: `"self"`, `"rolled"`, `"next"`, `"others"`, `"everyone"` or `"fewest_debts"`. For
            `discard_debt` and `draw` it is `"self"` by default.
        odds: From 1 to 9, to make the effect a gamble that needs a d10 of this or less.
        verb: The name of the verb that was given.
        amount: That verb's number, or 1 for a verb that is true.

    Example:
        This is what Gamble 30% does::

            Effect(discard_debt=1, odds=3)
    """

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
    """A kind of card, as a row of `Rules.cards` or `Rules.card_list` (DC13).

    A design that cannot work raises `cardrules.InvalidRules`.

    Attributes:
        title: What people see, in up to 40 characters. By default it is made from the card's
            name.
        count: How many copies the deck has, from 0 to 1,000.
        on_play: Up to 8 effects, which happen in order. Only one may be `extra_plays`.

    Example:
        To add a card::

            steal_3 = CardDesign(count=4, on_play=[Effect(give_debt=3, to="rolled")])
            rules = Rules(cards={"steal_3": steal_3})
    """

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
    """A kind of card. `str()` gives the name on its face.

    The members are the published kinds (DC2). A card of your own is a `Card` too, which you get by
    its name, as in `Card("audit")`. Own cards sort after the members, in order of name.

    Attributes:
        DEBT: It cannot be played, and is what each player tries to get rid of.
        STEAL_1: Give 1 of your debts to a rolled target.
        STEAL_2: Give 2 of your debts to a rolled target.
        REVERSE: Flip the direction of play.
        GAMBLE_30: Discard a debt if a d10 shows 3 or less.
        GAMBLE_50: Discard a debt if a d10 shows 5 or less.
        GAMBLE_70: Discard a debt if a d10 shows 7 or less.
        DISCARD: Discard a debt.
        DOUBLE_TURNS: Play two more cards this turn.
        DRAW_2: A rolled target draws 2 cards.
        DRAW_4: A rolled target draws 4 cards.
    """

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
