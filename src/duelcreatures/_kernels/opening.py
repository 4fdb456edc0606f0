"""`Expert`'s choice of class: the samples that `_players/matchups.py` asks for, compiled."""

from collections.abc import Sequence

import numpy as np

from cardrules._fast.compiling import entry, inlined, template
from cardrules._fast.dice import set_stream
from cardrules._fast.kernels import NOBODY, Kernels, options_for
from cardrules._fast.network import Mind, Weights, Workspace
from cardrules._fast.structs import Cells, Records, copy_of
from cardrules._search.bits import members_of
from cardrules._search.budget import Budget
from duelcreatures._engine.rules import Rules
from duelcreatures._kernels.board import CHOOSE, Board
from duelcreatures._kernels.judging import judge, quick_move
from duelcreatures._kernels.legality import MOST_MOVES, list_moves
from duelcreatures._kernels.policies import heuristic_move
from duelcreatures._kernels.sampling import make_move, redeal
from duelcreatures._players.matchups import BY_HEURISTIC, GLANCE, LONGEST, Matchup, class_figures
from duelcreatures._players.options import options_of
from duelcreatures._players.tables import NO_CLASS, Options

_GLANCES = 2
# The heuristic makes so many moves while a position is judged; a new deal costs so many positions.
_MOVES_A_POSITION, _DEAL = 16, 2


@template
def play_matchups(
    boards: Cells[Board],
    rules: Options,
    weights: Weights,
    work: Workspace,
    moves: Cells[int],
    key: int,
    way: int,
    allowance: int,
    matchups: Cells[int],
    totals: Cells[float],
) -> int:
    """A row of `matchups` has the two classes and the number of its next sample, which goes up."""
    mind, seat, spent = Mind(weights, work), boards[0].to_move, 0
    samples = _GLANCES * len(totals) if way == GLANCE else allowance
    for sample in range(samples):
        row, board, judged = sample % len(totals), copy_of(boards[0]), work.judged
        set_stream(board.dice, key + way, matchups[row, 2])  # Every matchup meets the same luck.
        redeal(board, rules, seat)
        while board.choosing:
            make_move(board, rules, CHOOSE + matchups[row, board.to_move])
        made = 0 if way == GLANCE else _play_out(board, rules, way, moves, mind)
        totals[row] += judge(board, rules, seat, 0, mind)
        matchups[row, 2] += 1
        spent += _DEAL + made // _MOVES_A_POSITION + work.judged - judged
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


class Opening:
    """One thread's choices of class, under one rule set."""

    def __init__(
        self, kernels: Kernels, boards: Records, rules: Rules, weights: np.void, work: np.void
    ) -> None:
        self._boards, self._rules, self._play = (
            boards,
            options_of(rules),
            entry(play_matchups, kernels),
        )
        record = options_for(kernels, rules)[0]
        self._scratch = boards, record, weights, work, np.empty(MOST_MOVES, np.int64)

    def compile(self) -> None:
        self._play.ready_for(*self._scratch, 0, 0, 0, np.empty((1, 3), np.int64), np.empty(1))

    def is_due(self) -> bool:
        return bool(self._boards["choosing"][0])

    def figures(self, moves: Sequence[int] | None, key: int, budget: Budget) -> dict[int, float]:
        """For these moves, or for all."""

        def sample(matchups: Sequence[Matchup], way: int, allowance: int) -> int:
            rows = np.array([(*each.classes, each.counts[way]) for each in matchups], np.int64)
            totals = np.zeros(len(matchups))
            spent = self._play(*self._scratch, key, way, allowance, rows, totals)
            for each, total, count in zip(
                matchups, totals.tolist(), rows[:, 2].tolist(), strict=True
            ):
                each.add(way, total, count - each.counts[way])
            return spent

        seat = int(self._boards["to_move"][0])
        choices = self._open_to(seat) if moves is None else [move - CHOOSE for move in moves]
        rivals = [int(self._boards["sides"]["hero_class"][0, 0])] if seat else self._open_to(1)
        figures = class_figures(self._rules, seat, choices, rivals, sample, budget)
        return {CHOOSE + choice: figure for choice, figure in figures.items()}

    def _open_to(self, seat: int) -> list[int]:
        fixed = self._rules.classes[seat]
        return members_of(self._rules.offered) if fixed == NO_CLASS else [fixed]
