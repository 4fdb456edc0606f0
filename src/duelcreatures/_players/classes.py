"""Which class the heuristic picks."""

from collections.abc import Iterable
from functools import lru_cache
from math import asinh, log
from typing import NamedTuple

from cardrules._search.bits import members_of
from duelcreatures._players.codes import AT_HERO
from duelcreatures._players.scoring import effects_worth, extra_worth
from duelcreatures._players.tables import HIGH, NO_CLASS, Card, Options, Side, damage, mana_for


class _Profile(NamedTuple):
    """A class at its best rolls."""

    hero: Card
    creature: Card  # the mean of its army
    mana: int
    hero_mana: int
    rating: float  # of its deck and effects, on the scale of `_edge`


def best_class(rules: Options, choices: Iterable[int], rival: int) -> int:
    """Against `rival`, or with NO_CLASS against the worst that is on offer."""
    table = edges(rules)
    rivals = [rival] if rival != NO_CLASS else members_of(rules.offered) or range(len(table))
    return max(choices, key=lambda own: min(table[own][each] for each in rivals))


@lru_cache(maxsize=64)
def edges(rules: Options) -> list[list[float]]:
    """For each class against each, a number that is above 0 if it should win."""
    profiles = [_profile(rules, hero_class) for hero_class in range(rules.class_count)]
    return [[_edge(rules, own, rival) for rival in profiles] for own in profiles]


def _profile(rules: Options, hero_class: int) -> _Profile:
    bonus = rules.class_bonuses[hero_class]
    cards = [
        Card(
            kind.ranges.attack[HIGH] + bonus.creature_attack,
            kind.ranges.defence[HIGH] + bonus.creature_defence,
            kind.ranges.health[HIGH] + bonus.creature_health,
            number,
            kind.keywords,
        )
        for number, kind in enumerate(rules.kinds[kind] for kind in bonus.kind_of)
    ]
    hero = Card(
        rules.hero.attack[HIGH] + bonus.hero_attack,
        rules.hero.defence[HIGH] + bonus.hero_defence,
        rules.hero.health[HIGH] + bonus.hero_health,
    )
    size, stats = len(cards), [(card.attack, card.defence, card.health) for card in cards]
    creature = Card(*[sum(column) // size for column in zip(*stats, strict=True)])
    # A usual board: every other lane is taken, and a card goes in front of a foe.
    taken, lanes = sum(1 << lane for lane in range(0, rules.lanes, 2)), [creature] * rules.lanes
    enemy = Side(hero_class=hero_class, occupied=taken, hero=hero, lanes=lanes)
    own = Side(hero_class=hero_class, occupied=taken >> 1, hero=hero, lanes=lanes)
    worths = [
        extra_worth(rules, own, enemy, c, rules.kinds[bonus.kind_of[c.number]], 0) for c in cards
    ]
    extras = sum(max(0, min(150, worth)) for worth in worths)
    each_turn = effects_worth(rules, own, enemy, hero, AT_HERO, bonus.on_turn)
    rating = 9 * log(1 + extras / size / 30) + 2.6 * asinh(each_turn / 10)
    rating += 3.7 * log(size - rules.hand_size + 8) - 3.8 * log(1 + sum(bonus.cost_of) / size)
    return _Profile(hero, creature, mana_for(rules, 10, 0, hero_class), bonus.hero_mana, rating)


def _edge(rules: Options, own: _Profile, rival: _Profile) -> float:
    """All the weights are fitted to games between heuristics."""
    return log(_pace(rules, own, rival) / _pace(rules, rival, own)) + (own.rating - rival.rating)


def _pace(rules: Options, own: _Profile, rival: _Profile) -> float:
    """Roughly how fast the stats of `own` bring down `rival`'s hero."""

    def wear(attacker: Card, victim: Card) -> float:
        return damage(rules, attacker.attack, victim.defence) / victim.health + 0.01

    blow = damage(rules, own.hero.attack, rival.hero.defence)
    threat = damage(rules, own.creature.attack, rival.hero.defence)
    mana = (own.mana + 1) / (rival.mana + 1)
    lanes = wear(own.creature, rival.creature) / wear(rival.creature, own.creature)
    by_hero = 3 * blow * own.hero_mana / rules.hero_attack_cost
    return (by_hero + threat * mana * mana + 8 * lanes * lanes + 1) / rival.hero.health
