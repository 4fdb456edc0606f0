"""`Expert`'s choice of class: the samples that `_players/classes.py` asks for, compiled."""

from typing import Annotated

from cardrules._fast.compiling import inlined
from cardrules._fast.kernels import NOBODY
from cardrules._fast.network import Mind
from cardrules._fast.primitives import set_stream
from cardrules._fast.structs import Cells, copy_of
from duelcreatures._kernels.board import CHOOSE, Board, list_moves
from duelcreatures._kernels.judging import judge_move, quick_move
from duelcreatures._kernels.policies import heuristic_move
from duelcreatures._kernels.step import make_move, payoff, redeal
from duelcreatures._players.classes import BY_HEURISTIC, GLANCE, LONGEST
from duelcreatures._players.tables import Options
from duelcreatures._players.traits import CLASSES

_GLANCES = 2
# The heuristic makes so many moves while a position is judged; a new deal costs so many positions.
_MOVES_A_POSITION, _DEAL = 16, 2


class _Tally:
    classes: Annotated[Cells[int], 2]
    count: int  # of all its samples
    total: float  # the mover's payoffs in the latest ones


class Samples:
    """Which matchups to sample, in which way, and what came of it."""

    key: int
    way: int
    count: int
    matchups: Annotated[Cells[_Tally], CLASSES**2]


@inlined
def sample_matchups(
    root: Board, rules: Options, moves: Cells[int], mind: Mind, samples: Samples, allowance: int
) -> int:
    """A `Sampler`."""
    seat = root.to_move
    way = samples.way
    spent = 0
    for sample in range(_GLANCES * samples.count if way == GLANCE else allowance):
        tally = samples.matchups[sample % samples.count]
        board, judged = copy_of(root), mind.work.judged
        set_stream(board.dice, samples.key + way, tally.count)  # All meet the same luck.
        redeal(board, rules, seat)
        while board.choosing:
            make_move(board, rules, CHOOSE + tally.classes[board.to_move])
        made = 0 if way == GLANCE else _play_out(board, rules, way, moves, mind)
        if board.to_move == NOBODY:
            tally.total += payoff(board, rules, seat)
        else:  # `judge` itself would have to be compiled only for this.
            chance = judge_move(board, rules, heuristic_move(board, rules), mind)
            tally.total += chance if board.to_move == seat else 1 - chance
        tally.count += 1
        spent += _DEAL + made // _MOVES_A_POSITION + mind.work.judged - judged
        if way != GLANCE and spent >= allowance:
            break
    return spent


@inlined
def _play_out(board: Board, rules: Options, way: int, moves: Cells[int], mind: Mind) -> int:
    """Returns the number of moves."""
    for made in range(LONGEST):
        if board.to_move == NOBODY:
            return made
        if way == BY_HEURISTIC:
            move = heuristic_move(board, rules)
        else:
            count, move = list_moves(board, rules, moves), moves[0]
            if count > 1:
                move, _ = quick_move(board, rules, moves, count, mind)
        make_move(board, rules, move)
    return LONGEST
