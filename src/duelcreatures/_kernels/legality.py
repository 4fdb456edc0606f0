"""Which moves are legal (DU3, DU5, DU7, DU10)."""

from cardrules._fast.bits import bit_count, lowest_bit, nth_bit, quotient
from cardrules._fast.compiling import kernel
from cardrules._fast.dice import Dice, below, next_word
from cardrules._fast.structs import Cells
from duelcreatures._engine.rules import MAX_LANES
from duelcreatures._kernels.board import (
    CHOOSE,
    CREATURE,
    END_TURN,
    HERO_ATTACK,
    SUMMON,
    Board,
    affordable,
    side_of,
)
from duelcreatures._players.codes import AT_HERO
from duelcreatures._players.tables import MAX_ARMY, NO_CLASS, Options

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
def _append(moves: Cells[int], count: int, base: int, bits: int) -> int:
    while bits:
        moves[count] = base + lowest_bit(bits)
        bits &= bits - 1
        count += 1
    return count


@kernel
def list_moves(board: Board, rules: Options, moves: Cells[int]) -> int:
    """Write the legal moves in the order of `legal_actions`, and return their number."""
    if board.choosing:
        return _append(moves, 0, CHOOSE, open_classes(board, rules))
    creatures, empty, targets = choices(board, rules)
    count = 0
    while creatures:
        count = _append(moves, count, SUMMON + lowest_bit(creatures) * CREATURE, empty)
        creatures &= creatures - 1
    count = _append(moves, count, HERO_ATTACK, targets)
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
