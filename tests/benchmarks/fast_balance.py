"""The balance of the presets and the expansions, and the speed of a balance report.

python -m tests.benchmarks.fast_balance duel default full_defence balanced expansion
python -m tests.benchmarks.fast_balance choice balanced expansion --iterations 3000
python -m tests.benchmarks.fast_balance boss  # or planted, skill, speed or memory
"""

import argparse
import os
import resource
from collections import Counter
from itertools import count, permutations, product
from time import perf_counter, process_time

import attrs
import numpy as np

import debtcycle as dc
import duelcreatures as du
from duelcreatures.fast import simulate
from tests.benchmarks.fast_strength import scores
from tests.planted_cards import PLANTED, is_right, verdict_on

RULE_SETS = {
    "default": du.Rules,
    "full_defence": lambda: du.Rules(defence_percent=100),
    "balanced": du.Rules.balanced,
    "expansion": du.expansion,
}


def two_decks():
    decks = du.HeroClass("druid"), du.HeroClass("necromancer")
    return attrs.evolve(du.expansion(), classes=decks)


def show(label, payoffs):
    reach = 1.96 * np.std(payoffs, ddof=1) / len(payoffs) ** 0.5
    print(f"{label}: {np.mean(payoffs):.3f} +- {reach:.3f} from {len(payoffs):,}", flush=True)


def report(args, rules, agent, games):
    options = {"seed": args.seed, "engine": "fast", "n_jobs": args.jobs}
    return du.balance(rules, agent=agent, games=games, **options)


def duel(args):
    """The classes, seats and endings in expert play. A report would add the cards' trials."""
    expert = du.agents.Expert(iterations=args.iterations)
    for name in args.rules:
        rules = RULE_SETS[name]()
        pairs = list(product(rules.offered_classes, repeat=2))
        runs = {
            pair: simulate(
                -(-(args.games or 1_600) // len(pairs)),
                seed=args.seed + number,
                rules=attrs.evolve(rules, classes=pair),
                policies=expert,
                threads=args.jobs,
            )
            for number, pair in enumerate(pairs)
        }
        matchups = {
            (own, other): [*runs[own, other].payoffs[:, 0], *runs[other, own].payoffs[:, 1]]
            for own, other in permutations(rules.offered_classes, 2)
        }
        for each in rules.offered_classes:
            against = [paid for (own, _), paid in matchups.items() if own == each]
            show(f"{name}, {rules.title(each)}", np.concatenate(against))
        show(f"{name}, the most uneven pairing", max(matchups.values(), key=np.mean))
        show(f"{name}, seat 0", np.concatenate([run.payoffs[:, 0] for run in runs.values()]))
        endings = np.concatenate([run.endings for run in runs.values()])
        for ending in du.Ending:
            show(f"{name}, {ending}", endings == ending.value)
        show(f"{name}, rounds", np.concatenate([run.rounds for run in runs.values()]))


def choice(args):
    """Seat 0's score when both seats choose their classes."""
    expert = du.agents.Expert(iterations=args.iterations)
    for name in args.rules:
        for policy, games in (("heuristic", 100_000), (expert, args.games or 1_000)):
            options = {"seed": args.seed, "policies": policy, "threads": args.jobs}
            played = simulate(games, rules=RULE_SETS[name](), **options)
            show(f"{name}, {policy}", played.payoffs[:, 0])


def boss(args):
    """The score of an expert in seat 0, with each class in turn."""
    rules, expert = du.expansion(), du.agents.Expert(iterations=args.iterations)
    (dragon,) = set(rules.class_bonuses) - set(rules.offered_classes)
    for rival in ("heuristic", expert):
        payoffs = [
            simulate(
                (args.games or 300) // len(rules.offered_classes),
                seed=args.seed + number,
                rules=attrs.evolve(rules, classes=(own, dragon)),
                policies=[expert, rival],
                threads=args.jobs,
            ).payoffs[:, 0]
            for number, own in enumerate(rules.offered_classes)
        ]
        show(f"against the boss played by {rival}", np.concatenate(payoffs))
        print("  by class:", *(f"{each.mean():.2f}" for each in payoffs))


def planted(args):
    """How often a report misses a broken card or accuses a sound one, at 1 to 30 copies."""
    counts, seeds = (1, 2, 3, 5, 8, 12, 20, 30), count(args.seed)
    for game, cards in PLANTED.items():
        tried, wrong = Counter(), Counter()
        for (name, (fields, expected)), copies in product(cards.items(), counts):
            how = {"games": args.games or 2_000, "engine": "fast", "n_jobs": args.jobs}
            verdict = verdict_on(game, fields, copies, seed=next(seeds), **how)
            kind = "false alarms" if expected is None else "misses"
            tried[kind] += 1
            if not is_right(verdict, expected):
                wrong[kind] += 1
                print(f"  {name}, {copies} copies: {verdict}")
        print(game.__name__, *(f"{kind}: {wrong[kind]} of {tried[kind]};" for kind in tried))


def skill(args):
    """The score of `heuristic` among random players in The Debt Cycle, from so many deals."""
    for players in (2, 4):
        for name, rules in (("published", dc.Rules()), ("expansion", dc.expansion())):
            seated, deals = attrs.evolve(rules, players=players), (args.games or 100_000) // players
            found = scores("heuristic", "random", seated, deals, args.seed, args.jobs)
            show(f"{players} players, {name}", found)


def speed(args):
    """The time that a report on the Duel's expansion takes, once compiled."""
    rules, heuristic = du.expansion(), du.agents.heuristic
    report(args, rules, heuristic, 1)
    for agent in (heuristic, du.agents.Expert(iterations=args.iterations)):
        wall, cpu = perf_counter(), process_time()
        found = report(args, rules, agent, args.games or 2_000)
        wall, cpu = perf_counter() - wall, process_time() - cpu
        worths = found.figures["house"]["deck_worth"].values()
        reach = max(worth.interval[1] - worth.mean for worth in worths)
        print(
            f"{found.agent}: {found.games['house']:,} games, deck worths within {reach:.3f}, "
            f"in {wall:.1f} s on {args.jobs} threads ({cpu:.1f} s of CPU)"
        )
    print(found)


def memory(args):
    """Run it with the kernels already cached, or the compiler's peak hides the report's."""
    for games in (5_000, 50_000):
        report(args, two_decks(), du.agents.heuristic, games)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(f"peak memory after {games:,} games: {peak} MB")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (duel, choice, boss, planted, skill, speed, memory)}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("job", choices=jobs)
    parser.add_argument("rules", nargs="*", help=f"for duel and choice: {', '.join(RULE_SETS)}")
    parser.add_argument("--games", type=int)
    parser.add_argument("--iterations", type=int, default=500)
    parser.add_argument("--seed", type=int, default=9_000)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    jobs[args.job](args)
