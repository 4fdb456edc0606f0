"""One agent in one seat against another in the rest, with seats rotated over shared deals.

    python tests/benchmarks/strength.py duelcreatures search:0.1s heuristic --games 400
    python tests/benchmarks/strength.py debtcycle expert:2000 heuristic --players 4

An agent is random, heuristic, search:BUDGET, tree:BUDGET or expert:BUDGET, where a budget counts
playouts or, with an s, seconds. Duels are between equal classes, a quarter of the games each.
"""

import argparse
import importlib
import os
from functools import partial

import cardrules
from cardrules._lab.statistics import Tally, with_interval


def build(game, spec):
    name, _, budget = spec.partition(":")
    if not budget:
        return {"random": game.agents.random_move, "heuristic": game.agents.heuristic}[name]
    searches = {"search": game.agents.Search, "tree": partial(game.agents.Search, method="tree")}
    kind = game.agents.Expert if name == "expert" else searches[name]
    return kind(seconds=float(budget[:-1])) if budget[-1] == "s" else kind(iterations=int(budget))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=["debtcycle", "duelcreatures"])
    parser.add_argument("agent")
    parser.add_argument("rival")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--seed", type=int, default=770_000)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    game = importlib.import_module(args.game)
    if args.game == "debtcycle":
        rule_sets = [game.Rules(players=args.players)]
    else:
        rule_sets = [game.Rules(classes=(one, one)) for one in game.HeroClass]
    agents = {"agent": build(game, args.agent), "rival": build(game, args.rival)}

    pooled = Tally()
    for number, rules in enumerate(rule_sets):
        report = cardrules.tournament(
            game.GAME,
            agents,
            games=args.games // len(rule_sets),
            seed=args.seed + number,
            rules=rules,
            lineup=["agent"] + ["rival"] * (rules.players - 1),
            n_jobs=args.jobs,
            keep_records=len(rule_sets) > 1,
        )
        own, other = report.standings["agent"], report.standings["rival"]
        print(
            f"{rules!r}: {with_interval(cardrules.Estimate(own.score, own.interval, own.games), 4)}"
            f" in {own.games:,} games; {own.seconds_per_move * 1000:.1f} ms a move"
            f" against {other.seconds_per_move * 1000:.1f}"
        )
        for first, second in zip(report.records[::2], report.records[1::2], strict=True):
            pooled.add(first.result.payoffs[0] + second.result.payoffs[1], 2)
    if len(rule_sets) > 1:
        print(f"All classes: {with_interval(pooled.share())} in {pooled.share().count:,} games")


if __name__ == "__main__":
    main()
