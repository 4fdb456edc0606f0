"""A network that plays itself, a batch of games for each step of its weights."""

import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from cardrules._fast.compiling import entry
from cardrules._fast.network import Weights, weights_of
from cardrules._fast.structs import Records, zeros
from cardrules._learning.optimiser import Optimiser, stored_weights
from duelcreatures import _kernels as kernels
from duelcreatures._engine.rules import Rules
from duelcreatures._players.chances import Network
from duelcreatures._players.options import class_number
from duelcreatures._training.lessons import Notebook, study_games

BATCH = 64  # games
_SHARES = 8  # of a batch. The number is fixed, so that a seed gives one network on any threads.
_SAME_CLASS = 0.5  # Like classes make the closest games, from which most is learned.


class Pairing(NamedTuple):
    """One game to play: a rule set's place in the records, and each seat's class."""

    rules: int
    first: int
    second: int


def pairing(place: int, rules: Rules, rng: random.Random) -> Pairing:
    first, second = (rules._open_classes(seat) for seat in range(2))
    one = rng.choice(first)
    other = one if one in second and rng.random() < _SAME_CLASS else rng.choice(second)
    return Pairing(place, class_number(rules, one), class_number(rules, other))


class SelfPlay:
    """The student is the network that learns. Its running average plays, since that is steadier."""

    def __init__(self, start: Network | None, rng: random.Random, pool: ThreadPoolExecutor) -> None:
        """Without `start`, it begins from noise."""
        self.games, self._pool = 0, pool
        self._student, self._gradient = zeros(Weights, 1), zeros(Weights, 1)
        self._optimiser = Optimiser(self._student[0])
        if start is None:
            self._optimiser.randomise(np.random.default_rng(rng.getrandbits(63)))
        else:
            _numbers(self._student)[:] = _numbers(weights_of(start))
        self._player, self._examined = zeros(Weights, 1), zeros(Weights, 1)
        _numbers(self._player)[:] = _numbers(self._student)
        self._notebooks = zeros(Notebook, _SHARES)
        self._notebooks["dice"]["word"] = [rng.getrandbits(63) for _ in range(_SHARES)]
        self._study(0, zeros(kernels.Options, 1), [], 0.0)  # Compiles, where Ctrl-C can stop it.

    def network(self) -> Network:
        return Network(stored_weights(self._player))

    def practise(
        self, rule_sets: Records, games: Sequence[Pairing], comparing: float, rate: float
    ) -> None:
        """Play a batch, and meanwhile learn from the one before, so that no thread waits."""
        _numbers(self._examined)[:] = _numbers(self._student)
        jobs = [self._pool.submit(self._optimiser.step, self._gradient[0], rate)]
        for share in range(_SHARES):
            mine = games[share::_SHARES]
            jobs.append(self._pool.submit(self._study, share, rule_sets, mine, comparing))
        try:
            for job in jobs:
                job.result()
        except BaseException:
            self._notebooks["stopped"] = 1
            raise
        for gradient in map(_numbers, self._notebooks["gradient"].reshape(_SHARES, 1)):
            _numbers(self._gradient)[:] += gradient
            gradient[:] = 0
        self.games += len(games)
        self._follow_the_student()

    def finish(self, rate: float) -> None:
        """Learn from the last batch."""
        self._optimiser.step(self._gradient[0], rate)
        self._follow_the_student()

    def _follow_the_student(self) -> None:
        average, latest = _numbers(self._player), _numbers(self._student)
        average += max(0.01, 1 / (1 + self.games / BATCH / 10)) * (latest - average)

    def mean_error(self) -> float:
        """The mean squared error of its estimates, since this was last asked."""
        notebooks = self._notebooks
        error = float(notebooks["loss"].sum() / max(1, notebooks["samples"].sum()))
        notebooks["loss"] = notebooks["samples"] = 0
        return error

    def _study(
        self, share: int, rule_sets: Records, games: Sequence[Pairing], comparing: float
    ) -> None:
        pairings = np.array(games, np.int64).reshape(-1, len(Pairing._fields))
        arguments = self._notebooks, share, rule_sets, pairings, comparing
        entry(study_games, kernels)(*arguments, self._player, self._examined)


@contextmanager
def self_play(start: Network | None, rng: random.Random, threads: int) -> Iterator[SelfPlay]:
    # NumPy's own threads would only spin beside ours.
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        yield SelfPlay(start, rng, pool)


def _numbers(weights: Records) -> NDArray[np.float32]:
    return weights.view(np.float32)
