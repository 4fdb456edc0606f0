"""The long proof that the kernels equal the rules, with Numba's bounds checks on.

python -m tests.benchmarks.fast_lockstep debtcycle --steps 1000000
"""

import argparse
import importlib
import os
from collections import Counter

os.environ["NUMBA_BOUNDSCHECK"] = "1"  # Numba reads it when it is imported.

import hypothesis
import numpy as np
from hypothesis import strategies as st

from cardrules._fast.compiling import entry
from tests.lockstep import play_in_lockstep, probe

GAMES_A_RULE_SET = 10


def require_bounds_checks(package, kernels):
    """A list of moves that has no room must be noticed."""
    state = package.new_game()
    board, options = kernels.pack_state(state)[0], kernels.pack_rules(state.rules)[0]
    try:
        entry(probe, kernels)(board, options, 0, 0, np.zeros(8, np.int64)[:0], np.zeros(8))
    except IndexError:
        return
    raise SystemExit("bounds checks are off")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=["debtcycle", "duelcreatures"])
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    package, kernels, agents, strategies, fast = (
        importlib.import_module(args.game + part)
        for part in ("", "._kernels", ".agents", ".strategies", ".fast")
    )
    require_bounds_checks(package, kernels)
    done, rule_sets = Counter(), set()

    def check(rules, seed):
        rule_sets.add(rules)
        for game in range(seed, seed + GAMES_A_RULE_SET):
            done["steps"] += play_in_lockstep(package, kernels, agents.heuristic, rules, game)
            done["games"] += 1
        # The drivers meet the bounds checks too.
        fast.simulate(2, seed=seed, rules=rules, policies=agents.Expert(iterations=10))
        env = fast.VectorEnv(4, seed=seed, rules=rules)
        batch, rng = env.reset(), np.random.default_rng(seed)
        for _ in range(30):
            batch = env.step((batch.masks * rng.uniform(1, 2, batch.masks.shape)).argmax(axis=1))

    settings = hypothesis.settings(
        max_examples=50, deadline=None, database=None, suppress_health_check=hypothesis.HealthCheck
    )
    while done["steps"] < args.steps:
        test = hypothesis.given(strategies.rules(), st.integers(0, 2**63))(check)
        hypothesis.seed(f"{args.seed}/{done['games']}")(settings(test))()
    print(
        f"{args.game}: no difference in {done['steps']:,} steps of {done['games']:,} games "
        f"under {len(rule_sets):,} rule sets, bounds checks on"
    )


if __name__ == "__main__":
    main()
