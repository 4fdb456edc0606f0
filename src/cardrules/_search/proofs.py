"""Proving that a seat can force a payoff, whatever the others do and however chance falls."""

import math
import random
from collections.abc import Iterable
from time import perf_counter
from typing import Any, Generic

from cardrules._core.chance import NoPicks, Undecided
from cardrules._core.errors import TooManyOutcomes
from cardrules._core.game import A, S, V
from cardrules._formats.game import Game
from cardrules._play.agent import Agent

# A line is given up after this many moves, or once chance has split it this many ways.
_LONGEST = 120
_WIDEST = 24
_ROLLS_TRIED = 100  # for one move, of which many may lead to the same state
_NO_CHANCE = NoPicks()


class OutOfMoves(Exception):
    """Breaks off a proof."""


class Walker(Generic[S, V, A]):
    """Makes moves and counts them. `guide` is a quick player, whose move is tried first."""

    def __init__(self, game: Game[Any, S, V, A, Any], guide: Agent[V, A], deadline: float) -> None:
        self.game, self._guide, self._deadline = game, guide, deadline
        self._rng = random.Random(0)
        self.moves, self.most_moves = 0, math.inf

    def after(self, state: S, action: A, ways: int) -> tuple[S, ...]:
        """Each state that can follow. None if a line that has split `ways` would be too wide."""
        self.moves += 1
        if self.moves > self.most_moves or perf_counter() > self._deadline:
            raise OutOfMoves
        try:
            return (self.game.apply(state, action, _NO_CHANCE),)
        except Undecided:
            pass
        try:
            states = tuple(self.game.outcomes(state, action, limit=_ROLLS_TRIED))
        except TooManyOutcomes:
            return ()
        self.moves += len(states)
        return states if len(states) * ways <= _WIDEST else ()

    def habit(self, view: V, legal: tuple[A, ...]) -> A:
        return self._guide(view, legal, self._rng)

    def sees_the_end(self, state: S) -> bool:
        """Whether the guide's own line is within the limits."""
        ways = 1
        for _ in range(_LONGEST):
            if state.to_move is None:
                return True
            action = self.habit(
                self.game.view(state, state.to_move), self.game.legal_actions(state)
            )
            if not (states := self.after(state, action, ways)):
                break
            state, ways = states[0], ways * len(states)
        return False


class Prover(Generic[S, V, A]):
    """Looks for a way in which `seat` is sure to be paid `least` or more.

    The seat makes one choice for each view, in however many worlds it meets that view, so it never
    acts on a hidden card. It may depart from the guide only a few times in a line, which keeps a
    search that fails short. The others try every move.
    """

    def __init__(self, walker: Walker[S, V, A], seat: int, least: float) -> None:
        self._walker, self._seat, self._least = walker, seat, least
        self._chosen: dict[V, A] = {}
        self._failed_with: dict[S, float] = {}
        """The most departures that were not enough. Below 0 once a state is proved."""

    def holds_after(
        self, state: S, action: A, departures: int, moves: int = 0, ways: int = 1
    ) -> bool:
        states = self._walker.after(state, action, ways)
        for each in states:
            if not self._holds(each, departures, moves + 1, ways * len(states)):
                return False
        return bool(states)

    def _holds(self, state: S, departures: int, moves: int, ways: int) -> bool:
        if state.result is not None:
            return state.result.payoffs[self._seat] >= self._least
        if moves > _LONGEST:
            return False
        game = self._walker.game
        legal = game.legal_actions(state)
        if len(legal) == 1:
            return self.holds_after(state, legal[0], departures, moves, ways)
        known = self._failed_with.get(state)
        if known is not None and not 0 <= known < departures:
            return known < 0
        view = game.view(state, state.to_move)
        if state.to_move == self._seat:
            holds = False
            for action, left in self._choices(view, legal, departures):
                if holds := self.holds_after(state, action, left, moves, ways):
                    self._chosen[view] = action
                    break
        else:
            replies = dict.fromkeys((self._walker.habit(view, legal), *legal))
            holds = all(self.holds_after(state, a, departures, moves, ways) for a in replies)
        self._failed_with[state] = -1 if holds else departures
        return holds

    def _choices(self, view: V, legal: tuple[A, ...], departures: int) -> Iterable[tuple[A, int]]:
        """Each move that the seat may try, and the departures that it leaves."""
        if view in self._chosen:
            return [(self._chosen[view], departures)]
        habit = self._walker.habit(view, legal)
        others = [(action, departures - 1) for action in legal if departures and action != habit]
        return [(habit, departures), *others]
