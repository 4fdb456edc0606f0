"""A match of the Duel, against today's players or those of release 1.0.0. Run it in a clone.

    python -m tests.benchmarks.duel_strength expert:0.005s released-expert:0.005s --rules same
    python -m tests.benchmarks.duel_strength expert:0.05s released-heuristic --games 1000

Each deal is played from both seats. The rules are `same` (the published ones, with both seats in
one class, a quarter of the games each), `free` (each picks its class), `balanced` and
`balanced-same` (the same two for that preset), or `random` (a new rule set for each deal: every
other one is like those of the training, and the rest are far from the published game).
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import attrs

import cardrules
import duelcreatures as du
from cardrules._lab.statistics import Tally
from duelcreatures._players.experience import is_familiar
from examples.training.rule_sets import varied_duel, wild_duel
from tests.benchmarks.strength import build
from tests.helpers import ROOT

RELEASE = "c4a16a1"


def rules_of(kind, deal, seed):
    """The rules of a deal, and the line of the report that it counts in."""
    one = list(du.HeroClass)[deal // 2 % 4 if kind == "random" else deal % 4]
    if kind == "random":
        rules = (wild_duel if deal % 2 else varied_duel)(random.Random(seed))
        label = "network" if is_familiar(rules) else "playouts"
        return attrs.evolve(rules, classes=(one, one)), label
    rules = du.Rules.balanced() if kind.startswith("balanced") else du.Rules()
    if kind.endswith("same"):
        return attrs.evolve(rules, classes=(one, one)), str(one)
    return rules, "All"


def player(spec, source):
    if not spec.startswith("released-"):
        return (
            getattr(du.agents, spec.title())() if spec in ("search", "expert") else build(du, spec)
        )
    bot = [sys.executable, Path(__file__).with_name("released_bot.py"), spec.partition("-")[2]]
    return cardrules.ProcessAgent(["env", f"PYTHONPATH={source}", *bot], start_seconds=300)


def match(args, source):
    agents, tallies = (
        [player(spec, source) for spec in (args.agent, args.rival)],
        defaultdict(Tally),
    )
    deadline = time.monotonic() + 60 * args.minutes
    for deal in range(args.games // 2):
        if deal % 8 == 0 and time.monotonic() > deadline:
            break
        seed = args.seed + deal
        rules, label = rules_of(args.rules, deal, seed)
        total = 0
        for seat, seated in enumerate((agents, agents[::-1])):
            record = cardrules.play(du.GAME, seated, seed=seed, rules=rules)
            assert record.forfeit is None, record.forfeit
            total += record.result.payoffs[seat]
            tallies[f"Seat {seat}"].add(record.result.payoffs[seat])
        for name in {label, "All"}:
            tallies[name].add(total, 2)
    print(f"{args.agent} against {args.rival}, {args.rules} rules")
    for name, tally in sorted(tallies.items()):
        score = tally.share()
        low, high = score.interval
        print(f"  {name:<9}{score.mean:.3f} [{low:.3f}, {high:.3f}] in {score.count:,} games")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent")
    parser.add_argument("rival")
    kinds = ["same", "free", "balanced", "balanced-same", "random"]
    parser.add_argument("--rules", choices=kinds, default="same")
    parser.add_argument("--games", type=int, default=1_000)
    parser.add_argument("--minutes", type=float, default=float("inf"), help="stop sooner")
    parser.add_argument("--seed", type=int, default=1_100_000)
    parser.add_argument("--released", type=Path, help="the release's src, to save compiling it")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if args.released is None:
            archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=ROOT)
            subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        match(args, args.released or Path(folder) / "src")


if __name__ == "__main__":
    main()
