"""Uses each compiled tool of one game, and prints a line of what it gave."""

import gc
import importlib
import random
import sys

import numpy as np
from numba import njit

from debtcycle import fast  # Both games have the same functions.


@njit(cache=True)
def users_bot(root, seed):
    """Most of its boards are last named in the call that uses them."""
    seat, total, kept = fast.to_move(root), 0.0, [fast.copy(root, seed)]
    for move in fast.legal_moves(fast.copy(root, seed)):
        board = fast.copy(kept[-1], seed + move)
        fast.determinize(board, seat)
        fast.step(board, move)
        total += fast.win_chance(fast.copy(board, 1), seat)
        total += fast.observe(fast.copy(board, 2), seat).sum()
    while not fast.is_over(kept[-1]):
        kept = [fast.copy(kept[-1], seed)]
        fast.step(kept[0], fast.heuristic_move(fast.copy(kept[0], fast.random_move(kept[0]))))
    return total + fast.payoff(kept.pop(), seat)


def main(game):
    rules, rng = game.expansion(), random.Random(0)
    state = game.new_game(rules)
    for _ in range(5):
        state = game.apply(state, game.legal_actions(state)[0], rng)
    view, actions = game.view(state, state.to_move), game.legal_actions(state)
    starts = game.new_game(rules), view
    print([fast.win_chance(game.fast.Board(start, seed=0), 0) for start in starts])
    print(users_bot(game.fast.Board(view, seed=0), 1))
    expert = game.agents.Expert(iterations=50)
    gc.collect()
    print(expert.estimate(view, actions, rng))
    played = game.fast.simulate(4, seed=0, rules=rules, policies=expert, threads=2, record=True)
    print(played.steps, played.observations.sum())

    env = game.fast.VectorEnv(4, seed=0, rules=rules)
    env.reset()
    for _ in range(80):
        env.step(env.policy_actions("heuristic"))
    env.copy_rows([0, 1], [1, 0])
    env.determinize([2])
    arrays = env.win_chances(), env.observations(), env.final_observations(), env.last_actions()
    print([float(np.sum(array)) for array in arrays])
    print(game.balance(rules, games=20, seed=0, engine="fast").to_json().encode())


if __name__ == "__main__":
    main(importlib.import_module(sys.argv[1]))
