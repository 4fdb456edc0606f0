"""A rule set and a position as plain numbers, for the code that Python and the kernels share.

Python holds these objects, and the kernels hold records that are laid out by the same hints. A
creature is known by its place in its own army, and a set of creatures or lanes is the bits of an
integer. A record has room for the longest card list, so a new list compiles nothing.
"""

from collections.abc import Sequence
from typing import Annotated

import attrs

from cardrules._core.card_lists import MAX_EFFECTS
from cardrules._search.bits import Int8, Int16, quotient
from duelcreatures._engine.card_list import EFFECT_FEATURES
from duelcreatures._engine.cards import KEYWORDS, MAX_MANA, TRIGGERS
from duelcreatures._engine.rules import MAX_LANES
from duelcreatures._players.traits import CLASSES, KINDS, TIERS, Traits

MAX_ARMY = 63  # in a record
NO_CLASS = -1
LOW, HIGH = 0, 1

_Keywords = Annotated[int, "i1" if len(KEYWORDS) < 8 else "i2"]


@attrs.frozen
class Ranges:
    attack: Annotated[Sequence[int], 2]
    defence: Annotated[Sequence[int], 2]
    health: Annotated[Sequence[int], 2]


@attrs.frozen
class EffectRow:
    verb: Int8
    to: Int8
    amount: Int16


@attrs.frozen
class EffectList:
    count: int
    items: Annotated[Sequence[EffectRow], MAX_EFFECTS]


@attrs.frozen
class Kind:
    """`CardKind`, and what the heuristic knows of it before a game."""

    cost: int
    keywords: int
    ranges: Ranges
    effects: Annotated[Sequence[EffectList], len(TRIGGERS)]
    price: int  # what its stats are worth in mana
    plain: int  # 1 if it has no keyword and no effect
    sideways: int  # 1 if it concerns the lanes beside it
    aims_by_lane: int  # 1 if whom an effect reaches depends on its lane
    risky: int  # 1 if it could hurt its own hero, or set off what does
    burst: int  # above 0 if it acts when summoned, and no less than its effects add to that turn
    features: Annotated[Sequence[Int16], len(EFFECT_FEATURES)]  # its effects, as observed


@attrs.frozen
class Bonus:
    """`ClassBonus`, and the class's army."""

    hero_attack: int
    hero_defence: int
    hero_health: int
    creature_attack: int
    creature_defence: int
    creature_health: int
    hero_mana: int
    extra_mana: int
    extra_mana_rounds: int
    on_turn: EffectList
    army: int
    members: Annotated[Sequence[int], TIERS]  # the creatures of each tier
    triggered: Annotated[Sequence[int], len(TRIGGERS)]  # those that have each list of effects
    affordable: Annotated[Sequence[int], KINDS + 1]  # by `Options.costs_within`
    kind_of: Annotated[Sequence[Int8], MAX_ARMY]
    cost_of: Annotated[Sequence[Int16], MAX_ARMY]


@attrs.frozen(eq=False)
class Options:
    """`Rules`, and what follows from them."""

    hand_size: int
    lanes: int
    starting_mana: int
    mana_growth_rounds: int
    max_mana: int
    second_seat_bonus: int
    defence_percent: int
    min_damage: int
    hero_attack_cost: int
    fatigue_damage: int
    max_rounds: int
    players: int
    hero: Ranges
    classes: Annotated[Sequence[int], 2]
    offered: int  # the classes that a free seat may choose
    class_count: int
    keywords: int  # all that any card has
    sideways: int  # 1 if anything concerns the lanes beside it
    own_cards: int  # 1 if there are any
    best_class: Annotated[Sequence[Int8], CLASSES + 1]  # the heuristic's, by rival + 1
    costs_within: Annotated[Sequence[Int8], MAX_MANA + 1]  # different costs, by mana
    class_bonuses: Annotated[Sequence[Bonus], CLASSES]
    kinds: Annotated[Sequence[Kind], KINDS]
    traits: Traits


@attrs.define  # Quicker to make than a frozen class.
class Card:
    """A hero or a creature. A stat is at most 30,000."""

    attack: Int16
    defence: Int16
    health: Int16
    number: Int8 = 0  # a creature's place in its army
    keywords: _Keywords = 0  # those that it has now


@attrs.define(kw_only=True)
class Side:
    hero_class: int
    hero_mana: int = 0
    deck: int = 0
    hand: int = 0
    graveyard: int = 0
    occupied: int  # the lanes that hold a creature; the others hold whatever died there
    ready: int = 0  # the lanes whose creature attacks
    hero: Card
    lanes: Annotated[list[Card], MAX_LANES]
    army: Annotated[list[Card], MAX_ARMY] = attrs.Factory(list)  # Wounds are kept in `lanes`.


@attrs.define
class Table:
    to_move: int  # NOBODY once the game is over
    round: int
    mana: int
    sides: Annotated[Sequence[Side], 2]


def damage(rules: Options, attack: int, defence: int) -> int:
    """DU9."""
    dealt = attack - quotient(defence * rules.defence_percent, 100)
    return dealt if dealt > rules.min_damage else rules.min_damage  # Quicker than `max`.


def mana_for(rules: Options, round: int, seat: int, hero_class: int) -> int:
    """DU6."""
    bonus = rules.class_bonuses[hero_class]
    grown = rules.starting_mana + quotient(round - 1, rules.mana_growth_rounds)
    extra = quotient(round, bonus.extra_mana_rounds) * bonus.extra_mana
    mana = min(rules.max_mana, grown) + extra
    if round == 1:
        mana += seat * rules.second_seat_bonus
    return mana


def effects_of(rules: Options, side: Side, card: Card, when: int) -> EffectList:
    return rules.kinds[rules.class_bonuses[side.hero_class].kind_of[card.number]].effects[when]
