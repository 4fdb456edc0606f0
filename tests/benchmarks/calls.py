"""The processor time of each public call, through each interface, with the worst first.

Both games are timed in mid-game, under four rule sets. It uses only public names, so `--against`
can time another release in the same run, in alternate bursts.
"""

import argparse
import copy
import json
import pickle
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cache, partial
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import attrs
import numpy as np

import cardrules
import debtcycle as dc
import duelcreatures as du

GAMES = {"debtcycle": dc, "duelcreatures": du}
ROWS = 1_024


def large(game):
    """8 players or 10 lanes, with 50 own cards that are copies of the expansion's."""
    designs = [*game.expansion().cards.values()] * 50
    cards = {f"own_{n}": attrs.evolve(designs[n], title=None, count=1) for n in range(50)}
    if game is dc:
        return dc.Rules(players=8, cards=cards)
    # Fewer of the tiers' cards, since the compiled simulator holds an army of up to 63.
    tiers = {tier: attrs.evolve(row, count=4) for tier, row in du.Rules().tiers.items()}
    return du.Rules(lanes=10, tiers=tiers, cards=cards)


def long(game):
    """A game of a thousand moves or more, to show any cost that grows with its length."""
    if game is dc:
        return dc.Rules(deck=dict.fromkeys(dc.Card, 100), starting_debt=1000, max_rounds=None)
    return du.Rules(min_damage=0, defence_percent=1000, fatigue_damage=0, max_rounds=500)


RULES = {
    "published": lambda game: game.Rules(),
    "expansion": lambda game: game.expansion(),
    "large": large,
    "long": long,
}


