"""How often a seat wins, for each tenth of `win_chance`.

    python -m tests.benchmarks.calibration duelcreatures --lists 400

A quick `Expert` plays the Duel, over half of the games between equal classes. `heuristic` plays The
Debt Cycle, at tables of two to six. Views are of any seat at any time. The rules are the published
ones, or with `--lists` so many new card lists from the trainers' generators.
"""

import argparse
import importlib
import random

import attrs

import cardrules
from cardrules._lab.statistics import Tally
from tools.duel_rules import card_list
from tools.train_debt_cycle import with_own_cards

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("game", choices=["debtcycle", "duelcreatures"])
parser.add_argument("--games", type=int, default=1_600)
parser.add_argument("--lists", type=int, default=0)
parser.add_argument("--seed", type=int, default=1_200_000)
args = parser.parse_args()
game, rng = importlib.import_module(args.game), random.Random(args.seed)
if args.game == "debtcycle":
    agent, rule_sets = game.agents.heuristic, [game.Rules(players=n) for n in (2, 2, 3, 4, 4, 6)]
else:
    agent, rule_sets = game.agents.Expert(iterations=300), [game.Rules()]
if args.lists and args.game == "debtcycle":
    rule_sets = [with_own_cards(rng.choice(rule_sets), rng) for _ in range(args.lists)]
elif args.lists:
    rule_sets = [card_list(rng) for _ in range(args.lists)]

said, won = ([Tally() for _ in range(10)] for _ in range(2))
for number in range(args.games):
    rules = rule_sets[number % len(rule_sets)]
    if args.game == "duelcreatures":
        classes = rng.choices(rules.offered_classes, k=2)
        rules = attrs.evolve(rules, classes=(classes[0], rng.choice(classes)))
    record = cardrules.play(
        game.GAME, [agent] * rules.players, seed=args.seed + number, rules=rules
    )
    tenths = [[] for _ in range(10)]
    for step in list(record.replay())[1:-1]:
        if rng.random() < 0.2:
            seat = rng.randrange(rules.players)
            chance = game.agents.win_chance(game.view(step.state, seat))
            tenths[min(9, int(10 * chance))].append((chance, record.result.payoffs[seat]))
    for tenth, found in enumerate(tenths):
        if found:
            chances, payoffs = zip(*found, strict=True)
            said[tenth].add(sum(chances), len(found))
            won[tenth].add(sum(payoffs), len(found))

for forecast, result in zip(map(Tally.share, said), map(Tally.share, won), strict=True):
    low, high = result.interval
    print(f"{forecast.mean:.3f} wins {result.mean:.3f} [{low:.3f}, {high:.3f}] of {result.count:,}")
