"""What `Search` and `Expert` have in common: a budget, and figures for each action."""

import math
import random
from collections.abc import Mapping, Sequence
from time import perf_counter
from typing import Any, ClassVar, Generic

from cardrules._core.checks import integer, shown
from cardrules._core.game import A, V
from cardrules._formats.game import Game
from cardrules._play.agent import Agent, random_move
from cardrules._search.endings import Solver

_UNLIMITED = 2**53


class Searcher(Generic[V, A]):
    """An agent that has a figure for each action, and plays the first."""

    __slots__ = ()
    _guide: ClassVar[Agent[V, A]] = random_move
    """Whose move is tried first in solving an ending."""

    iterations: int | None
    seconds: float | None

    @property
    def _played(self) -> Game[Any, Any, V, A, Any]:
        raise NotImplementedError

    def _figures(
        self, view: V, actions: Sequence[A], rng: random.Random, share: float
    ) -> tuple[dict[A, float], float]:
        """The figures in order, for that share of the budget, and the work that they took.

        Work is counted in the moves that the solver could have made in its time.
        """
        raise NotImplementedError

    def __call__(self, view: V, actions: Sequence[A], rng: random.Random) -> A:
        if len(actions) == 1:
            return actions[0]
        return next(iter(self._figures(view, actions, rng, 1.0)[0]))

    def estimate(self, view: V, actions: Sequence[A], rng: random.Random) -> dict[A, float]:
        """Each action's expected payoff, the highest first.

        The first is the action that it would play, unless the ending is small enough to solve with
        as much work again. One that was dropped early has had little thought, so it is rough.
        """
        deadline = perf_counter() + (self.seconds or math.inf)
        # A lone action gets what the best of several would: half.
        share = 0.5 if len(actions) == 1 else 1.0
        figures, moves = self._figures(view, actions, rng, share)
        return in_order(self._solver(view, moves, deadline).correct(figures))

    def _solver(
        self, view: V, moves: float = math.inf, deadline: float = math.inf
    ) -> Solver[Any, Any, V, A, Any]:
        return Solver(self._played, type(self)._guide, view, moves, deadline)

    def _budget(self, share: float, usual_iterations: int) -> tuple[int, float]:
        """That share of its iterations and seconds. Without a limit, one is very large."""
        iterations = self.iterations or (_UNLIMITED if self.seconds else usual_iterations)
        return math.ceil(share * min(iterations, _UNLIMITED)), share * (self.seconds or math.inf)

    def _check_budget(self) -> None:
        if self.iterations is not None and integer("iterations", self.iterations) < 1:
            raise ValueError(f"iterations must be at least 1, not {self.iterations}")
        if self.seconds is not None and not 0 < self.seconds < math.inf:
            raise ValueError(f"seconds must be above 0 and finite, not {shown(self.seconds)}")


def in_order(figures: Mapping[A, float], played: A | None = None) -> dict[A, float]:
    """The highest first, or `played` if there is one.

    A search passes over a higher figure only if too little is behind it, so that one is cut down.
    """
    most = math.inf if played is None else figures[played]
    order = sorted(figures, key=lambda action: (action != played, -figures[action]))
    return {action: min(figures[action], most) for action in order}
