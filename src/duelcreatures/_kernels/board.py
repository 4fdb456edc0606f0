"""A game and a rule set as flat records, and a move as a number.

A creature is known by its place in its own army, and a set of creatures or lanes is the bits of
an integer.
"""

from typing import Annotated

import numpy as np

from cardrules._fast.dice import Dice
from cardrules._fast.structs import Cells, Struct
from duelcreatures._engine.cards import HeroClass, Tier
from duelcreatures._engine.rules import MAX_LANES

MAX_ARMY = 63
CLASSES = len(HeroClass)
TIERS = len(Tier)
NO_CLASS = -1
LOW, HIGH = 0, 1

# A move is its kind, plus a class, a lane or `creature * CREATURE + lane`. Moves sort as
# `legal_actions` does.
CREATURE = 64
CHOOSE, SUMMON, HERO_ATTACK, END_TURN = (kind * CREATURE**2 for kind in range(4))
AT_HERO = MAX_LANES  # the lane of a hero attack on the hero


class Ranges(Struct):
    """`HeroStats`."""

    attack: Annotated[Cells[int], np.int64, 2]
    defence: Annotated[Cells[int], np.int64, 2]
    health: Annotated[Cells[int], np.int64, 2]


class TierRow(Struct):
    """`TierStats`."""

    count: int
    cost: int
    ranges: Ranges
    members: int  # the creatures of this tier


class Bonus(Struct):
    """`ClassBonus`."""

    hero_attack: int
    hero_defence: int
    hero_health: int
    creature_attack: int
    creature_defence: int
    creature_health: int
    hero_mana: int
    extra_mana: int
    extra_mana_rounds: int


class Options(Struct):
    """`Rules`, field for field."""

    tiers: Annotated[Cells[TierRow], TierRow.dtype, TIERS]
    hero: Ranges
    class_bonuses: Annotated[Cells[Bonus], Bonus.dtype, CLASSES]
    classes: Annotated[Cells[int], np.int64, 2]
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
    army_size: int
    tier_of: Annotated[Cells[int], np.int8, MAX_ARMY]
    cost_of: Annotated[Cells[int], np.int16, MAX_ARMY]


class Card(Struct):
    """A hero or a creature. A stat with its bonus is at most 20,000."""

    attack: Annotated[int, np.int16]
    defence: Annotated[int, np.int16]
    health: Annotated[int, np.int16]
    number: Annotated[int, np.int16]  # a creature's place in its army


class Side(Struct):
    hero_class: int
    hero_mana: int
    deck: int
    hand: int
    graveyard: int
    occupied: int  # the lanes that hold a creature; the others hold leftovers
    ready: int  # the lanes whose creature attacks
    hero: Card
    lanes: Annotated[Cells[Card], Card.dtype, MAX_LANES]
    army: Annotated[Cells[Card], Card.dtype, MAX_ARMY]  # wounds are kept in `lanes`


class Board(Struct):
    """`State`."""

    dice: Dice
    to_move: int  # NOBODY once the game is over
    ending: int  # has a meaning only then
    round: int
    choosing: int
    mana: int
    sides: Annotated[Cells[Side], Side.dtype, 2]
