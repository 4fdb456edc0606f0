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
from cardrules._play.agent import Agent, agent_name, random_move
from cardrules._rl.encoding import encoding_for

_Rules = TypeVar("_Rules", contravariant=True)
_View = TypeVar("_View", covariant=True)
_Policies: TypeAlias = PolicyName | Agent[V, A] | Sequence[PolicyName | Agent[V, A]]


class Simulate(Protocol[_Rules, _View, A]):
    @overload
    def __call__(
        self,
        games: int,
        *,
        seed: int,
        rules: _Rules | None = None,
        policies: _Policies[_View, A] | None = None,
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
        policies: _Policies[_View, A] | None = None,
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
        """Play whole games between the built-in policies, in machine code.

        Ctrl-C stops every thread.

        Args:
            games: How many to play.
            seed: Fixes each game, whatever `games` and `threads` are. They are not the games that
                the same seed deals in `cardrules.play`.
            rules: By default, the published ones.
            policies: One for every seat, or a list with one for each. A policy is `"random"`, which
                is the default, `"heuristic"`, `"expert"` or an `Expert(iterations=...)`.
            threads: How many threads to play on.
            record: Whether to keep every step, and return `Trajectories`.

        Raises:
            ValueError: A policy's name is unknown, an `Expert` has `seconds`, or there are not as
                many policies as seats.
            TypeError: A policy is some other agent.
            InvalidRules: In the Duel, an army has more than 63 creatures.

        Example:
            Each seat's share of the wins::

                fast.simulate(10_000, seed=1, policies="heuristic").payoffs.mean(axis=0)
        """
        rules, record = rules_or_default(env._game, rules), boolean("record", record)
        run = Run(env._kernels, rules, games, seed, policies, threads, logging=record)
        if record:
            return trajectories_of(run, env._kernels, encoding_for(env._encoding_type, rules))
        return run.results

    simulate.__module__ = env.__module__  # With its name, so that it pickles.
    simulate.__qualname__ = "simulate"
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
