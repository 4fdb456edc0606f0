"""Correcting a search's figures where the ending is small enough to solve.

An outcome counts as forced if it is proved in each of some worlds that the view allows: the two
with the lowest and the highest hidden cards, and then random ones if that is quick. The limits
count moves made, so the same question always has the same answer.
"""

import math
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import product
from time import perf_counter
from typing import Any, Generic, NamedTuple

from cardrules._core.game import A, S, V
from cardrules._core.plausible import FirstOption, LastOption
from cardrules._formats.game import Game
from cardrules._play.agent import Agent
from cardrules._search.figures import in_order
from cardrules._search.proofs import OutOfMoves, Prover, Walker

FORCED_WIN = 0.99  # and not 1, since the worlds are only a sample
_LEAST_CHANGE = 0.02
_DEPARTURES = (0, 1, 2, 4, 8, 100)
_MOST_WORLDS = 100
# The limits, in moves made.
_FOR_A_WORLD = 12_000
_FOR_RANDOM_WORLDS = 2_000
_IN_ALL = 200_000
# For all that fails, without departures and with them. Once one move is solved its rivals get
# more, or an equal one would look like a blunder.
_FOR_FAILURES, _FOR_FAILURES_OF_RIVALS = (25_000, 4_000), (_IN_ALL, 50_000)


class _Claim(NamedTuple, Generic[A]):
    """After `action`, `seat` can force a payoff of `least`."""

    action: A
    seat: int
    least: float


def solved_figures(
    game: Game[Any, Any, V, A, Any],
    guide: Agent[V, A],
    view: V,
    search: Callable[[float | None], dict[A, float]],
    seconds: float | None,
) -> dict[A, float]:
    """What `search` gives in the time that it is allowed, corrected by what can be proved."""
    deadline = perf_counter() + (seconds or math.inf)
    world = game.sample_state(view, LastOption())
    if not _is_an_ending(Walker(game, guide, deadline), world, view):
        return search(seconds and max(deadline - perf_counter(), seconds / 2))
    figures = search(seconds and seconds / 2)
    rules = getattr(view, "rules", None) or game.rules_type()
    asked = {action: figures[action] for action in game.legal_actions(world) if action in figures}
    claims = tuple(_claims(asked, world.to_move, rules.players))
    for action, seat, least in _proved(game, guide, view, claims, deadline):
        sure = min(least, FORCED_WIN)
        is_own = seat == world.to_move
        figures[action] = max(figures[action], sure) if is_own else min(figures[action], 1 - sure)
    return in_order(figures)


def _is_an_ending(walker: Walker[S, V, Any], world: S, view: V) -> bool:
    try:
        hash((world, view))
    except TypeError:  # A user's game, whose states cannot be remembered.
        return False
    with suppress(OutOfMoves):
        is_movers = world.to_move is not None and walker.game.view(world, world.to_move) == view
        return is_movers and walker.sees_the_end(world)
    return False


def _claims(figures: dict[A, float], mover: int, players: int) -> Iterator[_Claim[A]]:
    """Those that would change a figure, the mover's wins first."""
    seats = sorted(range(players), key=lambda seat: seat != mover)
    for least, seat, action in product((1, 0.5), seats, figures):
        expected = figures[action] if seat == mover else 1 - figures[action]
        if expected < least - _LEAST_CHANGE:
            yield _Claim(action, seat, least)


@lru_cache(maxsize=8)  # A review asks each question several times.
def _proved(
    game: Game[Any, Any, V, A, Any],
    guide: Agent[V, A],
    view: V,
    claims: tuple[_Claim[A], ...],
    deadline: float,
) -> list[_Claim[A]]:
    solver = _Solver(Walker(game, guide, deadline), view)
    for departures in _DEPARTURES:
        for claim in claims:
            solver.attempt(claim, departures)
    return solver.proved


class _Solver(Generic[S, V, A]):
    def __init__(self, walker: Walker[S, V, A], view: V) -> None:
        self._walker, self._view, self._rng = walker, view, random.Random(0)
        self._worlds = [walker.game.sample_state(view, e) for e in (LastOption(), FirstOption())]
        self._provers: dict[tuple[int, float], Prover[S, V, A]] = {}
        self._too_large: set[_Claim[A]] = set()
        self._wasted = 0
        self.proved: list[_Claim[A]] = []

    def attempt(self, claim: _Claim[A], departures: int) -> None:
        mover = self._worlds[0].to_move
        is_rival = any(known.seat == claim.seat == mover for known in self.proved)
        allowed = (_FOR_FAILURES_OF_RIVALS if is_rival else _FOR_FAILURES)[departures > 0]
        if self._wasted > allowed or claim in self._too_large or self._is_settled(claim):
            return
        before = self._walker.moves
        try:
            if self._holds_in_each_world(claim, departures):
                self.proved.append(claim)
                return
        except OutOfMoves:
            self._too_large.add(claim)
        self._wasted += self._walker.moves - before

    def _is_settled(self, claim: _Claim[A]) -> bool:
        return any(
            known.least >= claim.least
            if known.seat == claim.seat
            else known.least + claim.least > 1
            for known in self.proved
            if known.action == claim.action
        )

    def _holds_in_each_world(self, claim: _Claim[A], departures: int) -> bool:
        walker, (action, seat, least) = self._walker, claim
        prover = self._provers.setdefault((seat, least), Prover(walker, seat, least))
        enough = walker.moves + _FOR_RANDOM_WORLDS
        for number in range(_MOST_WORLDS):
            if number >= 2 and walker.moves > enough:
                break
            if number == len(self._worlds):
                self._worlds.append(walker.game.sample_state(self._view, self._rng))
            walker.most_moves = min(walker.moves + _FOR_A_WORLD, _IN_ALL)
            if not prover.holds_after(self._worlds[number], action, departures):
                return False
        return True
