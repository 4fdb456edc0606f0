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
    shape: tuple[int, int] = (0, 0),
) -> Iterator[tuple[Facts, NDArray[np.int64]]]:
    """Each game's facts without details, and the notes of that `shape` which the kernels kept."""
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
    columns = played.payoffs, played.steps, played.rounds, played.endings
    rows = zip(*[column.tolist() for column in columns], notes, strict=True)
    for payoffs, steps, rounds, reason, noted in rows:
        yield Facts(payoffs, steps, rounds, ending(reason)), noted
