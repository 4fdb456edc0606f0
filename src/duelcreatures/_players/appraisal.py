"""What the heuristic makes of each card and class before a game. The kernels get it as tables."""

from functools import lru_cache
from math import asinh, log
from typing import Any, NamedTuple

from duelcreatures._engine.card_list import CardKind
from duelcreatures._engine.cards import HeroClass
from duelcreatures._engine.designs import STATS, TRIGGERS, TierStats
from duelcreatures._engine.rules import Rules
from duelcreatures._players.codes import AT_HERO, TO, coded, keyword_bits
from duelcreatures._players.scoring import (
    Appraisal,
    Card,
    Side,
    class_effects,
    effects_worth,
    extra_worth,
)


@lru_cache(maxsize=64)
def appraisals(rules: Rules) -> dict[str, Appraisal]:
    """For each kind of card, by its name."""
    return {name: _appraisal(row, rules.tiers[row.tier]) for name, row in rules.card_list.items()}


def _appraisal(kind: CardKind, tier: TierStats) -> Appraisal:
    """A designer may misprice a card, so its price is its tier's cost, scaled by their stats."""
    ours, usual = (2 * sum(row.attack + row.defence) + sum(row.health) for row in (kind, tier))
    effects = tuple([coded(getattr(kind, when)) for when in TRIGGERS])
    plain = not (kind.keywords or any(each.count for each in effects))
    aims = [effect.to for each in effects for effect in each.items]
    sideways = "guard" in kind.keywords or TO.neighbours in aims
    return Appraisal(round(tier.cost * (ours / usual) ** 0.6), plain, sideways, effects)


@lru_cache(maxsize=64)
def class_rankings(rules: Rules) -> dict[HeroClass | None, list[HeroClass]]:
    """The classes, best first, against each class, and under None against the worst on offer."""
    forces = {hero_class: _force(rules, hero_class) for hero_class in rules.class_bonuses}

    def ranking(*rivals: HeroClass) -> list[HeroClass]:
        return sorted(
            forces, key=lambda own: -min(_edge(rules, forces[own], forces[each]) for each in rivals)
        )

    free = ranking(*rules.offered_classes or forces)
    return {None: free, **{rival: ranking(rival) for rival in forces}}


class _Force(NamedTuple):
    """A class at its best rolls."""

    hero: Card
    creature: Card  # the mean of its army
    mana: int
    hero_mana: int
    rating: float  # of its deck and effects, on the scale of `_edge`


def _force(rules: Rules, hero_class: HeroClass) -> _Force:
    bonus, known = rules.class_bonuses[hero_class], appraisals(rules)

    def best_of(name: str) -> Card:
        kind = rules.card_list[name]
        attack, defence, health = (
            getattr(kind, stat)[1] + getattr(bonus, f"creature_{stat}") for stat in STATS
        )
        return Card(attack, defence, health, keyword_bits(kind.keywords), known[name].effects)

    army = rules.army(hero_class)
    cards, size = [(best_of(name), copies) for name, copies in army.items()], sum(army.values())
    hero = Card(**{s: getattr(rules.hero, s)[1] + getattr(bonus, f"hero_{s}") for s in STATS})
    means: dict[str, Any] = {s: sum(getattr(c, s) * n for c, n in cards) // size for s in STATS}
    creature = Card(**means)
    # A usual board: every other lane is taken, and a card goes in front of a foe.
    taken = sum(1 << lane for lane in range(0, rules.lanes, 2))
    enemy = Side(hero_class, hero, 0, [creature] * rules.lanes, taken, 0)
    own = Side(hero_class, hero, 0, enemy.lanes, taken >> 1, 0)
    extras = sum(max(0, min(150, extra_worth(rules, own, enemy, c, 0))) * n for c, n in cards)
    each_turn = effects_worth(rules, own, enemy, hero, AT_HERO, class_effects(rules, own))
    cost = sum(rules.card_list[name].cost * copies for name, copies in army.items())
    rating = 9 * log(1 + extras / size / 30) + 2.6 * asinh(each_turn / 10)
    rating += 3.7 * log(size - rules.hand_size + 8) - 3.8 * log(1 + cost / size)
    return _Force(hero, creature, rules.mana(10, 0, hero_class), bonus.hero_mana, rating)


def _edge(rules: Rules, own: _Force, rival: _Force) -> float:
    """Above 0 if `own` should win. All the weights are fitted to games between heuristics."""
    return log(_pace(rules, own, rival) / _pace(rules, rival, own)) + (own.rating - rival.rating)


def _pace(rules: Rules, own: _Force, rival: _Force) -> float:
    """Roughly how fast the stats of `own` bring down `rival`'s hero."""

    def wear(attacker: Card, victim: Card) -> float:
        return rules.damage(attacker.attack, victim.defence) / victim.health + 0.01

    blow = rules.damage(own.hero.attack, rival.hero.defence)
    threat = rules.damage(own.creature.attack, rival.hero.defence)
    mana = (own.mana + 1) / (rival.mana + 1)
    lanes = wear(own.creature, rival.creature) / wear(rival.creature, own.creature)
    by_hero = 3 * blow * own.hero_mana / rules.hero_attack_cost
    return (by_hero + threat * mana * mana + 8 * lanes * lanes + 1) / rival.hero.health
