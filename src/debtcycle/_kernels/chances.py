"""`agents.win_chance` on a board."""

from cardrules._fast.compiling import inlined, kernels_in
from cardrules._fast.kernels import NOBODY
from cardrules._fast.network import Mind
from debtcycle._kernels.board import Board
from debtcycle._kernels.step import payoff
from debtcycle._players import features
from debtcycle._players.codes import Options
from debtcycle._players.features import Sight, survey

kernels_in(features, routines=[survey])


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
