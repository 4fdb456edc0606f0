"""The Debt Cycle is mostly luck, so this plays a match on the kernels, by the million.

python -m tests.benchmarks.fast_strength heuristic random --players 4
python -m tests.benchmarks.fast_strength expert heuristic --players 4 --games 8000 --lists 100
"""

import argparse
import os
import random

import numpy as np

from debtcycle import Rules, fast
from tools.train_debt_cycle import with_own_cards


def scores(agent, rival, rules, deals, seed, threads):
    """For each deal, the agent's mean payoff over all the seats."""
    seats, total = range(rules.players), 0
    for seat in seats:
        policies = [agent if other == seat else rival for other in seats]
        played = fast.simulate(deals, seed=seed, rules=rules, policies=policies, threads=threads)
        total += played.payoffs[:, seat]
    return total / rules.players


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    for role in ("agent", "rival"):
        parser.add_argument(role, choices=["random", "heuristic", "expert"])
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--games", type=int, default=8_000_000)
    parser.add_argument("--lists", type=int, help="share the games among random lists of own cards")
    parser.add_argument("--seed", type=int, default=770_000)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    args = parser.parse_args()
    published, rng = Rules(players=args.players), random.Random(args.seed)
    rule_sets = [with_own_cards(published, rng) for _ in range(args.lists or 0)] or [published]
    deals = args.games // args.players // len(rule_sets)
    by_deal = np.array(
        [
            scores(args.agent, args.rival, rules, deals, args.seed + number, args.threads)
            for number, rules in enumerate(rule_sets)
        ]
    )
    # The games of one list are alike, so it is the lists that count as the sample.
    sample = by_deal.mean(axis=1) if len(rule_sets) > 1 else by_deal[0]
    score, error = sample.mean(), 1.96 * sample.std(ddof=1) / len(sample) ** 0.5
    games = by_deal.size * args.players
    print(f"{score:.4f} [{score - error:.4f}, {score + error:.4f}] in {games:,} games")
