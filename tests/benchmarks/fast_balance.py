"""The Duel's balance in expert play: `Rules.balanced()`, and why defence counts half (DU9).

python tests/benchmarks/fast_balance.py balanced --games 3200 --iterations 1000
python tests/benchmarks/fast_balance.py defence --games 3200 --iterations 100
"""

import argparse

from duelcreatures import Rules, balance
from duelcreatures.agents import Expert

STUDIES = {
    "balanced": {"balanced": Rules.balanced()},
    "defence": {"defence 50%": Rules(), "defence 100%": Rules(defence_percent=100)},
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--games", type=int, default=3_200)
    parser.add_argument("--iterations", type=int, default=100)
    parser.add_argument("--seed", type=int, default=9_000)
    args = parser.parse_args()
    report = balance(
        STUDIES[args.study],
        games=args.games,
        seed=args.seed,
        agent=Expert(iterations=args.iterations),
        engine="fast",
        n_jobs=-1,
    )
    print(report)
