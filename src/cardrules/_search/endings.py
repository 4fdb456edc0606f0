"""Solving an ending: proving that a seat can force a payoff, however the others and chance play.

An outcome counts as forced if it is proved in each of some worlds that the view allows: the two
with the lowest and the highest hidden cards, and then random ones if that is quick. The limits
count moves made, so the same question always has the same answer.
"""

import math
import random
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import product
from time import perf_counter
from typing import Generic, NamedTuple

import attrs

from cardrules._core.chance import FirstOption, LastOption, NoPicks, Source, Undecided
from cardrules._core.errors import TooManyOutcomes
from cardrules._core.foresight import enumerate_outcomes
from cardrules._core.game import A, E, R, S, V
from cardrules._formats.game import Game
from cardrules._play.agent import Agent

FORCED_WIN = 0.99  # and not 1, since the worlds are only a sample
_LEAST_CHANGE = 0.02
_UNLIKELY = 0.25  # A move with a lower figure seldom wins by force.
_DEPARTURES = (0, 1, 2, 4, 8, 100)
_MOST_WORLDS = 100
# A line is given up after this many moves, or once chance has split it this many ways.
_LONGEST = 120
_WIDEST = 24
_ROLLS_TRIED = 100  # for one move, of which many may lead to the same state
# These count moves made.
_FOR_SAMPLING = 4
_FOR_A_WORLD = 12_000
_FOR_RANDOM_WORLDS = 2_000
_FOR_AN_UNLIKELY_WIN, _FOR_THE_REST = 3_000, 800  # in a second opinion
_ACTIONS_A_MOVE = 16  # So many legal actions take as long to weigh as one move takes to make.
_NO_CHANCE = NoPicks()


class _OutOfMoves(Exception):
    """Breaks off a proof."""


class _Claim(NamedTuple, Generic[A]):
    """After `action`, `seat` can force a payoff of `least`."""

    action: A
    seat: int
    least: float


