"""Many games over random rule sets, with the invariants checked.

    python -m tests.benchmarks.soak debtcycle --games 100000

Every state gets the turn, result and state invariants, card conservation among them. One random
step of each game also gets one of the slow contracts: copies, views, refusals, events, outcomes.
"""

import argparse
import importlib
import random
from collections import Counter

from hypothesis import HealthCheck, Phase, given, settings

from cardrules.testing import _contracts as contracts


def rule_sets(game, count):
    found = []

    @settings(
        max_examples=count,
        derandomize=True,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(game.strategies.rules())
    def collect(rules):
        found.append(rules)

    collect()
    return list(dict.fromkeys(found))


def checked_game(game, rules, rng):
    states, actions = [game.new_game(rules)], []
    while states[-1].result is None:
        actions.append(rng.choice(game.legal_actions(states[-1])))
        states.append(game.apply(states[-1], actions[-1], rng))
        contracts.check_turn_and_result(game, states[-1], rules.players)
    state, action = rng.choice(list(zip(states, actions, strict=False)))
    after, events = contracts.checked_step(game, state, action, rng.getrandbits(32))
    slow = (
        lambda: contracts.check_frozen(state),
        lambda: contracts.check_copies(game, state),
        lambda: contracts.check_views(game, state, rules.players, rng),
        lambda: contracts.check_refusals(game, state, dict.fromkeys(actions)),
        lambda: contracts.check_refusals(game, states[-1], actions[-3:]),
        lambda: contracts.check_events(game, events, rules.players),
        lambda: contracts.check_outcomes(game, state, action, after),
    )
    rng.choice(slow)()
    return len(actions), states[-1].result.reason


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=["debtcycle", "duelcreatures"])
    parser.add_argument("--games", type=int, default=100_000)
    args = parser.parse_args()
    package = importlib.import_module(args.game)
    pool, rng = rule_sets(package, 2000), random.Random(1)
    steps, endings = 0, Counter()
    for number in range(args.games):
        length, ending = checked_game(package.GAME, pool[number % len(pool)], rng)
        steps += length
        endings[ending] += 1
    print(f"{args.games:,} games, {len(pool):,} rule sets, {steps:,} steps: {dict(endings)}")
