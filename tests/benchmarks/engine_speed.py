"""The Python engines and environments beside their peers, on one core. Needs the `peers` group.

A step is the legal actions, a random choice and the move; set-up and forced moves count.
In an environment it is one `step` with an action, and forced moves are timed but not counted.
Contestants take turns in short bursts of CPU time, and each figure is a median over the bursts.
"""

import gc
import os
import random
import statistics
import subprocess
import sys
import time
import tracemalloc

import pettingzoo
import pyspiel
import rlcard

import debtcycle
import duelcreatures

BURSTS, SECONDS = 11, 0.4
GAMES = (debtcycle, duelcreatures)
rng = random.Random(1)


def ours(game, rules):
    legal_actions, apply, choice = game.legal_actions, game.apply, rng.choice

    def play():
        state, steps = game.new_game(rules), 0
        while state.result is None:
            state = apply(state, choice(legal_actions(state)), rng)
            steps += 1
        return steps

    return play


def uno():
    env = rlcard.make("uno", config={"seed": 1})

    def play():
        (state, _), steps = env.reset(), 0
        while not env.is_over():
            state, _ = env.step(rng.choice(list(state["legal_actions"])))
            steps += 1
        return steps

    return play


def crazy_eights():
    game, choice = pyspiel.load_game("crazy_eights"), rng.choice

    def play():  # Chance nodes count as steps, which favours the peer.
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            state = state.child(choice(state.legal_actions()))
            steps += 1
        return steps

    return play


def aec(env):
    env.reset(seed=1)

    def play():
        env.reset()
        steps = 0
        for agent in env.agent_iter():
            seen, _, terminated, _, _ = env.last()
            env.step(None if terminated else env.action_space(agent).sample(seen["action_mask"]))
            steps += not terminated
        return steps

    return play


def burst(play):
    steps, started = 0, time.process_time()
    while (took := time.process_time() - started) < SECONDS:
        steps += play()
    return steps / took


def compare(contestants, peers):
    players = contestants | peers
    runs = [{name: burst(play) for name, play in players.items()} for _ in range(BURSTS)]
    rates = {name: statistics.median(run[name] for run in runs) for name in players}
    for name, rate in rates.items():
        ratios = (f"{rate / rates[peer]:.2f}x {peer}" for peer in peers)
        print(f"{name:24} {rate:9,.0f} steps/s ", *ratios, sep="  ")


def speeds():
    engines, envs = {}, {}
    for game in GAMES:
        engines[game.__name__] = ours(game, game.Rules())
        engines[f"{game.__name__}.expansion"] = ours(game, game.expansion())
        envs[f"{game.__name__}.envs"] = aec(game.envs.pettingzoo_env())
    compare(engines, {"RLCard UNO": uno(), "crazy_eights": crazy_eights()})
    compare(envs, {"Texas Hold'em": aec(pettingzoo.make("aec", "classic/texas_holdem_v4"))})


def whole_game(game, rules):
    states = [game.new_game(rules)]
    while states[-1].result is None:
        states.append(game.apply(states[-1], rng.choice(game.legal_actions(states[-1])), rng))
    return states


def memory(game):
    gc.collect()
    tracemalloc.start()
    kept = [whole_game(game, game.Rules()) for _ in range(300)]
    size = tracemalloc.get_traced_memory()[0] / sum(map(len, kept))
    tracemalloc.stop()
    print(f"{game.__name__:14} {size:.0f} bytes per retained state")


def import_times():
    env = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    # A game's names load on first use, so a bare import would time next to nothing.
    wanted = {"attrs": "define", "debtcycle": "apply", "duelcreatures": "apply"}
    times = {name: [] for name in wanted}
    for _ in range(21):
        for name, found in times.items():
            statement = f"from {name} import {wanted[name]}"
            code = f"from time import process_time as t; s = t(); {statement}; print(t() - s)"
            found.append(float(subprocess.check_output([sys.executable, "-c", code], env=env)))
    medians = {name: statistics.median(found) for name, found in times.items()}
    for name, seconds in medians.items():
        print(f"import {name:14} {seconds * 1000:.0f} ms  {seconds / medians['attrs']:.2f}x attrs")


if __name__ == "__main__":
    speeds()
    for game in GAMES:
        memory(game)
    import_times()
