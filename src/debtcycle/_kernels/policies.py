"""The heuristic player, and what the expert's search needs to know of this game."""

from cardrules._fast.bits import lowest_bit
from cardrules._fast.compiling import kernel, kernels_in, routine
from cardrules._fast.kernels import NO_LUCK
from debtcycle._engine.rules import MAX_PLAYERS
from debtcycle._kernels.board import DRAW, DRAW_PHASE, PASS, Board
from debtcycle._kernels.legality import legal_bits
from debtcycle._players import worth
from debtcycle._players.codes import MOST_KINDS, Options
from debtcycle._players.worth import NO_CARD, best_card, position_of

LUCK_SLOTS = MAX_PLAYERS * MOST_KINDS
_MARGIN = 0.01


kernels_in(worth)


@kernel
def heuristic_move(board: Board, rules: Options) -> int:
    """The move of `agents.heuristic`."""
    if board.phase == DRAW_PHASE:
        return DRAW
    legal = legal_bits(board, rules)
    return _best_move(board, rules, legal) if legal & legal - 1 else lowest_bit(legal)


@routine
def _best_move(board: Board, rules: Options, legal: int) -> int:
    seat, plays = board.to_move, legal & ~(1 << PASS)
    at = position_of(board, rules, seat)
    kind = best_card(rules, at, board.hands[seat], plays, plays != legal)
    return PASS if kind == NO_CARD else kind


@kernel
def stand_in(board: Board, rules: Options, move: int) -> int:
    return move


@kernel
def luck_slot(board: Board, move: int) -> int:
    """So a seat's second card of a kind rolls the same, whenever it is played."""
    return NO_LUCK if move == PASS else board.to_move * MOST_KINDS + move


@kernel
def margin(board: Board, rules: Options, seat: int) -> float:
    """In proportion to the lead over the nearest rival."""
    at = position_of(board, rules, seat)
    return _MARGIN * max(-5, min(5, at.least - at.debt))
