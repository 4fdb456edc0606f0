"""What a bot's author pays for the open parts of the simulator, beside `step` and `simulate`.

Contestants take turns in short bursts of process time, and each figure is a median over the bursts.
"""

import statistics
import time

import numpy as np
from numba import njit

import debtcycle.fast
import duelcreatures.fast
from debtcycle.fast import copy, is_over, legal_moves, payoff, random_move, step

BURSTS, SECONDS, ROWS, GAMES = 9, 0.15, 1_024, 20_000


@njit
def playouts(root, games):
    steps, won = 0, 0.0
    for number in range(games):
        board = copy(root, number)
        while not is_over(board):
            step(board, random_move(board))
            steps += 1
        won += payoff(board, 0)
    return steps, won


@njit
def playouts_from_lists(root, games):
    steps, won = 0, 0.0
    for number in range(games):
        board = copy(root, number)
        while not is_over(board):
            moves = legal_moves(board)
            step(board, moves[np.random.randint(len(moves))])
            steps += 1
        won += payoff(board, 0)
    return steps, won


def contestants(game):
    """By name, functions that give the time that they took and the rows or steps that they did."""
    env, rng = game.fast.VectorEnv(ROWS, seed=1, play_forced=False), np.random.default_rng(1)
    root, rows = game.fast.Board(game.new_game(game.Rules()), seed=1), np.arange(ROWS)
    for _ in range(300):  # So that the rows are at every stage of a game.
        env.step(env.policy_actions("random"))
    spare = game.fast.VectorEnv(2 * ROWS, seed=1)
    sources, targets = np.split(rng.permutation(2 * ROWS), 2)

    def by_row(work):
        def timed():
            actions = env.policy_actions("random")
            started = time.process_time()
            work(actions)
            took = time.process_time() - started
            env.step(env.policy_actions("random"))  # New positions, so that no branch is learnt.
            return took, ROWS

        return timed

    def by_step(play):
        def timed():
            started = time.process_time()
            steps = play()
            return time.process_time() - started, steps

        return timed

    return {
        "step": by_row(env.step),
        "copy_rows": by_row(lambda _: spare.copy_rows(sources, targets)),
        "determinize": by_row(lambda _: env.determinize(rows)),
        'policy_actions("heuristic")': by_row(lambda _: env.policy_actions("heuristic")),
        "simulate": by_step(lambda: game.fast.simulate(GAMES, seed=1).steps.sum()),
        "own playouts": by_step(lambda: playouts(root, GAMES)[0]),
        "own playouts, from legal_moves": by_step(lambda: playouts_from_lists(root, GAMES)[0]),
    }


def burst(timed):
    seconds = units = 0
    while seconds < SECONDS:
        took, made = timed()
        seconds, units = seconds + took, units + made
    return seconds / units


def report(game):
    players = contestants(game)
    for timed in players.values():
        timed()
    runs = [{name: burst(timed) for name, timed in players.items()} for _ in range(BURSTS)]

    def line(name, verdict=""):
        nanoseconds = statistics.median(run[name] for run in runs) * 1e9
        print(f"{game.__name__:14} {name:31} {nanoseconds:6.1f} ns  {verdict}")

    def ratio(first, second):
        return statistics.median(run[first] / run[second] for run in runs)

    line("step")
    for name, most in (("copy_rows", 2), ("determinize", 4), ('policy_actions("heuristic")', 1)):
        line(name, f"{ratio(name, 'step'):.2f}x the cost of a step's row (target: at most {most})")
    line("simulate")
    for name, target in (
        ("own playouts", " (target: 0.7)"),
        ("own playouts, from legal_moves", ""),
    ):
        line(name, f"{ratio('simulate', name):.2f}x the speed of simulate{target}")


if __name__ == "__main__":
    for game in (debtcycle, duelcreatures):
        report(game)
