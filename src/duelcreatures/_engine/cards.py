"""Heroes and creatures, and what a row of the card list or of the classes can say (DU1, DU2)."""

from bisect import insort
from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from typing import Literal, TypeAlias, final

import attrs

from cardrules._core.card_lists import (
    MAX_AMOUNT,
    MAX_OWN_CARDS,
    BaseEffect,
    RuleTable,
    Verb,
    changed_fields_repr,
    checked_title,
    effect_list,
    known_word,
    listed,
    named_rows,
    sparse,
    table_of,
    vocabulary,
)
from cardrules._core.checks import settle, sized, switch, within
from cardrules._core.errors import InvalidRules
from cardrules._core.names import Extensible, Named, member
from cardrules._core.quick import quick_constructor, quick_copier

MAX_COUNT = 100
MAX_MANA = 1_000
MAX_STAT = 10_000
MAX_ROUNDS = 10_000

Keyword: TypeAlias = Literal["charge", "defender", "guard", "ward", "lethal", "drain", "trample"]
Stat: TypeAlias = Literal["attack", "defence", "health"]
Trigger: TypeAlias = Literal["on_summon", "on_death", "on_turn"]
Target: TypeAlias = Literal[
    "own_hero", "enemy_hero", "self", "opposite", "neighbours", "allies", "enemies", "random_enemy"
]
STATS: tuple[Stat, ...] = vocabulary("stat", Stat)
TRIGGERS: tuple[Trigger, ...] = vocabulary("trigger", Trigger)
KEYWORDS: tuple[Keyword, ...] = vocabulary("keyword", Keyword)
TARGETS: tuple[Target, ...] = vocabulary("target", Target)

VERB_FORMS = {
    "damage": Verb(targeted=True),
    "health": Verb(targeted=True),
    "attack": Verb(targeted=True, least=-MAX_AMOUNT),
    "defence": Verb(targeted=True, least=-MAX_AMOUNT),
    "draw": Verb(targeted=False),
    "mana": Verb(targeted=False),
    "hero_mana": Verb(targeted=False),
}
VERBS = tuple(VERB_FORMS)

Range: TypeAlias = int | tuple[int, int]


class Tier(Named):
    """How strong, and how dear, a creature is. `Rules.tiers` has the figures.

    Attributes:
        BRONZE: The weakest and cheapest.
        SILVER: The middle tier.
        GOLD: The strongest and dearest.
    """

    BRONZE = 0
    SILVER = 1
    GOLD = 2


DEFAULT_TIER = Tier.BRONZE  # DU14


class HeroClass(Extensible):
    """A set of bonuses that a player picks before the battle.

    The members are the published classes (DU2), and `Rules.class_bonuses` has their figures. A
    class of your own is a `HeroClass` too, which you get by its name, as in `HeroClass("monk")`.
    Own classes sort after the members, in order of name.

    Attributes:
        WARRIOR: More attack, and a hero with less defence.
        GOLLUM: More defence, and a hero with less attack.
        ELF: More health.
        WIZARD: More mana and hero mana, but no bonus to any stat.
    """

    WARRIOR = 0
    GOLLUM = 1
    ELF = 2
    WIZARD = 3


@final
@attrs.frozen(weakref_slot=False)
class Hero:
    """A hero as it stands, with its class's bonus included.

    Attributes:
        attack: Its attack, for a `HeroAttack`.
        defence: Its defence, which lessens each hit that it takes.
        health: The health that it has left, which stops at 0.
    """

    attack: int
    defence: int
    health: int


@final
@sparse("name", "keywords")
@attrs.frozen(weakref_slot=False)
class Creature:
    """One card as it stands, with its class's bonus included.

    Attributes:
        id: Its number, which is unique in the game.
        tier: Its tier.
        cost: The mana that summoning it costs.
        attack: Its attack.
        defence: Its defence, which lessens each hit that it takes.
        health: The health that it has left, which is 0 in a graveyard.
        ready: Whether it is in a lane and has waited long enough to attack.
        name: An own card's name, or `None` for a tier's plain creature.
        keywords: The keywords that it has now, in alphabetical order.
    """

    id: int
    tier: Tier
    cost: int
    attack: int
    defence: int
    health: int
    ready: bool = False
    name: str | None = None
    keywords: tuple[Keyword, ...] = ()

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


