"""Each game's `simulate`, and the same games as the engine of a balance report."""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import Literal, Protocol, TypeAlias, TypeVar, cast, overload

from cardrules._balance.figures import COLUMNS, DEALT, DRAWN, DUE, PLAYS, SWING, WHOLE, Deals, Facts
from cardrules._core.checks import boolean
from cardrules._core.game import A, R, RulesLike, S, V
from cardrules._fast.bulk import (
    PolicyName,
    Run,
    Simulation,
    Trajectories,
    thread_count,
    trajectories_of,
)
from cardrules._fast.expert import BaseExpert
from cardrules._fast.kernels import Kernels
from cardrules._fast.vector import BaseVectorEnv
from cardrules._formats.game import rules_or_default
from cardrules._play.agent import agent_name, random_move

_Rules = TypeVar("_Rules", contravariant=True)
_Policies: TypeAlias = PolicyName | BaseExpert[V, A] | Sequence[PolicyName | BaseExpert[V, A]]


class Simulate(Protocol[_Rules, V, A]):
    @overload
    def __call__(
        self,
        games: int,
        *,
        seed: int,
        rules: _Rules | None = None,
        policies: _Policies[V, A] | None = None,
        threads: int = 1,
        record: Literal[True],
    ) -> Trajectories: ...
    @overload
    def __call__(
        self,
        games: int,
        *,
        seed: int,
        rules: _Rules | None = None,
        policies: _Policies[V, A] | None = None,
        threads: int = 1,
        record: bool = False,
    ) -> Simulation: ...


def simulate_for(env: type[BaseVectorEnv[R, S, V, A]]) -> Simulate[R, V, A]:
    """For the game of `env`, as a function of the same module."""

    def simulate(
        games: int,
        *,
        seed: int,
        rules: R | None = None,
        policies: _Policies[V, A] | None = None,
        threads: int = 1,
        record: bool = False,
    ) -> Simulation:
        """Play whole games. Game i depends on `seed` and i, and not on `games` or `threads`.

        `policies` is one for every seat, or a list with one for each: "random" (the default),
        "heuristic", "expert" or an `Expert(iterations=...)`. With `record`, every step is kept.
        """
        rules, record = rules_or_default(env._game, rules), boolean("record", record)
        run = Run(env._kernels, rules, games, seed, policies, threads, logging=record)
        if record:
            return trajectories_of(run, env._kernels, env._encoding_for(rules))
        return run.results

    simulate.__module__, simulate.__qualname__ = env.__module__, "simulate"  # So that it pickles.
    return cast(Simulate[R, V, A], simulate)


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
