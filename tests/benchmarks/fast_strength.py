"""The Debt Cycle is mostly luck, so this plays a match on the kernels, by the million.

python -m tests.benchmarks.fast_strength heuristic random --players 4
python -m tests.benchmarks.fast_strength expert heuristic --games 200000
"""

import argparse
import os

from debtcycle import Rules, fast

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    for role in ("agent", "rival"):
        parser.add_argument(role, choices=["random", "heuristic", "expert"])
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--games", type=int, default=8_000_000)
    parser.add_argument("--seed", type=int, default=770_000)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    args = parser.parse_args()
    seats, deals = range(args.players), args.games // args.players

    def payoffs(seat):
        policies = [args.agent if other == seat else args.rival for other in seats]
        rules = Rules(players=args.players)
        played = fast.simulate(
            deals, seed=args.seed, rules=rules, policies=policies, threads=args.threads
        )
        return played.payoffs[:, seat]

    by_deal = sum(map(payoffs, seats)) / args.players
    score, error = by_deal.mean(), 1.96 * by_deal.std(ddof=1) / deals**0.5
    games = deals * args.players
    print(f"{score:.4f} [{score - error:.4f}, {score + error:.4f}] in {games:,} games")
