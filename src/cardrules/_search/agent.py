"""The searching agent."""

import random
from collections.abc import Callable, Sequence
from typing import Generic, Literal

import attrs

from cardrules._core.checks import integer, shown
from cardrules._core.game import A, E, R, S, V
from cardrules._formats.game import Game, rules_or_default
from cardrules._play.agent import Agent, random_move
from cardrules._search.budget import Budget
from cardrules._search.playouts import Playouts
from cardrules._search.searcher import Searcher
from cardrules._search.tree import search_tree
from cardrules._search.worlds import search_worlds

_DEFAULT_ITERATIONS = 200


@attrs.frozen(repr=False)
class Search(Searcher[V, A], Generic[R, S, V, A, E]):
    """An agent that samples states from its view and plays them out.

    `iterations` counts playouts, and makes it repeatable; `seconds` is a limit for each move.
    The first to run out stops it; with neither, it plays 200. `rollout` is the agent that plays
    every seat in a playout. After `depth` turns, `evaluate(state, seat)` estimates the payoff
    in place of playing on. `method` is `"worlds"` (every action meets the same worlds and rolls)
    or `"tree"` (information-set MCTS).
    """

    game: Game[R, S, V, A, E]
    iterations: int | None = attrs.field(default=None, kw_only=True)
    seconds: float | None = attrs.field(default=None, kw_only=True)
    rollout: Agent[V, A] = attrs.field(default=random_move, kw_only=True)
    evaluate: Callable[[S, int], float] | None = attrs.field(default=None, kw_only=True)
    depth: int | None = attrs.field(default=None, kw_only=True)
    method: Literal["worlds", "tree"] = attrs.field(default="worlds", kw_only=True)

    def __attrs_post_init__(self) -> None:
        rules_or_default(self.game, None)
        self._check_budget()
        if self.depth is not None and integer("depth", self.depth) < 1:
            raise ValueError(f"depth must be at least 1, not {self.depth}")
        if self.depth is not None and self.evaluate is None:
            raise ValueError("depth needs an evaluate function; pass depth=None to play to the end")
        if self.method not in ("worlds", "tree"):
            raise ValueError(f'method must be "worlds" or "tree", not {shown(self.method)}')

    @property
    def _played(self) -> Game[R, S, V, A, E]:
        return self.game

    def _figures(
        self, view: V, actions: Sequence[A], rng: random.Random, share: float
    ) -> tuple[dict[A, float], float]:
        if not actions:
            raise ValueError("there is no action to choose from")
        budget = Budget(*self._budget(share, _DEFAULT_ITERATIONS))
        return self._search(view, actions, budget, rng), budget.moves

    def _search(
        self, view: V, actions: Sequence[A], budget: Budget, rng: random.Random
    ) -> dict[A, float]:
        playouts = Playouts(
            self.game, self.rollout, self._evaluator(), self._depth_for(view), budget
        )
        if self.method == "tree":
            return search_tree(playouts, view, actions, budget, rng)
        return search_worlds(playouts, view, actions, budget, rng)

    def _evaluator(self) -> Callable[[S, int], float] | None:
        return self.evaluate

    def _depth_for(self, view: V) -> int | None:
        return self.depth

    def __repr__(self) -> str:
        given = {name: getattr(self, name, None) for name in ("iterations", "seconds", "network")}
        return f"Search({', '.join(f'{k}={v}' for k, v in given.items() if v is not None)})"
