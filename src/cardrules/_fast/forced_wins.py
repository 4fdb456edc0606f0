"""Trying every line of a small ending, in sampled worlds, so that a forced win is not missed."""

from typing import Annotated, Any, Protocol, cast

import numpy as np

from cardrules._fast.arms import BOARDS, WORLD, Arm, Progress, deal_world
from cardrules._fast.compiling import kernel, template
from cardrules._fast.kernels import NOBODY, AnyBoard, AnyOptions, Kernels
from cardrules._fast.network import mixed
from cardrules._fast.structs import Cells, Struct


class _Game(Kernels, Protocol):
    def make_move_with(self, board: Any, rules: Any, move: int, luck: int, /) -> None:
        """`step`, with the draws and rolls that `luck` gives, whatever was played before."""

    def position_key(self, board: Any, /) -> int:
        """A hash of all that can change in one world."""


game = cast(_Game, None)

LONGEST_LINE = 80  # moves, each of which takes a board after the search's own
_WIDEST = 48  # A position with more moves is no small ending.
_MEMORY, _HABITS = 4096, 256  # powers of 2
_FEWEST_WORLDS, _MOST_WORLDS = 2, 8


class _Fork(Struct):
    """A position in the line, and the moves that are still to be tried there."""

    key: int
    count: int
    moves: Annotated[Cells[int], np.int64, _WIDEST]


class Solver(Struct):
    moves_left: int
    forks: Annotated[Cells[_Fork], _Fork.dtype, LONGEST_LINE]
    solved: Annotated[Cells[int], np.int64, _MEMORY]  # keys, with the lowest bit set for a win
    habits: Annotated[Cells[int], np.int64, _HABITS]  # how often a move has settled a position


@template
def forced_win(
    solver: Solver,
    search: Progress,
    arms: Cells[Arm],
    boards: Cells[AnyBoard],
    rules: AnyOptions,
    moves: Cells[int],
    allowance: int,
) -> int:
    """The first arm that wins in every world tried, or -1. It makes at most `allowance` moves."""
    for slot in range(_MEMORY):
        solver.solved[slot] = solver.habits[slot & _HABITS - 1] = 0
    first_world = search.dice.word
    for place in range(search.arm_count):
        search.dice.word = first_world
        for world in range(_MOST_WORLDS):
            doubt = search.dice.word
            deal_world(search, boards, rules)
            solver.moves_left = granted = min(allowance, max(allowance // 2, 1_000))
            won = _wins(solver, boards, rules, arms[place].move, search.luck, moves)
            allowance -= granted - solver.moves_left
            if not won:
                if solver.moves_left == 0 and world >= _FEWEST_WORLDS:
                    return place
                # The next move meets this world first, since it is a hard one.
                first_world = doubt
                break
        else:
            return place
        if allowance <= 0:
            break
    return -1


@template
def _wins(
    solver: Solver,
    boards: Cells[AnyBoard],
    rules: AnyOptions,
    move: int,
    luck: int,
    moves: Cells[int],
) -> bool:
    """Minimax after `move`. A line that is too long or too wide counts as lost."""
    seat, depth = boards[WORLD].to_move, 0
    boards[BOARDS] = boards[WORLD]
    while solver.moves_left > 0:
        solver.moves_left -= 1
        board, fork = boards[BOARDS + depth], solver.forks[depth]
        game.make_move_with(board, rules, move, luck)
        won, fork.count = False, 0
        if board.to_move == NOBODY:
            won = game.payoff(board, rules, seat) == 1
        elif depth + 1 < LONGEST_LINE:
            fork.key = mixed(luck, game.position_key(board)) << 1
            known = solver.solved[fork.key >> 1 & _MEMORY - 1]
            won = known == fork.key + 1
            if known >> 1 != fork.key >> 1:
                _list_choices(fork, board, rules, moves)
        while fork.count == 0:  # This position is settled, and it may settle those before it.
            if depth == 0:
                return won
            depth -= 1
            board, fork = boards[BOARDS + depth], solver.forks[depth]
            if won == (board.to_move == seat):
                solver.habits[_habit(board, fork.moves[fork.count])] += 1
                fork.count = 0
            if fork.count == 0:
                solver.solved[fork.key >> 1 & _MEMORY - 1] = fork.key + won
        move = _take_likeliest(solver, fork, board)
        depth += 1
        boards[BOARDS + depth] = board
    return False


@template
def _list_choices(fork: _Fork, board: AnyBoard, rules: AnyOptions, moves: Cells[int]) -> None:
    count = game.list_moves(board, rules, moves)
    for place in range(count if count <= _WIDEST else 0):
        if game.stand_in(board, rules, moves[place]) == moves[place]:
            fork.moves[fork.count] = moves[place]
            fork.count += 1


@kernel
def _habit(board: AnyBoard, move: int) -> int:
    return mixed(board.to_move, move << 1) & _HABITS - 1


@kernel
def _take_likeliest(solver: Solver, fork: _Fork, board: AnyBoard) -> int:
    """It is left just beyond the moves that remain."""
    fork.count -= 1
    for place in range(fork.count):
        move, last = fork.moves[place], fork.moves[fork.count]
        if solver.habits[_habit(board, move)] > solver.habits[_habit(board, last)]:
            fork.moves[place], fork.moves[fork.count] = last, move
    return fork.moves[fork.count]
