"""Rolling an army (DU1, DU2, DU14), and the most that its effects can do."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from operator import attrgetter

import attrs

from cardrules._core.chance import Source, dice_of, roll_dice
from duelcreatures._engine.cards import (
    TRIGGERS,
    Creature,
    Hero,
    HeroClass,
    Keyword,
    Tier,
    new_creature,
    new_hero,
)
from duelcreatures._engine.rules import Rules

_DICE = attrgetter("dice")
_HERO_ROLLS = ("hero attack", "hero defence", "hero health")
_CREATURE_ROLLS = ("creature attack", "creature defence", "creature health")


@attrs.frozen
class UnrolledCreature:
    """One creature before it is rolled. The ranges include the class bonus."""

    id: int
    tier: Tier
    cost: int
    attack: range
    defence: range
    health: range
    name: str | None
    keywords: tuple[Keyword, ...]
    dice: tuple[tuple[int, float], ...] = attrs.field(init=False)

    @dice.default
    def _dice(self) -> tuple[tuple[int, float], ...]:
        return dice_of(self.attack, self.defence, self.health)


def _faces(ends: tuple[int, int], bonus: int) -> range:
    return range(ends[0] + bonus, ends[1] + bonus + 1)


@lru_cache(maxsize=64)
def army_designs(rules: Rules, seat: int, hero_class: HeroClass) -> tuple[UnrolledCreature, ...]:
    """A seat's creatures in id order, which is that of the card list."""
    bonus, kinds = rules.class_bonuses[hero_class], rules.card_list
    army = [(name, kinds[name]) for name, n in rules.army(hero_class).items() for _ in range(n)]
    return tuple(
        UnrolledCreature(
            card_id,
            row.tier,
            row.cost,
            _faces(row.attack, bonus.creature_attack),
            _faces(row.defence, bonus.creature_defence),
            _faces(row.health, bonus.creature_health),
            name if name in rules.cards else None,
            row.keywords,
        )
        for card_id, (name, row) in enumerate(army, seat * rules.army_size)
    )


def hero_ranges(rules: Rules, hero_class: HeroClass) -> tuple[range, range, range]:
    """DU2: no bonus to every creature reaches the hero."""
    bonus = rules._bonuses[hero_class]
    return (
        _faces(rules.hero.attack, bonus.hero_attack),
        _faces(rules.hero.defence, bonus.hero_defence),
        _faces(rules.hero.health, bonus.hero_health),
    )


@lru_cache(maxsize=64)
def _hero_dice(rules: Rules, hero_class: HeroClass) -> tuple[tuple[int, float], ...]:
    return dice_of(*hero_ranges(rules, hero_class))


def roll_hero(rules: Rules, hero_class: HeroClass, rng: Source) -> Hero:
    return new_hero(*roll_dice(rng, _HERO_ROLLS, _hero_dice(rules, hero_class)))


def roll_creatures(designs: Sequence[UnrolledCreature], rng: Source) -> list[Creature]:
    """DU1: each stat of each card is rolled on its own."""
    rolls = iter(roll_dice(rng, _CREATURE_ROLLS, chain.from_iterable(map(_DICE, designs))))
    return [
        new_creature(
            card.id, card.tier, card.cost, attack, defence, health, False, card.name, card.keywords
        )
        for card, attack, defence, health in zip(designs, rolls, rolls, rolls, strict=True)
    ]


@lru_cache(maxsize=64)
def army_reach(rules: Rules, hero_class: HeroClass) -> Counter[str]:
    """What a class could do in a round in which every list of its army ran.

    It has the sum of the amounts of each verb, and the number of `"random_enemy"` picks.
    """
    reach = Counter[str]()
    effects = [*rules.class_bonuses[hero_class].on_turn]
    for name, copies in rules.army(hero_class).items():
        row = rules.card_list[name]
        effects += [effect for when in TRIGGERS for effect in getattr(row, when)] * copies
        reach["health"] += "drain" in row.keywords
    for effect in effects:
        reach[effect.verb] += abs(effect.amount)
        reach["random_enemy"] += effect.to == "random_enemy"
    return reach
