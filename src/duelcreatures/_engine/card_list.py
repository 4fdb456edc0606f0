"""The published cards and classes, and any rule set's, worked out from its tables (DU14, DU15)."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, final

import attrs

from cardrules._core.card_lists import RulesWithCards, RuleTable, table_of
from cardrules._core.checks import printable, shown
from cardrules._core.errors import InvalidRules
from cardrules._core.names import folded, no_such, spellings, title_from
from duelcreatures._engine.cards import (
    TARGETS,
    TRIGGERS,
    VERBS,
    CardDesign,
    ClassBonus,
    Creature,
    Effect,
    HeroClass,
    HeroStats,
    Keyword,
    Tier,
    TierStats,
    Trigger,
)

MAX_ARMY = 300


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


@final
@attrs.frozen(kw_only=True)
class CardKind:
    """A row of `Rules.card_list`: a `CardDesign` with nothing left out, before any class's bonus.

    Attributes:
        title: What people see. `Rules.title` gives it in a form that is safe to print.
        count: How many copies the usual army has.
        tier: Its tier.
        cost: The mana that summoning it costs.
        attack: Its lowest and highest roll of attack.
        defence: Its lowest and highest roll of defence.
        health: Its lowest and highest roll of health.
        keywords: Its keywords, in alphabetical order.
        on_summon: Its effects when it is summoned.
        on_death: Its effects when it dies.
        on_turn: Its effects at the start of each of its owner's turns.
    """

    title: str
    count: int
    tier: Tier
    cost: int
    attack: tuple[int, int]
    defence: tuple[int, int]
    health: tuple[int, int]
    keywords: tuple[Keyword, ...] = ()
    on_summon: tuple[Effect, ...] = ()
    on_death: tuple[Effect, ...] = ()
    on_turn: tuple[Effect, ...] = ()


def _kind(name: str, tier: Tier, stats: TierStats, design: CardDesign | None = None) -> CardKind:
    """DU14: a card takes from its tier what it leaves out."""
    fields: dict[str, Any] = {"title": title_from(name), "tier": tier}
    for row in (stats, design) if design else (stats,):
        fields |= attrs.asdict(row, recurse=False, filter=lambda _, value: value is not None)
    return CardKind(**fields)


def with_proper_deck(field: str, bonus: ClassBonus, kinds: Mapping[str, CardKind]) -> ClassBonus:
    """`bonus`, with each card of its deck spelled as in `kinds`."""
    if bonus.deck is None:
        return bonus
    names = spellings(kinds)
    for name in bonus.deck:
        if folded(name) not in names:
            raise InvalidRules(f"{field}.deck.{name}", no_such("card", name, kinds))
    return attrs.evolve(bonus, deck={names[folded(name)]: n for name, n in bonus.deck.items()})


class CardList(RulesWithCards):
    """What `Rules` knows about its cards."""

    __slots__ = (
        "_armies",
        "_bonuses",
        "_effects",
        "_has_guards",
        "army_size",
        "card_list",
        "offered_classes",
    )
    card_list: RuleTable[str, CardKind]
    offered_classes: tuple[HeroClass, ...]
    army_size: int
    _armies: Mapping[HeroClass, RuleTable[str, int]]
    _bonuses: Mapping[HeroClass | None, ClassBonus]
    _effects: Mapping[Trigger, Mapping[str, tuple[Effect, ...]]]
    """The lists that are not empty, by a creature's `name`."""
    _has_guards: bool
    """Without any, an attack is spared the look at the lanes beside it."""

    def _list_cards(self, tiers: Mapping[Tier, TierStats], own: Mapping[str, CardDesign]) -> None:
        kinds = {tier.name.lower(): _kind(tier.name, tier, row) for tier, row in tiers.items()}
        kinds |= {name: _kind(name, row.tier, tiers[row.tier], row) for name, row in own.items()}
        effects = {
            trigger: {
                name: found for name, row in kinds.items() if (found := getattr(row, trigger))
            }
            for trigger in TRIGGERS
        }
        guards = any("guard" in kind.keywords for kind in kinds.values())
        self._keep(card_list=table_of(kinds), _effects=effects, _has_guards=guards)

    def _list_armies(self, bonuses: Mapping[HeroClass, ClassBonus]) -> None:
        """DU15: a class's deck replaces the usual army."""
        usual = {name: row.count for name, row in self.card_list.items()}
        armies, sizes = {}, []
        for hero_class, bonus in bonuses.items():
            copies = usual if bonus.deck is None else bonus.deck
            armies[hero_class] = table_of({n: copies[n] for n in usual if copies.get(n)})
            sizes.append(size := sum(copies.values()))
            field = f"class_bonuses.{hero_class.name.lower()}.deck"
            if not size:
                field = "tiers" if copies is usual else field
                raise InvalidRules(field, "must hold at least one creature")
            if size > MAX_ARMY:
                problem = f"an army may have at most {MAX_ARMY} creatures, not {size}"
                raise InvalidRules("cards" if copies is usual else field, problem)
        self._keep(
            _armies=armies,
            _bonuses=dict(bonuses),
            _members=tuple(bonuses),
            army_size=max(sizes),
            offered_classes=tuple([each for each, bonus in bonuses.items() if bonus.offered]),
        )

    def army(self, hero_class: HeroClass) -> RuleTable[str, int]:
        """The copies of each kind in a class's army, by name and in the order of their ids.

        Raises:
            ValueError: These rules have no such class.
        """
        if hero_class not in self._armies:
            raise ValueError(f"{shown(hero_class)} is not a HeroClass of these rules")
        return self._armies[hero_class]

    def title(self, of: Creature | HeroClass | Tier | str, /) -> str:
        """What people call a creature, a class, a tier or a card's name. It is safe to print."""
        if isinstance(of, HeroClass):
            return printable((of in self._bonuses and self._bonuses[of].title) or str(of))
        name = of.kind if isinstance(of, Creature) else of.name if isinstance(of, Tier) else of
        if not isinstance(name, str):
            raise TypeError(f"only a creature, class, tier or name has a title, not {shown(of)}")
        if name not in self.card_list:
            name = spellings(self.card_list).get(folded(name), name)
        return printable(self.card_list[name].title if name in self.card_list else title_from(name))


_VERBS = (*VERBS, *(f"less_{verb}" for verb in ("attack", "defence")))
_AIMS = tuple(f"{way}_{to}" for way in ("helps", "harms") for to in TARGETS)

EFFECT_FEATURES = tuple(f"{when}_{word}" for when in TRIGGERS for word in (*_VERBS, *_AIMS))
"""A card's effects as columns, for the encoding and the network. Every card list has the same."""


def effect_numbers(design: CardKind) -> list[int]:
    """For each list, the sum of the amounts of each verb, and of those aimed at each target."""
    sums = Counter[str]()
    for when in TRIGGERS:
        for effect in getattr(design, when):
            verb = effect.verb if effect.amount >= 0 else f"less_{effect.verb}"
            way = "harms" if effect.verb == "damage" or effect.amount < 0 else "helps"
            sums[f"{when}_{verb}"] += abs(effect.amount)
            sums[f"{when}_{way}_{effect.to}"] += abs(effect.amount)
    return [sums[feature] for feature in EFFECT_FEATURES]
