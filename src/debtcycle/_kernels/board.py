"""A game as a flat record, and which moves are legal on it (DC4, DC5, DC10)."""

from typing import Annotated

from cardrules._fast.compiling import kernel
from cardrules._fast.primitives import Dice, append_bits, below, nth_bit
from cardrules._fast.structs import Cells
from cardrules._search.bits import Int16, Int32, bit_count
from debtcycle._engine.cards import PUBLISHED
from debtcycle._engine.rules import MAX_PLAYERS
from debtcycle._engine.state import DEBTS, Phase
from debtcycle._players.worth import MOST_KINDS, Options

FEWEST_KINDS = len(PUBLISHED)
DRAW_PHASE, PLAY_PHASE = Phase.DRAW.value, Phase.PLAY.value

# A move is the kind of card played, or one of these. They sort as `legal_actions` does.
DRAW = DEBTS
PASS = MOST_KINDS

Pile = Annotated[list[Int16], MOST_KINDS]  # Even all the debts are only 9,000.


class Board:
    """`State`."""

    dice: Dice
    to_move: int  # NOBODY once the game is over
    ending: int  # has a meaning only then
    round: int
    phase: int
    direction: int
    leader: int
    waiting: int
    plays_left: int
    doubled: int
    deck_size: int
    debts: Annotated[list[Int32], MAX_PLAYERS]
    hand_sizes: Annotated[list[Int32], MAX_PLAYERS]
    held: Annotated[list[int], MAX_PLAYERS]  # a bit for each kind in the hand
    deck: Pile
    discard: Pile
    hands: Annotated[list[Pile], MAX_PLAYERS]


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
    return append_bits(moves, 0, 0, legal_bits(board, rules))


@kernel
def random_move(board: Board, rules: Options, dice: Dice) -> int:
    if board.phase == DRAW_PHASE:
        return DRAW
    legal = legal_bits(board, rules)
    return nth_bit(legal, below(dice, bit_count(legal)))
