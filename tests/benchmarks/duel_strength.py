"""A match of the Duel, with each deal played from both seats and one class for both.

    python -m tests.benchmarks.duel_strength expert:0.005s heuristic
    python -m tests.benchmarks.duel_strength expert:2000 heuristic --lists 20 --games 400
    python -m tests.benchmarks.duel_strength expert:2000 heuristic --rules FILE

`strength.py` explains the agents. The rules are the published ones, those of a file, or some new
card lists from the trainer's generator. Their classes take turns, unless they are `--free`.
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

import attrs

import cardrules
import duelcreatures as du
from cardrules._lab.statistics import Tally
from tests.benchmarks.strength import build
from tools.duel_rules import card_list


def rule_sets(args):
    """Each by the line of the report that it counts in."""
    if args.lists:
        return {
            f"List {n + 1:02}": card_list(random.Random(args.seed + n)) for n in range(args.lists)
        }
    return {"": cardrules.load_rules(du.GAME, args.rules) if args.rules else du.Rules()}


def match(agents, args):
    lines, tallies = [*rule_sets(args).items()], defaultdict(Tally)
    for deal in range(args.games // 2):
        label, rules = lines[deal % len(lines)]
        if not args.free:
            one = rules.offered_classes[deal // len(lines) % len(rules.offered_classes)]
            label, rules = label or rules.title(one), attrs.evolve(rules, classes=(one, one))
        total = 0
        for seat, seated in enumerate((agents, agents[::-1])):
            record = cardrules.play(du.GAME, seated, seed=args.seed + deal, rules=rules)
            assert record.forfeit is None, record.forfeit
            total += record.result.payoffs[seat]
        for name in {label, "All"} - {""}:
            tallies[name].add(total, 2)
    for name, tally in sorted(tallies.items()):
        score = tally.share()
        low, high = score.interval
        print(f"{name:<12}{score.mean:.3f} [{low:.3f}, {high:.3f}] in {score.count:,} games")


def arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent")
    parser.add_argument("rival")
    parser.add_argument("--rules", type=Path)
    parser.add_argument("--lists", type=int, default=0)
    parser.add_argument("--free", action="store_true", help="each seat picks its class")
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1_100_000)
    return parser.parse_args()


if __name__ == "__main__":
    given = arguments()
    match([build(du, spec) for spec in (given.agent, given.rival)], given)
