"""A search bot in Numba that states no rule. It needs the `fast` extra.

It also plays from the command line: duelcreatures play --level examples/compiled_bot.py:searcher
"""

import random
from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

import cardrules
import duelcreatures as game
from duelcreatures import fast

WORLDS = 100


@njit()
def mean_payoffs(root: fast.Board, worlds: int, seed: int) -> NDArray[np.float64]:
    """How each legal move fares, when the game is played out after it in many possible worlds."""
    seat, moves = fast.to_move(root), fast.legal_moves(root)
    totals = np.zeros(len(moves))
    for luck in range(seed, seed + worlds):
        world = fast.copy(root, luck)
        fast.determinize(world, seat)
        for place, move in enumerate(moves):
            board = fast.copy(world, luck)  # Every move meets the same luck, which cuts the noise.
            fast.step(board, move)
            while not fast.is_over(board):
                fast.step(board, fast.heuristic_move(board))
            totals[place] += fast.payoff(board, seat)
    return totals / worlds


def searcher(view: game.View, actions: Sequence[game.Action], rng: random.Random) -> game.Action:
    """The action that does best in those playouts. A near tie goes to the heuristic's choice."""
    if len(actions) == 1:
        return actions[0]
    board = fast.Board(view, seed=rng.getrandbits(60))
    moves, scores = fast.legal_moves(board), mean_payoffs(board, WORLDS, rng.getrandbits(60))
    scores[moves == fast.heuristic_move(board)] += 0.02
    return board.action_of(moves[scores.argmax()])


if __name__ == "__main__":
    agents = {"searcher": searcher, "heuristic": game.agents.heuristic}
    print(cardrules.tournament(game.GAME, agents, games=100, seed=1))
