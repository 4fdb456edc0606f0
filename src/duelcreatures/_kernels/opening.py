"""`Expert`'s choice of class: the samples that `_players/matchups.py` asks for, compiled."""

from collections.abc import Callable, Sequence
from typing import Annotated

import numpy as np

from cardrules._fast.compiling import inlined
from cardrules._fast.kernels import NOBODY
from cardrules._fast.network import Mind
from cardrules._fast.primitives import set_stream
from cardrules._fast.structs import Cells, Records, copy_of, zeros
from cardrules._search.bits import members_of
from cardrules._search.searcher import Budget
from duelcreatures._engine.rules import Rules
from duelcreatures._kernels.board import CHOOSE, Board, list_moves
from duelcreatures._kernels.judging import judge_move, quick_move
from duelcreatures._kernels.policies import heuristic_move
from duelcreatures._kernels.step import make_move, payoff, redeal
from duelcreatures._players.classes import BY_HEURISTIC, GLANCE, LONGEST, Matchup, class_figures
from duelcreatures._players.options import options_of
from duelcreatures._players.tables import NO_CLASS, Options
from duelcreatures._players.traits import CLASSES

_GLANCES = 2
# The heuristic makes so many moves while a position is judged; a new deal costs so many positions.
_MOVES_A_POSITION, _DEAL = 16, 2


class Request:
    """Samples to take of the first `count` matchups, and what came of them."""

    count: int
    key: int
    way: int
    allowance: int
    spent: int
    matchups: Annotated[Cells[int], CLASSES**2, 3]  # two classes, and the samples so far
    totals: Annotated[Cells[float], CLASSES**2]


@inlined
def sample_opening(
    root: Board, rules: Options, moves: Cells[int], mind: Mind, request: Request
) -> None:
    seat, way, matchups, work = root.to_move, request.way, request.matchups, mind.work
    for sample in range(_GLANCES * request.count if way == GLANCE else request.allowance):
        row, board, judged = sample % request.count, copy_of(root), work.judged
        set_stream(board.dice, request.key + way, matchups[row, 2])  # All meet the same luck.
        redeal(board, rules, seat)
        while board.choosing:
            make_move(board, rules, CHOOSE + matchups[row, board.to_move])
        made = 0 if way == GLANCE else _play_out(board, rules, way, moves, mind)
        if board.to_move == NOBODY:
            request.totals[row] += payoff(board, rules, seat)
        else:  # `judge` itself would have to be compiled only for this.
            chance = judge_move(board, rules, heuristic_move(board, rules), mind)
            request.totals[row] += chance if board.to_move == seat else 1 - chance
        matchups[row, 2] += 1
        request.spent += _DEAL + made // _MOVES_A_POSITION + work.judged - judged
        if way != GLANCE and request.spent >= request.allowance:
            break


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

    def __init__(self, rules: Rules, boards: Records, run: Callable[[], object]) -> None:
        """`run` carries out the `request` on the first of `boards`."""
        self._rules, self._boards, self._run = options_of(rules), boards, run
        self.request: np.void = zeros(Request, 1)[0]

    def is_due(self) -> bool:
        return bool(self._boards["choosing"][0])

    def figures(self, moves: Sequence[int] | None, key: int, budget: Budget) -> dict[int, float]:
        """For these moves, or for all."""
        self.request["key"] = key
        seat = int(self._boards["to_move"][0])
        choices = self._open_to(seat) if moves is None else [move - CHOOSE for move in moves]
        rivals = [int(self._boards["sides"]["hero_class"][0, 0])] if seat else self._open_to(1)
        figures = class_figures(self._rules, seat, choices, rivals, self._sample, budget)
        return {CHOOSE + choice: figure for choice, figure in figures.items()}

    def _sample(self, matchups: Sequence[Matchup], way: int, allowance: int) -> int:
        request, count = self.request, len(matchups)
        rows, totals = request["matchups"][:count], request["totals"][:count]
        rows[:], totals[:] = [(*each.classes, each.counts[way]) for each in matchups], 0
        request["way"], request["allowance"], request["spent"] = way, allowance, 0
        try:
            request["count"] = count
            self._run()
        finally:
            request["count"] = 0
        for each, total, samples in zip(
            matchups, totals.tolist(), rows[:, 2].tolist(), strict=True
        ):
            each.add(way, total, samples - each.counts[way])
        return int(request["spent"])

    def _open_to(self, seat: int) -> list[int]:
        fixed = self._rules.classes[seat]
        return members_of(self._rules.offered) if fixed == NO_CLASS else [fixed]
