"""The shared search, set up for The Debt Cycle."""

import attrs

from cardrules import Agent, Game, Search
from debtcycle import GAME, Action, Event, Rules, State, View
from debtcycle._players.heuristic import heuristic


@attrs.frozen(repr=False)
class DebtCycleSearch(Search[Rules, State, View, Action, Event]):
    """`cardrules.Search` with `heuristic` playouts to the end of the game."""

    __name__ = "Search"  # As users know it, in reports and errors.
    _guide = heuristic

    game: Game[Rules, State, View, Action, Event] = attrs.field(default=GAME, init=False)
    rollout: Agent[View, Action] = attrs.field(default=heuristic, kw_only=True)
