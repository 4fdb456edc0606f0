"""The compiled simulator (extra `fast`): whole games in bulk, and batches for training."""

from collections.abc import Sequence
from typing import ClassVar

from cardrules._core.extras import needs_extra
from cardrules._formats.game import rules_or_default
from debtcycle._engine.actions import Action
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import State
from debtcycle._engine.views import View
from debtcycle._game.game import GAME

with needs_extra("fast", "debtcycle.fast"):
    from cardrules._fast.bulk import PolicyName, Simulation, run_games
    from cardrules._fast.kernels import Kernels
    from cardrules._fast.vector import BaseVectorEnv, Batch
    from debtcycle import _kernels as kernels
    from debtcycle._fast.expert import Expert
    from debtcycle._rl.encoding import encoding

__all__ = ["Batch", "Simulation", "VectorEnv", "simulate"]


def simulate(
    games: int,
    *,
    seed: int,
    rules: Rules | None = None,
    policies: PolicyName | Expert | Sequence[PolicyName | Expert] | None = None,
    threads: int = 1,
) -> Simulation:
    """Play whole games. Game i depends on `seed` and i, and not on `games` or `threads`.

    `policies` is one for every seat, or a list with one for each: "random" (the default),
    "heuristic", "expert" (1,000 playouts a move) or an `Expert(iterations=...)`.
    """
    return run_games(kernels, rules_or_default(GAME, rules), games, seed, policies, threads)[0]


class VectorEnv(BaseVectorEnv[Rules, State, View, Action]):
    """`games` games stepped together. A game that ends is replaced at once by a new one.

    With `play_forced`, a seat that has one legal action is not asked, except for a game's first.
    """

    _game = GAME
    _kernels: ClassVar[Kernels] = kernels
    _encoding_for = staticmethod(encoding)
