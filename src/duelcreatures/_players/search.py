"""The shared search, set up for the Duel."""

import random
from collections.abc import Callable, Sequence
from functools import partial

import attrs

from cardrules import Agent, Game, Search
from cardrules._search.budget import Budget
from duelcreatures import GAME, Action, Event, Phase, Rules, State, View
from duelcreatures._players.chances import Network, evaluate, network_or_shipped
from duelcreatures._players.heuristic import heuristic
from duelcreatures._players.planning import choose_class, plan_turn

_DEPTH = 12


@attrs.frozen(repr=False)
class DuelSearch(Search[Rules, State, View, Action, Event]):
    """An agent that plans its whole turn with the network behind `win_chance`.

    `iterations` counts the positions that it may judge. Given a `rollout`, `evaluate`, `depth` or
    `method` of yours, it is `cardrules.Search` instead, by default with `heuristic` playouts that
    the network judges after six rounds. `network` takes the place of the shipped one.
    """

    __name__ = "Search"  # As users know it, in reports and errors.
    _guide = heuristic

    game: Game[Rules, State, View, Action, Event] = attrs.field(default=GAME, init=False)
    rollout: Agent[View, Action] = attrs.field(default=heuristic, kw_only=True)
    evaluate: Callable[[State, int], float] | None = attrs.field(default=evaluate, kw_only=True)
    depth: int | None = attrs.field(default=_DEPTH, kw_only=True)
    network: Network | None = attrs.field(default=None, kw_only=True)

    @network.validator
    def _check_network(self, _: object, network: Network | None) -> None:
        if network is not None:
            network_or_shipped(network)

    def _search(
        self, view: View, actions: Sequence[Action], budget: Budget, rng: random.Random
    ) -> dict[Action, float]:
        options = self.rollout, self.evaluate, self.depth, self.method
        plans = options == (heuristic, evaluate, _DEPTH, "worlds")
        if plans and view.to_move is not None and view.seat == view.to_move:
            plan = choose_class if view.phase is Phase.CHOOSE else plan_turn
            return plan(view, actions, budget, rng, network_or_shipped(self.network))
        return super()._search(view, actions, budget, rng)

    def _evaluator(self) -> Callable[[State, int], float] | None:
        return (
            partial(evaluate, network=self.network) if self.evaluate is evaluate else self.evaluate
        )

    def _depth_for(self, view: View) -> int | None:
        # What a class is worth shows only over a whole game.
        return None if view.phase is Phase.CHOOSE else self.depth
