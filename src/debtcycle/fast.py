"""The compiled simulator (extra `fast`): games in bulk, batches for training, and boards that your
own Numba code can play on.
"""

from typing import TYPE_CHECKING, ClassVar

from cardrules._core.errors import needs_extra
from debtcycle._engine.actions import Action
from debtcycle._engine.rules import Rules
from debtcycle._engine.state import State
from debtcycle._engine.views import View
from debtcycle._game.game import GAME

with needs_extra("fast", "debtcycle.fast"):
    from cardrules._fast import common
    from cardrules._fast.board import BaseBoard
    from cardrules._fast.common import *  # noqa: F403
    from cardrules._fast.kernels import Kernels
    from cardrules._fast.simulating import simulate_for
    from cardrules._fast.vector import BaseVectorEnv
    from debtcycle import _kernels as kernels
    from debtcycle._adapters import ADAPTERS


class VectorEnv(BaseVectorEnv[Rules, State, View, Action]):
    """`games` games stepped together. A game that ends is replaced at once by a new one."""

    _game = GAME
    _kernels: ClassVar[Kernels] = kernels
    _encoding_for = staticmethod(ADAPTERS.encoding)


class Board(BaseBoard[State, View, Action]):
    """One game, for this module's functions to play on, in Python or in your own `@njit` code."""

    _game = GAME
    _kernels: ClassVar[Kernels] = kernels
    _encoding_for = staticmethod(ADAPTERS.encoding)


simulate = simulate_for(VectorEnv)

if not TYPE_CHECKING:  # A checker cannot read a computed list, and finds these names without it.
    __all__ = ["Board", "VectorEnv", "simulate", *common.__all__]
