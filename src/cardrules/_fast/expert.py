"""The agent that searches on the kernels."""

import random
import threading
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any, ClassVar

import attrs

from cardrules._core.chance import FirstOption
from cardrules._core.checks import shown
from cardrules._core.game import A, V
from cardrules._fast.kernels import Kernels, Thinker
from cardrules._formats.game import AnyGame
from cardrules._search.network import BaseNetwork
from cardrules._search.searcher import Budget, Searcher

_ITERATIONS_A_MOVE = 16  # They take about as long as one move of the solver's in Python.


class BaseExpert(Searcher[V, A]):
    """Each game's `Expert` names its `_game`, `_kernels`, `_usual_iterations` and `_guide`."""

    __slots__ = ()
    _kernels: ClassVar[Kernels]

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        self._thinker(self._game.rules_type())  # Compiles, so that no move's clock pays for it.

    def __reduce__(self) -> tuple[object, ...]:
        return partial(type(self), **attrs.asdict(self, recurse=False)), ()

    @property
    def _network(self) -> BaseNetwork | None:
        return None

    def _thinker(self, rules: object) -> Thinker:
        return _thinker(self._kernels, rules, self._network, threading.get_ident())

    def _figures(
        self, view: V, actions: Sequence[A], budget: Budget, rng: random.Random
    ) -> dict[A, float]:
        kernels, state = self._kernels, self._any_state(view, actions)
        thinker = self._thinker(state.rules)
        by_move = {kernels.pack_action(state.rules, action): action for action in actions}
        board, seed = kernels.pack_state(state)[0], int(rng.random() * 2**53)
        figures = thinker.figures(board, [*by_move], seed, budget)
        budget.moves = budget.playouts / _ITERATIONS_A_MOVE
        return {by_move[move]: figure for move, figure in figures.items()}

    def _any_state(self, view: Any, actions: Sequence[A]) -> Any:
        """A state that gives `view`. The kernels check nothing, so it is all checked here."""
        game: AnyGame = self._game
        if not isinstance(view, game.view_type):
            raise TypeError(f"view must be {game.name}'s View, not {shown(view)}")
        if view.to_move is None or view.seat != view.to_move:
            raise ValueError("the view must be that of the seat to move")
        if game.check is not None:
            game.check(view)
        state = game.sample_state(view, FirstOption())
        legal = set(game.legal_actions(state))
        for action in actions:
            if action not in legal:
                game.apply(state, action, FirstOption())  # Raises IllegalAction, with the reason.
        return state


@lru_cache(maxsize=32)
def _thinker(kernels: Kernels, rules: object, network: BaseNetwork | None, thread: int) -> Thinker:
    """Kept from move to move, since its memory is slow to clear and its recall stays good."""
    return kernels.Thinker(kernels, rules, network)