@final
@sparse()
@attrs.frozen(kw_only=True, repr=False)
class Effect(BaseEffect):
    """One thing that a card or a class does (DU17): exactly one verb, and whom it reaches.

    An amount is from 0 to 1,000. The first four verbs need `to`, and the others take none. An
    effect that cannot work raises `cardrules.InvalidRules`.

    Attributes:
        damage: The target loses this much health, whatever its defence.
        health: The target gains this much health.
        attack: The target's attack changes by this for good. It may be down to -1,000.
        defence: The target's defence changes in the same way.
        draw: The owner draws this many cards, but stops at a full hand or an empty deck.
        mana: The owner gains this much mana, if it is their turn.
        hero_mana: The owner gains this much hero mana.
        to: `"own_hero"`, `"enemy_hero"`, `"self"`, `"opposite"`, `"neighbours"`, `"allies"`,
            `"enemies"` or `"random_enemy"`.
        verb: The name of the verb that was given.
        amount: That verb's number.

    Example:
        To hurt every enemy creature::

            Effect(damage=3, to="enemies")
    """

    damage: int | None = None
    health: int | None = None
    attack: int | None = None
    defence: int | None = None
    draw: int | None = None
    mana: int | None = None
    hero_mana: int | None = None
    to: Target | None = None

    def __attrs_post_init__(self) -> None:
        self._settle(VERB_FORMS, TARGETS)

    __repr__ = changed_fields_repr


def _ends(stat: Range) -> tuple[int, int]:
    """One number is a range too."""
    return stat if isinstance(stat, Iterable) else (stat, stat)


def _ends_if_given(stat: Range | None) -> tuple[int, int] | None:
    return None if stat is None else _ends(stat)


def _settle_ranges(row: object, stats: Iterable[str] = STATS) -> None:
    for stat in stats:
        low, high = (within(stat, end, 0, MAX_STAT) for end in sized(stat, getattr(row, stat), 2))
        if low > high:
            raise InvalidRules(stat, f"the range {low}-{high} is reversed")
        object.__setattr__(row, stat, (low, high))


def _effects(effects: Iterable[Effect]) -> tuple[Effect, ...]:
    """Only tells a type checker what may be given. `_settle_effects` knows the field's name."""
    return effects  # type: ignore[return-value]


def _settle_effects(row: object, trigger: Trigger, *barred: Target, why: str = "") -> None:
    effects = effect_list(trigger, getattr(row, trigger), Effect)
    for place, effect in enumerate(effects):
        if effect.to in barred:
            raise InvalidRules(f"{trigger}[{place}].to", f'cannot be "{effect.to}": {why}')
    object.__setattr__(row, trigger, effects)


def _tier(tier: Tier | str) -> Tier:
    return member("tier", tier, Tier)


def _keywords(keywords: Iterable[Keyword]) -> tuple[Keyword, ...]:
    given = listed("keywords", keywords)
    for place, keyword in enumerate(given):
        known_word(f"keywords[{place}]", keyword, KEYWORDS)
    return tuple(sorted(set(given)))


@final
@attrs.frozen(kw_only=True)
class HeroStats:
    """What a hero can roll before its class's bonus, as in `Rules.hero`.

    A stat is a pair of its lowest and highest roll, or one number, within 0 to 10,000.

    Attributes:
        attack: By default, 15 to 18.
        defence: By default, 11 to 12.
        health: By default, 51 to 55.
    """

    attack: tuple[int, int] = attrs.field(default=(15, 18), converter=_ends)
    defence: tuple[int, int] = attrs.field(default=(11, 12), converter=_ends)
    health: tuple[int, int] = attrs.field(default=(51, 55), converter=_ends)

    def __attrs_post_init__(self) -> None:
        _settle_ranges(self)


@final
@attrs.frozen(kw_only=True)
class TierStats:
    """A tier's plain creatures, as a row of `Rules.tiers`.

    A stat is a pair of its lowest and highest roll, or one number, within 0 to 10,000.

    Attributes:
        count: How many the usual army has, from 0 to 100.
        cost: The mana that summoning one costs, from 0 to 1,000.
        attack: What its attack can roll.
        defence: What its defence can roll.
        health: What its health can roll.
    """

    count: int
    cost: int
    attack: tuple[int, int] = attrs.field(converter=_ends)
    defence: tuple[int, int] = attrs.field(converter=_ends)
    health: tuple[int, int] = attrs.field(converter=_ends)

    def __attrs_post_init__(self) -> None:
        settle(self, count=(0, MAX_COUNT), cost=(0, MAX_MANA))
        _settle_ranges(self)


