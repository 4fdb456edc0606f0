"""The shared search, set up for the Duel."""

from collections.abc import Callable

import attrs

from cardrules import Agent, Game
from cardrules import Search as SharedSearch
from duelcreatures import GAME, Action, Event, Phase, Rules, State, View
from duelcreatures._players.evaluation import evaluate
from duelcreatures._players.heuristic import heuristic


@attrs.frozen(repr=False)
class Search(SharedSearch[Rules, State, View, Action, Event]):
    """`cardrules.Search` with `heuristic` playouts, judged after six rounds."""

    game: Game[Rules, State, View, Action, Event] = attrs.field(default=GAME, init=False)
    rollout: Agent[View, Action] = attrs.field(default=heuristic, kw_only=True)
    evaluate: Callable[[State, int], float] | None = attrs.field(default=evaluate, kw_only=True)
    depth: int | None = attrs.field(default=12, kw_only=True)

    def _depth_for(self, view: View) -> int | None:
        # What a class is worth shows only over a whole game.
        return None if view.phase is Phase.CHOOSE else self.depth
