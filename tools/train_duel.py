"""Train the Duel's shipped network, on the published game and on random card lists.

    python -m tools.train_duel --out src/duelcreatures/_players/network.json

It goes on from the shipped network, or from `--start`, or with `--from-noise` from nothing. The
weights are saved as it learns. The shipped ones have had 2 million games in all, of which the last
were these two courses:

    --games 200000 --published 0.3  --comparing 0.02 --rate 0.001  --seed 1
    --games 280000 --published 0.45 --comparing 0.08 --rate 0.0005 --seed 2
"""

import argparse
import random
from itertools import cycle, islice
from pathlib import Path

import duelcreatures as du
from cardrules._fast.structs import zeros
from duelcreatures import _kernels as kernels
from duelcreatures._players.chances import Network, shipped
from duelcreatures._training import Lesson, SelfPlay, pairing
from tools.duel_rules import hard_lists, unpublished

_RULE_SETS = 400  # random ones at a time. Each step replaces the oldest few.
_NEW_RULE_SETS = 4
_PRESETS = {du.Rules(): 80, du.Rules.balanced(): 6, du.expansion(): 14}  # with their weights
_HARD = 0.03  # the share of the other games that are played on `hard_lists`


def train(out, start, seed, games, published, comparing, rate, threads):
    rng, fixed = random.Random(seed), [*_PRESETS, *hard_lists()]
    rule_sets, records = {}, zeros(kernels.Options, len(fixed) + _RULE_SETS)
    oldest = cycle(range(len(fixed), len(records)))

    def put(place, rules):
        rule_sets[place] = rules
        records[place] = kernels.pack_rules(rules)[0]

    def place_of_a_game():
        if rng.random() < published:
            return rng.choices(range(len(_PRESETS)), _PRESETS.values())[0]
        if fixed[len(_PRESETS) :] and rng.random() < _HARD:
            return rng.randrange(len(_PRESETS), len(fixed))
        return rng.randrange(len(fixed), len(rule_sets))

    def lesson(count, done):
        for place in islice(oldest, _NEW_RULE_SETS):
            put(place, unpublished(rng))
        places = [place_of_a_game() for _ in range(count)]
        batch = [pairing(place, rule_sets[place], rng) for place in places]
        # Playouts say little until the network can play.
        return Lesson(records, batch, comparing * (1.0 if start else min(1.0, 5 * done)))

    for place, rules in enumerate(fixed):
        put(place, rules)
    SelfPlay(start, rng, threads).train(lesson, rate, games, None, out, None)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = parser.add_argument
    add("--out", type=Path, required=True, help="where to write the weights")
    add("--start", type=Network.load, default=shipped(), help="weights to go on from")
    add("--from-noise", dest="start", action="store_const", const=None)
    add("--games", type=int, default=1_000_000)
    add("--published", type=float, default=0.5, help="the share of games under a preset")
    add("--comparing", type=float, default=0.15, help="how often, between moves")
    add("--rate", type=float, default=0.0006, help="of learning, before it falls")
    add("--threads", type=int, default=2)
    add("--seed", type=int, default=1)
    train(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
