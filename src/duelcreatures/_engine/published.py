"""The published card list and classes (DU1, DU2). No other code knows one by its name."""

from duelcreatures._engine.cards import HeroClass, Tier
from duelcreatures._engine.designs import ClassBonus, HeroStats, TierStats

HERO = HeroStats()

TIERS = {
    Tier.BRONZE: TierStats(count=5, cost=3, attack=(1, 4), defence=(1, 2), health=(6, 10)),
    Tier.SILVER: TierStats(count=10, cost=5, attack=(5, 8), defence=(3, 4), health=(16, 20)),
    Tier.GOLD: TierStats(count=5, cost=7, attack=(9, 12), defence=(5, 6), health=(26, 30)),
}

BONUSES = {
    HeroClass.WARRIOR: ClassBonus(hero_attack=10, hero_defence=-4, creature_attack=2),
    HeroClass.GOLLUM: ClassBonus(hero_attack=-6, hero_defence=8, creature_defence=4),
    HeroClass.ELF: ClassBonus(hero_health=20, creature_health=5),
    HeroClass.WIZARD: ClassBonus(hero_mana=3, extra_mana=1),
}

PLAIN_CLASS = HeroClass.WIZARD
"""The class that adds to no stat."""

BALANCED_BONUSES = {
    HeroClass.WARRIOR: ClassBonus(hero_attack=2, hero_defence=-1, hero_health=8, creature_attack=1),
    HeroClass.GOLLUM: ClassBonus(
        hero_attack=-1, hero_defence=2, creature_defence=2, creature_health=1
    ),
    HeroClass.ELF: ClassBonus(hero_defence=-1, hero_health=10, creature_health=4),
    HeroClass.WIZARD: ClassBonus(hero_attack=-1, hero_mana=3, extra_mana=1),
}
"""Seat 1 picks the answer to seat 0's class, so every pairing must be close. That takes milder
bonuses: any that are as large as the published ones beat each other in a circle."""
