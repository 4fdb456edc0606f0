"""A game and a rule set as flat records, and a move as a number.

A creature is known by its place in its own army, and a set of creatures or lanes is the bits of
an integer. The tables have room for the longest card list, so a new list compiles nothing.
"""

from typing import Annotated, Any

import numpy as np

from cardrules._core.card_lists import MAX_EFFECTS, MAX_OWN_CARDS
from cardrules._fast.compiling import kernel
from cardrules._fast.dice import Dice
from cardrules._fast.structs import Cells, Struct
from duelcreatures._engine.cards import HeroClass, Tier
from duelcreatures._engine.designs import KEYWORDS, MAX_MANA, TRIGGERS
from duelcreatures._engine.rules import MAX_LANES, MAX_OWN_CLASSES
from duelcreatures._kernels.traits import Traits
from duelcreatures._players import codes
from duelcreatures._rl.effect_columns import EFFECT_FEATURES

MAX_ARMY = 63
CLASSES = len(HeroClass) + MAX_OWN_CLASSES
TIERS = len(Tier)
KINDS = TIERS + MAX_OWN_CARDS
NO_CLASS = -1
LOW, HIGH = 0, 1

# A move is its kind, plus a class, a lane or `creature * CREATURE + lane`. Moves sort as
# `legal_actions` does.
CREATURE = 64
CHOOSE, SUMMON, HERO_ATTACK, END_TURN = (kind * CREATURE**2 for kind in range(4))
AT_HERO = codes.AT_HERO

_KEYWORD_BITS = np.min_scalar_type(-(1 << len(KEYWORDS)))


class Ranges(Struct):
    """`HeroStats`."""

    attack: Annotated[Cells[int], np.int64, 2]
    defence: Annotated[Cells[int], np.int64, 2]
    health: Annotated[Cells[int], np.int64, 2]


class EffectRow(Struct):
    """`CodedEffect`."""

    verb: Annotated[int, np.int8]
    to: Annotated[int, np.int8]
    amount: Annotated[int, np.int16]


class EffectList(Struct):
    count: int
    items: Annotated[Cells[EffectRow], EffectRow.dtype, MAX_EFFECTS]


class Kind(Struct):
    """`CardKind`."""

    cost: int
    keywords: int
    ranges: Ranges
    effects: Annotated[Cells[EffectList], EffectList.dtype, len(TRIGGERS)]
    price: int  # as in its `Appraisal`
    plain: int
    sideways: int
    features: Annotated[Cells[int], np.int16, len(EFFECT_FEATURES)]  # its effects, as observed


class Bonus(Struct):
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
    members: Annotated[Cells[int], np.int64, TIERS]  # the creatures of each tier
    triggered: Annotated[
        Cells[int], np.int64, len(TRIGGERS)
    ]  # those that have each list of effects
    affordable: Annotated[Cells[int], np.int64, KINDS + 1]  # by `Options.costs_within`
    kind_of: Annotated[Cells[int], np.int8, MAX_ARMY]
    cost_of: Annotated[Cells[int], np.int16, MAX_ARMY]


class Options(Struct):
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
    classes: Annotated[Cells[int], np.int64, 2]
    offered: int  # the classes that a free seat may choose
    class_count: int
    keywords: int  # all that any card has
    sideways: int  # 1 if anything concerns the lanes beside it
    own_cards: int  # 1 if there are any
    best_class: Annotated[Cells[int], np.int8, CLASSES + 1]  # the heuristic's, by rival + 1
    costs_within: Annotated[Cells[int], np.int8, MAX_MANA + 1]  # different costs, by mana
    class_bonuses: Annotated[Cells[Bonus], Bonus.dtype, CLASSES]
    kinds: Annotated[Cells[Kind], Kind.dtype, KINDS]
    traits: Traits


class Card(Struct):
    """A hero or a creature. A stat is at most 30,000."""

    attack: Annotated[int, np.int16]
    defence: Annotated[int, np.int16]
    health: Annotated[int, np.int16]
    number: Annotated[int, np.int8]  # a creature's place in its army
    keywords: Annotated[int, _KEYWORD_BITS]  # those that it has now


class Side(Struct):
    hero_class: int
    hero_mana: int
    deck: int
    hand: int
    graveyard: int
    occupied: int  # the lanes that hold a creature; the others hold whatever died there
    ready: int  # the lanes whose creature attacks
    hero: Card
    lanes: Annotated[Cells[Card], Card.dtype, MAX_LANES]
    army: Annotated[Cells[Card], Card.dtype, MAX_ARMY]  # wounds are kept in `lanes`


class Trigger(Struct):
    """A list of effects that waits for its moment. A class's has the lane AT_HERO."""

    seat: Annotated[int, np.int8]
    lane: Annotated[int, np.int8]
    when: Annotated[int, np.int8]


class Board(Struct):
    """`State`."""

    dice: Dice
    to_move: int  # NOBODY once the game is over
    ending: int  # has a meaning only then
    round: int
    choosing: int
    mana: int
    sides: Annotated[Cells[Side], Side.dtype, 2]
    queued: int  # 0 between moves
    queue: Annotated[Cells[Trigger], Trigger.dtype, 1 + 2 * MAX_LANES]


# An unsigned index spares the test for a negative one, which is a tenth of a game's instructions.
_index: Any = np.uint64


@kernel
def side_of(board: Board, seat: int) -> Side:
    return board.sides[_index(seat)]


@kernel
def card_in(side: Side, lane: int) -> Card:
    return side.hero if lane == AT_HERO else side.lanes[_index(lane)]


@kernel
def bonus_of(rules: Options, side: Side) -> Bonus:
    return rules.class_bonuses[_index(side.hero_class)]


@kernel
def kind_of(rules: Options, side: Side, number: int) -> Kind:
    return rules.kinds[_index(bonus_of(rules, side).kind_of[_index(number)])]


@kernel
def effects_of(rules: Options, side: Side, card: Card, when: int) -> EffectList:
    return kind_of(rules, side, card.number).effects[when]


@kernel
def affordable(rules: Options, side: Side, mana: int) -> int:
    """The creatures of that side's army that cost no more."""
    costs = rules.costs_within[_index(min(mana, MAX_MANA))]
    return bonus_of(rules, side).affordable[_index(costs)]