class Solver(Generic[R, S, V, A, E]):
    """Proofs about one view. `guide` is a quick player, whose move is tried first."""

    def __init__(
        self,
        game: Game[R, S, V, A, E],
        guide: Agent[V, A],
        view: V,
        moves: float = math.inf,
        deadline: float = math.inf,
    ) -> None:
        self._game = game
        self._guide = guide
        self._view = view
        self._rng = random.Random(0)
        self.was_too_large = False
        self._worlds: list[S] = []
        self._provers: dict[tuple[int, float], _Prover[R, S, V, A, E]] = {}
        self._made = 0.0
        self._most = self._stop_at = moves
        self._deadline = deadline

    def correct(self, figures: dict[A, float]) -> dict[A, float]:
        """A search's `figures`, with those mended that can be proved wrong."""
        if self._most < _FOR_SAMPLING * _MOST_WORLDS or (mover := self._mover) is None:
            return figures
        claims, figures = [*self._claims(figures, mover)], dict(figures)
        with suppress(_OutOfMoves):
            for departures, claim in product(_DEPARTURES, claims):
                if _is_news(claim, figures, mover) and self._proves(claim, departures):
                    sure = min(claim.least, FORCED_WIN)
                    figures[claim.action] = sure if claim.seat == mover else 1 - sure
        return figures

    def second_opinion(self, action: A, figure: float, is_hopeful: bool) -> float:
        """`correct` for a move that a review would blame. Nearly all its work is for a win."""
        if figure < _UNLIKELY or not is_hopeful:
            self._most = _FOR_AN_UNLIKELY_WIN
        try:
            if self._mover is not None and self._proves(_Claim(action, self._mover, 1), 0):
                return FORCED_WIN
        except _OutOfMoves:
            self.was_too_large = self._made > _FOR_A_WORLD
        self._most = self._made + _FOR_THE_REST
        return self.correct({action: figure})[action]

    @cached_property
    def _mover(self) -> int | None:
        """The view's seat, if it is to move and the guide's own line soon ends the game."""
        with suppress(_OutOfMoves):
            state = world = self._world(0)
            mover, ways = world.to_move, 1
            if mover is None or self._game.view(world, mover) != self._view:
                return None
            if not _can_be_remembered((world, self._view)):
                return None
            for _ in range(_LONGEST):
                if state.to_move is None:
                    return mover
                seen, legal = self._game.view(state, state.to_move), self._game.legal_actions(state)
                if not (states := self.after(state, self.habit(seen, legal), ways)):
                    break
                state = states[0]
                ways *= len(states)
        return None

    def _claims(self, figures: dict[A, float], mover: int) -> Iterator[_Claim[A]]:
        """The mover's wins first."""
        seats = sorted(range(players_at(self._game, self._view)), key=lambda seat: seat != mover)
        legal = set(self._game.legal_actions(self._world(0)))
        for least, seat, action in product((1, 0.5), seats, figures):
            if action in legal:
                yield _Claim(action, seat, least)

    def _proves(self, claim: _Claim[A], departures: int) -> bool:
        action, seat, least = claim
        prover = self._provers.setdefault((seat, least), _Prover(self, self._game, seat, least))
        enough = self._made + _FOR_RANDOM_WORLDS
        for number in range(_MOST_WORLDS):
            if number >= 2 and self._made > enough:
                break
            self._stop_at = min(self._made + _FOR_A_WORLD, self._most)
            if not prover.holds_after(self._world(number), action, departures):
                return False
        return True

    def _world(self, number: int) -> S:
        if number == len(self._worlds):
            self._spend(_FOR_SAMPLING)
            deal = (LastOption(), FirstOption(), self._rng)[min(number, 2)]
            self._worlds.append(self._game.sample_state(self._view, deal))
        return self._worlds[number]

    def _spend(self, moves: float) -> None:
        self._made += moves
        if self._made > self._stop_at or perf_counter() > self._deadline:
            raise _OutOfMoves

    def after(self, state: S, action: A, ways: int) -> tuple[S, ...]:
        """Each state that can follow. None if a line that has split `ways` would be too wide."""

        def step(chance: Source) -> S:
            self._spend(1)
            return self._game.apply(state, action, chance)

        with suppress(Undecided):
            return (step(_NO_CHANCE),)
        try:
            states = tuple(enumerate_outcomes(step, _ROLLS_TRIED))
        except TooManyOutcomes:
            return ()
        return states if len(states) * ways <= _WIDEST else ()

    def habit(self, view: V, legal: tuple[A, ...]) -> A:
        self._spend(len(legal) // _ACTIONS_A_MOVE)
        return self._guide(view, legal, self._rng)


def players_at(game: Game[R, S, V, A, E], view: V) -> int:
    """The view of a user's own game need not hold its rules."""
    return (getattr(view, "rules", None) or game.rules_type()).players


def _is_news(claim: _Claim[A], figures: dict[A, float], mover: int) -> bool:
    """Whether proving it would change a figure."""
    figure = figures[claim.action]
    return (figure if claim.seat == mover else 1 - figure) < claim.least - _LEAST_CHANGE


def _can_be_remembered(values: object) -> bool:
    try:
        hash(values)
    except TypeError:  # A user's game may hold lists.
        return False
    return True


class _Tried:
    holds = False
    departures = -1  # the most with which it has been tried


@attrs.frozen
class _Prover(Generic[R, S, V, A, E]):
    """Looks for a way in which `seat` is sure to be paid `least` or more.

    The seat makes one choice for each view, in however many worlds it meets that view, so it never
    acts on a hidden card. It may depart from the guide only a few times in a line, which keeps a
    search that fails short. The others try every move.
    """

    _solver: Solver[R, S, V, A, E]
    _game: Game[R, S, V, A, E]
    _seat: int
    _least: float
    # Hashing is slow, so each key is looked up once and its entry is then changed in place.
    _chosen: dict[V, list[A]] = attrs.Factory(dict)
    _tried: dict[S, _Tried] = attrs.Factory(dict)

    def holds_after(
        self, state: S, action: A, departures: int, moves: int = 0, ways: int = 1
    ) -> bool:
        states = self._solver.after(state, action, ways)
        for each in states:
            if not self._holds(each, departures, moves + 1, ways * len(states)):
                return False
        return bool(states)

    def _holds(self, state: S, departures: int, moves: int, ways: int) -> bool:
        if state.result is not None:
            return state.result.payoffs[self._seat] >= self._least
        if moves > _LONGEST:
            return False
        game = self._game
        legal = game.legal_actions(state)
        if len(legal) == 1:
            return self.holds_after(state, legal[0], departures, moves, ways)
        known = self._tried.setdefault(state, _Tried())
        if known.holds or known.departures >= departures:
            return known.holds
        view = game.view(state, state.to_move)
        if state.to_move == self._seat:
            holds, chosen = False, self._chosen.setdefault(view, [])
            for action, left in self._choices(view, legal, chosen, departures):
                if holds := self.holds_after(state, action, left, moves, ways):
                    chosen[:] = [action]
                    break
        else:
            replies = dict.fromkeys((self._solver.habit(view, legal), *legal))
            holds = all(self.holds_after(state, a, departures, moves, ways) for a in replies)
        known.holds, known.departures = holds, departures
        return holds

    def _choices(
        self, view: V, legal: tuple[A, ...], chosen: list[A], departures: int
    ) -> Iterable[tuple[A, int]]:
        """Each move that the seat may try, and the departures that it leaves."""
        if chosen:
            return [(chosen[0], departures)]
        habit = self._solver.habit(view, legal)
        others = [(action, departures - 1) for action in legal if departures and action != habit]
        return [(habit, departures), *others]
