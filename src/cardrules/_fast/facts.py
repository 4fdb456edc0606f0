"""The kernels as the engine of a balance report."""

import os
from collections.abc import Iterator
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from cardrules._fast.bulk import Run
from cardrules._fast.expert import BaseExpert
from cardrules._fast.kernels import Kernels
from cardrules._lab.balance import Facts
from cardrules._lab.worth import WHOLE, Deals
from cardrules._play.agent import agent_name, random_move


def noted_games(
    kernels: Kernels,
    heuristic: object,
    ending: type[Enum],
    rules: object,
    games: int,
    seed: int,
    agent: object,
    n_jobs: int,
    shape: tuple[int, int],
    columns: tuple[int, int],
) -> Iterator[tuple[Facts, NDArray[np.int64]]]:
    """Each game's facts without details, and the notes of that `shape` which the kernels kept.

    In them, the seats' cards dealt and cards due begin at these two `columns`.
    """
    policy = "random" if agent is random_move else "heuristic" if agent is heuristic else agent
    if policy is agent and not isinstance(agent, BaseExpert):
        raise ValueError(
            f'engine="fast" plays random_move, heuristic or an Expert, not {agent_name(agent)}; '
            'use engine="python"'
        )
    # As in joblib, -1 is every core and -2 all but one.
    threads = n_jobs if n_jobs > 0 else max(1, (os.cpu_count() or 1) + 1 + n_jobs)
    run = Run(kernels, rules, games, seed, policy, threads, notes=shape)
    played, notes = run.results, run.notes
    seats = played.payoffs.shape[1]
    dealt, due = (notes[:, :, first : first + seats].swapaxes(1, 2) / WHOLE for first in columns)
    arrays = played.payoffs, played.steps, played.rounds, played.endings, dealt, due
    rows = zip(*[array.tolist() for array in arrays], notes, strict=True)
    for payoffs, steps, rounds, reason, came, owed, noted in rows:
        yield Facts(payoffs, steps, rounds, ending(reason), Deals(came, owed)), noted
