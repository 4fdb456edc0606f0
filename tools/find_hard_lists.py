"""Search random card lists, half of them extreme, for those on which `Expert` does worst.

    python -m tools.find_hard_lists --lists 200 --seed 1 --keep

Each list gets a short match against `heuristic` at a small budget. The worst few then get a long
one at the default budget, on fresh seeds. With `--keep`, those that stay under 0.5 are written to
`hard_lists/`, where `tools.train_duel` finds them.
"""

import argparse
import random
from statistics import fmean

import cardrules
import duelcreatures as du
from duelcreatures._terminal.train import match
from duelcreatures.agents import Expert, Network
from tools.duel_rules import HARD_LISTS, card_list

_HARD = 0.5


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = parser.add_argument
    add("--lists", type=int, default=200)
    add("--worst", type=int, default=10, help="how many of them get the long match")
    add("--games", type=int, default=200, help="in the long match")
    add("--seed", type=int, default=1)
    add("--network", type=Network.load)
    add("--threads", type=int, default=2)
    add("--keep", action="store_true")
    args = parser.parse_args()
    seeds = range(1000 * args.seed, 1000 * args.seed + args.lists)
    lists = {seed: card_list(random.Random(seed), extreme=seed % 2) for seed in seeds}
    quick = [Expert(iterations=100, network=args.network), "heuristic"]
    usual = [Expert(network=args.network), "heuristic"]
    scores = {seed: match(lists[seed], quick, 48, seed, args.threads).mean for seed in seeds}
    print(f"The mean of the short matches is {fmean(scores.values()):.3f}.", flush=True)
    for seed in sorted(scores, key=scores.get)[: args.worst]:
        score = match(lists[seed], usual, args.games, seed + 10**9, args.threads)
        print(f"List {seed}: {scores[seed]:.2f}, then {score.mean:.3f} in {score.count} games")
        if args.keep and score.mean < _HARD:
            text = cardrules.rules_to_toml(du.GAME, lists[seed])
            (HARD_LISTS / f"{seed}.toml").write_text(text, "utf-8")


if __name__ == "__main__":
    main()
