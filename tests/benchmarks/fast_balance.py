"""The Duel's balance in expert play: the two presets, and why defence counts half (DU9).

python tests/benchmarks/fast_balance.py --games 3200 --iterations 1000
"""

import argparse

from duelcreatures import Rules, balance
from duelcreatures.agents import Expert

RULE_SETS = {
    "published": Rules(),
    "defence 100%": Rules(defence_percent=100),
    "balanced": Rules.balanced(),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--games", type=int, default=3_200)
    parser.add_argument("--iterations", type=int, default=1_000)
    parser.add_argument("--seed", type=int, default=9_000)
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    expert = Expert(iterations=args.iterations)
    options = {"games": args.games, "seed": args.seed, "n_jobs": args.jobs}
    print(balance(RULE_SETS, agent=expert, engine="fast", **options))
