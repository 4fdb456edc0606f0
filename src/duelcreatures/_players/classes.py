"""The choice of class: the heuristic's by a score, and that of `Search` and `Expert` by playing.

Three things tell how one class fares against another. The network's glance at the opening is
quick, but rough even with the heuristic's rating of the classes. Games between heuristics are
cheap, but those play some classes better than others. Games by the network are true, but cost as
much as a hundred of those. So each is taken in turn, as far as the budget goes, and only on the
pairs that could still decide the choice.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from math import asinh, log
from typing import NamedTuple, TypeAlias

import attrs

from cardrules._search.bits import members_of
from cardrules._search.searcher import Budget
from duelcreatures._players.scoring import effects_worth, extra_worth
from duelcreatures._players.tables import HIGH, NO_CLASS, Card, Options, Side, damage, mana_for
from duelcreatures._players.traits import AT_HERO


class _Profile(NamedTuple):
    """A class at its best rolls."""

    hero: Card
    creature: Card  # the mean of its army
    mana: int
    hero_mana: int
    rating: float  # of its deck and effects, on the scale of `_edge`


def open_to(rules: Options, fixed: int) -> list[int]:
    """The classes that a seat may have, if it is `fixed` to one or to NO_CLASS."""
    return members_of(rules.offered) if fixed == NO_CLASS else [fixed]


def best_class(rules: Options, choices: Iterable[int], rival: int) -> int:
    """Against `rival`, or with NO_CLASS against the worst that is on offer."""
    table = edges(rules)
    rivals = open_to(rules, rival) or range(len(table))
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


GLANCE, BY_HEURISTIC, BY_NETWORK = WAYS = range(3)
LONGEST = 600  # moves; the network judges a longer game as it then stands

# For each way: what one sample is worth, and all of them at most, in games by the network.
_WORTH = ((20.0, 10.0), (1.0, 25.0), (1.0, math.inf))
_ENOUGH_BY_HEURISTIC, _ENOUGH_BY_NETWORK = 150, 30
_EDGE_IN_GLANCE = 0.5  # as log odds
_DOUBT = 0.5  # A figure may be off by this, over the root of its evidence.
_LEAST_STEP, _MOST_STEP = 250, 8_000  # positions between two looks at the clock


@attrs.define(eq=False)
class Matchup:
    """A class for each seat, and by each way the sum of the mover's payoffs and their number."""

    classes: tuple[int, int]
    edge: float  # the heuristic's rating of the mover's class against the other
    totals: list[float] = attrs.Factory(lambda: [0.0] * len(WAYS))
    counts: list[int] = attrs.Factory(lambda: [0] * len(WAYS))
    figure: float = 0.5
    reach: float = 1.0

    def add(self, way: int, total: float, count: int) -> None:
        if way == GLANCE and count:
            raised = total * math.exp(_EDGE_IN_GLANCE * max(-20, min(self.edge, 20)))
            total = count * raised / (raised + count - total)
        self.totals[way] += total
        self.counts[way] += count
        evidence = weighted = 0.0
        for (each, most), payoffs, samples in zip(_WORTH, self.totals, self.counts, strict=True):
            if samples:
                weight = 1 / (1 / most + 1 / (each * samples))
                evidence += weight
                weighted += weight * payoffs / samples
        if evidence:
            self.figure, self.reach = weighted / evidence, _DOUBT / math.sqrt(evidence)


Sampler: TypeAlias = Callable[[Sequence[Matchup], int, int], int]
"""Adds samples to these matchups in one way, for about so many positions. Returns what it spent.

It goes round them in turn, and glances at each a fixed number of times whatever the allowance.
"""


def class_figures(
    rules: Options,
    seat: int,
    choices: Sequence[int],
    first_class: int,
    sample: Sampler,
    budget: Budget,
) -> dict[int, float]:
    """What each of the `seat`'s choices is worth against the best reply, or `first_class`."""
    rivals = open_to(rules, first_class if seat else rules.classes[1])
    rows = {
        own: [
            Matchup((rival, own) if seat else (own, rival), edges(rules)[own][rival])
            for rival in rivals
        ]
        for own in choices
    }
    budget.playouts += sample([each for row in rows.values() for each in row], GLANCE, 0)
    while not budget.exhausted():
        open_rows = _open_rows([*rows.values()])
        matchups = [each for row in open_rows for each in row]
        way = BY_NETWORK
        if min(each.counts[BY_HEURISTIC] for each in matchups) < _ENOUGH_BY_HEURISTIC:
            way = BY_HEURISTIC
        matchups.sort(key=lambda each: each.counts[way])
        if len(open_rows) == 1 and matchups[0].counts[BY_NETWORK] >= _ENOUGH_BY_NETWORK:
            break
        left = budget.playouts * (1 / budget.spent() - 1)
        step = min(left, _LEAST_STEP + budget.playouts / 4, _MOST_STEP)
        budget.playouts += sample(matchups, way, math.ceil(step))
    return {own: min(each.figure for each in row) for own, row in rows.items()}


def _open_rows(rows: Sequence[Sequence[Matchup]]) -> list[list[Matchup]]:
    """For each class that may be the best, the rivals that may be the worst for it."""
    to_beat = max(min(each.figure - each.reach for each in row) for row in rows)
    hopes = [min(each.figure + each.reach for each in row) for row in rows]
    return [
        [each for each in row if each.figure - each.reach <= hope]
        for row, hope in zip(rows, hopes, strict=True)
        if hope >= to_beat
    ]
