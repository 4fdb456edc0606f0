"""A game as a flat record, a move as a number, and which moves are legal (DU3, DU5, DU7, DU10)."""

from collections.abc import Callable
from typing import Annotated, cast

import numpy as np

from cardrules._fast.compiling import kernel, kernels_in
from cardrules._fast.primitives import Dice, append_bits, below, next_word, nth_bit
from cardrules._fast.structs import Cells
from cardrules._search.bits import Int8, bit_count, lowest_bit, quotient
from duelcreatures._engine.cards import MAX_MANA
from duelcreatures._engine.rules import MAX_LANES
from duelcreatures._players import tables
from duelcreatures._players.tables import (
    MAX_ARMY,
    NO_CLASS,
    Bonus,
    Card,
    Kind,
    Options,
    Side,
    Table,
)
from duelcreatures._players.traits import AT_HERO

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


# Each creature into each lane, a hero attack on each lane and on the hero, and ending the turn.
MOST_MOVES = MAX_ARMY * MAX_LANES + MAX_LANES + 2


@kernel
def open_classes(board: Board, rules: Options) -> int:
    fixed = rules.classes[board.to_move]
    return rules.offered if fixed == NO_CLASS else 1 << fixed


@kernel
def choices(board: Board, rules: Options) -> tuple[int, int, int]:
    """The creatures that the mover can pay for, its empty lanes, and its hero's targets."""
    own, enemy = side_of(board, board.to_move), side_of(board, 1 - board.to_move)
    empty = ~(-1 << rules.lanes) ^ own.occupied
    targets = (enemy.occupied | 1 << AT_HERO) * int(own.hero_mana >= rules.hero_attack_cost)
    return own.hand & affordable(rules, own, board.mana), empty, targets


@kernel
def list_moves(board: Board, rules: Options, moves: Cells[int]) -> int:
    """Write the legal moves in the order of `legal_actions`, and return their number."""
    if board.choosing:
        return append_bits(moves, 0, CHOOSE, open_classes(board, rules))
    creatures, empty, targets = choices(board, rules)
    count = 0
    while creatures:
        count = append_bits(moves, count, SUMMON + lowest_bit(creatures) * CREATURE, empty)
        creatures &= creatures - 1
    count = append_bits(moves, count, HERO_ATTACK, targets)
    moves[count] = END_TURN
    return count + 1


@kernel
def random_move(board: Board, rules: Options, dice: Dice) -> int:
    """The move at a random place in `list_moves`, found without the list."""
    if board.choosing:
        classes = open_classes(board, rules)
        return CHOOSE + nth_bit(classes, below(dice, bit_count(classes)))
    creatures, empty, targets = choices(board, rules)
    if not targets | creatures * (empty != 0):  # The processor learns this before the roll.
        next_word(dice)
        return END_TURN
    lanes = bit_count(empty)
    summons, attacks = bit_count(creatures) * lanes, bit_count(targets)
    place = below(dice, summons + attacks + 1)
    if place == summons + attacks:
        return END_TURN
    if place >= summons:
        return HERO_ATTACK + nth_bit(targets, place - summons)
    row = quotient(place, lanes)
    return SUMMON + nth_bit(creatures, row) * CREATURE + nth_bit(empty, place - row * lanes)
