"""The compiled simulator (extra `fast`): games in bulk, batches for training, and boards that your
own Numba code can play on.
"""

from collections.abc import Sequence
from typing import ClassVar, Literal, TypeAlias, overload

from cardrules._core.checks import boolean
from cardrules._core.extras import needs_extra
from cardrules._formats.game import rules_or_default
from debtcycle._engine.actions import Action
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import State
from debtcycle._engine.views import View
from debtcycle._game.game import GAME

with needs_extra("fast", "debtcycle.fast"):
    from cardrules._fast.board import BaseBoard
    from cardrules._fast.board_functions import (
        copy,
        determinize,
        heuristic_move,
        is_over,
        legal_moves,
        observe,
        payoff,
        random_move,
        step,
        to_move,
    )
    from cardrules._fast.bulk import Run, Simulation
    from cardrules._fast.kernels import Kernels
    from cardrules._fast.seats import PolicyName
    from cardrules._fast.trajectories import Trajectories, trajectories_of
    from cardrules._fast.vector import BaseVectorEnv, Batch
    from debtcycle import _kernels as kernels
    from debtcycle._fast.expert import Expert
    from debtcycle._rl.encoding import encoding

__all__ = [
    "Batch",
    "Board",
    "Simulation",
    "Trajectories",
    "VectorEnv",
    "copy",
    "determinize",
    "heuristic_move",
    "is_over",
    "legal_moves",
    "observe",
    "payoff",
    "random_move",
    "simulate",
    "step",
    "to_move",
]

_Policies: TypeAlias = PolicyName | Expert | Sequence[PolicyName | Expert] | None


@overload
def simulate(
    games: int,
    *,
    seed: int,
    rules: Rules | None = None,
    policies: _Policies = None,
    threads: int = 1,
    record: Literal[True],
) -> Trajectories: ...
@overload
def simulate(
    games: int,
    *,
    seed: int,
    rules: Rules | None = None,
    policies: _Policies = None,
    threads: int = 1,
    record: bool = False,
) -> Simulation: ...
def simulate(
    games: int,
    *,
    seed: int,
    rules: Rules | None = None,
    policies: _Policies = None,
    threads: int = 1,
    record: bool = False,
) -> Simulation:
    """Play whole games. Game i depends on `seed` and i, and not on `games` or `threads`.

    `policies` is one for every seat, or a list with one for each: "random" (the default),
    "heuristic", "expert" or an `Expert(iterations=...)`. With `record`, every step is kept.
    """
    rules, record = rules_or_default(GAME, rules), boolean("record", record)
    run = Run(kernels, rules, games, seed, policies, threads, logging=record)
    return trajectories_of(run, kernels, encoding(rules)) if record else run.results


class VectorEnv(BaseVectorEnv[Rules, State, View, Action]):
    """`games` games stepped together. A game that ends is replaced at once by a new one.

    With `play_forced`, a seat that has one legal action is not asked, except for a game's first.
    `policies` has an entry for each seat: None if you play it, or else a policy as in `simulate`.
    """

    _game = GAME
    _kernels: ClassVar[Kernels] = kernels
    _encoding_for = staticmethod(encoding)


class Board(BaseBoard[State, View, Action]):
    """One game, for this module's functions to play on, in Python or in your own `@njit` code.

    From a view, the hidden cards are dealt at random. `seed` fixes that deal and all later luck.
    """

    _game = GAME
    _kernels: ClassVar[Kernels] = kernels
    _encoding_for = staticmethod(encoding)