def middle_of_a_game(game, rules):
    record = cardrules.play(
        game.GAME, [game.agents.random_move] * rules.players, seed=1, rules=rules
    )
    steps = [*record.replay()]
    number = next(
        n
        for n in range(len(steps) // 2, len(steps))
        if len(game.legal_actions(steps[n].state)) > 1
        and steps[n + 1].action != du.EndTurn()  # Its draws can have too many outcomes to list.
    )
    state, step = steps[number].state, steps[number + 1]
    return SimpleNamespace(
        record=record,
        number=number + 1,
        state=state,
        seat=step.seat,
        view=game.view(state, step.seat),
        legal=game.legal_actions(state),
        action=step.action,
        event=step.events[0],
    )


def rules_calls(game, rules, at, rng):
    text = game.action_text(at.view, at.action)
    return {
        "Rules": lambda: attrs.evolve(rules),
        "new_game": lambda: game.new_game(rules),
        "position": lambda: game.position(rules),
        "legal_actions": lambda: game.legal_actions(at.state),
        "apply": lambda: game.apply(at.state, at.action, rng),
        "apply with events": lambda: game.apply(at.state, at.action, rng, on_event=id),
        "outcomes": lambda: game.outcomes(at.state, at.action),
        "view": lambda: game.view(at.state, at.seat),
        "redact": lambda: game.redact(at.event, at.seat),
        "follow": lambda: game.follow(at.view, at.event),
        "sample_state": lambda: game.sample_state(at.view, rng),
        "check a state": lambda: game.GAME.check(at.state),
        "check a view": lambda: game.GAME.check(at.view),
        "why_not": lambda: game.why_not(at.view, at.action),
        "preview": lambda: game.preview(at.view, at.action),
        "describe": lambda: game.describe(at.view),
        "to_svg": lambda: game.to_svg(at.view),
        "action_text": lambda: game.action_text(at.view, at.action),
        "parse_action": lambda: game.parse_action(at.view, text),
        "heuristic": lambda: game.agents.heuristic(at.view, at.legal, rng),
    }


def formats_calls(game, rules, at, rng):
    folder = tempfile.TemporaryDirectory()
    Path(folder.name, "rules.toml").write_text(cardrules.rules_to_toml(game.GAME, rules))
    calls = {
        "rules_to_toml": lambda: cardrules.rules_to_toml(game.GAME, rules),
        "load_rules": lambda: cardrules.load_rules(game.GAME, Path(folder.name, "rules.toml")),
        "json_schema": game.json_schema,
        "action_from_json": partial(game.action_from_json, game.to_json(at.action)),
        "event_from_json": partial(game.event_from_json, game.to_json(at.event)),
    }
    for name, value in {"a state": at.state, "a view": at.view}.items():
        calls |= {
            f"deepcopy {name}": partial(copy.deepcopy, value),
            f"pickle {name}": partial(pickle.dumps, value),
            f"unpickle {name}": partial(pickle.loads, pickle.dumps(value)),
            f"to_data {name}": partial(game.to_data, value),
            f"to_json {name}": partial(game.to_json, value),
            f"from_data {name}": partial(game.from_data, game.to_data(value), type(value)),
            f"from_json {name}": partial(game.from_json, game.to_json(value), type(value)),
        }
    return calls


def table_calls(game, rules, at, rng):
    table = cardrules.Table.from_record(at.record, upto=at.number, fair_undo=False)
    agents = [game.agents.random_move] * rules.players

    def serve():
        """What a server does for each move of a game."""
        served, cursor = cardrules.Table(game.GAME, seed=1, rules=rules), 0
        for move in at.record.moves:
            served.submit(move.seat, move.action, expect=served.version)
            snapshot = served.snapshot(0, cursor)
            json.dumps(game.to_data(snapshot))
            cursor = snapshot.cursor

    return {
        "play": lambda: cardrules.play(game.GAME, agents, seed=1, rules=rules),
        "Record.replay": lambda: [*at.record.replay()],
        "Record.to_json": at.record.to_json,
        "Record.from_json": partial(cardrules.Record.from_json, game.GAME, at.record.to_json()),
        "Table": lambda: cardrules.Table(game.GAME, seed=1, rules=rules),
        "Table.from_record": lambda: cardrules.Table.from_record(at.record),
        "Table.to_json": table.to_json,
        "Table.from_json": partial(cardrules.Table.from_json, game.GAME, table.to_json()),
        "Table.record": table.record,
        "Table.view": lambda: table.view(at.seat),
        "Table.events": lambda: table.events(at.seat),
        "a first snapshot": lambda: table.snapshot(at.seat),
        "submit and undo": lambda: (table.submit(at.seat, at.action), table.undo()),
        "submit, snapshot and JSON, a move": (serve, len(at.record.moves)),
    }


def envs_calls(game, rules, at, rng):
    encoding = game.envs.encoding(rules)
    single, turns = game.envs.gymnasium_env(rules), game.envs.pettingzoo_env(rules)
    agent = game.envs.policy_agent(lambda observation, mask: mask.argmax())

    def gymnasium_game():
        (_, info), steps, terminated = single.reset(seed=1), 0, False
        while not terminated:
            _, _, terminated, _, info = single.step(info["action_mask"].argmax())
            steps += 1
        return steps

    def pettingzoo_game():
        turns.reset(seed=1)
        steps = 0
        for _ in turns.agent_iter():
            seen, _, terminated, _, _ = turns.last()
            turns.step(None if terminated else seen["action_mask"].argmax())
            steps += not terminated
        return steps

    return {
        "encoding": lambda: game.envs.encoding(rules),
        "Encoding.observe": lambda: encoding.observe(at.view),
        "Encoding.mask": lambda: encoding.mask(at.view, at.legal),
        "Encoding.index": lambda: encoding.index(at.view, at.action),
        "Encoding.action": partial(encoding.action, at.view, encoding.index(at.view, at.action)),
        "policy_agent, a move": lambda: agent(at.view, at.legal, rng),
        "gymnasium_env": lambda: game.envs.gymnasium_env(rules),
        "Gymnasium, a step": (gymnasium_game, gymnasium_game()),
        "Gymnasium, deepcopy": lambda: copy.deepcopy(single),
        "pettingzoo_env": lambda: game.envs.pettingzoo_env(rules),
        "PettingZoo, a step": (pettingzoo_game, pettingzoo_game()),
        "PettingZoo, state": turns.state,
        "record": lambda: single.record(),
    }


def openspiel_calls(game, rules, at, rng):
    spiel = game.envs.openspiel_game(rules)

    def walk(actions=None, read=None):
        """A random game, up to this many of the players' actions."""
        state, choices = spiel.new_initial_state(), random.Random(1)
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(choices.choice(state.chance_outcomes())[0])
                continue
            if actions == 0:
                break
            if read:
                getattr(state, read)()
            actions = actions and actions - 1
            state.apply_action(choices.choice(state.legal_actions()))
        return state

    state = walk(sum(step.player >= 0 for step in walk().full_history()) // 2)
    return {
        "a random game": walk,
        "a random game with every key": partial(walk, read="information_state_string"),
        "the first two actions, a node": (partial(walk, 2), len(walk(2).history())),
        "clone": state.clone,
        "child": partial(state.child, state.legal_actions()[0]),
        "information_state_tensor": state.information_state_tensor,
        "observation_tensor": state.observation_tensor,
        "observation_string": state.observation_string,
        "resample_from_infostate": lambda: state.resample_from_infostate(0, rng.random),
        "state_from_view": lambda: spiel.state_from_view(at.view, rng),
        "pickle and unpickle": lambda: pickle.loads(pickle.dumps(state)),
    }


def fast_calls(game, rules, at, rng):
    from numba import njit

    fast, rows = game.fast, np.arange(ROWS)
    board = fast.Board(at.state, seed=1)
    env, spare = (
        fast.VectorEnv(n, seed=1, rules=rules, play_forced=False) for n in (ROWS, 2 * ROWS)
    )
    for _ in range(300):  # So that the rows are at every stage of a game.
        env.step(env.policy_actions("random"))
    sources, targets = np.split(np.random.default_rng(1).permutation(2 * ROWS), 2)
    fork, is_over, step, legal_moves = fast.copy, fast.is_over, fast.step, fast.legal_moves
    first = fast.Board(game.new_game(rules), seed=1)

    @njit
    def from_a_list(own):
        moves = legal_moves(own)
        return moves[np.random.randint(len(moves))]

    def playouts(choose):
        @njit
        def play(root):
            np.random.seed(1)
            steps = 0
            for number in range(2_000):
                own = fork(root, number)
                while not is_over(own):
                    step(own, choose(own))
                    steps += 1
            return steps

        return partial(play, first), play(first)

    def simulate(policy):
        call = partial(fast.simulate, 2_000, seed=1, rules=rules, policies=policy)
        return call, call().steps.sum()

    return {
        "Board(state)": lambda: fast.Board(at.state, seed=1),
        "Board(view)": lambda: fast.Board(at.view, seed=1),
        "copy": lambda: fast.copy(board, 1),
        "determinize": lambda: fast.determinize(board, at.seat),
        "legal_moves": lambda: fast.legal_moves(board),
        "heuristic_move": lambda: fast.heuristic_move(board),
        "observe": lambda: fast.observe(board, at.seat),
        "own playouts, a step": playouts(fast.random_move),
        "own playouts from legal_moves, a step": playouts(from_a_list),
        "simulate, a step": simulate("random"),
        "simulate with heuristic, a step": simulate("heuristic"),
        "VectorEnv.step with random, a row": (lambda: env.step(env.policy_actions("random")), ROWS),
        "VectorEnv.policy_actions, a row": (lambda: env.policy_actions("heuristic"), ROWS),
        "VectorEnv.copy_rows, a row": (lambda: spare.copy_rows(sources, targets), ROWS),
        "VectorEnv.determinize, a row": (lambda: env.determinize(rows), ROWS),
        "VectorEnv.get_state": lambda: env.get_state(0),
        "VectorEnv.set_state": lambda: spare.set_state(0, at.state),
    }


def players_calls(game, rules, at, rng):
    search, expert = game.agents.Search(iterations=20), game.agents.Expert(iterations=20)
    calls = {
        "Search(iterations=20), a move": lambda: search(at.view, at.legal, rng),
        "Expert(iterations=20), a move": lambda: expert(at.view, at.legal, rng),
    }
    return calls | ({"win_chance": lambda: du.agents.win_chance(at.view)} if game is du else {})


INTERFACES = {
    "rules": rules_calls,
    "formats": formats_calls,
    "table": table_calls,
    "envs": envs_calls,
    "openspiel": openspiel_calls,
    "fast": fast_calls,
    "players": players_calls,
}


@cache
def calls_of(game_name, rules_name, interface):
    """By name, a function, or a function and the number of steps or rows that it does."""
    game = GAMES[game_name]
    rules = RULES[rules_name](game)
    return INTERFACES[interface](game, rules, middle_of_a_game(game, rules), random.Random(1))


def burst(group, name, seconds):
    """The time of one call, or of one step or row of it."""
    entry = calls_of(*group)[name]
    call, units = entry if isinstance(entry, tuple) else (entry, 1)
    call()
    calls, started = 0, time.process_time()
    while (took := time.process_time() - started) < seconds:
        for _ in range(calls + 1):  # The clock takes longer than the quickest calls.
            call()
        calls += calls + 1
    return took / calls / units


def answer_bursts():
    for line in sys.stdin:
        try:
            print(burst(*json.loads(line)), flush=True)
        except (AttributeError, NotImplementedError):  # That release lacks the call.
            print("nan", flush=True)


def measure(other, *request, bursts):
    """The median time, and the median ratio to the other release's."""
    times, ratios = [], []
    for _ in range(bursts):
        times.append(burst(*request))
        if other:
            print(json.dumps(request), file=other.stdin, flush=True)
            ratios.append(times[-1] / float(other.stdout.readline()))
    return statistics.median(times), f"{statistics.median(ratios):6.2f}x" if other else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pattern", nargs="?", default="", help="time only calls that match this")
    for option, choices in {"games": GAMES, "rules": RULES, "interfaces": INTERFACES}.items():
        parser.add_argument(f"--{option}", nargs="+", choices=choices, default=choices)
    parser.add_argument("--against", metavar="PYTHON", help="an interpreter with another release")
    parser.add_argument("--bursts", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.01, help="the least for each burst")
    parser.add_argument("--answer", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.answer:
        return answer_bursts()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    other = args.against and subprocess.Popen([args.against, __file__, "--answer"], **pipes)
    rows = [
        (*measure(other, group, name, args.seconds, bursts=args.bursts), *group, name)
        for group in product(args.games, args.rules, args.interfaces)
        for name in calls_of(*group)
        if re.search(args.pattern, name)
    ]
    if other:
        other.communicate()
    for seconds, ratio, game, rules, interface, name in sorted(rows, reverse=True):
        print(f"{seconds * 1e6:12,.3f} us {ratio}  {game:14}{rules:10}{interface:10}{name}")
    return None


if __name__ == "__main__":
    main()
