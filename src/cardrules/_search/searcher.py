"""What `Search` and `Expert` have in common: a budget, and a figure for each action."""

import math
import random
from collections.abc import Mapping, Sequence
from threading import Event
from time import perf_counter
from typing import Any, ClassVar, Generic

import attrs

from cardrules._core.checks import integer, shown
from cardrules._core.game import A, V
from cardrules._formats.game import Game
from cardrules._play.agent import Agent, random_move
from cardrules._search.endings import Solver

_UNLIMITED = 2**53


class OutOfBudget(Exception):
    """Breaks off a search in the middle of a playout or a plan."""


class Budget:
    """What is left for one decision. Whichever limit runs out first ends it."""

    def __init__(
        self,
        iterations: int | None,
        seconds: float | None = None,
        share: float = 1.0,
        stop: Event | None = None,
    ) -> None:
        """That `share` of each limit. Another thread may set `stop`, and the time is then up."""
        self.iterations = math.ceil(share * min(iterations or _UNLIMITED, _UNLIMITED))
        self.seconds = share * (seconds or math.inf)
        self._stop = stop
        self._started = perf_counter()
        self.playouts = 0
        self.moves = 0.0
        """The work so far, as the moves that the solver could have made in its time."""

    def spent(self) -> float:
        """The share that is gone, from 0 to 1 or more."""
        return max(self.playouts / self.iterations, self.time_spent())

    def time_spent(self) -> float:
        return math.inf if self.is_stopped() else self.elapsed() / self.seconds

    def elapsed(self) -> float:
        return perf_counter() - self._started

    def is_stopped(self) -> bool:
        return self._stop is not None and self._stop.is_set()

    def out_of_time(self) -> bool:
        """Whether one more playout of average length would overrun. The first always fits."""
        return self.playouts > 0 and self.time_spent() * (1 + 1 / self.playouts) > 1

    def exhausted(self) -> bool:
        return self.playouts >= self.iterations or self.out_of_time()

    def check_clock(self) -> None:
        """One playout can outlast the whole budget, so each of its moves calls this."""
        if self.time_spent() > 1:
            raise OutOfBudget


def at_least(name: str, value: object, least: int) -> int:
    number = integer(name, value)
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {shown(number)}")
    return number


def check_limits(work: str, count: int | None, clock: str, time: float | None) -> None:
    """A limit on work and one on time, each after its name. Either may be None."""
    if count is not None:
        at_least(work, count, 1)
    if time is not None and not 0 < time < math.inf:
        raise ValueError(f"{clock} must be above 0 and finite, not {shown(time)}")


@attrs.frozen(kw_only=True, getstate_setstate=False)
class Searcher(Generic[V, A]):
    """An agent that has a figure for each action, and plays the first."""

    _usual_iterations: ClassVar[int] = 200
    _guide: ClassVar[Agent[V, A]] = random_move
    """Whose move is tried first in solving an ending."""

    iterations: int | None = None
    seconds: float | None = None

    def __attrs_post_init__(self) -> None:
        check_limits("iterations", self.iterations, "seconds", self.seconds)

    def __call__(self, view: V, actions: Sequence[A], rng: random.Random) -> A:
        """The action that it plays."""
        if len(actions) == 1:
            return actions[0]
        return next(iter(self._figures(view, actions, self._budget(actions), rng)))

    def estimate(self, view: V, actions: Sequence[A], rng: random.Random) -> dict[A, float]:
        """Each action's expected payoff from 0 to 1, the highest first.

        The first is the action that it would play, unless the ending is small enough to solve with
        as much work again, and the solution shows a better one. A win that is proved reads 0.99 or
        more. An action that was dropped early has had little thought, so its figure is rough.

        Args:
            view: The view of the seat to move.
            actions: Its legal actions, or only some of them.
            rng: The source of the search's guesses.

        Raises:
            IllegalAction: One of the actions is not legal.
            ValueError: There is no action, or the game is over.
        """
        deadline = perf_counter() + (self.seconds or math.inf)
        budget = self._budget(actions)
        figures = self._figures(view, actions, budget, rng)
        solver = Solver(self._game, type(self)._guide, view, budget.moves, deadline)
        return in_order(solver.correct(figures))

    def _budget(self, actions: Sequence[A]) -> Budget:
        if not actions:
            raise ValueError("there is no action to choose from")
        iterations = self.iterations or (None if self.seconds else self._usual_iterations)
        # A lone action gets what the best of several would: half.
        return Budget(iterations, self.seconds, 0.5 if len(actions) == 1 else 1.0)

    @property
    def _game(self) -> Game[Any, Any, V, A, Any]:
        raise NotImplementedError

    def _figures(
        self, view: V, actions: Sequence[A], budget: Budget, rng: random.Random
    ) -> dict[A, float]:
        """The one to play comes first."""
        raise NotImplementedError


def in_order(figures: Mapping[A, float], played: A | None = None) -> dict[A, float]:
    """The highest first, or `played` if there is one.

    A search passes over a higher figure only if too little is behind it, so that one is cut down.
    """
    most = math.inf if played is None else figures[played]
    order = sorted(figures, key=lambda action: (action != played, -figures[action]))
    return {action: min(figures[action], most) for action in order}
