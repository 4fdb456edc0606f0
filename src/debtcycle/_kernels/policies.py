"""The heuristic player, and what the expert's search needs to know of this game."""

from cardrules._fast.bits import lowest_bit
from cardrules._fast.compiling import kernel
from cardrules._fast.kernels import NO_LUCK
from debtcycle._engine.cards import Card
from debtcycle._kernels.board import DOUBLE_TURNS, DRAW, DRAW_PHASE, KINDS, PASS, Board, Options
from debtcycle._kernels.legality import legal_bits
from debtcycle._players.heuristic import PLENTY

_DISCARD = Card.DISCARD.value
_BEST_FIRST = tuple(
    card.value
    for card in (
        *(Card.STEAL_2, Card.DISCARD, Card.STEAL_1),
        *(Card.GAMBLE_70, Card.GAMBLE_50, Card.GAMBLE_30),
        *(Card.DRAW_4, Card.DRAW_2),
    )
)
_ALWAYS_WORTH_PLAYING = 6  # The rest are for a player who needs luck.
_MARGIN = 0.01


@kernel
def heuristic_move(board: Board, rules: Options) -> int:
    """The move of `agents.heuristic`."""
    if board.phase == DRAW_PHASE:
        return DRAW
    seat, legal = board.to_move, legal_bits(board, rules)
    debt = board.debts[seat]
    if debt == 1 and legal >> _DISCARD & 1:
        return _DISCARD
    rounds_left = rules.max_rounds - board.round if rules.max_rounds else PLENTY
    in_need = debt - _least_rival_debt(board, rules, seat) >= min(rounds_left, PLENTY) // 2
    move = PASS if legal >> PASS & 1 else lowest_bit(legal)
    useful = 0
    for rank in range(len(_BEST_FIRST) - 1, -1, -1):
        kind = _BEST_FIRST[rank]
        held = board.hands[seat, kind] * int(in_need | (rank < _ALWAYS_WORTH_PLAYING))
        useful += held
        move = kind if held else move
    return DOUBLE_TURNS if useful >= 2 and legal >> DOUBLE_TURNS & 1 else move


@kernel
def stand_in(board: Board, rules: Options, move: int) -> int:
    return move


@kernel
def luck_slot(board: Board, move: int) -> int:
    """So a seat's second Gamble 30% rolls the same, whenever it is played."""
    return NO_LUCK if move == PASS else board.to_move * KINDS + move


@kernel
def margin(board: Board, rules: Options, seat: int) -> float:
    """In proportion to the lead over the nearest rival."""
    return _MARGIN * max(-5, min(5, _least_rival_debt(board, rules, seat) - board.debts[seat]))


@kernel
def _least_rival_debt(board: Board, rules: Options, seat: int) -> int:
    least = 1 << 30
    for other in range(rules.players):
        if other != seat:
            least = min(least, board.debts[other])
    return least