@final
@sparse()
@attrs.frozen(kw_only=True, repr=False)
class CardDesign:
    """A creature of your own, as a row of `Rules.cards` (DU14).

    A stat is a pair of its lowest and highest roll, or one number, within 0 to 10,000.
    A cost or a stat that is left out is the tier's. A list may have 8 effects. A design that cannot
    work raises `cardrules.InvalidRules`.

    Attributes:
        title: What people see, in up to 40 characters. By default it is made from the card's
            name.
        count: How many copies join the usual army, from 0 to 100.
        tier: A `Tier` or its name. The default is Bronze.
        cost: The mana that summoning it costs, from 0 to 1,000.
        attack: What its attack can roll.
        defence: What its defence can roll.
        health: What its health can roll.
        keywords: Any of `"charge"`, `"defender"`, `"guard"`, `"ward"`, `"lethal"`, `"drain"`
            and `"trample"` (DU16).
        on_summon: Its effects once it is paid for and in its lane.
        on_death: Its effects when it dies, which cannot aim at `"self"`.
        on_turn: Its effects at the start of each of its owner's turns.

    Example:
        To add a card::

            wall = CardDesign(count=2, cost=2, attack=0, health=(20, 24), keywords=["guard"])
            rules = Rules(cards={"wall": wall})
    """

    title: str | None = attrs.field(default=None, converter=checked_title)
    count: int
    tier: Tier = attrs.field(default=DEFAULT_TIER, converter=_tier)
    cost: int | None = None
    attack: tuple[int, int] | None = attrs.field(default=None, converter=_ends_if_given)
    defence: tuple[int, int] | None = attrs.field(default=None, converter=_ends_if_given)
    health: tuple[int, int] | None = attrs.field(default=None, converter=_ends_if_given)
    keywords: tuple[Keyword, ...] = attrs.field(default=(), converter=_keywords)
    on_summon: tuple[Effect, ...] = attrs.field(default=(), converter=_effects)
    on_death: tuple[Effect, ...] = attrs.field(default=(), converter=_effects)
    on_turn: tuple[Effect, ...] = attrs.field(default=(), converter=_effects)

    def __attrs_post_init__(self) -> None:
        settle(self, count=(0, MAX_COUNT))
        if self.cost is not None:
            settle(self, cost=(0, MAX_MANA))
        _settle_ranges(self, [stat for stat in STATS if getattr(self, stat) is not None])
        _settle_effects(self, "on_summon")
        _settle_effects(self, "on_death", "self", why="the creature is dead")
        _settle_effects(self, "on_turn")

    __repr__ = changed_fields_repr


def _deck(copies: Mapping[str, int] | None) -> RuleTable[str, int] | None:
    if copies is None:
        return None
    table = named_rows("deck", copies, len(Tier) + MAX_OWN_CARDS)
    return table_of({name: within(f"deck.{name}", n, 0, MAX_COUNT) for name, n in table.items()})


@final
@sparse("title", "deck", "on_turn", "offered")
@attrs.frozen(kw_only=True, repr=False)
class ClassBonus:
    """What a class gives its player, as a row of `Rules.class_bonuses` (DU2, DU15).

    Each of the six bonuses to a stat is from -10,000 to 10,000, and 0 by default.

    Attributes:
        title: What people see, in up to 40 characters. By default it is made from the class's
            name.
        hero_attack: Added to the hero's attack.
        hero_defence: Added to the hero's defence.
        hero_health: Added to the hero's health.
        creature_attack: Added to every creature's attack.
        creature_defence: Added to every creature's defence.
        creature_health: Added to every creature's health.
        hero_mana: The hero mana that each round brings, from 0 to 1,000. The default is 2.
        extra_mana: Mana on top of the usual, from 0 to 1,000, which is added once more for
            every `extra_mana_rounds` rounds. The default is 0.
        extra_mana_rounds: From 1 to 10,000. The default is 5.
        offered: If false, the class can only be given through `Rules.classes`, as a boss would
            be.
        on_turn: Up to 8 effects at the start of each of its turns. A class has no lane, so they
            cannot aim at `"self"`, `"opposite"` or `"neighbours"`.
        deck: Copies, from 0 to 100, by the name of a tier or an own card. It replaces the usual
            army.

    Example:
        To add a class::

            monk = ClassBonus(hero_health=10, deck={"bronze": 12, "gold": 8})
            rules = Rules(class_bonuses={**Rules().class_bonuses, HeroClass("monk"): monk})
    """

    title: str | None = attrs.field(default=None, converter=checked_title)
    hero_attack: int = 0
    hero_defence: int = 0
    hero_health: int = 0
    creature_attack: int = 0
    creature_defence: int = 0
    creature_health: int = 0
    hero_mana: int = 2
    extra_mana: int = 0
    extra_mana_rounds: int = 5
    offered: bool = True
    on_turn: tuple[Effect, ...] = attrs.field(default=(), converter=_effects)
    deck: RuleTable[str, int] | None = attrs.field(default=None, converter=_deck)

    def __attrs_post_init__(self) -> None:
        bonuses = [f"{card}_{stat}" for card in ("hero", "creature") for stat in STATS]
        settle(
            self,
            **dict.fromkeys(bonuses, (-MAX_STAT, MAX_STAT)),
            hero_mana=(0, MAX_MANA),
            extra_mana=(0, MAX_MANA),
            extra_mana_rounds=(1, MAX_ROUNDS),
        )
        object.__setattr__(self, "offered", switch("offered", self.offered))
        _settle_effects(
            self, "on_turn", "self", "opposite", "neighbours", why="a class has no lane"
        )

    __repr__ = changed_fields_repr
