"""What `Search` and `Expert` have in common: a budget, playouts, and figures for each action."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from threading import Event
from time import perf_counter
from typing import Any, ClassVar, Generic

import attrs

from cardrules._core.checks import integer, shown
from cardrules._core.game import A, S, V
from cardrules._formats.game import Game
from cardrules._play.agent import Agent, random_move
from cardrules._search.endings import Solver


class OutOfBudget(Exception):
    """Breaks off a search in the middle of a playout or a plan."""


class Budget:
    """What is left for one decision. Whichever limit runs out first ends it."""

    def __init__(self, iterations: int, seconds: float, stop: Event | None = None) -> None:
        """Another thread may set `stop`, and the time is then up."""
        self._stop = stop
        self.iterations, self.seconds = iterations, seconds
        self._started = perf_counter()
        self.playouts = 0
        self.moves = 0
        """The work so far, as the moves that could have been made in its time."""

    def spent(self) -> float:
        """The share that is gone, from 0 to 1 or more."""
        return max(self.playouts / self.iterations, self.time_spent())

    def out_of_time(self) -> bool:
        """Whether one more playout of average length would overrun. The first always fits."""
        return self.playouts > 0 and self.time_spent() * (1 + 1 / self.playouts) > 1

    def exhausted(self) -> bool:
        return self.playouts >= self.iterations or self.out_of_time()

    def check_clock(self) -> None:
        """One playout can outlast the whole budget, so each of its moves calls this."""
        if self.time_spent() > 1:
            raise OutOfBudget

    def time_spent(self) -> float:
        return math.inf if self.is_stopped() else self.elapsed() / self.seconds

    def elapsed(self) -> float:
        return perf_counter() - self._started

    def is_stopped(self) -> bool:
        return self._stop is not None and self._stop.is_set()


class SharedDice:
    """Random numbers that every playout of one world shares.

    Each turn has its own run of them, so a move that rolls once more shifts no later draw.
    """

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._turns: list[list[float]] = []
        self.start_turn(0)

    def start_turn(self, turn: int) -> None:
        if turn == len(self._turns):
            self._turns.append([])
        self._numbers = self._turns[turn]
        self._used = 0

    def random(self) -> float:
        if self._used == len(self._numbers):
            self._numbers.append(self._rng.random())
        self._used += 1
        return self._numbers[self._used - 1]


@attrs.frozen
class Playouts(Generic[S, V, A]):
    game: Game[Any, S, V, A, Any]
    policy: Agent[V, A]
    evaluate: Callable[[S, int], float] | None
    depth: int | None
    budget: Budget

    def finish(
        self, state: S, seat: int, dice: SharedDice, rng: random.Random, turns: int = 0
    ) -> S:
        """Play on from `state`, where `seat` moved last, to the end or for `depth` turns."""
        game = self.game
        played = 0
        while (mover := state.to_move) is not None:
            self.budget.check_clock()
            self.budget.moves += 1
            if mover != seat:
                seat, played = mover, played + 1
                if self.depth is not None and turns + played >= self.depth:
                    break
                dice.start_turn(played)
            legal = game.legal_actions(state)
            action = (
                legal[0] if len(legal) == 1 else self.policy(game.view(state, seat), legal, rng)
            )
            state = game.apply(state, action, dice)
        return state

    def value(self, state: S, seat: int) -> float:
        if state.result is not None:
            return state.result.payoffs[seat]
        assert self.evaluate is not None
        return self.evaluate(state, seat)

    def without_a_playout(
        self, view: V, actions: Sequence[A], rng: random.Random
    ) -> dict[A, float]:
        """For when time runs out during the first one: the policy's move, and an even share."""
        rules = getattr(view, "rules", None) or self.game.rules_type()
        return dict.fromkeys((self.policy(view, tuple(actions), rng), *actions), 1 / rules.players)


def seat_to_move(state: S) -> int:
    if state.to_move is None:
        raise ValueError("the game is over, so there is nothing to search")
    return state.to_move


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
