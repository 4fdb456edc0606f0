"""Which moves are legal (DC4, DC5, DC10)."""

from cardrules._fast.bits import bit_count, lowest_bit, nth_bit
from cardrules._fast.compiling import kernel
from cardrules._fast.dice import Dice, below
from cardrules._fast.structs import Cells
from debtcycle._kernels.board import DRAW, DRAW_PHASE, PASS, Board
from debtcycle._players.codes import Options

MOST_MOVES = PASS + 1


@kernel
def legal_bits(board: Board, rules: Options) -> int:
    """A bit for each legal move of an open game."""
    if board.phase == DRAW_PHASE:
        return 1 << DRAW
    plays = board.held[board.to_move] & ~(board.doubled * rules.extending)
    return plays if rules.must_play and plays else plays | 1 << PASS


@kernel
def list_moves(board: Board, rules: Options, moves: Cells[int]) -> int:
    """Write the legal moves in the order of `legal_actions`, and return their number."""
    legal, count = legal_bits(board, rules), 0
    while legal:
        moves[count] = lowest_bit(legal)
        legal &= legal - 1
        count += 1
    return count


@kernel
def random_move(board: Board, rules: Options, dice: Dice) -> int:
    if board.phase == DRAW_PHASE:
        return DRAW
    legal = legal_bits(board, rules)
    return nth_bit(legal, below(dice, bit_count(legal)))
