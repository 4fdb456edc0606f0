"""The kernels as the engine of a balance report."""

from collections.abc import Iterator
from enum import Enum

from cardrules._balance.worth import COLUMNS, DEALT, DRAWN, DUE, PLAYS, SWING, WHOLE, Deals, Facts
from cardrules._core.game import RulesLike
from cardrules._fast.bulk import Run, thread_count
from cardrules._fast.expert import BaseExpert
from cardrules._fast.kernels import Kernels
from cardrules._play.agent import agent_name, random_move


def noted_games(
    kernels: Kernels,
    heuristic: object,
    ending: type[Enum],
    kinds: int,
    rules: RulesLike,
    games: int,
    seed: int,
    agent: object,
    n_jobs: int,
) -> Iterator[Facts]:
    """Each game's facts, from the notes that the kernels keep on so many `kinds` of card."""
    policy = "random" if agent is random_move else "heuristic" if agent is heuristic else agent
    if policy is agent and not isinstance(agent, BaseExpert):
        raise ValueError(
            f'engine="fast" plays random_move, heuristic or an Expert, not {agent_name(agent)}; '
            'use engine="python"'
        )
    threads = thread_count(n_jobs)
    run = Run(kernels, rules, games, seed, policy, threads, notes=(kinds, rules.players * COLUMNS))
    played = run.results
    # By column, game, seat and kind.
    notes = run.notes.reshape(games, kinds, rules.players, COLUMNS).transpose(3, 0, 2, 1)
    arrays = (
        played.payoffs,
        played.steps,
        played.rounds,
        played.endings,
        notes[DEALT] / WHOLE,
        notes[DUE] / WHOLE,
        notes[PLAYS],
        notes[DRAWN].sum(axis=1),
        notes[SWING].sum(axis=1),
    )
    rows = zip(*[array.tolist() for array in arrays], strict=True)
    for payoffs, steps, rounds, reason, dealt, due, *cards in rows:
        yield Facts(payoffs, steps, rounds, ending(reason), Deals(dealt, due), *cards)
