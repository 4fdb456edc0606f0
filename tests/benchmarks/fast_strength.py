"""Expert in one seat against another agent in the rest, with seats rotated over the same deals.

    python tests/benchmarks/fast_strength.py duelcreatures heuristic --games 300
    python tests/benchmarks/fast_strength.py duelcreatures search --games 100
    python tests/benchmarks/fast_strength.py debtcycle heuristic --players 4 --iterations 1000

Each searching agent gets 50 ms a move, unless `--iterations` gives Expert a count of playouts.
"""

import argparse
import importlib

import cardrules


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("game", choices=["debtcycle", "duelcreatures"])
    parser.add_argument("rival", choices=["heuristic", "search"])
    parser.add_argument("--players", type=int, help="for The Debt Cycle")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=9_000)
    parser.add_argument("--seconds", type=float, default=0.05)
    parser.add_argument("--iterations", type=int)
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    game = importlib.import_module(args.game)
    rules = game.Rules(players=args.players) if args.players else game.Rules()
    budget = {"iterations": args.iterations} if args.iterations else {"seconds": args.seconds}
    rivals = {
        "heuristic": game.agents.heuristic,
        "search": game.agents.Search(seconds=args.seconds),
    }
    report = cardrules.tournament(
        game.GAME,
        {"expert": game.agents.Expert(**budget), args.rival: rivals[args.rival]},
        games=args.games,
        seed=args.seed,
        rules=rules,
        lineup=["expert"] + [args.rival] * (rules.players - 1),
        n_jobs=args.jobs,
    )
    print(report)


if __name__ == "__main__":
    main()
