"""A search bot in Numba that asks the built-in network, and states no rule.

It needs the `fast` extra, and also plays from the command line:
duelcreatures play --level examples/compiled_bot.py:searcher
"""

import random
from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

import cardrules
import duelcreatures as game
from duelcreatures import fast

WORLDS = 4


@njit()
def finish_turn(board: fast.Board, seat: int, luck: int) -> None:
    """Make the moves that the network likes best, until another seat is to move."""
    while fast.to_move(board) == seat:
        best, best_chance = 0, -1.0
        for move in fast.legal_moves(board):
            trial = fast.copy(board, luck)
            fast.step(trial, move)
            chance = fast.win_chance(trial, seat)
            if chance > best_chance:
                best, best_chance = move, chance
        fast.step(board, best)


@njit()
def mean_chances(root: fast.Board, worlds: int, seed: int) -> NDArray[np.float64]:
    """How each legal move fares in some possible worlds, after the rest of the turn."""
    seat, moves = fast.to_move(root), fast.legal_moves(root)
    totals = np.zeros(len(moves))
    for luck in range(seed, seed + worlds):
        world = fast.copy(root, luck)
        fast.determinize(world, seat)
        for place, move in enumerate(moves):
            board = fast.copy(world, luck)  # Every move meets the same luck, which cuts the noise.
            fast.step(board, move)
            finish_turn(board, seat, -luck)  # With other luck, so that it cannot foresee a draw.
            totals[place] += fast.win_chance(board, seat)
    return totals / worlds


def searcher(view: game.View, actions: Sequence[game.Action], rng: random.Random) -> game.Action:
    """The action that leads to the best end of the turn."""
    if len(actions) == 1:
        return actions[0]
    board = fast.Board(view, seed=rng.getrandbits(60))
    chances = mean_chances(board, WORLDS, rng.getrandbits(60))
    return board.action_of(fast.legal_moves(board)[chances.argmax()])


if __name__ == "__main__":
    agents = {"searcher": searcher, "heuristic": game.agents.heuristic}
    print(cardrules.tournament(game.GAME, agents, games=100, seed=1))
