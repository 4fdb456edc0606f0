"""The strongest player."""

from typing import ClassVar

from cardrules._core.errors import needs_extra
from debtcycle._engine.actions import Action
from debtcycle._engine.views import View
from debtcycle._game.game import GAME
from debtcycle._players.heuristic import heuristic

with needs_extra("fast", "debtcycle.agents.Expert"):
    from cardrules._fast.expert import BaseExpert
    from cardrules._fast.kernels import Kernels
    from debtcycle import _kernels as kernels


class Expert(BaseExpert[View, Action]):
    """An agent that plays out each action in worlds sampled from its view, on the kernels.

    `iterations` counts playouts a move, and makes the agent repeatable. With `seconds` as well,
    the first to run out stops the search. With neither, it makes 1,000 playouts.
    """

    __slots__ = ()
    _game = GAME
    _guide = heuristic
    _kernels: ClassVar[Kernels] = kernels
