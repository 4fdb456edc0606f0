"""Heroes and creatures (DU1, DU2)."""

from bisect import insort
from collections.abc import Iterable
from operator import attrgetter
from typing import TypeAlias, final

import attrs

from cardrules._core.named import Named
from cardrules._core.quick import quick_constructor


class Tier(Named):
    """How strong, and how dear, a creature is."""

    BRONZE = 0
    SILVER = 1
    GOLD = 2


class HeroClass(Named):
    """A set of bonuses that a player picks before the battle."""

    WARRIOR = 0
    GOLLUM = 1
    ELF = 2
    WIZARD = 3


@final
@attrs.frozen(weakref_slot=False)
class Hero:
    """A hero's stats, class bonus included. `health` stops at 0."""

    attack: int
    defence: int
    health: int


@final
@attrs.frozen(weakref_slot=False)
class Creature:
    """One card, class bonus included. `id` is unique in the game; `health` stops at 0."""

    id: int
    tier: Tier
    cost: int
    attack: int
    defence: int
    health: int
    ready: bool = False
    """Whether an enemy turn has passed since it was summoned, so that it attacks."""


Cards: TypeAlias = tuple[Creature, ...]  # in id order
Lanes: TypeAlias = tuple[Creature | None, ...]

NO_HERO = Hero(0, 0, 0)

new_creature = quick_constructor(Creature)
new_hero = quick_constructor(Hero)


BY_ID = attrgetter("id")


def in_id_order(cards: Iterable[Creature]) -> Cards:
    return tuple(sorted(cards, key=BY_ID))


def with_card(cards: Cards, card: Creature) -> Cards:
    more = [*cards]
    insort(more, card, key=BY_ID)
    return tuple(more)


def changed(card: Creature, health: int, ready: bool) -> Creature:
    return new_creature(card.id, card.tier, card.cost, card.attack, card.defence, health, ready)
