"""Heroes and creatures (DU1, DU2)."""

from bisect import insort
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Literal, TypeAlias, final

import attrs

from cardrules._core.named import Extensible, Named
from cardrules._core.quick import quick_constructor, quick_copier
from cardrules._core.sparse import sparse

Keyword: TypeAlias = Literal["charge", "defender", "guard", "ward", "lethal", "drain", "trample"]


class Tier(Named):
    """How strong, and how dear, a creature is."""

    BRONZE = 0
    SILVER = 1
    GOLD = 2


DEFAULT_TIER = Tier.BRONZE  # DU14


class HeroClass(Extensible):
    """A set of bonuses that a player picks before the battle. `HeroClass("monk")` is an own one."""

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
@sparse("name", "keywords")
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
    name: str | None = None
    """An own card's name. A tier's plain creature has none."""
    keywords: tuple[Keyword, ...] = ()
    """Those that it has now, in alphabetical order."""

    @property
    def kind(self) -> str:
        """Its key in `rules.card_list`: its name, or else its tier's."""
        return self.name or self.tier._name_.lower()

    def __reduce__(self) -> tuple[object, ...]:
        return Creature, _FIELDS(self)  # Quicker to load than attrs' own way.


Cards: TypeAlias = tuple[Creature, ...]  # in id order
Lanes: TypeAlias = tuple[Creature | None, ...]

NO_HERO = Hero(0, 0, 0)

new_creature = quick_constructor(Creature)
new_hero = quick_constructor(Hero)
changed: Callable[[Creature, int, bool], Creature] = quick_copier(Creature, "health", "ready")

_FIELDS = attrgetter(*attrs.fields_dict(Creature))
BY_ID = attrgetter("id")


def in_id_order(cards: Iterable[Creature]) -> Cards:
    return tuple(sorted(cards, key=BY_ID))


def with_card(cards: Cards, card: Creature) -> Cards:
    more = [*cards]
    insort(more, card, key=BY_ID)
    return tuple(more)


def without_ward(card: Creature) -> Creature:
    return attrs.evolve(card, keywords=tuple([each for each in card.keywords if each != "ward"]))
