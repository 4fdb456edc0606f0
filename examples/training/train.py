"""Train a game's value network by self-play, or train a best response. Needs the `fast` extra.

    python examples/training/train.py duelcreatures --games 1200000 --out network.bin
    python examples/training/train.py duelcreatures --against network --minutes 20
    python examples/training/train.py debtcycle --against heuristic --games 100000

A best response starts from the shipped weights, and practises only the published rules against
its one rival. Both sides play the network's first choice, with no search. docs/expert.md has the
commands that made the shipped weights. This script works on the library's private kernels.
"""

import argparse
import importlib
import random
import time
from pathlib import Path

import numpy as np
import rule_sets
from gradients import Adam
from selfplay import FROZEN, HEURISTIC, LONGEST, SELF, Lesson, play_batch

import debtcycle
import duelcreatures
from cardrules._fast.compiling import entry
from cardrules._fast.network import Weights, Workspace, aligned, read_weights, write_weights

BATCH = 64  # games for each step of the weights
RIVALS = {"self": SELF, "network": FROZEN, "heuristic": HEURISTIC}
PRACTICE = {"duelcreatures": rule_sets.duel, "debtcycle": rule_sets.debt_cycle}
PUBLISHED = {
    "duelcreatures": {
        str(one): duelcreatures.Rules(classes=(one, one)) for one in duelcreatures.HeroClass
    },
    "debtcycle": {f"{count} players": debtcycle.Rules(players=count) for count in (2, 4)},
}


class School:
    """The student is the network that learns. Its running average plays, since that is steadier."""

    def __init__(self, game, seed):
        self.kernels = importlib.import_module(f"{game}._kernels")
        self.rng = np.random.default_rng(seed)
        self.nets, self.student, self.gradient = (aligned(Weights, count) for count in (2, 1, 1))
        self.works = aligned(Workspace, 2)
        self.boards, self.spare = (aligned(self.kernels.Board, size) for size in (LONGEST + 1, 1))
        self.lesson, self.exam = aligned(Lesson, 2)
        self.lesson["dice"]["word"], self.lesson["learning"] = seed, 1
        self.lesson["opening"] = self.exam["opening"] = 2 if game == "duelcreatures" else 0
        self.adam, self.steps = Adam(self.student[0]), 0

    def start(self, weights):
        """From `weights`, which are also the frozen rival's, or from nothing."""
        if weights is None:
            self.adam.randomise(self.rng)
        else:
            self.student[0] = weights
        self.nets[:] = self.student

    def practise(self, rules, rival, rate):
        rules = rules[self.rng.integers(len(rules), size=BATCH)]
        seeds = self.rng.integers(0, 2**63, BATCH, dtype=np.uint64)
        self._play(self.lesson, rival, rules, seeds, np.arange(BATCH))
        self.adam.step(self.gradient[0], rate)
        self.steps += 1
        average = self.nets[:1].view(np.float32)
        average += max(0.01, 1 / (1 + self.steps / 20)) * (self.student.view(np.float32) - average)

    def score(self, rules, rival, games):
        """The mean payoff and its standard error, with each deal played from every seat."""
        numbers = np.arange(games - games % rules.players)
        seeds = (numbers // rules.players * 1_000_003).astype(np.uint64)
        packed = self.kernels.pack_rules(rules)
        payoffs = [
            self._play(self.exam, rival, packed.repeat(len(part)), seeds[part], part)
            for part in np.array_split(numbers, len(numbers) // 1000 + 1)  # Lets Ctrl-C in.
        ]
        by_deal = np.concatenate(payoffs).reshape(-1, rules.players).mean(axis=1)
        return by_deal.mean(), by_deal.std(ddof=1) / len(by_deal) ** 0.5

    def save(self, path):
        path.write_bytes(write_weights(self.nets[:1]))

    def _play(self, lesson, rival, rules, seeds, seats):
        lesson["rival"], payoffs = rival, np.empty(len(rules))
        games = self.boards, self.spare, rules, seeds, seats
        networks = self.nets, self.works, self.student[0], self.gradient[0]
        entry(play_batch, self.kernels)(lesson, *games, *networks, payoffs)
        return payoffs


def report(school, args, games):
    rival = "heuristic" if args.against == "self" else args.against
    for name, rules in PUBLISHED[args.game].items():
        score, error = school.score(rules, RIVALS[rival], games)
        print(f"    {name}: {score:.4f} ± {1.96 * error:.4f} against {rival}", flush=True)


def train(args):
    school, rng = School(args.game, args.seed), random.Random(args.seed)
    if args.against == "self":
        practice = [PRACTICE[args.game](rng) for _ in range(min(args.games, 20_000))]
        school.start(None)
    else:
        practice = PUBLISHED[args.game].values()
        shipped = importlib.import_module(f"{args.game}._players.chances").WEIGHTS
        school.start(read_weights(shipped.read_bytes()))
    packed = np.concatenate([school.kernels.pack_rules(rules) for rules in practice])

    report(school, args, 100)  # This also compiles, before the clock starts.
    started, progress, tenths = time.process_time(), 0.0, 0
    while progress < 1:
        games, minutes = (school.steps + 1) * BATCH, (time.process_time() - started) / 60
        progress = minutes / args.minutes if args.minutes else games / args.games
        rate = args.rate * min(1, max(0.02, 1.3 * (1 - progress)))
        school.practise(packed, RIVALS[args.against], rate)
        if int(10 * progress) > tenths:
            tenths = int(10 * progress)
            print(f"{games:,} games in {minutes:.1f} minutes", flush=True)
            if args.out:
                school.save(args.out)
    report(school, args, args.test_games)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("game", choices=PRACTICE)
    parser.add_argument("--against", choices=RIVALS, default="self")
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--minutes", type=float, help="of processor time, in place of --games")
    parser.add_argument("--rate", type=float, default=0.001, help="Adam's, before it falls")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--test-games", type=int, default=10_000, help="for each final score")
    parser.add_argument("--out", type=Path, help="where to write the weights")
    args = parser.parse_args()
    if min(args.games, args.test_games) < BATCH or (args.minutes or 0) < 0:
        parser.error(f"--games and --test-games must be at least {BATCH}, and --minutes above 0")
    train(args)


if __name__ == "__main__":
    main()
