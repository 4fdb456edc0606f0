"""The strongest player."""

from typing import ClassVar

from cardrules._core.extras import needs_extra
from duelcreatures._engine.actions import Action
from duelcreatures._engine.views import View
from duelcreatures._game.game import GAME
from duelcreatures._players.heuristic import heuristic

with needs_extra("fast", "duelcreatures.agents.Expert"):
    from cardrules._fast.expert import BaseExpert
    from cardrules._fast.kernels import Kernels
    from duelcreatures import _kernels as kernels


class Expert(BaseExpert[View, Action]):
    """An agent that plays the network's best moves on for a few turns, in sampled worlds.

    `iterations` counts the positions that it may judge for a move, and makes it repeatable. With
    `seconds` as well, the first to run out stops the search. With neither, it judges 2,000.
    """

    __slots__ = ()
    _game = GAME
    _guide = heuristic
    _kernels: ClassVar[Kernels] = kernels
