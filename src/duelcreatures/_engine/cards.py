"""Heroes and creatures (DU1, DU2)."""

from functools import lru_cache
from typing import TypeAlias, final

import attrs

from cardrules._core.named import Named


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
@attrs.frozen
class Hero:
    """A hero's stats, class bonus included. `health` stops at 0."""

    attack: int
    defence: int
    health: int


@final
@attrs.frozen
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

# Finding a frozen instance is quicker than building it, and states then share their cards.
shared_creature = lru_cache(maxsize=1 << 15)(Creature)
shared_hero = lru_cache(maxsize=1 << 12)(Hero)


def changed(card: Creature, health: int, ready: bool) -> Creature:
    return shared_creature(card.id, card.tier, card.cost, card.attack, card.defence, health, ready)
