"""The kernels beside OpenSpiel's crazy_eights played wholly in C++. Needs two idle cores.

Contestants take turns in short bursts, and each figure is a median over the bursts. The peer's
steps include its chance nodes; ours count only the players' actions.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc

import attrs
import numpy as np
import pyspiel

import debtcycle.fast
import duelcreatures.fast

BURSTS, SECONDS, BATCH = 9, 0.3, 1_024
GAMES = (debtcycle, duelcreatures)


def crazy_eights():
    game = pyspiel.load_game("crazy_eights")
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    seeds = iter(range(2**31))

    def play():
        state = game.new_initial_state()
        seed, started = next(seeds), time.perf_counter()
        pyspiel.evaluate_bots(state, bots, seed)
        return time.perf_counter() - started, state.move_number()

    return play


def simulate(game, policy="random", threads=1, rules=None):
    def play():
        started = time.perf_counter()
        played = game.fast.simulate(100_000, seed=1, rules=rules, policies=policy, threads=threads)
        return time.perf_counter() - started, played.steps.sum()

    return play


def vector_env(game):
    env, rng = game.fast.VectorEnv(BATCH, seed=1, play_forced=False), np.random.default_rng(1)
    masks = env.reset().masks

    def play():  # Choosing the actions is the caller's work, and is not timed.
        nonlocal masks
        actions = (masks * (1 + rng.random(masks.shape, np.float32))).argmax(axis=1)
        started = time.perf_counter()
        masks = env.step(actions).masks
        return time.perf_counter() - started, BATCH

    return play


def burst(play):
    seconds = steps = 0
    while seconds < SECONDS:
        took, made = play()
        seconds, steps = seconds + took, steps + made
    return steps / seconds


def speeds():
    players = {"crazy_eights": (crazy_eights(), "crazy_eights")}
    for game in GAMES:
        name = game.__name__
        players[f"{name} random"] = simulate(game), "crazy_eights"
        players[f"{name} two threads"] = simulate(game, threads=2), f"{name} random"
        players[f"{name} expansion"] = simulate(game, rules=game.expansion()), f"{name} random"
        players[f"{name} heuristic"] = simulate(game, "heuristic"), "crazy_eights"
        players[f"{name} VectorEnv"] = vector_env(game), "crazy_eights"
    for play, _ in players.values():
        play()
    runs = [{name: burst(play) for name, (play, _) in players.items()} for _ in range(BURSTS)]
    rates = {name: statistics.median(run[name] for run in runs) for name in players}
    for name, (_, peer) in players.items():
        rate, ratio = rates[name], rates[name] / rates[peer]
        print(f"{name:26} {rate / 1e6:6.2f}M steps/s  {ratio:5.2f}x {peer}")


def memory(game):
    for games in (1_000, 1_000_000):
        tracemalloc.start()
        played = game.fast.simulate(games, seed=1)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        results = sum(array.nbytes for array in attrs.astuple(played, recurse=False))
        print(f"{game.__name__:14} {games:9,} games: results + {(peak - results) / 1e3:.0f} kB")


def first_call(game):
    """A whole process, from its start to the end of one game."""
    code = f"import {game.__name__}.fast as fast; fast.simulate(1, seed=0)"
    env = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    times = []
    with tempfile.TemporaryDirectory() as env["NUMBA_CACHE_DIR"]:
        for _ in range(4):
            started = time.perf_counter()
            subprocess.run([sys.executable, "-c", code], env=env, check=True, capture_output=True)
            times.append(time.perf_counter() - started)
    warm = statistics.median(times[1:])
    print(f"{game.__name__:14} first call: {times[0]:.1f} s cold, {warm:.2f} s with a warm cache")


if __name__ == "__main__":
    speeds()
    for game in GAMES:
        memory(game)
        first_call(game)
