"""Rolling an army (DU1, DU2)."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from cardrules._core.chance import Source, roller
from duelcreatures._engine.cards import (
    Creature,
    Hero,
    HeroClass,
    Tier,
    new_creature,
    new_hero,
)
from duelcreatures._engine.rules import Rules


class Design(NamedTuple):
    """One creature before it is rolled. The ranges include the class bonus."""

    id: int
    tier: Tier
    cost: int
    attack: range
    defence: range
    health: range


def _faces(ends: tuple[int, int], bonus: int) -> range:
    return range(ends[0] + bonus, ends[1] + bonus + 1)


@lru_cache(maxsize=64)
def army_designs(rules: Rules, seat: int, hero_class: HeroClass) -> tuple[Design, ...]:
    """A seat's creatures in id order: Bronze, then Silver, then Gold."""
    bonus = rules.class_bonuses[hero_class]
    tiers = [(tier, row) for tier, row in rules.tiers.items() for _ in range(row.count)]
    return tuple(
        Design(
            card_id,
            tier,
            row.cost,
            _faces(row.attack, bonus.creature_attack),
            _faces(row.defence, bonus.creature_defence),
            _faces(row.health, bonus.creature_health),
        )
        for card_id, (tier, row) in enumerate(tiers, seat * rules.army_size)
    )


def hero_ranges(rules: Rules, hero_class: HeroClass) -> tuple[range, range, range]:
    """DU2: no bonus to every creature reaches the hero."""
    bonus = rules.class_bonuses[hero_class]
    return (
        _faces(rules.hero.attack, bonus.hero_attack),
        _faces(rules.hero.defence, bonus.hero_defence),
        _faces(rules.hero.health, bonus.hero_health),
    )


def roll_hero(rules: Rules, hero_class: HeroClass, rng: Source) -> Hero:
    attack, defence, health = hero_ranges(rules, hero_class)
    roll = roller(rng)
    return new_hero(
        roll("hero attack", attack), roll("hero defence", defence), roll("hero health", health)
    )


def roll_creatures(designs: Iterable[Design], rng: Source) -> list[Creature]:
    """DU1: each stat of each card is rolled on its own."""
    roll = roller(rng)
    return [
        new_creature(
            card_id,
            tier,
            cost,
            roll("creature attack", attack),
            roll("creature defence", defence),
            roll("creature health", health),
            False,
        )
        for card_id, tier, cost, attack, defence, health in designs
    ]
