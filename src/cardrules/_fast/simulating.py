"""Each game's `simulate`."""

from collections.abc import Sequence
from typing import Literal, Protocol, TypeAlias, TypeVar, cast, overload

from cardrules._core.checks import boolean
from cardrules._core.game import A, R, S, V
from cardrules._fast.bulk import Run, Simulation
from cardrules._fast.expert import BaseExpert
from cardrules._fast.seats import PolicyName
from cardrules._fast.trajectories import Trajectories, trajectories_of
from cardrules._fast.vector import BaseVectorEnv
from cardrules._formats.game import rules_or_default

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
