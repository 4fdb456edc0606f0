"""Train the Duel's value network by self-play. Needs the `fast` extra.

    python examples/training/duel.py --out src/duelcreatures/_players/network.bin

The weights are written every minute, and `--start` goes on from such a file. This script works on
the library's private kernels.
"""

import argparse
import random
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from duel_lessons import Desk, study_games
from duel_rules import unpublished
from optimiser import Optimiser

from cardrules._fast.compiling import entry
from cardrules._fast.network import Weights, Workspace, read_weights, write_weights
from cardrules._fast.structs import zeros
from duelcreatures import Rules
from duelcreatures import _kernels as kernels

_BATCH = 64  # games for each step of the weights
_DESKS = 2  # Each has a thread. The number is fixed, so that a seed gives the same games anywhere.
_RULE_SETS = 400  # at a time. Each step replaces the oldest few.
_NEW_RULE_SETS = 4
_PRESETS = Rules(), Rules.balanced()


class School:
    """The student is the network that learns. Its running average plays, since that is steadier."""

    def __init__(self, seed, start):
        self._rng, self._steps, self._made = random.Random(seed), 0, 0
        self.player, self._student = zeros(Weights, 1), zeros(Weights, 1)
        self._desks, self._gradients = zeros(Desk, _DESKS), zeros(Weights, _DESKS)
        self._works = [zeros(Workspace, 2) for _ in range(_DESKS)]
        self._desks["dice"]["word"] = [self._rng.getrandbits(63) for _ in range(_DESKS)]
        self._optimiser = Optimiser(self._student[0])
        if start is None:
            self._optimiser.randomise(np.random.default_rng(self._rng.getrandbits(63)))
        else:
            self._student[0] = read_weights(start.read_bytes())[0]
        self.player[:] = self._student
        self._rule_sets = zeros(kernels.Options, len(_PRESETS) + _RULE_SETS)
        self._rule_sets[: len(_PRESETS)] = np.concatenate([*map(kernels.pack_rules, _PRESETS)])

    def practise(self, published, comparing, rate):
        for _ in range(_NEW_RULE_SETS):
            place = len(_PRESETS) + self._made % _RULE_SETS
            self._rule_sets[place] = kernels.pack_rules(unpublished(self._rng))[0]
            self._made += 1
        shares = np.split(np.array([self._game(published) for _ in range(_BATCH)]), _DESKS)
        study, networks = entry(study_games, kernels), (self.player[0], self._student[0])

        def work_at(desk, games, works, gradient):
            study(desk, self._rule_sets, games, comparing, *networks, works, gradient)

        with ThreadPoolExecutor(_DESKS) as threads:
            list(threads.map(work_at, self._desks, shares, self._works, self._gradients))
        gradients = self._gradients.view(np.float32).reshape(_DESKS, -1)
        gradients[0], gradients[1:] = gradients.sum(axis=0), 0
        self._optimiser.step(self._gradients[0], rate)
        self._steps += 1
        average, latest = self.player.view(np.float32), self._student.view(np.float32)
        average += max(0.01, 1 / (1 + self._steps / 10)) * (latest - average)

    def _game(self, published):
        """A rule set's place and two classes. Like classes make the closest games."""
        rng = self._rng
        if rng.random() < published:
            place = int(rng.random() < 0.08)
        else:
            place = len(_PRESETS) + rng.randrange(min(self._made, _RULE_SETS))
        classes = [rng.randrange(self._rule_sets[place]["class_count"]) for _ in range(2)]
        return place, classes[0], classes[rng.random() < 0.35]

    def report(self):
        """The games so far, and the mean squared error since the last report."""
        loss = self._desks["loss"].sum() / max(1, self._desks["samples"].sum())
        self._desks["loss"] = self._desks["samples"] = 0
        return f"{self._steps * _BATCH:,} games, error {loss:.5f}"


def course(out, start, seed, games, published, comparing, rate):
    school = School(seed, start)
    steps, started, saved = -(-games // _BATCH), time.monotonic(), 0
    for step in range(steps):
        progress = step / steps
        # Playouts say little until the network can play.
        readiness = 1.0 if start else min(1.0, 5 * progress)
        school.practise(published, comparing * readiness, rate * min(1, 1.3 * (1.02 - progress)))
        if (minutes := int(time.monotonic() - started) // 60) > saved:
            saved = minutes
            out.write_bytes(write_weights(school.player))
            print(f"Minute {saved}: {school.report()}", flush=True)
    out.write_bytes(write_weights(school.player))
    print(f"Course done: {school.report()}")


def train(out, start, seed, games, published, comparing, rate):
    """A second course, half as long and half as bold, dwells on the published game."""
    course(out, start, seed, games, published, comparing, rate)
    course(out, out, seed + 1, games // 2, 1 - 0.4 * (1 - published), comparing, rate / 2)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--out", type=Path, required=True, help="where to write the weights")
    parser.add_argument("--start", type=Path, help="weights to go on from, in place of noise")
    parser.add_argument("--games", type=int, default=1_000_000, help="in the first course")
    parser.add_argument("--published", type=float, default=0.5, help="the share of such games")
    parser.add_argument("--comparing", type=float, default=0.15, help="how often, between moves")
    parser.add_argument("--rate", type=float, default=0.0006, help="of learning, before it falls")
    parser.add_argument("--seed", type=int, default=1)
    train(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
