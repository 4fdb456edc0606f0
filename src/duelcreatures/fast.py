"""The compiled simulator (extra `fast`): games in bulk, batches for training, and boards that your
own Numba code can play on.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from cardrules._core.errors import needs_extra
from duelcreatures._engine.actions import Action
from duelcreatures._engine.rules import Rules
from duelcreatures._engine.state import State
from duelcreatures._engine.views import View
from duelcreatures._game.game import GAME
from duelcreatures._players.chances import Network, network_or_shipped

with needs_extra("fast", "duelcreatures.fast"):
    from cardrules._fast import common
    from cardrules._fast.board import BaseBoard
    from cardrules._fast.bulk import PolicyName
    from cardrules._fast.common import *  # noqa: F403
    from cardrules._fast.expert import BaseExpert
    from cardrules._fast.kernels import Kernels
    from cardrules._fast.simulating import simulate_for
    from cardrules._fast.vector import BaseVectorEnv
    from duelcreatures import _kernels as kernels
    from duelcreatures._adapters import ADAPTERS


class VectorEnv(BaseVectorEnv[Rules, State, View, Action]):
    """`games` games stepped together. A game that ends is replaced at once by a new one."""

    _game = GAME
    _kernels: ClassVar[Kernels] = kernels
    _encoding_for = staticmethod(ADAPTERS.encoding)

    def __init__(
        self,
        games: int,
        *,
        seed: int,
        rules: Rules | None = None,
        play_forced: bool = True,
        policies: Sequence[PolicyName | BaseExpert[View, Action] | None] | None = None,
        network: Network | None = None,
    ) -> None:
        """With `play_forced`, a seat with one legal action is not asked, except for a game's first.

        `policies` has an entry for each seat: None if you play it, or a policy as in `simulate`.
        `network` takes the place of the shipped one, in `win_chances` and the policy "expert".
        """
        self._network = network if network is None else network_or_shipped(network)
        super().__init__(games, seed=seed, rules=rules, play_forced=play_forced, policies=policies)


class Board(BaseBoard[State, View, Action]):
    """One game, for this module's functions to play on, in Python or in your own `@njit` code."""

    _game = GAME
    _kernels: ClassVar[Kernels] = kernels
    _encoding_for = staticmethod(ADAPTERS.encoding)

    def __init__(self, start: View | State, *, seed: int, network: Network | None = None) -> None:
        """A view's hidden cards are dealt at random. `seed` fixes that and all later luck.

        `win_chance` of this board and its copies asks `network`, in place of the shipped one.
        """
        self._deal(start, seed, network if network is None else network_or_shipped(network))


simulate = simulate_for(VectorEnv)

if not TYPE_CHECKING:  # A checker cannot read a computed list, and finds these names without it.
    __all__ = ["Board", "VectorEnv", "simulate", *common.__all__]
