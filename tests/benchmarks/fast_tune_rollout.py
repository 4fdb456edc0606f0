"""Fits the weights of the Duel's rollout policy with an evolution strategy, and prints them.

    python tests/benchmarks/fast_tune_rollout.py --generations 150

A candidate plays every pairing of classes from both seats, half of its games against the
heuristic and half against the current mean.
"""

import argparse

import numba
import numpy as np

from cardrules._fast.dice import set_stream
from cardrules._fast.kernels import NOBODY
from cardrules._fast.structs import zeros
from duelcreatures import Rules
from duelcreatures._kernels import Board, heuristic_move, pack_rules, payoff, start, step
from duelcreatures._kernels.board import CHOOSE
from duelcreatures._kernels.rollout import FITTED, Weights, weighted_move

PAIRS = 16


@numba.njit
def scores(board, rules, candidate, rival, key, games):
    """The candidate's mean payoff against the heuristic, and against `rival`."""
    totals = np.zeros(2)
    for number in range(games):
        seat, against_rival = number & 1, number >> 1 & 1
        set_stream(board.dice, key, number)
        start(board, rules)
        while board.to_move != NOBODY:
            if board.choosing:
                move = CHOOSE + (number >> 2 + 2 * board.to_move & 3)
            elif board.to_move == seat or against_rival:
                move = weighted_move(board, rules, candidate if board.to_move == seat else rival)
            else:
                move = heuristic_move(board, rules)
            step(board, rules, move)
        totals[against_rival] += payoff(board, rules, seat)
    return totals / (games / 2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generations", type=int, default=150)
    parser.add_argument("--games", type=int, default=2048, help="for each candidate")
    parser.add_argument("--spread", type=float, default=0.15)
    args = parser.parse_args()
    board, rules = zeros(Board, 1)[0], pack_rules(Rules())[0]
    rng, mean = np.random.default_rng(0), np.array(FITTED)

    def measure(vector, key, games):
        return scores(board, rules, Weights(*vector), Weights(*mean), key, games)

    for generation in range(args.generations):
        key = int(rng.integers(2**62))
        spread = args.spread * (1 - 0.7 * generation / args.generations) * (0.5 + np.abs(mean))
        steps = rng.normal(size=(PAIRS, len(mean))) * spread
        steps = np.concatenate([steps, -steps])
        fitness = [measure(mean + change, key, args.games).sum() for change in steps]
        mean = mean + steps[np.argsort(fitness)[-PAIRS // 2 :]].mean(axis=0)
        if generation % 10 == 0:
            print(f"# {generation}: {measure(mean, 0, 32_768)[0]:.3f} against the heuristic")
    for name, weight in zip(Weights._fields, mean, strict=True):
        print(f"    {name}: float = {weight:.2f}")


if __name__ == "__main__":
    main()
