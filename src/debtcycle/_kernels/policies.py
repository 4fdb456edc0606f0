"""The heuristic and the network on a board, and what a balance report needs to know of one."""

from cardrules._balance.figures import COLUMNS, DEALT, DRAWN, DUE, PLAYS, SWING, WHOLE
from cardrules._fast.compiling import inlined, kernel, kernels_in, routine
from cardrules._fast.kernels import NOBODY
from cardrules._fast.network import Mind
from cardrules._fast.structs import Cells
from cardrules._search.bits import lowest_bit
from debtcycle._engine.state import DEBTS
from debtcycle._kernels.board import DRAW, DRAW_PHASE, PASS, Board, legal_bits
from debtcycle._kernels.step import payoff
from debtcycle._players import features, worth
from debtcycle._players.features import Sight, survey
from debtcycle._players.worth import NO_CARD, Options, best_card, position_of

kernels_in(worth)
kernels_in(features, routines=[survey])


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


@inlined
def chance_of(board: Board, rules: Options, seat: int, mind: Mind) -> float:
    return judge(board, rules, seat, 1, mind)


@inlined
def judge(board: Board, rules: Options, seat: int, seen: int, mind: Mind) -> float:
    """`seat`'s expected payoff. `seen` is 0 for a spectator, who does not know its hand."""
    if board.to_move == NOBODY:
        return payoff(board, rules, seat)
    sight = Sight(seat, int(seen != 0), board.waiting, board.hands[seat], board.discard)
    return survey(board, rules, sight, mind)


@kernel
def note(board: Board, rules: Options, seat: int, move: int, sign: int, notes: Cells[int]) -> None:
    own = seat * COLUMNS
    if move == DRAW:
        for kind in range(rules.kind_count):
            copies = board.deck[kind] * WHOLE
            notes[kind, own + DEALT] -= sign * copies
            if sign < 0:
                notes[kind, own + DUE] += copies // board.deck_size
    elif move != PASS:
        notes[move, own + PLAYS] += sign > 0
        for other in range(rules.players):
            notes[move, own + SWING] += sign * (board.debts[other] - board.debts[seat])
    if board.to_move == NOBODY:
        for kind in range(DEBTS + 1, rules.kind_count):
            notes[kind, own + DRAWN] = rules.kinds[kind].copies - board.deck[kind]
