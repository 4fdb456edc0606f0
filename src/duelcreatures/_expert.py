"""The strongest player."""

from typing import ClassVar

import attrs

from cardrules._core.errors import needs_extra
from duelcreatures._engine.actions import Action
from duelcreatures._engine.views import View
from duelcreatures._game.game import GAME
from duelcreatures._players.chances import Network, network_or_shipped
from duelcreatures._players.heuristic import heuristic

with needs_extra("fast", "duelcreatures.agents.Expert"):
    from cardrules._fast.expert import BaseExpert
    from cardrules._fast.kernels import Kernels
    from duelcreatures import _kernels as kernels


@attrs.frozen(kw_only=True, getstate_setstate=False, repr=False)
class Expert(BaseExpert[View, Action]):
    """An agent that plays the network's best moves on for a few turns, in sampled worlds.

    `iterations` counts the positions that it may judge for a move, and makes it repeatable. With
    `seconds` as well, the first to run out stops the search. With neither, it judges 2,000.
    `network` takes the place of the shipped one.
    """

    _game = GAME
    _guide = heuristic
    _kernels: ClassVar[Kernels] = kernels

    network: Network | None = attrs.field(default=None)

    @network.validator
    def _check_network(self, _: object, network: Network | None) -> None:
        network_or_shipped(network)

    @property
    def _network(self) -> Network | None:
        return self.network

    def __repr__(self) -> str:
        more = f", network={self.network}" if self.network else ""
        return f"Expert(iterations={self.iterations}, seconds={self.seconds}{more})"
