"""The rows of the army and class tables (DU1, DU2), and the published values."""

from typing import final

import attrs

from cardrules._core.checks import settle, sized, within
from cardrules._core.errors import InvalidRules
from cardrules._core.reprs import changed_fields_repr
from duelcreatures._engine.cards import HeroClass, Tier

MAX_COUNT = 100
MAX_MANA = 1_000
MAX_STAT = 10_000
MAX_ROUNDS = 10_000

STATS = ("attack", "defence", "health")


def _settle_ranges(row: object) -> None:
    for stat in STATS:
        low, high = (within(stat, end, 0, MAX_STAT) for end in sized(stat, getattr(row, stat), 2))
        if low > high:
            raise InvalidRules(stat, f"the range {low}-{high} is reversed")
        object.__setattr__(row, stat, (low, high))


@final
@attrs.frozen(kw_only=True)
class HeroStats:
    """The lowest and highest roll of each of a hero's stats."""

    attack: tuple[int, int] = (15, 18)
    defence: tuple[int, int] = (11, 12)
    health: tuple[int, int] = (51, 55)

    def __attrs_post_init__(self) -> None:
        _settle_ranges(self)


@final
@attrs.frozen(kw_only=True)
class TierStats:
    """How many creatures a tier has, their mana cost, and each stat's lowest and highest roll."""

    count: int
    cost: int
    attack: tuple[int, int]
    defence: tuple[int, int]
    health: tuple[int, int]

    def __attrs_post_init__(self) -> None:
        settle(self, count=(0, MAX_COUNT), cost=(0, MAX_MANA))
        _settle_ranges(self)


@final
@attrs.frozen(kw_only=True, repr=False)
class ClassBonus:
    """What a class adds to its hero and to every creature, and the mana that it brings."""

    hero_attack: int = 0
    hero_defence: int = 0
    hero_health: int = 0
    creature_attack: int = 0
    creature_defence: int = 0
    creature_health: int = 0
    hero_mana: int = 2
    """Hero mana gained each round."""
    extra_mana: int = 0
    """Mana added on top of the usual, once more for every `extra_mana_rounds` rounds."""
    extra_mana_rounds: int = 5

    def __attrs_post_init__(self) -> None:
        bonuses = [f"{card}_{stat}" for card in ("hero", "creature") for stat in STATS]
        settle(
            self,
            **dict.fromkeys(bonuses, (-MAX_STAT, MAX_STAT)),
            hero_mana=(0, MAX_MANA),
            extra_mana=(0, MAX_MANA),
            extra_mana_rounds=(1, MAX_ROUNDS),
        )

    def __repr__(self) -> str:
        return changed_fields_repr(self)


PUBLISHED_HERO = HeroStats()

PUBLISHED_TIERS = {
    Tier.BRONZE: TierStats(count=5, cost=3, attack=(1, 4), defence=(1, 2), health=(6, 10)),
    Tier.SILVER: TierStats(count=10, cost=5, attack=(5, 8), defence=(3, 4), health=(16, 20)),
    Tier.GOLD: TierStats(count=5, cost=7, attack=(9, 12), defence=(5, 6), health=(26, 30)),
}

PUBLISHED_BONUSES = {
    HeroClass.WARRIOR: ClassBonus(hero_attack=10, hero_defence=-4, creature_attack=2),
    HeroClass.GOLLUM: ClassBonus(hero_attack=-6, hero_defence=8, creature_defence=4),
    HeroClass.ELF: ClassBonus(hero_health=20, creature_health=5),
    HeroClass.WIZARD: ClassBonus(hero_mana=3, extra_mana=1),
}
