"""The rule sets in which the network is trusted to choose moves: those like its training."""

from functools import lru_cache

from duelcreatures._engine.cards import Tier
from duelcreatures._engine.rules import Rules

_OPTIONS = {
    "hand_size": (3, 8),
    "lanes": (2, 8),
    "starting_mana": (2, 10),
    "mana_growth_rounds": (1, 5),
    "max_mana": (5, 15),
    "second_seat_bonus": (0, 5),
    "defence_percent": (0, 100),
    "min_damage": (0, 3),
    "hero_attack_cost": (5, 16),
    "fatigue_damage": (0, 4),
    "max_rounds": (8, 10_000),
}
_HERO = {"attack": (10, 25), "defence": (7, 20), "health": (26, 81)}
_TIERS = {
    Tier.BRONZE: {"attack": (0, 9), "defence": (0, 8), "health": (4, 13)},
    Tier.SILVER: {"attack": (2, 13), "defence": (1, 10), "health": (11, 26)},
    Tier.GOLD: {"attack": (6, 17), "defence": (3, 12), "health": (18, 39)},
}
_COUNTS_AND_COSTS = {
    Tier.BRONZE: {"count": (2, 8), "cost": (1, 5)},
    Tier.SILVER: {"count": (5, 16), "cost": (3, 7)},
    Tier.GOLD: {"count": (2, 8), "cost": (5, 9)},
}
_BONUSES = {
    "hero_attack": (-10, 14),
    "hero_defence": (-7, 11),
    "hero_health": (-10, 30),
    "creature_attack": (0, 4),
    "creature_defence": (0, 6),
    "creature_health": (0, 9),
    "hero_mana": (1, 4),
    "extra_mana": (0, 2),
}


@lru_cache(maxsize=64)
def is_familiar(rules: Rules) -> bool:
    rows = [(rules, _OPTIONS), (rules.hero, _HERO)]
    rows += [(row, _TIERS[tier] | _COUNTS_AND_COSTS[tier]) for tier, row in rules.tiers.items()]
    rows += [(row, _BONUSES) for row in rules.class_bonuses.values()]
    return all(
        _within(getattr(row, name), *ends) for row, limits in rows for name, ends in limits.items()
    )


def _within(value: int | tuple[int, int], least: int, most: int) -> bool:
    low, high = value if isinstance(value, tuple) else (value, value)
    return least <= low and high <= most
