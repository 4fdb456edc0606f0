"""A game as a flat record, and a move as a number."""

from collections.abc import Callable
from typing import Annotated, cast

import numpy as np

from cardrules._fast.compiling import kernel, kernels_in
from cardrules._fast.dice import Dice
from cardrules._search.bits import Int8
from duelcreatures._engine.designs import MAX_MANA
from duelcreatures._engine.rules import MAX_LANES
from duelcreatures._players import tables
from duelcreatures._players.codes import AT_HERO
from duelcreatures._players.tables import Bonus, Card, Kind, Options, Side, Table

# A move is its kind, plus a class, a lane or `creature * CREATURE + lane`. Moves sort as
# `legal_actions` does.
CREATURE = 64
CHOOSE, SUMMON, HERO_ATTACK, END_TURN = (kind * CREATURE**2 for kind in range(4))

kernels_in(tables)


class Trigger:
    """A list of effects that waits for its moment. A class's has the lane AT_HERO."""

    seat: Int8
    lane: Int8
    when: Int8


class Board(Table):
    """`State`."""

    dice: Dice
    ending: int  # has a meaning only once the game is over
    choosing: int
    queued: int  # 0 between moves
    queue: Annotated[list[Trigger], 1 + 2 * MAX_LANES]


# An unsigned index spares the test for a negative one, which is a tenth of a game's instructions.
_index = cast(Callable[[int], int], np.uint64)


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
def affordable(rules: Options, side: Side, mana: int) -> int:
    """The creatures of that side's army that cost no more."""
    costs = rules.costs_within[_index(min(mana, MAX_MANA))]
    return bonus_of(rules, side).affordable[_index(costs)]
