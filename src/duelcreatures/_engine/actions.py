"""What a player can do."""

from typing import SupportsIndex, TypeAlias, final

import attrs

from cardrules._core.checks import integer, shown
from duelcreatures._engine.cards import HeroClass


def _card_id(value: SupportsIndex) -> int:
    return integer("card_id", value)


def _lane(value: SupportsIndex) -> int:
    return integer("lane", value)


def _lane_or_hero(value: SupportsIndex | None) -> int | None:
    return None if value is None else integer("lane", value)


@final
@attrs.frozen(repr=False)
class ChooseClass:
    """Pick a class, which rolls the seat's army and deals its hand."""

    hero_class: HeroClass

    def __attrs_post_init__(self) -> None:
        if not isinstance(self.hero_class, HeroClass):
            raise TypeError(f"hero_class must be a HeroClass, not {shown(self.hero_class)}")

    def __repr__(self) -> str:
        return f"ChooseClass({self.hero_class!r})"


@final
@attrs.frozen
class Summon:
    """Pay for a creature in the hand, and put it in an empty lane."""

    card_id: int = attrs.field(converter=_card_id)
    lane: int = attrs.field(converter=_lane)


@final
@attrs.frozen
class HeroAttack:
    """Pay hero mana to hit the enemy creature in `lane`, or with `None` the enemy hero."""

    lane: int | None = attrs.field(converter=_lane_or_hero)


@final
@attrs.frozen
class EndTurn:
    """Let the ready creatures attack, and pass the turn."""


Action: TypeAlias = ChooseClass | Summon | HeroAttack | EndTurn
