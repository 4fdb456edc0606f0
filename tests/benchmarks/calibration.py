"""How often a seat wins, for each tenth of `win_chance`.

    python -m tests.benchmarks.calibration duelcreatures --games 1600

`Expert` plays the Duel, half of the games between equal classes and half between any two.
`heuristic` plays The Debt Cycle, at tables of two to six. Views are of any seat at any time.
With `--lists`, it has that many random lists of own cards.
"""

import argparse
import importlib
import random
from itertools import product

import cardrules
from cardrules._lab.statistics import Tally
from examples.training.debt_cycle_rules import with_own_cards

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("game", choices=["debtcycle", "duelcreatures"])
parser.add_argument("--games", type=int, default=1_600)
parser.add_argument("--lists", type=int, default=0)
parser.add_argument("--seed", type=int, default=1_200_000)
args = parser.parse_args()
game, rng = importlib.import_module(args.game), random.Random(args.seed)
if args.game == "debtcycle":
    agent, rule_sets = game.agents.heuristic, [game.Rules(players=n) for n in (2, 2, 3, 4, 4, 6)]
    rule_sets = [with_own_cards(rng.choice(rule_sets), rng) for _ in range(args.lists)] or rule_sets
else:
    pairs = [*product(game.HeroClass, repeat=2), *[(one, one) for one in game.HeroClass] * 2]
    agent, rule_sets = game.agents.Expert(), [game.Rules(classes=p) for p in pairs]

said, won = ([Tally() for _ in range(10)] for _ in range(2))
for number in range(args.games):
    rules = rule_sets[number % len(rule_sets)]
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
